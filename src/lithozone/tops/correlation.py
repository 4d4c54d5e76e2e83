"""What correlation with the interpreted wells says about each top at each depth."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

from .references import References
from .similarity import Similarity, channels
from .warping import MEMORIES, tie_costs

CORRELATED = 20  # nearest wells to correlate with
LOCAL = len(MEMORIES) - 1
SCORES = (
    *("votes", "broad_votes", "whole_log"),
    *(f"{kind}_{memory}" for kind in ("above", "below", "best") for memory in range(LOCAL)),
)
P = dict(gamma=0.5, beta=0.7, beta2=0.7, bend=0.5)


@dataclass(frozen=True, eq=False)
class Correlation:
    """``scores`` is ``(tops, cells + 2, SCORES)``. ``trust`` is each neighbour's weight, ``support`` that per top."""

    scores: Array
    trust: Array
    support: Array
    quality: Array


def correlate(
    references: References, similarity: Similarity, views: Array, neighbours: Array, distance: Array
) -> Correlation:
    """Correlate a well's channels with its neighbours, listed nearest first."""
    tops, cells = references.depth.shape[1], views.shape[1]
    ties: list[dict[int, Array]] = [{} for _ in range(tops)]
    match = np.full(len(neighbours), np.nan)
    for number, well in enumerate(neighbours):
        picked, costs = carry_tops(references, similarity, views, well)
        if len(picked):
            match[number] = -costs[0, -1].sum(axis=0).min() / min(cells, np.diff(references.offsets[well : well + 2])[0])
            for top, cost in zip(picked, costs, strict=True):
                ties[top][number] = cost
        if np.isfinite(match).sum() == CORRELATED:
            break
    trust = (distance**2 + (0.5 * references.spacing) ** 2) ** -P["gamma"] * np.exp(P["beta"] * _standing(match))

    scores = np.zeros((tops, cells + 2, len(SCORES)), dtype=np.float32)
    support, quality = np.zeros((tops, len(neighbours))), np.zeros((tops, 2))
    for top, tied in enumerate(ties):
        if tied:
            wells = list(tied)
            scores[top], support[top, wells], quality[top] = _pooled(np.array(list(tied.values())), trust[wells])
    return Correlation(scores, trust, support, quality)


def carry_tops(references: References, similarity: Similarity, views: Array, well: int) -> tuple[Array, Array]:
    """Return the tops that lie in one reference's log, and the ``tie_costs`` of each."""
    log, rows = references.log(well), np.rint(references.cell[well])
    picked = np.flatnonzero((rows >= 0) & (rows < log.shape[1]))
    if not len(picked):
        return picked, np.empty(0)
    costs = tie_costs(channels(log), views, rows[picked], similarity, P["bend"])
    return (picked, costs) if costs.any() else (picked[:0], costs[:0])


def _standing(values: Array) -> Array:
    """Return how each value stands among the rest, in robust deviations; a missing one stands low."""
    known = values[np.isfinite(values)]
    if len(known) < 2:
        return np.zeros(len(values))
    return np.nan_to_num(np.clip((values - np.median(known)) / (known.std() + 0.02), -3, 3), nan=-1.0)


def _pooled(costs: Array, trust: Array) -> tuple[Array, Array, tuple[float, float]]:
    """Pool one top's ties from several wells, ``(wells, memories, 2, cells + 2)``, into its scores."""
    whole = costs[:, -1].sum(axis=1)
    best = whole.argmin(axis=1)
    gain = -costs[:, :LOCAL] / np.array(MEMORIES[:LOCAL], dtype=np.float32)[:, None, None]
    nearby = gain[np.arange(len(best)), 1:, :, best].mean(axis=(1, 2))
    weight = trust * np.exp(P["beta2"] * _standing(nearby))
    weight = (weight / weight.sum()).astype(np.float32)

    cells = np.arange(whole.shape[1], dtype=np.float32)
    apart = (cells - best[:, None].astype(np.float32)) ** 2
    votes = [np.log(weight @ (1 / (1 + apart / width**2)) + 0.01) for width in (1.5, 10.0)]
    regret = weight @ -np.log1p((whole - whole.min(axis=1, keepdims=True)) / 2)

    # Local matches count by how far they stand out from that well's matches elsewhere.
    inside = gain[..., 1:-1]
    standing = (gain - inside.mean(axis=-1, keepdims=True)) / (inside.std(axis=-1, keepdims=True) + 0.05)
    standing[..., [0, -1]] = 0
    above, below = np.tensordot(weight, standing, 1).transpose(1, 0, 2)
    likeliest = np.log(np.tensordot(weight, np.exp(np.clip(1.5 * standing.sum(axis=2), -20, 20)), 1)) / 3
    scores = np.stack([*votes, regret, *above, *below, *likeliest], axis=1)
    return scores, weight, (float(weight @ nearby), float(np.log(weight @ weight)))
