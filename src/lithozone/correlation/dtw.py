"""Dynamic time warping with open ends and gaps, giving the cost of every tie and not just the best path."""

import numpy as np
from numba import njit

from lithozone.model import Array

MEMORIES = (3.0, 12.0, np.inf)  # how many cells away a sample still counts toward a tie
_PAD = 3  # the most cells that a path moves on by in one row
FORGOTTEN = 3  # memories away, past which a row no longer counts


def tie_costs(costs: Array, rows: Array, stretch_cost: float, gap_cost: float) -> Array:
    """Return the cost of tying some rows of a reference's pair costs to each cell of the well.

    The result is ``(rows, memories, 2, cells + 2)``: the best warp of the logs above the tie, and of those
    below it, forgetting at each of ``MEMORIES``. The first and last cells stand for above and below the log.
    ``stretch_cost`` is paid for each cell of stretch, and ``gap_cost`` for leaving out any length of either log.
    """
    return _sweeps(costs, rows.astype(np.int64), np.array(MEMORIES), np.float32(stretch_cost), np.float32(gap_cost))


@njit(cache=True, nogil=True)
def _sweeps(costs: Array, rows: Array, memories: Array, stretch_cost: np.float32, gap_cost: np.float32) -> Array:
    """Sweep the reference's rows downward and upward. With ``keep`` = exp(-1 / memory), a path's cost at a cell is

    cost + keep * (the cheapest path into it from the row before).
    """
    length, cells = costs.shape
    ties = np.zeros((len(rows), len(memories), 2, cells + 2), dtype=np.float32)
    for memory in range(len(memories)):
        keep = np.float32(np.exp(-1 / memories[memory]))
        for side in range(2):
            sense = 1 - 2 * side
            far = cells - 1 if side == 0 else 0
            # The padding stays zero: a path may enter from beyond the log at no cost.
            last, now = np.zeros(cells + 2 * _PAD, dtype=np.float32), np.zeros(cells + 2 * _PAD, dtype=np.float32)
            waited, waiting = np.full(cells, gap_cost, dtype=np.float32), np.empty(cells, dtype=np.float32)
            left = np.float32(0.0)  # the best path that has already run off the far end
            for count in range(length):
                row = count if side == 0 else length - 1 - count
                wait = np.inf
                for tie in rows:
                    if (tie - row) * sense >= 0:
                        wait = min(wait, abs(tie - row))
                if wait > FORGOTTEN * memories[memory] or wait == np.inf:
                    continue  # forgotten before the next tie
                left = keep * min(left, last[_PAD + far])
                _advance(now[_PAD:-_PAD], costs[row], last, sense, keep, stretch_cost)
                if keep == 1:
                    _skip_rows(now[_PAD:-_PAD], waited, gap_cost, last[_PAD:-_PAD], waiting)
                    waited, waiting = waiting, waited
                    _skip_cells(last[_PAD:-_PAD][::sense], gap_cost, now[_PAD:-_PAD][::sense])
                last, now = now, last
                for tie in range(len(rows)):
                    if rows[tie] == row:
                        ties[tie, memory, side, 1:-1] = last[_PAD:-_PAD]
                        ties[tie, memory, side, 1 + far + sense] = left
    return ties


@njit(cache=True, nogil=True, fastmath=True)
def _advance(now: Array, cost: Array, last: Array, sense: int, keep: np.float32, stretch_cost: np.float32) -> None:
    """Extend every path by one reference row, moving on by none, one, two or three cells."""
    stay, one, two, three = last[_PAD:], last[_PAD - sense :], last[_PAD - 2 * sense :], last[_PAD - 3 * sense :]
    for cell in range(len(now)):
        bent = min(min(stay[cell], two[cell]), three[cell] + stretch_cost) + stretch_cost
        now[cell] = cost[cell] + keep * min(one[cell], bent)


@njit(cache=True, nogil=True, fastmath=True)
def _skip_rows(paths: Array, waited: Array, gap_cost: np.float32, best: Array, waiting: Array) -> None:
    """Let paths leave out rows of the reference, by waiting at a cell, and write ``best`` and ``waiting``.

    A minimum taken in place compiles to masked stores, which some processors run several times slower.
    """
    for cell in range(len(paths)):
        best[cell] = min(paths[cell], waited[cell])
        waiting[cell] = min(waited[cell], paths[cell] + gap_cost)


@njit(cache=True, nogil=True, fastmath=True)
def _skip_cells(paths: Array, gap_cost: np.float32, best: Array) -> None:
    """Let paths leave out cells of the well, which are given in the order that they are passed, and write ``best``."""
    leaping = gap_cost
    for cell in range(len(paths)):
        value = paths[cell]
        best[cell] = min(value, leaping)
        leaping = min(leaping, value + gap_cost)
