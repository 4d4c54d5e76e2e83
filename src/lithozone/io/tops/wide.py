"""Reading tops laid out as a grid: a column for each top, or a column for each well."""

import re

import numpy as np
import pandas as pd

from lithozone.io.names import listed
from lithozone.io.tables import headings as h
from lithozone.io.tables.rows import Rows, start_frame
from lithozone.io.tables.table import Table
from lithozone.model import Array

from .remarks import ABSENT, CUT_OUT, absences, depths_and_words, qualifiers
from .rows import checked_rows

_DEPTHS = {*h.TOP_DEPTH, *h.MD, *h.TVDSS, *h.ELEVATION, *h.TVD} - {"elevation", "elev"}  # here, those are the head's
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


def wide_tops(table: Table) -> Rows:
    wells = start_frame(table, table.find(h.WELL, ("name",)))
    if 2 * wells["well"].nunique() <= len(wells):
        raise table.source.refusal("its wells repeat, but no columns are headed top and md; head them so")
    picks: dict[str, pd.DataFrame] = {}
    columns = _depth_columns(table)
    for column, (name, kind) in columns.items():
        depths, words = depths_and_words(table, table.use(f"{kind} of {name}", column))
        of_top = picks.setdefault(name, wells.assign(top=name, md=np.nan, tvdss=np.nan, tvd=np.nan, word=""))
        of_top["tvdss" if kind == "elevation" else kind] = -depths if kind == "elevation" else depths
        of_top["word"] = np.where(words == "", of_top["word"], words)
    frame = _picked(table, list(picks.values()))
    table.source.report("wide tops table", f"read as one column for each top: {listed(picks, 12)}", "note")
    rows = checked_rows(table, frame.sort_values("line", kind="stable"), *columns, wide=True)
    rows.frame = rows.frame.sort_values(["line", "md"], kind="stable")
    return rows


def transposed_tops(table: Table) -> Rows:
    names = table.text(table.use("top", table.find(_NAMES) or 0))
    tops = pd.DataFrame({"uwi": "", "top": names, "line": table.lines})
    parts = []
    columns = _depth_columns(table)
    for column, (well, kind) in columns.items():
        depths, words = depths_and_words(table, table.use(f"{kind} in {well}", column))
        depth = {"tvdss": -depths} if kind == "elevation" else {kind: depths}
        parts.append(tops.assign(well=well, md=np.nan, tvdss=np.nan, tvd=np.nan, word=words).assign(**depth))
    frame = _picked(table, parts)
    table.source.report("wide tops table", f"read as one column for each well: {listed(frame['well'], 12)}", "note")
    return checked_rows(table, frame, *columns, wide=True)


def _depth_columns(table: Table) -> dict[int, tuple[str, str]]:
    """Return the name, and the kind of depth, that each column of depths is headed with."""
    split = {}
    for column, heading in enumerate(table.headings):
        if heading.key not in _NOT_TOPS and column not in table.taken and _holds_depths(table, column):
            text = _KIND_FIRST.sub(r"\2 \1", heading.text)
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


def _is_negative(values: Array) -> bool:
    return bool((values < 0).sum() > (values > 0).sum())


def _holds_depths(table: Table, column: int) -> bool:
    values, unread = table.parse(column)
    word = table.cell(unread.argmax(), column) if unread.any() else ""
    return bool(np.isfinite(values).any() or ABSENT.fullmatch(word) or CUT_OUT.fullmatch(word))


def _picked(table: Table, parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Join the columns' picks, without the empty cells."""
    if not parts:
        raise table.source.refusal("it has no column of depths; head the columns well, top and md")
    frame = pd.concat(parts, ignore_index=True)
    has_depth = frame[["md", "tvdss", "tvd"]].notna().any(axis=1).to_numpy()
    words = frame.pop("word").to_numpy(dtype=object)
    absent = absences(has_depth, words)
    frame = frame.assign(status=np.where(absent, "absent", "given"), qualifier=qualifiers(words))
    return frame[has_depth | absent]
