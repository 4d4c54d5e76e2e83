"""Finding the header and the cells in text: delimited, fixed-width, or in Petrel's frame."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lithozone.io import limits
from lithozone.io.source import Source

from .sheets import COMMENT, Sheet, Wanted, aligned_cells, from_rows, grouped, joined, split_line

_RULER = re.compile(r"(?m)^ *[-=]{2,}( +[-=]+){2,} *$")
_RULE = re.compile(r" *[-=_]{4}[-=_ ]*")
_HOLDS_A_NUMBER = re.compile(r"\d\.\d|(^|[\t;,|]|  )-?\d+($|[\t;,|]|  )")
_GROUPED_WITHIN = 40  # lines

#: Makes one row of headings of two, or none.
Join = Callable[[list[str], list[str]], list[str]]


def text_sheet(source: Source, text: str, wanted: Wanted) -> Sheet | None:
    """Return the table in the text that has the wanted header, if there is one."""
    if re.search(r"(?im)^BEGIN HEADER[ \t]*$", text[:20_000]):
        return _petrel(source, text, wanted)
    return (
        _two_lines(source, text, wanted, grouped, _GROUPED_WITHIN)
        or _ruled(source, text, wanted)
        or _delimited(source, text, wanted)
        or _two_lines(source, text, wanted, joined, limits.TITLE_ROWS)
    )


def _ruled(source: Source, text: str, wanted: Wanted) -> Sheet | None:
    """Read fixed-width columns, whose widths a line of dashes under the header gives. Cells may be blank."""
    ruler = _RULER.search(text, 0, 50_000)
    if not ruler:
        return None
    lines, place = text.split("\n"), text.count("\n", 0, ruler.start())
    starts = [0, *(dashes.start() for dashes in re.finditer(r"(?<= )[-=]", ruler[0]))]
    starts = starts if ruler[0][0] != " " else [0, *starts[2:]]

    def cut(line: str) -> list[str]:
        return [line[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]

    header = lines[place - 1]
    if not place or not wanted(cut(header)):
        return None
    rows = []
    for number, (line, following) in enumerate(pairwise([*lines[place:], ""]), place + 1):
        titles_block = following == header and not re.search(r"\S {2,}\S", line)
        if titles_block or line == header or _RULER.fullmatch(line) or COMMENT.match(line):
            continue
        if "\t" in line or any(re.fullmatch(r"\S\S", line[start - 1 : start + 1]) for start in starts[1:]):
            return None  # the dashes only underline the headings
        rows.append((number, cut(line)))
    sheet = from_rows(source, cut(header), rows, "")
    sheet.title = "\n".join(lines[: place - 1])
    return sheet


def _two_lines(source: Source, text: str, wanted: Wanted, join: Join, within: int) -> Sheet | None:
    """Read a table whose headings run over two of its first lines, as Measured above Depth."""
    top = text[: 1000 * within].split("\n", within)[:within]
    for place, (upper, lower) in enumerate(pairwise(top), 1):
        if _HOLDS_A_NUMBER.search(lower):
            continue
        for separator in ("\t", ";", ",", "|", "  "):
            if separator not in upper:
                continue
            rows = (
                aligned_cells(upper, lower)
                if separator == "  "
                else (split_line(upper, separator), split_line(lower, separator))
            )
            if wanted(header := join(*rows)):
                return _below(source, text, header, place, separator)
    return None


def _delimited(source: Source, text: str, wanted: Wanted) -> Sheet | None:
    """Find the header and the separator together: titles and decimal commas mislead any count of characters."""
    top = [line.rstrip("\n") for line in islice(io.StringIO(text[:2_000_000]), limits.TITLE_ROWS + 20)]
    found: list[tuple[bool, int, str, list[str]]] = []
    for place, line in enumerate(top[: limits.TITLE_ROWS]):
        if found and place > found[0][1] + 10:
            break
        below = [row for row in top[place + 1 : place + 20] if row.strip() and not COMMENT.match(row)][:3]
        for separator in ("\t", ";", ",", "|", "  ", " "):
            cells = split_line(line, separator) if separator in line or separator == "," else []
            if not wanted(cells):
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
    return _below(source, text, header, place, separator)


def _below(source: Source, text: str, header: list[str], place: int, separator: str) -> Sheet:
    """Read the rows below a header that ends on line ``place``, counting from 0."""
    lines = text.split("\n", place + 1)
    body = "".join(lines[place + 1 :])
    sheet = _regular_body(header, body, place + 2, separator) or from_rows(
        source, header, _rows(source, body, place + 2, separator), separator
    )
    sheet.title = "\n".join(lines[:place])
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
    return Sheet(header, columns, first_line + np.arange(len(table)), separator=separator, has_quotes=False)


def _rows(source: Source, body: str, first_line: int, separator: str) -> list[tuple[int, list[str]]]:
    if separator.startswith(" "):
        numbered = enumerate(body.split("\n"), first_line)
        return [
            (number, split_line(line, separator))
            for number, line in numbered
            if not (COMMENT.match(line) or _RULE.fullmatch(line))
        ]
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


def _petrel(source: Source, text: str, wanted: Wanted) -> Sheet | None:
    lines = text.split("\n")
    marks = [line.strip().upper() for line in lines[: limits.CURVES]]
    begin = marks.index("BEGIN HEADER") if "BEGIN HEADER" in marks else 0
    if "END HEADER" not in marks[begin:]:
        raise source.refusal("BEGIN HEADER has no END HEADER; export the file again", begin + 1)
    end = marks.index("END HEADER", begin)
    header = [line.strip() for line in lines[begin + 1 : end] if line.strip()]
    if not wanted(header):
        return None
    rows = _rows(source, "\n".join(lines[end + 1 :]), end + 2, " ")
    for line, cells in rows:
        if len(cells) == 1 < len(header):
            raise source.refusal(f"1 value, {len(header)} expected; export the file again", line)
    sheet = from_rows(source, header, rows, " ")
    sheet.title = "\n".join(lines[:begin])
    return sheet
