"""Centring and scaling columns so that outliers do not set the scale."""

import numpy as np

from lithozone.model import Array

P10_TO_P90 = 2.56  # standard deviations between these percentiles of a normal distribution
MOST_ROWS = 10_000


def robust_scale(values: Array, floor: float = 0.0) -> tuple[float, float]:
    """Return the median of the finite values, and a standard deviation ``(P90 - P10) / 2.56``.

    The scale is at least ``floor`` times the ordinary standard deviation, which matters where most values are
    equal. It is 1 for constant values, and the centre is 0 where there are none.
    """
    known = values[np.isfinite(values)]
    if not known.size:
        return 0.0, 1.0
    low, median, high = np.percentile(known, [10, 50, 90])
    return float(median), float(max((high - low) / P10_TO_P90, floor * known.std()) or 1)


def column_scales(inputs: Array) -> tuple[Array, Array]:
    """Return the centre and scale of each column, from at most 10,000 evenly drawn rows."""
    rows = inputs[:: len(inputs) // MOST_ROWS + 1]
    pairs = np.array([robust_scale(column, floor=0.25) for column in rows.T], np.float32).reshape(-1, 2)
    return pairs[:, 0].copy(), pairs[:, 1].copy()
