"""Training the workbench's models, and taking a retrained picker up again after a restart."""

import hashlib
import json
import tempfile
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

import lithozone as lz
from lithozone.learning.model_file import StoredModel, reading_model, write_model

from .decisions import Decisions

if TYPE_CHECKING:
    from lithozone import TopPicker
    from lithozone.facies import FaciesMethod

RETRAINED = "results/workbench-model.lzm"


class Retrainer:
    """Trains on the user's table and decisions together, with the settings of the picker that was first given.

    A saved model records what its workbench was started from. It is taken up only by one started from the same, so
    that a newer model, other settings or a changed table are never passed over.
    """

    def __init__(self, decisions: Decisions, given: "TopPicker") -> None:
        self._decisions, self._given = decisions, given
        self._path = decisions.folder / RETRAINED

    def draft(self) -> "TopPicker | None":
        """Return a quick picker without its networks; None if the full one has none either."""
        return None if self._given.steps == 0 else self._given.clone(steps=0).fit(self._decisions.edited())

    def picker(self) -> "TopPicker":
        return self._given.clone().fit(self._decisions.edited())

    def classifier(self) -> "FaciesMethod | None":
        """Return a facies classifier; None if the field has no described facies."""
        field = self._decisions.edited()
        return lz.facies.make_classifier(field).fit(field) if len(field.facies) else None

    def save(self, picker: "TopPicker", retrained: bool) -> str:
        """Save a picker, which is ``retrained`` if the user asked for it, and return what to tell them."""
        record = {"start": self._start, "retrained": retrained, "time": f"{datetime.now():%Y-%m-%d at %H:%M}"}
        stored = _stored(picker)
        try:
            recorded = replace(stored, details={**stored.details, "workbench": record})
            write_model(self._path, recorded, self._decisions.field.files)
        except (lz.InputError, OSError) as error:
            return f"Training has finished, but the model was not saved and will be lost on stopping: {error}"
        return f"Training has finished. The model is saved as {RETRAINED}."

    def resume(self) -> tuple["TopPicker | None", str]:
        """Return the trained picker to begin with, if there is one, and what to tell the user of an earlier Retrain."""
        given = self._given if self._given.is_fitted else None
        if not self._path.exists():
            return given, ""
        try:
            with reading_model(self._path, "tops") as stored:
                record = stored.details.get("workbench", {})
            saved = lz.tops.load_model(self._path)
        except lz.InputError as error:
            return given, f"The model of an earlier Retrain is not used: {error}."
        if record.get("retrained") and record.get("start") == self._start:
            return saved, f"Using the model retrained on {record['time']}. To start afresh, delete {RETRAINED}."
        if given and _fingerprint(saved) != self._start:
            return given, f"{RETRAINED} is not used, since it did not start from this model. Retrain replaces it."
        if record.get("retrained") and not given:
            return (
                None,
                "The model, settings or data have changed since the last Retrain; training again, with the edits.",
            )
        return given, ""

    @cached_property
    def _start(self) -> str:
        """A digest of the given model or, if that was untrained, of its settings and of what it would learn from."""
        if self._given.is_fitted:
            return _fingerprint(self._given)
        field = self._decisions.field
        digest = hashlib.sha256(json.dumps([self._given.settings(), field.settings, field.crs], default=str).encode())
        digest.update(pd.util.hash_pandas_object(field.tops, index=False).sort_values().to_numpy().tobytes())
        for well in field.wells.values():
            digest.update(repr((well.name, list(well.curves), well.finished)).encode())
            for values in (well.md, well.position(well.md[-1:]), *well.curves.values()):
                digest.update(values.tobytes())
        return digest.hexdigest()


def _stored(picker: "TopPicker") -> StoredModel:
    with tempfile.TemporaryDirectory() as folder:
        picker.save(path := Path(folder) / "model.lzm")
        with reading_model(path, "tops") as stored:
            return stored


def _fingerprint(picker: "TopPicker") -> str:
    stored = _stored(picker)
    digest = hashlib.sha256(json.dumps(stored.details, sort_keys=True).encode())
    for name in sorted(stored.arrays):
        digest.update(stored.arrays[name].tobytes())
    return digest.hexdigest()
