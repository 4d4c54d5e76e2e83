"""The default facies classifier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field as Limits

from lithozone.facies.base import FaciesMethod
from lithozone.facies.folds import Fold, make_folds, split_for
from lithozone.facies.wells import LabelledWell, Logs, WellRecord
from lithozone.learning.calibration import pooled
from lithozone.learning.model_file import StoredModel, grouped
from lithozone.learning.trees.arrays import Trees
from lithozone.model import Array, Field, Finding, InputError, MissingData
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread
from lithozone.spatial.neighbours import far_from_all

from .calibration import calibrate, sharpened
from .discriminant import discriminant_scores
from .features import InputBuilder, InputColumns
from .members import FittedMember, NetworkScaling, fit_discriminant_member, fit_network_member, fit_tree_member
from .neighbour_proportions import NeighbourProportions
from .sequence import even_grid, sequence_scores
from .training_set import FaciesTrainingSet, TrainingPlan, WellSamples

MANY_SAMPLES = 200_000  # labelled; from here the members are doubled
MemberFit = Callable[[Fold, int], FittedMember]


@dataclass(kw_only=True, eq=False)
class FaciesClassifier(FaciesMethod):
    """Classify lithofacies with boosted trees and a sequence network, from logs, zones and nearby wells.

    Any curve, the zones or the position may be missing in any well. Each member of the ensemble leaves out a
    share of the labels, on which its probabilities are calibrated and the price of a bed boundary is set.
    See :class:`FaciesMethod` for the settings that all classifiers share.

    Parameters
    ----------
    zones
        Whether to use the field's tops.
    members
        How many pairs of trees and network to train; by default 4, or 8 from 200,000 samples.
    trees, steps
        Trees, and network training steps, in each member; by default more for more samples. With 0 steps, the
        default under 30,000 samples, a linear discriminant takes the network's place.
    """

    method: ClassVar[str] = "ensemble"

    zones: bool = True
    members: Annotated[int, Limits(ge=2, le=20)] | None = None
    trees: Annotated[int, Limits(ge=1, le=5000)] | None = None
    steps: Annotated[int, Limits(ge=0, le=100_000)] | None = None

    @property
    def uses_zones(self) -> bool:
        return self.zones

    def _learn(self, field: Field, wells: Sequence[LabelledWell], rng: np.random.Generator) -> None:
        plan = TrainingPlan.for_wells(wells, self.trees, self.steps)
        zoned = self.zones and any(well.record.has_tops for well in wells)
        self.builder_ = InputBuilder.fit(wells, list(field.stratigraphy.order) if zoned else None)
        self.step_ = plan.step
        jobs = zip(wells, rng.spawn(len(wells)), strict=True)
        layouts, samples = zip(*spread(partial(_draw, self.builder_, plan), jobs, "Reading the logs"), strict=True)
        training = FaciesTrainingSet(samples, layouts[0], plan)
        self.columns_ = list(training.layout.names)

        labelled = {one.well.name: one.well.md[one.labelled] for one in wells}
        count = self.members or (8 if plan.samples >= MANY_SAMPLES else 4)
        folds = make_folds(field, labelled, split_for(field, list(labelled)), count, self.random_state)
        if len(folds) < 2:
            found = f"{field.name} has {plan.samples:.0f} labelled samples"
            raise MissingData(f"{found}, too few to learn from; describe more")
        scores = self._fit_members(training, folds, rng)
        self.pool_, self.boundary_price_ = calibrate(training, folds, scores)

    def _fit_members(self, training: FaciesTrainingSet, folds: Sequence[Fold], rng: np.random.Generator) -> Array:
        """Fit trees and a partner without each fold, and return their log-odds on the folds, ``(2, rows, facies)``.

        The partners are networks where there is a ``network_scaling_``, and otherwise discriminants.
        """
        self.network_scaling_ = NetworkScaling.fit(training) if training.plan.steps else None
        fit_partner: MemberFit = partial(fit_discriminant_member, training)
        if self.network_scaling_ is not None:
            fit_partner = partial(fit_network_member, training, self.network_scaling_)
        fits = (partial(fit_tree_member, training), fit_partner)
        jobs = [(kind, fold, int(rng.integers(2**31))) for fold in folds for kind in range(len(fits))]
        fitted = list(spread(partial(_fit_member, fits), jobs, "Learning facies"))
        trees, partners = fitted[0::2], fitted[1::2]
        self.trees_ = [Trees(**arrays) for arrays, _ in trees]
        self.partners_ = [arrays for arrays, _ in partners]
        return np.array([np.vstack([scores for _, scores in members]) for members in (trees, partners)])

    def _probabilities(self, record: WellRecord, logs: Logs) -> Array:
        self._report_differences(record)
        layout, inputs = self.builder_.inputs(record, logs)
        if list(layout.names) != self.columns_:
            raise InputError("this model's inputs are not those that lithozone computes; train it again")
        inputs = np.ascontiguousarray(inputs)
        partner_scores = self._partner_scores(record.well.md, inputs[:, layout.network_columns])
        total = np.zeros((len(inputs), len(self.classes_)))
        for trees, scores in zip(self.trees_, partner_scores, strict=True):
            total += pooled(self.pool_, np.array([trees.predict(inputs), scores]))
        mean = total / len(self.trees_)
        if self.network_scaling_ is None:  # with so few labels, sharpening only overstates
            return mean
        return sharpened(mean, self._usable(logs), record.well.step, self.proportions_)

    def _partner_scores(self, md: Array, inputs: Array) -> list[Array]:
        if self.network_scaling_ is None:
            return [discriminant_scores(discriminant, inputs) for discriminant in self.partners_]
        even, back = even_grid(md, self.step_)
        sequence = self.network_scaling_.apply(inputs[even])
        return [sequence_scores(network, sequence)[back] for network in self.partners_]

    def _report_differences(self, record: WellRecord) -> None:
        """Say where a well's zones or its place on the map are not like those that were learned from."""
        if self.builder_.zones and not record.has_tops:
            message = "has no tops, so it is classified without zones; picking its tops first usually helps"
            notify(Finding("classified without zones", message, "note", record.well.name))
        neighbours = self.builder_.neighbours
        if far := far_from_all(record.well, neighbours.well_centres, float(neighbours.spacing)):
            notify(far)

    def _own_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        partner = "discriminant" if self.network_scaling_ is None else "network"
        details = {
            "wells": self.builder_.wells,
            "zones": self.builder_.zones,
            "step": self.step_,
            "columns": self.columns_,
            "members": len(self.trees_),
            "kinds": ["trees", partner],
        }
        arrays = grouped("nearby", self.builder_.neighbours.arrays()) | grouped("pool", self.pool_)
        if self.network_scaling_ is not None:
            arrays |= grouped("scaling", self.network_scaling_.arrays())
        for number, (trees, own) in enumerate(zip(self.trees_, self.partners_, strict=True)):
            arrays |= grouped(f"trees {number}", trees.arrays()) | grouped(f"{partner} {number}", own)
        return details, arrays

    def _restore_own_state(self, details: dict[str, Any], stored: StoredModel) -> None:
        neighbours = NeighbourProportions.from_arrays(stored.group("nearby"))
        self.builder_ = InputBuilder(details["zones"], details["wells"], neighbours)
        self.step_ = details["step"]
        self.columns_ = details["columns"]
        self.pool_ = stored.group("pool")
        _, partner = details["kinds"]
        self.network_scaling_ = NetworkScaling.from_arrays(stored.group("scaling")) if partner == "network" else None
        self.trees_ = [Trees(**stored.group(f"trees {number}")) for number in range(details["members"])]
        self.partners_ = [stored.group(f"{partner} {number}") for number in range(details["members"])]

    def _verify(self) -> None:
        for trees in self.trees_:
            trees.predict(np.zeros((1, len(self.columns_))))


def _draw(
    builder: InputBuilder, plan: TrainingPlan, job: tuple[LabelledWell, np.random.Generator]
) -> tuple[InputColumns, WellSamples]:
    well, rng = job
    layout, inputs = builder.inputs(well.record, well.logs)
    return layout, WellSamples.draw(well, layout, inputs, plan, rng)


def _fit_member(fits: Sequence[MemberFit], job: tuple[int, Fold, int]) -> FittedMember:
    kind, fold, seed = job
    return fits[kind](fold, seed)
