"""From posteriors to picks: which tops to report, where, and with what range."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from lithozone.model import Array

LEFT_OUT = -1
BED = 2.2  # cells; a pick this close to the top has found its bed
MISS = 25.0  # what missing the bed costs, in cells of error
# A top is reported when it is more likely than not. It is also reported when its probability is at least
# POSSIBLE and one bed holds CLEAR of it, since interpreters leave out many tops that are there.
POSSIBLE, CLEAR = 0.35, 0.1
SECOND_MODE = 0.12  # the least probability at which another depth is worth reporting
APART = 8  # cells between two depths that count as different answers


def choose_cells(posterior: Array) -> Array:
    """Return the cell of each top, or ``LEFT_OUT``, for the least expected loss with the tops in order.

    ``posterior`` is ``(tops, cells)`` and sums to the probability that each top is in the log. The loss is the
    absolute error, plus a penalty for missing the bed altogether.
    """
    tops, cells = posterior.shape
    in_log = posterior.sum(axis=1)
    on_bed = gaussian_filter1d(posterior, BED, axis=1, mode="constant") * BED * np.sqrt(2 * np.pi)
    reported = np.flatnonzero((in_log >= 0.5) | ((in_log >= POSSIBLE) & (on_bed.max(axis=1) >= CLEAR)))
    above = np.cumsum(posterior[reported], axis=1) - posterior[reported]
    # From one cell to the next, the expected error changes by the mass above less the mass below.
    loss = np.cumsum(2 * above - in_log[reported, None], axis=1)
    loss -= MISS * on_bed[reported]

    # Dynamic programming: add the least loss of the tops above, then trace the best cells back.
    for row in range(1, len(loss)):
        loss[row] += np.minimum.accumulate(loss[row - 1])
    chosen, limit = np.full(tops, LEFT_OUT), cells
    for row in reversed(range(len(loss))):
        chosen[reported[row]] = loss[row, :limit].argmin()
        limit = chosen[reported[row]] + 1
    return chosen


def second_mode(posterior: Array, cell: int) -> tuple[int, float] | None:
    """Return the likeliest cell that a trough parts from the picked one, with the probability around it."""
    around = _around(posterior)
    trough_above = np.minimum.accumulate(around[cell::-1])[:0:-1]
    trough_below = np.minimum.accumulate(around[cell:])
    parted = np.concatenate([trough_above, trough_below]) < 0.5 * around
    distant = np.abs(np.arange(len(posterior)) - cell) >= APART
    rival = np.where(distant & parted, around, 0)
    if rival.max() < SECOND_MODE:
        return None
    return _peak(posterior, rival)


def likeliest_bed(posterior: Array) -> tuple[int, float]:
    """Return the cell with the most probability around it, and that probability."""
    return _peak(posterior, _around(posterior))


def _around(posterior: Array) -> Array:
    return np.asarray(uniform_filter1d(posterior, APART + 1, mode="constant") * (APART + 1))


def _peak(posterior: Array, around: Array) -> tuple[int, float]:
    first = max(int(around.argmax()) - APART // 2, 0)
    return first + int(posterior[first : first + APART + 1].argmax()), float(around.max())


def median_near(posterior: Array, centre: float, reach: int) -> float:
    """Return the fractional index of the median of one top's posterior, within ``reach`` of ``centre``."""
    first = max(int(np.ceil(centre - reach)), 0)
    return first + float(quantiles(posterior[first : int(centre + reach) + 1], np.array(0.5)))


def quantiles(posterior: Array, levels: Array) -> Array:
    """Return the fractional cells at which one top's posterior reaches these levels."""
    edges, cumulative = _cumulative(posterior)
    return np.asarray(np.interp(levels * cumulative[-1], cumulative, edges))


def level_of(posterior: Array, cell: float) -> float:
    """Return the share of one top's posterior that lies above a fractional cell."""
    edges, cumulative = _cumulative(posterior)
    return float(np.interp(cell, edges, cumulative) / cumulative[-1])


def _cumulative(posterior: Array) -> tuple[Array, Array]:
    """Return the cells' edges, and the probability above each, made to rise strictly."""
    return np.arange(len(posterior) + 1) - 0.5, np.append(0, np.cumsum(posterior + 1e-15))
