"""Everything that the interpreted wells say about one well, before the networks and the weighing."""

from dataclasses import dataclass

import numpy as np

from lithozone.correlation.pair_costs import PairCosts
from lithozone.correlation.similarity import Similarity
from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array

from .evidence import SOURCES
from .evidence.bed_edges import match_edges
from .evidence.correlation import FEWEST_TIES, WHOLE_LOG, carry_tops, correlate
from .evidence.presence import presence_odds
from .evidence.source import Comparison
from .evidence.structure import expected_depths
from .evidence.thickness import link_scores
from .references import References

NEIGHBOURS = 32
PER_PROCESS = 100  # wells whose features repay starting a process to gather them
LONG_LOG = 4  # margins; a longer log is first cut down to where its tops are
LEAST_MARGIN = 128  # cells
STRUCTURE_REACH = 2  # deviations from its expected depth, within which structure may put a top
SCOUTS = 4  # neighbours that are correlated with the whole of a long log

SCORES = tuple(name for source in SOURCES for name in source.weights)
#: What says how good a top's evidence is. Each is scaled to about -1 to 1.
CONTEXT = ("absent", "unpicked", "structure_doubt", "distance", "correlated", "match", "concentration")


@dataclass(frozen=True, eq=False)
class WellFeatures:
    """Evidence on a well's tops.

    Attributes
    ----------
    grid
        The stretch of the well that was searched.
    scores
        ``(tops, states, SCORES)``.
    context
        ``(tops, CONTEXT)``.
    pairs, links
        The chain's links, from ``link_scores``.
    place
        Each cell's position, standardised.
    neighbours, support
        The references used, and the share of each in each top's correlation.
    slice_match
        ``(tops, slices)``: how well the neighbours' bed edges match, finer than a cell.
    out_of_log
        The tops that nothing could place inside this log.
    """

    grid: WellGrid
    scores: Array
    context: Array
    pairs: Array
    links: Array
    place: Array
    neighbours: Array
    support: Array
    slice_match: Array
    out_of_log: Array

    def score(self, name: str) -> Array:
        return self.scores[..., SCORES.index(name)].astype(np.float32)


def gather_features(references: References, similarity: Similarity, grid: WellGrid, family: int) -> WellFeatures:
    """Gather the evidence on a well from every reference outside ``family``."""
    comparison = _compare(references, similarity, grid, family)
    grid, ties = comparison.grid, comparison.ties
    named = {name: score for source in SOURCES for name, score in source.score(comparison).items()}
    pairs, links = link_scores(references, comparison.neighbours, ties.trust, grid.step, len(grid))
    return WellFeatures(
        grid=grid,
        scores=np.stack([named[name] for name in SCORES], axis=2, dtype=np.float16),
        context=_context(comparison),
        pairs=pairs,
        links=links,
        place=references.standardised(grid.position),
        neighbours=comparison.neighbours,
        support=ties.support,
        slice_match=comparison.edges.by_slice.astype(np.float16),
        out_of_log=_out_of_log(comparison),
    )


def _compare(references: References, similarity: Similarity, grid: WellGrid, family: int) -> Comparison:
    expected = expected_depths(references, grid, family)
    # A deviated well's neighbours are those of the place where it crosses the tops.
    middle = np.nanmedian(grid.cell(expected.depth)) if np.isfinite(expected.depth).any() else len(grid) / 2
    place = references.locate(grid.position[int(np.clip(middle, 0, len(grid) - 1))])
    neighbours, distance = _neighbours(references, place, family)
    grid = _searched_stretch(references, similarity, grid, expected.depth, neighbours)

    ties = correlate(references, PairCosts(grid.logs, similarity), neighbours, distance)
    edges = match_edges(grid, references.edges[neighbours], ties.support)
    presence = presence_odds(references, neighbours, ties.trust)
    return Comparison(grid, references, neighbours, distance, expected, ties, edges, presence)


def _neighbours(references: References, place: Array, family: int) -> tuple[Array, Array]:
    """Return the nearest wells and their distances, with the nearest that have each top not yet picked in those."""
    found = [references.nearest(place, NEIGHBOURS, family)]
    for top in np.flatnonzero(references.unknown[found[0][0]].any(axis=0)).tolist():
        found.append(references.nearest_with_log_at(top, place, FEWEST_TIES, family))
    wells, distance = (np.concatenate(parts) for parts in zip(*found, strict=True))
    first_seen = np.sort(np.unique(wells, return_index=True)[1])
    nearest_first = first_seen[np.argsort(distance[first_seen], kind="stable")]
    return wells[nearest_first], distance[nearest_first]


def _searched_stretch(
    references: References, similarity: Similarity, grid: WellGrid, expected: Array, neighbours: Array
) -> WellGrid:
    """Cut a log far longer than the picked interval down to where structure or a first correlation puts the tops."""
    margin = max(int(references.span / grid.step), LEAST_MARGIN)
    if len(grid) <= LONG_LOG * margin:
        return grid
    costs = PairCosts(grid.logs, similarity)
    cells = [grid.cell(expected[np.isfinite(expected)])]
    for well in neighbours[:SCOUTS]:
        tops, ties = carry_tops(references, costs, well)
        if len(tops):
            cells.append(ties[:, WHOLE_LOG].sum(axis=1).argmin(axis=1))
    likely = np.clip(np.concatenate(cells), 0, len(grid))
    return grid.cut(int(likely.min()) - margin, int(likely.max()) + margin) if likely.size else grid


def _out_of_log(comparison: Comparison) -> Array:
    """Mark the tops that lie beyond the log wherever they are picked, as the seabed does, unless structure says here.

    No log shows what such a top looks like, so any other depth for it would be made up.
    """
    references, depth = comparison.references, comparison.grid.depth
    never_logged = np.isfinite(references.cell).any(axis=0) & ~references.in_log.any(axis=0)
    expected, deviation = comparison.expected
    reach = STRUCTURE_REACH * deviation
    return np.asarray(never_logged & ~((expected + reach > depth[0]) & (expected - reach < depth[-1])))


def _context(comparison: Comparison) -> Array:
    references, ties = comparison.references, comparison.ties
    spacings_to_nearest = comparison.distance.min(initial=100 * references.spacing) / references.spacing
    structure_cells = comparison.expected.deviation / comparison.grid.step
    named = {
        "absent": comparison.presence.absent / 3,
        "unpicked": comparison.presence.unpicked / 3,
        "structure_doubt": np.nan_to_num(np.log(structure_cells) - 2, nan=3.0),
        "distance": np.full(references.tops, np.log(0.3 + spacings_to_nearest)),
        "correlated": ties.support.any(axis=1),
        "match": 3 * ties.match,
        "concentration": ties.concentration,
    }
    return np.column_stack([named[name] for name in CONTEXT]).astype(np.float32)
