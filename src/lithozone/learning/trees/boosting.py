"""Gradient boosting in which one tree serves every class.

Library boosters grow a tree per class in each round. Sharing the tree makes a dozen facies cost little more
than two, lets rare facies borrow the splits of common ones, and takes fractional labels as they are.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.special import softmax

from lithozone.model import Array

from .arrays import Trees

LEVELS = 248  # each column is cut at this many quantiles; level 0 means missing
STRIDE = 8  # a tree tries every eighth cut, from a random start
BINS = LEVELS // STRIDE + 2


@dataclass(frozen=True, kw_only=True)
class Boosting:
    """Newton boosting of ``rounds`` trees, each grown on a fresh draw of ``rows`` rows and a share of the columns.

    ``damping`` is added to the curvature of every leaf, so that a leaf needs many samples to move far.
    It is less for rare classes, which never have many.
    """

    rounds: int = 200
    rate: float = 0.1
    depth: int = 6
    rows: int = 20_000
    column_share: float = 0.25
    damping: float = 20.0
    random_state: int = 0

    def classes(self, inputs: Array, shares: Array) -> Trees:
        """Return trees whose sum is the log-odds of each class. The rows of ``shares`` sum to one."""
        return Trees.joined(self._grown(inputs, shares, np.log(shares.mean(axis=0) + 0.1 / len(shares)), True))

    def values(self, inputs: Array, values: Array) -> Trees:
        """Return trees whose sum follows ``values``, by a loss that is squared up to a misfit of 1 and then linear."""
        return Trees.joined(self._grown(inputs, values[:, None], np.median(values)[None], False))

    def _grown(
        self, inputs: Array, targets: Array, start: Array, classes: bool
    ) -> Iterator[tuple[Array, Array, Array, Array, Array]]:
        rng = np.random.default_rng(self.random_state)
        levels, cuts = _levelled(inputs, rng)
        useful = np.flatnonzero(np.ptp(levels, axis=1) > 0)
        width = min(len(useful), max(4, round(self.column_share * len(useful))))
        count, outputs = targets.shape
        damping = (self.damping * (outputs * softmax(start)) ** 0.8).astype(np.float32)
        scores = np.tile(start.astype(np.float32), (count, 1))
        yield np.array([-1]), np.zeros(1), np.zeros(1), np.zeros((1, 2), int), start[None]
        for _ in range(self.rounds if width else 0):
            rows = np.flatnonzero(rng.random(count, np.float32) < min(self.rows / count, 0.7))
            columns, offsets = rng.choice(useful, width, replace=False), rng.integers(STRIDE, size=width)
            # For each output the negative gradient of the loss, and then for each its curvature.
            derivatives = np.empty((len(rows), 2 * outputs), np.float32)
            if classes:
                probability = np.exp(np.clip(scores[rows], -40, 40))
                probability /= probability.sum(axis=1, keepdims=True)
                derivatives[:, :outputs] = targets[rows] - probability
                derivatives[:, outputs:] = probability * (1 - probability)
            else:
                derivatives[:, :1] = np.clip(targets[rows] - scores[rows], -1, 1)
                derivatives[:, 1:] = 1
            bins = _binned(levels, rows, columns, offsets)
            chosen, last_bin, missing_left, children, sums = _grow(bins, derivatives, self.depth, damping)
            column = np.where(chosen < 0, -1, columns[chosen])
            level = np.clip(STRIDE * last_bin - offsets[chosen], 0, LEVELS)
            step = self.rate * np.clip(sums[:, :outputs] / (sums[:, outputs:] + damping), -3, 3)
            _advance(scores, levels, column, level, missing_left, children, step)
            yield column, cuts[column, level], missing_left, children, step


def _levelled(inputs: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return each column's levels, and its cuts: a value is at or below level ``n`` if it is at most ``cuts[n]``."""
    levels = np.zeros(inputs.shape[::-1], np.uint8)
    cuts = np.full((inputs.shape[1], LEVELS + 1), np.inf, np.float32)
    cuts[:, 0] = -np.inf
    for column, sample in enumerate(inputs[rng.permutation(len(inputs))[:20_000]].T):
        if (known := np.sort(sample[np.isfinite(sample)])).size:
            distinct = np.unique(known)
            lower = np.searchsorted(distinct, known[np.arange(1, LEVELS) * len(known) // LEVELS])
            cuts[column, 1:-1] = (distinct[lower] + np.append(distinct[1:], np.inf)[lower]) / 2
        values = inputs[:, column].astype(np.float32)
        levels[column] = np.where(np.isnan(values), 0, np.searchsorted(cuts[column], values))
    return levels, cuts


@njit(cache=True, nogil=True)
def _binned(levels: Array, rows: Array, columns: Array, offsets: Array) -> Array:
    bins = np.empty((len(rows), len(columns)), np.uint8)
    for place in range(len(columns)):
        for row in range(len(rows)):
            level = levels[columns[place], rows[row]]
            bins[row, place] = (level + offsets[place] + STRIDE - 1) // STRIDE if level else 0
    return bins


@njit(cache=True, nogil=True, fastmath=True)
def _histogram(bins: Array, derivatives: Array, rows: Array, histogram: Array) -> None:
    for row in rows:
        for column in range(bins.shape[1]):
            cell = bins[row, column]
            for lane in range(derivatives.shape[1]):
                histogram[column, cell, lane] += derivatives[row, lane]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _best_split(histogram: Array, total: Array, damping: Array, left: Array) -> tuple[int, int, bool]:
    """Return the column, last bin and side for missing values that gain most, with that side's sums in ``left``."""
    outputs = len(total) // 2
    best, choice = np.float32(1e-3), (-1, 0, False)
    for output in range(outputs):
        best += total[output] ** 2 / (total[outputs + output] + damping[output])
    running = np.empty(len(total), np.float32)
    for column in range(len(histogram)):
        missing = np.float32(0)
        for lane in range(outputs, 2 * outputs):
            missing += histogram[column, 0, lane]
        for side in range(2 if missing > 1e-3 else 1):
            for lane in range(len(total)):
                running[lane] = histogram[column, 0, lane] if side else 0
            for cell in range(1, BINS):
                for lane in range(len(total)):
                    running[lane] += histogram[column, cell, lane]
                gain, weight, other = np.float32(0), np.float32(0), np.float32(0)
                for output in range(outputs):
                    gradient, curvature = running[output], running[outputs + output]
                    rest = total[outputs + output] - curvature
                    gain += gradient**2 / (curvature + damping[output])
                    gain += (total[output] - gradient) ** 2 / (rest + damping[output])
                    weight, other = weight + curvature, other + rest
                if gain > best and min(weight, other) > 0.1:
                    # Where training saw nothing missing, missing values go with the majority.
                    best, choice = gain, (column, cell, side == 1 or bool(missing <= 1e-3 and weight > other))
                    for lane in range(len(total)):
                        left[lane] = running[lane]
    return choice


@njit(cache=True, nogil=True, fastmath=True)
def _grow(bins: Array, derivatives: Array, depth: int, damping: Array) -> tuple[Array, Array, Array, Array, Array]:
    most, lanes = 2 ** (depth + 1), derivatives.shape[1]
    column, last_bin, missing_left = np.full(most, -1), np.zeros(most, np.int64), np.zeros(most, np.bool_)
    children, sums = np.zeros((most, 2), np.int64), np.zeros((most, lanes), np.float32)
    histograms = np.zeros((depth + 1, bins.shape[1], BINS, lanes), np.float32)
    rows = np.arange(len(bins))
    _histogram(bins, derivatives, rows, histograms[0])
    for cell in range(BINS):
        for lane in range(lanes):
            sums[0, lane] += histograms[0, 0, cell, lane]
    nodes, waiting = 1, [(0, 0, len(rows), 0)]
    while waiting:
        node, start, stop, level = waiting.pop()
        slot = len(waiting)  # each waiting node keeps its histogram at its place on the stack
        chosen, cell, missing = _best_split(histograms[slot], sums[node], damping, sums[nodes])
        if chosen < 0:
            continue
        column[node], last_bin[node], missing_left[node] = chosen, cell, missing
        children[node, 0], children[node, 1] = nodes, nodes + 1
        for lane in range(lanes):
            sums[nodes + 1, lane] = sums[node, lane] - sums[nodes, lane]
        if level + 1 < depth:
            middle = start
            for place in range(start, stop):
                row = rows[place]
                if bins[row, chosen] <= cell and (missing or bins[row, chosen] > 0):
                    rows[place], rows[middle] = rows[middle], row
                    middle += 1
            large, small = (nodes, start, middle, level + 1), (nodes + 1, middle, stop, level + 1)
            if middle - start < stop - middle:
                large, small = small, large
            # Only the smaller child is counted; the larger is what remains of its parent.
            remainder, counted = histograms[slot].reshape(-1), histograms[slot + 1].reshape(-1)
            counted[:] = 0
            _histogram(bins, derivatives, rows[small[1] : small[2]], histograms[slot + 1])
            for place in range(len(counted)):
                remainder[place] -= counted[place]
            waiting.append(large)
            waiting.append(small)
        nodes += 2
    return column[:nodes], last_bin[:nodes], missing_left[:nodes], children[:nodes], sums[:nodes]


@njit(cache=True, nogil=True)
def _advance(
    scores: Array, levels: Array, column: Array, level: Array, missing_left: Array, children: Array, step: Array
) -> None:
    for row in range(len(scores)):
        node = 0
        while column[node] >= 0:
            own = levels[column[node], row]
            node = children[node, 0 if own <= level[node] and (own > 0 or missing_left[node]) else 1]
        for output in range(scores.shape[1]):
            scores[row, output] += step[node, output]
