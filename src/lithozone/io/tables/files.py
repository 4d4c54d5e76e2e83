"""Reading a file's tables, without the rows that are not data."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.io import limits
from lithozone.io.measures import length_unit, number
from lithozone.io.names import listed
from lithozone.io.source import Source

from . import headings as h
from .cells import as_text, matching
from .sheets import WORKBOOKS, IsHeader, Sheet, comment_rows
from .table import Table
from .text_layouts import text_sheet
from .workbooks import parquet_sheets, workbook_sheets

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
    # A row of units can change what a heading means, as m TVD does under Depth.
    tables = [table for table in tables if is_header({heading.key for heading in table.headings} - {""})]
    if tables and not any(map(len, tables)):
        raise source.refusal("it has a header but no rows of data")
    for table in tables[:1]:
        _check_stated(table)
    return [table for table in tables if len(table)]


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


def _check_stated(table: Table) -> None:
    """Refuse a table that lacks a heading which the settings name. In a folder of files, only some may have it."""
    source = table.source
    present = {text.casefold() for heading in table.headings for text in (heading.text, heading.name)}
    places = [source.path.name, source.label] + ([] if "/" in source.label else [source.part])
    for named, role in source.settings.column_roles(*places).items():
        if named not in present and role != "ignore" and not named.isdigit():
            headings = listed((heading.text for heading in table.headings), 20)
            raise source.refusal(f"[columns] gives {named!r} for {role}, but its headings are {headings}; correct it")


def read_sheets(source: Source, is_header: IsHeader, headers_only: bool = False) -> list[Sheet]:
    """Return each sheet of the file that has the wanted header. With ``headers_only``, rows may be left out."""
    source.check_size()
    roles = stated_roles(source)

    def wanted(cells: Sequence[str]) -> bool:
        labels = {cell.rstrip().endswith(":") for cell in cells if cell.strip()}
        if len(labels) > 1:  # a title line, such as Well: A-1
            return False
        return is_header({h.restated(h.heading(cell), roles).key for cell in cells[: limits.CURVES]} - {""})

    suffix = source.path.suffix.lower()
    if suffix == ".parquet":
        return parquet_sheets(source, wanted)
    if suffix in WORKBOOKS:
        return list(workbook_sheets(source, wanted))
    text = source.text()
    text = text[: text.find("\n", 500_000)] if headers_only and "\n" in text[500_000:] else text
    sheet = text_sheet(source, text, wanted)
    return [sheet] if sheet else []


def stated_roles(source: Source) -> dict[str, str]:
    """Return the roles that the settings give to this file's headings."""
    return source.settings.column_roles(source.part, source.path.name, source.label)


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
    well = named[1].strip().strip("'") if named else ""
    roles = stated_roles(source)
    headings = [h.restated(h.heading(text), roles) for text in sheet.header]
    table = Table(source, headings, columns, sheet.lines, sheet.title, well, sheet.separator, sheet.has_quotes)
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
        pairs = zip(sheet.header, first, strict=True)
        headings = [h.restated(h.heading(text, unit.strip("-")), roles) for text, unit in pairs]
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
