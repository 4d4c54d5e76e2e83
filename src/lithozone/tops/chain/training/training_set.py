"""The interpreted wells as examples to learn from, each with evidence that comes only from other wells."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lithozone.correlation.similarity import Similarity
from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array, Field, Well
from lithozone.runtime.parallel import spread
from lithozone.tops.chain.features import PER_PROCESS, WellFeatures, gather_features
from lithozone.tops.chain.framework import FEWEST_CELLS, Framework

MOST_CELLS = 20_000_000  # tops times cells held for training, about 1 GB; past it a sample of wells is used
SMALLEST_SAMPLE = 20  # wells
MOST_CUT_SHORT = 100  # wells
CUT_MARGIN = 20  # cells beyond the first and last pick, within which a log may be cut
STARTS_LATE = 0.35  # a cut above this share of the picked interval takes off the log's top, and one below its base


@dataclass(frozen=True, eq=False)
class TrainingWell:
    """One interpreted well: its features, each pick's cell (NaN for none), and its absent and unknown tops."""

    name: str
    features: WellFeatures
    cell: Array
    absent: Array
    unknown: Array


def training_wells(
    field: Field, framework: Framework, similarity: Similarity, rng: np.random.Generator
) -> list[TrainingWell]:
    """Return the wells in random order, with a third of them once more with the log cut short.

    The interpreted wells are often the complete ones. Without the short logs, nothing would show what a top
    beyond the end of a log looks like.
    """
    lengths = np.diff(framework.references.offsets)
    rows = rng.permutation(np.flatnonzero(lengths))
    affordable = int(MOST_CELLS / (len(framework.nodes) * lengths[rows].mean()))
    rows = rows[: max(affordable, SMALLEST_SAMPLE)]
    short = rows[: min(len(rows) // 3, MOST_CUT_SHORT)]
    cuts = [*((row, None) for row in rows), *zip(short, rng.random(len(short)), strict=True)]
    items = [(field.wells[framework.wells[row]], row, cut) for row, cut in cuts]
    wells = list(spread(partial(_training_well, framework, similarity), items, "Correlating", PER_PROCESS))
    return [well for number in rng.permutation(len(items)) if (well := wells[number])]


def _training_well(
    framework: Framework, similarity: Similarity, item: tuple[Well, int, float | None]
) -> TrainingWell | None:
    well, row, cut = item
    references, grid = framework.references, framework.grid(well)
    if grid is not None and cut is not None:
        grid = _cut_short(grid, references.depth[row], cut)
    if grid is None or len(grid) < FEWEST_CELLS:
        return None
    features = gather_features(references, similarity, grid, references.family[row])
    cell = features.grid.cell(references.depth[row])
    return TrainingWell(well.name, features, cell, references.absent[row], references.unknown[row])


def _cut_short(grid: WellGrid, picks: Array, cut: float) -> WellGrid:
    """Return the log starting or ending a share ``cut`` of the way from its first pick to its last."""
    cells = grid.cell(picks)
    first, last = np.nanmin(cells), np.nanmax(cells)
    at = int(first + (last - first + 2 * CUT_MARGIN) * cut - CUT_MARGIN)
    return grid.cut(at, len(grid)) if cut < STARTS_LATE else grid.cut(0, at)
