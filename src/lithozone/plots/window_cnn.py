"""The window CNN's inputs and training, as the paper draws them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lithozone.model import Array, Field, MissingData

from .places import well_paths
from .style import ACCENT, INK, MUTED, SERIES, WARNING, new_figure, styled
from .well_map import add_wells


@styled
def draw_feature_images(well: str, zones: Sequence[str], features: Sequence[str], images: Array) -> Figure:
    """Draw one well's ``(zones, features, rows, columns)`` images, a row for each zone."""
    figure = new_figure(5.5, min(1.0 + 0.55 * len(zones), 12))
    axes = figure.subplots()
    rows, width = images.shape[2:]
    # One picture with blank gutters draws far faster than an axes per image.
    gutters = np.pad(np.repeat(images, 8, axis=3), ((0, 0), (0, 0), (3, 3), (width, width)), constant_values=np.nan)
    mosaic = gutters.transpose(0, 2, 1, 3).reshape(len(zones) * (rows + 6), -1)
    extent = (-0.5, len(features) - 0.5, len(zones) - 0.5, -0.5)
    shown = axes.imshow(mosaic, cmap="gray", vmin=0, vmax=1, extent=extent, aspect="auto", interpolation="nearest")
    axes.set_xticks(range(len(features)), features, size=7)
    axes.set_yticks(range(len(zones)), zones)
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelcolor=INK)
    axes.spines[:].set_visible(False)
    axes.set(title=f"Feature images of {well}", facecolor="#dcebf3")
    figure.colorbar(shown, label="Scaled value", shrink=0.5, pad=0.02)
    return figure


@styled
def draw_reference_points(
    field: Field, points: Sequence[Sequence[float]], groups: Mapping[str, Sequence[str]], well: str
) -> Figure:
    """Map the wells by group, with the three reference points and their distances to one ``well``."""
    paths = well_paths(field)
    if not points or not paths:
        raise MissingData("no well has a position, so there are no reference points to draw")
    figure = new_figure(5.5, 4.85)
    axes = figure.subplots()
    corners = np.array(points)
    axes.fill(*corners.T, facecolor="none", edgecolor=MUTED, lw=0.6)
    axes.scatter(corners[:, 0], corners[:, 1], marker="*", s=130, color=WARNING, zorder=4)
    for number, corner in enumerate(corners, 1):
        label = f"P{number}"
        if well in paths:
            axes.plot(*np.transpose([corner, paths[well][-1]]), color=WARNING, lw=0.7, ls="--", zorder=1)
            label += f": {np.linalg.norm(corner - paths[well][-1]) / 1000:.1f} km"
        outward = np.sign(corner[1] - corners[:, 1].mean())
        axes.annotate(label, corner, (0, 11 * outward), textcoords="offset points", ha="center", va="center", size=8)
    add_wells(axes, field, label=f"Reference points, and distances to {well}", groups=groups, line=[well])
    for text in axes.texts[len(corners) :]:  # the triangle leaves too little room for every well's name
        text.set_visible(text.get_text() == well)
    axes.margins(0.11)
    return figure


@styled
def draw_training_curves(history: pd.DataFrame) -> Figure:
    """Draw accuracy and loss by epoch, with the epoch that was kept and those where the rate was halved."""
    figure = new_figure(10, 3.2)
    accuracy, loss = figure.subplots(1, 2)
    kept = history.loc[history["validation_loss"].idxmin(), "epoch"]
    halved = history[history["learning_rate"].diff() < 0]
    for axes, name in ((accuracy, "accuracy"), (loss, "loss")):
        axes.plot(history["epoch"], history[name], color=ACCENT, label="Training")
        axes.plot(history["epoch"], history[f"validation_{name}"], color=SERIES[1], label="Validation")
        axes.axvline(kept, color=INK, lw=0.7, ls="--", label=f"Kept: epoch {kept}")
        axes.set(title=name.capitalize(), xlabel="Epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")
    if len(halved):
        loss.plot(halved["epoch"], halved["validation_loss"], "v", color=INK, ms=4, label="Learning rate halved")
    accuracy.set_ylim(0, 1.02)
    accuracy.yaxis.set_major_formatter(PercentFormatter(1))
    loss.set(ylim=(0, None), ylabel="Cross-entropy")
    figure.legend(*loss.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


@styled
def draw_permutation_importance(importance: pd.DataFrame) -> Figure:
    """Draw each feature's mean drop in accuracy when it is shuffled, and one standard deviation."""
    figure = new_figure(5.5, 1.0 + 0.28 * len(importance))
    axes = figure.subplots()
    drop, spread = 100 * importance["accuracy_drop"], 100 * importance["spread"]
    axes.barh(importance["feature"], drop, 0.65, xerr=spread, color=ACCENT, error_kw={"lw": 0.8, "ecolor": INK})
    axes.set(title="Permutation importance", xlabel="Drop in naming accuracy (percentage points)")
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.invert_yaxis()
    axes.grid(axis="x")
    return figure
