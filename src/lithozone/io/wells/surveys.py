"""Reading deviation surveys."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from lithozone.io import limits
from lithozone.io.geodesy import UNSTATED, georeference
from lithozone.io.measures import Length, length_unit, number
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import NULLS
from lithozone.io.tables.files import read_tables
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_unread
from lithozone.io.tables.well_names import rows_by_well, wells_filled_down
from lithozone.model import Array, Trajectory

from .angles import North, north_of, read_angles
from .heads import Head
from .resinsight import resinsight_paths
from .stations import EAST_OFFSET, NORTH_OFFSET, Stations, check_path, read_stations

_EAST, _NORTH = (*h.EASTING, *EAST_OFFSET), (*h.NORTHING, *NORTH_OFFSET)
_DEPTH = (*h.MD, "at", "distance")  # the last two are mining's
_SITE = 100.0  # metres; coordinates this near to zero at the head are offsets, and not on a map
_HARMLESS_GUESS = 10.0  # metres by which the path above a deep first station may be out without a warning


@dataclass(frozen=True)
class Survey:
    """A well's path in metres.

    ``head`` is what the title says of the well's head, and ``implied_head`` what the columns do.
    ``angles`` holds the inclination and azimuth of the file's stations, which are the last of the path's.
    ``turn_from_offsets`` is the degrees by which the path was turned from the file's own offsets, to its map's north.
    """

    trajectory: Trajectory
    head: Head = field(default_factory=Head)
    angles: Array | None = None
    north: North = "grid"
    implied_head: Head = field(default_factory=Head)
    turn_from_offsets: float = 0.0


def has_angles(keys: set[str]) -> bool:
    return h.has(keys, _DEPTH, h.INCLINATION, h.AZIMUTH)


def is_survey(keys: set[str]) -> bool:
    return has_angles(keys) or h.has(keys, h.MD, h.VERTICAL, _EAST, _NORTH)


def survey_tables(source: Source) -> list[Table]:
    tables = resinsight_paths(source) or read_tables(source, is_survey, whole_rows=True)
    if not tables:
        wanted = "md, inclination and azimuth, or md, easting, northing and tvdss"
        raise source.refusal(f"no row of headings makes a survey; head the columns {wanted}")
    return tables


def split_wells(tables: list[Table]) -> Iterator[tuple[Table, str]]:
    """Yield each well's rows, with ``Table.well`` set where the file names it, and its UWI."""
    for table in tables:
        wells, ids = wells_filled_down(table)
        for well, rows in rows_by_well(wells).items():
            yield replace(table.rows(rows) if len(rows) < len(table) else table, well=well or table.well), ids[rows[0]]


def read_survey(table: Table, choose_unit: Callable[[Array], Length]) -> tuple[Survey, Length]:
    """Return one well's survey and its depth unit, which ``choose_unit`` gives from the depths if none is stated."""
    depth, keys = table.take("md", _DEPTH), {heading.key for heading in table.headings}
    if not is_survey(keys):
        raise table.source.refusal("its survey has no depth, inclination or azimuth", table.lines[0])
    table = _in_order(table, depth)
    md = table.numbers(depth)
    unit = table.depth_unit(depth) or choose_unit(md)
    md = md * unit.metres
    if np.abs(md).max() > limits.DEEPEST:
        raise table.source.refusal(
            f"a depth is past {limits.DEEPEST:,.0f} m; correct it", table.lines[np.abs(md).argmax()]
        )

    stations = read_stations(table, unit, needed=not has_angles(keys))
    survey = _by_angles(table, md, stations) if has_angles(keys) else _by_positions(table, md, stations)
    report_unread(table)
    titled = _titled_head(table, unit)
    implied = replace(survey.implied_head, grid_reference=titled.grid_reference)
    return replace(survey, head=titled, implied_head=implied), unit


def _by_angles(table: Table, md: Array, own: Stations) -> Survey:
    """Follow the angles by minimum curvature, and check the path against the file's own positions."""
    down = own.tvd if np.isfinite(own.tvd).all() else own.tvdss
    inclination, azimuth = read_angles(table, md, down)
    path = Trajectory.from_angles(md, inclination, azimuth)
    north = north_of(table)
    has_map = np.isfinite(own.mapped).all() and np.abs(own.mapped[0]).max() > md[0] + _SITE
    offsets = own.offsets if has_map or np.isfinite(own.offsets).any() else own.mapped
    turn, scale = check_path(table, path, own.mapped if has_map else offsets, down)
    unturned, path = path, path.turned(turn)
    ends = [np.linalg.norm(np.diff((way.points[:, :2] - offsets)[[0, -1]], axis=0)) for way in (unturned, path)]
    turn_from_offsets = turn if ends[0] < ends[1] else 0.0
    mapped = own.mapped / scale if has_map else np.full_like(own.mapped, np.nan)
    angles = np.column_stack([inclination, azimuth])
    north = "grid" if has_map else north

    if md[0] > 0:  # a survey that starts deep is tied in by its first station
        tie = np.append(offsets[0], own.tvd[0])
        known = np.abs(tie) <= md[0] + 0.5
        doubtful = not known.all() and md[0] * np.sin(np.radians(inclination[0])) > _HARMLESS_GUESS
        if doubtful and has_map and np.isfinite(own.tvdss[0]):
            points = path.points - path.points[0] + np.append(mapped[0], own.tvdss[0])
            return Survey(replace(path, points=points, absolute=True), angles=angles)
        if doubtful:
            message = (
                f"it starts at {md[0]:,.0f} m with no tie-in, so the path above is assumed: an arc from a vertical head"
            )
            table.source.report("survey starts deep", f"{message}; add its TVD, east and north", line=table.lines[0])
            path = Trajectory.from_angles([0, *md], [0, *inclination], [0, *azimuth]).turned(turn)
        points = path.points.copy()
        points[-len(md) :] += np.where(known, tie - points[-len(md)], 0)
        path = replace(path, points=points)
        mapped = mapped * np.nan if doubtful else mapped
    first = path.points[-len(md)]
    easting, northing = mapped[0] - first[:2]
    implied = Head(easting, northing, kb=round(own.tvd[0] - own.tvdss[0], 4), xy_unit=Length("m"))
    return Survey(path, Head(), angles, north, implied, turn_from_offsets)


def _by_positions(table: Table, md: Array, own: Stations) -> Survey:
    """Join a survey's positions by straight lines."""
    mapped = np.isfinite(own.mapped).any(axis=0).all()
    subsea = np.isfinite(own.tvdss).any() and (mapped or np.isnan(own.tvd).all())
    across = own.mapped if mapped else np.where(np.isnan(own.offsets), own.mapped, own.offsets)
    points = np.column_stack([across, own.tvdss if subsea else own.tvd])
    _check_points(table, md, points)
    head = Head()
    if subsea and mapped:
        if georeference(table.title) != UNSTATED:  # so that the map which the title names is taken up
            head = Head(points[0, 0], points[0, 1], xy_unit=Length("m"))
        return Survey(Trajectory(md, points, absolute=True), implied_head=head)
    if subsea:
        if md[0] > 0:
            raise table.source.refusal("it has offsets and TVDSS but starts below the datum; add a column of TVD")
        head, points = Head(kb=-points[0, 2]), points - [0, 0, points[0, 2]]
    elif mapped and np.abs(points[0, :2]).max() > md[0] + _SITE:
        head, points = Head(points[0, 0], points[0, 1], xy_unit=Length("m")), points - [*points[0, :2], 0]
    return Survey(Trajectory(md, points), north="grid" if mapped else north_of(table), implied_head=head)


def _in_order(table: Table, depth: int | None) -> Table:
    """Return the rows that have a depth, in order, once each."""
    md = table.numbers(depth)
    rows = np.flatnonzero(np.isfinite(md))
    if not rows.size:
        raise table.source.refusal("none of its rows has a depth")
    end_mark = np.isnan(md[-1]) and number(table.cell(len(md) - 1, 0)) in NULLS  # ResInsight ends a path with -999
    if len(rows) + end_mark < len(md):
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
    return Head(
        easting, northing, kb=kb * (kb_unit or unit).metres, xy_unit=xy_unit, grid_reference=georeference(table.title)
    )
