"""A classifier as a table, so that a cube's sample costs one look-up however many well samples there were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

from .classifier import ElasticClassifier, facies_codes

CELLS = 768  # along each axis of impedance and Vp/Vs; impedance alone gets ten times as many
NULL_POROSITY = -999.25
_RIM = 1.5  # kernel widths of table beyond the classifier's reach
_STRIPS = 24  # the table is worked out in parts, to save memory


@dataclass(frozen=True, eq=False)
class Lookup:
    """A classifier's results on a grid of its attributes, whose outermost cells are all unclassified.

    Attributes
    ----------
    low, step, cells
        Where the grid starts along each attribute, the width of a cell, and the number of cells.
    layers
        For each cell: the facies code, each facies' probability, the confidence and, where the wells
        have it, the porosity. They are big-endian, as they go into SEG-Y.
    divided
        The cells that a boundary between two facies may cross. Samples in those are worked out one by one.
    """

    model: ElasticClassifier
    low: Array
    step: Array
    cells: int
    layers: Array
    divided: Array

    @classmethod
    def of(cls, model: ElasticClassifier) -> "Lookup":
        margins = (model.reach + _RIM) * np.sqrt([np.diag(pdf.kernel) for pdf in model.pdfs_])
        least, greatest = np.array([pdf.bounds for pdf in model.pdfs_]).transpose(1, 0, 2)
        low, high = (least - margins).min(axis=0), (greatest + margins).max(axis=0)
        cells = CELLS if len(low) > 1 else 10 * CELLS
        shape, step = (cells,) * len(low), (high - low) / cells

        index = np.indices(shape, np.int16).reshape(len(shape), -1)
        strips = np.array_split(index, _STRIPS, axis=1)
        results = [_results(model, (low + step * (strip.T + 0.5)).T) for strip in strips]
        layers = np.concatenate(results, axis=1, dtype=">f4")
        outermost = ((index == 0) | (index == cells - 1)).any(axis=0)
        layers[:, outermost] = _results(model, np.full((len(shape), 1), np.nan))

        codes = layers[0].astype(np.int16).reshape(shape)
        beside = np.array([np.roll(codes, shift, axis) for shift in (-1, 1) for axis in range(len(shape))])
        divided = ((beside != codes) & (beside > 0) & (codes > 0)).any(axis=0)
        return cls(model, low, step, cells, layers, divided.ravel())

    @property
    def unclassified(self) -> Array:
        """Each layer's value for a sample that is not classified."""
        return self.layers[:, 0]

    def results(self, values: Sequence[Array], usable: Array | bool = True) -> Iterator[Array]:
        """Yield each layer for ``float32`` samples of each attribute; unclassified wherever not ``usable``."""
        flat = self._cell_along(values[0], 0)
        for axis in range(1, len(values)):
            flat *= self.cells
            flat += self._cell_along(values[axis], axis)
        flat *= usable  # the first cell is unclassified
        cells = flat.astype(np.intp)
        close = np.flatnonzero(self.divided.take(cells, mode="wrap"))
        exact = _results(self.model, np.array([attribute.take(close) for attribute in values]))
        for layer, corrections in zip(self.layers, exact, strict=True):
            found = layer.take(cells, mode="wrap")  # never out of range, and this mode is the quickest
            found.put(close, corrections)
            yield found

    def _cell_along(self, values: Array, axis: int) -> Array:
        """NaN and whatever lies off the grid go to an outermost cell."""
        with np.errstate(over="ignore", invalid="ignore"):
            position = values - np.float32(self.low[axis])
            position *= np.float32(1 / self.step[axis])
        np.fmax(position, 0, out=position)
        np.fmin(position, self.cells - 1, out=position)
        return np.asarray(position.astype(np.int32))


def _results(model: ElasticClassifier, values: Array) -> Array:
    """Return every layer for samples shaped ``(attributes, n)``."""
    probabilities = model.probabilities(*values)
    codes = facies_codes(probabilities)
    layers = [codes, *probabilities.T, probabilities.max(axis=1)]
    if model.porosity_:
        porosity = (probabilities * model.porosity_.each(values[0])).sum(axis=1)
        layers.append(np.where(codes > 0, porosity, NULL_POROSITY))
    return np.array(layers, np.float32)
