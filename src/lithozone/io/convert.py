"""One file as we read it, outside any field."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone.model import METRES, Finding, InputError, Well
from lithozone.model.curves import catalogue_name

from . import limits
from .export.logs import significant, write_logs
from .export.tables import write_table
from .export.tops import write_tops
from .facies.table import curve_beds, facies_curve, facies_rows, read_facies
from .file_kinds import holds_logs_only, likeliest_kind
from .logs.files import read_logs
from .logs.log import Log
from .logs.splice import splice
from .logs.standard_log import metric_step, standardise
from .measures import Length
from .settings import Settings
from .source import Source
from .tables.rows import Rows
from .tables.table import Table
from .tops.choice import classify_tops, respelt
from .tops.depths import downward_by_md
from .tops.table import long_tops, read_tops
from .wells.checkshots import checkshot_tables, read_checkshots, shot_depths
from .wells.heads import read_heads
from .wells.index import WellIndex
from .wells.surveys import read_survey, split_wells, survey_tables

_ABOVE_ALL = limits.HIGHEST_DATUM  # a stand-in datum, below which every subsea depth lies
_REWRITTEN = ("VERS", "WRAP", "DLM", "STRT", "STOP", "STEP", "NULL", "WELL", "UWI")  # in a LAS header


@dataclass
class Converted:
    """A file's contents under our column names, in the file's own depth unit.

    ``unit`` in the table is empty where the file states none. For logs, ``units`` holds each curve's unit,
    ``predicted`` the curves that we wrote, and ``header`` what a LAS file written from them should keep.
    """

    kind: str
    path: Path
    table: pd.DataFrame
    findings: tuple[Finding, ...] = ()
    units: dict[str, str] = field(default_factory=dict)
    predicted: tuple[str, ...] = ()
    header: dict[str, str | tuple[str, str]] = field(default_factory=dict)

    def write(self, path: str | Path, format: str | None = None) -> int:
        """Write the table in any format that its kind has, never over the file it came from.

        Return the number of rows written, since some formats of tops cannot hold every row.
        """
        if self.kind == "tops":
            return write_tops(self.table, path, format, [self.path])
        if self.kind == "logs":
            write_logs(
                self.table, path, format, [self.path], units=self.units, header=self.header, stamp=self.predicted
            )
        else:
            write_table(self.table, path, [self.path], format)
        return len(self.table)


def read_file(
    path: str | Path, kind: str | None = None, unit: str | None = None, decimal: str | None = None
) -> Converted:
    """Read one file by itself.

    Parameters
    ----------
    kind
        One of logs, tops, wells, survey, facies and checkshots; by default what its headings suggest.
    unit
        The unit of its depths, ``m`` or ``ft``, whatever the file says.
    decimal
        Its decimal mark, where a number such as 1,234 leaves that in doubt.
    """
    if kind not in (None, *_READERS):
        raise InputError(f"there is no kind of file {kind!r}; choose from {', '.join(_READERS)}")
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark cannot be {decimal!r}; use . or ,")
    settings = Settings(decimal=decimal, units={str(path): unit} if unit else {})  # type: ignore[arg-type]
    source = Source(Path(path), str(path), settings=settings)
    source.check_size()
    kind = kind or likeliest_kind(source)
    converted = _READERS[kind](source)
    table = converted.table
    if (table["unit"] == "").any() and (kind != "wells" or table["kb"].notna().any()):
        source.report("no depth unit", "it states no depth unit, so depths are as written; --unit states one")
    table = table.assign(**{name: significant(table[name].to_numpy()) for name in table if table[name].dtype == float})
    return replace(converted, table=table.reset_index(drop=True), findings=tuple(dict.fromkeys(source.findings)))


def _logged_wells(source: Source, logs: list[Log]) -> list[tuple[Well, str]]:
    """Return each well in the file, and its depth unit, which may be empty."""
    runs: dict[str, list[Log]] = {}
    for log in logs:
        log.unit = log.unit or ("m" if metric_step(log) else None)
        if len(log.depth):
            runs.setdefault(log.well or log.uwi or source.path.stem, []).append(log)
    wells: list[tuple[Well, str]] = []
    for name, own in runs.items():
        well, disputed = splice([standardise(log) for log in own])
        if disputed:
            source.report("runs disagree", f"{', '.join(disputed)}: the run with the most samples was used", well=name)
        wells.append((replace(well, name=name), (own[0].unit and well.depth_unit) or ""))
    return wells


def _logs(source: Source) -> Converted:
    logs = read_logs(source)
    wells = _logged_wells(source, logs)
    if not wells:
        return _READERS[{"surveys": "survey"}.get(part := next(iter(logs[0].tables)), part)](source)
    table = pd.concat([well.to_frame().assign(unit=unit) for well, unit in wells], ignore_index=True)
    measured = {channel.mnemonic for log in logs for channel in log.channels if not channel.predicted}
    measured |= set(map(catalogue_name, measured))  # type: ignore[arg-type]
    ours = any(channel.predicted for log in logs for channel in log.channels)
    return Converted(
        "logs",
        source.path,
        table,
        units={name: unit for well, _ in wells for name, unit in well.units.items()},
        predicted=tuple(name for name in table.columns[3:] if ours and name not in measured),
        header=_kept_header(logs[0]) if len(wells) == 1 else {},
    )


def _kept_header(log: Log) -> dict[str, str | tuple[str, str]]:
    """Return the header's items that say which well it is and where, each as its value and unit."""
    kept: dict[str, str | tuple[str, str]] = {
        key: (item.value, item.unit) for key, item in log.header.items() if key not in _REWRITTEN and item.value
    }
    return kept | ({"UWI": log.uwi} if log.uwi else {})


def _sections(source: Source, part: str) -> list[Table]:
    log = read_logs(source)[0]
    return [replace(table, well=log.well or log.uwi) for table in log.tables.get(part, [])]


def _joined(source: Source, tables: Iterable[Rows], depths: list[str], distinct: bool = False) -> pd.DataFrame:
    """Return the rows of every sheet with one spelling for each well, and depths in metres or feet."""
    index, frames = WellIndex(), []
    for rows in tables:
        rows.frame = rows.frame.assign(well=rows.frame["well"].replace("", source.path.stem))
        index.adopt(rows, distinct)
        size = rows.unit.size if rows.unit else 1
        scaled = {name: rows.frame[name] * size for name in depths if name in rows.frame}
        frames.append(rows.frame.assign(unit=rows.unit.unit if rows.unit else "", **scaled))
    if not any(map(len, frames)):
        causes = "".join(f"; {finding.message}" for finding in source.findings[:1])
        raise source.refusal(f"it has no rows of that kind that can be used{causes}")
    return pd.concat(frames, ignore_index=True)


def _filled(frame: pd.DataFrame, always: str, if_filled: str) -> pd.DataFrame:
    return frame[
        always.split()
        + [name for name in if_filled.split() if name in frame and (frame[name].dropna().astype(str) != "").any()]
    ]


def _tops(source: Source) -> Converted:
    tables = list(map(long_tops, _sections(source, "tops"))) if holds_logs_only(source) else read_tops(source)
    for rows in tables:
        downward_by_md(rows)
    frame = _joined(source, tables, ["md", "md_low", "md_high", "tvdss", "tvd"])
    frame = classify_tops(frame, source.settings, source.findings)
    frame["status"] = frame["status"].mask((frame["origin"] == "predicted") & (frame["status"] == "given"), "picked")
    optional = "md_low md_high probability tvdss tvd easting northing interpreter qualifier observation level uwi"
    return Converted("tops", source.path, _filled(frame, "well top md unit status type origin", optional))


def _facies(source: Source) -> Converted:
    sections = _sections(source, "facies") if holds_logs_only(source) else None
    if sections == []:
        logs = read_logs(source)
        wells = _logged_wells(source, logs)
        curve = facies_curve([well for well, _ in wells], None)
        if curve is None:
            raise source.refusal("it has no section of lithology and no curve of facies")
        frame, unit = curve_beds([well for well, _ in wells], curve), wells[0][1]
        frame[["top", "base"]] /= METRES[unit or "m"]
        ours = any(
            channel.predicted and channel.mnemonic.casefold() == curve for log in logs for channel in log.channels
        )
        frame = frame.drop(columns="code").assign(unit=unit, origin="predicted" if ours else "")
    else:
        frame = _joined(source, map(facies_rows, sections) if sections else read_facies(source), ["top", "base"])
        frame = frame.assign(
            facies=respelt(frame["facies"], "facies", source.findings), origin=frame["origin"].replace("person", "")
        )
    return Converted("facies", source.path, _filled(frame, "well top base unit facies", "code source core_run origin"))


def _wells(source: Source) -> Converted:
    tables = read_heads(source)
    for rows in tables:
        scale = (rows.table.xy_unit(rows.table.taken_for("easting")) or Length("m")).metres
        rows.frame = rows.frame.assign(easting=rows.frame["easting"] * scale, northing=rows.frame["northing"] * scale)
    frame = _joined(source, tables, ["kb", "td"], distinct=True)
    frame["crs"] = [
        str(grid.filled_from(globe)) for grid, globe in frame[["grid_reference", "globe_reference"]].to_numpy()
    ]
    return Converted(
        "wells",
        source.path,
        _filled(frame, "well easting northing kb unit", "td latitude longitude crs uwi parent file finished"),
    )


def _survey(source: Source) -> Converted:
    frames = []
    tables = _sections(source, "surveys") if holds_logs_only(source) else survey_tables(source)
    for table, _ in split_wells(tables):
        survey, length = read_survey(table, lambda _: Length("m"))
        path, scale = survey.trajectory, METRES[length.unit]
        if survey.angles is not None:  # without the head that we add to a survey that starts deep
            own = slice(-len(survey.angles), None)
            path = replace(path, md=path.md[own], points=path.points[own], directions=None)
        head = survey.head if survey.head.has_position else survey.implied_head
        kb = survey.implied_head.kb if np.isnan(survey.head.kb) else survey.head.kb
        unit = length.unit if table.depth_unit(table.taken_for("md")) else ""
        frame = pd.DataFrame({"well": table.well or source.path.stem, "md": path.md / scale, "unit": unit})
        if survey.angles is not None:
            frame[["inclination", "azimuth"]] = survey.angles
        if not path.absolute:
            frame[["east", "north", "tvd"]] = (path.turned(-survey.turn_from_offsets).points / scale).round(4)
        xy = (head.xy_unit or Length("m")).metres
        placed = path.points + (0 if path.absolute else np.array([head.easting * xy, head.northing * xy, -kb]))
        frame[["easting_m", "northing_m", "tvdss"]] = (placed / [1, 1, scale]).round(4)
        frames.append(frame)
    if not frames:
        raise source.refusal("it has no section with a survey")
    return Converted("survey", source.path, pd.concat(frames).dropna(axis=1, how="all"))


def _checkshots(source: Source) -> Converted:
    frames = []
    for table, _ in split_wells(checkshot_tables(source)):
        column, kind = shot_depths(table)
        length = table.depth_unit(column)
        # With no well to place them in, vertical depths stay as they are.
        shots = read_checkshots(table, Well("", kb=_ABOVE_ALL), length or Length("m"))
        subsea = kind in ("tvdss", "elevation")
        depths = (shots.md - _ABOVE_ALL * subsea) / METRES[length.unit if length else "m"]
        frame = pd.DataFrame({"well": table.well or source.path.stem, "tvdss" if subsea else kind: depths.round(6)})
        frames.append(frame.assign(unit=length.unit if length else "", twt_ms=shots.twt))
    return Converted("checkshots", source.path, pd.concat(frames))


_READERS = {
    "logs": _logs,
    "tops": _tops,
    "wells": _wells,
    "survey": _survey,
    "facies": _facies,
    "checkshots": _checkshots,
}
