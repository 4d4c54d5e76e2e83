"""A header and columns of cells, and how lines and rows become one."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.io import limits
from lithozone.io.source import Source
from lithozone.model import Array

from . import headings as h
from .cells import as_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".txt", ".dat", ".asc", ".ascii", ".prn", ".dev", ".parquet", *WORKBOOKS)

#: Says whether a row's keys make the header of the table that is wanted.
IsHeader = Callable[[set[str]], bool]
#: Says the same of a row's cells.
Wanted = Callable[[Sequence[str]], bool]

# A quote opens a text only at the start of a word: 54°08'53.2"N is one word.
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
COMMENT = re.compile(r"\s*(#(?!\d|N/A|REF!|VALUE!|DIV/0|NAME\?|NUM!)|```)")


@dataclass
class Sheet:
    """A header and the cells below it. ``lines`` numbers the rows as an editor does; ``title`` is the text above."""

    header: list[str]
    columns: list[pa.Array]
    lines: Array
    title: str = ""
    name: str = ""
    separator: str = ""
    has_quotes: bool = True
    short_rows: list[tuple[int, int]] = field(default_factory=list)  # line, and number of cells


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
            if not filled or COMMENT.match(cells[0]):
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
        marked[row] = bool(COMMENT.match(first[row].as_py()))
    return marked


def stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Join two rows of headings, or return none if either holds a number and so is data."""
    if len(upper) != len(lower) or any(re.fullmatch(r"[-\d.,\s]*\d", cell) for cell in (*upper, *lower)):
        return []
    return [f"{first} {second}".strip() for first, second in zip(upper, lower, strict=True)]


def grouped(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Join two rows of headings of which the lower repeats a depth, and so means nothing alone; else return none.

    An upper heading runs on over the empty cells to its right, as a merged cell does: Marl A above MD and TVDSS.
    """
    if not stacked(upper, lower):  # rows of data are many, and need not be taken apart as headings
        return []
    depths = [key for cell in lower if h.depth_kind(key := h.heading(cell).key)]
    if len(depths) == len(set(depths)) or sum(bool(cell.strip()) for cell in upper) < 2:
        return []
    filled = list(upper)
    for place, cell in enumerate(lower):
        if place and not upper[place].strip() and h.depth_kind(h.heading(cell).key):
            filled[place] = filled[place - 1]
    return stacked(filled, lower)


def joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Join two rows of headings in whichever way they call for."""
    return grouped(upper, lower) or stacked(upper, lower)


def aligned_cells(upper: str, lower: str) -> tuple[list[str], list[str]]:
    """Cut two lines into the same columns, at each gap of two spaces that they have in common."""
    width = max(len(upper), len(lower))
    both = "".join(
        " " if (above + below).isspace() else "x"
        for above, below in zip(upper.ljust(width), lower.ljust(width), strict=True)
    )
    spans = [cell.span() for cell in re.finditer(r"x+(?: x+)*", both)]
    return [upper[start:end].strip() for start, end in spans], [lower[start:end].strip() for start, end in spans]
