"""One facies' probability density over impedance and Vp/Vs: a Gaussian kernel estimate, held on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from lithozone.model import Array

#: The narrowest kernel, as a share of the impedance or in Vp/Vs. No log is more exact, and a facies
#: with constant values would otherwise have no width at all.
NARROWEST = 0.005
_CELLS_PER_WIDTH = 5
_MOST_CELLS = 700  # along an axis
_MARGIN = 7.0  # kernel widths, beyond which a Gaussian is taken as zero
_OFF_GRID = -1  # a cell where the density is zero


@dataclass(frozen=True, eq=False)
class Pdf:
    """A kernel density estimate whose cost does not depend on the number of samples.

    Points are shaped ``(n, attributes)``: impedance (m/s·g/cm³) and, where there is one, Vp/Vs.

    Attributes
    ----------
    kernel
        Covariance of each sample's Gaussian.
    count
        The number of samples.
    bounds
        The least and the greatest of each attribute among them, shaped ``(2, attributes)``.
    sums
        The sum of the samples' Gaussians, each of height one, on a grid along the kernel's own axes.
    to_cells, origin
        A point lies on that grid at ``point @ to_cells - origin``.
    """

    kernel: Array
    count: int
    bounds: Array
    sums: Array
    to_cells: Array
    origin: Array

    @classmethod
    def estimate(
        cls, points: Array, error: Sequence[float] = (), independent: float | None = None, correlation: float = 0.0
    ) -> "Pdf":
        """Estimate the density of the points.

        The kernel is Scott's or the error's, whichever is wider in each direction. Their sum would blur twice.

        Parameters
        ----------
        error, correlation
            Standard deviations that widen the kernel (a share of the mean impedance, and a difference in Vp/Vs),
            and the correlation between the two.
        independent
            How many of the points are independent; by default all.
        """
        scale = np.ones(points.shape[1])
        scale[0] = points[:, 0].mean()
        least = np.diag((scale * NARROWEST) ** 2)
        if len(error):
            correlations = np.where(np.eye(len(error)), 1, correlation)
            least = least + np.outer(scale * error, scale * error) * correlations
        kernel = _at_least(_scott_kernel(points, independent or len(points)), least)

        # In units of kernel widths the kernel is round, so the grid can be blurred one axis at a time.
        to_widths = np.linalg.inv(np.linalg.cholesky(kernel)).T
        widths = points @ to_widths
        step = np.maximum(1 / _CELLS_PER_WIDTH, (np.ptp(widths, axis=0) + 2 * _MARGIN) / _MOST_CELLS)
        origin = (widths.min(axis=0) - _MARGIN) / step
        cells = widths / step - origin
        shape = (cells.max(axis=0) + _MARGIN / step).astype(int) + 2
        sums = _binned(cells, tuple(shape))
        for size, cells_per_width in zip(shape, 1 / step, strict=True):
            sums = np.tensordot(sums, _blur(size, cells_per_width), axes=(0, 0))  # moves the blurred axis to the end
        bounds = np.array([points.min(axis=0), points.max(axis=0)])
        return cls(kernel, len(points), bounds, sums, to_widths / step, origin)

    @property
    def height(self) -> float:
        """The density that one sample adds at its own place."""
        return float(1 / (self.count * np.sqrt(np.linalg.det(2 * np.pi * self.kernel))))

    def nearness(self, points: Array) -> Array:
        """Return the sum of the samples' Gaussians: ``exp(-r²/2)`` at ``r`` kernel widths from a lone sample."""
        cells = np.nan_to_num(points @ self.to_cells - self.origin, nan=_OFF_GRID, posinf=_OFF_GRID, neginf=_OFF_GRID)
        return np.asarray(map_coordinates(self.sums, cells.T, order=1))

    def density(self, points: Array) -> Array:
        """Return the probability density at the points; zero where an attribute is unknown."""
        return self.height * self.nearness(points)

    def grid(self) -> tuple[Array, Array]:
        """Return the grid's points, shaped ``(attributes, ...)``, and the density at each."""
        cells = np.moveaxis(np.indices(self.sums.shape), 0, -1)
        points = (cells + self.origin) @ np.linalg.inv(self.to_cells)
        return np.moveaxis(points, -1, 0), self.height * self.sums

    def contour_levels(self, shares: Sequence[float]) -> Array:
        """Return the densities whose contours enclose these shares of the facies."""
        falling = np.sort(self.sums, axis=None)[::-1]
        return np.asarray(self.height * falling[np.searchsorted(falling.cumsum() / falling.sum(), shares)])


def _scott_kernel(points: Array, independent: float) -> Array:
    """Return ``covariance * independent ** (-2 / (attributes + 4))``."""
    attributes = points.shape[1]
    covariance = np.atleast_2d(np.cov(points.T)) if len(points) > 1 else np.zeros((attributes, attributes))
    return np.asarray(covariance * max(independent, 1) ** (-2 / (attributes + 4)))


def _at_least(covariance: Array, least: Array) -> Array:
    """Widen a covariance in every direction in which it is narrower than ``least``."""
    root = np.linalg.cholesky(least)
    inverse = np.linalg.inv(root)
    variances, axes = np.linalg.eigh(inverse @ covariance @ inverse.T)  # in units in which least is round
    widened = (axes * np.maximum(variances, 1)) @ axes.T
    return np.asarray(root @ widened @ root.T)


def _binned(cells: Array, shape: tuple[int, ...]) -> Array:
    """Share each point among the grid nodes around it."""
    low = cells.astype(int)
    counts = np.zeros(np.prod(shape))
    for corner in np.ndindex((2,) * len(shape)):
        weight = (1 - np.abs(low + corner - cells)).prod(axis=1)
        counts += np.bincount(np.ravel_multi_index((low + corner).T, shape), weight, len(counts))
    return counts.reshape(shape)


def _blur(size: int, width: float) -> Array:
    """Return the matrix that blurs ``size`` cells by a Gaussian ``width`` cells wide."""
    # Binning and interpolating each add a variance of a sixth of a cell squared, which is taken off here.
    narrowed = np.sqrt(max(width**2 - 1 / 3, width**2 / 2))
    gap = np.abs(np.subtract.outer(np.arange(size), np.arange(size))) / narrowed
    gaussian = width / narrowed * np.exp(-0.5 * np.minimum(gap, _MARGIN) ** 2)
    return np.where(gap < _MARGIN, gaussian, 0)
