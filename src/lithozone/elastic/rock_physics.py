"""Straight-line rock physics, one facies at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lithozone.model import Array

_CONSTANT = 1e-6  # values that differ by less than this share of their size have no slope


@dataclass(frozen=True, eq=False)
class FaciesLines:
    """A least-squares line for each facies.

    ``table`` has a row per facies: ``intercept``, ``slope``, the correlation ``r``, the number of
    ``samples``, and the ``low`` and ``high`` values seen in the wells, to which predictions are held.
    """

    table: pd.DataFrame

    @classmethod
    def fit(cls, samples: pd.DataFrame, given: str, wanted: str, classes: Sequence[str]) -> "FaciesLines | None":
        """Relate two columns of ``samples``; None if no sample has both. A facies without any gets the line of all."""
        known = samples.dropna(subset=[given, wanted])
        if known.empty:
            return None
        pairs, rows_of = known[[given, wanted]].to_numpy(), known.groupby("facies").indices
        rows = [_line(*pairs[rows_of.get(name, slice(None))].T) for name in classes]
        return cls(pd.DataFrame(rows, pd.Index(list(classes), name="facies")))

    def each(self, values: ArrayLike) -> Array:
        """Return every facies' prediction, shaped ``(n, facies)``."""
        intercept, slope, low, high = (self.table[name].to_numpy() for name in ("intercept", "slope", "low", "high"))
        return np.asarray(np.clip(intercept + slope * np.asarray(values)[:, None], low, high))

    def at(self, values: ArrayLike, facies: ArrayLike) -> Array:
        """Return the prediction of each sample's own facies; NaN where it has none."""
        column = self.table.index.get_indexer(pd.Index(facies))
        return np.where(column >= 0, self.each(values)[np.arange(len(column)), column], np.nan)


def _line(x: Array, y: Array) -> dict[str, float]:
    varies = all(np.ptp(values) > _CONSTANT * np.abs(values).max() for values in (x, y))
    r = float(np.corrcoef(x, y)[0, 1]) if varies else np.nan
    slope = r * y.std() / x.std() if varies else 0.0
    line = {"intercept": y.mean() - slope * x.mean(), "slope": slope, "r": r}
    return line | {"samples": len(x), "low": y.min(), "high": y.max()}
