"""The default's member for scarce labels: a linear discriminant, shrunk hard towards the facies' mean logs."""

from collections.abc import Mapping

import numpy as np

from lithozone.learning.scaling import Scaling
from lithozone.model import Array

SHRINKAGE = 3.0  # added to each input's variance of 1; a few wells cannot tell which fine contrasts carry to the next
CLIP = 3  # standard deviations


def fit_discriminant(inputs: Array, shares: Array) -> dict[str, Array]:
    """Learn from rows in which NaN means missing.

    With facies means ``m`` and the shrunk covariance ``C`` about them, a facies' log-odds at ``x`` are
    ``x C⁻¹ m - m C⁻¹ m / 2 + log(count)``.
    """
    scaling = Scaling.robust(inputs)
    scaled = _scaled(scaling, inputs)
    counts = shares.sum(axis=0, dtype=float) + 0.5
    means = shares.T @ scaled / counts[:, None]
    residuals = scaled - shares / shares.sum(axis=1, keepdims=True) @ means
    covariance = residuals.T @ residuals / len(scaled) + SHRINKAGE * np.eye(scaled.shape[1])
    matrix = np.linalg.solve(covariance, means.T)
    bias = np.log(counts) - (means * matrix.T).sum(axis=1) / 2
    return scaling.arrays() | {"matrix": matrix, "bias": bias}


def discriminant_scores(discriminant: Mapping[str, Array], inputs: Array) -> Array:
    """Return the log-odds of each facies."""
    scaled = _scaled(Scaling.from_arrays(discriminant), inputs)
    return np.asarray(scaled @ discriminant["matrix"] + discriminant["bias"])


def _scaled(scaling: Scaling, inputs: Array) -> Array:
    return np.asarray(np.nan_to_num(np.clip(scaling.apply(inputs), -CLIP, CLIP)))
