"""Reading the JSON Well Log Format: a list of logs, each with a header, curves and rows of data."""

import json
from functools import partial
from typing import Any

import pyarrow as pa

from lithozone.io import limits
from lithozone.io.names import clean, listed
from lithozone.io.source import Source
from lithozone.io.tables.cells import to_numbers

from .depth_index import check_ends, indexed_log
from .log import Channel, Item, Log, each_readable, not_a_log, text_channel


def read_json(source: Source) -> list[Log]:
    """Return each log in the file that is indexed by depth."""
    try:
        # Numbers stay text, so that a well named 12.10 keeps its name, and columns are parsed as a table's are.
        content = json.loads(source.text(), parse_float=str, parse_int=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise source.refusal(f"it is not valid JSON ({error.msg}); export it again", error.lineno) from error
    except RecursionError as error:
        raise source.refusal("it is nested too deeply to be a log; export it again") from error
    entries = content if isinstance(content, list) else [content]
    entries = [entry for entry in entries if isinstance(entry, dict) and "curves" in entry]
    if not entries:
        raise not_a_log(source, 'it has no "curves", so it is not in the JSON Well Log Format')
    return each_readable(source, [partial(_log, source, entry) for entry in entries])


def _log(source: Source, entry: dict[str, Any]) -> Log:
    about = entry["header"] if isinstance(entry.get("header"), dict) else {}
    curves, rows = entry["curves"], entry.get("data")
    if not isinstance(curves, list) or len(curves) < 2 or not all(isinstance(curve, dict) for curve in curves):
        raise source.refusal('its "curves" do not define an index and at least one curve; export it again')
    if len(curves) > limits.CURVES:
        raise source.refusal(f"its {len(curves):,} curves are past the limit of {limits.CURVES:,}; export fewer")
    if not isinstance(rows, list) or not rows:
        where = "its data is in a separate binary file" if about.get("dataUri") else 'it has no rows under "data"'
        raise source.refusal(f"{where}; export it with the data in the JSON file")
    for place, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(curves):
            raise source.refusal(f'row {place} of "data" does not hold {len(curves)} values; write null for a gap')

    read = [_channel(source, curve, column) for curve, column in zip(curves, zip(*rows, strict=True), strict=True)]
    channels = [channel for channel in read if channel is not None]
    if read[0] is None or len(channels) < 2:
        raise source.refusal("it has no depths and curve with one value in each row; export it again")
    if arrays := [_text(curve, "name") for curve, channel in zip(curves, read, strict=True) if channel is None]:
        source.report("array curve", f"{listed(arrays)}: not one number at each depth, so left out", "note")

    header = {
        "WELL": Item("", _text(about, "wellbore") or _text(about, "well")),
        "UWI": Item("", _text(about, "uwi")),
        "EREF": Item("m", _text(about, "elevation")),  # of zero depth above sea level; metres by the format's rule
        "STRT": Item(channels[0].unit, _text(about, "startIndex")),
        "STOP": Item(channels[0].unit, _text(about, "endIndex")),
    }
    log = indexed_log(source, channels, {key: item for key, item in header.items() if item.value})
    check_ends(log)
    return log


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    return clean(value).encode(errors="replace").decode() if isinstance(value, str) else ""


def _channel(source: Source, curve: dict[str, Any], column: tuple[Any, ...]) -> Channel | None:
    """Return a curve's values, or None if it has several at each depth, as an image log does."""
    name, kind = _text(curve, "name"), _text(curve, "valueType")
    if kind == "boolean":
        column = tuple(str(int(value)) if isinstance(value, bool) else value for value in column)
    try:
        cells = pa.array(column, pa.large_string()).fill_null("")
    except (pa.ArrowException, UnicodeError):
        return None
    if kind in ("string", "datetime"):
        channel = text_channel(name, cells)
        channel.unit = "datetime" if kind == "datetime" else ""
        return channel
    values, unread = to_numbers(cells, thousands=False)
    if unread.any():
        first = cells[int(unread.argmax())].as_py()[:30]
        source.report("not a number", f"{name} holds text such as {first!r} in {unread.sum()} rows; taken as missing")
    return Channel(name, _text(curve, "unit"), values, description=_text(curve, "description"))
