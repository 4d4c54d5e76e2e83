"""The interpreted wells as examples to learn from, each with evidence that comes only from other wells."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lithozone.correlation.similarity import Similarity
from lithozone.model import Array, Field, Well
from lithozone.runtime.parallel import spread

from .features import PER_PROCESS, Clues, gather_clues
from .framework import Framework

MOST_CELLS = 20_000_000  # tops times cells held for training, about 1 GB; past it a sample of wells is used
MOST_CUT_SHORT = 100


@dataclass(frozen=True, eq=False)
class TrainingWell:
    """One interpreted well: its clues, each pick's cell (NaN where it has none), and which tops are absent."""

    well: str
    clues: Clues
    cell: Array
    absent: Array


def prepare_lessons(
    field: Field, framework: Framework, similarity: Similarity, rng: np.random.Generator
) -> list[TrainingWell]:
    """Return lessons in random order: one for each well, and for a third of them another with the log cut short.

    The interpreted wells are often the complete ones. Without the short logs, nothing would show what a top
    beyond the end of a log looks like.
    """
    lengths = np.diff(framework.references.offsets)
    rows = rng.permutation(np.flatnonzero(lengths))
    rows = rows[: max(int(MOST_CELLS / (len(framework.nodes) * lengths[rows].mean())), 20)]
    short = rows[: min(len(rows) // 3, MOST_CUT_SHORT)]
    cuts = [*((row, None) for row in rows), *zip(short, rng.random(len(short)), strict=True)]
    items = [(field.wells[framework.wells[row]], row, cut) for row, cut in cuts]
    lessons = list(spread(partial(_lesson, framework, similarity), items, "Correlating", PER_PROCESS))
    return [lesson for number in rng.permutation(len(items)) if (lesson := lessons[number])]


def _lesson(framework: Framework, similarity: Similarity, item: tuple[Well, int, float | None]) -> TrainingWell | None:
    """With a ``cut``, the log starts or ends that share of the way from its first pick to its last."""
    well, row, cut = item
    references, column = framework.references, framework.column(well)
    if column is not None and cut is not None:
        cells = column.cell(references.depth[row])
        at = int(np.nanmin(cells) + (np.nanmax(cells) - np.nanmin(cells) + 40) * cut - 20)
        column = column.cut(at, len(column)) if cut < 0.35 else column.cut(0, at)
    if column is None or len(column) < 4:
        return None
    clues = gather_clues(framework, similarity, column, references.family[row])
    return TrainingWell(well.name, clues, clues.column.cell(references.depth[row]), references.absent[row])
