"""Placing wells in a cube: the nearest trace, and the time or depth along it."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from lithozone.io.segy.cube import Cube
from lithozone.io.segy.geometry import Geometry, survey_cube
from lithozone.model import METRES, Array, Field, Finding, Well
from lithozone.runtime.monitor import notify

from .inversion import Inversion, has_data
from .upscaling import seismic_scale

VerticalUnit = Literal["ms", "m", "ft"]
#: Measured depths in metres, and the number of the trace nearest each, or -1 outside the cube.
TracesAlongWell = tuple[Array, Array]

STATION = 10.0  # metres of hole between look-ups of the nearest trace
BEYOND_CHECKSHOTS = 150.0  # metres that the last interval velocity is trusted for
OFF_LINE = 150.0  # metres that a well may lie from a 2-D line
OFF_TRACE = 1.5  # trace spacings that a well may lie from a 3-D cube's trace
GOOD_TIE, WEAK_TIE = 0.5, 0.3  # correlations of impedance between cube and wells
_CLEARLY_BETTER = 0.15  # the rise in that correlation which overrules the text header on time or depth
_TIE_RESOLUTION = 10.0  # metres that logs are averaged over to tell time from depth
_USUAL_DENSITY = 2.3  # g/cm³, for wells with impedance alone
_FEWEST_TO_CORRELATE = 11


@dataclass(frozen=True, eq=False)
class Tie:
    """Inverted cubes with the field's wells placed in them.

    Attributes
    ----------
    cubes
        The impedance cube, and the Vp/Vs cube if there is one.
    stations
        For each well with a position: measured depths in metres, and the nearest trace or -1 outside the cube.
    velocity
        The wells' usual Vp in m/s.
    unit
        Of the cubes' vertical axis: ``ms`` of two-way time, or ``m`` or ``ft`` below sea level.
    shift
        Added to every well's times or depths, in that unit.
    """

    field: Field
    inversion: Inversion
    cubes: tuple[Cube, ...]
    survey: Geometry
    stations: dict[str, TracesAlongWell]
    velocity: float
    unit: VerticalUnit = "ms"
    shift: float = 0.0

    @property
    def ai(self) -> Cube:
        return self.cubes[0]

    @property
    def sample_thickness(self) -> float:
        """The metres of rock in one sample of the cubes."""
        metres_per_unit = self.velocity / 2000 if self.unit == "ms" else METRES[self.unit]  # two ways, and in ms
        return self.ai.interval * metres_per_unit

    @property
    def resolution(self) -> float:
        """The thinnest bed, in metres, that the cubes could show: two samples."""
        return round(2 * self.sample_thickness, 1)

    def locate(self, name: str, md: Array) -> tuple[Array, Array]:
        """Return the level (NaN if unknown) and the trace (-1 if there is none) at depths in one well."""
        well = self.field.wells[name]
        level = two_way_time(well, md) if self.unit == "ms" else well.tvdss(md) / METRES[self.unit]
        trace = np.full(len(md), -1)
        if name in self.stations:
            depths, traces = self.stations[name]
            trace = traces[np.interp(md, depths, np.arange(len(depths))).round().astype(int)]
        return level + self.shift, trace

    def placed(self, samples: pd.DataFrame) -> pd.DataFrame:
        """Add to rows of ``well`` and ``md`` their ``level``, ``trace``, ``easting`` and ``northing``."""
        md = samples["md"].to_numpy()
        level, trace, places = np.empty(len(md)), np.empty(len(md), int), np.empty((len(md), 2))
        for name, rows in samples.groupby("well").indices.items():
            level[rows], trace[rows] = self.locate(str(name), md[rows])
            places[rows] = self.field.wells[str(name)].position(md[rows])[:, :2]
        return samples.assign(level=level, trace=trace, easting=places[:, 0], northing=places[:, 1])


def tie_cubes(field: Field, inversion: Inversion) -> Tie:
    """Open the cubes, find the wells in them, and settle whether they are in time or in depth."""
    inversion = inversion.for_field(field)
    cubes = inversion.open(field)
    samples = seismic_scale(field, _TIE_RESOLUTION)
    survey, stations = _stations(field, cubes[0], samples)
    velocity = samples["vp"].fillna(samples["ai"] / _USUAL_DENSITY).median()
    tie = Tie(field, inversion, cubes, survey, stations, float(velocity))
    return replace(tie, unit=_vertical_unit(tie, samples.dropna(subset="ai")))


def _stations(field: Field, cube: Cube, samples: pd.DataFrame) -> tuple[Geometry, dict[str, TracesAlongWell]]:
    """Find the trace nearest each well, every few metres along its samples."""
    depths, paths = {}, [np.empty((0, 2))]
    for name, md in samples.groupby("well")["md"]:
        along = np.append(np.arange(md.min(), md.max(), STATION), md.max())
        path = field.wells[str(name)].position(along)[:, :2]
        if np.isfinite(path).all():
            depths[str(name)] = along
            paths.append(path)
    survey = survey_cube(cube, np.vstack(paths))
    reach = np.fmax(OFF_TRACE * survey.spacing, STATION if cube.line_bytes else OFF_LINE)
    traces = np.where(survey.distance <= reach, survey.nearest, -1)
    by_well = np.split(traces, np.cumsum([len(along) for along in depths.values()]))
    return survey, {name: (depths[name], own) for name, own in zip(depths, by_well, strict=False)}


def two_way_time(well: Well, md: Array) -> Array:
    """Return milliseconds at measured depths in metres; NaN without checkshots, or far beyond them."""
    unknown = np.full(len(md), np.nan)
    if well.checkshots is None:
        return unknown
    depths = well.tvd(well.checkshots.md)
    deeper = depths > np.append(-np.inf, np.maximum.accumulate(depths)[:-1])  # a hole may flatten or climb
    depths, times = depths[deeper], well.checkshots.twt[deeper]
    if len(depths) < 2:
        return unknown
    slowness = np.diff(times) / np.diff(depths)
    depths = np.hstack([depths[0] - BEYOND_CHECKSHOTS, depths, depths[-1] + BEYOND_CHECKSHOTS])
    times = np.hstack([times[0] - slowness[0] * BEYOND_CHECKSHOTS, times, times[-1] + slowness[-1] * BEYOND_CHECKSHOTS])
    return np.asarray(np.interp(well.tvd(md), depths, times, left=np.nan, right=np.nan))


def values_at(cube: Cube, placed: pd.DataFrame, nearest: bool = False) -> Array:
    """Return the cube at each ``trace`` and ``level``; NaN off the cube.

    Samples are interpolated, and nulls are NaN, unless the ``nearest`` sample is asked for as it is.
    """
    result, levels = np.full(len(placed), np.nan), placed["level"].to_numpy()
    for number, rows in placed.groupby("trace").indices.items():
        if number < 0:
            continue
        trace = cube.read([number])
        values = trace.values()[0]
        position = (levels[rows] - trace.starts()) / cube.interval
        if nearest:
            position = position.round()
        else:
            values = np.where(has_data(values), values, np.nan)
        result[rows] = np.interp(position, np.arange(len(values)), values, left=np.nan, right=np.nan)
    return result


def detrended(md: Array, values: Array) -> Array:
    """Return the columns of ``values`` less their straight lines against depth, which would match at any level."""
    line = np.vander(md - md.mean(), 2)
    return np.asarray(values - line @ np.linalg.lstsq(line, values)[0])


def correlation_within_wells(placed: pd.DataFrame, one: Array, other: Array) -> float:
    """Correlate two series after taking out each well's trend with depth."""
    pairs, md = np.column_stack([one, other]), placed["md"].to_numpy()
    residuals = [np.empty((0, 2))]
    for rows in placed.groupby("well").indices.values():
        if len(known := rows[np.isfinite(pairs[rows]).all(axis=1)]):
            residuals.append(detrended(md[known], pairs[known]))
    pooled = np.vstack(residuals)
    varies = len(pooled) >= _FEWEST_TO_CORRELATE and pooled.std(axis=0).min() > 1e-6
    return float(np.corrcoef(*pooled.T)[0, 1]) if varies else np.nan


def _possible_units(tie: Tie) -> list[VerticalUnit]:
    """Return what the vertical axis may be in, the likeliest first, from the settings and the headers."""
    stated, header = tie.inversion, tie.ai.length_unit
    if stated.domain == "time":
        return ["ms"]
    if stated.depth_unit:
        return [stated.depth_unit]
    depths: list[VerticalUnit] = [header, "ft" if header == "m" else "m"]
    if stated.domain == "depth":
        return depths
    speaks_of_depth = re.search(r"(?i)\b(depth|tvdss)\b", tie.ai.text)
    speaks_of_time = re.search(r"(?i)\b(time|twt)\b", tie.ai.text)
    return [*depths, "ms"] if speaks_of_depth and not speaks_of_time else ["ms", *depths]


def _vertical_unit(tie: Tie, samples: pd.DataFrame) -> VerticalUnit:
    """SEG-Y has no field for time or depth, so unless told, take the reading in which the wells match."""
    units = _possible_units(tie)
    if len(units) == 1:
        return units[0]
    match = {}
    for unit in units:
        placed = replace(tie, unit=unit).placed(samples)
        correlation = correlation_within_wells(placed, values_at(tie.ai, placed), placed["ai"].to_numpy())
        match[unit] = np.nan_to_num(correlation)
    best = max(units, key=lambda unit: match[unit])
    chosen = best if match[best] >= max(WEAK_TIE, match[units[0]] + _CLEARLY_BETTER) else units[0]

    taken = "two-way time" if chosen == "ms" else f"depth below sea level, in {chosen}"
    if match[chosen] >= GOOD_TIE:
        message = f"taken to be in {taken}: there the wells match it (correlation {match[chosen]:.2f})"
        notify(Finding("cube's vertical axis", message, "note", file=tie.ai.path.name))
    else:
        remedy = "depth_unit to m or ft" if tie.inversion.domain else "domain to time or depth"
        message = f"taken to be in {taken}, which the wells do not confirm; set {remedy}"
        notify(Finding("cube's vertical axis", message, file=tie.ai.path.name))
    return chosen
