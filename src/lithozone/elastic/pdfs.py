"""One facies' probability density over impedance and Vp/Vs: a Gaussian kernel estimate, held on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from lithozone.model import Array

#: The narrowest kernel, as a share of the impedance and in Vp/Vs. No log is more exact, and a facies
#: with constant values would otherwise have no width at all.
NARROWEST = (0.005, 0.005)
_CELLS_PER_WIDTH, _MOST_CELLS, _MARGIN = 5, 700, 7.0  # the margin is in kernel widths


@dataclass(frozen=True, eq=False)
class Pdf:
    """A kernel density estimate whose cost does not depend on the number of samples.

    Attributes
    ----------
    kernel
        Covariance of each sample's Gaussian, over impedance (m/s·g/cm³) and Vp/Vs.
    count
        The number of samples.
    bounds
        The least and the greatest impedance and Vp/Vs among them, shaped ``(2, 2)``.
    sums
        The sum of the samples' Gaussians, each of height one, on a grid along the kernel's own axes.
    """

    kernel: Array
    count: int
    bounds: Array
    sums: Array
    to_cells: Array
    origin: Array

    @classmethod
    def estimate(
        cls, points: Array, error: tuple[float, float] = (0.0, 0.0), independent: float | None = None
    ) -> "Pdf":
        """Estimate the density of points of impedance and Vp/Vs, shaped ``(n, 2)``.

        The kernel is the points' covariance times ``independent ** (-1/3)`` (Scott's rule), where
        ``independent`` is by default their number. ``error`` widens it by standard deviations: a
        share of the mean impedance, and a difference in Vp/Vs.
        """
        scale = np.array([points[:, 0].mean(), 1.0])
        spread = np.cov(points.T) if len(points) > 1 else np.zeros((2, 2))
        floor = np.outer(scale * NARROWEST, scale * NARROWEST)
        variances, axes = np.linalg.eigh(spread * max(independent or len(points), 1) ** (-1 / 3) / floor)
        kernel = (axes * np.maximum(variances, 1)) @ axes.T * floor + np.diag((scale * error) ** 2)

        to_widths = np.linalg.inv(np.linalg.cholesky(kernel)).T  # makes the kernel round, and so separable
        widths = points @ to_widths
        step = np.maximum(1 / _CELLS_PER_WIDTH, (np.ptp(widths, axis=0) + 2 * _MARGIN) / _MOST_CELLS)
        origin = (widths.min(axis=0) - _MARGIN) / step
        cells = widths / step - origin
        sums = _binned(cells, tuple((cells.max(axis=0) + _MARGIN / step).astype(int) + 2))
        down, across = (_blur(size, width) for size, width in zip(sums.shape, 1 / step, strict=True))
        bounds = np.array([points.min(axis=0), points.max(axis=0)])
        return cls(kernel, len(points), bounds, down @ sums @ across, to_widths / step, origin)

    @property
    def height(self) -> float:
        """The density that one sample adds at its own place."""
        return float(1 / (self.count * 2 * np.pi * np.sqrt(np.linalg.det(self.kernel))))

    def nearness(self, points: Array) -> Array:
        """Return the sum of the samples' Gaussians: ``exp(-r²/2)`` at ``r`` kernel widths from a lone sample."""
        cells = np.nan_to_num(points @ self.to_cells - self.origin, nan=-1, posinf=-1, neginf=-1)
        return np.asarray(map_coordinates(self.sums, cells.T, order=1))

    def density(self, points: Array) -> Array:
        """Return the probability density at points of impedance and Vp/Vs; zero where one is unknown."""
        return self.height * self.nearness(points)

    def contours(self, shares: Sequence[float]) -> tuple[Array, Array, Array, Array]:
        """Return grids of impedance, Vp/Vs and density, and the densities whose contours enclose these shares."""
        ai, vpvs = ((np.moveaxis(np.indices(self.sums.shape), 0, -1) + self.origin) @ np.linalg.inv(self.to_cells)).T
        falling = np.sort(self.sums, axis=None)[::-1]
        levels = falling[np.searchsorted(falling.cumsum() / falling.sum(), shares)]
        return ai, vpvs, self.height * self.sums.T, self.height * levels


def _binned(cells: Array, shape: tuple[int, ...]) -> Array:
    """Share each point among the four grid nodes around it."""
    low = cells.astype(int)
    counts = np.zeros(shape[0] * shape[1])
    for corner in np.ndindex(2, 2):
        weight = (1 - np.abs(low + corner - cells)).prod(axis=1)
        counts += np.bincount(np.ravel_multi_index((low + corner).T, shape), weight, len(counts))
    return counts.reshape(shape)


def _blur(size: int, width: float) -> Array:
    # Binning and interpolating each blur by a sixth of a cell squared, which is taken off here.
    narrowed = np.sqrt(max(width**2 - 1 / 3, width**2 / 2))
    gap = np.subtract.outer(np.arange(size), np.arange(size)) / narrowed
    return np.where(np.abs(gap) < _MARGIN, width / narrowed * np.exp(-0.5 * np.minimum(gap**2, _MARGIN**2)), 0)
