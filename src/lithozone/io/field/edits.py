"""Laying the workbench's edits over the user's tops, and taking them off again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from lithozone.model import METRES, Array, Field, Finding, Well, counted, tops_table

from .edits_file import EDITS_FILE, WHOLE_WELL, Edit, read_edits

_FORMAT_1_DECIMALS = 4  # of a metre, to which the first release rounded depths
_SAME_DEPTH = 0.02  # metres; more than an export's rounding


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EditedField(Field):
    """A field with edits laid over it. It remembers what they cover, so that they can be taken off again."""

    table_tops: pd.DataFrame
    table_wells: Mapping[str, Well]
    edited_tops: frozenset[tuple[str, str]]


def apply_edits(field: Field) -> Field:
    """Return the field with the edits saved in its folder laid over its tops."""
    if field.root is None or not (field.root / EDITS_FILE).exists():
        return field
    edited = with_edits(field, read_edits(field.root))
    return replace(edited, files=(*field.files, field.root / EDITS_FILE))


def with_edits(field: Field, edits: Iterable[Edit]) -> Field:
    """Return the field with these edits laid over its tops, and its wells marked as finished or in review.

    A moved or absent top counts as a person's. An accepted one stays ours, so that validation never scores it.
    Where the user's table has changed since an edit was made, the table is the later word and wins.
    """
    latest = {(edit.well, edit.top): _as_typed(edit, field.tops_unit) for edit in edits}
    if not latest:
        return field
    tops = field.tops.reset_index(drop=True)
    table_rows: dict[tuple[str, str], list[Any]] = {}
    for row in tops[tops["well"].isin({well for well, _ in latest})].itertuples():
        table_rows.setdefault((row.well, row.top), []).append(row)

    dropped, added, findings = [], [], []
    for key, edit in latest.items():
        rows = table_rows.get(key, [])
        said = _TableEntry.of(rows)
        if edit.well not in field.wells:
            message = f"the edit of {edit.top or 'the well'} is not used, since the field has no such well"
            findings.append(Finding("edit of an unknown well", message, well=edit.well, file=EDITS_FILE))
        elif edit.on_whole_well or edit.action == "outside":
            continue
        elif said.changed_since(edit):
            if not said.agrees_with(edit):
                message = f"{edit.top} has changed in the tops table since it was edited, so the table is followed"
                findings.append(Finding("edit superseded", message, well=edit.well, file=EDITS_FILE))
        elif not (edit.action == "accept" and said.agrees_with(edit)):  # approving their own pick changes nothing
            dropped += [row.Index for row in rows if _gives_way(row, edit)]
            added.append(_row(edit))
    if used := len(latest) - len(findings):
        message = f"the tops table is overlaid with {counted(used, 'decision')} made in the workbench"
        findings.append(Finding("workbench edits", message, "note", file=EDITS_FILE))

    base = _remembering(field)
    return replace(
        base,
        tops=pd.concat([tops.drop(index=dropped), tops_table(added)], ignore_index=True),
        wells=_marked(field.wells, latest),
        findings=(*field.findings, *findings),
        edited_tops=base.edited_tops | set(latest),
    )


def without_edits(field: Field) -> Field:
    """Return the field as it was before edits were laid over it. Anything else done to it since is kept."""
    files = tuple(path for path in field.files if path.name != EDITS_FILE)
    if not isinstance(field, EditedField):
        return field if files == field.files else replace(field, files=files)

    def edited(tops: pd.DataFrame) -> Array:
        return np.array([key in field.edited_tops for key in zip(tops["well"], tops["top"], strict=True)], dtype=bool)

    covered = field.table_tops[edited(field.table_tops) & field.table_tops["well"].isin(field.wells)]
    wells = dict(field.wells)
    for name in {well for well, _ in field.edited_tops} & wells.keys() & field.table_wells.keys():
        before = field.table_wells[name]
        wells[name] = replace(wells[name], finished=before.finished, in_review=before.in_review)
    return replace(
        Field(**_attributes(field)),
        tops=pd.concat([field.tops[~edited(field.tops)], covered], ignore_index=True),
        wells=wells,
        findings=tuple(finding for finding in field.findings if finding.file != EDITS_FILE),
        files=files,
    )


@dataclass(frozen=True)
class _TableEntry:
    """What the user's own table now says of one top in one well."""

    depths: list[float]
    absent: bool

    @classmethod
    def of(cls, rows: Iterable[Any]) -> "_TableEntry":
        own = [row for row in rows if row.origin != "predicted"]
        return cls([row.md for row in own if np.isfinite(row.md)], any(row.status == "absent" for row in own))

    def changed_since(self, edit: Edit) -> bool:
        if self.depths:
            return not _among(edit.replaces_md, self.depths)
        if not self.absent:  # an approval of the table's own pick goes when that pick does
            return edit.action == "accept" and edit.md is not None and _among(edit.replaces_md, [edit.md])
        if edit.replaces_absent is not None:
            return not edit.replaces_absent
        # A top marked absent is never picked, so an accept is older than the absence. A move may well be newer.
        return edit.action == "accept" or edit.replaces_md is not None

    def agrees_with(self, edit: Edit) -> bool:
        return _among(edit.md, self.depths) if edit.has_depth else self.absent and not self.depths


def _as_typed(edit: Edit, unit: str) -> Edit:
    """Undo the first release's rounding in metres, which made 1640.1 ft come back as 1640.1001."""
    if edit.md is None or edit.replaces_absent is not None:
        return edit
    typed = round(edit.md / METRES[unit], 3) * METRES[unit]
    return replace(edit, md=typed) if unit != "m" and round(typed, _FORMAT_1_DECIMALS) == edit.md else edit


def _marked(wells: Mapping[str, Well], latest: Mapping[tuple[str, str], Edit]) -> dict[str, Well]:
    marked = dict(wells)
    for name in {well for well, _ in latest} & marked.keys():
        verdict = latest.get((name, WHOLE_WELL))
        finished = verdict.action == "finish" if verdict else wells[name].finished
        marked[name] = replace(wells[name], finished=finished, in_review=not finished)
    return marked


def _remembering(field: Field) -> EditedField:
    if isinstance(field, EditedField):
        return field
    return EditedField(**_attributes(field), table_tops=field.tops, table_wells=field.wells, edited_tops=frozenset())


def _attributes(field: Field) -> dict[str, Any]:
    return {attribute.name: getattr(field, attribute.name) for attribute in fields(Field)}


def _among(md: float | None, depths: list[float]) -> bool:
    return md is not None and any(abs(md - depth) <= _SAME_DEPTH for depth in depths)


def _gives_way(row: Any, edit: Edit) -> bool:
    """Of a top that is repeated across a fault, only the pick that was edited gives way."""
    repeat = edit.has_depth and np.isfinite(row.md) and not _among(edit.replaces_md, [row.md])
    return bool(row.origin == "predicted" or not repeat)


def _row(edit: Edit) -> dict[str, object]:
    if edit.action == "absent":
        return {"well": edit.well, "top": edit.top, "status": "absent"}
    origin = "accepted" if edit.action == "accept" else "person"
    return {"well": edit.well, "top": edit.top, "md": edit.md, "origin": origin}
