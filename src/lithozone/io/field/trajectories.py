"""Giving a field's wells their heads, paths and checkshots."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lithozone.io.measures import Length
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.rows import Rows, settle_unit, share
from lithozone.io.tables.table import Table
from lithozone.io.wells.heads import Head, log_head
from lithozone.io.wells.locations import place_wells
from lithozone.io.wells.surveys import (
    Survey,
    checkshot_tables,
    read_checkshots,
    read_survey,
    shot_depths,
    split_wells,
    survey_tables,
)
from lithozone.model import METRES, Finding, Trajectory, Well
from lithozone.runtime.monitor import track

from .logged_field import LoggedField
from .logs import leaving_out

_KIND = re.compile(r"(?i)[\W_]*(dev(iation)?|survey|directional|trace|path|check_?shots?|time_?depth|cs|td)s?[\W_]*")
_DEVIATED = 5.0  # degrees


def locate_wells(logged: LoggedField, wells: dict[str, Well], tables: Sequence[Rows]) -> str | None:
    """Fill in each well's head, path and parent, and return the CRS of the map."""
    findings = logged.folder.findings
    surveys, unreadable = _surveys(logged)
    from_logs = {name: [log_head(log) for log in logs] for name, logs in logged.logs.items()}
    tabled = {name: head for rows in tables for name, head in _table_heads(logged, rows, from_logs).items()}
    heads = {
        name: [*tabled.get(name, []), *([surveys[name].head] if name in surveys else []), *from_logs.get(name, [])]
        for name in wells
    }
    mapped = any(survey.trajectory.absolute for survey in surveys.values())
    places, crs = place_wells(heads, mapped, logged.folder.settings, findings)
    parents = _parents(logged, tables)

    finished = {name for rows in tables for name in rows.frame["well"][rows.frame["finished"] == "yes"]}

    for name, well in wells.items():
        easting, northing, kb, doubts = places[name]
        path = surveys[name].trajectory if name in surveys else None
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
    return crs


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
    for name, table in _per_well(logged, "checkshots", checkshot_tables, set()):
        with leaving_out(table.source):
            column = shot_depths(table)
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
    xy_unit = table.xy_unit(table.find(h.EASTING))
    if (
        xy_unit is None
        and "ft" in logged.log_units
        and not logged.folder.settings.crs
        and frame["easting"].notna().any()
    ):
        table.source.report("map unit assumed", 'eastings were read in metres; for feet, set xy = "ft" under [units]')
    places = frame[["easting", "northing", "latitude", "longitude"]].to_numpy().tolist()
    heads: dict[str, list[Head]] = {}
    for name, place, datum in zip(
        frame["well"].tolist(), places, kb * (rows.unit.metres if rows.unit else 1), strict=True
    ):
        heads.setdefault(name, []).append(Head(*place, kb=datum, xy_unit=xy_unit))  # type: ignore[misc]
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
    tables = list(_per_well(logged, "surveys", survey_tables, listed))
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
    for name, logs in logged.logs.items():
        for log in logs:
            if log.trajectory is not None and name not in surveys:
                depth, xy = METRES[log.unit or "m"], logged.folder.settings.map_unit.metres
                surveys[name] = Survey(
                    Trajectory(log.trajectory.md * depth, log.trajectory.points * [xy, xy, depth], absolute=True)
                )
    return surveys, listed - set(surveys)


def _per_well(
    logged: LoggedField, part: str, read: Callable[[Source], list[Table]], listed: set[str]
) -> Iterator[tuple[str, Table]]:
    """Yield each well's table of one part, and add to ``listed`` every well that has a file, readable or not."""
    index, seen = logged.index, set()
    for source in track(logged.folder.sources[part], f"Reading {part}"):
        stem = source.path.stem
        by_file = (
            index.stated(source.label, source.path.name, stem) or index.find(stem) or index.find(_KIND.sub("", stem))
        )
        listed.update([by_file] if by_file else [])
        with leaving_out(source):
            tables = list(split_wells(read(source)))
            for table, uwi in tables:
                name = (
                    (by_file if len(tables) == 1 else None)
                    or index.stated(table.well)
                    or index.find(uwi)
                    or index.find(table.well)
                )
                if name is None:
                    message = f"{table.well or stem} is no well of this field; say which it is under [matches]"
                    source.report(f"{part} of an unknown well", message)
                elif name in seen:
                    source.report(f"{part} given twice", "an earlier file was used for this well", well=name)
                else:
                    seen.add(name)
                    listed.add(name)
                    yield name, table


def _is_deviated(path: Trajectory) -> bool:
    legs = np.diff(path.points, axis=0)
    return bool((np.hypot(legs[:, 0], legs[:, 1]) > np.sin(np.radians(_DEVIATED)) * np.diff(path.md) + 0.5).any())
