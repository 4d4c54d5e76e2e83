"""The cubes beside the logs of the tied wells, at every resolution and shift that is worth trying."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.elastic.tie import Tie, detrended
from lithozone.elastic.upscaling import COARSEST, RockLog, rock_logs
from lithozone.elastic.window import CubeWindow
from lithozone.learning.splits import families
from lithozone.model import Array

from .smoothing import Smoothing

MOST_WELLS = 60
FEWEST_SAMPLES = 8  # of a cube, along one well
_RESOLUTIONS = 1.25 ** np.arange(16)  # in samples of the cube: 1 to 28
_FEWEST_WINDOWS = 3  # a resolution can be measured only in logs this many times as thick
_LONGEST_SHIFT, _MOST_SHIFTS = 20.0, 10  # in the cube's own unit, and in samples, either way
_ON_SAMPLE = 0.3  # samples by which a log's depth may miss the cube's


@dataclass(frozen=True, eq=False)
class WellMatch:
    """One well, at each sample of the cubes that it passes through.

    Attributes
    ----------
    family
        A number that the well shares with its sidetracks.
    positions
        Easting, northing and level, shaped ``(samples, 3)``.
    logs, cubes
        Shaped ``(attributes, resolutions, samples)`` and ``(attributes, shifts, samples)``.
    products
        With the trend with depth taken out, the sums of log times cube, of log squared and of cube squared,
        shaped ``(3, attributes, resolutions, shifts)``. They add up over wells.
    """

    well: str
    family: int
    positions: Array
    logs: Array
    cubes: Array
    products: Array


@dataclass(frozen=True, eq=False)
class CubeMatches:
    """The wells that can calibrate the cubes, matched under each smoothing that is tried, the lightest first.

    The ``resolutions`` are in metres, and the ``shifts`` in the cubes' unit.
    """

    wells: dict[Smoothing, list[WellMatch]]
    resolutions: Array
    shifts: Array


def match_cubes(
    tie: Tie,
    factors: Sequence[float],
    window: CubeWindow,
    zones: Sequence[str],
    resolution: float | None,
    smoothings: Sequence[Smoothing],
) -> CubeMatches:
    """Read the cubes along up to ``MOST_WELLS`` wells with elastic logs, within the window. No facies are needed.

    ``factors`` turn the cubes into the logs' units. A stated ``resolution`` is the only one tried.
    """
    inside = sorted(name for name, (_, traces) in tie.stations.items() if (traces >= 0).any())
    names = np.random.default_rng(0).permutation(inside)[:MOST_WELLS].tolist()
    logs = list(rock_logs(tie.field, zones, sorted(names)))
    resolutions = _resolutions(tie, logs) if resolution is None else np.array([resolution])
    reach = int(np.clip(_LONGEST_SHIFT / tie.ai.interval, 1, _MOST_SHIFTS))
    steps = np.arange(-reach, reach + 1)
    family = families(tie.field.select(names))
    wells: dict[Smoothing, list[WellMatch]] = {smoothing: [] for smoothing in smoothings}
    for log in logs:
        rows, numbers, samples, positions = _on_cube_samples(tie, log, window)
        if len(rows) < FEWEST_SAMPLES:
            continue
        averaged = np.stack([log.backus(rows, height)[: len(tie.cubes)] for height in resolutions], axis=1)
        for smoothing, matches in wells.items():
            cubes = smoothing.samples(tie.cubes, numbers, samples + steps[:, None]) * np.array(factors)[:, None, None]
            products = [_products(log.md[rows], *pair) for pair in zip(averaged, cubes, strict=True)]
            matches.append(WellMatch(log.well, family[log.well], positions, averaged, cubes, np.stack(products, 1)))
    return CubeMatches(wells, resolutions, steps * tie.ai.interval)


def _resolutions(tie: Tie, logs: Sequence[RockLog]) -> Array:
    logged = [log.slabs[1][np.isfinite(log.ai)].sum() for log in logs]
    coarsest = min(COARSEST, max(logged, default=0) / _FEWEST_WINDOWS)
    tried = (_RESOLUTIONS * tie.sample_thickness).round(1)
    return np.asarray(tried[tried <= max(coarsest, tried[0])])


def _on_cube_samples(tie: Tie, log: RockLog, window: CubeWindow) -> tuple[Array, Array, Array, Array]:
    """Return the log's row nearest each sample of the cubes, and that sample's trace, number and position.

    The cubes are not interpolated to the log, since that would smooth away some of their noise.
    """
    level, trace = tie.locate(log.well, log.md)
    rows = np.flatnonzero(np.isfinite(level) & (trace >= 0) & np.isfinite(log.ai) & log.in_zones)
    level, trace = level[rows], trace[rows]
    numbers, which = np.unique(trace, return_inverse=True)
    traces = tie.ai.read(numbers)
    places = traces.places()[which]
    exact = (level - traces.starts()[which]) / tie.ai.interval
    sample = exact.round().astype(int)
    miss = np.abs(exact - sample)

    usable = (miss <= _ON_SAMPLE) & (sample >= 0) & (sample < tie.ai.samples) & window.contains(places, level)
    nearest_first = np.flatnonzero(usable)[np.argsort(miss[usable])]
    _, first = np.unique((trace * tie.ai.samples + sample)[nearest_first], return_index=True)
    kept = np.sort(nearest_first[first])
    return rows[kept], trace[kept], sample[kept], np.column_stack([places, level])[kept]


def _products(md: Array, logs: Array, cubes: Array) -> Array:
    """Return one attribute's ``WellMatch.products``, from the same samples at every resolution and shift.

    Where a shift runs into nulls, as around a cube cropped to the reservoir, the mean stands in and matches nothing.
    """
    products = np.zeros((3, len(logs), len(cubes)))
    unshifted = cubes[len(cubes) // 2]
    known = np.isfinite(logs).all(axis=0) & np.isfinite(unshifted)
    if known.sum() >= FEWEST_SAMPLES:
        filled = np.nan_to_num(cubes[:, known], nan=unshifted[known].mean())
        logs, cubes = detrended(md[known], logs[:, known].T), detrended(md[known], filled.T)
        products[0] = logs.T @ cubes
        products[1] = (logs**2).sum(axis=0)[:, None]
        products[2] = (cubes**2).sum(axis=0)
    return products
