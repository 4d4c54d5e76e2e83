"""Dynamic time warping with open ends and gaps, giving the cost of every tie and not just the best path."""

import numpy as np
from numba import njit

from lithozone.model import Array

from .similarity import CAP, Similarity

MEMORIES = (3.0, 12.0, 48.0, np.inf)  # how many cells away a sample still counts toward a tie
BEND = 0.5  # the cost of stretching or squeezing by one cell, in units of the costs' own spread
_PAD = 3


def tie_costs(reference: Array, well: Array, rows: Array, similarity: Similarity, bend: float = BEND) -> Array:
    """Return the cost of tying rows of a reference to each cell of a well, both given as channels.

    The result is ``(rows, memories, 2, cells + 2)``: the best warp of the logs above the tie, and of those
    below it, forgetting at each of ``MEMORIES``. The first and last cells stand for above and below the log.
    """
    used = np.flatnonzero((similarity.weight > 0) & np.isfinite(reference).any(axis=1) & np.isfinite(well).any(axis=1))
    weight = similarity.weight[used] / max(np.linalg.norm(similarity.weight[used]), 1e-6)
    costs = _pair_costs(
        np.nan_to_num(reference[used]),
        np.isfinite(reference[used]),
        np.nan_to_num(well[used]),
        (np.isfinite(well[used]) * weight[:, None]).astype(np.float32),
        similarity.even[used],
    )
    return _sweeps(costs, rows.astype(np.int64), np.array(MEMORIES), np.float32(bend))


@njit(cache=True, nogil=True, fastmath=True)
def _pair_costs(reference: Array, known: Array, well: Array, weight: Array, even: Array) -> Array:
    costs = np.zeros((reference.shape[1], well.shape[1]), dtype=np.float32)
    cap = np.float32(CAP)
    for row in range(len(costs)):
        cost = costs[row]
        for channel in range(len(well)):
            if known[channel, row]:
                value, level, values, weights = reference[channel, row], even[channel], well[channel], weight[channel]
                for cell in range(len(cost)):
                    cost[cell] += weights[cell] * (min(abs(values[cell] - value), cap) - level)
    return costs


@njit(cache=True, nogil=True)
def _sweeps(costs: Array, rows: Array, memories: Array, bend: float) -> Array:
    length, cells = costs.shape
    ties = np.zeros((len(rows), len(memories), 2, cells + 2), dtype=np.float32)
    for memory in range(len(memories)):
        keep = np.float32(np.exp(-1 / memories[memory]))
        for side in range(2):
            sense = 1 - 2 * side
            behind, ahead = (_PAD - 1, _PAD + cells) if side == 0 else (_PAD + cells, _PAD - 1)
            # The padding stays zero: a path may enter from beyond the log at no cost.
            last, now = np.zeros(cells + 2 * _PAD, dtype=np.float32), np.zeros(cells + 2 * _PAD, dtype=np.float32)
            left = np.float32(0.0)  # the best path that has already run off the far end
            for count in range(length):
                row = count if side == 0 else length - 1 - count
                wait = np.inf
                for tie in rows:
                    if (tie - row) * sense >= 0:
                        wait = min(wait, abs(tie - row))
                if wait > 3 * memories[memory] or wait == np.inf:
                    continue  # forgotten before the next tie
                left = keep * min(left, last[ahead - sense])
                _advance(now[_PAD:-_PAD], costs[row], last, sense, keep, bend)
                last, now = now, last
                for tie in range(len(rows)):
                    if rows[tie] == row:
                        ties[tie, memory, side, 1:-1] = last[_PAD:-_PAD]
                        ties[tie, memory, side, behind - _PAD + 1] = 0
                        ties[tie, memory, side, ahead - _PAD + 1] = left
    return ties


@njit(cache=True, nogil=True, fastmath=True)
def _advance(now: Array, cost: Array, last: Array, sense: int, keep: float, bend: float) -> None:
    """Extend every path by one reference row, moving on by none, one, two or three cells."""
    stay, one, two, three = last[_PAD:], last[_PAD - sense :], last[_PAD - 2 * sense :], last[_PAD - 3 * sense :]
    for cell in range(len(now)):
        bent = min(min(stay[cell], two[cell]), three[cell] + bend) + bend
        now[cell] = cost[cell] + keep * min(one[cell], bent)
