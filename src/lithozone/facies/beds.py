"""From probabilities at samples to beds: the facies of least expected cost, with a price on every boundary."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit

from lithozone.model import Array, InputError, runs

GAP_STEPS, LEAST_GAP = 3, 0.5  # samples further apart than both, in usual steps and in metres, have a gap between them


def cost_matrix(penalty: pd.DataFrame | None, classes: Sequence[str]) -> Array:
    """Return the cost of calling each facies (rows) each other (columns), scaled so that a mistake averages 1."""
    if penalty is None:
        return 1 - np.eye(len(classes))
    costs = stated_costs(penalty, classes)
    return np.asarray(costs / (costs.mean() - np.diag(costs).mean()) * (1 - 1 / len(classes)))


def stated_costs(penalty: pd.DataFrame, classes: Sequence[str]) -> Array:
    """Return a penalty table's costs in the order of ``classes``, matching names whatever their case and spacing."""

    def key(name: object) -> str:
        return " ".join(str(name).casefold().split())

    places = []
    for side, names in (("row", penalty.index), ("column", penalty.columns)):
        keys = {key(name): place for place, name in enumerate(names)}
        if lacking := [name for name in classes if key(name) not in keys]:
            raise InputError(f"the penalty table has no {side} for {', '.join(lacking)}; every facies needs one")
        places.append([keys[key(name)] for name in classes])
    costs = penalty.to_numpy(float)[np.ix_(*places)]
    if not (np.isfinite(costs).all() and (np.diag(costs) <= costs.min(axis=1)).all() and np.ptp(costs, axis=1).any()):
        raise InputError(
            "the penalty table must hold a cost in every cell, and be lowest where the true facies (row) is "
            "the predicted one (column); if it holds scores, change their sign"
        )
    return np.asarray(costs)


def choose_beds(md: Array, step: float, costs: Array, price: float = 0.0, min_thickness: float = 0.0) -> Array:
    """Return the facies number of each sample, or -1 where its row of expected ``costs`` is NaN.

    The choice has the least total cost, counting ``price`` for each boundary, among those whose beds are all
    at least ``min_thickness`` thick. Lengths are metres. A gap in the log ends a bed.
    """
    logged = np.isfinite(costs[:, 0])
    chosen = np.where(logged, costs.argmin(axis=1), -1)
    if price or min_thickness:
        stretch = np.cumsum(np.append(0, np.diff(md) > max(GAP_STEPS * step, LEAST_GAP)))
        for start, stop in zip(*runs(np.where(logged, stretch, -1)), strict=True):
            if logged[start]:
                depths = md[start:stop]
                latest = np.searchsorted(depths, depths + step - min_thickness + 1e-6, side="right") - 1
                latest = np.minimum(latest, np.arange(len(depths)))
                chosen[start:stop] = _cheapest(np.ascontiguousarray(costs[start:stop], float), latest, price / step)
    return chosen


def boundaries(facies: Array) -> int:
    return int(np.count_nonzero(facies[1:] != facies[:-1]))


@njit(cache=True, nogil=True)
def _cheapest(costs: Array, latest: Array, price: float) -> Array:
    """Viterbi search in which the bed that ends at sample ``n`` must begin at or above sample ``latest[n]``.

    ``best[end, facies]`` is the least cost of the samples above ``end`` when the last bed is of that facies, and
    ``began`` is where that bed begins. ``winner[end]`` is the cheapest last facies.
    """
    count, classes = costs.shape
    summed = np.zeros((count + 1, classes))
    best = np.full((count + 1, classes), np.inf)
    began = np.zeros((count + 1, classes), np.int64)
    winner = np.zeros(count + 1, np.int64)
    for end in range(1, count + 1):
        start = latest[end - 1]
        above = np.inf  # the cost of all above a new bed of the least thickness, with its boundary
        if start >= 0:
            above = best[start, winner[start]] + price if start else 0.0
        for facies in range(classes):
            summed[end, facies] = summed[end - 1, facies] + costs[end - 1, facies]
            cost = best[end - 1, facies] + costs[end - 1, facies]  # the bed goes on
            top = began[end - 1, facies]
            new_bed = above + summed[end, facies] - summed[max(start, 0), facies]
            if new_bed < cost:
                cost, top = new_bed, start
            if (start >= 0 or end == count) and summed[end, facies] < cost:  # one bed from the very top
                cost, top = summed[end, facies], 0
            best[end, facies], began[end, facies] = cost, top
            if cost < best[end, winner[end]]:
                winner[end] = facies
    chosen, base = np.empty(count, np.int64), count
    while base:
        top = int(began[base, winner[base]])
        for sample in range(top, base):
            chosen[sample] = winner[base]
        base = top
    return chosen
