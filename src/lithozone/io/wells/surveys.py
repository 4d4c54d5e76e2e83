"""Reading deviation surveys and checkshots."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from lithozone.io import limits
from lithozone.io.logs.files import rows_by_well
from lithozone.io.measures import Length, length_unit, number
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import read_tables
from lithozone.io.tables.table import Table
from lithozone.io.tops.depths import depths_along
from lithozone.model import Array, Checkshots, Trajectory, Well

from .heads import Head

_EAST_OFFSET = ("dx", "east", "ew", "e", "eastwest", "xoffset", "eastoffset", "offsetew", "ewoffset", "localeast")
_NORTH_OFFSET = ("dy", "north", "ns", "n", "northsouth", "yoffset", "northoffset", "offsetns", "nsoffset", "localnorth")
_EAST, _NORTH = (*h.EASTING, *_EAST_OFFSET), (*h.NORTHING, *_NORTH_OFFSET)
_VERTICAL = (*h.TVDSS, *h.ELEVATION, *h.TVD)
_TIMES = (*h.TWT, *h.OWT)


@dataclass(frozen=True)
class Survey:
    """A well's path in metres, and whatever its file says of the head."""

    trajectory: Trajectory
    head: Head = field(default_factory=Head)
    angles: Array | None = None  # inclination and azimuth at each station, as written


def has_angles(keys: set[str]) -> bool:
    return h.has(keys, h.MD, h.INCLINATION, h.AZIMUTH)


def is_survey(keys: set[str]) -> bool:
    return has_angles(keys) or h.has(keys, h.MD, _VERTICAL, _EAST, _NORTH)


def is_checkshots(keys: set[str]) -> bool:
    return h.has(keys, (*h.MD, *_VERTICAL), _TIMES)


def survey_tables(source: Source) -> list[Table]:
    tables = read_tables(source, is_survey, whole_rows=True)
    if not tables:
        wanted = "md, inclination and azimuth, or md, easting, northing and tvdss"
        raise source.refusal(f"no row of headings makes a survey; head the columns {wanted}")
    return tables


def checkshot_tables(source: Source) -> list[Table]:
    tables = read_tables(source, is_checkshots, whole_rows=True)
    if not tables:
        raise source.refusal("no row of headings makes checkshots; head the columns md or tvdss, and twt")
    return tables


def split_wells(tables: list[Table]) -> Iterator[tuple[Table, str]]:
    """Yield each well's rows, with ``Table.well`` set where the file names it, and its UWI."""
    for table in tables:
        wells, ids = table.wells_filled_down()
        for well, rows in rows_by_well(wells).items():
            yield replace(table.rows(rows) if len(rows) < len(table) else table, well=well or table.well), ids[rows[0]]


def read_survey(table: Table, choose_unit: Callable[[Array], Length]) -> tuple[Survey, Length]:
    """Return one well's survey and its depth unit, which ``choose_unit`` gives from the depths if none is stated."""
    depth, dip, bearing = table.find(h.MD), table.find(h.INCLINATION), table.find(h.AZIMUTH)
    if not is_survey({heading.key for heading in table.headings}):
        raise table.source.refusal("its survey has no depth, inclination or azimuth", table.lines[0])
    table = _stations(table, depth)
    md = table.numbers(depth)
    unit = table.depth_unit(depth) or choose_unit(md)
    md = md * unit.metres
    if np.abs(md).max() > limits.DEEPEST:
        raise table.source.refusal(
            f"a depth is past {limits.DEEPEST:,.0f} m; correct it", table.lines[np.abs(md).argmax()]
        )

    def lengths(synonyms: tuple[str, ...], default: Length = unit) -> Array:
        column = table.find(synonyms)
        own = None if column is None else table.headings[column].length
        return table.numbers(column) * (own or default).metres

    head = _titled_head(table, unit)
    if dip is not None and bearing is not None:
        angles = _angles(table, dip, bearing)
        path = Trajectory.from_angles(md, *angles)
        if md[0] > 0:  # a survey that starts deep is tied in by its first station
            tie = np.array([lengths(_EAST_OFFSET)[0], lengths(_NORTH_OFFSET)[0], lengths(h.TVD)[0]])
            known = np.abs(tie) <= md[0] + 0.5
            path = replace(path, points=path.points + np.where(known, tie - path.points[0], 0))
        return Survey(path, head, np.column_stack(angles)), unit

    xy_unit = table.xy_unit(table.find(h.EASTING)) or table.source.settings.map_unit
    mapped = table.find(h.EASTING) is not None and table.find(h.NORTHING) is not None
    east, north = (
        (lengths(h.EASTING, xy_unit), lengths(h.NORTHING, xy_unit)) if mapped else (lengths(_EAST), lengths(_NORTH))
    )
    subsea = table.find(h.TVDSS, h.ELEVATION) is not None and (mapped or table.find(h.TVD) is None)
    down = lengths((*h.TVDSS, *h.ELEVATION) if subsea else h.TVD)
    points = np.column_stack([east, north, -down if down[-1] < down[0] else down])
    _check_points(table, md, points)
    if subsea and mapped:
        return Survey(Trajectory(md, points, absolute=True), head), unit
    if subsea:
        if md[0] > 0:
            raise table.source.refusal("it has offsets and TVDSS but starts below the datum; add a column of TVD")
        head, points = replace(head, kb=-points[0, 2]), points - [0, 0, points[0, 2]]
    elif mapped and np.abs(points[0, :2]).max() > md[0] + 100:
        head, points = (
            replace(head, easting=east[0], northing=north[0], xy_unit=Length("m")),
            points - [east[0], north[0], 0],
        )
    return Survey(Trajectory(md, points), head), unit


def _stations(table: Table, depth: int | None) -> Table:
    """Return the rows that have a depth, in order, once each."""
    md = table.numbers(depth)
    rows = np.flatnonzero(np.isfinite(md))
    if not rows.size:
        raise table.source.refusal("none of its rows has a depth")
    if len(rows) < len(md):
        table.source.report(
            "row without a depth", f"{len(md) - len(rows)} rows were left out", line=table.lines[np.isnan(md).argmax()]
        )
    rows = rows[::-1] if md[rows[-1]] < md[rows[0]] else rows
    steps = np.diff(md[rows], prepend=-np.inf)
    if (steps < 0).any():
        row = rows[(steps < 0).argmax()]
        raise table.source.refusal(f"depth turns back at {md[row]:g}; correct it, or keep one survey", table.lines[row])
    if (steps == 0).any():
        row = rows[(steps == 0).argmax()]
        table.source.report("repeated depth", f"{md[row]:g} is repeated; the first was kept", "note", table.lines[row])
    return table if len(rows) == len(md) and (steps > 0).all() and rows[0] == 0 else table.rows(rows[steps > 0])


def _angles(table: Table, dip: int, bearing: int) -> tuple[Array, Array]:
    inclination, azimuth = (
        table.numbers(column, strict=True) * (180 / np.pi if table.headings[column].unit == "rad" else 1)
        for column in (dip, bearing)
    )
    azimuth[np.isnan(azimuth) & (inclination == 0)] = 0
    for column, wrong in ((dip, ~((inclination >= 0) & (inclination <= 180))), (bearing, ~(np.abs(azimuth) <= 720))):
        if wrong.any():
            problem = f"{table.headings[column].text} is {table.cell(wrong.argmax(), column) or 'empty'}"
            raise table.source.refusal(f"{problem}, which is no such angle; correct it", table.lines[wrong.argmax()])
    return inclination, azimuth


def _check_points(table: Table, md: Array, points: Array) -> None:
    if np.isnan(points).any():
        raise table.source.refusal(
            "a position is missing; fill it in", table.lines[np.isnan(points).any(axis=1).argmax()]
        )
    drawn, drilled = np.linalg.norm(np.diff(points, axis=0), axis=1).sum(), md[-1] - md[0]
    if abs(drawn - drilled) > 0.15 * drilled + 1:
        problem = f"its positions are {drawn:,.0f} m apart along the hole but its depths {drilled:,.0f} m"
        raise table.source.refusal(f"{problem}; state the unit of each column, as in easting (ft)")


def _titled_head(table: Table, unit: Length) -> Head:
    """Return the head that the lines above the table give, as Petrel's well traces do."""

    def item(label: str) -> tuple[float, Length | None]:
        found = re.search(rf"(?im){label}[^:\n]*: *(-?[\d.]+) *\(?([a-z]*)", table.title)
        return (number(found[1]), length_unit(found[2])) if found else (np.nan, None)

    (easting, xy_unit), (northing, _) = item("x-coordinate"), item("y-coordinate")
    kb, kb_unit = item(r"(?:well datum|well kb|^\W*r?kb\b)")
    return Head(easting, northing, kb=kb * (kb_unit or unit).metres, xy_unit=xy_unit)


def shot_depths(table: Table) -> int | None:
    return table.find(h.MD, _VERTICAL)


def read_checkshots(table: Table, well: Well, unit: Length) -> Checkshots:
    """Return one well's checkshots, placing any vertical depths along its hole."""
    depth, time = shot_depths(table), table.find(_TIMES)
    assert depth is not None and time is not None
    kind = table.headings[depth].key
    depths, twt = table.numbers(depth) * unit.metres, np.abs(table.numbers(time))
    if kind in (*h.TVDSS, *h.ELEVATION) and np.nansum((depths - np.nanmean(depths)) * twt) < 0:
        depths = -depths
    md = depths if kind in h.MD else depths_along(well, depths, subsea=kind not in h.TVD)
    known = np.isfinite(md + twt)
    md, place = np.unique(md[known], return_inverse=True)
    if len(md) < 2:
        raise table.source.refusal("fewer than two rows have a time and a depth in the hole; TVDSS needs a datum")
    twt = np.bincount(place, twt[known]) / np.bincount(place) * (2 if table.headings[time].key in h.OWT else 1)
    # Sound crosses rock at 1 to 8 km/s, so only one of seconds and milliseconds can be right.
    in_seconds = 2 * np.ptp(md) > 100 * np.ptp(twt)
    if table.headings[time].unit == ("ms" if in_seconds else "s"):
        table.source.report(
            "unit repaired", f"its times fit only {'seconds' if in_seconds else 'milliseconds'}; read so"
        )
    rising = twt > np.maximum.accumulate(np.append(-np.inf, twt[:-1]))
    if not rising.all():
        message = f"time does not increase at {md[~rising][0] / unit.metres:g}; {(~rising).sum()} shots were left out"
        table.source.report("checkshots out of order", message)
    return Checkshots(md[rising], twt[rising] * (1000 if in_seconds else 1))
