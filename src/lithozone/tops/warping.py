"""Dynamic time warping with open ends and gaps, giving the cost of every tie and not just the best path."""

import numpy as np
from numba import njit

from lithozone.model import Array

from .similarity import CAP, Similarity

MEMORIES = (3.0, 12.0, np.inf)  # how many cells away a sample still counts toward a tie
_PAD = 3


def pair_costs(reference: Array, well: Array, similarity: Similarity) -> Array:
    """Return the cost of matching each cell of a reference (rows) with each of a well, both given as channels.

    It is scaled to a spread near one, whichever channels the two share, and is zero where they share none.
    """
    used = np.flatnonzero((similarity.weight > 0) & np.isfinite(reference).any(axis=1) & np.isfinite(well).any(axis=1))
    weight = 1.7 * similarity.weight[used] / max(float(np.linalg.norm(similarity.weight[used])), 1e-6)
    return _pair_costs(
        np.nan_to_num(reference[used]),
        np.isfinite(reference[used]),
        np.nan_to_num(well[used]),
        (np.isfinite(well[used]) * weight[:, None]).astype(np.float32),
        similarity.even[used],
    )


def tie_costs(costs: Array, rows: Array, bend: float, leap: float) -> Array:
    """Return the cost of tying some rows of ``pair_costs`` to each cell of the well.

    The result is ``(rows, memories, 2, cells + 2)``: the best warp of the logs above the tie, and of those
    below it, forgetting at each of ``MEMORIES``. The first and last cells stand for above and below the log.
    Stretching by a cell costs ``bend``. Leaving out any length of either log, as at a fault, costs ``leap``.
    """
    return _sweeps(costs, rows.astype(np.int64), np.array(MEMORIES), np.float32(bend), np.float32(leap))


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
                    cost[cell] += weights[cell] * (np.sqrt(min(abs(values[cell] - value), cap)) - level)
    return costs


@njit(cache=True, nogil=True)
def _sweeps(costs: Array, rows: Array, memories: Array, bend: np.float32, leap: np.float32) -> Array:
    length, cells = costs.shape
    ties = np.zeros((len(rows), len(memories), 2, cells + 2), dtype=np.float32)
    for memory in range(len(memories)):
        keep = np.float32(np.exp(-1 / memories[memory]))
        for side in range(2):
            sense = 1 - 2 * side
            far = cells - 1 if side == 0 else 0
            # The padding stays zero: a path may enter from beyond the log at no cost.
            last, now = np.zeros(cells + 2 * _PAD, dtype=np.float32), np.zeros(cells + 2 * _PAD, dtype=np.float32)
            waiting = np.full(cells, leap, dtype=np.float32)
            left = np.float32(0.0)  # the best path that has already run off the far end
            for count in range(length):
                row = count if side == 0 else length - 1 - count
                wait = np.inf
                for tie in rows:
                    if (tie - row) * sense >= 0:
                        wait = min(wait, abs(tie - row))
                if wait > 3 * memories[memory] or wait == np.inf:
                    continue  # forgotten before the next tie
                left = keep * min(left, last[_PAD + far])
                _advance(now[_PAD:-_PAD], costs[row], last, sense, keep, bend)
                if keep == 1:
                    _leap(now[_PAD:-_PAD], waiting, sense, leap)
                last, now = now, last
                for tie in range(len(rows)):
                    if rows[tie] == row:
                        ties[tie, memory, side, 1:-1] = last[_PAD:-_PAD]
                        ties[tie, memory, side, 1 + far + sense] = left
    return ties


@njit(cache=True, nogil=True, fastmath=True)
def _advance(now: Array, cost: Array, last: Array, sense: int, keep: np.float32, bend: np.float32) -> None:
    """Extend every path by one reference row, moving on by none, one, two or three cells."""
    stay, one, two, three = last[_PAD:], last[_PAD - sense :], last[_PAD - 2 * sense :], last[_PAD - 3 * sense :]
    for cell in range(len(now)):
        bent = min(min(stay[cell], two[cell]), three[cell] + bend) + bend
        now[cell] = cost[cell] + keep * min(one[cell], bent)


@njit(cache=True, nogil=True, fastmath=True)
def _leap(now: Array, waiting: Array, sense: int, leap: np.float32) -> None:
    """Let paths skip rows of the reference, by waiting at a cell, or skip cells of the well."""
    for cell in range(len(now)):
        waiting[cell] = min(waiting[cell], now[cell] + leap)
        now[cell] = min(now[cell], waiting[cell])
    best = leap
    ordered = now[::sense]
    for cell in range(len(now)):
        value = ordered[cell]
        ordered[cell] = min(value, best)
        best = min(best, value + leap)
