"""How each published classifier is fitted, and how it predicts from plain arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from itertools import combinations
from typing import Any

import numpy as np

from lithozone.learning import kernels
from lithozone.learning.calibration import fit_pool, pooled
from lithozone.learning.gaussian_process import fit_gaussian_process, gaussian_process_probabilities
from lithozone.learning.nets import dense
from lithozone.learning.trees.arrays import Trees
from lithozone.model import Array

Fitted = tuple[Mapping[str, Array], Array]


@dataclass(frozen=True)
class Learner:
    """One algorithm.

    ``fit(inputs, shares, probe, settings)`` returns its arrays, and the fitting library's own output for the
    probe rows. ``output(arrays, inputs)`` must give the same, and ``probabilities(arrays, output)`` turns
    that into a probability for each facies.
    """

    most_samples: int
    fit: Callable[[Array, Array, Array, Any], Fitted]
    output: Callable[[Mapping[str, Array], Array], Array]
    probabilities: Callable[[Mapping[str, Array], Array], Array] = lambda _, output: output


def _weighted_rows(inputs: Array, shares: Array) -> tuple[Array, Array, Array]:
    """Return a row for each facies in each sample, weighted by its share."""
    rows, facies = np.nonzero(shares)
    return inputs[rows], facies, shares[rows, facies].astype(float)


def _fit_svm(inputs: Array, shares: Array, probe: Array, settings: Any) -> Fitted:
    from sklearn.svm import SVC

    def fitted(rows: Array) -> Any:
        svc = SVC(C=settings.cost, gamma=1 / inputs.shape[1], decision_function_shape="ovo")
        return svc.fit(*_weighted_rows(inputs[rows], shares[rows]))

    # Margins become probabilities by how they fare on stretches that a trial machine has not seen.
    held = np.arange(len(inputs)) * 20 // len(inputs) % 4 == 1
    held[shares.argmax(axis=0)] = False
    margins = _margins(kernels.expansion(kernels.from_svc(fitted(~held)), inputs[held]))
    svc = fitted(np.ones(len(inputs), bool))
    pool = fit_pool(margins[None], shares[held], [1.0], held.sum())
    return kernels.from_svc(svc) | pool, svc.decision_function(probe).reshape(len(probe), -1)


def _margins(decisions: Array) -> Array:
    """Return each facies' worst margin against any other, from a decision for each pair."""
    count = round((1 + np.sqrt(1 + 8 * decisions.shape[1])) / 2)
    if count == 2:  # scikit-learn turns the sign of a lone pair
        return np.column_stack([-decisions, decisions])
    worst = np.full((count, len(decisions)), np.inf)
    for (first, second), decision in zip(combinations(range(count), 2), np.ascontiguousarray(decisions.T), strict=True):
        worst[first], worst[second] = np.minimum(worst[first], decision), np.minimum(worst[second], -decision)
    return worst.T


def _fit_one_class(inputs: Array, shares: Array, probe: Array, settings: Any) -> Fitted:
    from sklearn.svm import OneClassSVM

    svms = []
    for share in shares.T:
        rows = np.flatnonzero(share)
        rows = rows[:: len(rows) // 500 + 1]
        svms.append(
            OneClassSVM(nu=settings.outliers, gamma=1 / inputs.shape[1]).fit(inputs[rows], sample_weight=share[rows])
        )
    machine = kernels.from_one_class(svms)
    rows = np.arange(0, len(inputs), len(inputs) // 5000 + 1)
    pool = fit_pool(_depth_inside(kernels.expansion(machine, inputs[rows])), shares[rows], [3.0], len(rows))
    return machine | pool, kernels.one_class_scores(svms, probe)


def _depth_inside(scores: Array) -> Array:
    return np.asarray(np.log(scores + 1e-3)[None])


def _fit_forest(inputs: Array, shares: Array, probe: Array, settings: Any) -> Fitted:
    from sklearn.ensemble import RandomForestClassifier

    # Larger leaves for more samples keep the model file to tens of megabytes.
    leaf = max(1, len(inputs) // 10_000)
    forest = RandomForestClassifier(
        settings.trees, min_samples_leaf=leaf, random_state=settings.random_state, n_jobs=-1
    )
    forest.fit(*_weighted_rows(inputs, shares))
    return Trees.from_forest(forest).arrays(), forest.predict_proba(probe)


def _forest_votes(arrays: Mapping[str, Array], inputs: Array) -> Array:
    return Trees(**{part.name: arrays[part.name] for part in fields(Trees)}).predict(inputs)


def _fit_process(inputs: Array, shares: Array, probe: Array, settings: Any) -> Fitted:
    process = fit_gaussian_process(inputs, shares, settings.inducing_points, random_state=settings.random_state)
    return process, gaussian_process_probabilities(process, probe)


def _fit_network(inputs: Array, shares: Array, probe: Array, settings: Any) -> Fitted:
    weights = dense.fit_classifier(inputs, shares, None, (settings.neurons,), settings.steps, settings.random_state)
    return weights, dense.classify(weights, probe)


LEARNERS = {
    "svm": Learner(5000, _fit_svm, kernels.expansion, lambda pool, output: pooled(pool, _margins(output)[None])),
    "one-class-svm": Learner(
        100_000, _fit_one_class, kernels.expansion, lambda pool, output: pooled(pool, _depth_inside(output))
    ),
    "gaussian-process": Learner(100_000, _fit_process, gaussian_process_probabilities),
    "random-forest": Learner(50_000, _fit_forest, _forest_votes),
    "neural-network": Learner(500_000, _fit_network, dense.classify),
}
