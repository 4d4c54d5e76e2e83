"""What correlation with the interpreted wells says about each top at each depth."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lithozone.correlation.dtw import MEMORIES, tie_costs
from lithozone.correlation.pair_costs import PairCosts
from lithozone.model import Array
from lithozone.tops.chain.references import References

SCORES = ("votes", "broad_votes", "all_wells", "any_well", "bed_match", "zone_match")
CORRELATED = 20  # nearest wells to correlate with
BEND, LEAP = 1.2, 12.0  # in units of the spread of a pair's cost; a stiff warp cannot talk itself into a false tie
FAVOUR = 0.3  # the log-weight that a well gains for matching one deviation better than the others


@dataclass(frozen=True, eq=False)
class Correlation:
    """The outcome of correlating one well with its neighbours.

    Attributes
    ----------
    scores
        ``(tops, cells + 2, SCORES)``; the first and last cells stand for above and below the log.
    trust, support
        Each neighbour's weight, by distance and likeness: overall, and for each top.
    quality
        ``(tops, 2)``: how well the logs match near each top, and how few wells speak for it.
    """

    scores: Array
    trust: Array
    support: Array
    quality: Array


def correlate(references: References, pairs: PairCosts, neighbours: Array, distance: Array) -> Correlation:
    """Correlate a well with its neighbours, listed nearest first."""
    tops, cells = references.depth.shape[1], pairs.cells
    ties: list[dict[int, Array]] = [{} for _ in range(tops)]
    match = np.full(len(neighbours), np.nan)
    for number, well in enumerate(neighbours):
        picked, costs = carry_tops(references, pairs, well)
        if len(picked):
            overlap = min(cells, references.offsets[well + 1] - references.offsets[well])
            match[number] = -costs[0, -1].sum(axis=0).min() / overlap
            for top, cost in zip(picked, costs, strict=True):
                ties[top][number] = cost
        if np.isfinite(match).sum() == CORRELATED:
            break
    trust = (distance**2 + (0.5 * references.spacing) ** 2) ** -0.6 * np.exp(FAVOUR * _standing(match))

    scores = np.zeros((tops, cells + 2, len(SCORES)), dtype=np.float32)
    support, quality = np.zeros((tops, len(neighbours))), np.zeros((tops, 2))
    for top, tied in enumerate(ties):
        if tied:
            wells = list(tied)
            scores[top], support[top, wells], quality[top] = _pooled(np.array(list(tied.values())), trust[wells])
    return Correlation(scores, trust, support, quality)


def carry_tops(references: References, pairs: PairCosts, well: int) -> tuple[Array, Array]:
    """Return the tops that lie in one reference's log, and the ``tie_costs`` of each; none without a shared curve."""
    log, rows = references.log(well), np.rint(references.cell[well])
    if (costs := pairs.against(log)) is None:
        return np.empty(0, dtype=int), np.empty(0)
    picked = np.flatnonzero((rows >= 0) & (rows < log.shape[1]))
    ties = tie_costs(costs, rows[picked], BEND, LEAP)
    _shift(ties, references.cell[well, picked] - rows[picked])
    return picked, ties


@njit(cache=True, nogil=True, fastmath=True)
def _shift(ties: Array, fractions: Array) -> None:
    """Move each top's ties by the fraction of a cell that its pick lies off the reference's grid."""
    for top, fraction in enumerate(fractions):
        for costs in ties[top].reshape(-1, ties.shape[-1]):
            step = costs[2:-1] - costs[1:-2]
            moved = costs[2:-1] if fraction > 0 else costs[1:-2]
            moved -= np.float32(fraction) * step


def _standing(values: Array) -> Array:
    """Return how each value stands among the rest, in deviations; a missing one stands low."""
    known = values[np.isfinite(values)]
    if len(known) < 2:
        return np.zeros(len(values))
    return np.nan_to_num(np.clip((values - np.median(known)) / (known.std() + 0.02), -3, 3), nan=-1.0)


def _pooled(ties: Array, trust: Array) -> tuple[Array, Array, tuple[float, float]]:
    """Pool one top's ties from several wells, ``(wells, memories, 2, cells + 2)``, into its scores."""
    costs = ties[:, :, 0] + ties[:, :, 1]
    regret = costs[:, -1] - costs[:, -1].min(axis=1, keepdims=True)  # against the best warp of the whole log
    gain = costs[:, :-1] / np.array(MEMORIES[:-1], dtype=np.float32)[:, None] / -2
    best = regret.argmin(axis=1)
    nearby = gain[np.arange(len(best)), -1, best]
    weight = trust * np.exp(FAVOUR * _standing(nearby))
    weight = (weight / weight.sum()).astype(np.float32)

    apart = (np.arange(regret.shape[1], dtype=np.float32) - best[:, None].astype(np.float32)) ** 2
    votes = [np.log(weight @ (1 / (1 + apart / width**2)) + 0.01) for width in (1.5, 10.0)]
    chance = np.exp(-np.minimum(regret, 60) / 3)
    any_well = np.log(weight @ (chance / chance.sum(axis=1, keepdims=True)) + 1e-3) + 1

    # A local match counts by how far it stands out from the same beds' matches elsewhere in the well.
    inside = gain[..., 1:-1]
    standing = (gain - inside.mean(axis=-1, keepdims=True)) / (inside.std(axis=-1, keepdims=True) + 0.04)
    standing[..., [0, -1]] = 0
    local = np.log(np.tensordot(weight, np.exp(np.clip(2.2 * standing, -20, 20)), 1)) / 3
    scores = np.stack([*votes, weight @ -np.log1p(regret / 2), any_well, *local], axis=1)
    return scores, weight, (float(weight @ nearby), float(np.log(weight @ weight)))
