"""What is left to review: our doubtful picks, and those of the user's that the audit suspects."""

from typing import TYPE_CHECKING

import pandas as pd

import lithozone as lz

from .decisions import Decisions
from .field_picks import FieldPicks

if TYPE_CHECKING:
    from lithozone import TopPicker


class ReviewQueue:
    """The library's review queue, without what the user has decided on."""

    def __init__(self, decisions: Decisions, picks: FieldPicks) -> None:
        self.audits = 0  # how many have been made
        self._decisions, self._picks = decisions, picks
        self._suspects: pd.DataFrame | None = None
        self._cached: tuple[int, pd.DataFrame] | None = None

    @property
    def version(self) -> int:
        """A number that rises whenever the queue may have changed."""
        return self._picks.version + self.audits

    def audit(self, picker: "TopPicker") -> None:
        """Compare the picks in the user's own table with blind ones, and queue the suspect."""
        rows = lz.tops.audit(self._decisions.field, picker)
        self._suspects = rows[rows["suspicion"] >= lz.tops.SUSPECT]
        self.audits += 1

    def suspects(self, name: str | None = None) -> pd.DataFrame | None:
        """Return the audit's undecided rows, in one well or all; None before the first audit."""
        if (rows := self._suspects) is None:
            return None
        rows = rows if name is None else rows[rows["well"] == name]
        decided = self._decisions.by_well
        return rows.loc[[top not in decided.get(well, ()) for well, top in zip(rows["well"], rows["top"], strict=True)]]

    def rows(self) -> pd.DataFrame:
        """Return the picks that nobody has decided on yet, in order for review."""
        version, cached = self.version, self._cached
        if cached is None or cached[0] != version:
            rows = lz.tops.review_queue(self._picks.table, self.suspects())
            self._cached = cached = (version, self._unconfirmed(rows))
        return cached[1]

    def _unconfirmed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Leave out the tops that the user has agreed lie outside the log, for as long as we give them no depth."""
        outside = [(edit.well, edit.top) for edit in self._decisions.edits if edit.action == "outside"]
        confirmed = pd.MultiIndex.from_frame(rows[["well", "top"]]).isin(outside) & rows["md"].isna()
        return rows[~confirmed]
