"""Which curves say most about the facies."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lithozone.model import Array


def rank_curves(logs: Mapping[str, Array], shares: Array) -> pd.DataFrame:
    """Rank curves by a univariate test and by Pearson's correlation, best first.

    Returns
    -------
    ranking
        ``f_statistic`` is that of a one-way analysis of variance. ``pearson`` is the size of r for one facies
        against the rest, averaged over the facies by their shares. ``influence``, in percent, is the mean of a
        curve's part of the total of each. ``coverage`` is the part of the labelled samples that have the curve.
    """
    rows = []
    for curve, values in logs.items():
        known = np.isfinite(values) & shares.any(axis=1)
        own, values = shares[known].astype(float), values[known]
        counts, weight = own.sum(axis=0), own.sum(axis=1)
        total, present = counts.sum(), counts > 0
        f_statistic = pearson = 0.0
        if present.sum() > 1 and total > present.sum() and np.ptp(values) > 0:
            centred = values - weight @ values / total
            variation, sums, counts = weight @ centred**2, (centred @ own)[present], counts[present]
            between = (sums**2 / counts).sum()
            within = max(variation - between, 1e-9 * variation)
            f_statistic = between / (len(counts) - 1) / (within / (total - len(counts)))
            pearson = np.abs(sums / np.sqrt(variation * counts * (1 - counts / total))) @ counts / total
        rows.append(
            {
                "curve": curve,
                "f_statistic": f_statistic,
                "pearson": pearson,
                "coverage": total / shares.sum(dtype=float),
            }
        )
    table = pd.DataFrame(rows)
    parts = table[["f_statistic", "pearson"]]
    table.insert(1, "influence", 100 * (parts / parts.sum()).mean(axis=1).fillna(0))
    return table.sort_values("influence", ascending=False, kind="stable", ignore_index=True)
