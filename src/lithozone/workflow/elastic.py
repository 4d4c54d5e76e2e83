"""From a field and its inverted cubes to facies cubes, their checks and their report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from lithozone import elastic, facies, io
from lithozone.elastic.well_logs import check_logs
from lithozone.learning.settings import configure
from lithozone.model import METRES, Field, Finding, InputError
from lithozone.report.elastic import gamma_section, pdfs_section
from lithozone.report.elastic_cubes import cubes_section, velocity_section
from lithozone.report.page import Section, write_page
from lithozone.runtime.monitor import monitor, notify

from .elastic_facies import gamma_check, predict_facies, with_predicted


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Which ``facies`` the densities come from, the wells of the ``section``, and the level of the ``slice``."""

    facies: Literal["described", "predicted"] = "described"
    section: tuple[str, ...] = ()
    slice: float | None = None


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
    """Classify a pair of cubes, check them at the wells, and write the cubes, tables and ``cubes.html``.

    Parameters
    ----------
    settings
        Those of ``Inversion`` (``ai`` and ``vpvs`` above all), ``ElasticClassifier`` and ``Choices``, over what
        ``[cubes]`` and ``[elastic]`` in lithozone.toml say. One named ``facies.<name>`` goes to the facies classifier.
    predictions
        A facies classifier's table, for ``facies="predicted"``. By default one is trained.
    """
    folder, chosen = _checked(field, out, "cubes.html"), _Settings.of(field, settings)
    if chosen.choices.facies == "described" and {*chosen.facies} - {"random_state"}:
        raise InputError(
            "--curve and facies.* settings are for predicting facies; add --facies predicted, or omit them"
        )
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
    folder, chosen = _checked(field, out, "elastic.html"), _Settings.of(field, settings)
    check_logs(field)
    with monitor() as findings:
        model = configure(elastic.ElasticClassifier, chosen.model)
        predictions = predict_facies(field, chosen.facies) if predictions is None else predictions
        results = _learn(_labelled(field, chosen, predictions), model, chosen)
        _add_gamma(results, field, folder, chosen, predictions, wells)
    results.report = write_page(folder / "elastic.html", "Elastic checks", results.sections, field, findings)
    return results


def run_cubes(
    field: Field, picks: pd.DataFrame | None, facies: pd.DataFrame | None, out: Path, random_state: int = 0
) -> list[Section]:
    """Do the cube step of ``run`` into ``out/cubes``, given its picks and facies; nothing if no cubes are named."""
    if not field.settings.get("cubes"):
        return []
    zoned, folder = field if picks is None else field.with_picks(picks), out / "cubes"
    chosen = _Settings.of(zoned, {"facies.random_state": random_state})
    results = _cubes(zoned, folder, chosen, facies)
    if facies is not None:
        _add_gamma(results, zoned, folder, chosen, facies)
    return results.sections


@dataclass(frozen=True)
class _Settings:
    inversion: dict[str, Any]
    model: dict[str, Any]
    choices: Choices
    facies: dict[str, Any]

    @classmethod
    def of(cls, field: Field, typed: Mapping[str, Any] | None) -> "_Settings":
        """Deal the settings out to the parts they belong to. Paths in lithozone.toml are from the field's folder."""
        stored = {**field.settings.get("cubes", {}), **field.settings.get("elastic", {})}
        stored |= {key: (field.root or Path()) / str(stored[key]) for key in ("ai", "vpvs") if key in stored}
        given = {key.replace("-", "_"): value for key, value in {**stored, **(typed or {})}.items()}
        for_facies = {
            key.removeprefix("facies."): given.pop(key)
            for key in list(given)
            if key.startswith("facies.") or key in ("random_state", "curves")
        }
        owners = [
            [one.name for one in fields(kind)] for kind in (elastic.Inversion, elastic.ElasticClassifier, Choices)
        ]
        known = [name for names in owners for name in names]
        if unknown := [key for key in given if key not in known]:
            raise InputError(f"cubes have no setting {unknown[0]!r}; the settings are {', '.join(known)}")
        inversion, model, choices = ({key: given[key] for key in names if key in given} for names in owners)
        return cls(inversion, model, configure(Choices, choices), for_facies)


def _checked(field: Field, out: str | Path, page: str) -> Path:
    if Path(out).is_file():
        raise InputError(f"{out} is a file; give a folder for the results")
    io.check_target(Path(out) / page, field.files)
    return Path(out)


def _labelled(field: Field, chosen: _Settings, predictions: pd.DataFrame | None) -> Field:
    if field.facies.empty and predictions is None:
        raise InputError(
            f"{field.name} has no facies to carry into the cubes; add facies.csv (well, top, base, facies)"
        )
    if chosen.choices.facies == "described":
        return facies.with_shifted_core(field)
    return with_predicted(field, predict_facies(field, chosen.facies) if predictions is None else predictions)


def _learn(field: Field, model: elastic.ElasticClassifier, chosen: _Settings) -> ElasticResults:
    validation = elastic.validate(field, model.fit(field))
    return ElasticResults(model, validation, [pdfs_section(field, model, validation, chosen.choices.facies)])


def _cubes(field: Field, folder: Path, chosen: _Settings, predictions: pd.DataFrame | None) -> ElasticResults:
    if lacking := [key for key in ("ai", "vpvs") if key not in chosen.inversion]:
        raise InputError(
            f"no {lacking[0]} cube is named; give --{lacking[0]}, or put it under [cubes] in lithozone.toml"
        )
    inversion, section = configure(elastic.Inversion, chosen.inversion), io.match_wells(field, chosen.choices.section)
    model = configure(elastic.ElasticClassifier, chosen.model)
    inversion.open()  # a bad cube is refused before any facies are predicted
    check_logs(field)
    labelled = _labelled(field, chosen, predictions)
    tie = elastic.tie_cubes(labelled, inversion)
    model = model if "resolution" in chosen.model else replace(model, resolution=tie.resolution)
    results = _learn(labelled, model, chosen)
    volume = results.volume = elastic.classify_cubes(tie, model, folder)
    checks = results.checks = elastic.check_wells(
        volume, None if predictions is None else with_predicted(field, predictions)
    )

    through_wells = elastic.well_section(volume, checks.samples if checks else None, section)
    views = elastic.line_sections(volume), elastic.level_slice(volume, chosen.choices.slice)
    results.sections.insert(0, cubes_section(labelled, volume, checks, through_wells, *views, chosen.choices.facies))
    if model.porosity_:
        results.sections.append(
            velocity_section(labelled, volume, checks, [*through_wells.wells] if through_wells else [])
        )
        lines = {"porosity from ai": model.porosity_, "vp from porosity": model.velocity_}
        table = pd.concat({name: one.table for name, one in lines.items() if one}, names=["line"]).reset_index()
        io.write_table(table, folder / "rock_physics.csv", field.files)
    if checks:
        io.write_table(checks.by_well, folder / "cube_agreement.csv", field.files)
        along = checks.samples.drop(columns=["tvd", "trace"]).rename(columns={"level": f"level_{tie.unit}"})
        _write_samples(along, folder / "cube_along_wells.csv", field)
    return results


def _add_gamma(
    results: ElasticResults,
    field: Field,
    folder: Path,
    chosen: _Settings,
    predictions: pd.DataFrame,
    wells: Sequence[str] | None = None,
) -> None:
    try:
        results.gamma = gamma_check(field, predictions, chosen.facies, wells)
    except InputError as error:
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
