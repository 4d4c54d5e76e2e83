"""Sliding windows of many sizes down a well."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array, InputError
from lithozone.runtime.parallel import spread

from .features import WindowFeatures
from .filters import NamedWindows
from .images import LEAST_LOGGED, logged_share, profiles
from .network import ROWS

SIZES = 40  # as many as the paper's 5 to 200 samples in fives
MOST_WINDOWS = 20_000_000
BATCH = 2048  # windows made into images at a time


def spanning_sizes(thickness: Array) -> list[int]:
    """Return sizes in even proportion from the thinnest zone to the thickest, and each zone's usual size.

    ``thickness`` is each zone's least, median and greatest thickness, in samples.
    """
    least, median, greatest = np.maximum(thickness[np.isfinite(thickness[:, 0])], 1).T
    sizes = np.append(np.geomspace(least.min(), greatest.max(), SIZES), median)
    return [int(size) for size in np.unique(sizes.round())]


def place_windows(span: range, sizes: Sequence[int], step: int | None) -> tuple[Array, Array]:
    """Return the first sample and the size of every window within ``span``, by size and then depth.

    By default a window moves by one of its image's 64 rows, and at least one sample.
    """
    starts = {}
    for size in sorted(set(sizes)):
        places = max(len(span) - size + 1, 0)
        starts[size] = span[: places : step or max(1, size // ROWS)]
    if (count := sum(map(len, starts.values()))) > MOST_WINDOWS:
        raise InputError(f"{count:,} windows in one well are past the limit of {MOST_WINDOWS:,}; raise window_step")
    first = np.concatenate([np.arange(run.start, run.stop, run.step) for run in starts.values()])
    return first, np.repeat(list(starts), [len(run) for run in starts.values()])


def name_windows(
    grid: WellGrid, logs: Array, features: WindowFeatures, first: Array, size: Array, classify: Callable[[Array], Array]
) -> NamedWindows:
    """Name the windows that are at least half logged. ``classify`` maps profiles to each zone's probability."""
    logged = logged_share(grid, len(features.curves), first, size) >= LEAST_LOGGED
    first, size = first[logged], size[logged]
    zone, match = np.empty(len(first), int), np.empty(len(first))
    batches = [slice(start, start + BATCH) for start in range(0, len(first), BATCH)]
    work = partial(_classified, logs, features.stepped, classify)
    named = spread(work, [(first[batch], size[batch]) for batch in batches], "Naming windows")
    for batch, probabilities in zip(batches, named, strict=True):
        zone[batch], match[batch] = probabilities.argmax(axis=1), probabilities.max(axis=1)
    return NamedWindows(first, size, zone, match)


def _classified(
    logs: Array, stepped: int | None, classify: Callable[[Array], Array], batch: tuple[Array, Array]
) -> Array:
    return classify(profiles(logs, *batch, stepped))
