"""A classifier as a table, so that a cube's sample costs one look-up however many well samples there were."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

from .classifier import ElasticClassifier, facies_codes

CELLS = 768  # along each axis
LEAST_POROSITY = 1e-4  # so that a zero always means unclassified


@dataclass(frozen=True, eq=False)
class Lookup:
    """A classifier's results on a grid of impedance and Vp/Vs, whose outermost cells are all unclassified.

    Attributes
    ----------
    factors
        What turns the cubes' samples into m/s·g/cm³ and Vp/Vs.
    layers
        For each cell: the facies code, each facies' probability, the confidence and, where the wells
        have it, the porosity. They are big-endian, as they go into SEG-Y.
    divided
        The cells that a boundary between two facies may cross. Samples in those are worked out one by one.
    """

    model: ElasticClassifier
    factors: tuple[float, float]
    low: Array
    step: Array
    layers: Array
    divided: Array

    @classmethod
    def of(cls, model: ElasticClassifier, factors: tuple[float, float] = (1.0, 1.0)) -> "Lookup":
        margin = (model.reach + 1.5) * np.sqrt([np.diag(pdf.kernel) for pdf in model.pdfs_])
        bounds = np.array([pdf.bounds for pdf in model.pdfs_])
        low, high = np.maximum((bounds[:, 0] - margin).min(axis=0), 0), (bounds[:, 1] + margin).max(axis=0)
        step = (high - low) / CELLS
        ai, vpvs = (low + step * (np.arange(CELLS)[:, None] + 0.5)).T
        strips = [_results(model, np.repeat(part, CELLS), np.tile(vpvs, len(part))) for part in np.array_split(ai, 24)]
        layers = np.concatenate(strips, axis=1, dtype=">f4").reshape(-1, CELLS, CELLS)
        layers[:, [0, -1]] = layers[:, :, [0, -1]] = 0
        codes = layers[0].astype(int)
        beside = np.array([np.roll(codes, shift, axis) for shift in (-1, 1) for axis in (0, 1)])
        divided = ((beside != codes) & (beside * codes > 0)).any(axis=0)
        return cls(model, factors, low / factors, step / factors, layers.reshape(len(layers), -1), divided.ravel())

    def results(self, ai: Array, vpvs: Array, usable: Array | bool = True) -> Iterator[Array]:
        """Yield each layer's values for the cubes' samples: zero for nulls, and wherever not ``usable``."""
        cells = ((self._along(ai, 0) * CELLS + self._along(vpvs, 1)) * usable).astype(np.intp)
        close = np.flatnonzero(self.divided.take(cells, mode="wrap"))
        exact = _results(self.model, ai.take(close) * self.factors[0], vpvs.take(close) * self.factors[1])
        for layer, corrections in zip(self.layers, exact, strict=True):
            values = layer.take(cells, mode="wrap")  # never out of range, and this mode is the quickest
            values.put(close, corrections)
            yield values

    def _along(self, values: Array, axis: int) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            position = (values - np.float32(self.low[axis])) * np.float32(1 / self.step[axis])
        return np.fmin(np.fmax(position, 0, out=position), CELLS - 1, out=position).astype(np.int32)


def _results(model: ElasticClassifier, ai: Array, vpvs: Array) -> Array:
    chances = model.probabilities(ai, vpvs)
    layers = [facies_codes(chances), *chances.T, chances.max(axis=1)]
    if model.porosity_:
        layers.append((chances * np.maximum(model.porosity_.each(ai), LEAST_POROSITY)).sum(axis=1))
    return np.array(layers, np.float32)
