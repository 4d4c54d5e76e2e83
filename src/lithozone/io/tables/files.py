"""Reading a file's tables, without the rows that are not data."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.io.measures import length_unit, number
from lithozone.io.names import listed
from lithozone.io.source import Source

from . import headings as h
from .cells import as_text, matching
from .sheets import IsHeader, Sheet, comment_rows, read_sheets
from .table import Table

_WELL_NAME = re.compile(r"(?im)^[#\s\"]*well(?:bore)?(?:[ _]?name)?[ \t]*[:=,;\t][ \t,;\"]*([^\n,;\t\"]+)")
_NAME_KEYS = (*h.WELL, *h.UWI, *h.TOP_NAME, *h.FACIES, "name", "top", "zone", "file", "parent")
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?([a-zA-Z]+)")
_SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|average|mean|count):?")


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
