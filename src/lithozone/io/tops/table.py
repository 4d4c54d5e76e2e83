"""Reading a file of tops, and the usual layout of one row for each pick."""

import re

import numpy as np
import pandas as pd

from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import one_or_each, read_tables
from lithozone.io.tables.rows import Rows, in_degrees, start_frame
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import is_plain_depth, titled_depth
from lithozone.model import Array

from .headless import IsWell, headless_table
from .remarks import absences, depths_and_words, is_our_export, origins, qualifiers
from .rows import checked_rows
from .uncertainty import uncertainties
from .wide import cornerless_tables, is_transposed, is_wide, transposed_tops, wide_tops

_NAMES = ("top", "tops", *h.TOP_NAME, "zone", "zonename", "name", "unitname", "unit", "stratigraphy", "member", "group")
_NAMES += ("rockunit", "stratunitid", "formationpicked", "event", "seam", "bed", "interval", "reservoir", "geology")
_DEPTHS = (*h.TOP_DEPTH, *h.MD)
_INTERPRETER = ("interpreter", "interp", "intrp", "author", "picker", "pickedby", "source")
_QUALIFIER = ("qualifier", "qlf", "qual", "pickqualifier", "topqualifier", "stringqualifier")
_OBSERVATION = ("obs", "obsno", "observation", "observationnumber")  # counts the crossings of a repeated top
_LEVEL = re.compile(r"(?i)(super|sub)?group|formation|member|bed|gp|fm|mbr?")

#: The kind of depth that a word stands for in a column such as Depth Type, beside the words that head such depths.
_DEPTH_TYPES = {**dict.fromkeys(["measured", "kb", "rkb", "rt", "df"], "md"), "msl": "tvdss"}
_NEED_A_HEADING = {"ss", "msl", "z", "kb", "rkb", "rt", "df"}  # SS is also sandstone, and KB may be an elevation's
_ABOUT_DEPTH = re.compile("(depth|top|pick)?(ref(erence)?|datum|domain)|depth.+")


def is_long(keys: set[str]) -> bool:
    named = keys.intersection(_NAMES)
    return bool(named) and (h.has(keys, (*_DEPTHS, *h.VERTICAL)) or ("top" in keys and len(named - {"unit"}) > 1))


def read_tops(source: Source, is_well: IsWell = lambda _: False) -> list[Rows]:
    """Return the tops in a file. ``is_well`` helps to tell the columns apart where they have no headings."""
    if tables := read_tables(source, is_long):
        return [long_tops(table) for table in one_or_each(tables)]
    if table := headless_table(source, is_well):
        return [long_tops(table)]
    # Whatever its corner says, a grid whose headings are the field's wells has a column for each well.
    tables = read_tables(source, lambda keys: sum(map(is_well, keys)) > 1)
    if tables and not any(map(is_well, tables[0].text(0)[:100])):
        return [transposed_tops(table) for table in one_or_each(tables)]
    for is_header, read in ((is_wide, wide_tops), (is_transposed, transposed_tops)):
        if tables := read_tables(source, is_header):
            return [read(table) for table in one_or_each(tables)]
    if tables := cornerless_tables(source):
        return [transposed_tops(table) for table in one_or_each(tables)]
    raise source.refusal(
        "no row of headings has a top's name and its depth; head the columns well, top and md, "
        "or give a column of wells and a column for each top, or name the columns under [columns.tops]"
    )


def long_tops(table: Table) -> Rows:
    """Read a table with one row for each pick."""
    name, depth = _name_and_depth(table)
    well = table.find(h.WELL, ("name",) if table.headings[name].key != "name" else ())
    frame = start_frame(table, well, top=table.text(table.use("top", name)))
    written, words = depths_and_words(table, depth)
    depths = _by_kind(table, depth, written)
    columns = [depth]
    for kind, synonyms in (("tvdss", (*h.TVDSS, *h.ELEVATION)), ("tvd", h.TVD)):
        column = table.find(synonyms)
        if column is None or _is_of_the_head(table, column, frame["well"], written):
            continue
        values, more_words = depths_and_words(table, column)
        upward = table.headings[column].key in h.ELEVATION
        table.use("elevation" if upward else kind, column)
        own, usual = table.headings[column].length, None if depth is None else table.headings[depth].length
        if own and usual:
            values *= own.metres / usual.metres
        else:
            columns.append(column)
        depths[kind] = np.where(np.isnan(values), depths[kind], -values if upward else values)
        words = more_words if depth is None and kind == "tvdss" else words
    if columns == [None]:
        raise table.source.refusal("no column holds the tops' depths; add one headed md")

    status_column = table.take("status", ("status", "pickstatus"))
    status = table.lowered(status_column)
    remarks = [table.text(table.take("qualifier", _QUALIFIER)), table.text(status_column), words]
    remarks[0][remarks[0] == "UNDEF"] = ""
    interpreter = table.text(table.take("interpreter", _INTERPRETER))
    interpreter[interpreter == "UNDEF"] = ""  # as RMS writes an empty cell
    origin = origins(table, status, interpreter)
    absent = absences(pd.DataFrame(depths).notna().any(axis=1).to_numpy(), *remarks)
    frame = frame.assign(
        **depths,
        **uncertainties(table, depth),
        **_types_and_levels(table),
        status=np.where(absent, "absent", "given"),
        qualifier=qualifiers(*remarks),
        interpreter=interpreter,
        observation=table.text(table.take("observation", _OBSERVATION)),
        origin=origin,
        computed=is_our_export(table, origin),
    )
    frame["observation"] = frame["observation"].replace(["-999", "UNDEF"], "")
    frame = _with_positions(table, frame)
    return checked_rows(table, frame[~np.isin(status, ["above_log", "below_log", "no_data"])], *columns)


def _name_and_depth(table: Table) -> tuple[int, int | None]:
    """Return the columns of the top's name and its depth. Either may be headed Top."""
    names = tuple(key for key in _NAMES if key != "unit" or table.unit_column is None)
    depth, top = table.find(("md",), _DEPTHS), table.find(("top",))
    named_otherwise = top is not None and not table.headings[top].stated and table.find(names[1:]) is not None
    if depth is None and top is not None and named_otherwise and np.isfinite(table.parse(top)[0]).any():
        depth, names = top, names[1:]  # as in Formation, Top, Base
    name = table.find(names)
    if name is None or (table.text(name) == "").all():
        raise table.source.refusal("no column holds the tops' names; add one headed top")
    return name, depth


def _by_kind(table: Table, column: int | None, values: Array) -> dict[str, Array]:
    """Sort a column's depths into md, tvdss and tvd. A plain heading leaves it to the rest of the table to say."""
    kinds = np.full(len(table), "md", dtype=object)
    if column is not None:
        heading = table.headings[column]
        role = "md"
        if is_plain_depth(heading):
            if (typed := _depth_type_column(table)) is not None:
                kinds = np.array([_depth_type(word) or "md" for word in table.lowered(typed)], dtype=object)
                role = "depth"
            elif table.find(h.VERTICAL) is None:
                role = kinds[:] = _implied_kind(table, heading, values)
        table.use(role, column)
    values = np.where(kinds == "elevation", -values, values)
    kinds[kinds == "elevation"] = "tvdss"
    return {kind: np.where(kinds == kind, values, np.nan) for kind in ("md", "tvdss", "tvd")}


def _depth_type_column(table: Table) -> int | None:
    """Return the first unread column that holds nothing but kinds of depth, such as MD and TVD SS."""
    for column, heading in enumerate(table.headings):
        if column in table.taken or heading.stated or not all(map(_may_be_type, table.columns[column][:3].to_pylist())):
            continue
        words = set(table.lowered(column)) - {""}
        plain = _ABOUT_DEPTH.fullmatch(heading.key) or words.isdisjoint(_NEED_A_HEADING)
        if words and plain and all(map(_depth_type, words)):
            return table.use("depth type", column)
    return None


def _may_be_type(cell: object) -> bool:
    return not cell or bool(_depth_type(str(cell)))


def _depth_type(words: str) -> str:
    key = h.heading(words).key
    return _DEPTH_TYPES.get(key) or h.depth_kind(key)


def _implied_kind(table: Table, heading: h.Heading, values: Array) -> str:
    """Return the kind of depth that the title or the values give to a plain heading, such as Depth."""
    kind = titled_depth(table)
    cause = "its title says so"
    if kind == "md" and (values < 0).sum() > 4 * (values > 0).sum():
        kind, cause = "elevation", "its values are negative"
    if kind != "md":
        remedy = f'for measured depths, set md = "{heading.text}" under [columns.tops]'
        table.source.report("vertical depths", f"{heading.text} was read as {kind}, since {cause}; {remedy}")
    return kind


def _is_of_the_head(table: Table, column: int, wells: pd.Series, md: Array) -> bool:
    """Say whether an elevation is the well head's, repeated on every row, and not each pick's."""
    heading = table.headings[column]
    if heading.stated or heading.key not in h.ELEVATION or not np.isfinite(md).any():
        return False
    values = table.parse(column)[0]
    varies = _varies_in_a_well(wells, md, values)
    # With one pick to a well, nothing shows which it is; a plain Elevation above sea level is usually the head's.
    likely = heading.key in ("elevation", "elev") and (values > 0).sum() > (values < 0).sum()
    if varies or (varies is None and not likely):
        return False
    table.source.report(
        "column not read", f"{heading.text} was taken as that of the well's head, not of each top", "note"
    )
    return True


def _varies_in_a_well(wells: pd.Series, depths: Array, values: Array) -> bool | None:
    """Say whether any well has different values, or None if no well has them beside different depths."""
    known = pd.DataFrame({"well": wells, "depth": depths, "value": values}).dropna().groupby("well", sort=False)
    ranges = known.max() - known.min()
    return bool((ranges["value"] > 0).any()) if (ranges["depth"] > 0).any() else None


def _types_and_levels(table: Table) -> dict[str, Array]:
    kind = table.find(("type", "toptype", "surfacetype", "picktype"))
    types = table.lowered(None if kind in table.taken else table.use("type", kind))
    levels = table.lowered(table.take("level", ("level", "lsulevel", "rank")))
    if (levels == "").all() and any(map(_LEVEL.fullmatch, set(types))):
        levels = np.array([text if _LEVEL.fullmatch(text) else "" for text in types], dtype=object)
    return {"type": types, "level": levels}


def _with_positions(table: Table, frame: pd.DataFrame) -> pd.DataFrame:
    """Add each pick's easting and northing, in metres."""
    east, north = table.find(h.EASTING), table.find(h.NORTHING)
    if east is None or north is None:
        return frame
    (easting, _), (northing, _) = table.parse(east), table.parse(north)
    if not np.isfinite(easting + northing).any() or in_degrees(table.headings[east], easting, northing):
        return frame
    easting, northing = table.numbers(table.use("easting", east)), table.numbers(table.use("northing", north))
    empty = np.isnan(easting + northing) | ((easting == 0) & (northing == 0))
    scale = np.where(empty, np.nan, (table.xy_unit(east) or table.source.settings.map_unit).metres)
    depths = frame["md"].fillna(frame["tvdss"]).to_numpy()
    at_head = bool(re.search("surf|head|^sh", table.headings[east].key))
    moves = [_varies_in_a_well(frame["well"], depths, values * scale) for values in (easting, northing)]
    at_head = at_head or moves == [False, False]
    return frame.assign(easting=easting * scale, northing=northing * scale, at_head=at_head)
