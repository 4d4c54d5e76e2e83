"""Giving a field's wells their heads, paths and checkshots."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lithozone.io.measures import Length
from lithozone.io.settings import FILE_NAME
from lithozone.io.tables.rows import Rows, settle_unit, share
from lithozone.io.wells.checkshots import checkshot_tables, read_checkshots, shot_depths
from lithozone.io.wells.crs import grid_convergence
from lithozone.io.wells.heads import Head
from lithozone.io.wells.locations import Location, place_wells
from lithozone.io.wells.log_heads import log_head
from lithozone.io.wells.maps import FieldMap
from lithozone.io.wells.sidetracks import parents_by_name
from lithozone.io.wells.surveys import Survey, read_survey, survey_tables
from lithozone.model import METRES, Finding, Trajectory, Well

from .logged_field import LoggedField
from .logs import leaving_out
from .well_files import tables_by_well

_DEVIATED = 5.0  # degrees


def locate_wells(logged: LoggedField, wells: dict[str, Well], tables: Sequence[Rows]) -> FieldMap:
    """Fill in each well's head, path and parent, and return the map that they are on."""
    findings = logged.folder.findings
    surveys, unreadable = _surveys(logged)
    from_logs = {name: [log_head(log) for log in logs] for name, logs in logged.logs.items()}
    tabled = {name: head for rows in tables for name, head in _table_heads(logged, rows, from_logs).items()}
    heads = {name: _by_trust(tabled.get(name, []), surveys.get(name), from_logs.get(name, [])) for name in wells}
    mapped = any(survey.trajectory.absolute for survey in surveys.values())
    places, chart = place_wells(heads, mapped, logged.folder.settings, findings)
    parents = _parents(logged, tables)

    finished = {name for rows in tables for name in rows.frame["well"][rows.frame["finished"] == "yes"]}

    for name, well in wells.items():
        easting, northing, kb, doubts = places[name]
        path = _on_the_map(name, surveys[name], places[name], chart, findings) if name in surveys else None
        if path is not None and path.absolute:
            easting, northing = path.points[0, :2] if math.isnan(easting) else (easting, northing)
            kb = -path.points[0, 2] if math.isnan(kb) and path.md[0] == 0 else kb
            doubts = ()
        elif path is None and name in unreadable:
            kb, doubts = math.nan, (*doubts, "unreadable survey")
        east, north, datum = (None if math.isnan(value) else float(value) for value in (easting, northing, kb))
        wells[name] = replace(
            well,
            uwi=logged.index.uwis.get(name) or None,
            parent=parents.get(name),
            easting=east,
            northing=north,
            kb=datum,
            trajectory=path,
            doubts=doubts,
            finished=name in finished,
        )
    for name, parent in parents_by_name(wells).items():
        wells[name] = replace(wells[name], parent=parent)
        message = f"its name is that of a sidetrack of {parent}, so they are validated together"
        findings.append(Finding("sidetrack by name", message, "note", name))
    return chart


def _by_trust(tabled: Sequence[Head], survey: Survey | None, from_logs: Sequence[Head]) -> list[Head]:
    """Return a well's heads in order of trust. A survey's columns, whose map is seldom named, are the last resort."""
    if survey is None:
        return [*tabled, *from_logs]
    stated = [*tabled, survey.head, *from_logs]
    implied = survey.implied_head
    on_named_map = implied.grid_reference.zone or implied.grid_reference.epsg
    if not on_named_map and any(head.has_position and (head.easting or head.northing) for head in stated):
        implied = Head(kb=implied.kb)
    return [*stated, implied]


def _on_the_map(name: str, survey: Survey, head: Location, chart: FieldMap, findings: list[Finding]) -> Trajectory:
    """Return a survey's path in the map's coordinates, and from its north."""
    path = survey.trajectory
    if path.absolute:
        moved = chart.beside_head(name, path.points[:, :2], (head.easting, head.northing))
        return replace(path, points=np.column_stack([moved, path.points[:, 2]]))
    if survey.north == "true" and chart.crs and math.isfinite(head.easting):
        return path.turned(-grid_convergence(chart.crs, head.easting, head.northing))
    if survey.north == "magnetic" and _is_deviated(path):
        message = (
            "its azimuths are from magnetic north, and were taken as from grid north; correct them for declination"
        )
        findings.append(Finding("north of a survey", message, well=name))
    elif survey.north == "true" and math.isfinite(head.easting) and _is_deviated(path):
        message = (
            f"its azimuths are from true north, and were taken as from grid north; to turn them, set crs in {FILE_NAME}"
        )
        findings.append(Finding("north of a survey", message, well=name))
    return path


def note_missing_places(logged: LoggedField, wells: dict[str, Well]) -> None:
    """Add a doubt to each well that still lacks a position, a datum or a survey, and report those that stand out."""
    findings = logged.folder.findings
    paths = [well.trajectory for well in wells.values() if well.trajectory is not None]
    deviated, mapped = any(map(_is_deviated, paths)), any(path.absolute for path in paths)
    usual = {
        "position": mapped or any(well.easting is not None for well in wells.values()),
        "datum": mapped or any(well.kb is not None for well in wells.values()),
    }
    for name, well in wells.items():
        if well.trajectory is not None and well.trajectory.absolute:
            continue
        doubts = list(well.doubts)
        unreadable = "unreadable survey" in doubts
        for what, value in (("position", well.easting), ("datum", well.kb)):
            if value is None and f"suspect {what}" not in doubts and not (unreadable and what == "datum"):
                doubts.append(f"no {what}")
                if usual[what] and name in logged.spans:
                    findings.append(Finding(f"no {what}", f"other wells have a {what}, but this has none", well=name))
        if well.trajectory is None and deviated and not unreadable and name in logged.spans:
            doubts.append("no survey, taken as vertical")
            findings.append(Finding("no survey", "taken as vertical, though other wells are deviated", well=name))
        if len(doubts) > len(well.doubts):
            wells[name] = replace(well, doubts=tuple(doubts))
    for what in (what for what, found in usual.items() if not found):
        findings.append(Finding(f"no {what}s", f"no well has a {what}; give them in a wells table", "note"))


def add_checkshots(logged: LoggedField, wells: dict[str, Well]) -> None:
    for name, table in tables_by_well(logged, "checkshots", checkshot_tables, set()):
        with leaving_out(table.source):
            column, _ = shot_depths(table)
            unit = table.depth_unit(column) or logged.unit_for(table, name, table.numbers(column))
            wells[name] = replace(wells[name], checkshots=read_checkshots(table, wells[name], unit))
            logged.record(table)


def _table_heads(logged: LoggedField, rows: Rows, from_logs: Mapping[str, Sequence[Head]]) -> dict[str, list[Head]]:
    frame, table = rows.frame, rows.table
    kb = frame["kb"].to_numpy()
    if rows.unit is None and np.isfinite(kb).any():
        headers = np.array([from_logs[name][0].kb if from_logs.get(name) else np.nan for name in frame["well"]])

        def fit(unit: Length) -> float:
            return share(
                np.where(np.isnan(kb + headers), np.nan, np.abs(kb * unit.metres - headers) < 0.1 * np.abs(headers))
            )

        rows.unit = settle_unit(table, logged.log_units, fit)
    xy_unit = table.xy_unit(table.taken_for("easting"))
    on_named_map = logged.folder.settings.crs or any(grid.zone or grid.epsg for grid in frame["grid_reference"])
    if xy_unit is None and "ft" in logged.log_units and not on_named_map and frame["easting"].notna().any():
        table.source.report("map unit assumed", 'eastings were read in metres; for feet, set xy = "ft" under [units]')
    frame = frame.assign(kb=kb * (rows.unit.metres if rows.unit else 1))
    items = ["well", "easting", "northing", "latitude", "longitude", "kb", "grid_reference", "globe_reference"]
    heads: dict[str, list[Head]] = {}
    for name, east, north, latitude, longitude, datum, grid, globe in frame[items].to_numpy().tolist():
        head = Head(east, north, latitude, longitude, datum, math.nan, xy_unit, grid, globe)
        heads.setdefault(name, []).append(head)
    return heads


def _parents(logged: LoggedField, tables: Sequence[Rows]) -> dict[str, str]:
    parents = {}
    for rows in tables:
        for name, parent, line in rows.frame.loc[rows.frame["parent"] != "", ["well", "parent", "line"]].to_numpy():
            found = logged.index.find(parent)
            if found is None:
                rows.table.source.report("unknown parent", f"{parent} is no well of this field", "note", line, name)
            if found != name:
                parents[name] = found or parent
    return parents


def _surveys(logged: LoggedField) -> tuple[dict[str, Survey], set[str]]:
    """Return each well's survey, from its own file or else its log's, and the wells whose survey was refused."""
    surveys: dict[str, Survey] = {}
    listed: set[str] = set()
    tables = list(tables_by_well(logged, "surveys", survey_tables, listed))
    tables += [
        (name, table)
        for name, logs in logged.logs.items()
        for log in logs
        for table in log.tables.get("surveys", [])
        if name not in listed
    ]
    for name, table in tables:
        listed.add(name)
        with leaving_out(table.source):
            surveys[name] = read_survey(table, lambda md: logged.unit_for(table, name, md))[0]  # noqa: B023
            logged.record(table)
    for name, logs in logged.logs.items():
        for log in logs:
            if log.trajectory is not None and name not in surveys:
                depth, xy = METRES[log.unit or "m"], logged.folder.settings.map_unit.metres
                surveys[name] = Survey(
                    Trajectory(log.trajectory.md * depth, log.trajectory.points * [xy, xy, depth], absolute=True)
                )
    return surveys, listed - set(surveys)


def _is_deviated(path: Trajectory) -> bool:
    legs = np.diff(path.points, axis=0)
    return bool((np.hypot(legs[:, 0], legs[:, 1]) > np.sin(np.radians(_DEVIATED)) * np.diff(path.md) + 0.5).any())
