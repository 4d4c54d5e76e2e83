"""Which files may be replaced: those that lithozone wrote, that nobody has changed, and that no field reads."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from lithozone.io.settings import FILE_NAME, PARTS
from lithozone.model import InputError

from .record import RUN, Record
from .unrecorded import earlier_writer, looks_like_a_result

_NEVER_READ = (".lzm", ".html", ".png", ".pdf", ".svg")
_LOGS = (".las", ".dlis", ".csv", ".xlsx", ".parquet", ".rmswell", ".w", ".zip")
_LOOKED_AT = 200  # files in a folder named logs, before it is taken for something else

_overwriting: ContextVar[bool] = ContextVar("overwriting", default=False)


@contextmanager
def overwriting(wanted: bool = True) -> Iterator[None]:
    """Let what is written inside the block replace files that are not lithozone's. An input is still refused."""
    token = _overwriting.set(wanted or _overwriting.get())
    try:
        yield
    finally:
        _overwriting.reset(token)


class Ownership:
    """Judges the existing files of one write, reading each record once.

    ``writer`` is what the record will say of the new files. Those made from a single input are labelled with it,
    so that a file which was converted into a field can be converted again.
    """

    def __init__(self, inputs: Iterable[Path] = (), writer: str = "") -> None:
        self._inputs = list(inputs)
        self._conversion = f"from {Path(self._inputs[0]).name!a}" if len(self._inputs) == 1 else None
        self.writer = writer or self._conversion or ""
        self._has_more_than = cache(_has_more_than)
        self._records: dict[Path, Record] = {}
        self._fields: dict[Path, list[Path] | None] = {}

    def record(self, folder: Path) -> Record:
        if folder not in self._records:
            self._records[folder] = Record(folder)
        return self._records[folder]

    def check(self, path: Path, may_be_same: bool = False) -> None:
        """Refuse an existing file that may not be replaced. A field loses nothing if the new one is the same."""
        if self._is_input(path):
            raise InputError(f"{path} is one of the inputs and is never overwritten; choose another name")
        if _overwriting.get() or path.stat().st_size == 0:
            return
        writer = self._writer_of(path)
        if writer is None and self._is_recorded(path):
            raise _refusal(f"{path} has been changed since lithozone wrote it")
        if writer is None and not looks_like_a_result(path):
            raise _refusal(f"{path} is not a file that lithozone wrote there")
        converted_again = writer is not None and writer == self._conversion
        if not (converted_again or may_be_same) and self._field_reads(path):
            raise _refusal(f"{path} is part of a field's own data")

    def is_in_doubt(self, path: Path) -> bool:
        """Say whether a file that passed ``check`` may yet hold edits, being older than the records."""
        if _overwriting.get() or self._is_recorded(path):
            return False
        return looks_like_a_result(path) and self._writer_of(path) is None

    def is_from_run(self, path: Path, folder: Path) -> bool:
        """Say whether a run into ``folder`` wrote a file, and nobody has since changed, rewritten or adopted it."""
        writer = self.record(folder).writer(path) if self._is_recorded(path) else earlier_writer(path, folder)
        if writer != RUN or (path.parent != folder and self.record(path.parent).writer(path) is not None):
            return False
        return not self._is_input(path) and not self._field_reads(path)

    def _is_recorded(self, path: Path) -> bool:
        return any(path.absolute() in self.record(folder) for folder in _holders(path))

    def _writer_of(self, path: Path) -> str | None:
        if self._is_recorded(path):
            writers = (self.record(folder).writer(path.absolute()) for folder in _holders(path))
        else:
            writers = (earlier_writer(path.absolute(), folder) for folder in _holders(path))
        return next((writer for writer in writers if writer is not None), None)

    def _is_input(self, path: Path) -> bool:
        return any(path.samefile(source) for source in self._inputs_by_inode.get(path.stat().st_ino, ()))

    @cached_property
    def _inputs_by_inode(self) -> dict[int, list[Path]]:
        found: dict[int, list[Path]] = {}
        for source in self._inputs:
            with suppress(OSError):
                found.setdefault(Path(source).stat().st_ino, []).append(source)
        return found

    def _field_reads(self, path: Path) -> bool:
        """Say whether a file lies where a field above it looks for its logs or tables."""
        if path.suffix.lower() in _NEVER_READ:
            return False
        whole = Path(os.path.abspath(path))  # noqa: PTH100 (a link inside a field belongs to that field)
        for root in whole.parents:
            if root not in self._fields:
                self._fields[root] = _named_places(root) if is_field(root) else None
            if (named := self._fields[root]) is None:
                continue
            first = Path(whole.parts[len(root.parts)])
            if whole in named or (first.stem.casefold() in PARTS and self._has_more_than(root, first)):
                return True
            if first.name != "results" and any(whole.is_relative_to(place) for place in named):
                return True
        return False


def _holders(path: Path) -> tuple[Path, ...]:
    """Return the folders whose records may list a file. Results go one folder deep, and share their parent's."""
    return tuple(path.absolute().parents[:2])


def _refusal(problem: str) -> InputError:
    remedy = "choose another name, move it away, or write it inside `with lithozone.io.overwriting():`"
    return InputError(f"{problem}, so it was not replaced; {remedy}")


def is_field(folder: Path) -> bool:
    """Say whether a folder has a field's settings or logs."""
    with suppress(OSError):
        if (folder / FILE_NAME).is_file():
            return True
        for name in ("logs", "Logs", "LOGS"):
            in_folder = (path.suffix.lower() in _LOGS for path in islice((folder / name).rglob("*"), _LOOKED_AT))
            if any(in_folder) or any((folder / name).with_suffix(suffix).is_file() for suffix in _LOGS):
                return True
    return False


def _has_more_than(root: Path, entry: Path) -> bool:
    """Say whether a field has other data than this entry. An export that is named logs does not make a field alone."""
    if (root / FILE_NAME).exists():
        return True
    return any(other.stem.casefold() in PARTS and other.name != entry.name for other in root.iterdir())


def _named_places(root: Path) -> list[Path]:
    """Return the files and folders that a field's settings name as its data."""
    try:
        settings = tomllib.loads((root / FILE_NAME).read_text(encoding="utf-8-sig", errors="replace"))
        named = [*settings.get("paths", {}).values(), *settings.get("cubes", {}).values()]
    except (OSError, ValueError, AttributeError):  # reading the field will say what is wrong with them
        return []
    return [Path(os.path.normpath(root / place)) for place in named if isinstance(place, str)]
