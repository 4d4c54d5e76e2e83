"""Report sections for the window CNN."""

import pandas as pd

from lithozone import plots
from lithozone.model import METRES, Field
from lithozone.plots.colours import zone_colours
from lithozone.plots.facies_scores import draw_confusion
from lithozone.plots.window_cnn_scan import draw_window_stages, draw_window_support
from lithozone.tops.window_cnn import NamingEvaluation, WindowCNN, Zonation

from .page import Section

BIN = 2.0  # depth units, as published

_SCALING = {
    "well": "over each well's log",
    "interval": "over each well's interval from the first top to the last",
    "training": "over all the training wells",
}


def naming_section(field: Field, picker: WindowCNN, evaluation: NamingEvaluation) -> Section:
    """Return how well the network names zones, what it was given and how it was trained."""
    held = picker.zones_[picker.zones_["role"] == evaluation.held_out]
    source = f"{held['well'].nunique()} {evaluation.held_out} wells" if evaluation.by_well else "wells it trained on"
    summary = (
        f"The window CNN named {evaluation.accuracy:.0%} of {len(held)} held-out zones, from {source}. "
        "Those zones were already cut out, so this is not the accuracy of its picks."
    )
    section = Section("Naming zones", summary)
    section.key_figures(
        {
            f"Zones named correctly ({evaluation.held_out})": f"{evaluation.accuracy:.1%}",
            "Training zones": f"{evaluation.training.to_numpy().sum():,}",
            "Held-out zones": f"{len(held):,}",
            "Epochs": str(len(picker.history_)),
        }
    )
    section.note("Finding a zone is much harder than naming one. `lithozone tops validate` measures the picks.")
    colours = zone_colours(field, picker.order_)
    formats = dict.fromkeys(["precision", "recall", "f1"], ".2f")
    section.table(evaluation.report, "Classification report", len(evaluation.report), formats, colours)
    for name, confusion in (("training", evaluation.training), (evaluation.held_out, evaluation.testing)):
        figure = draw_confusion(confusion, f"{name.capitalize()} zones")
        figure.axes[0].set_ylabel("Interpreter (zones)")
        section.figure(figure, f"window-cnn-confusion-{name}")
    section.heading("Training").figure(plots.draw_training_curves(picker.history_), "window-cnn-training")
    _describe_inputs(section, field, picker)
    section.figure(
        plots.draw_permutation_importance(evaluation.importance),
        "window-cnn-importance",
        "Mean and standard deviation over shuffles of one feature among the held-out images.",
    )
    thickness = thickness_table(field, picker)
    caption = "Vertical thickness in the interpreted wells. A window outside its zone's range is discarded."
    return section.heading("Thickness filter").table(thickness, caption, len(thickness), colours=colours)


def scan_section(field: Field, picker: WindowCNN, zonation: Zonation, blind: bool = False) -> Section:
    """Return one well's windows at each stage. ``blind`` says that its tops were withheld from the scan."""
    name, unit = zonation.well, field.tops_unit
    colours = zone_colours(field, picker.order_)
    tops = field.horizons.query("well == @name and top in @picker.order_")
    tops = tops.sort_values("top", key=lambda names: names.map(picker.order_.index))
    interpreted = tops.assign(md=tops["md"] / METRES[unit])
    section = Section(f"Windows in {name}")
    if blind:
        section.text("This held-out well was scanned without its tops. The dashed lines are the interpreter's.")
    curve = picker.features_.curves[0]
    section.figure(
        draw_window_stages(field.wells[name], curve, zonation.windows, interpreted, colours),
        f"window-stages-{name}",
        "Each dot is a window at its mid-depth, coloured by the zone it is named as. Rings mark the final intervals.",
    )
    section.figure(draw_window_support(name, zonation.support(BIN), BIN, unit), f"window-support-{name}")
    columns = ["zone", "top", "base", "mid_depth", "thickness", "unit", "size", "match", "recurrence"]
    intervals = zonation.intervals[columns].astype({"zone": str})
    shown = intervals.rename(columns={"size": "samples", "match": "match (%)", "recurrence": "recurrence (%)"})
    formats = dict.fromkeys(shown.select_dtypes(float), ".1f")
    return section.table(shown, "Final intervals", len(shown), formats, colours)


def thickness_table(field: Field, picker: WindowCNN) -> pd.DataFrame:
    """Return each zone's least, median and greatest vertical thickness in the interpreted wells."""
    table = (picker.thickness_ / METRES[field.tops_unit]).round(2)
    return table.dropna().reset_index().assign(unit=field.tops_unit)


def _describe_inputs(section: Section, field: Field, picker: WindowCNN) -> None:
    features, zones = picker.features_, picker.zones_
    clipped = ", ".join(f"{curve} {low:g} to {high:g}" for curve, (low, high) in features.cutoffs.items())
    coded = ", ".join(f"{facies} {code}" for code, facies in enumerate(features.facies))
    section.heading("Inputs").text(
        f"Each zone is {len(features.names)} images of 64 × {picker.width}: {', '.join(features.names)}. "
        f"Logs and TVDSS are scaled {_SCALING[features.scaling]}. Cut-offs: {clipped or 'none'}. "
        + (f"Facies codes: {coded}." if coded else "Facies is not an input.")
    )
    fullest = [name for name in zones["well"].value_counts().index if name in field.wells]
    if not fullest:
        return
    drawn, images = picker.images(field, fullest[:1])
    if len(drawn):
        figure = plots.draw_feature_images(fullest[0], list(drawn["zone"]), features.names, images)
        section.figure(figure, "window-cnn-images")
    roles = zones.groupby("well")["role"].agg(lambda own: own.iloc[0] if own.nunique() == 1 else "interpreted")
    groups = {role.capitalize(): list(own.index) for role, own in roles.groupby(roles)}
    groups["Other"] = [name for name in field.wells if name not in roles]
    if features.points and plots.well_paths(field):
        section.figure(plots.draw_reference_points(field, features.points, groups, fullest[0]), "window-cnn-map")
