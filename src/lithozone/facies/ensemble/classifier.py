"""The default facies classifier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field as Limits
from scipy.ndimage import uniform_filter1d

from lithozone.facies.base import Arrays, Example, FaciesMethod, Site
from lithozone.facies.beds import PRICES, boundaries, choose_beds
from lithozone.facies.folds import Fold, make_folds, split_for
from lithozone.learning.calibration import fit_pool, pooled
from lithozone.learning.trees.arrays import Trees
from lithozone.model import Array, Field, Finding, InputError, MissingData
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread

from .discriminant import discriminant_scores
from .features import Layout, describe, place_of, standardised
from .neighbour_proportions import learn_nearby
from .sequence import regular, sequence_scores
from .training_set import Lesson, Plan, network_scaling, teach_discriminant, teach_network, teach_trees

ASSOCIATION = 30.0  # metres
SHARPENING, ASSOCIATION_WEIGHT = 1.07, 0.15  # exponents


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

    Examples
    --------
    >>> facies = FaciesClassifier(min_thickness=0.5).fit(field).predict(field)  # doctest: +SKIP
    """

    method: ClassVar[str] = "ensemble"

    zones: bool = True
    members: Annotated[int, Limits(ge=2, le=20)] | None = None
    trees: Annotated[int, Limits(ge=1, le=5000)] | None = None
    steps: Annotated[int, Limits(ge=0, le=100_000)] | None = None

    @property
    def uses_zones(self) -> bool:
        return self.zones

    def _learn(self, field: Field, examples: Sequence[Example], rng: np.random.Generator) -> None:
        plan = Plan.for_examples(examples, self.trees, self.steps)
        names = [example.site.well.name for example in examples]
        zoned = self.zones and any(example.site.tops["md"].notna().any() for example in examples)
        self.details_ |= {"wells": names, "zones": list(field.stratigraphy.order) if zoned else None, "step": plan.step}
        places = [place_of(example.site, self.details_["zones"])[0] for example in examples]
        self.arrays_["nearby"] = learn_nearby(places, [example.shares for example in examples])
        draw = partial(type(self)._lesson, self, plan)
        layouts, lessons = zip(
            *spread(draw, zip(examples, rng.spawn(len(names)), strict=True), "Reading the logs"), strict=True
        )
        layout = layouts[0]
        self.details_["columns"] = list(layout.names)

        labelled = {name: example.site.well.md[example.labelled] for name, example in zip(names, examples, strict=True)}
        members = self.members or (8 if plan.samples >= 200_000 else 4)
        folds = make_folds(field, labelled, split_for(field, names), members, self.random_state)
        if len(folds) < 2:
            raise MissingData(
                f"{field.name} has {plan.samples:.0f} labelled samples, too few to learn from; describe more"
            )
        teachers: dict[str, Callable[..., Any]] = {"trees": partial(teach_trees, lessons, layout, plan)}
        if plan.steps:
            self.arrays_["scaling"] = network_scaling(lessons, layout)
            teachers["network"] = partial(teach_network, lessons, layout, plan, self.arrays_["scaling"])
        else:
            teachers["discriminant"] = partial(teach_discriminant, lessons, layout, plan)
        jobs = [(kind, member, int(rng.integers(2**31))) for member in range(len(folds)) for kind in teachers]
        scores: dict[str, list[Array]] = {kind: [] for kind in teachers}
        taught = spread(partial(_teach, teachers, folds), jobs, "Learning facies")
        for (kind, member, _), (arrays, held) in zip(jobs, taught, strict=True):
            self.arrays_[f"{kind} {member}"] = arrays
            scores[kind].append(held)
        self.details_ |= {"members": len(folds), "kinds": list(teachers)}
        self._calibrate(lessons, folds, np.array([np.vstack(held) for held in scores.values()]), plan)

    def _lesson(self, plan: Plan, item: tuple[Example, np.random.Generator]) -> tuple[Layout, Lesson]:
        example, rng = item
        layout, inputs = self._describe(example.site, example.logs)
        return layout, Lesson.drawn(example, layout, inputs, plan, rng)

    def _describe(self, site: Site, logs: Arrays) -> tuple[Layout, Array]:
        return describe(site, logs, self.details_["zones"], self.arrays_["nearby"], self.details_["wells"])

    def _calibrate(self, lessons: Sequence[Lesson], folds: Sequence[Fold], scores: Array, plan: Plan) -> None:
        """Weigh the kinds of member, and find the lowest price of a boundary that gives no more beds than there are."""
        depths, parts, fair = [], [], []
        for fold in folds:
            seen = sum(one.example.shares[one.pool[~one.held(fold, one.pool)]].sum(axis=0) for one in lessons)
            for lesson in lessons:
                if len(rows := lesson.trial[lesson.held(fold, lesson.trial)]):
                    depths.append(lesson.example.site.well.md[rows])
                    parts.append(lesson.example.shares[rows])
                    fair.append(parts[-1] * (seen > 0))  # no member is judged on a facies that it never met
        every = scores.shape[1] // 40_000 + 1
        usual = [0.6, 0.4] if plan.steps else [0.3, 0.8]
        # Errors run through whole beds and whole wells, so samples are worth far less than their number.
        evidence = min(plan.samples * plan.step / 2, 40 * len(lessons))
        self.arrays_["pool"] = fit_pool(scores[:, ::every], np.vstack(fair)[::every], usual, evidence)
        costs = np.split(1 - pooled(self.arrays_["pool"], scores), np.cumsum([len(md) for md in depths])[:-1])
        true = sum(boundaries(shares.argmax(axis=1)) for shares in parts)
        for price in PRICES:
            self.details_["boundary_price"] = price
            beds = (choose_beds(md, plan.step, cost, price) for md, cost in zip(depths, costs, strict=True))
            if sum(map(boundaries, beds)) <= true:
                break

    def _verify(self) -> None:
        super()._verify()
        for member in range(self.details_["members"]):
            Trees(**self.arrays_[f"trees {member}"]).predict(np.zeros((1, len(self.details_["columns"]))))

    def _chances(self, site: Site, logs: Arrays) -> Array:
        layout, inputs = self._describe(site, logs)
        if list(layout.names) != self.details_["columns"]:
            raise InputError("this model's inputs are not those that lithozone computes; train it again")
        if self.details_["zones"] and site.tops["md"].notna().sum() == 0:
            message = "has no tops, so it is classified without zones; `lithozone run` picks them first"
            notify(Finding("classified without zones", message, "note", site.well.name))
        inputs, total = np.ascontiguousarray(inputs), np.zeros((len(inputs), len(self.classes_)))
        if "network" in self.details_["kinds"]:
            even, back = regular(site.well.md, self.details_["step"])
            sequence = standardised(inputs[:, layout.sequence][even], self.arrays_["scaling"])
        for member in range(self.details_["members"]):
            scores = [Trees(**self.arrays_[f"trees {member}"]).predict(inputs)]
            if "network" in self.details_["kinds"]:
                scores.append(sequence_scores(self.arrays_[f"network {member}"], sequence)[back])
            else:
                scores.append(discriminant_scores(self.arrays_[f"discriminant {member}"], inputs[:, layout.sequence]))
            total += pooled(self.arrays_["pool"], np.array(scores))
        chances = total / self.details_["members"]
        if "network" in self.details_["kinds"]:  # with the few labels that go without one, this only overstates
            chances = _firmed(chances, self._usable(logs), site.well.step, self.arrays_["training"]["proportions"])
        return chances


def _firmed(chances: Array, usable: Array, step: float, proportions: Array) -> Array:
    """Sharpen a mean of members, which is right more often than any one that was calibrated alone.

    Also lean towards the facies that the rock around holds more of than usual: they come in associations.
    """
    around = uniform_filter1d(chances[usable], 2 * round(ASSOCIATION / step / 2) + 1, axis=0)
    firmed = chances**SHARPENING
    firmed[usable] *= (around / proportions + 0.1) ** ASSOCIATION_WEIGHT
    return np.asarray(firmed / firmed.sum(axis=1, keepdims=True))


def _teach(teachers: dict[str, Callable[..., Any]], folds: Sequence[Fold], job: tuple[str, int, int]) -> Any:
    kind, member, seed = job
    return teachers[kind](folds[member], seed)
