"""The cost of matching every cell of one well with every cell of each of its references."""

import numpy as np
from numba import njit

from lithozone.model import Array

from .similarity import CAP, Similarity, channels

LEVELS = np.linspace(-6, 6, 193, dtype=np.float32)  # the range of a standardised curve, in sixteenths
UNIT_DEVIATION = 1.7  # about the inverse of the deviation of one channel's cost
LARGEST_SUM = 30_000  # of one pair's table entries, which are added as 16-bit integers


class PairCosts:
    """A well's cost against each level of each channel, tabulated once so that a reference needs only additions."""

    def __init__(self, logs: Array, similarity: Similarity) -> None:
        views = channels(logs)
        self.cells = logs.shape[1]
        self._used = np.flatnonzero((similarity.weight > 0) & np.isfinite(views).any(axis=1))
        self._weight, views = similarity.weight[self._used], views[self._used]
        self._unit = max(float(self._weight.sum()), 1e-6) * CAP**0.5 / LARGEST_SUM
        weight = (np.isfinite(views) * self._weight[:, None] / self._unit).astype(np.float32)
        self._table = _tabulate(np.nan_to_num(views), weight, similarity.even[self._used], LEVELS)

    def against(self, reference: Array) -> Array | None:
        """Return the costs with a row for each cell of a reference's logs; None if the two share no channel.

        They are scaled to a deviation near one, whichever channels the two share.
        """
        views = channels(reference)[self._used]
        known = np.isfinite(views)
        if not known.any():
            return None
        level = np.where(known, np.rint((views - LEVELS[0]) / (LEVELS[1] - LEVELS[0])).clip(0, len(LEVELS) - 1), -1)
        scale = UNIT_DEVIATION * self._unit / np.linalg.norm(self._weight[known.any(axis=1)])
        return _add_up(self._table, level.astype(np.int64), np.float32(scale))


@njit(cache=True, nogil=True, fastmath=True)
def _tabulate(views: Array, weight: Array, even: Array, levels: Array) -> Array:
    table = np.empty((len(views), len(levels), views.shape[1]), dtype=np.int16)
    cap = np.float32(CAP)
    for channel in range(len(views)):
        values, weights, usual = views[channel], weight[channel], even[channel]
        for number, level in enumerate(levels):
            row = table[channel, number]
            for cell in range(len(row)):
                row[cell] = np.int32(weights[cell] * (np.sqrt(min(abs(values[cell] - level), cap)) - usual))
    return table


@njit(cache=True, nogil=True, fastmath=True)
def _add_up(table: Array, level: Array, scale: np.float32) -> Array:
    costs = np.empty((level.shape[1], table.shape[2]), dtype=np.float32)
    total = np.empty(table.shape[2], dtype=np.int16)
    for row in range(len(costs)):
        total[:] = 0
        for channel in range(len(table)):
            if level[channel, row] >= 0:
                entries = table[channel, level[channel, row]]
                for cell in range(len(total)):
                    total[cell] += entries[cell]
        cost = costs[row]
        for cell in range(len(total)):
            cost[cell] = scale * total[cell]
    return costs
