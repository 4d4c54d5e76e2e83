"""Reading tops laid out as a grid: a column for each top, or a column for each well."""

import re

import numpy as np
import pandas as pd

from lithozone.io.names import listed
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import read_tables
from lithozone.io.tables.rows import Rows, start_frame
from lithozone.io.tables.table import Table
from lithozone.model import Array

from .remarks import ABSENT, CUT_OUT, absences, depths_and_words, qualifiers
from .rows import checked_rows

_DEPTHS = {*h.TOP_DEPTH, *h.MD, *h.VERTICAL} - {"elevation", "elev"}  # here, those are the head's
_NAMES = (*h.TOP_NAME, "top", "tops", "zone", "zonename")
_NOT_TOPS = {*h.WELL, *h.UWI, *h.EASTING, *h.NORTHING, *h.LATITUDE, *h.LONGITUDE, *h.KB, *h.TOTAL_DEPTH, *h.UNIT}
_NOT_TOPS |= {"", "name", "gl", "groundlevel", "groundelevation", "glelevation", "waterdepth", "tdtvdss", "utmzone"}
_NOT_TOPS |= {"elevation", "elev", "groundelev", "glelev", "surfaceelevation", "spudyear", "porosity", "netpay"}
_NOT_TOPS |= {"year", "spuddate", "id", "no", "index", "unnamed0", "order", "section", "township", "range", "lease"}

#: What the end of a heading, as in Marl A SS, says that the column holds. None marks what is no depth of a top.
_ENDINGS = {
    **dict.fromkeys(["md", "mmd", "depth"], "md"),
    **dict.fromkeys(["tvdss", "mtvdss", "sstvd", "ss", "subsea"], "tvdss"),
    **dict.fromkeys(["elev", "elevation"], "elevation"),
    "tvd": "tvd",
    **dict.fromkeys(
        ["thickness", "thick", "thk", "isopach", "iso", "gross", "net", "twt", "quality", "qual", "x", "y"]
    ),
}
_NEEDS_A_TWIN = ("ss", "x", "y", "net", "gross", "iso")  # Berea SS is a sandstone, unless there is also a Berea
#: Words that show a column of numbers to be of something else than a depth.
_NO_DEPTH = re.compile(
    r"(?i)(?<![a-z])(spud|date|year|cum|eur|ip|rate|bbls?|m?mcfd?|bopd|boe|psi|pressure|temperature|bht|"
    r"phi[et]?|poro|porosity|permeability|vsh|ntg|acres|permit)(?![a-z])|%"
)
_MUCH_SMALLER = 10  # times; Marl A Base or Marl A 2 is never that much shallower than Marl A
_KIND_FIRST = re.compile(r"(?i)^(md|tvdss|tvd|ss|subsea|elev)[ _]+([^\W_].*)")  # as in MD Marl A
_HEADING = re.compile(rf"(?i)(.+?)((?:[ _(\[]+(?:{'|'.join(_ENDINGS)}|m|ft)(?![^\W_])[)\]]?){{0,3}})")


def is_wide(keys: set[str]) -> bool:
    """Say whether the keys are those of a row for each well and a column for each top."""
    if h.has(keys, (*_DEPTHS, *_NAMES)):
        return False
    return h.has(keys, (*h.WELL, *h.UWI, "name")) and bool(keys - _NOT_TOPS)


def is_transposed(keys: set[str]) -> bool:
    """Say whether the keys are those of a row for each top and a column for each well."""
    others = keys - _NOT_TOPS - {*_NAMES, *h.BASE}
    return h.has(keys, _NAMES) and len(others) > 1 and not h.has(keys, (*_DEPTHS, *h.WELL, *h.UWI))


def cornerless_tables(source: Source) -> list[Table]:
    """Return grids with an empty corner whose headings are wells, since they hold digits and the rows' names do not."""
    named_well = re.compile(r"\D+\d.*").fullmatch
    tables = read_tables(source, lambda keys: len(keys) > 1 and all(map(named_well, keys)))
    return [
        table
        for table in tables
        if not table.headings[0].text and not any(re.search(r"\d", name) for name in table.text(0))
    ]


def wide_tops(table: Table) -> Rows:
    wells = start_frame(table, table.find(h.WELL, ("name",)))
    if 2 * wells["well"].nunique() <= len(wells):
        raise table.source.refusal("its wells repeat, but no columns are headed top and md; head them so")
    columns = _tops_only(table, _depth_columns(table))
    frame = _picked(table, wells, columns, "top")
    rows = checked_rows(table, frame.sort_values("line", kind="stable"), *columns, wide=True)
    rows.frame = rows.frame.sort_values(["line", "md"], kind="stable")
    return rows


def transposed_tops(table: Table) -> Rows:
    names = table.text(table.use("top", table.find(_NAMES) or 0))
    tops = pd.DataFrame({"uwi": "", "top": names, "line": table.lines})
    columns = _depth_columns(table)
    frame = _picked(table, tops, columns, "well")
    return checked_rows(table, frame, *columns, wide=True)


def _depth_columns(table: Table) -> dict[int, tuple[str, str]]:
    """Return the name, and the kind of depth, that each column of depths is headed with."""
    split = {}
    for column, heading in enumerate(table.headings):
        if heading.key not in _NOT_TOPS and column not in table.taken and _holds_depths(table, column):
            text = _KIND_FIRST.sub(r"\2 \1", re.sub(r"(?i)sub[ -]sea", "subsea", heading.text))
            name, ending = found.groups() if (found := _HEADING.fullmatch(text)) else (text, "")
            words = re.findall(r"[a-z]+", f"{ending} {heading.bracket}".casefold())
            split[column] = name, [word for word in words if word in _ENDINGS]
    names = [name for name, _ in split.values()]
    columns = {}
    for column, (name, words) in split.items():
        heading = table.headings[column]
        first = words[0] if words else ""
        alone = first in _NEEDS_A_TWIN and names.count(name) == 1 and first not in heading.bracket.lower()
        if alone and not (first == "ss" and _is_negative(table.parse(column)[0])):
            name, words = re.sub(r"\s*[(\[].*", "", heading.text), words[1:]
        kinds = [_ENDINGS[word] for word in words]
        if None not in kinds:
            plain = "elevation" if not kinds and _is_negative(table.parse(column)[0]) else "md"
            columns[column] = name, next((kind for kind in kinds if kind and kind != "md"), plain)
    return columns


def _tops_only(table: Table, columns: dict[int, tuple[str, str]]) -> dict[int, tuple[str, str]]:
    """Sort out the columns that say something else about a well, or about a top that has a column of its own."""
    measured = {name: column for column, (name, kind) in columns.items() if kind == "md"}
    kept = {}
    for column, (name, kind) in columns.items():
        stem = re.sub(r"[ _]+[^ _]+$", "", name)
        of_a_top = stem != name and stem in measured
        if of_a_top and kind == "elevation":  # as Marl A Struct, all negative
            name = stem
        elif of_a_top and kind == "md" and _size(table, column) < _size(table, measured[stem]) / _MUCH_SMALLER:
            continue  # as Marl A Sw
        elif _NO_DEPTH.search(table.headings[column].text):
            continue
        kept[column] = name, kind
    if others := [table.headings[column].text for column in columns if column not in kept]:
        table.source.report("column not read", f"{listed(others, 12)}: not taken for the depths of tops", "note")
    return kept


def _size(table: Table, column: int) -> float:
    values = table.parse(column)[0]
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or np.nan


def _is_negative(values: Array) -> bool:
    return bool((values < 0).sum() > (values > 0).sum())


def _holds_depths(table: Table, column: int) -> bool:
    values, unread = table.parse(column)
    word = table.cell(unread.argmax(), column) if unread.any() else ""
    return bool(np.isfinite(values).any() or ABSENT.fullmatch(word) or CUT_OUT.fullmatch(word))


def _picked(table: Table, rows: pd.DataFrame, columns: dict[int, tuple[str, str]], headed: str) -> pd.DataFrame:
    """Return the picks, without the empty cells. ``headed`` is top or well, and ``rows`` names the other."""
    if not columns:
        raise table.source.refusal("it has no column of depths; head the columns well, top and md")
    parts: dict[str, pd.DataFrame] = {}
    for column, (name, kind) in columns.items():
        role = f"{kind} of {name}" if headed == "top" else f"{kind} in {name}"
        depths, words = depths_and_words(table, table.use(role, column))
        part = parts.setdefault(name, rows.assign(**{headed: name}, md=np.nan, tvdss=np.nan, tvd=np.nan, word=""))
        part["tvdss" if kind == "elevation" else kind] = -depths if kind == "elevation" else depths
        part["word"] = np.where(words == "", part["word"], words)
    table.source.report("wide tops table", f"read as one column for each {headed}: {listed(parts, 12)}", "note")
    frame = pd.concat(parts.values(), ignore_index=True)
    has_depth = frame[["md", "tvdss", "tvd"]].notna().any(axis=1).to_numpy()
    words = frame.pop("word").to_numpy(dtype=object)
    absent = absences(has_depth, words)
    frame = frame.assign(status=np.where(absent, "absent", "given"), qualifier=qualifiers(words))
    return frame[has_depth | absent]
