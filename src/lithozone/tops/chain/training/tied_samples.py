"""Learning how alike two samples of log are, from how the interpreted wells tie."""

import numpy as np

from lithozone.correlation.similarity import CAP, Similarity, channels, fit_similarity
from lithozone.model import Array
from lithozone.tops.chain.references import References

MOST_WELLS = 150
NEIGHBOURS = 4
SAMPLES_PER_PICK = 8
TIED_WITHIN = 12  # cells of a shared pick, where two wells are taken to tie cell for cell
LEAST_SHIFT, SHIFT_RANGE = 3, 40  # a false tie is 3 to 3 × 40 cells off, evenly on a logarithmic scale


def learn_similarity(references: References, rng: np.random.Generator) -> Similarity:
    """Fit the similarity to samples that lie beside a pick that two neighbouring wells share."""
    return fit_similarity(*_differences(references, rng), len(references.logs), len(references))


def _differences(references: References, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return channel differences between neighbouring wells: level with a shared pick, and shifted off it."""
    tied, untied = [], []
    for well in rng.permutation(len(references))[:MOST_WELLS]:
        place = references.locate(np.fmax.reduce(references.position[well]))
        own = channels(references.log(well))
        for other in references.nearest(place, NEIGHBOURS, references.family[well])[0]:
            theirs = channels(references.log(other))
            shared = np.isfinite(references.cell[well] + references.cell[other])
            beside = rng.integers(-TIED_WITHIN, TIED_WITHIN + 1, (shared.sum(), SAMPLES_PER_PICK))
            here = (np.rint(references.cell[well, shared])[:, None] + beside).astype(int)
            there = (np.rint(references.cell[other, shared])[:, None] + beside).astype(int)
            shift = rng.choice([-1, 1], there.shape) * LEAST_SHIFT * SHIFT_RANGE ** rng.random(there.shape)
            shifted = there + np.rint(shift).astype(int)

            usable = (here >= 0) & (here < own.shape[1])
            usable &= (np.minimum(there, shifted) >= 0) & (np.maximum(there, shifted) < theirs.shape[1])
            tied.append(np.abs(own[:, here[usable]] - theirs[:, there[usable]]).T)
            untied.append(np.abs(own[:, here[usable]] - theirs[:, shifted[usable]]).T)
    if not tied:
        return np.empty(0), np.empty(0)
    return np.sqrt(np.minimum(np.concatenate(tied), CAP)), np.sqrt(np.minimum(np.concatenate(untied), CAP))
