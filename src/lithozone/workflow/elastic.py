"""From a field and its inverted cubes to facies cubes, their checks and their report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from lithozone import elastic, facies, io
from lithozone.elastic.validation import cross_validate
from lithozone.elastic.well_logs import check_logs
from lithozone.model import METRES, Field, Finding, InputError, MissingData
from lithozone.report.elastic import gamma_section, pdfs_section
from lithozone.report.elastic_cubes import cubes_section, velocity_section
from lithozone.report.page import Section, write_page
from lithozone.runtime.monitor import capture_findings, monitor, notify

from .elastic_facies import gamma_check, predict_facies, with_predicted
from .elastic_settings import CubeSettings


@dataclass(eq=False, repr=False)
class ElasticResults:
    """What was learned, checked and written. A part that was not asked for, or not possible, is None."""

    model: elastic.ElasticClassifier
    validation: elastic.ElasticValidation | None
    sections: list[Section]
    volume: elastic.FaciesVolume | None = None
    checks: elastic.WellChecks | None = None
    gamma: elastic.GammaCheck | None = None
    report: Path | None = None

    @property
    def summary(self) -> list[str]:
        """The sentences that open the report."""
        return [section.summary for section in self.sections if section.summary]


def classify_volume(
    field: Field, out: str | Path, settings: Mapping[str, Any] | None = None, predictions: pd.DataFrame | None = None
) -> ElasticResults:
    """Calibrate and classify inverted cubes, check them at the wells, and write the cubes, tables and ``cubes.html``.

    Parameters
    ----------
    settings
        Those of ``Inversion`` (``ai`` and ``vpvs`` above all), ``ElasticClassifier`` and ``Choices``, over what
        ``[cubes]`` and ``[elastic]`` in lithozone.toml say. One named ``facies.<name>`` goes to the facies classifier.
    predictions
        A facies classifier's table, for ``facies="predicted"``. By default one is trained.
    """
    folder, chosen = _checked(field, out, "cubes.html"), CubeSettings.of(field, settings)
    if chosen.choices.facies == "described" and {*chosen.facies} - {"random_state"}:
        raise InputError('curves and facies.* settings are for predicting facies; add facies="predicted", or omit them')
    with monitor() as findings:
        results = _cubes(field, folder, chosen, predictions)
    results.report = write_page(folder / "cubes.html", "Facies between the wells", results.sections, field, findings)
    return results


def check_elastic(
    field: Field,
    out: str | Path,
    settings: Mapping[str, Any] | None = None,
    predictions: pd.DataFrame | None = None,
    wells: Sequence[str] | None = None,
) -> ElasticResults:
    """Write the facies densities, their held-out confusion and the synthetic gamma ray; no cube is needed.

    The arguments are those of ``classify_volume``; ``wells`` are the ones to make a gamma ray for.
    """
    folder, chosen = _checked(field, out, "elastic.html"), CubeSettings.of(field, settings)
    check_logs(field)
    with monitor() as findings:
        predictions = predict_facies(field, chosen.facies) if predictions is None else predictions
        labelled = _labelled(field, chosen, predictions)
        results = _validated(labelled, chosen.model.fit(labelled), chosen)
        _add_gamma(results, field, folder, chosen, predictions, wells)
    results.report = write_page(folder / "elastic.html", "Elastic checks", results.sections, field, findings)
    return results


def check_cubes(field: Field) -> None:
    """Refuse bad settings or unreadable cubes in the field's lithozone.toml, before any long work."""
    chosen = CubeSettings.of(field)
    if field.settings.get("cubes"):
        io.match_wells(field, chosen.choices.section)
        chosen.inversion.open(field)


def run_cubes(
    field: Field, picks: pd.DataFrame | None, facies: pd.DataFrame | None, out: Path, random_state: int = 0
) -> list[Section]:
    """Do the cube step of ``run`` into ``out/cubes``, given its picks and facies; nothing if no cubes are named."""
    if not field.settings.get("cubes"):
        return []
    zoned, folder = field if picks is None else field.with_picks(picks), out / "cubes"
    chosen = CubeSettings.of(zoned, {"facies.random_state": random_state})
    results = _cubes(zoned, folder, chosen, facies)
    if facies is not None:
        _add_gamma(results, zoned, folder, chosen, facies)
    return results.sections


def _checked(field: Field, out: str | Path, page: str) -> Path:
    if Path(out).is_file():
        raise InputError(f"{out} is a file; give a folder for the results")
    io.check_target(Path(out) / page, field.files)
    return Path(out)


def _labelled(field: Field, chosen: CubeSettings, predictions: pd.DataFrame | None) -> Field:
    """Return the field with the facies that the densities are to come from."""
    if field.facies.empty and predictions is None:
        raise MissingData(
            f"{field.name} has no facies to carry into the cubes; add facies.csv (well, top, base, facies)"
        )
    if chosen.choices.facies == "described":
        return facies.with_shifted_core(field)
    return with_predicted(field, predict_facies(field, chosen.facies) if predictions is None else predictions)


def _validated(field: Field, model: elastic.ElasticClassifier, chosen: CubeSettings) -> ElasticResults:
    try:
        validation = cross_validate(field, model)
    except MissingData:
        validation = None
    return ElasticResults(model, validation, [pdfs_section(field, model, validation, chosen.choices.facies)])


def _cubes(field: Field, folder: Path, chosen: CubeSettings, predictions: pd.DataFrame | None) -> ElasticResults:
    section_wells = io.match_wells(field, chosen.choices.section)
    chosen.inversion.open(field)  # a bad cube is refused before any facies are predicted
    check_logs(field)
    labelled = _labelled(field, chosen, predictions)
    tie = elastic.tie_cubes(labelled, chosen.inversion)
    with capture_findings():  # it reports again when it is suited to the cubes
        model = chosen.model.fit(labelled)
    volume = elastic.classify_cubes(tie, model, folder)
    checks = elastic.check_wells(volume, None if predictions is None else with_predicted(field, predictions))
    results = replace(_validated(labelled, volume.model, chosen), volume=volume, checks=checks)

    through_wells = elastic.well_section(volume, checks.samples if checks else None, section_wells)
    views = elastic.line_sections(volume), elastic.level_slice(volume, chosen.choices.slice)
    results.sections.insert(0, cubes_section(labelled, volume, checks, through_wells, *views, chosen.choices.facies))
    if volume.model.porosity_:
        shown = list(through_wells.wells) if through_wells else []
        results.sections.append(velocity_section(labelled, volume, checks, shown))
    _write_tables(volume, checks, folder, field)
    return results


def _write_tables(volume: elastic.FaciesVolume, checks: elastic.WellChecks | None, folder: Path, field: Field) -> None:
    lines = {"porosity from ai": volume.model.porosity_, "vp from porosity": volume.model.velocity_}
    if fitted := {name: one.table for name, one in lines.items() if one}:
        io.write_table(pd.concat(fitted, names=["line"]).reset_index(), folder / "rock_physics.csv", field.files)
    if checks:
        io.write_table(checks.by_well, folder / "cube_agreement.csv", field.files)
        along = checks.samples.drop(columns=["tvd", "trace"]).rename(columns={"level": f"level_{volume.tie.unit}"})
        _write_samples(along, folder / "cube_along_wells.csv", field)


def _add_gamma(
    results: ElasticResults,
    field: Field,
    folder: Path,
    chosen: CubeSettings,
    predictions: pd.DataFrame,
    wells: Sequence[str] | None = None,
) -> None:
    try:
        results.gamma = gamma_check(field, predictions, chosen.facies, wells)
    except MissingData as error:
        if wells:
            raise
        notify(Finding("no synthetic gamma ray", str(error)))
        return
    results.sections.append(gamma_section(field, results.gamma))
    _write_samples(results.gamma.samples, folder / "synthetic_gamma.csv", field)
    scores, unit = results.gamma.by_well, field.facies_unit
    scores = scores.assign(lag=scores["lag"] / METRES[unit], unit=unit)
    io.write_table(scores, folder / "synthetic_gamma_scores.csv", field.files)


def _write_samples(samples: pd.DataFrame, path: Path, field: Field) -> None:
    table = samples.assign(md=samples["md"] / METRES[field.facies_unit])
    table.insert(2, "unit", field.facies_unit)
    io.write_table(table.round(4), path, field.files)
