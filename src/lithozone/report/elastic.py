"""Report sections on what impedance and Vp/Vs say about facies in the wells."""

import pandas as pd

from lithozone.elastic.classifier import ElasticClassifier
from lithozone.elastic.gamma_check import TRIALS, GammaCheck
from lithozone.elastic.validation import ElasticValidation
from lithozone.elastic.well_logs import amount_in_words
from lithozone.learning.metrics import UNCLASSIFIED, class_report
from lithozone.model import METRES, Field, counted
from lithozone.plots.colours import facies_colours
from lithozone.plots.elastic_wells import draw_elastic_pdfs, draw_elastic_wells, draw_gamma_crossplots
from lithozone.plots.facies_scores import draw_confusion

from .page import Section


def pdfs_section(field: Field, model: ElasticClassifier, validation: ElasticValidation | None, source: str) -> Section:
    """Describe the densities, and which facies they cannot separate. ``source`` is described or predicted."""
    colours, wells = facies_colours(field, model.classes_), model.samples_["well"].nunique()
    section = Section("Elastic facies", _separation_in_words(model, validation, source))
    resolution = model.response_.resolution
    scale = f"Backus-averaged over {resolution:g} m" if resolution else "at the resolution of the logs"
    zones = f", in {', '.join(model.zones)}" if model.zones else ""
    errors = [amount_in_words(*pair) for pair in zip(model.attributes, model.response_.errors, strict=True) if pair[1]]
    section.text(
        f"The densities come from the {source} facies of {counted(wells, 'well')}{zones}, {scale}. "
        + (f"They are widened for an inversion error of {' and '.join(errors)}." if errors else "They are not widened.")
    )
    with_shear = "vpvs" in model.attributes
    caption = "Contours enclose 50% (thick) and 90% of each facies." if with_shear else "The highest curve wins."
    section.figure(draw_elastic_pdfs(model, colours), "elastic-pdfs", caption)
    means = model.samples_.groupby("facies")[["ai", "vpvs"]].mean()
    table = pd.DataFrame(
        {"Facies": means.index, "Prior": model.priors_, "Impedance": means["ai"], "Vp/Vs": means["vpvs"]}
    ).dropna(axis=1, how="all")
    if validation:
        caption = f"On {validation.split}, from their logs. A cube, with its inversion error, will do worse."
        section.figure(draw_confusion(validation.confusion, "Held out"), "elastic-confusion", caption)
        scores = class_report(validation.confusion)
        table = table.assign(**{"Found": scores["recall"], "Right when named": scores["precision"]})
    formats = {"Impedance": ",.0f", "Vp/Vs": ".2f"} | dict.fromkeys(["Prior", "Found", "Right when named"], ".0%")
    return section.table(table, "Each facies, with its mean values.", rows=len(table), formats=formats, colours=colours)


def _separation_in_words(model: ElasticClassifier, validation: ElasticValidation | None, source: str) -> str:
    if validation is None:
        return "There are too few samples with facies and elastic logs to hold any out, so accuracy is not measured."
    logs = "impedance and Vp/Vs logs" if "vpvs" in model.attributes else "impedance logs alone"
    words = (
        f"On {validation.split}, {logs} give the {source} facies in {validation.accuracy:.0%} of "
        f"samples; always naming the commonest gives {validation.majority:.0%}."
    )
    likeliest = validation.confusion[validation.confusion.any(axis=1)].idxmax(axis=1)
    lost = [f"{name} (taken for {taken})" for name, taken in likeliest.items() if taken not in (name, UNCLASSIFIED)]
    return f"{words} They cannot separate {', '.join(lost)}." if lost else words


def gamma_section(field: Field, check: GammaCheck) -> Section:
    """Show the synthetic gamma ray as published, and beside it the controls that say how much it proves."""
    r2, wells = check.summary.set_index("trial")["r2"], list(check.samples["well"].unique())
    controls = {
        "held_out": "when fitted in other wells",
        "held_out_without_gr": "when the facies too were predicted without gamma ray",
        "held_out_depth": "from depth alone",
    }
    controls = controls if "held_out" in r2 else {"same_well_depth": "from depth alone"}
    said = [f"{r2[trial]:.2f} {words}" for trial, words in controls.items() if trial in r2]
    summary = f"A gamma ray made from predicted facies has R² {r2['same_well']:.2f} in the well it was fitted in"
    section = Section("Synthetic gamma ray", f"{summary}; {'; '.join(said)}." if said else f"{summary}.")
    section.note(
        "The published check is circular: its network is fitted in the well it is scored on, from facies that were "
        "predicted from the gamma ray. Judge by the rows fitted in other wells, and by how far they beat depth alone."
    )
    unit = field.facies_unit
    table = check.summary.assign(trial=check.summary["trial"].map(TRIALS), lag=check.summary["lag"] / METRES[unit])
    table.columns = ["Synthetic gamma ray", "R²", "Correlation", f"Best lag ({unit})"]
    section.table(table, f"Medians over {', '.join(wells)}.", formats=dict.fromkeys(table.columns[1:], ".2f"))
    curves = {"GR": "gr", "Same well": "same_well", "Other wells": "held_out"}
    colours = facies_colours(field, check.samples["facies"].unique())
    panel = draw_elastic_wells(field, check.samples, wells, {"Predicted": "facies"}, curves, "API", colours)
    section.figure(
        panel, "synthetic-gamma-tracks", "Measured gamma ray, with synthetic ones fitted in and out of the well."
    )
    return section.figure(draw_gamma_crossplots(check), "synthetic-gamma-crossplots")
