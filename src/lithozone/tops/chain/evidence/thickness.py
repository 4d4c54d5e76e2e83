"""How thick each zone should be, from the wells around: the links of the chain."""

from itertools import pairwise

import numpy as np
from numba import njit

from lithozone.model import Array
from lithozone.tops.chain.forward_backward import INNER, OPEN
from lithozone.tops.chain.references import References

WEIGHTS = {"near_thickness": 0.1, "regional_thickness": 0.5, "pinch_out": 0.0}
NEAR, REGIONAL, PINCH_OUT = range(len(WEIGHTS))
MIXTURES = [NEAR, REGIONAL]
TRUST_POWER = {NEAR: 2.0, REGIONAL: 0.5}  # how strongly each mixture favours the most trusted wells
WIDTH = {NEAR: 0.35, REGIONAL: 1.0}  # of each well's kernel, against the scatter of the thicknesses
FILLED_WEIGHT = 0.2  # of a thickness between tops that were not both picked
UNSEEN_WIDTH = 5.0  # for two tops that no neighbour has both of

BACKGROUND = 1e-4  # the probability per cell of a thickness that no neighbour suggests
FULL_SCORE = 6.0  # about what a likely thickness scores; absence is credited with it, having no link of its own
LEAST_WIDTH = 0.8  # cells
PRIOR_SCATTER = 0.15  # of the mean thickness, for a single well; it falls with their number
AT_ZERO = 0.9  # of the weight of a well where the zone has no thickness


def linked_pairs(references: References, neighbours: Array) -> Array:
    """Return the pairs of tops that follow each other in the order or in any neighbour."""
    pairs = set(pairwise(range(references.tops)))
    for depths in references.depth[neighbours]:
        picked = np.flatnonzero(np.isfinite(depths)).tolist()
        pairs.update(pairwise(picked))
    return np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2)


def link_scores(
    references: References, neighbours: Array, trust: Array, step: float, cells: int
) -> tuple[Array, Array]:
    """Return the linked pairs and their scores by thickness, ``(links, 2, band, WEIGHTS)``, as the chain takes them.

    Each score is a log-ratio against the background, from a heavy-tailed mixture on the neighbours' thicknesses.
    """
    pairs = linked_pairs(references, neighbours)
    depth = references.depth[neighbours] / step
    filled = _in_proportion(depth, references.unknown[neighbours], trust)
    thicknesses = (filled[:, pairs[:, 1]] - filled[:, pairs[:, 0]]).T
    measured = np.isfinite(depth[:, pairs[:, 1]] - depth[:, pairs[:, 0]]).T
    # Tops never seen together still follow each other, at any thickness up to a usual zone's.
    usual = references.span / step / max(np.isfinite(depth).sum(axis=1).mean() - 1, 1) if len(depth) else 1.0
    band = int(min(cells + 1, 2 * np.nanmax(thicknesses, initial=usual) + 30))
    scores = np.zeros((len(pairs), 2, band, len(WEIGHTS)), dtype=np.float32)
    for score, thickness, is_measured in zip(scores, thicknesses, measured, strict=True):
        known = np.isfinite(thickness)
        discount = np.where(is_measured, 1.0, FILLED_WEIGHT)[known]
        for kind in MIXTURES:
            if known.any():
                weight = discount * trust[known] ** TRUST_POWER[kind]
                density, at_least = _mixture(thickness[known], weight, WIDTH[kind], band)
            else:
                density, at_least = _mixture(np.array([usual]), np.ones(1), UNSEEN_WIDTH, band)
            score[INNER, :, kind] = np.log(np.maximum(density / BACKGROUND, 1))
            score[OPEN, :, kind] = np.maximum(FULL_SCORE + np.log(at_least + 1e-9), 0)
        score[INNER, 0, PINCH_OUT] = 1
    return pairs, scores


def _in_proportion(depth: Array, unknown: Array, trust: Array) -> Array:
    """Return the depths with each unknown top put between a well's picks in the proportion that other wells show.

    A top picked in one well then has zones that thicken and thin with the section, and not one fixed thickness.
    """
    picked, tops = np.isfinite(depth), np.arange(depth.shape[1])
    pick_above = np.maximum.accumulate(np.where(picked, tops, 0), axis=1)
    pick_below = np.minimum.accumulate(np.where(picked, tops, tops[-1])[:, ::-1], axis=1)[:, ::-1]
    filled = depth.copy()
    for top in np.flatnonzero(unknown.any(axis=0)):
        wells = np.flatnonzero(unknown[:, top])
        above, below = pick_above[wells, top], pick_below[wells, top]
        interval = depth[:, below] - depth[:, above]  # in every well (row), for each well to fill (column)
        shown = picked[:, [top]] & (interval > 0)
        fraction = np.divide(depth[:, [top]] - depth[:, above], interval, out=np.zeros_like(interval), where=shown)
        weight = trust @ shown
        mean_fraction = trust @ fraction / np.where(weight > 0, weight, np.nan)
        filled[wells, top] = depth[wells, above] + mean_fraction * (depth[wells, below] - depth[wells, above])
    return filled


@njit(cache=True, nogil=True, fastmath=True)
def _mixture(thickness: Array, weight: Array, relative_width: float, band: int) -> tuple[Array, Array]:
    """Return the probability of each thickness in cells, and of at least that thickness.

    Each well adds a Student's t with 3 degrees of freedom, 2 / (π √3 width) / (1 + (offset / width)² / 3)².
    Zero has a mass of its own.
    """
    weight = weight / weight.sum()
    mean = (weight * thickness).sum()
    effective_wells = 1 / (weight * weight).sum()
    scatter = (weight * np.abs(thickness - mean)).sum() + PRIOR_SCATTER * mean / effective_wells
    width = LEAST_WIDTH + relative_width * scatter
    curvature = 1 / (3 * width * width)
    density = np.zeros(band)
    for well in range(len(thickness)):
        at_zero = AT_ZERO if thickness[well] < 0.5 else 0.0
        density[0] += at_zero * weight[well]
        peak = weight[well] * (1 - at_zero) * 2 / (np.pi * np.sqrt(3) * width)
        centre = thickness[well]
        for cells in range(band):
            density[cells] += peak / (1 + (cells - centre) ** 2 * curvature) ** 2
    return density, np.maximum(1 - np.cumsum(density) + density, 0)
