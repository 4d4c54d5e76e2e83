"""A review in progress, which keeps its parts in step as the user edits and as models are trained."""

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import pandas as pd

import lithozone as lz
from lithozone import Field

from .background import Background
from .decisions import Change, Decisions
from .field_picks import FieldPicks
from .review_queue import ReviewQueue
from .solver import Solved, WellSolver
from .training import Retrainer

if TYPE_CHECKING:
    from lithozone import TopPicker
    from lithozone.facies import FaciesMethod


class Review:
    """What the workbench shows and changes.

    Parameters
    ----------
    field
        With or without its edits; those in its folder are the ones used.
    picker
        Trained or not. One that is not is trained by ``start``, after a quick draft without its network.

    Attributes
    ----------
    decisions, solver, picks, queue, trainer, background
        The parts: the edits file, one well's picks, the whole field's, what is left to review, training, and the
        thread that long work runs in.
    epoch
        Rises whenever any well's picks or tracks may have changed, so that the page fetches them again.
    notice
        The latest news of the model, for the user.
    """

    def __init__(self, field: Field, picker: "TopPicker") -> None:
        self.decisions = Decisions(field)
        self.field = self.decisions.field
        self.colours = lz.plots.zone_colours(self.field)
        self.solver = WellSolver(self.decisions, None, list(self.colours))
        self.picks = FieldPicks(self.decisions.edited, self.solver)
        self.queue = ReviewQueue(self.decisions, self.picks)
        self.trainer = Retrainer(self.decisions, picker)
        self.background = Background()
        self.classifier: FaciesMethod | None = None
        self.epoch = 0
        self.draft = False
        self._lock = threading.RLock()  # held while the decisions or the model change, and while a well is solved
        self._trainings: set[object] = set()  # a token for each that has been asked for and has not ended
        trained, notice = self.trainer.resume()
        if trained:
            self._adopt(trained)
        self.notice = notice

    @property
    def order(self) -> list[str]:
        return self.solver.order

    def start(self) -> None:
        """Begin, in the background, whatever is still to do: training, picking, the audit and facies."""
        if self.solver.picker is None:
            self._start_training(retrained=False)
        else:
            self.background.start(self._follow_model)

    def retrain(self) -> None:
        """Train anew in the background, with the accepted and moved picks as well as the user's table."""
        self._start_training(retrained=True)

    def solve(self, name: str, trying: Sequence[Change] = ()) -> Solved:
        """Re-solve one well round its fixed tops. Changes that are only being tried leave no trace."""
        self.background.give_way()
        self.field.select([name])
        with self._lock:
            return self.solver.solve(name, self.decisions.well_edits(name, trying))

    def support(self, name: str, top: str) -> dict[str, float]:
        """Return the weights of the interpreted wells behind a pick, best first."""
        self.background.give_way()
        self.field.select([name])
        with self._lock:
            return self.solver.support(name, top)

    def change(self, changes: Sequence[Change]) -> list[Change]:
        """Check and save changes, and let the other tops of their wells follow."""
        with self._lock:
            stale: list[str] = []
            try:
                with self.decisions.locked():  # wells are solved after it, so that other workbenches never wait long
                    stale += self.decisions.reload()
                    self.decisions.check(changes, self.order)
                    saved = self.decisions.commit(changes)
                stale += [change.well for change in changes]
            finally:
                self._resolve(set(stale))
            return saved

    def refresh(self) -> None:
        """Follow edits that another program has saved."""
        with self._lock:
            self._resolve(self.decisions.reload())

    def all_picks(self) -> pd.DataFrame:
        """Return every top of every well, first picking whichever wells the background has not reached."""
        solver = self.solver
        if not self._trainings:
            self.refresh()
            self.picks.sweep()
        if self._trainings or self.draft or solver is not self.solver:
            raise lz.InputError("the model is still training; export when it has finished")
        place = {name: number for number, name in enumerate(self.field.wells)}
        return self.picks.table.sort_values("well", key=lambda well: well.map(place), kind="stable", ignore_index=True)

    def _start_training(self, retrained: bool) -> None:
        self._trainings.add(token := object())
        if retrained:
            self.notice = ""

        def job() -> None:
            try:
                self._train(retrained)
            except lz.InputError as error:
                self.background.problem = str(error)
            finally:
                self._trainings.discard(token)
            self._follow_model()

        self.background.start(job)

    def _train(self, retrained: bool) -> None:
        if self.solver.picker is None and (draft := self.trainer.draft()):
            self._adopt(draft, draft=True)
            self.picks.sweep()
        picker = self.trainer.picker()
        self._adopt(picker)
        self.notice = self.trainer.save(picker, retrained)

    def _follow_model(self) -> None:
        """Pick the field, audit the user's picks, and learn facies."""
        if picker := self.solver.picker:  # a field with no tops to learn from may still have core
            self.picks.sweep()
            self.queue.audit(picker)
            self.epoch += 1
        if self.classifier is None and (classifier := self.trainer.classifier()):
            self.classifier = classifier
            self.epoch += 1

    def _adopt(self, picker: "TopPicker", draft: bool = False) -> None:
        colours = lz.plots.zone_colours(self.field, picker.order_)
        with self._lock:
            if not set(picker.order_) < set(self.colours):  # picks follow the model's order, where it has them all
                self.colours = {name: colours[name] for name in (*picker.order_, *colours)}
            self.solver = WellSolver(self.decisions, picker, list(self.colours))
            self.picks.restart(self.solver)
            self.draft = draft
            self.epoch += 1

    def _resolve(self, names: Iterable[str]) -> None:
        for name in names:
            self.picks.store([name], self.solve(name).picks)
