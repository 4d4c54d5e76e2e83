"""A review in progress: the field, the decisions made so far, and the picks that follow from them."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import pandas as pd

import lithozone as lz
from lithozone import Field
from lithozone.io import Edit
from lithozone.runtime.monitor import track

from .background import Background
from .decisions import Change, Decisions

if TYPE_CHECKING:
    from lithozone import TopPicker
    from lithozone.facies import FaciesMethod
    from lithozone.plots.panel import Posterior

BATCH = 25  # wells picked before the queue and the map hear of them
WELLS_KEPT = 64  # whose evidence stays in memory, ready to be re-solved
RETRAINED = "results/workbench-model.lzm"


@dataclass(frozen=True)
class Solved:
    """One well as it stands: the field with its edited tops alone, those tops, its picks and their posterior."""

    field: Field
    known: Mapping[str, float | None]
    picks: pd.DataFrame
    posterior: "Posterior | None"


class Review:
    """What the workbench shows and changes.

    Parameters
    ----------
    field
        As read with ``edits=False``.
    picker
        Trained or not. One that is not is trained by ``start``, after a quick draft without its network.
    """

    def __init__(self, field: Field, picker: "TopPicker") -> None:
        self.decisions, self.background = Decisions(field), Background()
        self.field = field
        self.version = 0  # rises whenever the queue or the map may have changed
        self.epoch = 0  # rises whenever any well's picks or tracks may have changed
        self.picker: TopPicker | None = None
        self.draft = False
        self.notice = ""
        self.classifier: FaciesMethod | None = None
        self._suspects: pd.DataFrame | None = None
        self._settings = replace(picker)
        self._lock = threading.RLock()
        self._sweeping = threading.Lock()  # an export waits for the background's picks rather than repeat them
        self._weigh: Callable[[str], Any]
        self._solve = lru_cache(2 * WELLS_KEPT)(self._solve_anew)
        self._solved: set[str] = set()
        self._picks: pd.DataFrame | None = None
        self._queue: tuple[int, pd.DataFrame] | None = None
        self.colours = lz.plots.zone_colours(field)
        if hasattr(picker, "order_"):
            self._adopt(picker)

    @property
    def order(self) -> list[str]:
        return list(self.colours)

    @property
    def audited(self) -> bool:
        return self._suspects is not None

    @property
    def edited(self) -> Field:
        return lz.io.with_edits(self.field, self.decisions.edits)

    @property
    def picks(self) -> pd.DataFrame:
        """Every top of every well, as far as they have been picked yet."""
        with self._lock:
            if self._picks is None:
                self._picks = lz.tops.pick_table(self.edited, self.order, self.field.select(), [])
            return self._picks

    def start(self) -> None:
        """Begin, in the background, whatever is still to do: training, picking, the audit and facies."""
        self.background.start(lambda: self._work(train=self.picker is None))

    def retrain(self) -> None:
        """Train anew in the background, with the accepted and moved picks as well as the user's table."""
        self.background.start(lambda: self._work(train=True))

    def solve(self, name: str, trying: Sequence[Change] = ()) -> Solved:
        """Re-solve one well round its fixed tops. Changes that are only being tried leave no trace."""
        self.background.give_way()
        self.field.select([name])
        with self._lock:
            edits = tuple(self.decisions.by_well.get(name, {}).values())
            return self._solve(name, edits, tuple(trying))

    def support(self, name: str, top: str) -> dict[str, float]:
        """Return the weights of the interpreted wells behind a pick, best first."""
        self.background.give_way()
        self.field.select([name])
        with self._lock:
            behind = self._weigh(name).support.get(top, ()) if self.picker else ()
        return {well: weight for well, _, weight in behind}

    def change(self, changes: Sequence[Change]) -> list[Change]:
        """Check and save changes, and let the other tops of their wells follow."""
        with self._lock:
            self.refresh()
            self.decisions.check(changes, self.order)
            saved = self.decisions.commit(changes)
            self._resolve({change.well for change in changes})
            return saved

    def refresh(self) -> None:
        """Follow edits that another program has saved."""
        with self._lock:
            self._resolve(self.decisions.reload())

    def suspects(self, name: str | None = None) -> pd.DataFrame | None:
        """Return the audit's rows on the user's suspect picks, in one well or all, but for those decided on."""
        if (rows := self._suspects) is None:
            return None
        rows = rows if name is None else rows[rows["well"] == name]
        decided = self.decisions.by_well
        return rows.loc[[top not in decided.get(well, ()) for well, top in zip(rows["well"], rows["top"], strict=True)]]

    def queue(self) -> pd.DataFrame:
        """Return the picks that nobody has decided on yet, most doubtful first."""
        with self._lock:
            version, picks, queued = self.version, self.picks, self._queue
        if queued is None or queued[0] != version:
            self._queue = queued = (version, lz.tops.review_queue(picks, self.suspects()))
        return queued[1]

    def finished_picks(self) -> pd.DataFrame:
        """Return every top of every well, first picking whichever wells the background has not reached."""
        if self.draft or (self.picker is None and self.background.progress):
            raise lz.InputError("the model is still training; export when it has finished")
        self.refresh()
        self._pick_the_rest()
        place = {name: number for number, name in enumerate(self.field.wells)}
        return self.picks.sort_values("well", key=lambda wells: wells.map(place), kind="stable", ignore_index=True)

    def _work(self, train: bool) -> None:
        if train and self.picker is None and self._settings.steps != 0:
            self._adopt(replace(self._settings, steps=0).fit(self.edited), draft=True)
            self._pick_the_rest()
        if train:
            self._adopt(replace(self._settings).fit(self.edited))
        assert self.picker
        self._pick_the_rest()
        audit = lz.tops.audit(self.field, self.picker)
        with self._lock:
            self._suspects = audit[audit["suspicion"] >= lz.tops.SUSPECT]
            self.version, self.epoch = self.version + 1, self.epoch + 1
        if train:
            self.picker.save(self.decisions.folder / RETRAINED, self.field.files)
            self.notice = f"Training has finished. The model is saved as {RETRAINED}."
        if self.classifier is None and len(self.field.facies):
            self.classifier = lz.facies.make_classifier(self.field).fit(self.edited)
            self.epoch += 1

    def _adopt(self, picker: "TopPicker", draft: bool = False) -> None:
        colours = lz.plots.zone_colours(self.field, picker.order_)
        with self._lock:
            if not set(picker.order_) < set(self.colours):  # picks follow the model's order, where it has them all
                self.colours = {name: colours[name] for name in (*picker.order_, *colours)}
            self._weigh = lru_cache(WELLS_KEPT)(lambda name: picker.weigh(self.field.wells[name]))
            self._solve.cache_clear()
            self.picker, self.draft, self._solved, self.notice = picker, draft, set(), ""
            self.epoch += 1

    def _solve_anew(self, name: str, edits: tuple[Edit, ...], trying: tuple[Change, ...]) -> Solved:
        """``edits`` is there for the cache round this to tell one state of the well from another."""
        field = self.decisions.in_well(name, trying)
        picks, posterior = [], None
        known = lz.tops.known_tops(field).get(name, {})
        if self.picker and set(self.picker.order_) - set(known):
            solution = self.picker.solve(self._weigh(name), known)
            picks, posterior = solution.picks, (solution.md, solution.posterior)
        return Solved(field, known, lz.tops.pick_table(field, self.order, [field.wells[name]], picks), posterior)

    def _pick_the_rest(self) -> None:
        with self._sweeping:
            with self._lock:
                picker, field, solved = self.picker, self.edited, self._solved
            if picker:
                self._sweep(picker, field, solved)

    def _sweep(self, picker: "TopPicker", field: Field, solved: set[str]) -> None:
        """Pick one well at a time, on one core, so that the user never waits for more than a well."""
        known = lz.tops.known_tops(field)
        wells = [well for well in field.select() if set(picker.order_) - set(known.get(well.name, ()))]
        wells = [well for well in wells if well.name not in solved]
        batch, picks = [], []
        for well in track(wells, "Picking tops"):
            batch.append(well)
            picks += picker.solve(picker.weigh(well), known.get(well.name, {})).picks
            if len(batch) == BATCH or well is wells[-1]:
                table = lz.tops.pick_table(field, self.order, batch, picks)
                with self._lock:  # a well edited meanwhile has been solved anew, and a retrained picker starts afresh
                    if picker is self.picker:
                        self._store([one.name for one in batch if one.name not in solved], table)
                batch, picks = [], []

    def _resolve(self, names: Iterable[str]) -> None:
        for name in names:
            self._store([name], self.solve(name).picks)

    def _store(self, names: list[str], picks: pd.DataFrame) -> None:
        self._picks = pd.concat([self.picks[~self.picks["well"].isin(names)], picks[picks["well"].isin(names)]])
        self._picks = self._picks.reset_index(drop=True)
        self._solved.update(names)
        self.version += 1
