"""A table of any format, with its columns found by their synonyms and its units gathered."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.model import Array

from . import headings as h
from .cells import NULLS, AmbiguousNumber, as_text, decimal_mark, matching, to_names, to_numbers
from .measures import Length, length_unit, number
from .names import listed, well_key
from .sheets import IsHeader, Sheet, comment_rows, read_sheets
from .source import Source

_UNIT = r"[\s:=,;(\[\"]+(m|metres?|meters?|ft|feet|ftus)\b"
_DEPTH_UNIT = re.compile(rf"(?im)(?:depth[ _]*units?|^\W*units?(?: in depth)?|\bdepths?\b[^\n]{{0,30}}?\bin){_UNIT}")
_XY_UNIT = re.compile(rf"(?i)(?:unit in x and y direction|x-coordinate: *[-\d.]+|xy units?){_UNIT}")
_WELL_NAME = re.compile(r"(?im)^[#\s\"]*well(?:bore)?(?:[ _]?name)?[ \t]*[:=,;\t][ \t,;\"]*([^\n,;\t\"]+)")
_NAME_KEYS = (*h.WELL, *h.UWI, *h.TOP_NAME, *h.FACIES, "name", "top", "zone", "file", "parent")
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?([a-zA-Z]+)")
_DATE = re.compile(r"(19|20)\d\d-[01]\d-[0-3]\d|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|average|mean|count):?")


@dataclass(frozen=True, eq=False)
class Table:
    """Headings and the cells below them. ``well`` is the well that the title or the sheet names, if any."""

    source: Source
    headings: list[h.Heading]
    columns: list[pa.Array]
    lines: Array
    title: str = ""
    well: str = ""
    separator: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, *synonyms: tuple[str, ...]) -> int | None:
        """Return the column under the most preferred of the synonyms, refusing two that contradict each other."""
        for key in (key for choices in synonyms for key in choices):
            found = [place for place, heading in enumerate(self.headings) if heading.key == key]
            if not found:
                continue
            first = self.headings[found[0]]
            for other in found[1:]:
                if self.headings[other].unit == first.unit and self.columns[other] != self.columns[found[0]]:
                    raise self.source.refusal(f"two columns are headed {first.text}, and they differ; remove one")
            return found[0]
        return None

    def text(self, column: int | None) -> Array:
        """Return a column as cleaned text; a column that the table lacks is empty."""
        if column is None:
            return np.full(len(self), "", dtype=object)
        places, names = to_names(self.columns[column])
        return np.array(names, dtype=object)[places]

    def cell(self, row: int, column: int) -> str:
        return str(self.columns[column][int(row)].as_py())[:60]

    def parse(self, column: int) -> tuple[Array, Array]:
        """Return a column as numbers, and a mask of the cells that hold something else."""
        stated = self.source.settings.decimal
        try:
            return to_numbers(self.columns[column], stated or self._decimal_mark, certain=bool(stated))
        except AmbiguousNumber as doubt:
            raise self._ambiguous(doubt.row, column) from None

    def numbers(self, column: int | None, strict: bool = False) -> Array:
        """Return a column as numbers with NaN for no value. Other text is reported or, if ``strict``, refused."""
        if column is None:
            return np.full(len(self), np.nan)
        values, unread = self.parse(column)
        self.report_unread(column, unread, strict or (unread.any() and np.isnan(values).all()))
        values[np.isin(values, NULLS)] = np.nan
        if self.separator == ";" and not self._decimal_mark and not self.source.settings.decimal:
            dotted = [row for row, cell in enumerate(self.columns[column].to_pylist()) if "." in cell]
            if dotted and all(re.fullmatch(r"[1-9]\.\d{3}", self.cell(row, column)) for row in dotted):
                raise self._ambiguous(dotted[0], column)
        return values

    def report_unread(self, column: int, unread: Array, refuse: bool = False) -> None:
        rows = np.flatnonzero(unread)
        if rows.size:
            problem = f"{self.headings[column].text} holds {self.cell(rows[0], column)!r}, which is not a number"
            if refuse:
                raise self.source.refusal(f"{problem}; correct it", self.lines[rows[0]])
            more = f", as on lines {listed(self.lines[rows[1:]])}" if rows.size > 1 else ""
            self.source.report("not a number", f"{problem}{more}; taken as missing", line=self.lines[rows[0]])

    def rows(self, kept: Array) -> "Table":
        if kept.dtype == bool and kept.all():
            return self
        places = np.flatnonzero(kept) if kept.dtype == bool else kept
        return replace(self, columns=[column.take(places) for column in self.columns], lines=self.lines[places])

    @cached_property
    def unit_column(self) -> int | None:
        """The column of depth units. A column headed Unit may as well hold the names of rock units."""
        column = self.find(h.UNIT)
        return column if column is not None and all(map(length_unit, set(self.text(column)) - {""})) else None

    def depth_unit(self, *columns: int | None) -> Length | None:
        """Return the one unit that the settings, these columns' headings, a column of units or the title give."""
        if forced := self.source.forced_unit:
            return forced
        written = [self.headings[column].unit for column in columns if column is not None]
        if "s" in written or "ms" in written:
            raise self.source.refusal("its depths are headed as times; export it against measured depth")
        written += sorted(set(self.text(self.unit_column)))
        written += [] if any(map(length_unit, written)) else _DEPTH_UNIT.findall(self.title)
        stated = {length: text for text in written if (length := length_unit(text))}
        if len({length.unit for length in stated}) > 1:
            raise self.source.refusal(
                f"its depths are said to be in both {' and '.join(stated.values())}, but a table has one depth unit; "
                f"correct it, or {self.source.unit_remedy}"
            )
        return next(iter(stated), self.source.default_unit)

    def xy_unit(self, column: int | None) -> Length | None:
        """Return the unit of map coordinates, where the heading, the title or the settings give it."""
        titled = _XY_UNIT.search(self.title)
        headed = None if column is None else self.headings[column].length
        return headed or length_unit(titled[1] if titled else self.source.settings.units.get("xy", ""))

    def wells(self, column: int | None = None) -> tuple[Array, Array]:
        """Return each row's well and UWI. Both are empty where the table has no column for them."""
        column, id_column = self.find(h.WELL) if column is None else column, self.find(h.UWI)
        names, ids = self._identifiers(column, True), self._identifiers(id_column, column is None)
        if column is None and id_column is None:
            return names, ids
        ids_of: dict[str, set[str]] = {}
        for name, uwi in set(zip(names, ids, strict=True)) if id_column is not None else ():
            ids_of.setdefault(name, set()).update([well_key(uwi)] if uwi else [])
        shared = sorted(name for name, seen in ids_of.items() if name and len(seen) > 1)
        if shared:
            self.source.report(
                "shared well name", f"{listed(shared)}: one name for several UWIs, which name them instead"
            )
        if ids_of:
            by_id = np.array([not name or len(ids_of[name]) > 1 for name in names], dtype=bool) & (ids != "")
            names = np.where(by_id, ids, names)
        if (names == "").all():
            raise self.source.refusal("its column of wells is empty; fill it in")
        return names, ids

    def wells_filled_down(self, column: int | None = None) -> tuple[Array, Array]:
        """Return ``wells``, carrying each name down the empty cells below it, as merged cells leave them."""
        names, ids = self.wells(column)
        blank = names == ""
        if blank.any() and not blank.all():
            if blank[0]:
                raise self.source.refusal("the first row names no well; fill it in", self.lines[0])
            message = f"{blank.sum()} rows name no well, and were given to the well above them"
            self.source.report("well filled down", message, line=self.lines[blank.argmax()])
            above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
            return names[above], ids[above]
        return names, ids

    def _identifiers(self, column: int | None, needed: bool) -> Array:
        if column is None:
            return self.text(None)
        places, names = to_names(self.columns[column])
        for place, name in enumerate(names):
            if re.fullmatch(r"\d([.,]\d+)?[eE]\+(09|[1-9]\d)", name):
                problem = f"{name} is an identifier that a spreadsheet has rounded"
                line = self.lines[(places == place).argmax()]
                if needed:
                    raise self.source.refusal(f"{problem}; format the column as text and export it again", line)
                self.source.report("rounded UWI", f"{problem}; the column was not used", line=line)
                return self.text(None)
        if dates := [name for name in names if _DATE.fullmatch(name)]:
            message = f"{listed(dates)}: a spreadsheet may have made dates of names; format the column as text"
            self.source.report("well named like a date", message)
        return np.array([re.sub(r"^(\d{9,})\.0$", r"\1", name) for name in names], dtype=object)[places]

    @cached_property
    def _decimal_mark(self) -> str | None:
        texts = (column[:300].to_pylist() for column in self.columns[:100] if pa.types.is_large_string(column.type))
        return decimal_mark("\n".join(cell for cells in texts for cell in cells))

    def _ambiguous(self, row: int, column: int) -> Exception:
        return self.source.refusal(
            f"{self.headings[column].text} holds {self.cell(row, column)}, whose mark may be decimal or not; "
            'remove thousands marks, or set decimal = "." or "," in lithozone.toml (for `convert`, --decimal)',
            self.lines[row],
        )


def read_tables(source: Source, is_header: IsHeader, whole_rows: bool = False) -> list[Table]:
    """Return each sheet with the wanted header. With ``whole_rows``, a row that is a cell short is refused."""
    sheets = read_sheets(source, is_header)
    tables = [to_table(source, sheet, whole_rows) for sheet in sheets]
    if len(sheets) > 1:
        tables = [replace(table, well=table.well or sheet.name) for table, sheet in zip(tables, sheets, strict=True)]
    if tables and not any(map(len, tables)):
        raise source.refusal("it has a header but no rows of data")
    return [table for table in tables if len(table)]


def to_table(source: Source, sheet: Sheet, whole_rows: bool = False) -> Table:
    """Strip a sheet of all that is not data: empty and comment rows, units, repeated headers and totals."""
    for line, count in sheet.short_rows[:1]:
        problem = f"{count} values, {len(sheet.header)} expected"
        if whole_rows:
            raise source.refusal(f"{problem}; mark the missing value, so that the others keep their columns", line)
        source.report(
            "short row", f"{problem}, in {len(sheet.short_rows)} rows; the last were taken as empty", line=line
        )
    texts = [pa.types.is_large_string(column.type) for column in sheet.columns]
    columns = [
        pc.utf8_trim_whitespace(cells) if text else cells for cells, text in zip(sheet.columns, texts, strict=True)
    ]
    named = _WELL_NAME.search(sheet.title)
    headings = [h.heading(text) for text in sheet.header]
    table = Table(
        source, headings, columns, sheet.lines, sheet.title, named[1].strip() if named else "", sheet.separator
    )
    if not all(texts):
        return table

    filled, repeated = np.zeros(len(table), dtype=bool), np.ones(len(table), dtype=bool)
    for cells, text in zip(columns, sheet.header, strict=True):
        filled |= pc.binary_length(cells).to_numpy() > 0
        if repeated.any():
            repeated &= pc.equal(cells, text.strip()).to_numpy(zero_copy_only=False)
    comments = comment_rows(sheet)
    if comments.any():
        source.report("comment row", f"lines {listed(table.lines[comments])} begin with # and were skipped", "note")
    table = table.rows(filled & ~repeated & ~comments)
    if len(table) and _are_units(table, first := _row(table, 0)):
        headings = [h.heading(text, unit.strip("-")) for text, unit in zip(sheet.header, first, strict=True)]
        table = replace(table, headings=headings).rows(np.arange(1, len(table)))
    while len(table) > 1 and (label := _summary_label(_row(table, len(table) - 1))):
        source.report("row of totals", f"the row headed {label} was skipped", "note", table.lines[-1])
        table = table.rows(np.arange(len(table) - 1))
    return _units_to_headings(table)


def _units_to_headings(table: Table) -> Table:
    """Move a unit that every cell of a column repeats, as in 1000.5 m, to its heading."""
    headings, columns = list(table.headings), list(table.columns)
    for place, (heading, cells) in enumerate(zip(table.headings, table.columns, strict=True)):
        found = _WITH_UNIT.fullmatch(next(filter(None, cells[:5].to_pylist()), ""))
        if not found or not h.is_unit(found[1]) or (heading.key in _NAME_KEYS and heading.key != "top"):
            continue
        if matching(cells, rf"^(|[-+]?\d[\d.,]* ?{found[1]})$").all():
            if heading.length not in (None, length_unit(found[1])):
                raise table.source.refusal(f"{heading.text} holds values in {found[1]}; correct one", table.lines[0])
            headings[place] = replace(heading, unit=h.heading("x", found[1]).unit, bracket=found[1])
            columns[place] = pc.ascii_rtrim(cells, f"{found[1]} ")
    return replace(table, headings=headings, columns=columns)


def _row(table: Table, row: int) -> list[str]:
    return [as_text(column[row : row + 1])[0].as_py() for column in table.columns]


def _are_units(table: Table, cells: list[str]) -> bool:
    if any(np.isfinite(number(cell)) for cell in cells):
        return False
    keys = [heading.key for heading in table.headings]
    if any(
        h.is_unit(cell) and key not in (*h.UNIT, *h.WELL, *h.TOP_NAME, "top")
        for cell, key in zip(cells, keys, strict=True)
    ):
        return True
    if any(cell and key in _NAME_KEYS and cell[0] not in "-([" for cell, key in zip(cells, keys, strict=True)):
        return False
    return not any(re.search(r"\d[.,]\d|^\d", cell) for cell in cells)


def _summary_label(cells: list[str]) -> str:
    texts = [cell for cell in cells if cell and not re.fullmatch(r"[-\d.,\s]+", cell)]
    return texts[0] if len(texts) == 1 and _SUMMARY.fullmatch(texts[0]) else ""
