"""Facies results as folders of tables, figures and a page; and the facies step of ``run``."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from lithozone import facies, io
from lithozone.facies import Exploration, FaciesComparison, FaciesMethod, FaciesValidation
from lithozone.facies.scoring_zones import all_interpreted, unlabelled_wells
from lithozone.model import Field, Finding, MissingData, counted
from lithozone.report import facies as account
from lithozone.report.facies_exploration import exploration_sections
from lithozone.report.page import Section, write_page
from lithozone.runtime.monitor import monitor, notify

MANY_SAMPLES = 100_000  # labelled; past this, one held-out quarter says as much about accuracy as four

BlindPicks: TypeAlias = pd.DataFrame | Callable[[], pd.DataFrame | None] | None


@dataclass(frozen=True, eq=False)
class FaciesStep:
    """What the facies step of ``run`` made. ``validation`` is None where the labels are too few to hold any out."""

    predictions: pd.DataFrame
    sections: list[Section]
    files: list[Path]
    validation: FaciesValidation | None


def facies_step(
    field: Field,
    out: str | Path,
    settings: Mapping[str, Any] | None = None,
    blind_picks: BlindPicks = None,
) -> FaciesStep:
    """Classify every well, validate, and write the tables, LAS files and model into the folder ``out``.

    ``blind_picks`` is that of :func:`lithozone.facies.validate`, or a function that returns it, which is called only
    when it is needed. It is not needed where the wells without facies all have the interpreter's tops.
    """
    folder = Path(out)
    model = facies.make_classifier(field, None, settings).fit(field)
    predictions = model.predict(field)
    net = facies.net_facies(field, model.classes_)
    net_to_gross = facies.net_to_gross(field, predictions, net)
    beyond = facies.beyond_labels(field, predictions)
    warning = facies.reach_in_words(predictions, beyond)
    validation = _validation(field, model, predictions, blind_picks)

    sentences = [
        f"Facies were predicted in {counted(predictions['well'].nunique(), 'well')}, with probabilities.",
        validation.in_words() if validation else "Their accuracy could not be measured.",
        warning,
    ]
    section = Section("Facies", " ".join(filter(None, sentences)))
    if validation:
        account.add_validation(section, field, validation, account.typical_wells(validation, 1))
    # Draw the section that the labels speak for, and not the overburden.
    within = predictions[~beyond & predictions["facies"].notna()]
    classified = set(within["well"].unique())
    drawn = [name for name in unlabelled_wells(field) if name in classified][:1]
    account.add_predicted_wells(section, field, within, drawn)
    account.add_net_to_gross(section, field, net_to_gross, net, warning)
    account.add_shifts(section, model.shifts_, scored=validation is not None)

    files = facies.write_facies(predictions, folder / "facies.csv", inputs=field.files)
    files += facies.write_facies(predictions, folder / "facies-beds.csv", "intervals", field.files)
    files += facies.write_facies(predictions, folder / "facies-las", "las", field.files, field.wells)
    files += _write_tables(field, folder, {"net-to-gross": net_to_gross, "core-shifts": model.shifts_})
    model.save(folder / "facies.lzm", field.files)
    return FaciesStep(predictions, [section], [*files, folder / "facies.lzm"], validation)


def write_facies_validation(
    field: Field,
    model: FaciesMethod,
    out: str | Path,
    wells: Sequence[str] | None = None,
    **how: Any,
) -> tuple[FaciesValidation, Path]:
    """Validate a method, with the arguments of :func:`lithozone.facies.validate`, and write its tables and page.

    The page draws the named ``wells``, or a few typical ones: labelled ones blind, and others as predicted.
    """
    folder = Path(out)
    with monitor() as findings:
        validation = facies.validate(field, model, **how)
        section = Section(f"Facies by {model.method}", validation.in_words())
        scored = [well for well in wells or () if well in set(validation.by_well["well"])]
        account.add_validation(section, field, validation, scored if wells else account.typical_wells(validation, 4))
        section.table(
            validation.by_well.sort_values("accuracy"), "Each well, worst first.", formats={"accuracy": ".0%"}
        )
        unlabelled = unlabelled_wells(field)
        _add_uncored(section, field, model, [name for name in wells if name in unlabelled] if wells else unlabelled[:2])
        account.add_shifts(section, validation.shifts, scored=True)
    _write_scores(field, folder, validation)
    return validation, write_page(folder / "report.html", "Facies validation", [section], field, findings)


def write_facies_comparison(
    field: Field, models: Sequence[FaciesMethod], out: str | Path, **how: Any
) -> tuple[FaciesComparison, Path]:
    """Compare methods, with the arguments of :func:`lithozone.facies.compare`, and write the tables and page."""
    folder = Path(out)
    with monitor() as findings:
        comparison = facies.compare(field, models, **how)
    reports = {name: validation.report for name, validation in comparison.validations.items()}
    by_facies = pd.concat(reports, names=["method"]).reset_index(level=0)
    _write_tables(field, folder, {"methods": comparison.table, "methods-by-facies": by_facies})
    _write_scores(field, folder, comparison.test, "test-")
    sections = account.comparison_sections(field, comparison)
    return comparison, write_page(folder / "report.html", "Facies classifiers compared", sections, field, findings)


def write_facies_exploration(field: Field, explorer: facies.Explorer, out: str | Path) -> tuple[Exploration, Path]:
    """Explore a field, and write its tables, its electrofacies with shale volume and porosity, and the page."""
    folder = Path(out)
    with monitor() as findings:
        found = explorer.explore(field)
    tables = {
        "statistics": found.statistics,
        "correlation": found.correlation.rename_axis("curve").reset_index(),
        "derived-curves": found.derived,
        "aic-bic": found.criteria,
        "cluster-means": found.cluster_means,
        "class-counts": found.class_counts,
        "ranking": found.ranking,
        "core-shifts": found.shifts,
    }
    if found.cluster_by_facies is not None:
        tables["cluster-by-facies"] = found.cluster_by_facies.reset_index()
    _write_tables(field, folder, tables)
    io.write_logs(found.logs, folder / "electrofacies.csv", inputs=field.files)
    codes = {"electrofacies": list(found.cluster_means["electrofacies"])}
    words = dict.fromkeys(found.derived["curve"], "See derived-curves.csv for end points and matrix")
    io.write_logs(
        found.logs, folder / "electrofacies-las", "las", field.files, codes=codes, descriptions=words, wells=field.wells
    )
    sections = exploration_sections(field, found)
    return found, write_page(folder / "report.html", "Logs and facies", sections, field, findings)


def _validation(
    field: Field, model: FaciesMethod, predictions: pd.DataFrame, blind_picks: BlindPicks
) -> FaciesValidation | None:
    picks = _needed_picks(field, model, blind_picks)
    many = predictions["given_facies"].count() > MANY_SAMPLES
    try:
        return facies.validate(field, model, scored_folds=1 if many else None, blind_picks=picks)
    except MissingData as error:
        notify(Finding("facies not validated", str(error)))
        return None


def _needed_picks(field: Field, model: FaciesMethod, blind_picks: BlindPicks) -> pd.DataFrame | None:
    unlabelled = unlabelled_wells(field)
    if not model.uses_zones or (unlabelled and all_interpreted(field, unlabelled)):
        return None
    return blind_picks() if callable(blind_picks) else blind_picks


def _add_uncored(section: Section, field: Field, model: FaciesMethod, wells: Sequence[str]) -> None:
    if wells:
        try:
            predictions = model.clone().fit(field).predict(field, wells)
        except MissingData as error:
            notify(Finding("well not classified", str(error)))
        else:
            account.add_predicted_wells(
                section.heading("Wells without labels"), field, predictions, list(predictions["well"].unique())
            )


def _write_scores(field: Field, folder: Path, validation: FaciesValidation, prefix: str = "") -> None:
    about = {"method": validation.method, "split": validation.split, "zones": validation.zones}
    curves = [
        pd.DataFrame({"facies": name, "false_positive": roc.false_positive, "true_positive": roc.true_positive})
        for name, roc in validation.roc.items()
    ]
    tables = {
        "summary": pd.DataFrame([about | validation.summary]),
        "by-facies": validation.report,
        "by-well": validation.by_well,
        "confusion": validation.confusion.reset_index(allow_duplicates=True),
        "roc": pd.concat(curves) if curves else None,
        "core-shifts": validation.shifts,
    }
    _write_tables(field, folder, {prefix + name: table for name, table in tables.items()})
    io.write_logs(validation.samples, folder / f"{prefix}blind-samples.csv", inputs=field.files)


def _write_tables(field: Field, folder: Path, tables: Mapping[str, pd.DataFrame | None]) -> list[Path]:
    written = {folder / f"{name}.csv": table for name, table in tables.items() if table is not None and len(table)}
    for path, table in written.items():
        io.write_table(table.round(4), path, field.files)
    return list(written)
