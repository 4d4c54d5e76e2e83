"""Reading RMS wells: a short header, then x, y, z and the logs."""

import re
from functools import partial

import numpy as np

from lithozone.io.names import clean
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import to_numbers
from lithozone.io.tables.sheets import words
from lithozone.model import Array, Trajectory

from .las_data import read_cells
from .las_header import LasSection
from .log import Channel, Item, Log, each_readable

_START = re.compile(r"\s*1\.0[ \t]*\n[^\n]*\n[^\n]+\n[ \t]*(\d{1,4})[ \t]*\n")
_NEXT_WELL = re.compile(r"\n(?=[ \t]*1\.0[ \t]*\n)")  # no row of data has one value alone
_HEAD = re.compile(r"\s*(.+?)((?:\s+-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?){2,3})\s*")


def is_rms(text: str) -> bool:
    return bool(_START.match(text))


def read_rms(source: Source, text: str) -> list[Log]:
    """Return a log for each well. A file may hold several, one after another."""
    readers, line = [], 1
    for part in _NEXT_WELL.split(text):
        if part.strip():
            blank_lines = part[: len(part) - len(part.lstrip())].count("\n")
            readers.append(partial(_well, source, part.lstrip() + "\n", line + blank_lines))
        line += part.count("\n") + 1
    return each_readable(source, readers or [partial(_well, source, "", 1)])


def _well(source: Source, text: str, first_line: int) -> Log:
    start = _START.match(text)
    if not start:
        layout = "an RMS well starts with 1.0, its type, its name and head, and the number of logs"
        raise source.refusal(layout, first_line)
    lines = text.split("\n", 4 + int(start[1]))
    head = _HEAD.fullmatch(lines[2][:500])
    definitions = [words(line) for line in lines[4:-1]]
    if not head or len(definitions) != int(start[1]) or not all(definitions):
        problem = f"the header does not give a name, a head and {start[1]} logs"
        raise source.refusal(f"{problem}; export it again", first_line + 2)
    header = {"WELL": Item("", clean(head[1]).strip('"'))}
    header |= {key: Item("", value) for key, value in zip(("X", "Y", "EKB"), head[2].split(), strict=False)}

    width = 3 + len(definitions)
    data = LasSection("", "\n" + lines[-1], first_line + len(lines) - 2)
    cells, rows = read_cells(source, data, width, "", wrapped=False)
    values, unread = to_numbers(cells, thousands=False)
    if unread.any():
        raise source.refusal(
            f"{cells[int(unread.argmax())].as_py()[:30]!r} is not a number", rows[unread.argmax() // width]
        )
    columns = np.ascontiguousarray(values.reshape(-1, width).T)
    points = columns[:3].T
    columns[3:][columns[3:] == -999] = np.nan
    channels = [
        Channel(line[0], "", logged, _names(line)) for line, logged in zip(definitions, columns[3:], strict=True)
    ]

    measured = [channel for channel in channels if h.heading(channel.mnemonic).key in (*h.MD, "depth")]
    measured += [channel for channel in channels if re.fullmatch(r"(?i)(\w_)?mdepth", channel.mnemonic)]
    depth = measured[0].values if measured else _along_hole(source, points, header)
    length = source.forced_unit or source.default_unit
    log = Log(
        source,
        depth,
        length.unit if length else None,
        [c for c in channels if not any(c is m for m in measured)],
        header,
        rows,
    )
    known = np.isfinite(depth) & np.isfinite(points).all(axis=1)
    stations, first = np.unique(depth[known], return_index=True)
    if len(stations) > 1:
        log.trajectory = Trajectory(stations, points[known][first], absolute=True)
    return log


def _names(definition: list[str]) -> dict[int, str] | None:
    if len(definition) < 2 or definition[1].upper() != "DISC":
        return None
    pairs = zip(definition[2::2], definition[3::2], strict=False)
    return {int(code): clean(name) for code, name in pairs if re.fullmatch(r"-?\d{1,9}", code)}


def _along_hole(source: Source, points: Array, header: dict[str, Item]) -> Array:
    """Return the length of the hole to each point, taking it as straight from the head to the first."""
    head = [float(header["X"].value), float(header["Y"].value), -float(header.get("EKB", Item("", "0")).value)]
    source.report(
        "measured depth estimated",
        "it has no MDEPTH log, so depth was measured along its points from the head and may be shifted from the "
        "driller's; export it with measured depth",
    )
    return np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=[head]), axis=1))
