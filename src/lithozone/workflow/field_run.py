"""Everything that a field's data allows, in one call."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from lithozone import facies, io, tops
from lithozone.model import Field, Finding, InputError
from lithozone.report.page import Section, write_page
from lithozone.report.tops_validation import headline
from lithozone.runtime.monitor import monitor, notify

from .blind_check import blind_check
from .elastic import run_cubes
from .facies import facies_step
from .tops_step import TopsStep, tops_sections, tops_step
from .window_cnn import window_cnn_sections

_FACIES_FILES = {
    "facies.csv": "Facies and their probabilities at every log sample.",
    "facies-beds.csv": "The same as beds.",
    "facies-las": "The same as a LAS file for each well.",
    "net-to-gross.csv": "By well and zone.",
    "core-shifts.csv": "How far each core run was moved to match the logs.",
    "facies.lzm": "The trained facies classifier, for `--model`.",
}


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
    seed = getattr(picker, "random_state", 0)
    for_facies.setdefault("random_state", seed)
    facies.make_classifier(field, None, for_facies)  # a mistyped setting is refused now, not after the tops

    work = _Run(field, Results(folder / "report.html"))
    with monitor() as findings:
        fed = _with_facies_input(field, for_facies) if picker.method == "window-cnn" else field
        with blind_check(fed, picker, folds) as validation:
            work.attempt("Tops", work.pick_tops, fed, picker)
            work.attempt("Facies", work.classify_facies, for_facies)
            if work.tops is None and work.results.facies is None:
                raise InputError(f"there is nothing to run: {'; and '.join(work.results.skipped.values())}")
            work.attempt("Cubes", work.classify_cubes, seed)
            if work.tops:
                work.attempt("Validation", work.record_validation, validation)
        work.write_report(findings, saved_model=hasattr(picker, "order_"))
    return work.results


class _Run:
    """The steps of one run, and what they have given the report so far."""

    def __init__(self, field: Field, results: Results) -> None:
        self.field, self.results, self.folder = field, results, results.report.parent
        self.tops: TopsStep | None = None
        self.sections: list[Section] = []
        self.files: dict[str, str] = {}

    def attempt(self, title: str, step: Callable[..., None], *arguments: Any) -> None:
        """Let the run go on without a step that the data does not allow, and have the report say why."""
        try:
            step(*arguments)
        except InputError as error:
            self.results.skipped[title] = str(error)
            self.sections.append(Section(title, f"Skipped: {error}."))

    def pick_tops(self, field: Field, picker: tops.Picker) -> None:
        self.tops = step = tops_step(field, picker, self.folder)
        self.results.picks, self.results.queue, self.results.audit = step.picks, step.queue, step.audit
        self.files |= step.files
        if isinstance(step.picker, tops.WindowCNN):
            self.sections += window_cnn_sections(field, step.picker, self.folder)

    def record_validation(self, validation: Callable[[], tops.Validation]) -> None:
        self.results.validation = validation()
        io.write_table(self.results.validation.picks, self.folder / "blind-picks.csv", self.field.files)
        self.files["blind-picks.csv"] = "Blind picks beside the interpreter's."

    def classify_facies(self, settings: Mapping[str, Any]) -> None:
        step = facies_step(self.field.with_picks(self.tops.picks) if self.tops else self.field, self.folder, settings)
        self.results.facies = step.predictions
        self.sections += step.sections
        written = [path.relative_to(self.folder).parts[0] for path in step.files]
        self.files |= {name: _FACIES_FILES.get(name, "") for name in written}

    def classify_cubes(self, random_state: int) -> None:
        if not self.field.settings.get("cubes"):
            raise InputError("lithozone.toml names no inversion cubes")
        self.sections += run_cubes(self.field, self.results.picks, self.results.facies, self.folder, random_state)
        self.files["cubes"] = "Facies, probability and porosity cubes as SEG-Y, with their tables."

    def write_report(self, findings: list[Finding], saved_model: bool) -> None:
        results, validation = self.results, self.results.validation
        opening = tops_sections(self.field, self.tops, validation, results.facies, saved_model) if self.tops else []
        sections = [*opening, *self.sections, Section("Files").links(self.files)]
        figures = headline(validation) if validation else None
        write_page(results.report, "Interpretation report", sections, self.field, findings, figures)
        results.summary = {section.title: section.summary for section in sections if section.summary}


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
    io.check_target(folder / "report.html", field.files)
    return folder


def _with_facies_input(field: Field, settings: Mapping[str, Any]) -> Field:
    """Give the window network a facies curve. It is made without zones, so held-out tops cannot leak through it."""
    if field.facies.empty:
        return field
    bare = replace(field, tops=field.tops.iloc[:0])
    try:
        model = facies.make_classifier(field, "ensemble", {**settings, "zones": False})
        return facies.with_facies_curve(field, model.fit(bare).predict(bare), model.classes_)
    except InputError as error:
        notify(Finding("no facies input", f"the window network goes without facies: {error}"))
        return field
