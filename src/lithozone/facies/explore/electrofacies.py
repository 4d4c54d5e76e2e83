"""Clusters of log response, and how many the logs support."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from lithozone.learning.scaling import Scaling
from lithozone.model import Array
from lithozone.runtime.monitor import track

MOST_SAMPLES = 5000


@dataclass(frozen=True, eq=False)
class Electrofacies:
    """A Gaussian mixture over standardised logs, its clusters in rising order of the first curve.

    ``criteria`` holds ``aic`` and ``bic`` for each number of ``clusters``; they level off at ``suggested``.
    """

    criteria: pd.DataFrame
    suggested: int
    scaling: Scaling
    weights: Array
    means: Array
    covariances: Array

    @classmethod
    def fitted(cls, logs: Array, clusters: int | None, most: int, random_state: int) -> "Electrofacies":
        """Fit mixtures of 1 to ``most`` clusters on complete rows; keep that of ``clusters``, or the suggested."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        scaling = Scaling.standard(logs)
        scaled = scaling.apply(logs[:: len(logs) // MOST_SAMPLES + 1])
        mixtures: dict[int, Any] = {}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for count in track(range(1, max(min(most, len(scaled) // 10), clusters or 1) + 1), "Clustering"):
                mixtures[count] = GaussianMixture(count, reg_covar=1e-3, random_state=random_state).fit(scaled)
        rows = [{"clusters": count, "aic": one.aic(scaled), "bic": one.bic(scaled)} for count, one in mixtures.items()]
        criteria = pd.DataFrame(rows)
        suggested = levelling_off(criteria[["aic", "bic"]].to_numpy())
        mixture = mixtures[clusters or suggested]
        order = np.argsort(mixture.means_[:, 0])
        return cls(
            criteria,
            suggested,
            scaling,
            mixture.weights_[order],
            mixture.means_[order],
            mixture.covariances_[order],
        )

    def probabilities(self, logs: Array) -> Array:
        """Return each sample's probability of each cluster, from whichever curves it has; NaN if it has none."""
        scaled = self.scaling.apply(logs)
        scores = np.full((len(logs), len(self.weights)), np.nan)
        pattern = np.isfinite(scaled) @ 2.0 ** np.arange(logs.shape[1])
        for kind in np.unique(pattern[pattern > 0]):
            rows = pattern == kind
            held = np.isfinite(scaled[rows.argmax()])
            for cluster, (mean, covariance) in enumerate(zip(self.means, self.covariances, strict=True)):
                root = np.linalg.cholesky(covariance[np.ix_(held, held)])
                distance = (((scaled[rows][:, held] - mean[held]) @ np.linalg.inv(root).T) ** 2).sum(axis=1)
                scores[rows, cluster] = np.log(self.weights[cluster]) - distance / 2 - np.log(np.diag(root)).sum()
        return np.asarray(softmax(scores, axis=1))


def levelling_off(criteria: Array) -> int:
    """Return the count, from 1, at which criteria (columns) have made nine tenths of their fall, or are least."""
    least = criteria.min(axis=0)
    left = ((criteria - least) / np.maximum(criteria[0] - least, 1e-9)).mean(axis=1)
    return int(min(np.argmax(left <= max(0.1, left.min())), criteria[:, -1].argmin())) + 1
