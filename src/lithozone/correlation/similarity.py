"""How alike two samples of log are, learned from how the interpreted wells tie."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lithozone.model import Array

COUNT, SUM, SQUARES = range(3)  # the columns of a curve's running sums
VIEWS = 3  # of each curve: as measured, against its surroundings, and its fine detail
WIDE, NARROW = 128, 8  # half-widths of those surroundings, in cells
CAP = 2.0  # a larger difference counts no further, so one odd bed cannot break a tie
LARGEST_Z = 4  # of a sample against its surroundings
PRIOR_WEIGHT, PRIOR_EVEN = 0.45, 0.8
PRIOR_SAMPLES = 100  # what ``PRIOR_EVEN`` counts for
FITTING_STEPS = 60
WEAKEST = 0.1  # of the largest weight; a channel with less is dropped, which saves its time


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
            sums[cell + 1, COUNT] = sums[cell, COUNT] + known
            sums[cell + 1, SUM] = sums[cell, SUM] + (value if known else 0.0)
            sums[cell + 1, SQUARES] = sums[cell, SQUARES] + (value * value if known else 0.0)
        for cell in range(cells):
            value = logs[curve, cell]
            if np.isfinite(value):
                wide_mean, wide_deviation = _moments(sums, cell, WIDE)
                near_mean, near_deviation = _moments(sums, cell, NARROW)
                # The additions to each deviation keep the noise in a uniform bed from being magnified.
                regional = (value - wide_mean) / (wide_deviation + 0.05)
                local = (value - near_mean) / (0.5 * near_deviation + 0.25 * wide_deviation + 0.02)
                views[curve, cell] = value
                views[curves + curve, cell] = min(max(regional, -LARGEST_Z), LARGEST_Z)
                views[2 * curves + curve, cell] = min(max(local, -LARGEST_Z), LARGEST_Z)
    return views


@njit(cache=True, nogil=True, inline="always")
def _moments(sums: Array, cell: int, reach: int) -> tuple[float, float]:
    first, last = max(cell - reach, 0), min(cell + reach + 1, len(sums) - 1)
    count = sums[last, COUNT] - sums[first, COUNT]
    mean = (sums[last, SUM] - sums[first, SUM]) / count
    return mean, np.sqrt(max((sums[last, SQUARES] - sums[first, SQUARES]) / count - mean * mean, 0.0))


def default_similarity(curves: int) -> Similarity:
    ones = np.ones(VIEWS * curves, dtype=np.float32)
    return Similarity(PRIOR_WEIGHT * ones, PRIOR_EVEN * ones)


def fit_similarity(tied: Array, untied: Array, curves: int, wells: int) -> Similarity:
    """Weigh each channel by how well its differences tell samples that tie from samples that do not."""
    prior = default_similarity(curves)
    if not len(tied):
        return prior
    both = np.concatenate([tied, untied])
    known = np.isfinite(both)
    even = (np.nansum(both, axis=0) + PRIOR_SAMPLES * prior.even) / (known.sum(axis=0) + PRIOR_SAMPLES)
    even = even.astype(np.float32)
    # Logistic regression with weights kept positive and drawn toward equal ones.
    signed = np.nan_to_num(even - both) * np.repeat([1, -1], [len(tied), len(untied)])[:, None]
    weight = prior.weight.astype(float)
    l2_penalty = 0.01 + 1 / wells
    largest_curvature = np.linalg.norm(signed.T @ signed / len(signed), 2) / 4 + l2_penalty
    for _ in range(FITTING_STEPS):
        wrong = 1 / (1 + np.exp(signed @ weight))
        gradient = signed.T @ wrong / len(signed) - l2_penalty * (weight - prior.weight)
        weight = np.maximum(weight + gradient / largest_curvature, 0)
    return Similarity(np.where(weight > WEAKEST * weight.max(), weight, 0).astype(np.float32), even)
