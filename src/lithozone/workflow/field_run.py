"""Everything that a field's data allows, in one call."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, and only one that is loaded can be limited)

from lithozone import facies, io, tops
from lithozone.io.export.atomic import renewing
from lithozone.io.export.ownership import overwriting
from lithozone.logs.derived import DERIVED
from lithozone.model import Field, Finding, InputError, MissingData
from lithozone.report.page import Section, write_page
from lithozone.report.tops_validation import headline
from lithozone.runtime.blas import one_blas_thread
from lithozone.runtime.monitor import monitor, notify

from .blind_check import blind_check
from .elastic import check_cubes, run_cubes
from .facies import facies_step
from .pickers import picker_extras
from .run_checks import check_curves, check_results, results_folder
from .tops_step import TOPS_FILES, TOPS_MODEL, TopsStep, tops_sections, tops_step

REPORT = "report.html"
_FACIES_FILES = {
    "facies.csv": "Facies and their probabilities at every log sample.",
    "facies-beds.csv": "The same as beds.",
    "facies-las": "The same as a LAS file for each well.",
    "net-to-gross.csv": "By well and zone.",
    "core-shifts.csv": "How far each core run was moved to match the logs.",
    "facies.lzm": "The trained facies classifier, for `--model`.",
}
_CUBE_FILES = {"cubes": "Facies, probability and porosity cubes as SEG-Y, with their tables."}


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
    overwrite: bool = False,
) -> Results:
    """Pick tops, classify facies and carry them into cubes, as far as the data allows, and write a report.

    A step is skipped only for want of data; bad input raises ``InputError``. The results appear together when the
    run ends, and take the place of the last run's.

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
    overwrite
        Whether to replace files in ``out`` that lithozone did not write, or that were edited since.
    """
    if folds is not None and (folds < 0 or folds == 1):
        raise InputError(f"folds cannot be {folds}; give 2 or more, or 0 for no validation")
    picker, for_facies = _checked_settings(field, method, settings or {}, picker)
    saved_model = picker.is_fitted
    kept = [TOPS_MODEL] if saved_model else []  # it may be the very file that the picker came from
    folder = results_folder(field, out)

    # BLAS is limited for the whole run. Otherwise a sum's last digits would depend on what ran beside it just then.
    with overwriting(overwrite), monitor() as findings, one_blas_thread():
        check_results(field, folder, [name for name in _expected_files(field, saved_model) if name not in kept])
        with renewing(folder, field.files, kept) as scratch:
            work = _RunSteps(field, scratch, Results(folder / REPORT))
            fed = picker_extras(picker).with_inputs(field, for_facies)
            with blind_check(fed, picker, folds) as validation:
                work.attempt("Tops", work.pick_tops, fed, picker)
                work.attempt("Facies", work.classify_facies, for_facies, validation)
                if work.tops is None and work.results.facies is None:
                    raise MissingData(f"there is nothing to run: {'; and '.join(work.results.skipped.values())}")
                work.attempt("Cubes", work.classify_cubes, for_facies["random_state"])
                if work.tops:
                    work.attempt("Validation", work.record_validation, validation)
            work.write_report(findings, saved_model)
    return work.results


def _checked_settings(
    field: Field, method: str | None, settings: Mapping[str, Any], picker: tops.Picker | None
) -> tuple[tops.Picker, dict[str, Any]]:
    """Return the picker and the facies settings, having refused a bad setting of any step before the first starts."""
    for_facies = {key.removeprefix("facies."): value for key, value in settings.items() if key.startswith("facies.")}
    for_tops = {key: value for key, value in settings.items() if not key.startswith("facies.")}
    if picker is None:
        picker = tops.make_picker(field, method, for_tops)
    elif unused := [name for name in for_tops if name != "random_state"]:
        tops.make_picker(field, picker.method, for_tops)
        notify(Finding("settings not used", f"the picker that was given keeps its own {', '.join(unused)}"))
    picker = picker if picker.is_fitted else picker.for_field(field)
    if "random_state" in for_tops or "random_state" not in field.settings.get("facies", {}):
        for_facies.setdefault("random_state", for_tops.get("random_state", getattr(picker, "random_state", 0)))
    classifier = facies.make_classifier(field, None, for_facies)
    check_curves(field, None if picker.is_fitted else getattr(picker, "curves", None))
    check_curves(field, [name for name in classifier.curves or () if name.upper() not in DERIVED])
    check_cubes(field)
    return picker, for_facies | {"random_state": classifier.random_state}


def _expected_files(field: Field, saved_model: bool) -> list[str]:
    names = [REPORT, "figures"]
    names += TOPS_FILES if saved_model or len(field.tops) else []
    names += _FACIES_FILES if len(field.facies) else []
    names += _CUBE_FILES if field.settings.get("cubes") else []
    return names


class _RunSteps:
    """The steps of one run, which write into ``folder``, and what they have given the report so far."""

    def __init__(self, field: Field, folder: Path, results: Results) -> None:
        self.field, self.folder, self.results = field, folder, results
        self.tops: TopsStep | None = None
        self.sections: list[Section] = []

    def attempt(self, title: str, step: Callable[..., None], *arguments: Any) -> None:
        """Let the run go on without a step that the data does not allow, and have the report say why."""
        before = set(self.folder.iterdir())
        try:
            step(*arguments)
        except MissingData as error:
            self.results.skipped[title] = str(error)
            self.sections.append(Section(title, f"Skipped: {error}."))
            for path in set(self.folder.iterdir()) - before:
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()

    def pick_tops(self, field: Field, picker: tops.Picker) -> None:
        step = tops_step(field, picker, self.folder)
        self.sections += picker_extras(picker).sections(field, step.picker, self.folder)
        self.tops = step
        self.results.picks, self.results.queue, self.results.audit = step.picks, step.queue, step.audit

    def record_validation(self, validation: Callable[[], tops.Validation]) -> None:
        try:
            self.results.validation = validation()
        except InputError as error:  # the settings have served the whole field, so a fold lacks what they need
            raise MissingData(str(error)) from error
        io.write_table(self.results.validation.picks, self.folder / "blind-picks.csv")

    def classify_facies(self, settings: Mapping[str, Any], validation: Callable[[], tops.Validation]) -> None:
        if self.tops:
            zoned = self.field.with_picks(self.tops.picks)
            step = facies_step(zoned, self.folder, settings, blind_picks=partial(_blind_picks, validation))
        else:
            step = facies_step(self.field, self.folder, settings)
        self.results.facies = step.predictions
        self.sections += step.sections

    def classify_cubes(self, random_state: int) -> None:
        if not self.field.settings.get("cubes"):
            raise MissingData("lithozone.toml names no inversion cubes")
        self.sections += run_cubes(self.field, self.results.picks, self.results.facies, self.folder, random_state)

    def write_report(self, findings: list[Finding], saved_model: bool) -> None:
        results, validation = self.results, self.results.validation
        opening = tops_sections(self.field, self.tops, validation, results.facies, saved_model) if self.tops else []
        written = sorted(path.name for path in self.folder.iterdir())
        described = {
            name: about for name, about in (TOPS_FILES | _FACIES_FILES | _CUBE_FILES).items() if name in written
        }
        files = described | {name: "" for name in written if name not in described}
        sections = [*opening, *self.sections, Section("Files").links(files)]
        figures = headline(validation) if validation else None
        write_page(self.folder / REPORT, "Interpretation report", sections, self.field, findings, figures)
        results.summary = {section.title: section.summary for section in sections if section.summary}


def _blind_picks(validation: Callable[[], tops.Validation]) -> pd.DataFrame | None:
    """Return the validation's picks, waiting for them if need be; None where tops are not validated."""
    try:
        return validation().blind_picks
    except InputError:
        return None
