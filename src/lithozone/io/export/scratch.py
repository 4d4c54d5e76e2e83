"""Hidden folders in which files are made before they are moved into place."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = ".lithozone-tmp-"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a new folder inside ``parent``, and remove it afterwards with any that a killed process left there.

    It is an ordinary folder. On Windows, files made in a ``TemporaryDirectory`` stay readable by their owner alone.
    A lock beside it shows that it is in use, since the system frees a lock however its holder ends.
    """
    _remove_abandoned(parent)
    folder = parent / new_name()
    lock = folder.with_name(f"{folder.name}.lock")
    with ExitStack() as cleanup:
        cleanup.callback(_remove_lock, lock)
        with suppress(OSError, NotImplementedError):  # some network disks have no locks
            cleanup.enter_context(FileLock(lock))
        folder.mkdir()
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def new_name() -> str:
    return PREFIX + secrets.token_hex(4)


def is_scratch(path: Path) -> bool:
    return any(part.startswith(PREFIX) for part in path.parts)


def destination(path: Path) -> Path:
    """Return where a file in a scratch folder is going."""
    return Path(*(part for part in path.parts if not part.startswith(PREFIX)))


def _remove_abandoned(parent: Path) -> None:
    for lock in parent.glob(f"{PREFIX}*.lock"):
        with suppress(OSError, NotImplementedError):  # a lock that is held times out, which is an OSError
            with FileLock(lock, timeout=0):
                shutil.rmtree(lock.with_name(lock.stem), ignore_errors=True)
            _remove_lock(lock)


def _remove_lock(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()
