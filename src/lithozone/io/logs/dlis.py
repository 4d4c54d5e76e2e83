"""Reading DLIS."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lithozone.io import limits
from lithozone.io.measures import length_unit
from lithozone.io.names import clean, listed
from lithozone.io.source import Source
from lithozone.io.tables import headings as h

from .depth_index import refuse_other_index, runs_one_way
from .log import TIME_INDEXED, Channel, Item, Log, each_readable

_NULL = -999.25
_DEPTH_INDEX = "BOREHOLE-DEPTH"
_DAMAGE = (RuntimeError, ValueError, EOFError, OSError, LookupError, TypeError, AttributeError)


class _Frame(NamedTuple):
    """What is taken from a frame while its file is open. Its ``channels`` have no values yet."""

    name: str
    index_type: str
    rows: Any
    channels: list[Channel]
    header: dict[str, Item]


def read_dlis(source: Source) -> list[Log]:
    """Return a log for each frame that is indexed by depth. Of a damaged file, return what can be recovered."""
    problems: list[str] = []
    try:
        frames, skipped = _load(source, problems)
    except _DAMAGE as error:
        cause = _problem(str(error))
        raise source.refusal(f"it is not a DLIS file that can be read ({cause}); export it again") from error
    if problems and not frames and not skipped:
        raise source.refusal(f"it is not a DLIS file that can be read ({_problem(problems[0])}); export it again")
    message = f"frames {listed(skipped)} are not indexed by depth" if skipped else "it has no frames of data"
    if not frames:
        raise source.refusal(f"{message}; export it against depth", kind=TIME_INDEXED)
    if skipped:
        source.report(TIME_INDEXED, f"{message}, and were left out")

    logs = each_readable(source, [partial(_log, source, frame) for frame in frames])
    if problems:
        spans = listed(f"{np.nanmin(log.depth):g} to {np.nanmax(log.depth):g} {log.unit or ''}".strip() for log in logs)
        message = f"it is damaged or padded ({_problem(problems[0])}); what could be recovered was read: {spans}"
        source.report("damaged file", message)
    return logs


def _load(source: Source, problems: list[str]) -> tuple[list[_Frame], list[str]]:
    """Return the frames that may be indexed by depth, and the names of the others."""
    from dlisio import common, dlis

    common.set_encodings(["latin1"])  # for names that are not UTF-8
    handler = common.ErrorHandler(critical=problems.append, major=problems.append)
    frames, skipped = [], []
    with _on_disk(source) as path, dlis.load(str(path), error_handler=handler) as files:
        for file in files:
            header = _header(file)
            for frame in file.frames:
                name, index_type = _text(frame.name), _text(frame.index_type).upper()
                channels = [_about(channel) for channel in frame.channels]
                untyped = index_type in ("", "NON-STANDARD") and channels and _named_as_depth(channels[0])
                if index_type == _DEPTH_INDEX or untyped:
                    frames.append(_Frame(name, index_type, frame.curves(strict=False), channels, header))
                else:
                    skipped.append(f"{name} (by {index_type.lower() or 'row'})")
    return frames, skipped


@contextmanager
def _on_disk(source: Source) -> Iterator[Path]:
    """Yield a path to the file's bytes, since dlisio reads nothing else."""
    if source.content is None:
        yield source.path
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "unzipped.dlis"
        path.write_bytes(source.content)
        yield path


def _problem(report: str) -> str:
    """Return the gist of dlisio's report, which runs to several lines."""
    found = re.search(r"Problem:\s*(.*)", report)
    return clean(found[1] if found else report)[:200]


def _text(value: Any) -> str:
    return clean("" if value is None else str(value))


def _about(channel: Any) -> Channel:
    description = channel.long_name if isinstance(channel.long_name, str) else ""
    return Channel(_text(channel.name), _text(channel.units), np.empty(0), description=_text(description))


def _named_as_depth(channel: Channel) -> bool:
    return h.heading(channel.mnemonic).key in h.MD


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


def _log(source: Source, frame: _Frame) -> Log:
    if len(frame.channels) > limits.CURVES:
        count = len(frame.channels)
        raise source.refusal(f"its {count:,} curves are past the limit of {limits.CURVES:,}; export fewer")
    channels, arrays = [], []
    columns = frame.rows.dtype.names[1:]  # the first numbers the rows
    for channel, column in zip(frame.channels, columns, strict=True):
        if frame.rows[column].ndim == 1 and frame.rows[column].dtype.kind in "fiu":
            with np.errstate(invalid="ignore"):  # damage can leave a signalling NaN
                channel.values = frame.rows[column].astype(float)
            channel.values[(channel.values == _NULL) | np.isinf(channel.values)] = np.nan
            channels.append(channel)
        else:
            arrays.append(channel.mnemonic)
    if not channels or channels[0] is not frame.channels[0] or np.isnan(channels[0].values).all():
        raise source.refusal(f"frame {frame.name} has no depths; export it again")
    index = channels[0]
    if _named_as_depth(index) or h.heading(index.mnemonic).key in (*h.TVD, *h.TVDSS):
        refuse_other_index(source, index)
    if frame.index_type != _DEPTH_INDEX:
        if not runs_one_way(index.values):
            message = f"frame {frame.name} has no index type, and {index.mnemonic} does not run one way"
            raise source.refusal(f"{message}; export it against depth", kind=TIME_INDEXED)
        source.report("index assumed", f"frame {frame.name} has no index type; {index.mnemonic} was taken as depth")
    if arrays:
        source.report("array curve", f"{listed(arrays)}: not one number at each depth, so left out", "note")

    length = source.forced_unit or length_unit(index.unit) or source.default_unit
    if length is None:
        return Log(source, index.values, None, channels[1:], frame.header)
    return Log(source, index.values * length.size, length.unit, channels[1:], frame.header, in_inches=length.inches)
