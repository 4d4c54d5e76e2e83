"""The tops step of a run: train, pick and audit, and write the tables."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from lithozone import io, plots, tops
from lithozone.model import Field
from lithozone.report.maps import maps_section
from lithozone.report.page import Section
from lithozone.report.tops import panel_section, review_section, tops_in_words
from lithozone.report.tops_validation import accuracy_in_words, validation_section

TOPS_MODEL = "tops-model.lzm"


@dataclass(eq=False)
class TopsStep:
    """``picks`` holds every top of every well. ``files`` describes what was written, by name."""

    picker: tops.Picker
    picks: pd.DataFrame
    queue: pd.DataFrame
    audit: pd.DataFrame | None
    files: dict[str, str] = field(default_factory=dict)


def tops_step(field: Field, picker: tops.Picker, out: Path) -> TopsStep:
    """Pick and audit the field, first training a copy of the picker if it is not trained."""
    trained = hasattr(picker, "order_")
    picker = picker if trained else replace(picker).fit(field)
    audited = isinstance(picker, tops.TopPicker) and tops.pick_and_audit(field, picker)
    found, audit = audited or (picker.predict(field), None)
    complete = field.select(field.wells.keys() - set(found["well"]))
    picks = pd.concat([found, tops.pick_table(field, picker.order_, complete, [])], ignore_index=True)
    place = {name: number for number, name in enumerate(field.wells)}
    picks = picks.sort_values("well", key=lambda wells: wells.map(place), kind="stable", ignore_index=True)
    step = TopsStep(picker, picks, tops.review_queue(picks, audit), audit)
    _write(field, step, out)
    if not trained:
        picker.save(out / TOPS_MODEL, field.files)
        step.files[TOPS_MODEL] = "The trained picker, for `--model`. It holds parts of your logs and tops."
    return step


def tops_sections(
    field: Field, step: TopsStep, validation: tops.Validation | None, facies: pd.DataFrame | None, saved_model: bool
) -> list[Section]:
    """Return the report's sections on tops. ``facies`` are predicted ones, for the correlation panel."""
    support, posteriors = [], {}
    if len(step.queue) and isinstance(step.picker, tops.TopPicker):
        well, top = step.queue.iloc[0][["well", "top"]]
        evidence = step.picker.weigh(field.wells[well])
        audited = step.queue.iloc[0]["status"] == "given"  # the audit picks a well blind
        solution = step.picker.solve(evidence, {} if audited else tops.known_tops(field).get(well, {}))
        support = [name for name, *_ in evidence.support.get(top, ())]
        posteriors = {well: (solution.md, solution.posterior)}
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
