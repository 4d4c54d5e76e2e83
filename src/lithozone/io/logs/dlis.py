"""Reading DLIS."""

from typing import Any

import numpy as np

from lithozone.io import limits
from lithozone.io.measures import length_unit
from lithozone.io.names import clean, listed
from lithozone.io.source import Source

from .log import TIME_INDEXED, Channel, Item, Log

_NULL = -999.25


def read_dlis(source: Source) -> list[Log]:
    """Return a log for each frame that is indexed by depth."""
    from dlisio import common, dlis

    common.set_encodings(["latin1"])  # for names that are not UTF-8

    logs, skipped = [], []
    try:
        with dlis.load(str(source.path)) as files:
            for file in files:
                header = _header(file)
                for frame in file.frames:
                    if frame.index_type == "BOREHOLE-DEPTH":
                        logs.append(
                            (frame.curves(strict=False), [_about(channel) for channel in frame.channels], header)
                        )
                    else:
                        skipped.append(f"{_text(frame.name)} (by {_text(frame.index_type or 'row').lower()})")
    except (RuntimeError, ValueError, EOFError, OSError, LookupError, TypeError, AttributeError) as error:
        cause = clean(str(error))[:200]
        raise source.refusal(f"it is not a DLIS file that can be read ({cause}); export it again") from error
    message = f"frames {listed(skipped)} are not indexed by depth" if skipped else "it has no frames of data"
    if not logs:
        raise source.refusal(f"{message}; export it against depth", kind=TIME_INDEXED)
    if skipped:
        source.report(TIME_INDEXED, f"{message}, and were left out")
    found = [_log(source, *frame) for frame in logs]
    for log in found:
        log.shares_file = len({other.well for other in found}) > 1
    return found


def _text(value: Any) -> str:
    return clean("" if value is None else str(value))


def _about(channel: Any) -> tuple[str, str]:
    return _text(channel.name), _text(channel.units)


def _header(file: Any) -> dict[str, Item]:
    header = {}
    for parameter in file.parameters:
        if "VALUES" in parameter.attic.keys():  # noqa: SIM118 (not a dict)
            given = parameter.attic["VALUES"]
            if given.value:
                header[_text(parameter.name).upper()] = Item(_text(given.units), _text(given.value[0]))
    for origin in file.origins[:1]:
        named = {"WELL": _text(origin.well_name), "UWI": _text(origin.well_id)}
        header |= {key: Item("", value) for key, value in named.items() if value}
    return header


def _log(source: Source, rows: Any, about: list[tuple[str, str]], header: dict[str, Item]) -> Log:
    if len(about) > limits.CURVES:
        raise source.refusal(f"its {len(about):,} curves are past the limit of {limits.CURVES:,}; export fewer")
    channels, arrays = [], []
    for (name, unit), column in zip(about, rows.dtype.names[1:], strict=True):  # the first column numbers the rows
        if rows[column].ndim == 1 and rows[column].dtype.kind in "fiu":
            values = rows[column].astype(float)
            values[(values == _NULL) | np.isinf(values)] = np.nan
            channels.append(Channel(name, unit, values))
        else:
            arrays.append(name)
    if not channels or about[0][0] in arrays:
        raise source.refusal("a frame has no depths; export it again")
    if arrays:
        source.report("array curve", f"{listed(arrays)}: not one number at each depth, so left out", "note")
    length = source.forced_unit or length_unit(channels[0].unit) or source.default_unit
    depth = channels[0].values * (length.size if length else 1)
    return Log(
        source, depth, length.unit if length else None, channels[1:], header, in_inches=bool(length and length.inches)
    )
