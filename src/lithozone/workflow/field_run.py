"""Everything that a field's data allows, in one call."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from lithozone import facies, plots, tops, workflow
from lithozone.io.output import check_target
from lithozone.learning.settings import configure
from lithozone.model import Field, Finding, InputError
from lithozone.report import tops as tops_report
from lithozone.report.maps import maps_section
from lithozone.report.page import Section, write_page
from lithozone.report.tops_validation import accuracy_in_words, headline, validation_section
from lithozone.runtime.monitor import monitor, notify

from .tops_step import TopsStep, tops_step
from .window_cnn import window_cnn_sections


@dataclass(eq=False)
class Results:
    """What a run made. A step that the data did not allow leaves None, and its reason in ``skipped``.

    Attributes
    ----------
    report
        The path of ``report.html``; the other files lie beside it.
    summary
        The sentences that open the report, by step.
    picks, queue, audit, facies
        Tables as from ``TopPicker.predict``, ``review_queue``, ``audit`` and ``FaciesClassifier.predict``.
    """

    report: Path
    summary: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    picks: pd.DataFrame | None = field(default=None, repr=False)
    queue: pd.DataFrame | None = field(default=None, repr=False)
    audit: pd.DataFrame | None = field(default=None, repr=False)
    validation: tops.Validation | None = field(default=None, repr=False)
    facies: pd.DataFrame | None = field(default=None, repr=False)

    def _repr_html_(self) -> str:
        rows = pd.Series({**self.summary, "Report": str(self.report)}).to_frame()
        with pd.option_context("display.max_colwidth", None):
            return str(rows.to_html(header=False))


def run(
    field: Field,
    out: str | Path | None = None,
    method: str | None = None,
    settings: Mapping[str, Any] | None = None,
    picker: tops.Picker | None = None,
    folds: int | None = None,
) -> Results:
    """Pick tops, classify facies and carry them into cubes, as far as the data allows, and write a report.

    Parameters
    ----------
    out
        The folder to write; by default ``results`` in the field's.
    method, settings
        The top picker's method and settings. ``random_state`` serves every step, and a setting named
        ``facies.<name>`` goes to the facies classifier.
    picker
        A picker to use instead; it is trained unless it already is.
    folds
        Groups of wells to validate tops on; 0 for no validation. By default three or, past 100 interpreted
        wells, one fifth of them.
    """
    folder = _output_folder(field, out)
    for_facies = {key.removeprefix("facies."): value for key, value in (settings or {}).items() if "facies." in key}
    for_tops = {key: value for key, value in (settings or {}).items() if "facies." not in key}
    picker = picker or tops.make_picker(field, method, for_tops)
    for_facies.setdefault("random_state", picker.random_state)
    facies.make_classifier(field, None, for_facies)  # a mistyped setting is refused now, not after the tops

    results, sections, figures = Results(folder / "report.html"), [], {}
    files: dict[str, str] = {}
    with monitor() as findings:
        step, later = None, []
        with _skippable("Tops", results, later):
            fed = _with_facies_input(field, for_facies) if picker.method == "window-cnn" else field
            step = tops_step(fed, picker, folder, folds)
            results.picks, results.queue, results.audit = step.picks, step.queue, step.audit
            results.validation = step.validation
            files |= step.files
            if picker.method == "window-cnn":
                later += window_cnn_sections(fed, step.picker, folder)
        with _skippable("Facies", results, later):
            classified = workflow.facies_step(field.with_picks(step.picks) if step else field, folder, for_facies)
            results.facies = classified.predictions
            later += classified.sections
            files |= {path.relative_to(folder).parts[0]: "Facies." for path in classified.files}
        if results.picks is None and results.facies is None:
            raise InputError(f"there is nothing to run: {'; and '.join(results.skipped.values())}")
        with _skippable("Cubes", results, later):
            if not field.settings.get("cubes"):
                raise InputError("lithozone.toml names no inversion cubes")
            later += workflow.run_cubes(field, results.picks, results.facies, folder, picker.random_state)
            files["cubes"] = "Facies, probability and porosity cubes as SEG-Y, with their tables."

        if step:
            sections += _tops_sections(field, step, results.facies)
            figures = headline(step.validation) if step.validation else {}
            if step.not_validated:
                results.skipped["Validation"] = step.not_validated
        sections += [*later, Section("Files").links(files)]
        write_page(results.report, "Interpretation report", sections, field, findings, figures)
    results.summary = {section.title: section.summary for section in sections if section.summary}
    return results


def _output_folder(field: Field, out: str | Path | None) -> Path:
    if out is None and field.root is None:
        raise InputError("this field was not read from a folder, so say where its results go")
    folder = Path(out) if out is not None else Path(field.root or "") / "results"
    if folder.is_file():
        raise InputError(f"{folder} is a file; give a folder for the results")
    if field.root is not None:
        root, target = field.root.resolve(), folder.resolve()
        read = {parent.resolve() for parent in {path.parent for path in field.files}} - {root}
        if target == root or any(target.is_relative_to(parent) for parent in read if parent.is_relative_to(root)):
            raise InputError(f"results in {folder} would be read back as the field's own data; choose another folder")
    check_target(folder / "report.html", field.files)
    return folder


@contextmanager
def _skippable(title: str, results: Results, sections: list[Section]) -> Iterator[None]:
    """Let the run go on without a step that the data does not allow, and have the report say why."""
    try:
        yield
    except InputError as error:
        results.skipped[title] = str(error)
        sections.append(Section(title, f"Skipped: {error}."))


def _with_facies_input(field: Field, settings: Mapping[str, Any]) -> Field:
    """Give the window network a facies curve. It is made without zones, so held-out tops cannot leak through it."""
    if field.facies.empty:
        return field
    bare = replace(field, tops=field.tops.iloc[:0])
    try:
        model = configure(facies.FaciesClassifier, field.settings.get("facies", {}), settings, {"zones": False})
        return facies.with_facies_curve(field, model.fit(bare).predict(bare), model.classes_)
    except InputError as error:
        notify(Finding("no facies input", f"the window network goes without facies: {error}"))
        return field


def _tops_sections(field: Field, step: TopsStep, predicted: pd.DataFrame | None) -> list[Section]:
    accuracy = f"Not measured: {step.not_validated}."
    support, posteriors = [], {}
    if len(step.queue) and isinstance(step.picker, tops.TopPicker):
        well, top = step.queue.iloc[0][["well", "top"]]
        evidence = step.picker.weigh(field.wells[well])
        solution = step.picker.solve(evidence, tops.known_tops(field).get(well, {}))
        support = [name for name, *_ in evidence.support.get(top, ())]
        posteriors = {well: (solution.md, solution.posterior)}
    wells, colours = plots.typical_section(field), plots.facies_colours(field)
    extra = {name: plots.facies_tracks(field, name, predicted, colours) for name in wells}
    return [
        Section("Tops", tops_report.tops_in_words(field, step.picks)),
        Section("Accuracy", accuracy_in_words(step.validation) if step.validation else accuracy),
        tops_report.review_section(field, step.picks, step.queue, support, posteriors),
        tops_report.panel_section(field, step.picks, wells, extra),
        maps_section(field, step.picks, step.queue, wells),
        *([validation_section(field, step.validation)] if step.validation else []),
    ]
