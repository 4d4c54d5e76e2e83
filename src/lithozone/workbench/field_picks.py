"""The table of every well's tops, which the map, the queue and the exports read."""

import threading
from collections.abc import Callable, Sequence

import pandas as pd

import lithozone as lz
from lithozone import Field
from lithozone.runtime.monitor import track

from .solver import WellSolver

BATCH = 25  # wells picked before the queue and the map hear of them


class FieldPicks:
    """Every top of every well, filled in by a sweep over the field and kept up to date as wells are edited.

    ``edited`` returns the field with its present edits. ``version`` rises whenever the table changes.
    """

    def __init__(self, edited: Callable[[], Field], solver: WellSolver) -> None:
        self.version = 0
        self._edited, self._solver = edited, solver
        self._table: pd.DataFrame | None = None
        self._up_to_date: set[str] = set()  # the wells whose rows come from the present solver
        self._lock = threading.RLock()
        self._sweeping = threading.Lock()  # an export waits for the background's picks rather than repeat them

    @property
    def table(self) -> pd.DataFrame:
        """The tops as far as they have been picked yet."""
        with self._lock:
            if self._table is None:
                field = self._edited()
                self._table = lz.tops.pick_table(field, self._solver.order, field.select(), [])
            return self._table

    def restart(self, solver: WellSolver) -> None:
        """Have the next sweep pick every well with a new model. The old picks stand until it reaches them."""
        with self._lock:
            self._solver, self._up_to_date = solver, set()

    def store(self, names: Sequence[str], picks: pd.DataFrame) -> None:
        """Replace these wells' rows with theirs in ``picks``."""
        with self._lock:
            kept = self.table[~self.table["well"].isin(names)]
            self._table = pd.concat([kept, picks[picks["well"].isin(names)]], ignore_index=True)
            self._up_to_date.update(names)
            self.version += 1

    def sweep(self) -> None:
        """Pick the wells that are not up to date, singly and on one core, so that the user never waits for long."""
        with self._sweeping:
            with self._lock:
                solver, field = self._solver, self._edited()
            if (picker := solver.picker) is None:
                return
            known = lz.tops.known_tops(field)
            wells = lz.tops.wells_to_pick(field, picker.order_, None)
            wells = [well for well in wells if well.name not in self._up_to_date]
            batch, picks = [], []
            for well in track(wells, "Picking tops"):
                batch.append(well)
                picks += picker.solve(picker.weigh(well, field.crs), known.get(well.name, {})).picks
                if len(batch) == BATCH or well is wells[-1]:
                    table = lz.tops.pick_table(field, solver.order, batch, picks)
                    self._store_swept(solver, [one.name for one in batch], table)
                    batch, picks = [], []

    def _store_swept(self, solver: WellSolver, names: Sequence[str], picks: pd.DataFrame) -> None:
        """Store a sweep's picks, unless the model has been replaced, or the well edited, since the sweep began."""
        with self._lock:
            if solver is self._solver:
                self.store([name for name in names if name not in self._up_to_date], picks)
