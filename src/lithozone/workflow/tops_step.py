"""The tops step of a run: train, pick and audit, and write the tables."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lithozone import io, plots, tops
from lithozone.model import Field
from lithozone.report.maps import maps_section
from lithozone.report.page import Section
from lithozone.report.tops import panel_section, review_section, tops_in_words
from lithozone.report.tops_validation import accuracy_in_words, validation_section

from .pickers import picker_extras

#: The name of the file that a run saves its trained picker in.
TOPS_MODEL = "tops-model.lzm"

#: What the step may write, and what each holds.
TOPS_FILES = {
    "picks.csv": "Every top of every well, with its range and status.",
    "picks-petrel.txt": "The same as Petrel well tops.",
    "review-queue.csv": "Picks to check, in the order that helps most.",
    "zone-thicknesses.csv": "Along the hole and vertically.",
    "zone-logs": "The zones of each well as a discrete LAS curve.",
    "audit.csv": "Your own picks against blind ones, worst first.",
    "blind-picks.csv": "Blind picks beside the interpreter's.",
    TOPS_MODEL: "The trained picker, for `--model`. It holds parts of your logs and tops.",
}


@dataclass(eq=False)
class TopsStep:
    """``picks`` holds every top of every well."""

    picker: tops.Picker
    picks: pd.DataFrame
    queue: pd.DataFrame
    audit: pd.DataFrame | None


def tops_step(field: Field, picker: tops.Picker, out: Path) -> TopsStep:
    """Pick and audit the field, first training a copy of the picker if it is not trained."""
    trained = picker.is_fitted
    picker = picker if trained else picker.clone().fit(field)
    found, audit = picker_extras(picker).pick_and_audit(field, picker)
    complete = field.select(field.wells.keys() - set(found["well"]))
    picks = pd.concat([found, tops.pick_table(field, picker.order_, complete, [])], ignore_index=True)
    place = {name: number for number, name in enumerate(field.wells)}
    picks = picks.sort_values("well", key=lambda wells: wells.map(place), kind="stable", ignore_index=True)
    step = TopsStep(picker, picks, tops.review_queue(picks, audit), audit)
    _write(field, step, out)
    if not trained:
        picker.save(out / TOPS_MODEL)
    return step


def tops_sections(
    field: Field, step: TopsStep, validation: tops.Validation | None, facies: pd.DataFrame | None, saved_model: bool
) -> list[Section]:
    """Return the report's sections on tops. ``facies`` are predicted ones, for the correlation panel."""
    extras = picker_extras(step.picker)
    support, posteriors = extras.support(field, step.picker, step.queue.iloc[0]) if len(step.queue) else ([], {})
    wells, colours = plots.typical_section(field), plots.facies_colours(field)
    extra = {name: plots.facies_tracks(field, name, facies, colours) for name in wells}
    sections = [
        Section("Tops", tops_in_words(field, step.picks, saved_model)),
        review_section(field, step.picks, step.queue, support, posteriors),
        panel_section(field, step.picks, wells, extra),
        maps_section(field, step.picks, step.queue, wells),
    ]
    if validation is None:
        return sections
    caveat = " That is of copies trained on this field with the saved model's settings." if saved_model else ""
    sections.insert(1, Section("Accuracy", accuracy_in_words(validation) + caveat))
    return [*sections, validation_section(field, validation)]


def _write(field: Field, step: TopsStep, out: Path) -> None:
    io.write_tops(step.picks, out / "picks.csv")
    io.write_tops(step.picks, out / "picks-petrel.txt", "petrel")
    io.write_table(step.queue, out / "review-queue.csv")
    io.write_table(tops.zone_thicknesses(field, step.picks), out / "zone-thicknesses.csv")
    if len(zones := tops.zone_logs(field, step.picks)):
        io.write_logs(zones, out / "zone-logs", "las", wells=field.wells)
    if step.audit is not None:
        io.write_table(step.audit, out / "audit.csv")
