"""Gaussian-kernel expansions as plain arrays: what a fitted support vector machine comes down to."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lithozone.model import Array

BLOCK = 2**19  # kernel values at a time, which stay in cache


def gaussian_kernel(inputs: Array, centres: Array, gamma: float) -> Array:
    """Return ``exp(-gamma |input - centre|²)`` for every pair, in the precision of ``inputs``."""
    kernel = inputs @ (2 * gamma * centres.T).astype(inputs.dtype)
    kernel -= gamma * (inputs**2).sum(axis=1, keepdims=True)
    kernel -= (gamma * (centres**2).sum(axis=1)).astype(inputs.dtype)
    return np.asarray(np.exp(kernel.clip(-60, 0, out=kernel), out=kernel))  # denormal numbers are very slow


def in_blocks(inputs: Array, width: int) -> Iterator[Array]:
    rows = max(BLOCK // max(width, 1), 1)
    return (inputs[start : start + rows] for start in range(0, max(len(inputs), 1), rows))


def expansion(machine: Mapping[str, Array], inputs: Array) -> Array:
    """Return ``kernel(inputs, support) @ coefficients + intercept``: a column for each decision function."""
    support, gamma = machine["support"], float(machine["gamma"])
    coefficients = machine["coefficients"].astype(np.float32)
    blocks = in_blocks(inputs.astype(np.float32), len(support))
    return np.vstack([gaussian_kernel(block, support, gamma) @ coefficients for block in blocks]) + machine["intercept"]


def from_svc(svc: Any) -> dict[str, Array]:
    """Copy a scikit-learn ``SVC``, with a decision function for each pair of classes as its ``ovo`` shape has them."""
    owner = np.repeat(np.arange(len(svc.classes_)), svc.n_support_)
    columns = [
        np.where(owner == first, svc.dual_coef_[second - 1], 0) + np.where(owner == second, svc.dual_coef_[first], 0)
        for first, second in combinations(range(len(svc.classes_)), 2)
    ]
    return _machine(svc.support_vectors_, np.column_stack(columns), svc.intercept_, svc.gamma)


def from_one_class(svms: Sequence[Any]) -> dict[str, Array]:
    """Copy ``OneClassSVM`` objects of one ``gamma``, scaled so that each is 1 on its boundary and 0 far outside."""
    owner = np.repeat(np.arange(len(svms)), [len(svm.support_) for svm in svms])
    weights = np.concatenate([svm.dual_coef_[0] / svm.offset_[0] for svm in svms])
    support = np.vstack([svm.support_vectors_ for svm in svms])
    return _machine(support, np.eye(len(svms))[owner] * weights[:, None], np.zeros(len(svms)), svms[0].gamma)


def one_class_scores(svms: Sequence[Any], inputs: Array) -> Array:
    """Return scikit-learn's own scores, on the scale of :func:`from_one_class`."""
    return np.column_stack([svm.score_samples(inputs) / svm.offset_[0] for svm in svms])


def _machine(support: Array, coefficients: Array, intercept: Array, gamma: float) -> dict[str, Array]:
    return {"support": support, "coefficients": coefficients, "intercept": intercept, "gamma": np.array(float(gamma))}
