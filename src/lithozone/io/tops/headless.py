"""Reading tops that have no headings, as OpendTect's markers and RMS's well picks."""

import re
from collections.abc import Callable

import numpy as np

from lithozone.io.logs.log import STAMP
from lithozone.io.measures import number
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import stated_roles, to_table
from lithozone.io.tables.sheets import WORKBOOKS, from_rows, split_line
from lithozone.io.tables.table import Table

#: Says whether a name is that of one of the field's wells.
IsWell = Callable[[str], bool]

#: The columns that each pattern of text (t) and numbers (n) stands for. Two names may yet be swapped.
_LAYOUTS = {
    "tn": "top md",
    "nt": "md top",
    "ttn": "top well md",
    "tnt": "well md top",
    "ntn": "well top md",
    "ttnnn": "top well easting northing tvdss",
}
_SAMPLE = 500  # rows


def headless_table(source: Source, is_well: IsWell = lambda _: False) -> Table | None:
    """Read rows whose columns speak for themselves: one of depths, and one or two of names."""
    if source.path.suffix.lower() in (".parquet", *WORKBOOKS):
        return None
    lines = list(enumerate(source.text().split("\n"), 1))
    data = [(place, line) for place, line in lines if line.strip() and not line.startswith("#")]
    if not data:
        return None
    title = "\n".join(line for _, line in lines[: data[0][0] - 1])
    unquoted = re.sub(r'"[^"]*"', "", data[0][1]).strip()
    separator = next((mark for mark in "\t;," if mark in unquoted and not _is_decimal_comma(mark, unquoted)), " ")
    sample = [split_line(line, separator) for _, line in data[:_SAMPLE]]
    layout = _stated_layout(source, title, len(sample[0]))
    if not layout:
        layout = _guessed_layout(sample, data[0][1], separator, is_well)
        if not layout:
            return None
        remedy = 'if that is wrong, number them under [columns.tops], as in well = "1"'
        source.report("no headings", f"the columns have no headings, and were read as {', '.join(layout)}; {remedy}")
    sheet = from_rows(source, layout, [(place, split_line(line, separator)) for place, line in data], separator)
    sheet.title = title
    return to_table(source, sheet)


def _is_decimal_comma(mark: str, line: str) -> bool:
    return mark == "," and line.count(",") == 1 and bool(re.search(r"\s\d+,\d+(\s|$)", line)) and line.count(" ") > 1


def _stated_layout(source: Source, title: str, width: int) -> list[str]:
    """Return the columns as the settings number them, or as our own title line gives them."""
    roles = stated_roles(source)
    if any(named.isdigit() for named in roles):
        return [roles.get(str(place), "") for place in range(1, width + 1)]
    if STAMP in title and width == 3:
        return ["top", "well", "md"] if "Horizon, well, MD" in title else ["well", "md", "top"]
    return []


def _guessed_layout(sample: list[list[str]], first_line: str, separator: str, is_well: IsWell) -> list[str]:
    first = sample[0]
    if any(h.heading(cell).key in (*h.WELL, *h.UWI) for cell in first):
        return []
    all_quoted = all(f'"{cell}"' in first_line for cell in first)
    numeric = [np.isfinite(number(cell)) and (all_quoted or f'"{cell}"' not in first_line) for cell in first]
    pattern = "".join("n" if is_number else "t" for is_number in numeric)
    if pattern == "tnn" and is_well(first[1]):
        return ["top", "well", "md"]
    layout = _LAYOUTS.get(pattern, "").split()
    if pattern.startswith("tt") and layout and _first_is_well(sample, separator, is_well):
        layout[:2] = "well", "top"
    return layout


def _first_is_well(sample: list[list[str]], separator: str, is_well: IsWell) -> bool:
    """Say whether the first of two columns of names is the wells', by the best evidence that there is."""
    first, second = ({cells[place] for cells in sample if len(cells) > 1} for place in (0, 1))
    known = [sum(map(is_well, names)) for names in (first, second)]
    if known[0] != known[1]:
        return known[0] > known[1]
    numbered = [all(re.search(r"\d", name) for name in names) for names in (first, second)]
    if numbered[0] != numbered[1]:  # wells nearly always have a number
        return numbered[0]
    return separator != " "  # RMS, which puts the horizon first, splits at spaces
