"""How alike two samples of log are, learned from how the interpreted wells tie."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lithozone.model import Array

from .references import References

VIEWS = 3  # of each curve: as measured, against its surroundings, and its fine detail
WIDE, NARROW = 128, 8  # half-widths of those surroundings, in cells
CAP = 2.0  # a larger difference counts no further, so one odd bed cannot break a tie


@dataclass(frozen=True, eq=False)
class Similarity:
    """A pair of samples costs the sum over channels of ``weight * (sqrt(min(|difference|, CAP)) - even)``.

    The cost is negative for samples more alike than chance, and a missing channel adds nothing.
    """

    weight: Array
    even: Array


@njit(cache=True, nogil=True)
def channels(logs: Array) -> Array:
    """Return the views of each standardised curve, shaped ``(VIEWS * curves, cells)``, NaN in gaps."""
    curves, cells = logs.shape
    views = np.full((VIEWS * curves, cells), np.nan, dtype=np.float32)
    sums = np.zeros((cells + 1, 3))
    for curve in range(curves):
        for cell in range(cells):
            value = logs[curve, cell]
            known = np.isfinite(value)
            sums[cell + 1, 0] = sums[cell, 0] + known
            sums[cell + 1, 1] = sums[cell, 1] + (value if known else 0.0)
            sums[cell + 1, 2] = sums[cell, 2] + (value * value if known else 0.0)
        for cell in range(cells):
            value = logs[curve, cell]
            if np.isfinite(value):
                mean, spread = _moments(sums, cell, WIDE)
                views[curve, cell] = value
                views[curves + curve, cell] = min(max((value - mean) / (spread + 0.05), -4), 4)
                mean, local = _moments(sums, cell, NARROW)
                views[2 * curves + curve, cell] = min(max((value - mean) / (0.5 * local + 0.25 * spread + 0.02), -4), 4)
    return views


@njit(cache=True, nogil=True, inline="always")
def _moments(sums: Array, cell: int, reach: int) -> tuple[float, float]:
    first, last = max(cell - reach, 0), min(cell + reach + 1, len(sums) - 1)
    count = sums[last, 0] - sums[first, 0]
    mean = (sums[last, 1] - sums[first, 1]) / count
    return mean, np.sqrt(max((sums[last, 2] - sums[first, 2]) / count - mean * mean, 0.0))


def default_similarity(curves: int) -> Similarity:
    return Similarity(np.full(VIEWS * curves, 0.45, dtype=np.float32), np.full(VIEWS * curves, 0.8, dtype=np.float32))


def learn_similarity(references: References, rng: np.random.Generator) -> Similarity:
    """Weigh each channel by how well it tells samples that tie, beside a shared pick, from samples that do not."""
    prior = default_similarity(len(references.logs))
    tied, untied = _differences(references, rng)
    if not len(tied):
        return prior
    both = np.concatenate([tied, untied])
    known = np.isfinite(both)
    even = ((np.nansum(both, axis=0) + 100 * prior.even) / (known.sum(axis=0) + 100)).astype(np.float32)
    # Logistic regression with weights kept positive and drawn toward equal ones.
    signed = np.nan_to_num(even - both) * np.repeat([1, -1], [len(tied), len(untied)])[:, None]
    weight, pull = prior.weight.astype(float), 0.01 + 1 / len(references)
    rate = 1 / (np.linalg.norm(signed.T @ signed / len(signed), 2) / 4 + pull)
    for _ in range(60):
        slope = signed.T @ (1 / (1 + np.exp(signed @ weight))) / len(signed) - pull * (weight - prior.weight)
        weight = np.maximum(weight + rate * slope, 0)
    return Similarity(np.where(weight > 0.1 * weight.max(), weight, 0).astype(np.float32), even)


def _differences(references: References, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return channel differences between neighbouring wells: level with a shared pick, and shifted off it."""
    tied, untied = [], []
    for well in rng.permutation(len(references))[:150]:
        place = references.locate(np.fmax.reduce(references.position[well]))
        own = channels(references.log(well))
        for other in references.nearest(place, 4, references.family[well])[0]:
            theirs = channels(references.log(other))
            shared = np.isfinite(references.cell[well] + references.cell[other])
            beside = rng.integers(-12, 13, (shared.sum(), 8))
            here, there = ((np.rint(references.cell[w, shared])[:, None] + beside).astype(int) for w in (well, other))
            shifted = there + np.rint(rng.choice([-1, 1], there.shape) * 3 * 40 ** rng.random(there.shape)).astype(int)
            usable = (here >= 0) & (here < own.shape[1])
            usable &= (np.minimum(there, shifted) >= 0) & (np.maximum(there, shifted) < theirs.shape[1])
            tied.append(np.abs(own[:, here[usable]] - theirs[:, there[usable]]).T)
            untied.append(np.abs(own[:, here[usable]] - theirs[:, shifted[usable]]).T)
    if not tied:
        return np.empty(0), np.empty(0)
    return np.sqrt(np.minimum(np.concatenate(tied), CAP)), np.sqrt(np.minimum(np.concatenate(untied), CAP))
