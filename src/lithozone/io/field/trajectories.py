"""Giving a field's wells their heads, paths and checkshots."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lithozone.io.logs.log import Log
from lithozone.io.measures import Length
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.rows import Rows, Spans, settle_unit, share
from lithozone.io.tables.table import Table
from lithozone.io.wells.heads import Head, log_head
from lithozone.io.wells.index import WellIndex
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
from lithozone.model import METRES, Array, Finding, Trajectory, Well
from lithozone.runtime.monitor import track

from .folder import Folder
from .logs import leaving_out

_KIND = re.compile(r"(?i)[\W_]*(dev(iation)?|survey|directional|trace|path|check_?shots?|time_?depth|cs|td)s?[\W_]*")
_DEVIATED = 5.0  # degrees


@dataclass
class Known:
    """What is known of a field once its logs are read."""

    folder: Folder
    index: WellIndex
    logs: Mapping[str, Sequence[Log]]
    spans: Spans
    log_units: Collection[str]

    def unit_for(self, table: Table, well: str, depths: Array) -> Length:
        """Settle the unit of one well's survey or checkshots, which end near where its log does."""
        base = self.spans.get(well, (np.nan, np.nan))[1]
        deepest = np.abs(depths[np.isfinite(depths)]).max(initial=0)
        # Reaching only part of the way down is common, so it counts a little for that reading.
        return settle_unit(table, self.log_units, lambda unit: max(0.6 < deepest * unit.metres / base < 1.8, 0.2))


def locate_wells(known: Known, wells: dict[str, Well], tables: Sequence[Rows]) -> str | None:
    """Fill in each well's head, path, parent, checkshots and doubts, and return the CRS of the map."""
    findings = known.folder.findings
    surveys, unreadable = _surveys(known)
    logged = {name: [log_head(log) for log in logs] for name, logs in known.logs.items()}
    tabled = {name: head for rows in tables for name, head in _table_heads(known, rows, logged).items()}
    heads = {
        name: [*tabled.get(name, []), *([surveys[name].head] if name in surveys else []), *logged.get(name, [])]
        for name in wells
    }
    mapped = any(survey.trajectory.absolute for survey in surveys.values())
    places, crs = place_wells(heads, mapped, known.folder.settings, findings)
    parents = _parents(known, tables)

    deviated = any(_is_deviated(survey.trajectory) for survey in surveys.values())
    any_position = mapped or any(np.isfinite(place.easting) for place in places.values())
    any_datum = mapped or any(np.isfinite(place.kb) for place in places.values())
    for name, well in wells.items():
        easting, northing, kb, suspect = places[name]
        path = surveys[name].trajectory if name in surveys else None
        doubts = list(suspect)
        if path is not None and path.absolute:
            easting, northing = path.points[0, :2] if math.isnan(easting) else (easting, northing)
            kb, doubts = -path.points[0, 2] if math.isnan(kb) and path.md[0] == 0 else kb, []
        else:
            for what, value, usual in (("position", easting, any_position), ("datum", kb, any_datum)):
                if math.isnan(value) and f"suspect {what}" not in doubts:
                    doubts.append(f"no {what}")
                    if usual and name in known.spans:
                        findings.append(
                            Finding(f"no {what}", f"other wells have a {what}, but this has none", well=name)
                        )
        if path is None and name in unreadable:
            kb, doubts = math.nan, [*doubts, "unreadable survey"]
        elif path is None and deviated and name in known.spans:
            doubts.append("no survey, taken as vertical")
            findings.append(Finding("no survey", "taken as vertical, though other wells are deviated", well=name))
        east, north, datum = (None if math.isnan(value) else float(value) for value in (easting, northing, kb))
        uwi = known.index.uwis.get(name) or None
        wells[name] = replace(
            well,
            uwi=uwi,
            parent=parents.get(name),
            easting=east,
            northing=north,
            kb=datum,
            trajectory=path,
            doubts=tuple(doubts),
        )
    for what, found in (("position", any_position), ("datum", any_datum)):
        if not found:
            findings.append(Finding(f"no {what}s", f"no well has a {what}; give them in a wells table", "note"))

    for name, table in _per_well(known, "checkshots", checkshot_tables, set()):
        with leaving_out(table.source):
            column = shot_depths(table)
            unit = table.depth_unit(column) or known.unit_for(table, name, table.numbers(column))
            wells[name] = replace(wells[name], checkshots=read_checkshots(table, wells[name], unit))
    return crs


def _table_heads(known: Known, rows: Rows, logged: Mapping[str, Sequence[Head]]) -> dict[str, list[Head]]:
    frame, table = rows.frame, rows.table
    kb = frame["kb"].to_numpy()
    if rows.unit is None and np.isfinite(kb).any():
        headers = np.array([logged[name][0].kb if logged.get(name) else np.nan for name in frame["well"]])

        def fit(unit: Length) -> float:
            return share(
                np.where(np.isnan(kb + headers), np.nan, np.abs(kb * unit.metres - headers) < 0.1 * np.abs(headers))
            )

        rows.unit = settle_unit(table, known.log_units, fit)
    xy_unit = table.xy_unit(table.find(h.EASTING))
    if xy_unit is None and "ft" in known.log_units and not known.folder.settings.crs and frame["easting"].notna().any():
        table.source.report("map unit assumed", 'eastings were read in metres; for feet, set xy = "ft" under [units]')
    places = frame[["easting", "northing", "latitude", "longitude"]].to_numpy().tolist()
    heads: dict[str, list[Head]] = {}
    for name, place, datum in zip(
        frame["well"].tolist(), places, kb * (rows.unit.metres if rows.unit else 1), strict=True
    ):
        heads.setdefault(name, []).append(Head(*place, kb=datum, xy_unit=xy_unit))  # type: ignore[misc]
    return heads


def _parents(known: Known, tables: Sequence[Rows]) -> dict[str, str]:
    parents = {}
    for rows in tables:
        for name, parent, line in rows.frame.loc[rows.frame["parent"] != "", ["well", "parent", "line"]].to_numpy():
            found = known.index.find(parent)
            if found is None:
                rows.table.source.report("unknown parent", f"{parent} is no well of this field", "note", line, name)
            if found != name:
                parents[name] = found or parent
    return parents


def _surveys(known: Known) -> tuple[dict[str, Survey], set[str]]:
    """Return each well's survey, from its own file or else its log's, and the wells whose survey was refused."""
    surveys: dict[str, Survey] = {}
    listed: set[str] = set()
    tables = list(_per_well(known, "surveys", survey_tables, listed))
    tables += [
        (name, table)
        for name, logs in known.logs.items()
        for log in logs
        for table in log.tables.get("surveys", [])
        if name not in listed
    ]
    for name, table in tables:
        listed.add(name)
        with leaving_out(table.source):
            surveys[name] = read_survey(table, lambda md: known.unit_for(table, name, md))[0]  # noqa: B023
    for name, logs in known.logs.items():
        for log in logs:
            if log.trajectory is not None and name not in surveys:
                depth, xy = METRES[log.unit or "m"], known.folder.settings.map_unit.metres
                surveys[name] = Survey(
                    Trajectory(log.trajectory.md * depth, log.trajectory.points * [xy, xy, depth], absolute=True)
                )
    return surveys, listed - set(surveys)


def _per_well(
    known: Known, part: str, read: Callable[[Source], list[Table]], listed: set[str]
) -> Iterator[tuple[str, Table]]:
    """Yield each well's table of one part, and add to ``listed`` every well that has a file, readable or not."""
    index, seen = known.index, set()
    for source in track(known.folder.sources[part], f"Reading {part}"):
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
