"""Flagging rock unlike any that was learned from, with one-class support vector machines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.learning.kernels import expansion, from_one_class, one_class_scores
from lithozone.learning.model_file import StoredModel, check_probe, grouped
from lithozone.learning.scaling import Scaling
from lithozone.model import Array

#: Curves that say more about the hole or the mud than about the rock, or repeat another.
SET_ASIDE = ("SP", "CALI", "DRHO", "RSHA", "RMED", "DTS", "PE")
MOST_CURVES, MOST_SAMPLES, PROBE_ROWS = 5, 1500, 8
OUTSIDE_SHARE = 0.01  # of the training samples that an outline may leave out
WELL_OUTSIDE = 0.5  # a score of 1 is the boundary of the training data


def watched_curves(curves: Sequence[str]) -> list[str]:
    return ([curve for curve in curves if curve not in SET_ASIDE] or list(curves))[:MOST_CURVES]


@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    """The outline of the training samples in every subset of the curves, so that any may be missing later.

    ``machines`` has one for each subset, numbered by its bits: 5 is the first and the third curve.
    """

    machines: Mapping[int, Mapping[str, Array]]

    @classmethod
    def fit(cls, logs: Array, facies: Array, rng: np.random.Generator) -> "NoveltyDetector":
        """Trace the outlines. Rare facies are drawn as often as common ones, or coal would fall outside."""
        from sklearn.svm import OneClassSVM

        scaling = Scaling.robust(logs)
        weight = 1 / np.bincount(facies)[facies]
        order = np.argsort(rng.exponential(size=len(logs)) / weight)  # a weighted draw without replacement
        present = _subsets(logs)[order]
        machines = {}
        for subset in range(1, 2 ** logs.shape[1]):
            columns, rows = _columns(subset), order[present & subset == subset][:MOST_SAMPLES]
            if len(rows):
                own = Scaling(scaling.centre[columns], scaling.scale[columns])
                scaled = own.apply(logs[rows][:, columns]).astype(float)
                svm = OneClassSVM(nu=OUTSIDE_SHARE, gamma=0.5 / len(columns)).fit(scaled)
                probe = {"probe": scaled[:PROBE_ROWS], "expected": one_class_scores([svm], scaled[:PROBE_ROWS])}
                machines[subset] = from_one_class([svm]) | own.arrays() | probe
        return cls(machines)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> "NoveltyDetector":
        groups = {subset: stored.group(f"familiar {subset}") for subset in range(1, 2**MOST_CURVES)}
        return cls({subset: machine for subset, machine in groups.items() if machine})

    def arrays(self) -> dict[str, Array]:
        arrays: dict[str, Array] = {}
        for subset, machine in self.machines.items():
            arrays |= grouped(f"familiar {subset}", machine)
        return arrays

    def verify(self) -> None:
        for machine in self.machines.values():
            check_probe("the outline of familiar rock", machine, expansion)

    def unfamiliar(self, logs: Array) -> Array:
        """Mark the samples that lie well outside the training data, judged on the curves that each has."""
        present, flagged = _subsets(logs), np.zeros(len(logs), dtype=bool)
        for subset in np.unique(present).tolist():
            if subset in self.machines:
                rows, machine = present == subset, self.machines[subset]
                scaled = Scaling.from_arrays(machine).apply(logs[rows][:, _columns(subset)])
                flagged[rows] = expansion(machine, scaled)[:, 0] < WELL_OUTSIDE
        return flagged


def _subsets(logs: Array) -> Array:
    return np.asarray(np.isfinite(logs) @ 2 ** np.arange(logs.shape[1]))


def _columns(subset: int) -> list[int]:
    return [column for column in range(MOST_CURVES) if subset >> column & 1]
