"""Finding a log's measured depths and their unit, with the file's own start and stop as a check."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from lithozone.io.measures import Length, length_unit, number
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import NULLS
from lithozone.model import METRES, Array
from lithozone.model.curves import catalogue_name
from lithozone.model.findings import Severity

from .log import NO_ITEM, TIME_INDEXED, Channel, Item, Log

_IndexKind = Literal["measured", "vertical", "time", "other"]

_TIME = re.compile(r"(?i)e?tim(e.*)?|date.*|t|twt|owt")
_TIME_UNITS = ("s", "sec", "ms", "msec", "us", "min", "h", "hr", "d", "hhmmss", "datetime")
_VERTICAL = re.compile(
    r"(?i)(?<![a-z])(m?tvd|t\.v\.d|true vert|vertical[ _-]depth|sub[ _-]?sea|sstvd|elevation"
    r"|below[ _-]+(the )?((mean[ _-]+)?sea[ _-]*level|m\.?s\.?l)|m?bm?sl\b)"
)
_MEASURED = re.compile(r"(?i)(?<![a-z])(md\b|measured depth|along[ -]hole)")
_ONE_WAY = 0.95  # the share of its steps that a column of depths takes in one direction
_SAME_END = 0.002  # relative; headers round their start and stop


def indexed_log(source: Source, channels: list[Channel], header: dict[str, Item], lines: Array | None = None) -> Log:
    """Return the log of these columns, of which the first is the index unless a later one is measured depth."""
    place = depth_place(channels)
    index = channels[place]
    refuse_other_index(source, index)
    if place and not runs_one_way(index.values):
        refuse_other_index(source, channels[0])
        raise source.refusal(f"its depths, {index.mnemonic}, do not run one way; export it against measured depth")
    if index.names is not None:
        line = None if lines is None else lines[0]
        raise source.refusal(f"its first curve, {index.mnemonic}, holds text and not depths; put depth first", line)
    others = channels[:place] + channels[place + 1 :]
    _refuse_misplaced_depths(source, index, others, header)
    if place:
        source.report("depth not first", f"{index.mnemonic} was taken as depth, not {channels[0].mnemonic}", "note")

    _doubt_vertical(source, index, header)
    length = depth_unit(source, index, header)
    if length is None:
        return Log(source, index.values, None, others, header, lines)
    return Log(source, index.values * length.size, length.unit, others, header, lines, in_inches=length.inches)


def depth_place(channels: Sequence[Channel]) -> int:
    """Return which curve is measured depth by its name. A log against time stays one, whatever else it holds."""
    if _kind(channels[0]) in ("measured", "time"):
        return 0
    named = (place for place, channel in enumerate(channels) if _key(channel) in h.MD and _kind(channel) == "measured")
    return next(named, 0)


def refuse_other_index(source: Source, index: Channel) -> None:
    """Refuse an index that its name, unit or description shows not to be measured depth."""
    name, kind = index.mnemonic, _kind(index)
    if kind == "time":
        message = f"it is indexed by time ({name}), so it is not a depth log; export it against depth"
        raise source.refusal(message, kind=TIME_INDEXED)
    if kind == "vertical":
        described = f"{name}: {index.description[:60]}" if _VERTICAL.search(index.description) else name
        raise source.refusal(f"it is indexed by vertical depth ({described}); export it against measured depth")
    if kind == "other" and (not length_unit(index.unit) or catalogue_name(name)):
        raise source.refusal(f"its first curve, {name}, is not a depth; export it against measured depth")


def refuse_vertical_label(source: Source, label: str) -> None:
    """Refuse an index whose column is headed as vertical depth on the ~A line, whatever its curve is called."""
    if _index_kind(label, "", "") == "vertical":
        problem = f"it is indexed by vertical depth ({label[:60]} on the ~A line)"
        raise source.refusal(f"{problem}; export it against measured depth")


def runs_one_way(values: Array) -> bool:
    """Say whether values rise or fall at nearly every step, as depths do and measurements do not."""
    steps = np.diff(values[np.isfinite(values)])
    return bool(max((steps > 0).sum(), (steps < 0).sum()) >= _ONE_WAY * len(steps))


def spans_header(values: Array, header: Mapping[str, Item], scale: float = 1.0) -> bool:
    """Say whether values, times ``scale``, run from STRT to STOP in either direction."""
    top, base = sorted((_stated_end(header, "STRT"), _stated_end(header, "STOP")))
    if len(values) < 2 or not top < base:
        return False
    least, most = sorted((float(values[0]) * scale, float(values[-1]) * scale))
    slack = _SAME_END * abs(base)
    return abs(least - top) <= slack and abs(most - base) <= slack


def depth_unit(source: Source, index: Channel, header: Mapping[str, Item]) -> Length | None:
    """Return the unit of the index: its own, or that of STRT and STOP, as far as their numbers bear it out."""
    if forced := source.forced_unit:
        return forced
    own = length_unit(index.unit)
    if index.unit and not own and not source.default_unit:
        raise source.refusal(f"the depth unit {index.unit!r} is not one we know; {source.unit_remedy}")
    said = {index.mnemonic: index.unit} | {name: header[name].unit for name in ("STRT", "STOP") if name in header}
    lengths = [length for length in map(length_unit, said.values()) if length]
    if not lengths:
        return source.default_unit

    # A header in metres over data in feet, or the reverse, shows in their ratio.
    of_header = length_unit(header.get("STRT", NO_ITEM).unit)
    if of_header and of_header.size == 1:
        other = Length("ft" if of_header.unit == "m" else "m")
        if spans_header(index.values, header, other.metres / of_header.metres):
            if own in (None, other):
                message = f"STRT and STOP are in {of_header.unit}, and fit the data only if that is in {other.unit}"
                source.report("depth unit inferred", f"{message}; read so", "note" if own else "warning")
                return other
            if own == of_header and not source.default_unit:
                problem = f"the depth unit is in doubt: {index.mnemonic} says {index.unit}, but fits STRT and STOP"
                raise source.refusal(f"{problem} only as {other.unit}; {source.unit_remedy}")
            if own == of_header:
                return source.default_unit

    if len({length.unit for length in lengths}) == 1:
        return lengths[0]
    if source.default_unit:
        return source.default_unit
    conflict = ", ".join(f"{name} says {unit}" for name, unit in said.items() if unit)
    raise source.refusal(f"the depth unit is in doubt: {conflict}; {source.unit_remedy}")


def check_ends(log: Log) -> None:
    """Report data that ends short of STOP, as a copy that was cut off does, or that otherwise misses its header."""
    depth = log.depth[np.isfinite(log.depth)]
    if len(depth) < 2:
        return
    start, stop = (_stated_end(log.header, key) * _header_scale(log, key) for key in ("STRT", "STOP"))
    first, last = depth[0], depth[-1]
    direction = np.sign(last - first)
    if (stop - start) * direction < 0:  # the rows were reversed, and the header was not
        start, stop = stop, start
    slack = max(2 * abs(last - depth[-2]), 0.01)
    start_slack = max(2 * abs(depth[1] - first), 0.01)
    if stop > 0 and (stop - last) * direction > slack:
        message = f"STOP is {stop:.10g} but the last depth is {last:.10g}; the file may be cut short"
        log.source.report("truncated log", message)
    elif abs(stop - start) > 0 and (abs(start - first) > start_slack or abs(stop - last) > slack):
        overlap = min(max(start, stop), depth.max()) >= max(min(start, stop), depth.min())
        shifted = abs(start - first) > start_slack and abs((stop - start) - (last - first)) <= slack
        message = f"STRT and STOP are {start:.10g} and {stop:.10g}, but the data runs from {first:.10g} to {last:.10g}"
        severity: Severity = "note" if overlap and not shifted else "warning"
        log.source.report("depths differ from header", f"{message}; the data's depths were used", severity)


def _header_scale(log: Log, key: str) -> float:
    """Return what brings a header item to the unit of the log's depths."""
    length = length_unit(log.header.get(key, NO_ITEM).unit)
    if length is None or log.unit is None:
        return 1.0
    converted = length.metres / METRES[log.unit]
    # Where the settings overrule the file's unit, the header's numbers are as they stand.
    return converted if length.unit == log.unit or spans_header(log.depth, log.header, 1 / converted) else length.size


def _refuse_misplaced_depths(
    source: Source, index: Channel, others: Sequence[Channel], header: Mapping[str, Item]
) -> None:
    if spans_header(index.values, header) or (runs_one_way(index.values) and _kind(index) == "measured"):
        return
    for channel in others:
        if spans_header(channel.values, header) and runs_one_way(channel.values):
            problem = f"the column of {channel.mnemonic} runs from STRT to STOP, and that of {index.mnemonic} does not"
            raise source.refusal(f"{problem}; list the curves in the order of their columns, depth first")


def _doubt_vertical(source: Source, index: Channel, header: Mapping[str, Item]) -> None:
    """Warn where the header speaks of vertical depth, and the depth curve does not say which it is."""
    texts = {"STRT": header.get("STRT", NO_ITEM).description, "INDEX": header.get("INDEX", NO_ITEM).value}
    for key, text in texts.items():
        if _VERTICAL.search(text) and not _MEASURED.search(f"{text} {index.mnemonic} {index.description}"):
            message = f"{key} says {text[:60]!r}, but {index.mnemonic} was read as measured depth"
            source.report("vertical depths", f"{message}; if the hole is deviated, export it against measured depth")


def _stated_end(header: Mapping[str, Item], key: str) -> float:
    value = number(header.get(key, NO_ITEM).value)
    return np.nan if value in NULLS else value


def _key(channel: Channel) -> str:
    return h.heading(channel.mnemonic).key


def _kind(channel: Channel) -> _IndexKind:
    return _index_kind(channel.mnemonic, channel.unit, channel.description)


@lru_cache(maxsize=4096)  # the files of one field repeat a few curves
def _index_kind(mnemonic: str, unit: str, description: str) -> _IndexKind:
    """Return what a curve would index its log by."""
    key = h.heading(mnemonic).key
    if unit.casefold() in _TIME_UNITS or (_TIME.fullmatch(key) and (not length_unit(unit) or key == "etim")):
        return "time"
    text = f"{mnemonic} {description}"
    if key in h.VERTICAL or (_VERTICAL.search(text) and not _MEASURED.search(text)):
        return "vertical"
    return "measured" if key in h.MD or key in h.TOP_DEPTH else "other"
