"""One well's picks under one model, solved round its fixed tops quickly enough to follow a drag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import pandas as pd

import lithozone as lz
from lithozone import Field
from lithozone.io import Edit

from .decisions import Decisions

if TYPE_CHECKING:
    from lithozone import TopPicker
    from lithozone.plots.panel import TopProbabilities
    from lithozone.tops import Evidence

WELLS_KEPT = 64  # whose evidence stays in memory, ready to be re-solved


@dataclass(frozen=True)
class Solved:
    """One well as it stands: the field with its edited tops alone, those tops, its picks and their posterior."""

    field: Field
    known: Mapping[str, float | None]
    picks: pd.DataFrame
    posterior: "TopProbabilities | None"


class WellSolver:
    """Solves the wells that the user is looking at. With no picker, a well has only its known tops.

    Weighing a well's evidence is slow and does not depend on its edits, so it is kept. A new model gets a new solver.
    """

    def __init__(self, decisions: Decisions, picker: "TopPicker | None", order: Sequence[str]) -> None:
        self.picker, self.order = picker, list(order)
        self._decisions = decisions
        self._evidence = lru_cache(WELLS_KEPT)(self._weigh)
        self.solve = lru_cache(2 * WELLS_KEPT)(self._solve)

    def support(self, name: str, top: str) -> dict[str, float]:
        """Return the weights of the interpreted wells behind a pick, best first."""
        behind = self._evidence(name).support.get(top, ()) if self.picker else ()
        return {well: weight for well, _, weight in behind}

    def _weigh(self, name: str) -> "Evidence":
        assert self.picker
        field = self._decisions.field
        return self.picker.weigh(field.wells[name], field.crs)

    def _solve(self, name: str, edits: tuple[Edit, ...]) -> Solved:
        field = self._decisions.well_field(name, edits)
        well = field.wells[name]
        known = self._decisions.known(name, edits)
        picks, posterior = [], None
        if self.picker and lz.tops.wells_to_pick(replace(field, wells={name: well}), self.picker.order_, None):
            solution = self.picker.solve(replace(self._evidence(name), well=well), known)
            picks, posterior = solution.picks, (solution.md, solution.posterior)
        return Solved(field, known, lz.tops.pick_table(field, self.order, [well], picks), posterior)
