"""Reading checkshots."""

import numpy as np

from lithozone.io.measures import Length
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import read_tables
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_unread
from lithozone.io.tops.depths import depths_along
from lithozone.model import Array, Checkshots, Well

_TIMES = (*h.TWT, *h.OWT)
_ROCK_VELOCITY = (1_300.0, 7_500.0)  # m/s, from water to the fastest rock


def is_checkshots(keys: set[str]) -> bool:
    return h.has(keys, (*h.MD, *h.VERTICAL), _TIMES)


def checkshot_tables(source: Source) -> list[Table]:
    tables = read_tables(source, is_checkshots, whole_rows=True)
    if not tables:
        raise source.refusal("no row of headings makes checkshots; head the columns md or tvdss, and twt")
    return tables


def shot_depths(table: Table) -> tuple[int, str]:
    """Return the column of depths, and which of md, tvdss, elevation and tvd it holds."""
    column = table.find(h.MD, h.VERTICAL)
    assert column is not None
    kind = h.depth_kind(table.headings[column].key)
    table.use(kind, column)
    return column, kind


def read_checkshots(table: Table, well: Well, unit: Length) -> Checkshots:
    """Return one well's checkshots, placing any vertical depths along its hole."""
    (depth, kind), time = shot_depths(table), table.find(_TIMES)
    assert time is not None
    one_way = table.headings[time].key in h.OWT
    depths, twt = table.numbers(depth) * unit.metres, table.numbers(table.use("owt" if one_way else "twt", time))
    report_unread(table)
    if kind in ("tvdss", "elevation") and _runs_upward(depths, twt, by_convention=kind == "elevation"):
        depths = -depths
    # Petrel's times are negative downward. Above the seismic datum they change sign, so it cannot just be dropped.
    if _trend(depths, twt) < 0:
        twt = -twt
    md = depths if kind == "md" else depths_along(well, depths, subsea=kind != "tvd")
    known = np.isfinite(md + twt)
    md, place = np.unique(md[known], return_inverse=True)
    if len(md) < 2:
        raise table.source.refusal("fewer than two rows have a time and a depth in the hole; TVDSS needs a datum")
    twt = np.bincount(place, twt[known]) / np.bincount(place) * (2 if one_way else 1)
    # Sound crosses rock at 1 to 8 km/s, so only one of seconds and milliseconds can be right.
    in_seconds = 2 * np.ptp(md) > 100 * np.ptp(twt)
    if table.headings[time].unit == ("ms" if in_seconds else "s"):
        fitting = "seconds" if in_seconds else "milliseconds"
        table.source.report("unit repaired", f"its times fit only {fitting}; read so")
    twt *= 1000 if in_seconds else 1
    rising = twt > np.maximum.accumulate(np.append(-np.inf, twt[:-1]))
    if not rising.all():
        message = f"time does not increase at {md[~rising][0] / unit.metres:g}; {(~rising).sum()} shots were left out"
        table.source.report("checkshots out of order", message)
    shots = Checkshots(md[rising], twt[rising] + 0.0)
    if well.name:
        _check_velocity(table, well, shots)
    return shots


def _trend(depths: Array, times: Array) -> float:
    """Return a number with the sign of the slope of time against depth."""
    known = np.isfinite(depths + times)
    return float(((depths[known] - depths[known].mean()) * times[known]).sum()) if known.any() else 0.0


def _runs_upward(depths: Array, times: Array, by_convention: bool) -> bool:
    """Say whether subsea depths are negative downward."""
    known = times[np.isfinite(times)]
    if known.size and min(known.max(), -known.min()) > 0.01 * np.ptp(known):
        return by_convention  # times that cross the datum do not show which way is down
    return _trend(depths, np.abs(times)) < 0


def _check_velocity(table: Table, well: Well, shots: Checkshots) -> None:
    if len(shots.md) < 2:
        return
    velocity = np.ptp(well.tvd(shots.md)) / (np.ptp(shots.twt) / 2000)
    if not _ROCK_VELOCITY[0] < velocity < _ROCK_VELOCITY[1]:
        problem = f"its depths and times give {velocity:,.0f} m/s, which no rock has"
        message = f"{problem}; check the depth unit, and whether the times are one-way or two-way"
        table.source.report("implausible checkshots", message, well=well.name)
