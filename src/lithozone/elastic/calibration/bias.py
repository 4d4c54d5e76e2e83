"""How one cube departs from the well logs: an offset, a gain, and trends that hold in held-out wells."""

from dataclasses import dataclass, field

import numpy as np

from lithozone.elastic.tie import detrended
from lithozone.model import Array

#: A position is easting and northing in metres, then the time or depth in the cube's own unit.
EASTING, NORTHING, LEVEL = range(3)
#: The trends that are tried, simplest first, each with the fewest wells that can test it.
_TRENDS = (((LEVEL,), 2), ((EASTING, NORTHING), 5), ((EASTING, NORTHING, LEVEL), 5))
_WORTH_A_TREND = 0.9  # it must leave at most this share of the squared error in held-out wells
_LEAST_CONTRAST = 0.002  # as a share of the log; with less, there is nothing to measure a gain by
_LEAST_GAIN = 0.1  # a cube that follows the logs less than this says next to nothing, whatever its exact gain


@dataclass(frozen=True, eq=False)
class CubeBias:
    """The fit ``cube = gain * log + offset + slopes · (position - centre)``. By default there is no bias.

    A position is held within ``bounds``, the least and greatest of the wells', so a trend is never extrapolated.
    """

    gain: float = 1.0
    offset: float = 0.0
    slopes: Array = field(default_factory=lambda: np.zeros(3))
    centre: Array = field(default_factory=lambda: np.zeros(3))
    bounds: Array = field(default_factory=lambda: np.zeros((2, 3)))

    def trend(self, axis: int, values: Array) -> Array:
        """Return what the trend along one axis of position adds to the cube; nothing where that is unknown."""
        held = np.clip(values, *self.bounds[:, axis])
        return np.asarray(np.nan_to_num(self.slopes[axis] * (held - self.centre[axis])))

    def removed(self, cube: Array, easting: Array, northing: Array, level: Array, factor: float = 1.0) -> Array:
        """Return ``factor * cube`` on the scale of the logs, in the cube's precision. The arrays are broadcast."""
        offset = self.offset + self.trend(EASTING, easting) + self.trend(NORTHING, northing)
        with np.errstate(over="ignore", invalid="ignore"):
            corrected = cube * cube.dtype.type(factor / self.gain)
            corrected -= (offset / self.gain).astype(cube.dtype)
            if self.slopes[LEVEL]:
                corrected -= (self.trend(LEVEL, level) / self.gain).astype(cube.dtype)
        return np.asarray(corrected)


def fit_bias(log: Array, cube: Array, positions: Array, wells: Array, fit_gain: bool) -> tuple[CubeBias, Array]:
    """Fit a cube's samples to the logs' by least squares.

    The cube is regressed on the log, and not the reverse, since the noise is mostly the cube's.

    Parameters
    ----------
    positions, wells
        Where each sample is, shaped ``(n, 3)``, and a number that a well shares with its sidetracks.
    fit_gain
        False holds the gain at one.

    Returns
    -------
    bias
    error
        The corrected cube less the log. With two wells or more, each is corrected by a fit to the others alone.
    """
    centre = positions.mean(axis=0)
    extent = np.maximum(np.ptp(positions, axis=0), 1.0)
    scaled = (positions - centre) / extent
    gain = _gain(log, cube, positions[:, LEVEL], wells) if fit_gain else 1.0

    def trial(axes: tuple[int, ...]) -> tuple[Array, Array]:
        design = np.column_stack([np.ones(len(log)), scaled[:, list(axes)]])
        return _cross_validated(design, cube - gain * log, wells)

    chosen: tuple[int, ...] = ()
    weights, residual = trial(chosen)
    for axes, fewest_wells in _TRENDS:
        if len(np.unique(wells)) >= fewest_wells:
            new_weights, new_residual = trial(axes)
            if np.mean(new_residual**2) < _WORTH_A_TREND * np.mean(residual**2):
                chosen, weights, residual = axes, new_weights, new_residual

    offset, *trend_weights = weights
    slopes = np.zeros(3)
    slopes[list(chosen)] = trend_weights
    bounds = np.array([positions.min(axis=0), positions.max(axis=0)])
    return CubeBias(gain, float(offset), slopes / extent, centre, bounds), residual / gain


def _gain(log: Array, cube: Array, levels: Array, wells: Array) -> float:
    """Return the slope of the cube against the log, from the changes between beds within each well.

    Differences between wells are left out, since every logging tool is calibrated a little differently. So is the
    trend with depth, which an inversion takes from its background model and not from the seismic.
    """
    pairs = np.column_stack([log, cube])
    changes = np.vstack([detrended(levels[wells == number], pairs[wells == number]) for number in np.unique(wells)])
    log_change, cube_change = changes.T
    if log_change.std() < _LEAST_CONTRAST * log.mean():
        return 1.0
    return max(float(log_change @ cube_change / (log_change @ log_change)), _LEAST_GAIN)


def _cross_validated(design: Array, target: Array, wells: Array) -> tuple[Array, Array]:
    """Return the least-squares weights from all wells, and each well's residual from a fit that leaves it out."""
    normal, moments = design.T @ design, design.T @ target
    weights = np.linalg.lstsq(normal, moments)[0]
    residual = target - design @ weights
    numbers = np.unique(wells)
    for number in numbers if len(numbers) > 1 else ():
        own = wells == number
        rows = design[own]
        from_others = np.linalg.lstsq(normal - rows.T @ rows, moments - rows.T @ target[own], rcond=1e-9)[0]
        residual[own] = target[own] - rows @ from_others
    return weights, residual
