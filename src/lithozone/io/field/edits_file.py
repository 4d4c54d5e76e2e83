"""The edits file: the decisions made in the workbench, as they are stored in the field's folder."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from lithozone.model import InputError

#: The name of the file, in a field's folder, that holds the edits made in the workbench.
EDITS_FILE = "lithozone-edits.json"
LOCK_FILE = ".lithozone-edits.lock"
FORMAT_VERSION = 2
#: The ``top`` of a decision on a whole well.
WHOLE_WELL = ""

_FORMAT_1_ACTIONS = ("accept", "move", "absent")
_LOCK_WAIT = 20  # seconds; a save takes milliseconds


@dataclass(frozen=True)
class Edit:
    """A decision on one top in one well, or on the whole well. Depths are metres along the hole.

    Attributes
    ----------
    action
        ``accept`` approves the pick at ``md`` as it stood, ``move`` places it there, and ``absent`` has no ``md``.
        ``outside`` agrees that the top lies above or below the log, which changes no top.
        ``finish`` calls the well's tops complete and ``reopen`` says they are not; both have an empty ``top``.
    replaces_md, replaces_absent
        What the user's own table said of the top at the time: its depth, if it had one, and whether it was marked
        absent. The first release did not record the second, which is then None.
    """

    well: str
    top: str
    action: Literal["accept", "move", "absent", "outside", "finish", "reopen"]
    md: float | None = None
    replaces_md: float | None = None
    time: str = ""
    replaces_absent: bool | None = None

    def __post_init__(self) -> None:
        if self.has_depth and (self.md is None or not np.isfinite(self.md)):
            raise ValueError(f"{self.top} in {self.well} needs a depth")
        if self.on_whole_well and self.top != WHOLE_WELL:
            raise ValueError(f"{self.action} is said of the whole of {self.well}, so its top must be empty")

    @property
    def has_depth(self) -> bool:
        return self.action in ("accept", "move")

    @property
    def on_whole_well(self) -> bool:
        return self.action in ("finish", "reopen")


def read_edits(folder: Path) -> list[Edit]:
    """Return the edits saved in a field's folder; none if there is no file."""
    path = folder / EDITS_FILE
    return parse_edits(path.read_bytes(), path) if path.exists() else []


def parse_edits(content: bytes, path: Path) -> list[Edit]:
    """Return the edits in the contents of the file at ``path``."""
    from pydantic import TypeAdapter, ValidationError

    try:
        stored = json.loads(content)
        if (found := stored["lithozone_edits"]) > FORMAT_VERSION:
            raise InputError(f"{path} is from a newer lithozone (edits format {found}); upgrade to open it")
        return TypeAdapter(list[Edit]).validate_python(stored["edits"])
    except InputError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join(f"edit {part + 1}" if isinstance(part, int) else part for part in first["loc"])
        cause = f"{cause}: {first['msg']}"
    except (LookupError, TypeError, ValueError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else str(error)
    raise InputError(f"{path} is damaged ({cause}); mend or restore it, or move it away to go on without its edits")


def write_edits(folder: Path, edits: Iterable[Edit]) -> None:
    """Save the edits whole or not at all, one to a line so that versions compare well.

    The file is format 1 unless it holds an action that format 1 lacks, so that older releases open it where they can.
    """
    from lithozone.io.export.atomic import replacing  # here, so that only reading a field starts sooner

    listed = list(edits)
    version = 1 if all(edit.action in _FORMAT_1_ACTIONS for edit in listed) else FORMAT_VERSION
    lines = ",\n".join(f"  {json.dumps(asdict(edit), ensure_ascii=False)}" for edit in listed)
    with replacing(folder / EDITS_FILE, overwrite=True) as scratch:
        scratch.write_text(f'{{"lithozone_edits": {version}, "edits": [\n{lines}\n]}}\n', encoding="utf-8")


@contextmanager
def locking_edits(folder: Path) -> Iterator[None]:
    """Keep other processes from saving edits. Hold it from reading the file until the changed edits are written."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / LOCK_FILE, timeout=_LOCK_WAIT, mode=0o666):  # colleagues share a field, and so its lock
            yield
    except Timeout as error:
        raise InputError(f"another workbench is holding {folder / EDITS_FILE}; stop it, or try again") from error
