"""Ordinary kriging that follows dip and discounts outliers."""

import numpy as np

from lithozone.model import Array

DIP_VARIANCE = 0.5  # allowed to the slope of a local plane
NUGGET = 0.3  # of the variogram at one well spacing: errors of picks, datums and small faults
FEWEST_TO_SCREEN = 5  # points; with fewer, none can be told from the rest as an outlier
OUTLIER_RATIO = 20  # an outlier's squared leave-one-out error, in medians of them


def krige(points: Array, values: Array, target: Array, prior_deviation: float) -> tuple[float, float]:
    """Return the estimate at ``target`` and its standard deviation.

    Coordinates are in well spacings; the first two are on the map. With ``u`` a point's map offset from the
    target, the generalised covariance of two points is ``-distance + DIP_VARIANCE * u1 . u2``: a linear
    variogram about a plane. Its scale is estimated from the values, with one imagined point's worth of
    ``prior_deviation``, which keeps the deviation wide when there are few real ones.
    """
    count = len(points)
    offsets = points[:, :2] - target[:2]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    diagonal = np.arange(count)

    # The last row and column make the weights sum to one.
    system = np.ones((count + 1, count + 1))
    system[:count, :count] = -distances + DIP_VARIANCE * offsets @ offsets.T
    system[count, count] = 0
    system[diagonal, diagonal] += NUGGET
    observed = np.append(values, 0.0)
    inverse = np.linalg.inv(system)
    if count >= FEWEST_TO_SCREEN:
        system[diagonal, diagonal] += _outlier_nuggets(inverse, observed)
        inverse = np.linalg.inv(system)

    to_target = np.append(-np.linalg.norm(points - target, axis=1), 1.0)
    weights = inverse @ to_target
    scale = (max(observed @ inverse @ observed, 0) + prior_deviation**2 / count) / count
    variance = scale * max(NUGGET - weights @ to_target, NUGGET)
    return float(weights @ observed), float(np.sqrt(variance))


def _outlier_nuggets(inverse: Array, observed: Array) -> Array:
    """Return an extra nugget for each point that the others predict badly, as a well with a wrong datum is."""
    precision = np.diag(inverse)[:-1]
    misfit = (inverse @ observed)[:-1] ** 2 / precision
    ratio = misfit / (np.median(misfit) + 1e-6)
    worst = ratio > 0.5 * ratio.max()  # an outlier's neighbours misfit too, and must be spared
    return np.asarray(np.maximum(ratio / OUTLIER_RATIO - 1, 0) / precision * worst)
