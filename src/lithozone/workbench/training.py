"""Training the workbench's models, and keeping the picker in the field's results."""

from dataclasses import replace
from typing import TYPE_CHECKING

import lithozone as lz

from .decisions import Decisions

if TYPE_CHECKING:
    from lithozone import TopPicker
    from lithozone.facies import FaciesMethod

RETRAINED = "results/workbench-model.lzm"


class Trainer:
    """Trains on the user's table and decisions together, with the settings of the picker that was first given."""

    def __init__(self, decisions: Decisions, given: "TopPicker") -> None:
        self._decisions, self._given = decisions, given

    def draft(self) -> "TopPicker | None":
        """Return a quick picker without its networks; None if the full one has none either."""
        return None if self._given.steps == 0 else replace(self._given, steps=0).fit(self._decisions.edited())

    def picker(self) -> "TopPicker":
        return replace(self._given).fit(self._decisions.edited())

    def classifier(self) -> "FaciesMethod | None":
        """Return a facies classifier; None if the field has no described facies."""
        field = self._decisions.edited()
        return lz.facies.make_classifier(field).fit(field) if len(field.facies) else None

    def save(self, picker: "TopPicker") -> str:
        """Save a trained picker, and return what to tell the user."""
        picker.save(self._decisions.folder / RETRAINED, self._decisions.field.files)
        return f"Training has finished. The model is saved as {RETRAINED}."
