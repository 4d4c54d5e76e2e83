"""Reading SEG-Y a block of traces at a time, whatever its sample format, byte order and outline."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import segyio

from lithozone.model import METRES, Array, DepthUnit, InputError

TEXT, FILE_HEADER, TRACE_HEADER = 3200, 3600, 240  # sizes in bytes
IBM, IEEE = 1, 5
_FORMATS = {IBM: "u4", 2: "i4", 3: "i2", IEEE: "f4", 6: "f8", 8: "i1", 9: "i8", 10: "u4", 11: "u2", 12: "u8", 16: "u1"}
#: Where inline and crossline numbers are looked for: the standard's place, then Petrel's and the older custom.
_USUAL_LINE_BYTES = ((189, 193), (5, 21), (9, 21))
_CDP, _TRACE_KIND, _SCALAR, _SOURCE_XY, _DELAY, _INTERVAL, _TIME_SCALAR = 21, 29, 71, (73, 77), 109, 117, 215
_DEAD = (2, 3)  # dead and dummy traces


@dataclass(frozen=True, eq=False)
class Cube:
    """A post-stack SEG-Y file: a 3-D cube or a 2-D line. It holds no traces and no open file.

    Attributes
    ----------
    preamble
        The text and binary headers, with any extended text, as stored.
    start, interval
        The first sample and the step, in milliseconds or in the unit of depth.
    line_bytes
        Where the inline and crossline numbers are in a trace header, counting from 1. None for a 2-D line.
    xy_bytes
        Where the easting and northing are.
    """

    path: Path
    preamble: bytes
    order: str
    format: int
    traces: int
    samples: int
    start: float = 0.0
    interval: float = 0.0
    line_bytes: tuple[int, int] | None = None
    xy_bytes: tuple[int, int] = (181, 185)

    @property
    def levels(self) -> Array:
        """The time or depth of each sample."""
        return self.start + self.interval * np.arange(self.samples)

    @property
    def length_unit(self) -> DepthUnit:
        return "ft" if _short(self.preamble, 3255, self.order) == 2 else "m"

    @property
    def text_encoding(self) -> str:
        return "cp037" if self.preamble.count(b"\x40", 0, TEXT) > self.preamble.count(b" ", 0, TEXT) else "latin-1"

    @property
    def text(self) -> str:
        return self.preamble[:TEXT].decode(self.text_encoding)

    @property
    def record(self) -> np.dtype:
        return trace_record(self.samples, self.order + _FORMATS[self.format])

    def blocks(self, samples: int) -> list[range]:
        """Part the traces into runs of about so many samples."""
        size = max(1, samples // (self.samples + TRACE_HEADER // 4))
        return [range(first, min(first + size, self.traces)) for first in range(0, self.traces, size)]

    def read(self, numbers: range | Iterable[int]) -> "Traces":
        """Read a run of traces, or any others by their numbers from 0."""
        runs = [numbers] if isinstance(numbers, range) and numbers.step == 1 else [range(n, n + 1) for n in numbers]
        size = self.record.itemsize
        stored, filled = np.empty(size * sum(map(len, runs)), np.uint8), 0
        with self.path.open("rb") as file:
            for run in runs:
                file.seek(len(self.preamble) + size * int(run.start))
                filled += file.readinto(stored[filled : filled + size * len(run)].data)
        if filled < len(stored):
            raise InputError(f"{self.path} became shorter while it was being read; wait until it is fully copied")
        return Traces(self, stored.view(self.record))

    def mapped(self, run: range) -> "Traces":
        """Return a run of traces that is fetched from the file only where it is touched."""
        offset = len(self.preamble) + self.record.itemsize * run.start
        return Traces(self, np.memmap(self.path, self.record, "r", offset, (len(run),)))


@dataclass(frozen=True, eq=False)
class Traces:
    """Traces as stored, decoded on demand."""

    cube: Cube
    stored: Array

    def word(self, byte: int, size: int = 4) -> Array:
        """Return the integer that starts at this byte of each trace header, counting from 1."""
        return self.stored["header"][:, byte - 1 : byte - 1 + size].view(f"{self.cube.order}i{size}")[:, 0].astype(int)

    def values(self, samples: slice | Array = slice(None)) -> Array:
        """Return the samples, or those chosen, as ``float32`` shaped ``(traces, samples)``."""
        stored = self.stored["values"][:, samples]
        if self.cube.format == IBM:
            return segyio.tools.native(stored.astype(">u4", order="C").view(np.float32), copy=False)
        with np.errstate(over="ignore", invalid="ignore"):
            return stored.astype(np.float32)

    def lines(self) -> Array:
        """Return inline and crossline, shaped ``(n, 2)``. A 2-D line is inline 0, numbered by CDP."""
        if self.cube.line_bytes is None:
            return np.column_stack([np.zeros(len(self.stored), int), self.word(_CDP)])
        return np.column_stack([self.word(byte) for byte in self.cube.line_bytes])

    def places(self) -> Array:
        """Return easting and northing in metres, shaped ``(n, 2)``; NaN where the header has none."""
        stored = np.column_stack([self.word(byte) for byte in self.cube.xy_bytes])
        metres = stored * (_factor(self.word(_SCALAR, 2)) * METRES[self.cube.length_unit])[:, None]
        return np.where(stored.any(axis=1, keepdims=True), metres, np.nan)

    def starts(self) -> Array:
        """Return the time or depth of each trace's first sample."""
        return self.word(_DELAY, 2) * _factor(self.word(_TIME_SCALAR, 2))

    def dead(self) -> Array:
        return np.isin(self.word(_TRACE_KIND, 2), _DEAD)

    def headers(self) -> Array:
        """Return the trace headers in big-endian order, shaped ``(n, 240)``."""
        stored = self.stored["header"]
        chosen = (*(self.cube.line_bytes or ()), *self.cube.xy_bytes)
        return stored if self.cube.order == ">" else stored[:, _byte_swap(chosen)]


def open_cube(
    path: str | Path, line_bytes: tuple[int, int] | None = None, xy_bytes: tuple[int, int] | None = None
) -> Cube:
    """Read a SEG-Y file's headers and check that it is whole.

    Parameters
    ----------
    line_bytes, xy_bytes
        The first bytes, from 1, of the four-byte inline and crossline numbers, and of easting and northing.
        By default the usual places are tried, and a file with no grid in any of them is a 2-D line.
    """
    source = Path(path).absolute()
    if not source.is_file():
        raise InputError(f"there is no SEG-Y file {path}")
    for byte in (*(line_bytes or ()), *(xy_bytes or ())):
        if not 1 <= byte <= TRACE_HEADER - 3:
            raise InputError(f"a four-byte number cannot start at byte {byte} of a trace header; give 1 to 237")
    cube = _layout(source)
    blocks = cube.blocks(8_000_000)
    ends = [cube.mapped(block) for block in dict.fromkeys([blocks[0], blocks[-1]])]  # one may be a single inline
    first = ends[0]
    live = int(first.dead().argmin())
    interval = _short(cube.preamble, 3217, cube.order) or int(first.word(_INTERVAL, 2)[live]) % 2**16
    if not interval:
        raise InputError(f"{source} states no sample interval, in its binary header or its traces; export it again")

    def words(pair: tuple[int, int]) -> Array:
        return np.array([np.concatenate([end.word(byte)[~end.dead()] for end in ends]) for byte in pair])

    grid = next((pair for pair in ([line_bytes] if line_bytes else _USUAL_LINE_BYTES) if _is_grid(*words(pair))), None)
    if line_bytes and (told := words(line_bytes)).shape[1] > 1 and not np.ptp(told, axis=1).any():
        raise InputError(
            f"bytes {line_bytes[0]} and {line_bytes[1]} are the same in every trace at both ends of {source}, so they "
            "are not its inline and crossline numbers; its text header should say where those are"
        )
    xy_bytes = xy_bytes or (_SOURCE_XY if words(_SOURCE_XY).any() and not words(cube.xy_bytes).any() else cube.xy_bytes)
    return replace(
        cube, start=float(first.starts()[live]), interval=interval / 1000, line_bytes=grid, xy_bytes=xy_bytes
    )


def trace_record(samples: int, kind: str = ">f4") -> np.dtype:
    return np.dtype([("header", np.uint8, (TRACE_HEADER,)), ("values", kind, (samples,))])


def _layout(path: Path) -> Cube:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(FILE_HEADER)
        order = next((order for order in "><" if _short(head, 3225, order) in _FORMATS), None)
        if order is None or len(head) < FILE_HEADER or not _short(head, 3221, order):
            raise InputError(f"{path} is not SEG-Y, or its binary header is damaged; export it as standard SEG-Y")
        # Before revision 1 the count of extended text headers was a free field, and may hold anything.
        extended = _short(head, 3505, order) if _short(head, 3501, order) else 0
        preamble = head + file.read(TEXT * extended)
    cube = Cube(path, preamble, order, _short(head, 3225, order), 0, _short(head, 3221, order))
    traces, spare = divmod(size - len(preamble), cube.record.itemsize)
    if spare or not traces:
        raise InputError(
            f"{path} is truncated, or its traces differ in length: it holds {traces:,} whole traces of "
            f"{cube.samples} samples, then {spare:,} bytes more; copy or export it again"
        )
    return replace(cube, traces=traces)


def _is_grid(inline: Array, crossline: Array) -> bool:
    """Tell whether these numbers name each trace once, and fill a fair part of their rectangle."""
    across, along, cells = (len(np.unique(numbers)) for numbers in (inline, crossline, (inline << 32) + crossline))
    return min(across, along) > 1 and cells >= max(0.9 * len(inline), 0.2 * across * along)


def _short(header: bytes, byte: int, order: str) -> int:
    return int.from_bytes(header[byte - 1 : byte + 1], "big" if order == ">" else "little")


def _factor(scalar: Array) -> Array:
    """SEG-Y scalars multiply when positive and divide when negative, and zero means one."""
    return np.maximum(np.abs(scalar), 1.0) ** np.sign(scalar)


@cache
def _byte_swap(four_byte_words: tuple[int, ...]) -> Array:
    """Return the shuffle that reverses each field of a trace header."""
    firsts = {int(field) for field in segyio.TraceField.enums()} | {TRACE_HEADER + 1}
    for byte in four_byte_words:
        firsts = (firsts - set(range(byte, byte + 4))) | {byte, byte + 4}
    return np.concatenate([np.arange(end - 2, first - 2, -1) for first, end in pairwise(sorted(firsts))])
