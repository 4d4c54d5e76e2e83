"""The account of facies predictions and of their accuracy."""

from collections.abc import Sequence

import pandas as pd

from lithozone.facies import FaciesComparison, FaciesValidation
from lithozone.model import Field
from lithozone.plots import facies_colours, zone_colours
from lithozone.plots.facies_scores import draw_confusion, draw_method_comparison, draw_roc
from lithozone.plots.facies_wells import TALLEST, draw_facies_well

from .page import Section

_FIGURES = {
    "method": "Method",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "penalty": "Penalty",
    "calibration_error": "Calibration error",
    "bed_ratio": "Beds, predicted / true",
    "classified": "Classified",
    "common_accuracy": "Accuracy where all classify",
    "accuracy_as_given": "Accuracy at depths as given",
}
_PART_SHOWN = f"Of a long interval, the {TALLEST:g} m with the most beds are shown."


def add_scores(section: Section, field: Field, validation: FaciesValidation, stem: str = "facies") -> Section:
    """Add a validation's confusion matrix, ROC curves and scores by facies."""
    colours = facies_colours(field, validation.confusion.index)
    section.figure(
        draw_confusion(validation.confusion, "What each facies was called"),
        f"{stem}-confusion",
        "Right calls lie on the diagonal.",
    )
    section.figure(
        draw_roc(validation.roc, colours, "Each facies against the rest"),
        f"{stem}-roc",
        "An area under the curve (AUC) of 1 is perfect, and 0.5 is chance.",
    )
    table = validation.report.set_axis(["Facies", "Precision", "Recall", "F1", "AUC", "Samples"], axis=1)
    caption = (
        "Precision is how often a call of the facies is right, and is blank if it was never called. Recall is how much "
        f"of it is found. F1 combines the two; its mean over the facies is {validation.summary['macro_f1']:.2f}. The "
        f"stated probabilities are off by {validation.summary['calibration_error']:.2f} on average. A facies that "
        "was held out all at once, as when only one well has it, could not be learned and has no AUC."
    )
    return section.table(table, caption, len(table), dict.fromkeys(table.columns[1:5], ".2f"), colours)


def add_validation(section: Section, field: Field, validation: FaciesValidation, wells: Sequence[str]) -> Section:
    """Add a validation's key figures and scores, and these wells' labels beside their blind predictions."""
    figures = validation.summary
    others = {_FIGURES[name]: f"{figures[name]:.2f}" for name in ("penalty", "bed_ratio") if name in figures}
    accuracies = {"Held-out accuracy": figures["accuracy"]}
    if "accuracy_as_given" in figures:
        accuracies = {
            "Accuracy, core moved to log depth": figures["accuracy"],
            "Accuracy at depths as given": figures["accuracy_as_given"],
        }
    accuracies["Always naming the commonest facies"] = figures["majority"]
    section.key_figures({name: f"{share:.0%}" for name, share in accuracies.items()} | others)
    add_scores(section, field, validation)
    accuracy, colours = validation.by_well.set_index("well")["accuracy"], facies_colours(field)
    for well in wells:
        figure = draw_facies_well(field, well, validation.samples, colours)
        section.figure(
            figure,
            f"facies-blind-{well}",
            f"{well}, predicted without the labels shown: {accuracy[well]:.0%} right in all. {_PART_SHOWN}",
        )
    return section


def add_predicted_wells(section: Section, field: Field, predictions: pd.DataFrame, wells: Sequence[str]) -> Section:
    for well in wells:
        figure = draw_facies_well(field, well, predictions, facies_colours(field))
        section.figure(figure, f"facies-{well}", f"{well}, which has no described facies. {_PART_SHOWN}")
    return section


def add_shifts(section: Section, shifts: pd.DataFrame, scored: bool = False) -> Section:
    """Add what was done with each core run, if there are any."""
    if len(shifts):
        unit = shifts["unit"].iloc[0]
        names = {"well": "Well", "run": "Run", "top": f"Top ({unit})", "base": f"Base ({unit})", "status": "Result"}
        names |= {"shift": f"Shift ({unit})", "correlation_before": "Match as given", "correlation": "Match now"}
        formats = {names["shift"]: "+.2f", "Match as given": ".2f", "Match now": ".2f"}
        caption = (
            "A positive shift moves core down. The match is the correlation of the beds with the logs' shale response."
        )
        section.heading("Core depth shifts").table(shifts[list(names)].rename(columns=names), caption, 60, formats)
        if scored and (shifts["status"] == "shifted").any():
            section.note(
                "A shift is found without the classifier, but from the scored well's own labels, so scores against "
                "moved core are not wholly blind. The accuracy at the depths as given is blind, but counts the core's "
                "depth error against the classifier."
            )
    return section


def add_net_to_gross(
    section: Section, field: Field, table: pd.DataFrame, net: Sequence[str], warning: str = ""
) -> Section:
    """Add net-to-gross by zone, over all wells, with any warning about the prediction behind it."""
    if len(table):
        zones, unit = table.groupby("zone", sort=False), table["unit"].iloc[0]
        shown = zones.agg(Wells=("well", "size"), gross=("gross", "mean"), net=("net", "mean"))
        shown = shown.assign(
            mean=shown["net"] / shown["gross"], low=zones["net_to_gross"].min(), high=zones["net_to_gross"].max()
        )
        order = [zone for zone in dict.fromkeys([*field.stratigraphy.order, *shown.index]) if zone in shown.index]
        names = ["Zone", "Wells", f"Mean gross ({unit})", f"Mean net ({unit})", "Net-to-gross", "Lowest", "Highest"]
        formats = dict.fromkeys(names[2:4], ".1f") | dict.fromkeys(names[4:], ".2f")
        caption = f"Net is the vertical thickness of predicted {' and '.join(net)}. The deepest zone ends with the log."
        shown = shown.loc[order].reset_index().set_axis(names, axis=1)
        section.heading("Net-to-gross").table(shown, caption, 100, formats, zone_colours(field))
        if warning:
            section.note(warning)
    return section


def comparison_sections(field: Field, comparison: FaciesComparison) -> list[Section]:
    """Return the table of methods, the best one's test, and each method's scores on the folds."""
    table, test = comparison.table, comparison.test
    best = comparison.validations[test.method]
    summary = (
        f"About 30% of the labels were set aside. On the same folds of the rest, the best of {len(table)} methods is "
        f"{test.method}, with an accuracy of {best.summary['accuracy']:.0%}."
    )
    shown = table.rename(columns=_FIGURES)
    overview = Section("Methods compared", summary).figure(draw_method_comparison(table), "methods")
    caption = f"With {best.split}. A sample that a method leaves unclassified, for want of a curve, counts as wrong."
    overview.table(shown, caption, formats=dict.fromkeys(shown.columns[1:], ".3f") | {"Classified": ".0%"})
    final = Section(f"Test of {test.method}", f"It was then scored once on those set aside. {test.in_words()}")
    add_shifts(add_validation(final, field, test, typical_wells(test, 2)), test.shifts, scored=True)
    each = [
        add_scores(Section(f"On the folds: {name}"), field, comparison.validations[name], name)
        for name in table["method"]
    ]
    return [overview, final, *each]


def typical_wells(validation: FaciesValidation, count: int) -> list[str]:
    """Return the scored wells of median, worst and best accuracy, and then others, ``count`` in all."""
    ranked = list(validation.by_well.sort_values("accuracy")["well"])
    return list(dict.fromkeys([ranked[len(ranked) // 2], ranked[0], ranked[-1], *ranked]))[:count]
