"""What each method of picking tops adds to a command or a run, beyond ``fit`` and ``predict``."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lithozone import facies, tops
from lithozone.model import Array, Field, Finding, InputError
from lithozone.runtime.monitor import notify

#: The wells that support a pick, and its well's depths with the probability of each top at each.
Support = tuple[list[str], dict[str, tuple[Array, Mapping[str, Array]]]]


class PickerExtras:
    """A method that adds nothing. One that does overrides what it adds, and is listed in ``_BY_METHOD``."""

    def with_inputs(self, field: Field, facies_settings: Mapping[str, Any]) -> Field:
        """Return the field with any curves that a run makes for the method."""
        return field

    def pick(self, field: Field, picker: Any, folder: Path, wells: Iterable[str] | None) -> pd.DataFrame:
        """Return the picks, writing anything that lies behind them into ``folder``."""
        return picker.predict(field, wells)

    def pick_and_audit(self, field: Field, picker: Any) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """Return the picks and, if the method can make one, the audit of the user's own."""
        return picker.predict(field), None

    def explain(self, field: Field, picker: Any, folder: Path) -> Path | None:
        """Write a page on what the picker learns, training it if need be, and return its path."""
        return None

    def sections(self, field: Field, picker: Any, folder: Path) -> list[Any]:
        """Return the method's own sections of a run's report, writing their tables into ``folder``."""
        return []

    def support(self, field: Field, picker: Any, pick: pd.Series) -> Support:
        """Return the evidence for one row of the review queue."""
        return [], {}


class _ChainExtras(PickerExtras):
    def pick_and_audit(self, field: Field, picker: Any) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        return tops.pick_and_audit(field, picker)

    def support(self, field: Field, picker: Any, pick: pd.Series) -> Support:
        well = pick["well"]
        evidence = picker.weigh(field.wells[well], field.crs)
        audited = pick["status"] == "given"  # the audit picks a well blind
        solution = picker.solve(evidence, {} if audited else tops.known_tops(field).get(well, {}))
        supporters = [name for name, *_ in evidence.support.get(pick["top"], ())]
        return supporters, {well: (solution.md, solution.posterior)}


class _WindowCNNExtras(PickerExtras):
    """Its pages are imported only when they are wanted, since they bring JAX and Matplotlib with them."""

    def with_inputs(self, field: Field, facies_settings: Mapping[str, Any]) -> Field:
        """Add a facies curve. It is made without zones, so held-out tops cannot leak through it."""
        if field.facies.empty:
            return field
        bare = replace(field, tops=field.tops.iloc[:0])
        try:
            model = facies.make_classifier(field, "ensemble", {**facies_settings, "zones": False})
            return facies.with_facies_curve(field, model.fit(bare).predict(bare), model.classes_)
        except InputError as error:
            notify(Finding("no facies input", f"the window network goes without facies: {error}"))
            return field

    def pick(self, field: Field, picker: Any, folder: Path, wells: Iterable[str] | None) -> pd.DataFrame:
        from .window_cnn import pick_with_windows

        return pick_with_windows(field, picker, folder, wells)

    def explain(self, field: Field, picker: Any, folder: Path) -> Path | None:
        from .window_cnn import explain_window_cnn

        return explain_window_cnn(field, picker if picker.is_fitted else picker.fit(field), folder)

    def sections(self, field: Field, picker: Any, folder: Path) -> list[Any]:
        from .window_cnn import window_cnn_sections

        return window_cnn_sections(field, picker, folder)


_BY_METHOD = {"chain": _ChainExtras(), "window-cnn": _WindowCNNExtras()}


def picker_extras(picker: "tops.Picker") -> PickerExtras:
    """Return what the picker's method adds."""
    return _BY_METHOD.get(picker.method, PickerExtras())
