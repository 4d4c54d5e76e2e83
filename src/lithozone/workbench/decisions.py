"""The user's decisions on tops: checked, and saved before they count."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

import pandas as pd

import lithozone as lz
from lithozone import Field
from lithozone.io import Edit
from lithozone.io.field.edits_file import WHOLE_WELL, locking_edits, parse_edits

from .checks import check_depth, check_order

STATES_KEPT = 32
COINCIDENT = 2e-4  # metres; more than the rounding of the pick table, which the page takes its depths from
DECIMALS = 8  # of a metre; they hold any depth typed in feet exactly, without the noise of binary fractions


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
    """The edits file of a field. ``field`` is the field as its own files have it, without edits or our picks."""

    def __init__(self, field: Field) -> None:
        if field.root is None:
            raise lz.InputError("this field was not read from a folder, so give serve a folder to save its edits in")
        self.field, self.folder = lz.io.without_edits(field).without_picks(), field.root
        self.by_well: dict[str, dict[str, Edit]] = {}
        self._rows = self.field.tops.groupby("well").indices
        self.revision = ""  # differs whenever the file does
        # A drag asks about the same few states of a well many times a second.
        self.well_field = lru_cache(STATES_KEPT)(self._well_field)
        self.known = lru_cache(STATES_KEPT)(self._known_tops)
        self.reload()

    @property
    def edits(self) -> list[Edit]:
        return [edit for tops in self.by_well.values() for edit in tops.values()]

    @property
    def read_only(self) -> str:
        """Why no edit can be saved; empty if they can."""
        if os.access(self.folder, os.W_OK):
            return ""
        return f"{self.folder} is read-only, so edits cannot be saved; serve a copy of the field, or make it writable"

    def reload(self) -> list[str]:
        """Take up what another program wrote to the file, and return the wells that it changed."""
        content = self._on_disk()
        if (revision := _revision(content)) == self.revision:
            return []
        old = self.by_well
        new: dict[str, dict[str, Edit]] = {}
        for edit in [] if content is None else parse_edits(content, self.folder / lz.io.EDITS_FILE):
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

    def check(self, changes: Sequence[Change], order: Sequence[str]) -> None:
        """Refuse changes that name an unknown top, or that put one outside its hole or past a fixed top."""
        for change in changes:
            self.field.select([change.well])
            edit = change.after
            if edit is None:
                continue
            if change.top not in ([WHOLE_WELL] if edit.on_whole_well else order):
                raise lz.InputError(f"there is no top {change.top!r} in {self.field.name}")
            if edit.has_depth and edit.md is not None:
                check_depth(self.field, change.well, self.known(change.well, ()), edit.md)
        for name in {change.well for change in changes}:
            mine = [change for change in changes if change.well == name]
            placed = {change.top for change in mine if change.after}
            check_order(self.field, self.known(name, ()), self.known(name, self.well_edits(name, mine)), placed, order)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other workbenches from saving. Inside it, ``reload``, ``check`` and ``commit`` lose no one's edit."""
        if self.read_only:
            raise lz.InputError(self.read_only)
        try:
            with locking_edits(self.folder):
                yield
        except OSError as error:
            cause = error.strerror or error
            raise lz.InputError(f"the edit was not made: {self.folder} cannot be written to ({cause})") from error

    def commit(self, changes: Sequence[Change]) -> list[Change]:
        """Save all of the changes or none, and return them as saved."""
        for change in changes:
            if self.by_well.get(change.well, {}).get(change.top) != change.before:
                what = f"{change.top} in {change.well}" if change.top else change.well
                raise Conflict(f"{what} was changed elsewhere, so this edit was not made")
        saved = [replace(change, after=self._completed(change)) for change in changes]
        by_well = {name: dict(tops) for name, tops in self.by_well.items()}
        for change in saved:
            by_well.setdefault(change.well, {}).pop(change.top, None)
            if change.after:
                by_well[change.well][change.top] = change.after
        lz.io.write_edits(self.folder, [edit for tops in by_well.values() for edit in tops.values()])
        self.by_well, self.revision = by_well, _revision(self._on_disk())
        return saved

    def _completed(self, change: Change) -> Edit | None:
        """Date a new edit and note what the table says of its top. One that undo brings back is left whole."""
        if change.after is None:
            return None
        edit = replace(change.after, well=change.well, top=change.top)
        if edit.time:
            return edit
        tabled = self.known(change.well, ())
        depth = tabled.get(change.top)
        return replace(
            edit,
            md=self._exact(edit, edit.md) if edit.has_depth and edit.md is not None else None,
            replaces_md=None if depth is None else round(depth, DECIMALS),
            replaces_absent=change.top in tabled and depth is None,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def _exact(self, edit: Edit, md: float) -> float:
        """Return the depth to store: that of a fixed top, where only rounding parts the two and could cross them."""
        fixed = self.known(edit.well, self.well_edits(edit.well))
        others = [depth for top, depth in fixed.items() if top != edit.top and depth is not None]
        return next((depth for depth in others if abs(depth - md) < COINCIDENT), round(md, DECIMALS))

    def _well_field(self, name: str, edits: tuple[Edit, ...]) -> Field:
        """Return the field with this well's tops alone, and these edits laid over them."""
        return lz.io.with_edits(replace(self.field, tops=self._own(name)), edits)

    def _known_tops(self, name: str, edits: tuple[Edit, ...]) -> dict[str, float | None]:
        return lz.tops.known_tops(self.well_field(name, edits)).get(name, {})

    def _own(self, name: str) -> pd.DataFrame:
        return self.field.tops.iloc[self._rows.get(name, [])]

    def _on_disk(self) -> bytes | None:
        path = self.folder / lz.io.EDITS_FILE
        return path.read_bytes() if path.exists() else None


def _revision(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()[:16]
