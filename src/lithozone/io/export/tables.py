"""Writing tables as CSV, Excel and Parquet, with names that stay text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lithozone.model import InputError

from .atomic import replacing
from .ownership import overwriting

TABLE_FORMATS = {"csv": ".csv", "xlsx": ".xlsx", "parquet": ".parquet"}
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384


def choose_format(path: str | Path, wanted: str | None, formats: Mapping[str, str], what: str) -> str:
    """Return the format that was asked for or else the first with the path's extension, refusing a mismatch."""
    suffix = Path(path).suffix.lower()
    chosen = {"excel": "xlsx"}.get((wanted or "").lower(), (wanted or "").lower())
    chosen = chosen or next((name for name, extension in formats.items() if extension == suffix), "")
    if chosen not in formats:
        problem = (
            f"{what} cannot be written as {wanted}"
            if wanted
            else f"{path} has no extension that {what} are written with"
        )
        choices = ", ".join(f"{name} ({extension})" for name, extension in formats.items())
        raise InputError(f"{problem}; the formats are {choices}")
    if suffix != formats[chosen] and suffix in (".xlsx", ".parquet", ".las") and chosen != "intervals":
        raise InputError(f"{path} would not open as {chosen}; end its name with {formats[chosen]}")
    return chosen


def write_table(
    table: pd.DataFrame,
    path: str | Path,
    inputs: Iterable[Path] = (),
    format: str | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write a table, without its index, as CSV, Excel or Parquet by the path's extension.

    Text that a spreadsheet would run as a formula stays text. A file that is not lithozone's is replaced only with
    ``overwrite``, and one of ``inputs`` never is.
    """
    writer = {"csv": _write_csv, "xlsx": _write_excel, "parquet": _write_parquet}
    write = writer[choose_format(path, format, TABLE_FORMATS, "tables")]
    columns = pa.Table.from_arrays([arrow_column(column) for _, column in table.items()], list(map(str, table.columns)))
    with overwriting(overwrite), replacing(path, inputs) as scratch:
        write(columns, scratch)


def arrow_column(column: pd.Series) -> pa.Array:
    """Return a column as numbers, truth values or text, with nulls for what is missing."""
    column = column.astype(object) if isinstance(column.dtype, pd.CategoricalDtype) else column
    column = column.infer_objects() if column.dtype == object else column
    numeric = pd.api.types.is_numeric_dtype(column)
    cells = pa.array(
        column if numeric else column.astype("str"), None if numeric else pa.large_string(), from_pandas=True
    )
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _inert(text: str) -> str:
    """Put an apostrophe before text that would start a formula. Our readers take it off again."""
    return f"'{text}" if re.match(r"\s*'*[=+@-]", text) and not re.fullmatch(r"-[\d.]+", text) else text


def _write_csv(table: pa.Table, path: Path) -> None:
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(map(_inert, table.column_names))
    written = []
    for place, column in enumerate(table.columns):
        if pa.types.is_large_string(column.type):
            encoded = pc.dictionary_encode(column.combine_chunks())
            texts = [_inert(text) for text in encoded.dictionary.to_pylist()]
            table = table.set_column(place, str(place), pa.array(texts, pa.large_string()).take(encoded.indices))
            written += texts
    every = "".join(written)
    quoting = "needed" if re.search('[,"\r\n]', every) or table.num_columns == 1 else "none"
    with path.open("wb") as file:
        # Excel takes a file with no byte-order mark for the local code page.
        file.write(header.getvalue().encode("utf-8" if (every + header.getvalue()).isascii() else "utf-8-sig"))
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting))


def _write_excel(table: pa.Table, path: Path) -> None:
    from xlsxwriter.exceptions import FileCreateError

    if table.num_rows > _EXCEL_ROWS or table.num_columns > _EXCEL_COLUMNS:
        raise InputError(
            f"{table.num_rows:,} rows of {table.num_columns} columns do not fit a sheet; write .csv or .parquet"
        )
    try:
        path.write_bytes(_workbook(table))
    except FileCreateError as error:
        raise error.args[0] from None  # the system's own error, such as a full disk


def _workbook(table: pa.Table) -> bytes:
    from xlsxwriter import Workbook

    packed = io.BytesIO()
    with Workbook(packed, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        writers = []
        for place, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
            text = pa.types.is_large_string(column.type)
            longest = pc.max(pc.utf8_length(column)).as_py() or 0 if text else 10
            sheet.set_column(place, place, min(max(longest, len(name)), 40) + 2)
            sheet.write_string(0, place, name, bold)
            writers.append(sheet.write_string if text else sheet.write)
        for row, cells in enumerate(zip(*(column.to_pylist() for column in table.columns), strict=True), 1):
            for place, cell in enumerate(cells):
                if cell is not None and cell != "":
                    writers[place](row, place, cell)
    return packed.getvalue()


def _write_parquet(table: pa.Table, path: Path) -> None:
    from pyarrow import parquet

    parquet.write_table(table, path)
