"""Between intervals and samples. An interval includes its top and not its base."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .units import Array

_ROUNDING = 1e-6  # a boundary typed in feet lands a hair off the sample it was picked on


def zones_at(tops: pd.DataFrame, md: ArrayLike) -> Array:
    """Return the name of the zone at each depth, or None above the first top.

    ``tops`` holds one well's ``top`` and ``md``. Of tops at one depth, the last listed names the zone.
    """
    picked = tops.dropna(subset="md").sort_values("md", kind="stable")
    names = np.array([None, *picked["top"]], dtype=object)
    return names[np.searchsorted(picked["md"].to_numpy(), np.asarray(md) + _ROUNDING, side="right")]


def facies_at(beds: pd.DataFrame, md: ArrayLike) -> Array:
    """Return the facies at each depth, or None where there is none.

    ``beds`` holds one well's ``top``, ``base`` and ``facies``, without overlaps.
    """
    ordered = beds.sort_values(["top", "base"], kind="stable")
    depths = np.asarray(md) + _ROUNDING
    bed = np.searchsorted(ordered["top"].to_numpy(), depths, side="right")
    names = np.array([None, *ordered["facies"]], dtype=object)
    return names[np.where(depths < np.append(-np.inf, ordered["base"])[bed], bed, 0)]


def runs(values: ArrayLike) -> tuple[Array, Array]:
    """Return the first index of each run of equal values, and the index after its last."""
    series = np.asarray(values)
    if not series.size:
        return np.empty(0, dtype=int), np.empty(0, dtype=int)
    edges = np.flatnonzero(series[1:] != series[:-1]) + 1
    return np.append(0, edges), np.append(edges, len(series))
