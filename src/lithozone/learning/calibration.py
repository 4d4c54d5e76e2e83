"""Turning one or several models' scores into probabilities that hold on held-out samples."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lithozone.model import Array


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
    firmness = np.append(25 / np.sum(usual) ** 2 * np.ones(models), 8 * np.ones(classes))
    wanted = shares * evidence / max(shares.sum(), 1e-9)

    def misfit(values: Array) -> tuple[float, Array]:
        chance = log_softmax(np.tensordot(values[:models], scores, 1) + values[models:], axis=1)
        slope = np.exp(chance) * wanted.sum(axis=1, keepdims=True) - wanted
        pull = firmness * (values - start)
        gradient = np.append(np.tensordot(scores, slope), slope.sum(axis=0)) + pull
        return pull @ (values - start) / 2 - (wanted * chance).sum(), gradient

    bounds = [(0, None)] * models + [(None, None)] * classes
    best = minimize(misfit, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return {"weight": best[:models], "bias": best[models:]}


def pooled(pool: Mapping[str, Array], scores: Array) -> Array:
    """Return class probabilities from scores shaped ``(models, samples, classes)``."""
    return np.asarray(softmax(np.tensordot(pool["weight"], scores, 1) + pool["bias"], axis=1), np.float32)
