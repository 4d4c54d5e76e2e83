"""Cutting delimited text, Petrel's files, workbooks and Parquet into a header and columns of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lithozone.io import limits
from lithozone.io.source import Source
from lithozone.model import Array

from .cells import as_text
from .headings import heading

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".txt", ".dat", ".asc", ".ascii", ".prn", ".dev", ".parquet", *WORKBOOKS)

#: Says whether a row's keys make the header of the table that is wanted.
IsHeader = Callable[[set[str]], bool]

# A quote opens a text only at the start of a word: 54°08'53.2"N is one word.
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_COMMENT = re.compile(r"\s*(#(?!\d|N/A|REF!|VALUE!|DIV/0|NAME\?|NUM!)|```)")


@dataclass
class Sheet:
    """A header and the cells below it. ``lines`` numbers the rows as an editor does; ``title`` is the text above."""

    header: list[str]
    columns: list[pa.Array]
    lines: Array
    title: str = ""
    name: str = ""
    separator: str = ""
    short_rows: list[tuple[int, int]] = field(default_factory=list)  # line, and number of cells


def read_sheets(source: Source, is_header: IsHeader, headers_only: bool = False) -> list[Sheet]:
    """Return each sheet of the file that has the wanted header. With ``headers_only``, rows may be left out."""
    source.check_size()
    suffix = source.path.suffix.lower()
    if suffix == ".parquet":
        return _parquet(source, is_header)
    if suffix in WORKBOOKS:
        return list(_workbook(source, is_header))
    text = source.text()
    text = text[: text.find("\n", 500_000)] if headers_only and "\n" in text[500_000:] else text
    sheet = _petrel(source, text, is_header) if is_petrel(text) else _delimited(source, text, is_header)
    return [sheet] if sheet else []


def is_petrel(text: str) -> bool:
    return bool(re.search(r"(?im)^BEGIN HEADER[ \t]*$", text[:20_000]))


def words(line: str) -> list[str]:
    """Split a line at spaces, keeping quoted text whole."""
    return [quoted or bare for quoted, bare in _WORD.findall(line)] if '"' in line else line.split()


def split_line(line: str, separator: str) -> list[str]:
    """Return the cells of one line. The separator is a character, or two spaces for columns set apart by gaps."""
    if separator == " ":
        return words(line.lstrip("# "))
    if separator == "  ":
        return re.split(r"\s{2,}|\t", line.lstrip("# ").rstrip())
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def from_rows(source: Source, header: list[str], rows: Sequence[tuple[int, list[str]]], separator: str) -> Sheet:
    """Build a sheet from numbered rows, refusing any whose cells cannot be put under their headings."""
    width, kept, short = len(header), [], []
    if width > limits.CURVES:
        raise source.refusal(f"its {width:,} columns are past the limit of {limits.CURVES:,}; export fewer")
    for line, cells in rows:
        if len(cells) != width:
            filled = sum(bool(cell.strip()) for cell in cells)
            if not filled or _COMMENT.match(cells[0]):
                continue
            if any(cell.strip() for cell in cells[width:]) or (separator.startswith(" ") and len(cells) > 1):
                remedy = "put quotes round any value that holds the separator, and mark any that is missing"
                raise source.refusal(f"{len(cells)} values, {width} expected; {remedy}", line)
            if len(cells) < width and filled > 1:
                short.append((line, len(cells)))
            cells = (cells + [""] * width)[:width]
        kept.append((line, cells))
    columns = [pa.array([cells[place] for _, cells in kept], pa.large_string()) for place in range(width)]
    lines = np.array([line for line, _ in kept], dtype=int)
    return Sheet(header, columns, lines, separator=separator, short_rows=short)


def comment_rows(sheet: Sheet) -> Array:
    """Mark the rows that begin with a #, as a well named #1 or a spreadsheet's #N/A do not."""
    first = as_text(sheet.columns[0])
    marked = pc.or_(pc.starts_with(first, "#"), pc.starts_with(first, "`")).to_numpy(zero_copy_only=False)
    for row in np.flatnonzero(marked):
        marked[row] = bool(_COMMENT.match(first[row].as_py()))
    return marked


def _keys(cells: Sequence[str]) -> set[str]:
    labels = {cell.rstrip().endswith(":") for cell in cells if cell.strip()}
    if len(labels) > 1:  # a title line, such as Well: A-1
        return set()
    return {heading(cell).key for cell in cells[: limits.CURVES]} - {""}


def _delimited(source: Source, text: str, is_header: IsHeader) -> Sheet | None:
    """Find the header and the separator together: titles and decimal commas mislead any count of characters."""
    top = [line.rstrip("\n") for line in islice(io.StringIO(text[:2_000_000]), limits.TITLE_ROWS + 20)]
    found: list[tuple[bool, int, str, list[str]]] = []
    for place, line in enumerate(top[: limits.TITLE_ROWS]):
        if found and place > found[0][1] + 10:
            break
        below = [row for row in top[place + 1 : place + 20] if row.strip() and not _COMMENT.match(row)][:3]
        for separator in ("\t", ";", ",", "|", "  ", " "):
            cells = split_line(line, separator) if separator in line or separator == "," else []
            if not is_header(_keys(cells)):
                continue
            widths = [len(split_line(row, separator)) for row in below]
            aligned = not below or (set(widths) == {1} if len(cells) == 1 else len(cells) in widths[-2:])
            # Any sentence splits at spaces, so such a header must match the rows below it and lack other separators.
            if not separator.startswith(" ") or (aligned and not re.search("[,;|]", line + "".join(below[:1]))):
                found.append((not aligned, place, separator, cells))
                break
        if found and not found[-1][0]:
            break
    if not found:
        return None
    _, place, separator, header = min(found)
    body = "".join(text.split("\n", place + 1)[place + 1 :])
    sheet = _regular_body(header, body, place + 2, separator) or from_rows(
        source, header, _rows(source, body, place + 2, separator), separator
    )
    sheet.title = "\n".join(top[:place])
    return sheet


def _regular_body(header: list[str], body: str, first_line: int, separator: str) -> Sheet | None:
    """Read rows that all have the header's width and no quotes, many times faster than one by one."""
    if separator.startswith(" ") or '"' in body or len(header) > limits.CURVES:
        return None
    names = [str(place) for place in range(len(header))]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    columns = [column.combine_chunks() for column in table.columns]
    return Sheet(header, columns, first_line + np.arange(len(table)), separator=separator)


def _rows(source: Source, body: str, first_line: int, separator: str) -> list[tuple[int, list[str]]]:
    if separator.startswith(" "):
        numbered = enumerate(body.split("\n"), first_line)
        return [(number, split_line(line, separator)) for number, line in numbered if not _COMMENT.match(line)]
    reader = csv.reader(
        io.StringIO(re.sub(r'" +(?=[,;|\t\n])', '"', body)), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows, line = [], first_line
    try:
        for cells in reader:
            rows.append((line, cells))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise source.refusal(f"a quote that opens here is not closed properly ({error}); mend it", line) from error
    return rows


def _petrel(source: Source, text: str, is_header: IsHeader) -> Sheet | None:
    lines = text.split("\n")
    marks = [line.strip().upper() for line in lines[: limits.CURVES]]
    begin = marks.index("BEGIN HEADER") if "BEGIN HEADER" in marks else 0
    if "END HEADER" not in marks[begin:]:
        raise source.refusal("BEGIN HEADER has no END HEADER; export the file again", begin + 1)
    end = marks.index("END HEADER", begin)
    header = [line.strip() for line in lines[begin + 1 : end] if line.strip()]
    if not is_header(_keys(header)):
        return None
    rows = _rows(source, "\n".join(lines[end + 1 :]), end + 2, " ")
    for line, cells in rows:
        if len(cells) == 1 < len(header):
            raise source.refusal(f"1 value, {len(header)} expected; export the file again", line)
    sheet = from_rows(source, header, rows, " ")
    sheet.title = "\n".join(lines[:begin])
    return sheet


def _workbook(source: Source, is_header: IsHeader) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with source.open() as file, CalamineWorkbook.from_filelike(file) as book:
            shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
            pages = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in shown}
    except (CalamineError, OSError) as error:
        raise source.refusal(f"it is not a workbook that can be opened ({error}); save it again, or as CSV") from error
    for name, page in pages.items():
        if (page.total_height + 1) * (page.total_width + 1) > limits.WORKBOOK_CELLS:
            raise source.refusal(f"sheet {name} is past the limit of {limits.WORKBOOK_CELLS:,} cells; save it as CSV")
        rows = [[_cell_text(cell) for cell in row] for row in page.to_python(skip_empty_area=False)]
        for place, cells in enumerate(rows[: limits.TITLE_ROWS]):
            if is_header(_keys(cells)):
                sheet = from_rows(source, cells, list(enumerate(rows[place + 1 :], place + 2)), "")
                sheet.title, sheet.name = "\n".join(",".join(row) for row in rows[:place]), name
                yield sheet
                break


def _cell_text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e17 else str(cell)


def _parquet(source: Source, is_header: IsHeader) -> list[Sheet]:
    from pyarrow.parquet import ParquetFile

    try:
        with source.open() as stream, ParquetFile(stream) as file:
            rows, width = file.metadata.num_rows, file.metadata.num_columns
            if width > limits.CURVES or rows * width * 2 > limits.FILE_BYTES:
                raise source.refusal(f"its {rows:,} rows of {width:,} columns are past the limit; split it")
            if not is_header(_keys(file.schema_arrow.names)):
                return []
            table = file.read()
        flat = [(name, column.combine_chunks()) for name, column in zip(table.column_names, table.columns, strict=True)]
        flat = [(name, cells) for name, cells in flat if not pa.types.is_nested(cells.type) and name[:8] != "__index_"]
        columns = [cells if _is_numeric(cells.type) else as_text(cells) for _, cells in flat]
    except (pa.ArrowException, OSError) as error:
        raise source.refusal(f"it is not a Parquet file that can be opened ({error}); export it again") from error
    return [Sheet([name for name, _ in flat], columns, np.arange(rows) + 1)]


def _is_numeric(kind: pa.DataType) -> bool:
    return pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind)
