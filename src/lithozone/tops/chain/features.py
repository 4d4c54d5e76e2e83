"""Everything that the interpreted wells say about one well, before the network and the weighing."""

from dataclasses import dataclass

import numpy as np

from lithozone.correlation.pair_costs import PairCosts
from lithozone.correlation.similarity import Similarity
from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array

from .evidence import bed_edges, correlation
from .evidence.structure import expected_depths
from .evidence.thickness import link_scores
from .framework import Framework

NEIGHBOURS = 32
PER_PROCESS = 100  # wells whose clues repay starting a process to gather them
STRUCTURE = ("structure", "broad_structure", "side")
PRESENCE = ("log_end", "marked", "outside", "outside_unpicked", "absent", "absent_nearby", "absent_unpicked")
SCORES = (*STRUCTURE, *correlation.SCORES, *bed_edges.SCORES, *PRESENCE)
CONTEXT = 7


@dataclass(frozen=True, eq=False)
class Clues:
    """Evidence on a well's tops.

    Attributes
    ----------
    column
        The stretch of the well that was searched.
    scores
        ``(tops, states + 1, SCORES)`` over the chain's states and absence.
    context
        ``(tops, CONTEXT)``: how good each top's evidence is.
    pairs, links
        The chain's links, from ``link_scores``.
    place
        Each cell's position, standardised.
    neighbours, support
        The references used, and the weight of each in each top's correlation.
    detail
        ``(tops, slices)``: how well the neighbours' bed edges match, finer than a cell.
    """

    column: WellGrid
    scores: Array
    context: Array
    pairs: Array
    links: Array
    place: Array
    neighbours: Array
    support: Array
    detail: Array


def gather_clues(framework: Framework, similarity: Similarity, column: WellGrid, family: int) -> Clues:
    """Gather the evidence on a well from every reference outside ``family``."""
    references = framework.references
    expected, spread = expected_depths(references, column, family)
    target = np.nanmedian(column.cell(expected)) if np.isfinite(expected).any() else len(column) / 2
    place = references.locate(column.position[int(np.clip(target, 0, len(column) - 1))])
    neighbours, distance = references.nearest(place, NEIGHBOURS, family)
    column = _searched_stretch(framework, similarity, column, expected, neighbours)

    tied = correlation.correlate(references, PairCosts(column.logs, similarity), neighbours, distance)
    pairs, links = link_scores(references, neighbours, tied.trust, column.step, len(column))
    picked = np.isfinite(references.depth[neighbours])
    absent = _log_odds(references.absent[neighbours], picked, tied.trust)
    unpicked = _log_odds(~picked, picked, tied.trust)

    scores = np.zeros((len(expected), len(column) + 3, len(SCORES)), dtype=np.float16)
    scores[:, :-1, :3] = _structure_scores(column, expected, spread)
    scores[:, :-1, 3 : 3 + len(correlation.SCORES)] = tied.scores
    edges, detail, marked = bed_edges.match_edges(column, references.edges[neighbours], tied.support)
    scores[:, 1:-2, SCORES.index("edges")] = edges
    scores[:, 1:-2, SCORES.index("fine_edges")] = detail.reshape(*edges.shape, -1).mean(axis=2)
    scores[:, [0, -2, -1], SCORES.index("marked")] = 6 * marked[:, None] ** 2  # a clear top that does not show is away
    # A top shows only with log on both sides of it, and the evidence for one beyond an end piles up against that end.
    from_end = np.minimum(np.arange(len(column)), np.arange(len(column))[::-1])
    scores[:, 1:-2, SCORES.index("log_end")] = np.maximum(1 - from_end / 4, 0)
    for state in (0, -2):
        scores[:, state, SCORES.index("outside")] = 1
        scores[:, state, SCORES.index("outside_unpicked")] = np.maximum(unpicked, -1)  # this log may be shorter
    scores[:, -1, SCORES.index("absent") :] = np.column_stack([np.ones(len(absent)), absent, unpicked])
    nearest = np.log(0.3 + distance.min(initial=100 * references.spacing) / references.spacing)
    looseness = np.nan_to_num(np.log(spread / column.step) - 2, nan=3.0)
    context = [absent / 3, unpicked / 3, looseness, np.full(len(absent), nearest), tied.support.any(axis=1)]
    context_table = np.column_stack([*context, tied.quality * [3, 1]]).astype(np.float32)
    place = references.standardised(column.position)
    return Clues(
        column, scores, context_table, pairs, links, place, neighbours, tied.support, detail.astype(np.float16)
    )


def _searched_stretch(
    framework: Framework, similarity: Similarity, column: WellGrid, expected: Array, neighbours: Array
) -> WellGrid:
    """Cut a log far longer than the picked interval down to where structure or a first correlation puts the tops."""
    references = framework.references
    margin = max(int(references.span / column.step), 128)
    if len(column) <= 4 * margin:
        return column
    pairs = PairCosts(column.logs, similarity)
    cells = [column.cell(expected[np.isfinite(expected)])]
    for well in neighbours[:4]:
        picked, costs = correlation.carry_tops(references, pairs, well)
        if len(picked):
            cells.append(costs[:, -1].sum(axis=1).argmin(axis=1))
    likely = np.clip(np.concatenate(cells), 0, len(column))
    return column.cut(int(likely.min()) - margin, int(likely.max()) + margin) if likely.size else column


def _structure_scores(column: WellGrid, expected: Array, spread: Array) -> Array:
    """Score each state by its distance from the expected depth; outside the log, by the nearest depth there."""
    apart = np.pad(column.depth - expected[:, None], ((0, 0), (1, 1)), mode="edge") / spread[:, None]
    apart[:, 0], apart[:, -1] = np.minimum(apart[:, 0], 0), np.maximum(apart[:, -1], 0)
    apart = np.nan_to_num(apart).astype(np.float32)
    return np.stack([-2 * np.log1p(apart**2 / 3), -np.log1p((apart / 5) ** 2), np.tanh(apart / 3)], axis=-1)


def _log_odds(yes: Array, no: Array, trust: Array) -> Array:
    """Return each top's log-odds of ``yes`` among the neighbours, with a little doubt added to either side."""
    weight = trust * trust.sum() / max(trust @ trust, 1e-300)  # sums to the effective number of wells
    return np.asarray(np.log((weight @ yes + 0.05) / (weight @ no + 0.25)))
