"""Opening a SEG-Y file: checking that it is whole, and finding its line numbers and coordinates."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lithozone.model import METRES, Array, InputError

from .cube import Cube, Traces
from .layout import FILE_HEADER, FORMATS, TEXT, TRACE_HEADER, FileByte, TraceByte, revision_of, short_at

BytePair = tuple[int, int]

STANDARD_LINES: BytePair = (TraceByte.INLINE, TraceByte.CROSSLINE)
STANDARD_XY: BytePair = (TraceByte.CDP_X, TraceByte.CDP_Y)
_SOURCE_XY: BytePair = (TraceByte.SOURCE_X, TraceByte.SOURCE_Y)
#: Where inline and crossline numbers are looked for: the standard's place, then Petrel's and the older custom.
_USUAL_LINES = (STANDARD_LINES, (TraceByte.NUMBER_IN_FILE, TraceByte.CDP), (TraceByte.FIELD_RECORD, TraceByte.CDP))
_END_SAMPLES = 8_000_000  # the headers of this much of each end of the file are examined
_LEAST_UNIQUE = 0.9  # share of a grid's traces that have numbers of their own
_LEAST_FILLED = 0.2  # share of a grid's rectangle that has traces
_WIDEST_BIN = 1000.0  # metres or feet between traces


def open_cube(
    path: str | Path,
    line_bytes: BytePair | None = None,
    xy_bytes: BytePair | None = None,
    xy_metres: float | None = None,
) -> Cube:
    """Read a SEG-Y file's headers and check that it is whole.

    Parameters
    ----------
    line_bytes, xy_bytes
        The first bytes, from 1, of the four-byte inline and crossline numbers, and of easting and northing.
        By default the usual places are tried, and a file with no grid in any of them is a 2-D line.
    xy_metres
        Metres in one unit of easting and northing. By default the binary header says metres or feet.
    """
    source = Path(path).absolute()
    if not source.is_file():
        raise InputError(f"there is no SEG-Y file {path}")
    for byte in (*(line_bytes or ()), *(xy_bytes or ())):
        if not 1 <= byte <= TRACE_HEADER - 3:
            raise InputError(f"a four-byte number cannot start at byte {byte} of a trace header; give 1 to 237")
    cube = _measured(source)
    blocks = cube.blocks(_END_SAMPLES)
    ends = [cube.mapped(block) for block in dict.fromkeys([blocks[0], blocks[-1]])]  # one may be a single inline
    first_live = int(ends[0].dead().argmin())
    in_trace = int(ends[0].word(TraceByte.INTERVAL, 2)[first_live]) % 2**16  # unsigned
    interval = short_at(cube.preamble, FileByte.INTERVAL, cube.order) or in_trace
    if not interval:
        raise InputError(f"{source} states no sample interval, in its binary header or its traces; export it again")
    return replace(
        cube,
        start=float(ends[0].starts()[first_live]),
        interval=interval / 1000,
        line_bytes=_line_bytes(ends, line_bytes),
        xy_bytes=xy_bytes or _xy_bytes(ends),
        xy_metres=xy_metres or METRES[cube.length_unit],
    )


def _measured(path: Path) -> Cube:
    """Return the file's byte order, sample format and size."""
    with path.open("rb") as file:
        head = file.read(FILE_HEADER)
        order = next((order for order in "><" if short_at(head, FileByte.FORMAT, order) in FORMATS), None)
        if order is None or len(head) < FILE_HEADER or not short_at(head, FileByte.SAMPLES, order):
            raise InputError(f"{path} is not SEG-Y, or its binary header is damaged; export it as standard SEG-Y")
        extended = short_at(head, FileByte.EXTENDED_TEXT, order) if revision_of(head) else 0
        preamble = head + file.read(TEXT * extended)
    sample_format = short_at(head, FileByte.FORMAT, order)
    cube = Cube(path, preamble, order, sample_format, traces=0, samples=short_at(head, FileByte.SAMPLES, order))
    traces, spare = divmod(path.stat().st_size - len(preamble), cube.record.itemsize)
    if spare or not traces:
        raise InputError(
            f"{path} is truncated, or its traces differ in length: it holds {traces:,} whole traces of "
            f"{cube.samples} samples, then {spare:,} bytes more; copy or export it again"
        )
    return replace(cube, traces=traces)


def _words(ends: Sequence[Traces], pair: BytePair) -> Array:
    """Return two header words of the live traces, shaped ``(2, traces)``."""
    return np.array([np.concatenate([end.word(byte)[~end.dead()] for end in ends]) for byte in pair])


def _line_bytes(ends: Sequence[Traces], stated: BytePair | None) -> BytePair | None:
    if stated:
        numbers = _words(ends, stated)
        if numbers.shape[1] > 1 and not np.ptp(numbers, axis=1).any():
            raise InputError(
                f"bytes {stated[0]} and {stated[1]} are the same in every trace at both ends of {ends[0].cube.path}, "
                "so they are not its inline and crossline numbers; its text header should say where those are"
            )
    candidates = [stated] if stated else _USUAL_LINES
    return next((pair for pair in candidates if _is_grid(*_words(ends, pair))), None)


def _is_grid(inline: Array, crossline: Array) -> bool:
    """Tell whether these numbers name each trace once, and fill a fair part of their rectangle."""
    inlines, crosslines = len(np.unique(inline)), len(np.unique(crossline))
    cells = len(np.unique((inline << 32) + crossline))
    unique = cells >= _LEAST_UNIQUE * len(inline)
    filled = cells >= _LEAST_FILLED * inlines * crosslines
    return min(inlines, crosslines) > 1 and unique and filled


def _xy_bytes(ends: Sequence[Traces]) -> BytePair:
    """Take the first place whose numbers move from trace to trace as coordinates do.

    Revision 0 leaves the bytes from 181 unassigned. Many such files keep coordinates there all the same, and
    others keep line numbers or rubbish, so its source coordinates are tried first.
    """
    candidates = [STANDARD_XY, _SOURCE_XY] if ends[0].cube.revision else [_SOURCE_XY, STANDARD_XY]
    return next((pair for pair in candidates if _are_coordinates(ends[0], pair)), candidates[0])


def _are_coordinates(traces: Traces, pair: BytePair) -> bool:
    places = Traces(replace(traces.cube, xy_bytes=pair), traces.stored).places()[~traces.dead()]
    places = places[np.isfinite(places[:, 0])]
    if len(places) < 2:
        return len(places) == 1
    steps = np.hypot(*np.diff(places, axis=0).T)
    return bool(0 < np.median(steps) <= _WIDEST_BIN)
