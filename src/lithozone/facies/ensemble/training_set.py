"""What the default classifier's members learn from, and how hard they train."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.facies.folds import Fold
from lithozone.facies.wells import LabelledWell
from lithozone.learning.trees.boosting import Boosting
from lithozone.model import Array

from .features import InputColumns
from .sequence import CROP, even_grid

FEWEST_TREE_ROWS, MOST_TREE_ROWS = 10_000, 240_000
MOST_REPEATS = 20  # of one sample of a rare facies
MOST_CALIBRATION_ROWS = 160_000
CALIBRATION_RUN = 128  # samples in a row, so that beds can be counted
NETWORK_SAMPLES = 30_000  # labelled; with fewer, a discriminant does better than the network
FINEST_STEP = 0.1  # metres between the network's samples


@dataclass(frozen=True, eq=False)
class TrainingPlan:
    """How hard to train, from how much there is to learn.

    Attributes
    ----------
    samples, step
        How many samples are labelled, and their usual spacing in metres.
    oversampling
        How often, on average, a sample of each facies is drawn for the trees. It goes as ``1 / sqrt(count)``.
    noise
        Added to the trees' inputs, in standard deviations, so that they cannot tell a well by its exact values.
    steps
        Of the network's training; 0 for a discriminant instead.
    """

    samples: float
    step: float
    oversampling: Array
    noise: float
    boosting: Boosting
    steps: int

    @classmethod
    def for_wells(cls, wells: Sequence[LabelledWell], trees: int | None, steps: int | None) -> "TrainingPlan":
        counts = np.sum([well.shares.sum(axis=0, dtype=float) for well in wells], axis=0)
        samples = counts.sum()
        tree_rows = min(max(2 * samples, FEWEST_TREE_ROWS), MOST_TREE_ROWS)
        rarity = (counts + 1) ** -0.5
        oversampling = np.minimum(rarity * tree_rows / (rarity @ counts), MOST_REPEATS)

        def by_size(table: dict[float, float]) -> float:
            """Interpolate in a table whose keys are log10 of the number of samples."""
            return np.interp(np.log10(samples), list(table), list(table.values()))

        rounds = trees or round(by_size({3.5: 50, 4.3: 80, 5.8: 190}))
        boosting = Boosting(
            rounds=rounds,
            rate=min(by_size({3.5: 8, 5.8: 19}) / rounds, 0.4),
            depth=round(by_size({3.3: 3, 5.8: 7})),
            rows=int(min(samples, 12_000)),
            column_share=0.2,
        )
        if steps is None:
            steps = round(by_size({4: 150, 5.8: 600})) if samples >= NETWORK_SAMPLES else 0
        step = max(float(np.median([one.well.step for one in wells])), FINEST_STEP)
        return cls(samples, step, oversampling, by_size({3.4: 0.8, 4.2: 0.2}), boosting, steps)


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """Some samples of a well, by number, and their inputs."""

    rows: Array
    inputs: Array


@dataclass(frozen=True, eq=False)
class WellSamples:
    """What is kept of one well's inputs, since all of them would not fit in memory.

    Attributes
    ----------
    for_trees
        What trees and discriminants learn from: rare facies repeatedly.
    for_calibration
        Unbroken runs, on which the members that did not learn from them are scored.
    for_network
        Evenly spaced samples in and near the labels, with the network's columns only.
    """

    source: LabelledWell
    for_trees: DrawnRows
    for_calibration: DrawnRows
    for_network: DrawnRows

    @classmethod
    def draw(
        cls, source: LabelledWell, layout: InputColumns, inputs: Array, plan: TrainingPlan, rng: np.random.Generator
    ) -> "WellSamples":
        repeats = (source.shares @ plan.oversampling + rng.random(len(inputs))).astype(int)
        tree_rows = np.repeat(np.arange(len(inputs)), repeats)

        labelled = np.flatnonzero(source.labelled)
        run = np.arange(len(labelled)) // CALIBRATION_RUN
        calibration_rows = labelled[run % int(np.ceil(plan.samples / MOST_CALIBRATION_ROWS)) == 0]

        even, _ = even_grid(source.well.md, plan.step)
        near_labels = np.convolve(source.labelled[even], np.ones(CROP + 1))[CROP // 2 : -(CROP // 2)] > 0
        network_rows = even[near_labels] if plan.steps else even[:0]
        return cls(
            source,
            DrawnRows(tree_rows, inputs[tree_rows]),
            DrawnRows(calibration_rows, inputs[calibration_rows]),
            DrawnRows(network_rows, inputs[:, layout.network_columns][network_rows]),
        )

    def held(self, fold: Fold, drawn: DrawnRows, with_gap: bool = False) -> Array:
        """Mark the drawn rows that a fold holds out."""
        well = self.source.well
        return fold.holds(well.name, well.md[drawn.rows], with_gap)

    def calibration_rows(self, fold: Fold) -> Array:
        """Return the samples on which the member that leaves out this fold is scored."""
        return np.asarray(self.for_calibration.rows[self.held(fold, self.for_calibration)])


@dataclass(frozen=True, eq=False)
class FaciesTrainingSet:
    """The drawn samples of every labelled well."""

    wells: Sequence[WellSamples]
    layout: InputColumns
    plan: TrainingPlan

    def tree_rows(self, fold: Fold) -> tuple[Array, Array]:
        """Return the inputs and facies shares that are left for trees once a fold is held out."""
        kept = [~well.held(fold, well.for_trees, with_gap=True) for well in self.wells]
        if not any(rows.any() for rows in kept):  # so few labels that the gaps take them all
            kept = [~well.held(fold, well.for_trees) for well in self.wells]
        pairs = list(zip(self.wells, kept, strict=True))
        inputs = np.vstack([well.for_trees.inputs[rows] for well, rows in pairs])
        shares = np.vstack([well.source.shares[well.for_trees.rows[rows]] for well, rows in pairs])
        return inputs, shares

    def calibration_inputs(self, fold: Fold) -> Array:
        return np.vstack([well.for_calibration.inputs[well.held(fold, well.for_calibration)] for well in self.wells])

    def met_facies(self, fold: Fold) -> Array:
        """Mark the facies that occur outside a fold."""
        outside = (well.source.shares[well.for_trees.rows[~well.held(fold, well.for_trees)]] for well in self.wells)
        return np.asarray(np.sum([shares.sum(axis=0) for shares in outside], axis=0) > 0)
