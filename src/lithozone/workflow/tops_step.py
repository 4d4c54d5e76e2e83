"""The tops step of a run: train, pick, audit and validate, and write the tables."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from lithozone import io, tops
from lithozone.model import Field, InputError

TOPS_MODEL = "tops-model.lzm"
FEW_WELLS = 100  # interpreted; up to here every well is validated, and past it one share of them


@dataclass(eq=False)
class TopsStep:
    """``picks`` holds every top of every well. ``files`` describes what was written, by name."""

    picker: tops.Picker
    picks: pd.DataFrame
    queue: pd.DataFrame
    audit: pd.DataFrame | None
    validation: tops.Validation | None = None
    not_validated: str = ""
    files: dict[str, str] = field(default_factory=dict)


def tops_step(field: Field, picker: tops.Picker, out: Path, folds: int | None = None) -> TopsStep:
    """Do all that the field's tops allow. An untrained picker is trained; ``folds=0`` leaves out validation."""
    trained = hasattr(picker, "order_")
    picker = picker if trained else replace(picker).fit(field)
    found = picker.predict(field)
    complete = field.select(field.wells.keys() - set(found["well"]))
    picks = pd.concat([found, tops.pick_table(field, picker.order_, complete, [])], ignore_index=True)
    place = {name: number for number, name in enumerate(field.wells)}
    picks = picks.sort_values("well", key=lambda wells: wells.map(place), kind="stable", ignore_index=True)
    audit = tops.audit(field, picker) if isinstance(picker, tops.TopPicker) else None
    step = TopsStep(picker, picks, tops.review_queue(picks, audit), audit)
    try:
        step.validation = _validated(field, picker, folds)
    except InputError as error:
        step.not_validated = str(error)
    _write(field, step, out)
    if not trained:
        picker.save(out / TOPS_MODEL, field.files)
        step.files[TOPS_MODEL] = "The trained picker, for `--model`. It holds parts of your logs and tops."
    return step


def _validated(field: Field, picker: tops.Picker, folds: int | None) -> tops.Validation:
    if folds == 0:
        raise InputError("validation was turned off")
    # Each fold trains afresh, so a run affords fewer than `tops validate` does.
    few = field.horizons["well"].nunique() <= FEW_WELLS
    return tops.validate(field, replace(picker), folds or (3 if few else 5), rounds=None if folds or few else 1)


def _write(field: Field, step: TopsStep, out: Path) -> None:
    def path(name: str, about: str) -> Path:
        step.files[name] = about
        return out / name

    inputs = field.files
    io.write_tops(step.picks, path("picks.csv", "Every top of every well, with its range and status."), inputs=inputs)
    io.write_tops(step.picks, path("picks-petrel.txt", "The same as Petrel well tops."), "petrel", inputs)
    io.write_table(step.queue, path("review-queue.csv", "Picks to check, most doubtful first."), inputs)
    thicknesses = tops.zone_thicknesses(field, step.picks)
    io.write_table(thicknesses, path("zone-thicknesses.csv", "Along the hole and vertically."), inputs)
    if len(zones := tops.zone_logs(field, step.picks)):
        io.write_logs(zones, path("zone-logs", "The zones of each well as a discrete LAS curve."), "las", inputs)
    if step.audit is not None:
        io.write_table(step.audit, path("audit.csv", "Your own picks against blind ones, worst first."), inputs)
    if step.validation is not None:
        io.write_table(step.validation.picks, path("blind-picks.csv", "Blind picks beside the interpreter's."), inputs)
