"""Reading SEG-Y a block of traces at a time, whatever its sample format, byte order and outline."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import segyio
import segyio._segyio  # tools.native calls this module, but segyio imports it only when it opens a file
from numpy.typing import ArrayLike

from lithozone.model import Array, DepthUnit, InputError

from .layout import (
    DEAD_KINDS,
    FEET,
    FORMATS,
    IBM,
    TEXT,
    TIME_SCALARS,
    TRACE_HEADER,
    FileByte,
    TraceByte,
    revision_of,
    short_at,
)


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
    xy_metres
        Metres in one unit of easting and northing.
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
    xy_bytes: tuple[int, int] = (TraceByte.CDP_X, TraceByte.CDP_Y)
    xy_metres: float = 1.0

    @property
    def levels(self) -> Array:
        """The time or depth of each sample."""
        return self.start + self.interval * np.arange(self.samples)

    @property
    def length_unit(self) -> DepthUnit:
        """The unit that the binary header gives for lengths."""
        return "ft" if short_at(self.preamble, FileByte.MEASUREMENT_SYSTEM, self.order) == FEET else "m"

    @property
    def revision(self) -> int:
        return revision_of(self.preamble)

    @property
    def text_encoding(self) -> str:
        """EBCDIC or ASCII, whichever has more spaces in the text header."""
        spaces = {code: self.preamble.count(" ".encode(code), 0, TEXT) for code in ("latin-1", "cp037")}
        return max(spaces, key=lambda code: spaces[code])

    @property
    def text(self) -> str:
        return self.preamble[:TEXT].decode(self.text_encoding)

    @property
    def record(self) -> np.dtype:
        return trace_record(self.samples, self.order + FORMATS[self.format])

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
            return np.column_stack([np.zeros(len(self.stored), int), self.word(TraceByte.CDP)])
        return np.column_stack([self.word(byte) for byte in self.cube.line_bytes])

    def places(self) -> Array:
        """Return easting and northing in metres, shaped ``(n, 2)``; NaN where the header has none."""
        stored = np.column_stack([self.word(byte) for byte in self.cube.xy_bytes])
        metres_per_step = _factor(self.word(TraceByte.COORDINATE_SCALAR, 2)) * self.cube.xy_metres
        metres = stored * metres_per_step[:, None]
        return np.where(stored.any(axis=1, keepdims=True), metres, np.nan)

    def starts(self) -> Array:
        """Return the time or depth of each trace's first sample."""
        return self._delay() * _factor(self._time_scalar())

    def dead(self) -> Array:
        return _among(self.word(TraceByte.KIND, 2), DEAD_KINDS)

    def headers(self) -> Array:
        """Return the trace headers as big-endian revision 1, shaped ``(n, 240)``.

        The start is restated as a delay, since many readers look nowhere else.
        """
        stored = self.stored["header"]
        chosen = (*(self.cube.line_bytes or ()), *self.cube.xy_bytes)
        headers = stored.copy() if self.cube.order == ">" else stored.take(_byte_swap(chosen), axis=1)
        put_word(headers, TraceByte.DELAY, 2, self._delay())
        if not any(byte <= TraceByte.TIME_SCALAR < byte + 4 for byte in chosen):
            put_word(headers, TraceByte.TIME_SCALAR, 2, self._time_scalar())
        return headers

    def _delay(self) -> Array:
        """Some programs leave the delay at zero and state lag time A, the time from the first sample to time zero."""
        delay = self.word(TraceByte.DELAY, 2)
        return np.where(delay != 0, delay, -self.word(TraceByte.LAG_TIME_A, 2))

    def _time_scalar(self) -> Array:
        """Revision 0 leaves these bytes unassigned, and later revisions allow only powers of ten."""
        scalar = self.word(TraceByte.TIME_SCALAR, 2)
        return np.where(_among(np.abs(scalar), TIME_SCALARS) & (self.cube.revision > 0), scalar, 0)


def trace_record(samples: int, kind: str = ">f4") -> np.dtype:
    return np.dtype([("header", np.uint8, (TRACE_HEADER,)), ("values", kind, (samples,))])


def put_word(headers: Array, byte: int, size: int, values: ArrayLike) -> None:
    """Store big-endian integers of ``size`` bytes at this byte of each trace header, counting from 1."""
    headers[:, byte - 1 : byte - 1 + size].view(f">i{size}")[:, 0] = np.asarray(values, dtype=int)


def _among(words: Array, few: tuple[int, ...]) -> Array:
    """Like ``np.isin``, whose set-up costs more than the test itself on one block's headers."""
    return np.asarray((words == np.array(few)[:, None]).any(axis=0))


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
