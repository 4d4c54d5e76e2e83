"""Writing big-endian IEEE SEG-Y: new cubes, and cubes with the geometry and headers of another."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lithozone.io.export.atomic import replacing
from lithozone.model import Array, InputError

from .cube import Cube, put_word, trace_record
from .layout import FILE_HEADER, IEEE, TEXT, FileByte, TraceByte

_TRAILING = 80_000_000  # bytes; by then a block has reached the disk
_CARD = 80  # characters in a line of the text header
_CARDS = TEXT // _CARD
_SPARE_CARD = 37  # counting from 0; the two after it name the revision and end the header
_REVISION_1 = 0x0100
_LIVE, _STACKED, _METRES = 1, 4, 1  # codes for the kind of trace, the sorting and the measurement system
_STEPS_PER_METRE = 100  # of the coordinates that we write


@dataclass(frozen=True)
class OutputCube:
    """A file whose traces can be written in any order, by any thread or process."""

    path: Path
    offset: int

    def put(self, first: int, records: Array) -> None:
        """Write a run of ``trace_record`` items, of which the first is trace number ``first``."""
        position = self.offset + first * records.itemsize
        with self.path.open("r+b") as file:
            file.seek(position)
            file.write(records.view(np.uint8).data)
            if hasattr(os, "posix_fadvise"):
                # Starts the disk on this block now, and frees the cache of those before it for the next to reuse.
                behind = min(position, _TRAILING)
                os.posix_fadvise(file.fileno(), position - behind, behind + records.nbytes, os.POSIX_FADV_DONTNEED)


@contextmanager
def derived_cubes(like: Cube, contents: Mapping[Path, str], inputs: Iterable[Path] = ()) -> Iterator[list[OutputCube]]:
    """Yield a cube to fill for each path. All of them appear when the block ends, or none if it fails.

    ``contents`` says what each holds, for a blank line of its text header.
    """
    folder, protected = next(iter(contents)).parent, [like.path, *inputs]
    needed = len(contents) * (len(like.preamble) + like.traces * trace_record(like.samples).itemsize)
    remedy = f"{len(contents)} cubes need {needed / 1e9:.2f} GB; make room, or choose another folder"
    free = shutil.disk_usage(next(place for place in (folder, *folder.absolute().parents) if place.exists())).free
    if needed > free:
        raise InputError(f"the disk of {folder} has only {free / 1e9:.2f} GB free: {remedy}")
    try:
        with ExitStack() as stack:
            scratches = [stack.enter_context(replacing(path, protected)).absolute() for path in contents]
            for scratch, words in zip(scratches, contents.values(), strict=True):
                scratch.write_bytes(_stamped(like, words) + _derived_header(like) + like.preamble[FILE_HEADER:])
            yield [OutputCube(scratch, len(like.preamble)) for scratch in scratches]
            for scratch in scratches:  # a full disk may show only now, and must do so before any cube is in place
                with scratch.open("rb+") as file:
                    os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(f"the disk of {folder} is full ({error.strerror}), and no cube was kept: {remedy}") from error


def open_derived(path: Path, like: Cube) -> Cube:
    """Open a cube that ``derived_cubes`` wrote, without searching its headers again."""
    with path.open("rb") as file:
        return replace(like, path=path.absolute(), preamble=file.read(len(like.preamble)), order=">", format=IEEE)


def write_cube(
    path: str | Path, values: Array, lines: Array, places: Array, start: int, interval: float, text: str = ""
) -> None:
    """Write traces as a new file.

    Parameters
    ----------
    values
        Samples, shaped ``(traces, samples)``.
    lines, places
        Inline and crossline, and easting and northing in metres, each shaped ``(traces, 2)``.
    start, interval
        The first sample and the step, in milliseconds or metres.
    text
        Lines for the text header.
    """
    records = np.zeros(len(values), trace_record(values.shape[1]))
    records["values"] = values
    step = round(1000 * interval)
    easting, northing = np.round(_STEPS_PER_METRE * places).T
    two_bytes = {
        TraceByte.KIND: _LIVE,
        TraceByte.COORDINATE_SCALAR: -_STEPS_PER_METRE,
        TraceByte.DELAY: start,
        TraceByte.SAMPLES: values.shape[1],
        TraceByte.INTERVAL: step,
    }
    four_bytes = {
        TraceByte.NUMBER_IN_LINE: np.arange(len(values)) + 1,
        TraceByte.CDP_X: easting,
        TraceByte.CDP_Y: northing,
        TraceByte.INLINE: lines[:, 0],
        TraceByte.CROSSLINE: lines[:, 1],
    }
    for size, words in ((2, two_bytes), (4, four_bytes)):
        for byte, word in words.items():
            put_word(records["header"], byte, size, word)
    cards = [*text.splitlines(), "Inline at byte 189, crossline at 193, easting at 181, northing at 185"]
    cards = (cards + [""] * _CARDS)[:_CARDS]
    header = "".join(_card(number, card) for number, card in enumerate(cards))
    fields = {
        FileByte.INTERVAL: step,
        FileByte.SAMPLES: values.shape[1],
        FileByte.SORTING: _STACKED,
        FileByte.MEASUREMENT_SYSTEM: _METRES,
    }
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(header.encode("cp037", "replace") + _binary_header(fields))
        file.write(records.view(np.uint8).data)


def _card(number: int, words: str) -> str:
    """Return a line of the text header, given its number from 0."""
    return f"C{number + 1:2} {words}".ljust(_CARD)[:_CARD]


def _stamped(cube: Cube, words: str) -> bytes:
    """Return the text header with the words in its last blank line or, if it has none, in line 38."""
    cards = [cube.text[first : first + _CARD] for first in range(0, TEXT, _CARD)]
    blank = [number for number, card in enumerate(cards) if not card[4:].strip(" \0\r\n")]
    number = blank[-1] if blank else _SPARE_CARD
    cards[number] = _card(number, f"lithozone prediction: {' '.join(words.split())}")
    return "".join(cards).encode(cube.text_encoding, "replace")


def _binary_header(fields: Mapping[FileByte, int], inherited: bytes = b"") -> bytes:
    """Return a revision 1 binary header for IEEE samples: the ``inherited`` bytes, with two-byte fields set."""
    header = bytearray(inherited.ljust(FILE_HEADER - TEXT, b"\0"))
    always = {FileByte.FORMAT: IEEE, FileByte.REVISION: _REVISION_1, FileByte.FIXED_LENGTH: 1}
    for byte, value in {**fields, **always}.items():
        first = byte - 1 - TEXT
        header[first : first + 2] = value.to_bytes(2, "big")
    return bytes(header)


def _derived_header(cube: Cube) -> bytes:
    """Return the cube's binary header as revision 1 has it, less the unassigned bytes, which often hold rubbish."""
    # The assigned bytes begin with three four-byte fields, and go on with 24 two-byte ones.
    longs = np.frombuffer(cube.preamble, f"{cube.order}u4", 3, TEXT)
    shorts = np.frombuffer(cube.preamble, f"{cube.order}u2", 24, TEXT + longs.nbytes)
    fields = {
        FileByte.INTERVAL: round(1000 * cube.interval),
        FileByte.EXTENDED_TEXT: (len(cube.preamble) - FILE_HEADER) // TEXT,
    }
    return _binary_header(fields, longs.astype(">u4").tobytes() + shorts.astype(">u2").tobytes())
