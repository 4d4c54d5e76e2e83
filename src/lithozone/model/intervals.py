"""Between intervals and samples. An interval includes its top and not its base."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .units import Array

_ROUNDING = 1e-6  # a boundary typed in feet lands a hair off the sample it was picked on
_GAP = 2.5  # usual steps; samples further apart have a gap between them
_LONE_SAMPLE = 0.1  # the thickness of a log's only sample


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


def sample_beds(md: Array, labels: Array) -> tuple[Array, Array]:
    """Return the first sample and the base of each bed. A label holds down to the next sample, but not across a gap.

    A log with one row per change has no gaps, and its last row is given the least of its steps.
    """
    steps = np.diff(md)
    step = np.median(steps) if steps.size else _LONE_SAMPLE
    evenly_spaced = steps.size > 0 and (np.abs(steps - step) < 0.1 * step).mean() > 0.5
    sampled = evenly_spaced and (labels[1:] == labels[:-1]).any()
    gaps = (steps > _GAP * step) & sampled
    first, after = runs(np.append(0, np.cumsum(gaps | (labels[1:] != labels[:-1]))))
    last_step = step if sampled else steps.min(initial=step)
    bases = np.append(np.where(gaps, md[:-1] + step, md[1:]), md[-1] + last_step)
    return first, bases[after - 1]


def centred_beds(md: Array, labels: Array, step: float) -> tuple[Array, Array, Array]:
    """Return the top, base and label of each run of equal labels, with each boundary midway between two samples.

    Unlike :func:`sample_beds`, it leaves every sample well inside its bed, which suits beds that are sampled again.
    """
    edges = np.concatenate([md[:1] - step / 2, (md[1:] + md[:-1]) / 2, md[-1:] + step / 2])
    first, after = runs(labels)
    return edges[first], edges[after], labels[first]
