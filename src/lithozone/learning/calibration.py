"""Turning one or several models' scores into probabilities that hold on held-out samples."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lithozone.model import Array

# Of the priors, as 1 / variance: a weight strays by about a fifth of the usual weights' sum, and a bias by a third.
WEIGHT_PRECISION, BIAS_PRECISION = 25, 8.0


def fit_pool(scores: Array, shares: Array, usual: Sequence[float], evidence: float) -> dict[str, Array]:
    """Fit a ``weight`` for each model and a ``bias`` for each class, by maximum posterior.

    Parameters
    ----------
    scores
        Log-odds on held-out samples, shaped ``(models, samples, classes)``.
    usual
        The weights to fall back on.
    evidence
        How many independent samples these are worth. With few, the usual weights and no bias prevail.
    """
    models, _, classes = scores.shape
    start = np.append(usual, np.zeros(classes))
    weight_precision = WEIGHT_PRECISION / np.sum(usual) ** 2
    precision = np.append(np.full(models, weight_precision), np.full(classes, BIAS_PRECISION))
    targets = shares * evidence / max(shares.sum(), 1e-9)

    def loss_and_gradient(values: Array) -> tuple[float, Array]:
        """Return the cross-entropy plus a Gaussian prior about ``start``, for the weights and then the biases."""
        log_probability = log_softmax(np.tensordot(values[:models], scores, 1) + values[models:], axis=1)
        residual = np.exp(log_probability) * targets.sum(axis=1, keepdims=True) - targets
        prior_gradient = precision * (values - start)
        loss = prior_gradient @ (values - start) / 2 - (targets * log_probability).sum()
        gradient = np.append(np.tensordot(scores, residual), residual.sum(axis=0)) + prior_gradient
        return loss, gradient

    bounds = [(0, None)] * models + [(None, None)] * classes
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return {"weight": best[:models], "bias": best[models:]}


def pooled(pool: Mapping[str, Array], scores: Array) -> Array:
    """Return class probabilities from scores shaped ``(models, samples, classes)``."""
    return np.asarray(softmax(np.tensordot(pool["weight"], scores, 1) + pool["bias"], axis=1), np.float32)
