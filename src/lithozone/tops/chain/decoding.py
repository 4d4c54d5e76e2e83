"""From posteriors to picks: which tops to report, where, and with what range."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lithozone.model import Array

BED = 2.2  # cells; a pick this close to the top has found its bed
MISS = 25.0  # what missing the bed costs, in cells of error
POSSIBLE, CLEAR = 0.35, 0.1  # a top that is less likely than not is reported with these chances in all, and on one bed


def choose_cells(chance: Array) -> Array:
    """Return the cell of each top, or -1 for a top left out, for the least expected loss with the tops in order.

    ``chance`` is ``(tops, cells)`` and sums to the chance that each top is in the log. The loss is the absolute
    error, plus a penalty for missing the bed altogether. A top is left out if it is neither likely nor clear.
    """
    tops, cells = chance.shape
    inside = chance.sum(axis=1)
    near = gaussian_filter1d(chance, BED, axis=1, mode="constant") * BED * np.sqrt(2 * np.pi)
    reported = np.flatnonzero((inside >= 0.5) | (inside >= POSSIBLE) & (near.max(axis=1) >= CLEAR))
    below = np.cumsum(chance[reported], axis=1)
    # The expected distance from a cell changes by the mass on one side less that on the other.
    loss = np.cumsum(2 * (below - chance[reported]) - inside[reported, None], axis=1)
    loss -= MISS * near[reported]
    for row in range(1, len(loss)):
        loss[row] += np.minimum.accumulate(loss[row - 1])
    chosen, limit = np.full(tops, -1), cells
    for row in reversed(range(len(loss))):
        chosen[reported[row]] = loss[row, :limit].argmin()
        limit = chosen[reported[row]] + 1
    return chosen


def median_near(chance: Array, centre: float, reach: int) -> float:
    """Return the fractional index of the median of one top's posterior, within ``reach`` of ``centre``."""
    first = max(int(np.ceil(centre - reach)), 0)
    return first + float(quantiles(chance[first : int(centre + reach) + 1], np.array(0.5)))


def quantiles(chance: Array, levels: Array) -> Array:
    """Return the fractional cells at which one top's posterior reaches these levels."""
    below = np.append(0, np.cumsum(chance + 1e-15))
    return np.asarray(np.interp(levels * below[-1], below, np.arange(len(below)) - 0.5))


def level_of(chance: Array, cell: float) -> float:
    """Return the share of one top's posterior that lies above a fractional cell."""
    below = np.append(0, np.cumsum(chance + 1e-15))
    return float(np.interp(cell, np.arange(len(below)) - 0.5, below) / below[-1])
