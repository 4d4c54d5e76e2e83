"""How alike two samples of log are, learned from how the interpreted wells tie."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lithozone.model import Array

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


def fit_similarity(tied: Array, untied: Array, curves: int, wells: int) -> Similarity:
    """Weigh each channel by how well its differences tell samples that tie from samples that do not."""
    prior = default_similarity(curves)
    if not len(tied):
        return prior
    both = np.concatenate([tied, untied])
    known = np.isfinite(both)
    even = ((np.nansum(both, axis=0) + 100 * prior.even) / (known.sum(axis=0) + 100)).astype(np.float32)
    # Logistic regression with weights kept positive and drawn toward equal ones.
    signed = np.nan_to_num(even - both) * np.repeat([1, -1], [len(tied), len(untied)])[:, None]
    weight, pull = prior.weight.astype(float), 0.01 + 1 / wells
    rate = 1 / (np.linalg.norm(signed.T @ signed / len(signed), 2) / 4 + pull)
    for _ in range(60):
        slope = signed.T @ (1 / (1 + np.exp(signed @ weight))) / len(signed) - pull * (weight - prior.weight)
        weight = np.maximum(weight + rate * slope, 0)
    return Similarity(np.where(weight > 0.1 * weight.max(), weight, 0).astype(np.float32), even)
