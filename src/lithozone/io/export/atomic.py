"""Writing files whole or not at all, and never over what is the user's."""

import errno
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from lithozone.io.names import distinct
from lithozone.model import Finding, InputError
from lithozone.runtime.monitor import notify

from .ownership import Ownership, overwriting
from .record import RECORD, RUN, checksum
from .scratch import PREFIX, destination, is_scratch, new_name, scratch_folder
from .unrecorded import abandoned_folders

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class WriteError(OSError):
    """The system refused a write. It names the file that the user asked for, and not its scratch copy."""

    def __str__(self) -> str:
        if self.errno in _NO_ROOM:
            remedy = "make room on the disk, or write somewhere else"
        else:
            remedy = "close it if another program has it open, or write somewhere else"
        return f"{self.filename} could not be written ({self.strerror}); {remedy}"


@contextmanager
def replacing(path: str | Path, inputs: Iterable[Path] = (), *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` only if the block ends without an error.

    An existing file must pass ``check_target``. ``overwrite`` is for a file that the user may also edit by hand:
    it is replaced whoever wrote it, and is not recorded as lithozone's.
    """
    target, inputs = Path(path), list(inputs)
    with naming_errors(target), overwriting(overwrite):
        if is_scratch(target):  # whoever made that folder moves it into place
            target.parent.mkdir(parents=True, exist_ok=True)
            yield target
            return
        check_replaceable([target], inputs)
        with _scratch_in(target.parent) as scratch:
            yield scratch / target.name
            _move_in(scratch, target.parent, Ownership(inputs), record=not overwrite)


@contextmanager
def staging(folder: str | Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files all move into ``folder`` when the block ends, or none if it fails."""
    target = Path(folder)
    if is_scratch(target):
        target.mkdir(parents=True, exist_ok=True)
        yield target
        return
    with _scratch_in(target) as scratch:
        yield scratch
        _move_in(scratch, target, Ownership(inputs))


@contextmanager
def renewing(folder: Path, inputs: Iterable[Path] = (), keep: Iterable[str] = ()) -> Iterator[Path]:
    """Like ``staging``, but also remove what the last run left in the folder, except the names in ``keep``."""
    whole, kept = folder.absolute(), set(keep)
    with _scratch_in(folder) as scratch:
        yield scratch
        owner = Ownership(inputs, RUN)
        places = [whole, *(path for path in whole.glob("[!.]*") if path.is_dir() and not path.is_symlink())]
        present = [path for place in places for path in place.glob("[!.]*") if path.is_file() and path.name not in kept]
        unwritten = [path for path in present if not (scratch / path.relative_to(whole)).exists()]
        stale = [path for path in unwritten if owner.is_from_run(path, whole)]
        _check(stale, owner)
        _move_in(scratch, folder, owner)
    for path in stale:
        with naming_errors(path):
            path.unlink(missing_ok=True)
    for place in places:
        for abandoned in abandoned_folders(place):
            shutil.rmtree(abandoned, ignore_errors=True)
    for place in {path.parent for path in stale}:
        with suppress(OSError):  # it holds other files
            place.rmdir()


def check_target(path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse an output file that cannot be written, or may not be replaced. Call it before long work.

    A file is replaced only if lithozone wrote it, nobody has changed it since, and no field reads it as its data;
    or else inside ``overwriting``. One of the ``inputs`` is never replaced.
    """
    check_targets([Path(path)], inputs)


def check_targets(paths: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Do ``check_target`` for many files, at little more than the cost of one."""
    targets = [path for path in paths if not is_scratch(path)]
    for folder in {target.parent for target in targets}:
        check_folder(folder)
    _check(targets, Ownership(inputs))


def check_replaceable(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before they are made, the files that could not be replaced whatever the new ones held."""
    targets = [path for path in paths if not is_scratch(path)]
    _check(targets, Ownership(inputs), may_be_same=True)


def check_folder(folder: Path) -> None:
    """Refuse a folder for results that cannot be made or written to."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file; give a folder for the results")
    try:
        (trial := nearest / new_name()).mkdir()  # permission bits do not tell on Windows, or on a network disk
        trial.rmdir()
    except OSError as error:
        raise InputError(f"nothing can be written in {folder} ({error.strerror}); choose another folder") from error


@contextmanager
def naming_errors(target: Path) -> Iterator[None]:
    """Name ``target`` in any failure of the system inside the block that names no other file."""
    try:
        yield
    except OSError as error:
        others = [Path(os.fsdecode(name)) for name in (error.filename,) if isinstance(name, str | bytes | Path)]
        ours = all(is_scratch(other) or other == target for other in others)
        if isinstance(error, WriteError) or error.errno is None or not ours:
            raise
        raise WriteError(error.errno, os.strerror(error.errno), str(destination(target))) from error


def _check(targets: Iterable[Path], owner: Ownership, may_be_same: bool = False) -> None:
    for target in targets:
        if target.is_dir():
            raise InputError(f"{target} is a folder; give a file name")
        if not target.exists():
            continue
        if not target.is_file():
            raise InputError(f"{target} is not an ordinary file; give a file name")
        with naming_errors(target):
            owner.check(target, may_be_same)
            target.open("rb+").close()  # fails if it is read-only, or open in a spreadsheet on Windows


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, making ``folder`` if need be and removing it again if nothing comes to be in it."""
    check_folder(folder)
    made = list(takewhile(lambda place: not place.exists(), (folder, *folder.parents)))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with scratch_folder(folder) as scratch:
            yield scratch
    except InputError as error:
        if PREFIX not in str(error):
            raise
        raise InputError(re.sub(rf"[/\\]?{re.escape(PREFIX)}\w+", "", str(error))) from error
    finally:
        with suppress(OSError):
            for place in made:
                place.rmdir()


def _move_in(scratch: Path, folder: Path, owner: Ownership, record: bool = True) -> None:
    """Move every file of a scratch folder into place, once all are safely on the disk and may replace what is there."""
    moves = {folder / path.relative_to(scratch): path for path in scratch.rglob("*") if path.is_file()}
    for target, made in moves.items():
        _check([target], owner, may_be_same=target.is_file() and checksum(target) == checksum(made))
    checksums = {}
    for target, made in moves.items():
        with naming_errors(target), made.open("rb+") as file:
            os.fsync(file.fileno())
        checksums[target.absolute()] = checksum(made)
    in_doubt = [target for target in moves if target.exists() and owner.is_in_doubt(target)]
    for place in {target.parent for target in moves} - {folder}:
        check_folder(place)
        place.mkdir(parents=True, exist_ok=True)
    if record and moves:
        with naming_errors(folder / RECORD):
            owner.record(folder.absolute()).add(checksums, owner.writer)
    for target in in_doubt:
        if checksum(target) != checksums[target.absolute()]:
            _set_aside(target)
    for target in sorted(moves, key=lambda target: target.suffix == ".html"):  # a page comes after what it links to
        with naming_errors(target):
            moves[target].replace(target)
    if record:
        owner.record(folder.absolute()).compact()


def _set_aside(path: Path) -> None:
    """Keep a result from before there were records, since nothing shows whether the user has edited it."""
    folder = path.parent / "before-upgrade"
    folder.mkdir(exist_ok=True)
    name = distinct(path.stem, {other.stem.casefold() for other in folder.glob(f"*{path.suffix}")}) + path.suffix
    path.replace(folder / name)
    message = f"{path.name} is from an earlier lithozone, and was moved to {folder} in case you had edited it"
    notify(Finding("earlier result kept", message, "note"))
