"""What correlation with the interpreted wells says about each top at each depth."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lithozone.correlation.dtw import MEMORIES, tie_costs
from lithozone.correlation.pair_costs import PairCosts
from lithozone.model import Array
from lithozone.tops.chain.references import References
from lithozone.tops.chain.states import PRESENT

from .source import Comparison, EvidenceSource

WEIGHTS = {
    "votes": 0.15,
    "broad_votes": -0.05,
    "all_wells": 0.36,
    "any_well": 0.12,
    "bed_match": 0.3,
    "zone_match": 0.08,
}
CORRELATED = 20  # nearest wells to correlate with
FEWEST_TIES = 10  # for a top that some of those wells have not had picked yet, more distant ones are added up to this
STRETCH_COST = 1.2  # in deviations of a pair's cost; a stiff warp cannot talk itself into a false tie
GAP_COST = 12.0
WHOLE_LOG = -1  # the last of MEMORIES, which forgets nothing

# A neighbour's weight is (distance² + (NEAR * spacing)²) ** -DISTANCE_POWER * exp(MATCH_GAIN * z),
# where z is how much better its log matches than the other neighbours' do, in deviations.
NEAR = 0.5
DISTANCE_POWER = 0.6
MATCH_GAIN = 0.3

VOTE_WIDTHS = {"votes": 1.5, "broad_votes": 10.0}  # cells
TEMPERATURE = 3  # the excess cost that makes a tie e times less likely
LARGEST_EXCESS = 60
LOCAL_GAIN = 2.2  # the log-odds for a local match that stands out by one deviation


@dataclass(frozen=True, eq=False)
class NeighbourTies:
    """The outcome of correlating one well with its neighbours.

    Attributes
    ----------
    scores
        By name, ``(tops, cells + 2)``; the first and last cells stand for above and below the log.
    trust
        Each neighbour's weight, by distance and likeness.
    support
        ``(tops, neighbours)``: each neighbour's share in each top's scores.
    match
        How well the logs match near each top.
    concentration
        The logarithm of the sum of each top's squared shares: 0 where one well speaks, and lower for more.
    """

    scores: dict[str, Array]
    trust: Array
    support: Array
    match: Array
    concentration: Array


def correlate(references: References, costs: PairCosts, neighbours: Array, distance: Array) -> NeighbourTies:
    """Correlate a well with its neighbours, listed nearest first."""
    ties: list[dict[int, Array]] = [{} for _ in range(references.tops)]
    likeness = np.full(len(neighbours), np.nan)
    unfinished = np.flatnonzero(references.unknown[neighbours].any(axis=0))
    for number, well in enumerate(neighbours):
        wanted = [top for top in unfinished if len(ties[top]) < FEWEST_TIES]
        if np.isfinite(likeness).sum() >= CORRELATED and not references.in_log[well, wanted].any():
            continue
        tops, carried = carry_tops(references, costs, well)
        if len(tops):
            overlap = min(costs.cells, references.log_length(well))
            likeness[number] = -carried[0, WHOLE_LOG].sum(axis=0).min() / overlap
            for top, cost in zip(tops, carried, strict=True):
                ties[top][number] = cost
    closeness = (distance**2 + (NEAR * references.spacing) ** 2) ** -DISTANCE_POWER
    trust = closeness * np.exp(MATCH_GAIN * _z_scores(likeness))

    scores = {name: np.zeros((references.tops, costs.cells + 2), dtype=np.float32) for name in WEIGHTS}
    support = np.zeros((references.tops, len(neighbours)))
    match, concentration = np.zeros((2, references.tops))
    for top, tied in enumerate(ties):
        if tied:
            wells = list(tied)
            pooled, shares, match[top] = _pool(np.array(list(tied.values())), trust[wells])
            for name, score in pooled.items():
                scores[name][top] = score
            support[top, wells] = shares
            concentration[top] = np.log(shares @ shares)
    return NeighbourTies(scores, trust, support, match, concentration)


def carry_tops(references: References, costs: PairCosts, well: int) -> tuple[Array, Array]:
    """Return the tops that lie in one reference's log, and the ``tie_costs`` of each; none without a shared curve."""
    if (pair_costs := costs.against(references.log(well))) is None:
        return np.empty(0, dtype=int), np.empty(0)
    rows = np.rint(references.cell[well])
    tops = np.flatnonzero(references.in_log[well])
    ties = tie_costs(pair_costs, rows[tops], STRETCH_COST, GAP_COST)
    _shift(ties, references.cell[well, tops] - rows[tops])
    return tops, ties


@njit(cache=True, nogil=True, fastmath=True)
def _shift(ties: Array, fractions: Array) -> None:
    """Move each top's ties by the fraction of a cell that its pick lies off the reference's grid."""
    for top, fraction in enumerate(fractions):
        for costs in ties[top].reshape(-1, ties.shape[-1]):
            step = costs[2:-1] - costs[1:-2]
            moved = costs[2:-1] if fraction > 0 else costs[1:-2]
            moved -= np.float32(fraction) * step


def _z_scores(values: Array) -> Array:
    """Return how each value stands among the rest, in deviations from their median; a missing one stands low."""
    known = values[np.isfinite(values)]
    if len(known) < 2:
        return np.zeros(len(values))
    z = (values - np.median(known)) / (known.std() + 0.02)
    return np.nan_to_num(np.clip(z, -3, 3), nan=-1.0)


def _pool(ties: Array, trust: Array) -> tuple[dict[str, Array], Array, float]:
    """Pool one top's ties from several wells, ``(wells, memories, 2, cells + 2)``.

    Return the top's scores, each well's share in them, and how well the logs match near the top.
    """
    costs = ties[:, :, 0] + ties[:, :, 1]  # of the logs above the tie, and below it
    excess = costs[:, WHOLE_LOG] - costs[:, WHOLE_LOG].min(axis=1, keepdims=True)
    best = excess.argmin(axis=1)
    # With a short memory, the cost per cell remembered says how alike the beds on both sides of the tie are.
    memories = np.array(MEMORIES[:WHOLE_LOG], dtype=np.float32)
    local_match = costs[:, :WHOLE_LOG] / memories[:, None] / -2
    match_at_best = local_match[np.arange(len(best)), -1, best]

    shares = trust * np.exp(MATCH_GAIN * _z_scores(match_at_best))
    shares = (shares / shares.sum()).astype(np.float32)
    scores = _votes(best, shares, excess.shape[1]) | _consensus(excess, shares) | _local_scores(local_match, shares)
    return scores, shares, float(shares @ match_at_best)


def _votes(best: Array, shares: Array, states: int) -> dict[str, Array]:
    """Each well votes for its best tie: log(sum of share / (1 + (offset / width)²) + 0.01)."""
    offset_squared = (np.arange(states, dtype=np.float32) - best[:, None].astype(np.float32)) ** 2
    return {name: np.log(shares @ (1 / (1 + offset_squared / width**2)) + 0.01) for name, width in VOTE_WIDTHS.items()}


def _consensus(excess: Array, shares: Array) -> dict[str, Array]:
    """Score each tie by its cost over the best one's: as a product of the wells' opinions, and as a mixture."""
    probability = np.exp(-np.minimum(excess, LARGEST_EXCESS) / TEMPERATURE)
    probability /= probability.sum(axis=1, keepdims=True)
    return {"all_wells": shares @ -np.log1p(excess / 2), "any_well": np.log(shares @ probability + 1e-3) + 1}


def _local_scores(local_match: Array, shares: Array) -> dict[str, Array]:
    """Score a local match by ``z``, how far it stands out from the same beds' matches elsewhere in the well.

    The score is log(sum of share * exp(LOCAL_GAIN * z)) / 3.
    """
    in_log = local_match[..., 1:-1]
    z = (local_match - in_log.mean(axis=-1, keepdims=True)) / (in_log.std(axis=-1, keepdims=True) + 0.04)
    z[..., 0] = z[..., -1] = 0  # there is no log to match above it or below it
    odds = np.exp(np.clip(LOCAL_GAIN * z, -20, 20))
    bed, zone = np.log(np.tensordot(shares, odds, 1)) / 3
    return {"bed_match": bed, "zone_match": zone}


def _score(comparison: Comparison) -> dict[str, Array]:
    scores = {name: comparison.zeros() for name in WEIGHTS}
    for name, score in comparison.ties.scores.items():
        scores[name][:, PRESENT] = score
    return scores


SOURCE = EvidenceSource(WEIGHTS, _score)
