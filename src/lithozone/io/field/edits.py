"""The edits made in the workbench: a file of their own in the field, laid over the user's tops on reading."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from lithozone.io.export.atomic import replacing
from lithozone.model import Field, Finding, InputError, tops_table

EDITS_FILE = "lithozone-edits.json"
FORMAT_VERSION = 1
_SAME_DEPTH = 0.02  # metres; more than an export's rounding


@dataclass(frozen=True)
class Edit:
    """A decision on one top in one well. Depths are metres along the hole.

    ``accept`` approves the pick at ``md`` as it stood, ``move`` places it there, and ``absent`` has no ``md``.
    ``replaces_md`` is the depth in the user's own table that the decision was about, if there was one.
    """

    well: str
    top: str
    action: Literal["accept", "move", "absent"]
    md: float | None = None
    replaces_md: float | None = None
    time: str = ""

    def __post_init__(self) -> None:
        if self.action != "absent" and (self.md is None or not np.isfinite(self.md)):
            raise ValueError(f"{self.top} in {self.well} needs a depth")


def read_edits(folder: Path) -> list[Edit]:
    """Return the edits saved in a field's folder; none if there is no file."""
    path = folder / EDITS_FILE
    if not path.exists():
        return []
    from pydantic import TypeAdapter, ValidationError

    try:
        stored = json.loads(path.read_bytes())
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
    """Save the edits whole or not at all, one to a line so that versions compare well."""
    lines = ",\n".join(f"  {json.dumps(asdict(edit), ensure_ascii=False)}" for edit in edits)
    with replacing(folder / EDITS_FILE) as scratch:
        scratch.write_text(f'{{"lithozone_edits": {FORMAT_VERSION}, "edits": [\n{lines}\n]}}\n', encoding="utf-8")


def apply_edits(field: Field) -> Field:
    """Return the field with the edits saved in its folder laid over its tops."""
    if field.root is None or not (field.root / EDITS_FILE).exists():
        return field
    edited = with_edits(field, read_edits(field.root))
    return replace(edited, files=(*field.files, field.root / EDITS_FILE))


def with_edits(field: Field, edits: Iterable[Edit]) -> Field:
    """Return the field with these edits laid over its tops.

    A moved or absent top counts as a person's. An accepted one stays ours, so that validation never scores it.
    Where the user's table has changed since an edit was made, the table is the later word and wins.
    """
    latest = {(edit.well, edit.top): edit for edit in edits}
    if not latest:
        return field
    own: dict[tuple[str, str], list[tuple[int, float, str]]] = {}
    tops = field.tops.reset_index(drop=True)
    touched = tops[tops["well"].isin({well for well, _ in latest})]
    for row in touched.itertuples():
        own.setdefault((row.well, row.top), []).append((row.Index, row.md, row.origin))

    dropped, added, findings = [], [], []
    for key, edit in latest.items():
        rows = own.get(key, [])
        depths = [md for _, md, origin in rows if origin != "predicted" and np.isfinite(md)]
        if edit.well not in field.wells:
            message = f"the edit of {edit.top} is not used, since the field has no such well"
            findings.append(Finding("edit of an unknown well", message, well=edit.well, file=EDITS_FILE))
        elif depths and not _among(edit.replaces_md, depths):
            if not _among(edit.md, depths):
                message = f"{edit.top} has changed in the tops table since it was edited, so the table's pick is used"
                findings.append(Finding("edit superseded", message, well=edit.well, file=EDITS_FILE))
        elif not (edit.action == "accept" and _among(edit.md, depths)):  # approving their own pick changes nothing
            # Of a top that is repeated across a fault, only the pick that was edited gives way.
            dropped += [row for row, md, origin in rows if origin == "predicted" or not _other(md, edit)]
            added.append(_row(edit))
    merged = pd.concat([tops.drop(index=dropped), tops_table(added)], ignore_index=True)
    if used := len(latest) - len(findings):
        message = f"{used} decisions made in the workbench are laid over the tops table"
        findings.append(Finding("workbench edits", message, "note", file=EDITS_FILE))
    return replace(field, tops=merged, findings=(*field.findings, *findings))


def _among(md: float | None, depths: list[float]) -> bool:
    return md is not None and any(abs(md - depth) <= _SAME_DEPTH for depth in depths)


def _other(md: float, edit: Edit) -> bool:
    return edit.action != "absent" and np.isfinite(md) and not _among(edit.replaces_md, [md])


def _row(edit: Edit) -> dict[str, object]:
    if edit.action == "absent":
        return {"well": edit.well, "top": edit.top, "status": "absent"}
    origin = "accepted" if edit.action == "accept" else "person"
    return {"well": edit.well, "top": edit.top, "md": edit.md, "origin": origin}
