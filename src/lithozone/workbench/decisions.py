"""The user's decisions on tops: checked, and saved before they count."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import pandas as pd

import lithozone as lz
from lithozone import Field
from lithozone.io import Edit
from lithozone.model import METRES

DEEPEST = 20_000.0  # metres


class Conflict(Exception):
    """A change was made on a view that another tab or program has since outdated."""


@dataclass(frozen=True)
class Change:
    """One top going from the edit that a tab saw to a new one. None is no edit; undoing swaps the two."""

    well: str
    top: str
    before: Edit | None
    after: Edit | None


class Decisions:
    """The edits file of a field. ``field`` is the field as its own files have it, without edits."""

    def __init__(self, field: Field) -> None:
        if field.root is None:
            raise lz.InputError("the workbench saves edits in the field's folder, so read the field from one")
        self.field, self.folder = field, field.root
        self.by_well: dict[str, dict[str, Edit]] = {}
        self._rows = field.tops.groupby("well").indices
        self.revision = ""  # differs whenever the file does
        self.reload()

    @property
    def edits(self) -> list[Edit]:
        return [edit for tops in self.by_well.values() for edit in tops.values()]

    def reload(self) -> list[str]:
        """Take up what another program wrote to the file, and return the wells that it changed."""
        if (revision := self._on_disk()) == self.revision:
            return []
        old = self.by_well
        new: dict[str, dict[str, Edit]] = {}
        for edit in lz.io.read_edits(self.folder):
            new.setdefault(edit.well, {})[edit.top] = edit
        self.by_well, self.revision = new, revision
        return [name for name in {*old, *new} if old.get(name) != new.get(name) and name in self.field.wells]

    def edited(self) -> Field:
        """Return the whole field with the edits laid over it."""
        return lz.io.with_edits(self.field, self.edits)

    def well_edits(self, name: str, trying: Sequence[Change] = ()) -> tuple[Edit, ...]:
        """Return a well's edits, as they would be after the changes that are being tried."""
        edits = self.by_well.get(name, {}) | {change.top: self._completed(change) for change in trying}
        return tuple(filter(None, edits.values()))

    def well_field(self, name: str, edits: Sequence[Edit] = ()) -> Field:
        """Return the field with this well's tops alone, and these edits laid over them."""
        return lz.io.with_edits(replace(self.field, tops=self._own(name)), edits)

    def check(self, changes: Sequence[Change], order: Sequence[str]) -> None:
        """Refuse changes that name an unknown top, or that put one past a fixed top of the same well."""
        for change in changes:
            self.field.select([change.well])
            if change.top not in order:
                raise lz.InputError(f"there is no top {change.top!r} in {self.field.name}")
            md = change.after.md if change.after else None
            if md is not None and not -DEEPEST < md < DEEPEST:
                raise lz.InputError(f"{self._depth(md)} is not a depth in {change.well}")
        for name in {change.well for change in changes}:
            mine = [change for change in changes if change.well == name]
            placed = {change.top for change in mine if change.after}
            known = lz.tops.known_tops(self.well_field(name, self.well_edits(name, mine))).get(name, {})
            # A well whose own table is out of order may stay so.
            tabled = lz.tops.known_tops(self.well_field(name)).get(name, {})
            for upper, lower in sorted(_crossings(known, order) - _crossings(tabled, order)):
                if placed & {upper, lower}:
                    moved, side, fixed = (upper, "below", lower) if upper in placed else (lower, "above", upper)
                    at = self._depth(known[fixed] or 0.0)
                    raise lz.InputError(f"{moved} cannot lie {side} {fixed}, which is fixed at {at}; move that first")

    def commit(self, changes: Sequence[Change]) -> list[Change]:
        """Save all of the changes or none, and return them as saved."""
        for change in changes:
            if self.by_well.get(change.well, {}).get(change.top) != change.before:
                raise Conflict(f"{change.top} in {change.well} was changed elsewhere, so this edit was not made")
        saved = [replace(change, after=self._completed(change)) for change in changes]
        by_well = {name: dict(tops) for name, tops in self.by_well.items()}
        for change in saved:
            by_well.setdefault(change.well, {}).pop(change.top, None)
            if change.after:
                by_well[change.well][change.top] = change.after
        lz.io.write_edits(self.folder, [edit for tops in by_well.values() for edit in tops.values()])
        self.by_well, self.revision = by_well, self._on_disk()
        return saved

    def _completed(self, change: Change) -> Edit | None:
        """Date a new edit and note the table's pick that it is about. One that undo brings back is left whole."""
        if change.after is None:
            return None
        edit = replace(change.after, well=change.well, top=change.top)
        if edit.time:
            return edit
        own = self._own(change.well)
        tabled = own.loc[(own["top"] == change.top) & (own["origin"] != "predicted"), "md"].dropna()
        return replace(
            edit,
            md=None if edit.action == "absent" or edit.md is None else round(edit.md, 4),
            replaces_md=round(float(tabled.min()), 4) if len(tabled) else None,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def _own(self, name: str) -> pd.DataFrame:
        return self.field.tops.iloc[self._rows.get(name, [])]

    def _depth(self, md: float) -> str:
        return f"{md / METRES[self.field.tops_unit]:.1f} {self.field.tops_unit}"

    def _on_disk(self) -> str:
        path = self.folder / lz.io.EDITS_FILE
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.exists() else ""


def _crossings(known: dict[str, float | None], order: Sequence[str]) -> set[tuple[str, str]]:
    depths = [(top, md) for top in order if (md := known.get(top)) is not None]
    return {(upper, lower) for at, (upper, md) in enumerate(depths) for lower, under in depths[at:] if under < md}
