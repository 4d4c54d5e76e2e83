"""Sections for the workbench: the panel description, with what reviewing adds to it."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

import lithozone as lz
from lithozone.plots import PanelWell, Track
from lithozone.runtime.monitor import capture_findings

from .decisions import Change
from .review import Review
from .solver import Solved

MOST_WELLS = 60  # in one section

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
        predicted = None
        if self.review.classifier and well.has_log:
            solved = self.review.solve(name)
            with capture_findings():
                predicted = self.review.classifier.predict(solved.field.with_picks(solved.picks), [name])
        logs = lz.plots.log_tracks(well, scales=self._scales)
        return [*logs, *lz.plots.facies_tracks(self.field, name, predicted, self.facies_colours)]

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
            "distances": lz.plots.distances(columns),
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

    def draw(self, names: Sequence[str], datum: str, window: tuple[float, float] | None, path: Path) -> None:
        """Save the section as a figure, by the path's extension."""
        columns = [
            replace(self._column(name, one), tracks=self.tracks(name)) for name, one in self._solve(names).items()
        ]
        with _drawing:
            panel = lz.plots.Panel(columns, self.review.colours, self.field.tops_unit)
            lz.plots.save_figure(lz.plots.draw_panel(panel, datum, window, height=8), path)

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
            # An edit is not in force where the user's table has changed since.
            "decided": [edit.top for edit in edits if abs((solved.known.get(edit.top) or 0) - (edit.md or 0)) < 0.05],
        }
