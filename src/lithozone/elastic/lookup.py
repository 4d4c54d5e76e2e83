"""A classifier as a table, so that a cube's sample costs one look-up however many well samples there were."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

from .classifier import ElasticClassifier, facies_codes

CELLS = 1024  # along each axis
LEAST_POROSITY = 1e-4  # so that a zero always means unclassified


@dataclass(frozen=True, eq=False)
class Lookup:
    """Results on a grid of impedance and Vp/Vs, whose outermost cells are all unclassified.

    ``layers`` holds, for each cell, the facies code, each facies' probability, the confidence and,
    where the wells have it, the porosity. They are big-endian, as they go into SEG-Y.
    """

    low: Array
    step: Array
    layers: Array

    @classmethod
    def of(cls, model: ElasticClassifier, factors: tuple[float, float] = (1.0, 1.0)) -> "Lookup":
        """Tabulate a classifier for cubes whose samples times ``factors`` are m/s·g/cm³ and Vp/Vs."""
        margin = (model.reach + 1.5) * np.sqrt([np.diag(pdf.kernel) for pdf in model.pdfs_])
        bounds = np.array([pdf.bounds for pdf in model.pdfs_])
        low, high = np.maximum((bounds[:, 0] - margin).min(axis=0), 0), (bounds[:, 1] + margin).max(axis=0)
        step = (high - low) / CELLS
        ai, vpvs = (low + step * (np.arange(CELLS)[:, None] + 0.5)).T
        layers = np.zeros((len(model.classes_) + 2 + bool(model.porosity_), CELLS, CELLS), ">f4")
        for rows in np.array_split(np.arange(1, CELLS - 1), 32):
            chances = model.probabilities(np.repeat(ai[rows], CELLS - 2), np.tile(vpvs[1:-1], len(rows)))
            results = [facies_codes(chances), *chances.T, chances.max(axis=1)]
            if model.porosity_:
                porosity = np.maximum(model.porosity_.each(ai[rows]), LEAST_POROSITY)
                results.append((chances * np.repeat(porosity, CELLS - 2, axis=0)).sum(axis=1))
            layers[:, rows, 1:-1] = np.reshape(results, (len(layers), len(rows), -1))
        return cls(low / factors, step / factors, layers.reshape(len(layers), -1))

    def cells(self, ai: Array, vpvs: Array) -> Array:
        """Return each sample's place in a layer. Nulls, and whatever is off the table, fall on its rim."""

        def along(values: Array, axis: int) -> Array:
            with np.errstate(over="ignore", invalid="ignore"):
                position = (values - np.float32(self.low[axis])) * np.float32(1 / self.step[axis])
            return np.fmin(np.fmax(position, 0, out=position), CELLS - 1, out=position).astype(np.int32)

        return (along(ai, 0) * CELLS + along(vpvs, 1)).astype(np.intp)
