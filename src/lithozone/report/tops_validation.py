"""The account of a top picker's accuracy on blind wells."""

from pathlib import Path

import pandas as pd

from lithozone import io, plots
from lithozone.model import Field, counted
from lithozone.tops import Validation

from .page import Section, write_page

FEW_SCORED = 10  # wells; under this, one bad well decides the figures


def write_tops_validation(
    field: Field, validation: Validation, folder: str | Path, importance: pd.DataFrame | None = None
) -> Path:
    """Write a validation's tables and figures, and its page ``report.html``, whose path is returned."""
    tables = {
        "blind-picks.csv": validation.picks,
        "by-top.csv": validation.by_top,
        "by-distance.csv": validation.by_distance,
    }
    for name, table in tables.items():
        io.write_table(table.assign(unit=validation.unit).round(4), Path(folder) / name, field.files)
    section = validation_section(field, validation, importance)
    section.summary = accuracy_in_words(validation)
    return write_page(Path(folder) / "report.html", "Tops validation", [section], field, headline=headline(validation))


def accuracy_in_words(validation: Validation) -> str:
    figures, unit = validation.summary, validation.unit
    opening = f"In {counted(figures['wells'], 'well')} picked blind, with their own tops hidden,"
    if not figures["found"]:
        return f"{opening} no top was found."
    sentences = [
        f"{opening} picks were {_length(figures['mae'], unit)} from the interpreter's on average, and "
        f"{figures['hit_rate']:.0%} of the tops were within {validation.tolerance:g} {unit}."
    ]
    if pd.notna(structure := figures["structure_mae"]):
        verdict = ", so on average the picks are no better than that" if structure <= figures["mae"] else ""
        sentences.append(f"Mapping the structure alone is {_length(structure, unit)} off{verdict}.")
    sentences.append(f"The 80% ranges held {figures['coverage80']:.0%} of the time.")
    if figures["wells"] < FEW_SCORED:
        sentences.append("With so few wells, these figures and the ranges are rough.")
    return " ".join(sentences)


def _length(value: float, unit: str) -> str:
    """Write an error to about three figures, the same wherever it stands."""
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def headline(validation: Validation) -> dict[str, str]:
    figures, unit = validation.summary, validation.unit
    if not figures["found"]:
        return {}
    return {
        "Mean error in blind wells": _length(figures["mae"], unit),
        "Median error": _length(figures["median"], unit),
        f"Of tops within {validation.tolerance:g} {unit}": f"{figures['hit_rate']:.0%}",
        "Inside their 80% range": f"{figures['coverage80']:.0%}",
    }


def validation_section(field: Field, validation: Validation, importance: pd.DataFrame | None = None) -> Section:
    """Return the errors by top and by distance, and some blind wells with the interpreter's tops and ours."""
    unit, figures = validation.unit, validation.summary
    section = Section("Tops in blind wells").text(
        f"The interpreted wells were dealt into {validation.folds} groups, each well with its sidetracks. A group was "
        f"picked by a model trained afresh without it. That scores {figures['picks']:,} tops in {figures['wells']:,} "
        "wells: those that a person placed inside a log. Two baselines use no logs: structure alone maps the top "
        "from the other wells, and the nearest well lends its level."
    )
    section.figure(plots.draw_top_errors(validation), "tops-errors", "Errors against the interpreter's tops.")
    errors = validation.picks["error"].abs().groupby(validation.picks["well"]).mean().dropna().sort_values()
    if len(errors):
        ranks = {
            "the best": errors.index[0],
            "the median": errors.index[len(errors) // 2],
            "the worst": errors.index[-1],
        }
        wells = {well: rank for rank, well in ranks.items()}
        panel = plots.build_panel(field, wells, validation.picks.assign(unit=unit))
        shown = ", ".join(f"{rank} ({well}, {errors[well]:.1f} {unit})" for well, rank in wells.items())
        figure = plots.draw_panel(panel, plots.usual_datum(field, list(wells)))
        section.figure(figure, "tops-blind-wells", f"Blind wells, by their mean error: {shown}.")

    names = {
        **{"top": "Top", "picks": "Picks", "found": "Found", "mae": f"Mean error ({unit})"},
        **{"median": f"Median ({unit})", "hit_rate": f"Within {validation.tolerance:g}\u00a0{unit}"},
        **{"coverage80": "Range held", "width80": f"Range width ({unit})"},
        **{"structure_mae": f"Structure alone ({unit})", "nearest_well_mae": f"Nearest well ({unit})"},
    }
    table = pd.concat([validation.by_top, pd.DataFrame([{"top": "All tops", **figures}])])[list(names)]
    formats = dict.fromkeys(list(names.values())[2:], ".2f")
    formats |= {names[column]: ".0%" for column in ("found", "hit_rate", "coverage80")}
    caption = (
        "Errors are of the tops that were found; a top that was not counts as a miss. "
        "The last two columns are the mean errors of the baselines."
    )
    section.table(table.rename(columns=names), caption, len(table), formats, plots.zone_colours(field))

    importance = validation.importance if importance is None else importance
    if importance is not None and len(importance) > 1:
        rise = f"Rise in mean error without it ({unit})"
        table = importance[["curve", "importance"]].set_axis(["Curve", rise], axis=1)
        caption = (
            "What each curve adds, found by withholding it from the blind wells. A curve near or below zero adds "
            "nothing to the others, and a few large errors can swing these means."
        )
        section.table(table, caption, formats={rise: "+.2f"})
    return section
