"""Flagging rock unlike any that was learned from, with one-class support vector machines."""

from collections.abc import Mapping, Sequence

import numpy as np

from lithozone.learning.kernels import expansion, from_one_class, one_class_scores
from lithozone.learning.scaling import column_scales
from lithozone.model import Array

#: Curves that say more about the hole or the mud than about the rock, or repeat another.
SET_ASIDE = ("SP", "CALI", "DRHO", "RSHA", "RMED", "DTS", "PE")
MOST_CURVES, MOST_SAMPLES = 5, 1500
WELL_OUTSIDE = 0.5  # a score of 1 is the boundary of the training data


def watched_curves(curves: Sequence[str]) -> list[str]:
    return ([curve for curve in curves if curve not in SET_ASIDE] or list(curves))[:MOST_CURVES]


def fit_familiar(logs: Array, facies: Array, rng: np.random.Generator) -> dict[str, dict[str, Array]]:
    """Trace the outline of the training samples in every subset of the curves, so that any may be missing later.

    Returns a machine for each subset, named by its bits. Rare facies are drawn as often as common ones, or
    coal would fall outside.
    """
    from sklearn.svm import OneClassSVM

    centre, spread = column_scales(logs)
    chance = 1 / np.bincount(facies)[facies]
    order = np.argsort(rng.exponential(size=len(logs)) / chance)
    present = _subsets(logs)[order]
    machines = {}
    for subset in range(1, 2 ** logs.shape[1]):
        columns, rows = _columns(subset), order[present & subset == subset][:MOST_SAMPLES]
        if len(rows):
            scaled = ((logs[rows] - centre) / spread)[:, columns].astype(float)
            svm = OneClassSVM(nu=0.01, gamma=0.5 / len(columns)).fit(scaled)
            machines[str(subset)] = from_one_class([svm]) | {"centre": centre[columns], "spread": spread[columns]}
            machines[str(subset)] |= {"probe": scaled[:8], "expected": one_class_scores([svm], scaled[:8])}
    return machines


def unfamiliar(machines: Mapping[str, Mapping[str, Array]], logs: Array) -> Array:
    """Mark the samples that lie well outside the training data, judged on the curves that each has."""
    present, flagged = _subsets(logs), np.zeros(len(logs), dtype=bool)
    for subset in np.unique(present[present > 0]):
        rows, machine = present == subset, machines.get(str(subset))
        if machine is not None:
            scaled = (logs[rows][:, _columns(subset)] - machine["centre"]) / machine["spread"]
            flagged[rows] = expansion(machine, scaled)[:, 0] < WELL_OUTSIDE
    return flagged


def _subsets(logs: Array) -> Array:
    return np.asarray(np.isfinite(logs) @ 2 ** np.arange(logs.shape[1]))


def _columns(subset: int) -> list[int]:
    return [column for column in range(MOST_CURVES) if subset >> column & 1]
