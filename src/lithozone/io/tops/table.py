"""Reading tops: long or wide tables, Petrel's, OpendTect's and RMS's."""

import re

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.logs.log import STAMP
from lithozone.io.measures import number
from lithozone.io.names import listed
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import read_tables, to_table
from lithozone.io.tables.rows import Rows, drop_rows, past_limits, start_frame
from lithozone.io.tables.sheets import WORKBOOKS, from_rows, split_line
from lithozone.io.tables.table import Table
from lithozone.model import Array

#: What our exports put in Petrel's Interpreter column, for each origin that is not a person.
INTERPRETERS = {"predicted": "lithozone", "accepted": "lithozone (accepted)"}

_NAMES = ("top", "tops", *h.TOP_NAME, "zone", "zonename", "name", "unitname", "unit", "stratigraphy", "member", "group")
_DEPTHS = (*h.TOP_DEPTH, *h.MD)
_VERTICAL = (*h.TVDSS, *h.ELEVATION, *h.TVD)
_NOT_TOPS = {*h.WELL, *h.UWI, *h.EASTING, *h.NORTHING, *h.LATITUDE, *h.LONGITUDE, *h.KB, *h.TOTAL_DEPTH, *h.UNIT}
_NOT_TOPS |= {
    "",
    "name",
    "gl",
    "groundlevel",
    "waterdepth",
    "year",
    "spuddate",
    "id",
    "no",
    "index",
    "unnamed0",
    "tdtvdss",
}
_ABSENT = re.compile(r"(?i)abs(ent)?|eroded|not present|faulted( out)?|pinched( out)?")
_UNPICKED = re.compile(r"(?i)np|nr|nl|nde|not (picked|reached|logged|penetrated|deep enough)")
_LEVEL = re.compile(r"(?i)(super|sub)?group|formation|member|bed|gp|fm|mbr?")


def is_long(keys: set[str]) -> bool:
    named = keys.intersection(_NAMES)
    return bool(named) and (h.has(keys, (*_DEPTHS, *_VERTICAL)) or ("top" in keys and len(named - {"unit"}) > 1))


def is_wide(keys: set[str]) -> bool:
    if h.has(keys, (*_DEPTHS, *_VERTICAL, *h.TOP_NAME, "top", "tops", "zone", "zonename")):
        return False
    return h.has(keys, (*h.WELL, *h.UWI, "name")) and bool(keys - _NOT_TOPS)


def read_tops(source: Source) -> list[Rows]:
    """Return the tops in a file: ``top``, ``md``, ``tvdss``, ``tvd``, ``status``, ``type`` and the rest."""
    if tables := read_tables(source, is_long):
        return [long_tops(table) for table in one_or_each(tables)]
    if table := headless_table(source):
        return [long_tops(table)]
    if tables := read_tables(source, is_wide):
        return [_wide_tops(table) for table in one_or_each(tables)]
    raise source.refusal(
        "no row of headings has a top's name and its depth; head the columns well, top and md, "
        "or give a column of wells and a column for each top"
    )


def one_or_each(tables: list[Table]) -> list[Table]:
    """Return a workbook's sheets if each is for other wells, else the first: the others may be older versions."""
    wells = [set(table.text(table.find(h.WELL, h.UWI))) - {""} or {table.well} for table in tables]
    if sum(map(len, wells)) == len(set().union(*wells)):
        return tables
    message = (
        f"sheet {tables[0].well} was read, and not {listed(table.well for table in tables[1:])}, which repeat its wells"
    )
    tables[0].source.report("several sheets", message)
    return tables[:1]


def long_tops(table: Table) -> Rows:
    """Read a table with one row for each pick."""
    depth, top = table.find(("md",), _DEPTHS), table.find(("top",))
    names: tuple[str, ...] = tuple(key for key in _NAMES if key != "unit" or table.unit_column is None)
    if (
        depth is None
        and top is not None
        and table.find(names[1:]) is not None
        and np.isfinite(table.parse(top)[0]).any()
    ):
        depth, names = top, names[1:]  # as in Formation, Top, Base
    name = table.find(names)
    if name is None or (table.text(name) == "").all():
        raise table.source.refusal("no column holds the tops' names; add one headed top")
    well = table.find(h.WELL, ("name",) if table.headings[name].key != "name" else ())
    vertical = table.find(_VERTICAL)
    if depth is not None and vertical is not None:
        lengths = {table.headings[column].length for column in (depth, vertical)}
        vertical = vertical if len(lengths - {None}) < 2 else None
    if depth is None and vertical is None:
        raise table.source.refusal("no column holds the tops' depths; add one headed md")

    md, absent = _depths(table, depth)
    below, kind = _depths(table, vertical)[0], "" if vertical is None else table.headings[vertical].key
    status = _lowered(table, ("status", "pickstatus", "qualifier"))
    absent |= pd.Series(status).isin(filter(_ABSENT.fullmatch, set(status))).to_numpy()
    interpreter = table.text(table.find(("interpreter", "interp", "author", "picker", "pickedby", "source")))
    types, levels = (
        _lowered(table, ("type", "toptype", "surfacetype", "picktype")),
        _lowered(table, ("level", "lsulevel", "rank")),
    )
    if (levels == "").all() and any(map(_LEVEL.fullmatch, set(types))):
        levels = np.array([text if _LEVEL.fullmatch(text) else "" for text in types], dtype=object)
    frame = start_frame(
        table,
        well,
        top=table.text(name),
        md=md,
        tvdss=np.nan * below if kind in h.TVD else -below if kind in h.ELEVATION else below,
        tvd=below if kind in h.TVD else np.nan * below,
        status=np.where(absent, "absent", "given"),
        type=types,
        interpreter=interpreter,
        level=levels,
        origin=_origins(table, status, interpreter),
    )
    frame.loc[absent, ["md", "tvdss", "tvd"]] = np.nan
    steps = frame.groupby("well", sort=False)[["md", "tvdss"]].diff() if vertical is not None else frame[:0]
    if np.sign(steps["md"] * steps["tvdss"]).sum() < 0:
        table.source.report(
            "sign of TVDSS", "its subsea depths fall as measured depth grows; their sign was reversed", "note"
        )
        frame["tvdss"] *= -1
    return _finished(table, frame[~np.isin(status, ["above_log", "below_log", "no_data"])], depth, vertical)


def _lowered(table: Table, synonyms: tuple[str, ...]) -> Array:
    column = table.find(synonyms)
    return table.text(None) if column is None else np.array(list(map(str.casefold, table.text(column))), dtype=object)


def _depths(table: Table, column: int | None) -> tuple[Array, Array]:
    """Return a column's depths, and where it says in words that the top is absent."""
    absent = np.zeros(len(table), dtype=bool)
    if column is None:
        return table.numbers(None), absent
    worded = table.parse(column)[1]
    for row in np.flatnonzero(worded):
        absent[row] = bool(_ABSENT.fullmatch(table.cell(row, column)))
        worded[row] = absent[row] or bool(_UNPICKED.fullmatch(table.cell(row, column)))
    depths = table.numbers(None)
    depths[~worded] = table.rows(~worded).numbers(column)
    return depths, absent


def _origins(table: Table, status: Array, interpreter: Array) -> Array:
    written = _lowered(table, ("origin",))
    origins = np.where(np.isin(written, ["predicted", "accepted"]), written, "person").astype(object)
    for origin, stamp in INTERPRETERS.items():
        origins[interpreter == stamp] = origin
    origins[(status == "picked") & (origins != "accepted")] = "predicted"
    if (status == "picked").any():
        origins[(status == "absent") & (written == "")] = "predicted"
    if stamped := re.search(rf"{STAMP}: the first (\d+) rows(?:; accepted: the next (\d+))?", table.title):
        predicted = int(stamped[1])
        origins[:predicted], origins[predicted : predicted + int(stamped[2] or 0)] = "predicted", "accepted"
    return origins


def _wide_tops(table: Table) -> Rows:
    wells = start_frame(table, table.find(h.WELL, ("name",)))
    if 2 * wells["well"].nunique() <= len(wells):
        raise table.source.refusal("its wells repeat, but no columns are headed top and md; head them so")
    parts, used = [], []
    for column, heading in enumerate(table.headings):
        if heading.key in _NOT_TOPS:
            continue
        values, unread = table.parse(column)
        if np.isfinite(values).any() or (unread.any() and _ABSENT.fullmatch(table.cell(unread.argmax(), column))):
            depths, absent = _depths(table, column)
            named = re.fullmatch(r"(?i)(.+?)(?:[ _(\[]+(md|tvdss|tvd|m|ft|mmd|mtvdss)\b[)\]]?){0,2}", heading.text)
            kind = re.search(r"(?i)tvdss|tvd|$", f"{heading.text[named.end(1) :] if named else ''} {heading.bracket}")
            name = named[1] if named else heading.text
            picks = wells.assign(
                top=name, md=np.nan, tvdss=np.nan, tvd=np.nan, status=np.where(absent, "absent", "given")
            )
            picks[kind[0].lower() if kind and kind[0] else "md"] = depths
            parts.append(picks[np.isfinite(depths) | absent])
            used.append(column)
    if not parts:
        raise table.source.refusal("it has wells, but no column of depths; head the columns well, top and md")
    frame = (
        pd.concat(parts)
        .sort_values(["line", "md"], kind="stable")
        .assign(type="", interpreter="", level="", origin="person")
    )
    table.source.report("wide tops table", f"read as one column for each top: {listed(frame['top'], 12)}", "note")
    return _finished(table, frame.reset_index(drop=True), *used)


def _finished(table: Table, frame: pd.DataFrame, *depth_columns: int | None) -> Rows:
    unit = table.depth_unit(*depth_columns)
    if frame["top"].nunique() > limits.TOP_NAMES:
        problem = f"its {frame['top'].nunique():,} names of tops are past the limit of {limits.TOP_NAMES:,}"
        raise table.source.refusal(f"{problem}; check that the right column is headed top")
    depths = frame[["md", "tvdss", "tvd"]]
    unpicked = depths.isna().all(axis=1) & (frame["status"] != "absent")
    stray = past_limits(depths.abs().max(axis=1), unit)
    frame = drop_rows(table, frame, stray, "impossible depth", f"the depth is past {limits.DEEPEST:,.0f} m")
    unpicked = unpicked[~stray]
    frame = drop_rows(
        table, frame, unpicked, "top without a depth", f"{listed(frame['top'][unpicked])}: no depth", True
    )
    return Rows(table, drop_rows(table, frame, frame["top"] == "", "top without a name", "the top has no name"), unit)


def headless_table(source: Source) -> Table | None:
    """Read rows with no headings whose columns speak for themselves: one of depths, and one or two of names."""
    if source.path.suffix.lower() in (".parquet", *WORKBOOKS):
        return None
    lines = list(enumerate(source.text().split("\n"), 1))
    data = [(place, line) for place, line in lines if line.strip() and not line.startswith("#")]
    for separator in "\t;, " if data else "":
        first = split_line(data[0][1], separator)
        numeric = tuple(bool(np.isfinite(number(cell))) for cell in first)
        title = "\n".join(line for _, line in lines[: data[0][0] - 1])
        layouts = {(False, True): "top md", (True, False): "md top", (False, False, True): "well top md"}
        layout = (layouts | {(False, True, False): "well md top"}).get(numeric)
        layout = "well md top" if STAMP in title and len(first) == 3 else layout
        if layout and not any(h.heading(cell).key in (*h.WELL, *h.UWI) for cell in first if STAMP not in title):
            sheet = from_rows(
                source, layout.split(), [(at, split_line(line, separator)) for at, line in data], separator
            )
            sheet.title = title
            if STAMP not in title:
                source.report(
                    "no headings", f"the columns have no headings, and were read as {layout.replace(' ', ', ')}"
                )
            return to_table(source, sheet)
    return None
