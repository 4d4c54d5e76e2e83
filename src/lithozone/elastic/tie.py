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

from .inversion import Inversion
from .well_logs import check_logs, seismic_scale

Unit = Literal["ms", "m", "ft"]

STATION = 10.0  # metres of hole between look-ups of the nearest trace
BEYOND_CHECKSHOTS = 150.0  # metres that the last interval velocity is trusted for
OFF_LINE = 150.0  # metres that a well may lie from a 2-D line
GOOD_TIE = 0.5  # correlation of impedance between cube and wells


@dataclass(frozen=True, eq=False)
class Tie:
    """A pair of cubes with the field's wells placed in them.

    Attributes
    ----------
    unit
        Of the cubes' vertical axis: ``ms`` of two-way time, or ``m`` or ``ft`` below sea level.
    stations
        For each well, measured depths in metres and the number of the nearest trace, or -1 outside the cube.
    velocity
        The wells' usual Vp in m/s.
    """

    field: Field
    inversion: Inversion
    ai: Cube
    vpvs: Cube
    survey: Geometry
    stations: dict[str, tuple[Array, Array]]
    velocity: float
    unit: Unit = "ms"

    @property
    def resolution(self) -> float:
        """The thinnest bed, in metres, that the cubes could show: two samples."""
        return round(2 * self.ai.interval * (self.velocity / 2000 if self.unit == "ms" else METRES[self.unit]), 1)

    def placed(self, samples: pd.DataFrame) -> pd.DataFrame:
        """Add to rows of ``well`` and ``md`` their ``level`` (NaN if unknown) and ``trace`` (-1 if there is none)."""
        level, trace, md = np.full(len(samples), np.nan), np.full(len(samples), -1), samples["md"].to_numpy()
        for name, rows in samples.groupby("well").indices.items():
            well = self.field.wells[name]
            level[rows] = (
                two_way_time(well, md[rows]) if self.unit == "ms" else well.tvdss(md[rows]) / METRES[self.unit]
            )
            if name in self.stations:
                depths, traces = self.stations[name]
                trace[rows] = traces[np.interp(md[rows], depths, np.arange(len(depths))).round().astype(int)]
        return samples.assign(level=level, trace=trace)


def tie_cubes(field: Field, inversion: Inversion) -> Tie:
    """Open the cubes, find the wells in them, and settle whether they are in time or in depth."""
    ai, vpvs = inversion.open()
    check_logs(field)
    samples = seismic_scale(field, 10.0)
    paths = {}
    for name, md in samples.groupby("well")["md"]:
        depths = np.append(np.arange(md.min(), md.max(), STATION), md.max())
        if np.isfinite(places := field.wells[name].position(depths)[:, :2]).all():
            paths[name] = depths, places
    survey = survey_cube(ai, np.vstack([np.empty((0, 2)), *(places for _, places in paths.values())]))
    reach = np.fmax(1.5 * survey.spacing, STATION if ai.line_bytes else OFF_LINE)
    traces = np.where(survey.distance <= reach, survey.nearest, -1)
    parts = np.split(traces, np.cumsum([len(depths) for depths, _ in paths.values()]))
    stations = {name: (depths, part) for (name, (depths, _)), part in zip(paths.items(), parts, strict=False)}
    velocity = samples["vp"].fillna(samples["ai"] / 2.3).median()  # a usual density, for wells with impedance alone
    tie = Tie(field, inversion, ai, vpvs, survey, stations, float(velocity))
    return replace(tie, unit=_vertical_unit(tie, samples.dropna(subset="ai")))


def two_way_time(well: Well, md: Array) -> Array:
    """Return milliseconds at measured depths in metres; NaN without checkshots, or far beyond them."""
    if well.checkshots is None:
        return np.full(len(md), np.nan)
    levels = well.tvd(well.checkshots.md)
    deeper = levels > np.append(-np.inf, np.maximum.accumulate(levels)[:-1])
    levels, times = levels[deeper], well.checkshots.twt[deeper]
    if len(levels) < 2:
        return np.full(len(md), np.nan)
    above, below = (np.diff(times) / np.diff(levels))[[0, -1]] * BEYOND_CHECKSHOTS
    levels = np.concatenate([levels[:1] - BEYOND_CHECKSHOTS, levels, levels[-1:] + BEYOND_CHECKSHOTS])
    return np.interp(well.tvd(md), levels, [times[0] - above, *times, times[-1] + below], np.nan, np.nan)


def values_at(cube: Cube, placed: pd.DataFrame, nearest: bool = False) -> Array:
    """Return the cube at each ``trace`` and ``level``, interpolated unless ``nearest``; NaN where it has nothing."""
    result, levels = np.full(len(placed), np.nan), placed["level"].to_numpy()
    for number, rows in placed.groupby("trace").indices.items():
        if number >= 0:
            trace = cube.read([number])
            position, values = (levels[rows] - trace.starts()) / cube.interval, trace.values()[0]
            if not nearest:
                values = np.where((values > 0) & (values < 1e20), values, np.nan)
            result[rows] = np.interp(
                position.round() if nearest else position, range(len(values)), values, *[np.nan] * 2
            )
    return result


def correlation_within_wells(placed: pd.DataFrame, one: Array, other: Array) -> float:
    """Correlate two series after taking out each well's trend with depth, which would match at any level."""
    table = placed.assign(one=one, other=other).dropna(subset=["one", "other"])
    residuals = [np.empty((0, 2))]
    for _, rows in table.groupby("well"):
        trend, values = np.vander(rows["md"] - rows["md"].mean(), 2), rows[["one", "other"]].to_numpy()
        residuals.append(values - trend @ np.linalg.lstsq(trend, values)[0])
    pooled = np.vstack(residuals)
    varies = len(pooled) > 10 and pooled.std(axis=0).min() > 1e-6
    return float(np.corrcoef(*pooled.T)[0, 1]) if varies else np.nan


def _vertical_unit(tie: Tie, samples: pd.DataFrame) -> Unit:
    """SEG-Y has no field for time or depth, so unless told, take the reading in which the wells match."""
    told, header = tie.inversion, tie.ai.length_unit
    depths: list[Unit] = [told.depth_unit] if told.depth_unit else [header, "ft" if header == "m" else "m"]
    if told.domain == "time":
        return "ms"
    words = {word.lower() for word in re.findall(r"(?i)\b(depth|tvdss|time|twt)\b", tie.ai.text)}
    if told.domain or told.depth_unit:
        readings = depths
    else:
        readings = [*depths, "ms"] if words and not words & {"time", "twt"} else ["ms", *depths]
    match = {}
    for unit in readings:
        placed = replace(tie, unit=unit).placed(samples)
        cube = values_at(tie.ai, placed)
        match[unit] = np.nan_to_num(correlation_within_wells(placed, cube, placed["ai"].to_numpy()))
    best = max(readings, key=lambda unit: match[unit])
    chosen = best if match[best] >= max(GOOD_TIE, match[readings[0]] + 0.15) else readings[0]
    if len(readings) > 1:
        taken = "two-way time" if chosen == "ms" else f"depth below sea level, in {chosen}"
        if match[chosen] >= GOOD_TIE:
            message = f"taken to be in {taken}: there the wells match it (correlation {match[chosen]:.2f})"
        else:
            remedy = "--set depth_unit=m or ft" if told.domain else "--domain time or depth"
            message = f"taken to be in {taken}, which the wells do not confirm; state it with {remedy}"
        severity: Literal["note", "warning"] = "note" if match[chosen] >= GOOD_TIE else "warning"
        notify(Finding("cube's vertical axis", message, severity, file=tie.ai.path.name))
    return chosen
