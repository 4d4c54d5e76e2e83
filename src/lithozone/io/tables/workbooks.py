"""Finding the header and the cells in workbooks and Parquet."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from lithozone.io import limits
from lithozone.io.source import Source

from .cells import as_text
from .sheets import Sheet, Wanted, from_rows, grouped, joined


def workbook_sheets(source: Source, wanted: Wanted) -> Iterator[Sheet]:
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
        top = rows[: limits.TITLE_ROWS]
        on_two_rows = enumerate((joined(*pair) for pair in pairwise(top)), 1)
        in_groups = enumerate((grouped(*pair) for pair in pairwise(top)), 1)
        for place, cells in chain(in_groups, enumerate(top), on_two_rows):
            if wanted(cells):
                sheet = from_rows(source, cells, list(enumerate(rows[place + 1 :], place + 2)), "")
                sheet.title, sheet.name = "\n".join(",".join(row) for row in rows[:place]), name
                yield sheet
                break


def _cell_text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e17 else str(cell)


def parquet_sheets(source: Source, wanted: Wanted) -> list[Sheet]:
    from pyarrow.parquet import ParquetFile

    try:
        with source.open() as stream, ParquetFile(stream) as file:
            rows, width = file.metadata.num_rows, file.metadata.num_columns
            if width > limits.CURVES or rows * width * 2 > limits.FILE_BYTES:
                raise source.refusal(f"its {rows:,} rows of {width:,} columns are past the limit; split it")
            if not wanted(file.schema_arrow.names):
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
