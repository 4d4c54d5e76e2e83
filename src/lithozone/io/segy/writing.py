"""Writing big-endian IEEE SEG-Y: new cubes, and cubes with the geometry and headers of another."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lithozone.io.export.atomic import replacing
from lithozone.model import Array, InputError

from .cube import FILE_HEADER, IEEE, TEXT, Cube, trace_record

_TRAILING = 80_000_000  # bytes; by then a block has reached the disk
_CARD = 80  # characters in a line of the text header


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
    remedy = f"{len(contents)} cubes need {needed / 1e9:.2f} GB; make room, or choose another folder with --out"
    free = shutil.disk_usage(next(place for place in (folder, *folder.absolute().parents) if place.exists())).free
    if needed > free:
        raise InputError(f"the disk of {folder} has only {free / 1e9:.2f} GB free: {remedy}")
    try:
        with ExitStack() as stack:
            scratches = [stack.enter_context(replacing(path, protected)).absolute() for path in contents]
            for scratch, words in zip(scratches, contents.values(), strict=True):
                scratch.write_bytes(_stamped(like, words) + _binary_header(like) + like.preamble[FILE_HEADER:])
            yield [OutputCube(scratch, len(like.preamble)) for scratch in scratches]
            for scratch in scratches:  # a full disk may show only now, and must do so before any cube is in place
                with scratch.open("rb+") as file:
                    os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(f"the disk of {folder} is full ({error.strerror}), and no cube was kept: {remedy}") from error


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
    step, (easting, northing) = round(1000 * interval), np.round(100 * places).T
    shorts = {29: 1, 71: -100, 109: start, 115: values.shape[1], 117: step}
    longs = {1: np.arange(len(values)) + 1, 181: easting, 185: northing, 189: lines[:, 0], 193: lines[:, 1]}
    for size, words in ((2, shorts), (4, longs)):
        for byte, word in words.items():
            records["header"][:, byte - 1 : byte - 1 + size].view(f">i{size}")[:, 0] = np.asarray(word, dtype=int)
    cards = [*text.splitlines(), "Inline at byte 189, crossline at 193, easting at 181, northing at 185", *[""] * 40]
    header = "".join(f"C{number:2} {card}".ljust(_CARD)[:_CARD] for number, card in enumerate(cards[:40], 1))
    binary = np.zeros(200, ">u2")
    binary[[8, 10, 12, 14, 27, 150, 151]] = step, values.shape[1], IEEE, 4, 1, 0x0100, 1
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(header.encode("cp037", "replace") + binary.tobytes())
        file.write(records.view(np.uint8).data)


def _stamped(cube: Cube, words: str) -> bytes:
    """Return the text header with the words in its last blank line, if it has one."""
    cards = [cube.text[first : first + _CARD] for first in range(0, TEXT, _CARD)]
    blank = [number for number, card in enumerate(cards) if not card[4:].strip(" \0\r\n")]
    if blank:
        cards[blank[-1]] = f"C{blank[-1] + 1:2} lithozone prediction: {' '.join(words.split())}".ljust(_CARD)[:_CARD]
    return "".join(cards).encode(cube.text_encoding, "replace")


def _binary_header(cube: Cube) -> bytes:
    """Return the cube's binary header as revision 1 has it, less the unassigned bytes, which often hold rubbish."""
    header = np.zeros(200, ">u2")
    header[:6] = np.frombuffer(cube.preamble, f"{cube.order}u4", 3, TEXT).astype(">u4").view(">u2")
    header[6:30] = np.frombuffer(cube.preamble, f"{cube.order}u2", 24, TEXT + 12)
    extended = (len(cube.preamble) - FILE_HEADER) // TEXT
    header[[8, 12, 150, 151, 152]] = round(1000 * cube.interval), IEEE, 0x0100, 1, extended
    return header.tobytes()
