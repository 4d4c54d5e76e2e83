"""How thick each zone should be, from the wells around: the links of the chain."""

from itertools import pairwise

import numpy as np
from numba import njit

from lithozone.model import Array
from lithozone.tops.chain.forward_backward import INNER, OPEN
from lithozone.tops.chain.references import References

SCORES = ("near_thickness", "regional_thickness", "pinch_out")
BACKGROUND = 1e-4  # the chance per cell of a thickness that no neighbour suggests
FULL_SCORE = 6.0  # about what a likely thickness scores; absence is credited with it, having no link of its own


def linked_pairs(references: References, neighbours: Array) -> Array:
    """Return the pairs of tops that follow each other in the order or in any neighbour."""
    pairs = {(top, top + 1) for top in range(references.depth.shape[1] - 1)}
    for depths in references.depth[neighbours]:
        picked = np.flatnonzero(np.isfinite(depths)).tolist()
        pairs.update(pairwise(picked))
    return np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2)


def link_scores(
    references: References, neighbours: Array, trust: Array, step: float, cells: int
) -> tuple[Array, Array]:
    """Return the linked pairs and their scores by thickness, ``(links, 2, band, SCORES)``, as ``chain`` takes them.

    Each score is a log-ratio against the background, from a heavy-tailed mixture on the neighbours' thicknesses.
    """
    pairs = linked_pairs(references, neighbours)
    depth = references.depth[neighbours] / step
    thickness = (depth[:, pairs[:, 1]] - depth[:, pairs[:, 0]]).T
    # Tops never seen together still follow each other, at any thickness up to a usual zone's.
    usual = references.span / step / max(np.isfinite(depth).sum(axis=1).mean() - 1, 1) if len(depth) else 1.0
    band = int(min(cells + 1, 2 * np.nanmax(thickness, initial=usual) + 30))
    scores = np.zeros((len(pairs), 2, band, len(SCORES)), dtype=np.float32)
    for score, seen in zip(scores, thickness, strict=True):
        known = np.isfinite(seen)
        for kind, (power, narrowing) in enumerate([(2.0, 0.35), (0.5, 1.0)]):
            if known.any():
                chance, beyond = _mixture(seen[known], trust[known] ** power, narrowing, band)
            else:
                chance, beyond = _mixture(np.array([usual]), np.ones(1), 5.0, band)
            score[INNER, :, kind] = np.log(np.maximum(chance / BACKGROUND, 1))
            score[OPEN, :, kind] = np.maximum(FULL_SCORE + np.log(beyond + 1e-9), 0)
        score[INNER, 0, 2] = 1
    return pairs, scores


@njit(cache=True, nogil=True, fastmath=True)
def _mixture(seen: Array, weight: Array, narrowing: float, band: int) -> tuple[Array, Array]:
    """Return the chance of each thickness in cells, and of at least that thickness. Zero has a mass of its own."""
    weight = weight / weight.sum()
    mean = (weight * seen).sum()
    count = 1 / (weight * weight).sum()
    scatter = (weight * np.abs(seen - mean)).sum() + 0.15 * mean / count
    chance = np.zeros(band)
    for well in range(len(seen)):
        if seen[well] < 0.5:
            chance[0] += 0.9 * weight[well]
        width = 0.8 + narrowing * scatter
        share = weight[well] * (0.1 if seen[well] < 0.5 else 1.0) * 2 / (np.pi * np.sqrt(3) * width)
        centre, sharpness = seen[well], 1 / (3 * width * width)
        for cells in range(band):
            chance[cells] += share / (1 + (cells - centre) ** 2 * sharpness) ** 2
    return chance, np.maximum(1 - np.cumsum(chance) + chance, 0)
