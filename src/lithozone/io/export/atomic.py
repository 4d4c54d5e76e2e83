"""Writing files whole or not at all, and never over an input."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lithozone.model import InputError


@contextmanager
def replacing(path: str | Path, inputs: Iterable[Path] = (), *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` only if the block ends without an error."""
    target = Path(path)
    check_target(target, inputs)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
        scratch = Path(folder) / target.name
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)


def check_target(path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse an output path that is a folder or one of the inputs. Call it before long work."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target} is a folder; give a file name")
    if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{target} is one of the inputs and is never overwritten; choose another name")
