"""Sections for the workbench: the panel description, with what reviewing adds to it."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

import lithozone as lz
from lithozone.io import Edit
from lithozone.model import Well
from lithozone.plots import PanelWell, Track
from lithozone.runtime.monitor import capture_findings

from .decisions import Change
from .review import Review
from .solver import Solved

MOST_WELLS = 60  # in one section
SAME_DEPTH = 0.05  # metres

_drawing = threading.Lock()  # Matplotlib's settings are global


class Sections:
    """Describes wells of a review for the canvas, or draws them to a file."""

    def __init__(self, review: Review) -> None:
        self.review, self.field = review, review.field
        self.facies_colours = lz.plots.facies_colours(self.field)

    @cached_property
    def _scales(self) -> Any:
        return lz.plots.scales_for(self.field.wells.values())

    def tracks(self, name: str) -> list[Track]:
        """Return a well's logs and facies, which edits do not change, so the browser keeps them."""
        self.review.background.give_way()
        (well,) = self.field.select([name])
        logs = lz.plots.log_tracks(well, scales=self._scales)
        return [*logs, *lz.plots.facies_tracks(self.field, name, self._facies(well), self.facies_colours)]

    def describe(self, names: Sequence[str], datum: str) -> dict[str, Any]:
        """Return the wells' tops and zones, hung on the datum."""
        solved = self._solve(names)
        columns = [self._column(name, one) for name, one in solved.items()]
        hung = lz.plots.hang(columns, datum)
        return {
            "columns": [
                {**self._tops(column, solved[column.well.name]), "hanging": path, "tvdss": column.well.tvdss(path.md)}
                for column, path in zip(columns, hung, strict=True)
            ],
            "distances": lz.plots.distances(columns, [datum]),
            "reach": lz.plots.close_reach(columns),
            "window": lz.plots.default_window(columns, hung),
        }

    def preview(self, change: Change) -> dict[str, Any]:
        """Return a well's tops as they would be after a change, or why it would be refused."""
        try:
            self.review.decisions.check([change], self.review.order)
        except lz.InputError as error:
            return {"refusal": str(error)}
        solved = self.review.solve(change.well, [change])
        return self._tops(self._column(change.well, solved), solved)

    def beside(self, name: str, top: str) -> dict[str, Any]:
        """Return a section of a pick between the interpreted wells that support it, or else the nearest ones."""
        weights = self.review.support(name, top)
        wells = lz.plots.beside_support(self.field, name, top, weights)
        shares = [(well, weights[well] / sum(weights.values())) for well in wells if well in weights]
        return {"wells": wells, "shares": shares}

    def draw(
        self, names: Sequence[str], datum: str, window: tuple[float, float], hidden: Sequence[str], path: Path
    ) -> None:
        """Save the section as a figure, by the path's extension, without the ``hidden`` tracks."""
        columns = []
        for name, solved in self._solve(names).items():
            shown = [track for track in self.tracks(name) if lz.plots.track_name(track) not in hidden]
            columns.append(replace(self._column(name, solved), tracks=shown))
        with _drawing:
            panel = lz.plots.Panel(columns, self.review.colours, self.field.tops_unit)
            lz.plots.save_figure(lz.plots.draw_panel(panel, datum, window, height=8), path)

    def _facies(self, well: Well) -> pd.DataFrame | None:
        """Return a well's predicted facies; None if there is no classifier yet, or the well lacks its curves."""
        if not (self.review.classifier and well.has_log):
            return None
        solved = self.review.solve(well.name)
        with capture_findings(), suppress(lz.InputError):
            return self.review.classifier.predict(solved.field.with_picks(solved.picks), [well.name])
        return None

    def _solve(self, names: Sequence[str]) -> dict[str, Solved]:
        if len(names) > MOST_WELLS:
            raise lz.InputError(f"a section holds at most {MOST_WELLS} wells; remove some")
        return {name: self.review.solve(name) for name in names}

    def _column(self, name: str, solved: Solved) -> PanelWell:
        picks = solved.picks
        suspects = self.review.queue.suspects(name)
        if suspects is not None and len(suspects := suspects.dropna(subset="md_model")):
            # The model's depth is drawn beside the user's.
            picks = pd.concat([picks, suspects.assign(md=suspects["md_model"], status="picked")])
        well = self.field.wells[name]
        return lz.plots.well_column(solved.field, well, (), picks, self.review.order, solved.posterior)

    def _tops(self, column: PanelWell, solved: Solved) -> dict[str, Any]:
        well = column.well
        edits = list(self.review.decisions.by_well.get(well.name, {}).values())
        return {
            "well": well.name,
            "logged": [float(md) for md in well.md[[0, -1]]] if len(well.md) else None,
            "marks": column.marks,
            "zones": column.zones,
            "picks": solved.picks[solved.picks["top"].isin(self.review.order)],
            "edits": edits,
            "decided": [edit.top for edit in edits if _in_force(edit, solved)],
            "finished": solved.field.wells[well.name].finished,
            "finishedInTable": well.finished,
        }


def _in_force(edit: Edit, solved: Solved) -> bool:
    """Tell whether a decision on a top holds. It does not where the user's table, or our pick, has changed since."""
    if edit.action == "outside":
        return bool(solved.picks.loc[solved.picks["top"] == edit.top, "md"].isna().all())
    if edit.top not in solved.known:
        return False
    md = solved.known[edit.top]
    return md == edit.md if md is None or edit.md is None else abs(md - edit.md) < SAME_DEPTH
