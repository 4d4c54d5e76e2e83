"""The published classifiers: each trains on the top-ranked curves, normalised, with incomplete rows dropped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field as Limits

from lithozone.facies.base import Arrays, Example, FaciesMethod, Site
from lithozone.logs.curve_choice import has_rock_curve
from lithozone.model import Array, Field, Finding
from lithozone.runtime.monitor import notify, track

from .learners import LEARNERS
from .ranking import rank_curves

MOST_SAMPLES, MOST_WELLS = 0.5, 0.95  # must have a curve, or choosing it would leave too much unclassified
Positive = Annotated[float, Limits(gt=0)]
Count = Annotated[int, Limits(ge=1)]


@dataclass(kw_only=True, eq=False)
class PublishedClassifier(FaciesMethod):
    """A classifier of single samples. See :class:`FaciesMethod` for the shared settings.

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
    def _learners(self) -> tuple[str, ...]:
        return (self.method,)

    def _choose_curves(self, field: Field, examples: Sequence[Example]) -> tuple[str, ...]:
        if self.curves is not None:
            return self.curves_
        logs = {curve: np.concatenate([one.logs[curve][one.labelled] for one in examples]) for curve in self.curves_}
        ranking = rank_curves(logs, np.vstack([one.shares[one.labelled] for one in examples]))
        logged = [well for well in field.wells.values() if well.has_log]
        spread = np.array([np.mean([curve in well.curves for well in logged]) for curve in ranking["curve"]])
        common = np.minimum(ranking["coverage"] / MOST_SAMPLES, spread / MOST_WELLS)
        chosen = tuple(ranking.loc[common >= min(1, common.max()), "curve"][: self.best_curves])
        notify(
            Finding("curves chosen", f"{self.method} learns from the top-ranked curves: {', '.join(chosen)}", "note")
        )
        return chosen

    def _usable(self, logs: Arrays) -> Array:
        return np.asarray(np.isfinite(list(logs.values())).all(axis=0))

    def _learn(self, field: Field, examples: Sequence[Example], rng: np.random.Generator) -> None:
        inputs = np.vstack([np.column_stack(list(one.logs.values()))[one.labelled] for one in examples])
        shares = np.vstack([one.shares[one.labelled] for one in examples])
        shares /= shares.sum(axis=1, keepdims=True)
        self.arrays_["scaling"] = {
            "centre": inputs.mean(axis=0),
            "spread": np.where(np.ptp(inputs, axis=0), inputs.std(axis=0), 1),
        }
        inputs = self._scaled(inputs)
        for name in track(self._learners, "Learning facies"):
            learner = LEARNERS[name]
            rows = _drawn(shares, self.max_samples or learner.most_samples, rng)
            if len(rows) < len(shares):
                message = f"{name} learns from {len(rows):,} of the {len(shares):,} samples; max_samples changes that"
                notify(Finding("samples drawn", message, "note"))
            probe = inputs[rng.integers(len(inputs), size=64)]
            arrays, expected = learner.fit(inputs[rows], shares[rows], probe, self)
            self.arrays_[name] = {**arrays, "probe": probe, "expected": expected}

    def _scaled(self, inputs: Array) -> Array:
        return np.asarray((inputs - self.arrays_["scaling"]["centre"]) / self.arrays_["scaling"]["spread"])

    def _chances(self, site: Site, logs: Arrays) -> Array:
        usable = self._usable(logs)
        if (lost := 1 - usable.sum() / has_rock_curve(logs).sum()) > 0.05:
            message = (
                f"{lost:.0%} of the log lacks one of {', '.join(logs)} and has no facies; the default method copes"
            )
            notify(Finding("incomplete samples", message, "note", site.well.name))
        inputs = self._scaled(np.column_stack(list(logs.values()))[usable])
        chances = np.zeros((len(usable), len(self.classes_)))
        for name in self._learners:
            learner, arrays = LEARNERS[name], self.arrays_[name]
            chances[usable] += learner.probabilities(arrays, learner.output(arrays, inputs)) / len(self._learners)
        return chances

    def _replay(self, group: str) -> Array:
        if group not in LEARNERS:
            return super()._replay(group)
        return LEARNERS[group].output(self.arrays_[group], self.arrays_[group]["probe"])


def _drawn(shares: Array, most: int, rng: np.random.Generator) -> Array:
    """Draw about ``most`` rows in depth order, among them some of every facies."""
    order = rng.permutation(len(shares))
    return np.unique(np.concatenate([order[:most], *(order[share[order] > 0][:10] for share in shares.T)]))


@dataclass(kw_only=True, eq=False)
class SupportVectorMachine(PublishedClassifier):
    """Gaussian-kernel machines, one for each pair of facies. ``cost`` is the usual C."""

    method: ClassVar[str] = "svm"
    cost: Positive = 1.0


@dataclass(kw_only=True, eq=False)
class OneClassSVM(PublishedClassifier):
    """An outline for each facies, with ``outliers`` of its samples outside; a sample takes the one it is most in."""

    method: ClassVar[str] = "one-class-svm"
    outliers: Annotated[float, Limits(gt=0, lt=1)] = 0.5


@dataclass(kw_only=True, eq=False)
class GaussianProcess(PublishedClassifier):
    """A Gaussian process for each facies against the rest, through ``inducing_points`` of the samples."""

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
    """The mean of the four classifiers' probabilities. It takes the settings of each."""

    method: ClassVar[str] = "voting"

    @property
    def _learners(self) -> tuple[str, ...]:
        return ("svm", "gaussian-process", "random-forest", "neural-network")
