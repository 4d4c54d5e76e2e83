"""The default's member for scarce labels: a linear discriminant, shrunk hard towards the facies' mean logs."""

from collections.abc import Mapping

import numpy as np

from lithozone.learning.scaling import column_scales
from lithozone.model import Array

SHRINKAGE = 3.0  # added to each input's variance of 1; a few wells cannot tell which fine contrasts carry to the next


def fit_discriminant(inputs: Array, shares: Array) -> dict[str, Array]:
    """Learn from rows in which NaN means missing."""
    centre, spread = column_scales(inputs)
    scaling = {"centre": centre, "spread": spread}
    scaled, counts = _scaled(scaling, inputs), shares.sum(axis=0, dtype=float) + 0.5
    means = shares.T @ scaled / counts[:, None]
    residuals = scaled - shares / shares.sum(axis=1, keepdims=True) @ means
    matrix = np.linalg.solve(residuals.T @ residuals / len(scaled) + SHRINKAGE * np.eye(len(centre)), means.T)
    return scaling | {"matrix": matrix, "bias": np.log(counts) - (means * matrix.T).sum(axis=1) / 2}


def discriminant_scores(discriminant: Mapping[str, Array], inputs: Array) -> Array:
    """Return the log-odds of each facies."""
    return np.asarray(_scaled(discriminant, inputs) @ discriminant["matrix"] + discriminant["bias"])


def _scaled(scaling: Mapping[str, Array], inputs: Array) -> Array:
    return np.asarray(np.nan_to_num(np.clip((inputs - scaling["centre"]) / scaling["spread"], -3, 3)))
