"""The record, hidden in each output folder, of the files that lithozone wrote there."""

import ctypes
import os
import sys
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

RECORD = ".lithozone-files"
RUN = "run"  # the writer of the files that the next run may remove

_TITLE = "# The files that lithozone wrote here. It replaces one only while the checksum still matches.\n"
_BLOCK = 65_536  # bytes
_LARGE_CUBE = 8_000_000  # bytes, past which reading a cube back would take as long as making it
_CUBE_BLOCKS = 16  # that are read of a large cube, from its first byte to its last
_MOST_REPEATS = 3  # lines for each file
_HIDDEN_ON_WINDOWS = 2


def checksum(path: Path) -> str:
    """Return a file's size and CRC-32, which tell an edited file from the one that was written."""
    size, crc = path.stat().st_size, 0
    starts: Iterable[int] = range(0, size, _BLOCK)
    if size > _LARGE_CUBE and path.suffix.lower() in (".sgy", ".segy"):
        starts = (number * (size - _BLOCK) // (_CUBE_BLOCKS - 1) for number in range(_CUBE_BLOCKS))
    with path.open("rb", buffering=0) as file:
        for start in starts:
            file.seek(start)
            crc = zlib.crc32(file.read(_BLOCK), crc)
    return f"{size}-{crc:08x}"


class Record:
    """A folder's record: a line for each version of a file, with its path from the folder, its checksum and its writer.

    Lines are appended, so that two commands can write into one folder at once. A file's line is added before the
    file is moved into place, so that whichever version a killed command leaves is known.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / RECORD
        self._versions: dict[str, dict[str, str]] = {}
        self._lines = 0
        if self.path.is_file():
            for line in self.path.read_text(encoding="ascii", errors="replace").splitlines():
                if len(cells := line.split("\t")) == 3:
                    self._enter(*cells)

    def __contains__(self, path: Path) -> bool:
        return self._key(path) in self._versions

    def writer(self, path: Path) -> str | None:
        """Return who wrote the file as it now is, which may be empty; None if we did not, or it has changed since."""
        versions = self._versions.get(self._key(path))
        return versions.get(checksum(path)) if versions else None

    def was_written_by(self, writer: str, path: Path) -> bool:
        """Say whether a writer wrote any version of a file, whatever it holds now."""
        return writer in self._versions.get(self._key(path), {}).values()

    def add(self, checksums: Mapping[Path, str], writer: str) -> None:
        """Enter files that are about to be moved into place."""
        rows = [(self._key(path), value, writer) for path, value in checksums.items()]
        is_new = not self.path.exists()
        with self.path.open("a", encoding="ascii", newline="\n") as file:
            file.write((_TITLE if is_new else "") + _text(rows))
        if is_new and sys.platform == "win32":
            ctypes.windll.kernel32.SetFileAttributesW(str(self.path), _HIDDEN_ON_WINDOWS)
        for row in rows:
            self._enter(*row)

    def compact(self) -> None:
        """Keep only the latest version of each file that still exists, once most lines are repeats."""
        if self._lines <= _MOST_REPEATS * len(self._versions):
            return
        latest = Record(self.folder)._versions  # with what other commands have added meanwhile
        rows = [(key, *versions.popitem()) for key, versions in latest.items() if (self.folder / unquote(key)).exists()]
        with self.path.open("r+", encoding="ascii", newline="\n") as file:  # Windows refuses "w" on a hidden file
            file.write(_TITLE + _text(rows))
            file.truncate()

    def _key(self, path: Path) -> str:
        return quote(os.fsencode(path.relative_to(self.folder).as_posix()))

    def _enter(self, key: str, value: str, writer: str) -> None:
        versions = self._versions.setdefault(key, {})
        versions.pop(value, None)  # so that the latest comes last
        versions[value] = writer
        self._lines += 1


def _text(rows: Iterable[tuple[str, str, str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in rows)
