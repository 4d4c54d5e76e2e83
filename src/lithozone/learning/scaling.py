"""Centring and scaling columns of inputs."""

from collections.abc import Mapping
from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Scaling:
    """The centre and scale of each column."""

    centre: Array
    scale: Array

    @classmethod
    def robust(cls, inputs: Array) -> "Scaling":
        """Scale by medians and percentiles, which outliers and gaps do not disturb."""
        return cls(*column_scales(inputs))

    @classmethod
    def standard(cls, inputs: Array) -> "Scaling":
        """Scale complete rows by their mean and standard deviation. A constant column has the scale 1."""
        return cls(inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0), inputs.std(axis=0), 1))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Scaling":
        return cls(arrays["centre"], arrays["spread"])

    def arrays(self) -> dict[str, Array]:
        """Return the arrays under their names in a model file."""
        return {"centre": self.centre, "spread": self.scale}

    def apply(self, inputs: Array) -> Array:
        return np.asarray((inputs - self.centre) / self.scale)

    def invert(self, scaled: Array) -> Array:
        return np.asarray(scaled * self.scale + self.centre)
