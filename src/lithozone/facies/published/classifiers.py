"""The published classifiers: each trains on the top-ranked curves, normalised, with incomplete rows dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field as Limits

from lithozone.facies.base import FaciesMethod
from lithozone.facies.wells import LabelledWell, Logs, WellRecord
from lithozone.learning.model_file import StoredModel, check_probe, grouped
from lithozone.learning.scaling import Scaling
from lithozone.logs.curve_choice import has_rock_curve
from lithozone.model import Array, Field, Finding
from lithozone.runtime.monitor import notify, track

from .learners import LEARNERS
from .ranking import rank_curves

MOST_SAMPLES, MOST_WELLS = 0.5, 0.95  # must have a curve, or choosing it would leave too much unclassified
PROBE_ROWS = 64
OFTEN_INCOMPLETE = 0.05  # of a well, for a finding
Positive = Annotated[float, Limits(gt=0)]
Count = Annotated[int, Limits(ge=1)]


@dataclass(kw_only=True, eq=False)
class PublishedClassifier(FaciesMethod):
    """Like all the published classifiers, it learns from single samples of the best curves.

    See :class:`FaciesMethod` for the settings that every classifier has.

    Parameters
    ----------
    best_curves
        How many of the top-ranked curves to use, unless ``curves`` names them.
    max_samples
        Learn from a random draw of at most so many samples; the default depends on the method.
    """

    best_curves: Count = 4
    max_samples: Annotated[int, Limits(ge=10)] | None = None

    @property
    def _learner_names(self) -> tuple[str, ...]:
        return (self.method,)

    def _choose_curves(self, field: Field, wells: Sequence[LabelledWell]) -> tuple[str, ...]:
        if self.curves is not None:
            return self.curves_
        logs = {curve: np.concatenate([one.logs[curve][one.labelled] for one in wells]) for curve in self.curves_}
        ranking = rank_curves(logs, np.vstack([one.shares[one.labelled] for one in wells]))
        logged = [well for well in field.wells.values() if well.has_log]
        share_of_wells = np.array([np.mean([curve in well.curves for well in logged]) for curve in ranking["curve"]])
        common = np.minimum(ranking["coverage"] / MOST_SAMPLES, share_of_wells / MOST_WELLS)
        chosen = tuple(ranking.loc[common >= min(1, common.max()), "curve"][: self.best_curves])
        notify(
            Finding("curves chosen", f"{self.method} learns from the top-ranked curves: {', '.join(chosen)}", "note")
        )
        return chosen

    def _usable(self, logs: Logs) -> Array:
        return np.asarray(np.isfinite(list(logs.values())).all(axis=0))

    def _learn(self, field: Field, wells: Sequence[LabelledWell], rng: np.random.Generator) -> None:
        inputs = np.vstack([np.column_stack(list(one.logs.values()))[one.labelled] for one in wells])
        shares = np.vstack([one.shares[one.labelled] for one in wells])
        shares /= shares.sum(axis=1, keepdims=True)
        self.scaling_ = Scaling.standard(inputs)
        self.learners_: dict[str, Mapping[str, Array]] = {}
        inputs = self.scaling_.apply(inputs)
        for name in track(self._learner_names, "Learning facies"):
            learner = LEARNERS[name]
            rows = _drawn(shares, self.max_samples or learner.most_samples, rng)
            if len(rows) < len(shares):
                message = f"{name} learns from {len(rows):,} of the {len(shares):,} samples; max_samples changes that"
                notify(Finding("samples drawn", message, "note"))
            probe = inputs[rng.integers(len(inputs), size=PROBE_ROWS)]
            arrays, expected = learner.fit(inputs[rows], shares[rows], probe, self)
            self.learners_[name] = {**arrays, "probe": probe, "expected": expected}

    def _probabilities(self, record: WellRecord, logs: Logs) -> Array:
        usable = self._usable(logs)
        if (lost := 1 - usable.sum() / has_rock_curve(logs).sum()) > OFTEN_INCOMPLETE:
            message = (
                f"{lost:.0%} of the log lacks one of {', '.join(logs)} and has no facies; the default method copes"
            )
            notify(Finding("incomplete samples", message, "note", record.well.name))
        inputs = self.scaling_.apply(np.column_stack(list(logs.values()))[usable])
        probabilities = np.zeros((len(usable), len(self.classes_)))
        for name in self._learner_names:
            learner, arrays = LEARNERS[name], self.learners_[name]
            probabilities[usable] += learner.probabilities(arrays, learner.output(arrays, inputs)) / len(
                self._learner_names
            )
        return probabilities

    def _own_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        arrays = grouped("scaling", self.scaling_.arrays())
        for name, own in self.learners_.items():
            arrays |= grouped(name, own)
        return {}, arrays

    def _restore_own_state(self, details: dict[str, Any], stored: StoredModel) -> None:
        self.scaling_ = Scaling.from_arrays(stored.group("scaling"))
        self.learners_ = {name: stored.group(name) for name in self._learner_names}

    def _verify(self) -> None:
        for name, arrays in self.learners_.items():
            check_probe(name, arrays, LEARNERS[name].output)


def _drawn(shares: Array, most: int, rng: np.random.Generator) -> Array:
    """Draw about ``most`` rows in depth order, among them some of every facies."""
    order = rng.permutation(len(shares))
    return np.unique(np.concatenate([order[:most], *(order[share[order] > 0][:10] for share in shares.T)]))


@dataclass(kw_only=True, eq=False)
class SupportVectorMachine(PublishedClassifier):
    """A support vector machine with a Gaussian kernel for each pair of facies.

    ``cost`` is the penalty on a misclassified sample, usually called C. A higher one fits the labels more closely.
    """

    method: ClassVar[str] = "svm"
    cost: Positive = 1.0


@dataclass(kw_only=True, eq=False)
class OneClassSVM(PublishedClassifier):
    """A one-class support vector machine for each facies, which draws an outline around its samples.

    ``outliers`` is the share of them that may fall outside. A sample takes the facies that it lies furthest inside.
    """

    method: ClassVar[str] = "one-class-svm"
    outliers: Annotated[float, Limits(gt=0, lt=1)] = 0.5


@dataclass(kw_only=True, eq=False)
class GaussianProcess(PublishedClassifier):
    """A Gaussian process for each facies against the rest.

    For speed, it is approximated through a number of ``inducing_points``. More are slower and closer to exact.
    """

    method: ClassVar[str] = "gaussian-process"
    inducing_points: Annotated[int, Limits(ge=2, le=2000)] = 128


@dataclass(kw_only=True, eq=False)
class RandomForest(PublishedClassifier):
    """A random forest of ``trees`` trees."""

    method: ClassVar[str] = "random-forest"
    trees: Count = 100


@dataclass(kw_only=True, eq=False)
class NeuralNetwork(PublishedClassifier):
    """A network with one hidden layer of ``neurons``, trained for ``steps`` batches."""

    method: ClassVar[str] = "neural-network"
    neurons: Annotated[int, Limits(ge=1, le=2000)] = 64
    steps: Count = 2000


@dataclass(kw_only=True, eq=False)
class Voting(SupportVectorMachine, GaussianProcess, RandomForest, NeuralNetwork):
    """The mean probability of the SVM, Gaussian process, random forest and neural network, with their settings."""

    method: ClassVar[str] = "voting"

    @property
    def _learner_names(self) -> tuple[str, ...]:
        return ("svm", "gaussian-process", "random-forest", "neural-network")
