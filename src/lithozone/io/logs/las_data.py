"""Cutting a LAS data section into cells, so that no value can slip into another curve."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lithozone.io.source import Source
from lithozone.io.tables.cells import matching
from lithozone.io.tables.sheets import split_line
from lithozone.model import Array

from .las_header import LasSection

_WORD = re.compile(r""""([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+)""")
_TIMESTAMP = re.compile(r"(?<!\S)(\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4} +\d\d?:\d\d\S*(?: [AP]M)?)")
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_TOUCHING = re.compile(rf"(?:{_NUMBER}|\*++)(?:(?=-){_NUMBER}|\*++|(?<=\*){_NUMBER})+")
# A quote opens a text only at the start of a value, and closes it only at the end: 2" is two inches.
_ROW = re.compile(r"""(?m)^(?:(?<![^\s,;])"(?:[^"]|""){0,5000}+"(?![^\s,;])|.)++""")
_BLOCK_BYTES = 1 << 22
_DELIMITERS = {"COMMA": ",", "TAB": "\t", "SEMICOLON": ";"}


def plain_columns(section: LasSection, width: int) -> tuple[list[Array], Array] | None:
    """Return the columns and the rows' lines in one pass, if every row is ``width`` numbers with one mark between.

    Any other section gives None, and is left to ``read_cells``.
    """
    first_row = section.body[1 : section.body.find("\n", 1)]
    separator = next((mark for mark in " \t," if first_row.count(mark) == width - 1), None)
    if separator is None or section.body.find("\n") != 0:
        return None
    names = [str(place) for place in range(width)]
    data = section.body.encode()
    blank_end = len(data[-1000:]) - len(data[-1000:].rstrip())
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[1 : len(data) - blank_end],
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=separator, quote_char=False, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.float64()), null_values=[]),
        )
    except pa.ArrowInvalid:
        return None
    columns = [np.concatenate([chunk.to_numpy() for chunk in column.chunks]) for column in table.columns]
    if any(np.isinf(values).any() for values in columns):
        return None
    return columns, section.line + 1 + np.arange(len(table))


def read_cells(
    source: Source, section: LasSection, width: int, delimiter: str, wrapped: bool
) -> tuple[pa.Array, Array]:
    """Return a section's cells row after row, ``width`` to a row, and the line on which each row starts."""
    lines = pc.split_pattern(pa.array([section.body], pa.large_string()), "\n").values
    trimmed = pc.ascii_trim_whitespace(lines)
    kept = pc.binary_length(trimmed).to_numpy() > 0
    if "#" in section.body:
        kept &= ~pc.starts_with(trimmed, "#").to_numpy(zero_copy_only=False)
    places = np.flatnonzero(kept)
    if not places.size:
        raise source.refusal("the data section has no rows", section.line)
    numbers = places + section.line
    separator = _separator(lines[int(places[0])].as_py(), width, _DELIMITERS.get(delimiter.upper()))
    if separator:
        rows = pc.split_pattern(lines.take(places), separator)
    else:
        unbroken = places[-1] - places[0] + 1 == len(places)  # then the rows need no copying
        rows = pc.ascii_split_whitespace(trimmed.slice(places[0], len(places)) if unbroken else trimmed.take(places))
    counts = np.diff(rows.offsets.to_numpy())

    if wrapped and not (counts == width).all():
        doubtful = matching(lines.take(places), r"""\d-\.?\d|\*|["']""")
    else:
        wrapped, doubtful = False, counts != width
        if '"' in section.body or "'" in section.body:
            doubtful |= matching(lines.take(places), "[\"']")
    if doubtful.any():
        raw = lines.take(places).to_pylist()
        edges = _column_edges([raw[row] for row in np.flatnonzero(~doubtful)[:50]], width)
        mended = rows.to_pylist()
        for row in np.flatnonzero(doubtful):
            mended[row] = _careful_cells(raw[row], separator, None if wrapped else width, edges)
            if not wrapped and len(mended[row]) != width and row < len(raw) - 1:
                raise _ragged(source, len(mended[row]), width, numbers[row])
        rows = pa.array(mended, pa.list_(pa.large_string()))
        counts = np.diff(rows.offsets.to_numpy())
    cells = pc.ascii_trim_whitespace(rows.values) if separator else rows.values

    starts = _record_starts(source, counts, width, numbers) if wrapped else np.arange(len(counts))
    last = int(counts[starts[-1] :].sum())
    if last != width:
        if last > width or len(starts) == 1:
            raise _ragged(source, last, width, numbers[starts[-1]])
        message = f"the last row has {last} values, {width} expected, and was left out"
        source.report("truncated log", message, line=numbers[starts[-1]])
        starts = starts[:-1]
    return cells[: len(starts) * width], numbers[starts]


def join_quoted_lines(section: LasSection) -> LasSection:
    """Put a quoted text that runs over several lines on one, leaving empty lines so that rows keep their numbers."""

    def joined(row: re.Match[str]) -> str:
        return row[0].replace("\n", " ") + "\n" * row[0].count("\n")

    return section._replace(body=_ROW.sub(joined, section.body)) if '"' in section.body else section


def _ragged(source: Source, count: int, width: int, line: int) -> Exception:
    remedy = "mend the row, or the list of curves, so that no value lands in another curve"
    return source.refusal(f"{count} values, {width} expected; {remedy}", line)


def _separator(line: str, width: int, declared: str | None) -> str | None:
    """Return the character between values, or None for spaces. Files often declare one and use another."""
    if declared and declared in line and declared != "\t":
        return declared
    for separator in ("\t", ";", ","):
        cells = line.split(separator)
        if len(cells) == width > 1 and (declared == separator or not re.search(r"\d +-?\d", line)):
            return separator
    return None


def _careful_cells(line: str, separator: str | None, width: int | None, edges: list[int]) -> list[str]:
    """Cut a row that holds quotes, a date and time, or numbers that touch. ``width`` is None for a wrapped one."""
    if separator:
        cells = split_line(line, separator)
        if width and len(cells) > width and not "".join(cells[width:]).strip():
            return cells[:width]
        if separator != "\t" or len(cells) == width:
            return cells
    cells = _words(line)
    if len(cells) == width:
        return cells
    if width and len(cells) > width:
        joined = _words(_TIMESTAMP.sub(r'"\1"', line))
        return joined if len(joined) == width else cells
    if edges and len(line.rstrip()) == edges[-1]:
        fixed = [line[start:end].strip() for start, end in zip([0, *edges], edges, strict=False)]
        if all(re.fullmatch(rf"{_NUMBER}|\*+", cell) for cell in fixed) and _aligned(line, edges):
            return fixed
    parts = [re.findall(rf"{_NUMBER}|\*+", cell) if _touching(cell) else [cell] for cell in cells]
    parted = [part for cell in parts for part in cell]
    if width and len(parted) < width and [cell[0] for cell in parted if cell].count("*") == 1:
        # One run of stars is as many overflowed values as the row lacks.
        place = next(place for place, cell in enumerate(parted) if cell[:1] == "*")
        if len(parted[place]) >= 6 * (width - len(parted) + 1):
            parted[place:place] = ["*"] * (width - len(parted))
    return parted if width in (None, len(parted)) else cells


def _touching(cell: str) -> bool:
    return len(cell) < 2000 and bool(_TOUCHING.fullmatch(cell)) and not re.fullmatch(r"\d{1,4}-\d\d?-\d{1,4}", cell)


def _words(line: str) -> list[str]:
    return ["".join(groups) for groups in _WORD.findall(line)]


def _aligned(line: str, edges: list[int]) -> bool:
    return all(word.end() in edges for word in re.finditer(r"\S+", line))


def _column_edges(lines: list[str], width: int) -> list[int]:
    """Return where each column ends, if the good rows are of fixed width."""
    layouts = {tuple(word.end() for word in re.finditer(r"\S+", line)) for line in lines}
    edges = list(layouts.pop()) if len(layouts) == 1 else []
    return edges if len(edges) == width else []


def _record_starts(source: Source, counts: Array, width: int, numbers: Array) -> Array:
    """Return the rows of text on which wrapped records start, refusing a record that is short or long."""
    ends = np.cumsum(counts)
    starts = np.flatnonzero((ends - counts) % width == 0)
    wrong = (ends - counts) // width != (ends - 1) // width
    if counts[0] == 1:  # the usual layout, with each depth alone on its line
        wrong[starts] |= counts[starts] != 1
    if wrong.any():
        start = starts[max(np.searchsorted(starts, wrong.argmax()) - 1, 0)]
        problem = f"the wrapped record that starts here or next does not hold {width} values"
        raise source.refusal(f"{problem}; mend it, so that no value lands in another curve", numbers[start])
    return starts
