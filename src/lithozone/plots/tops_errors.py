"""Figures of a top picker's errors on blind wells."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .style import ACCENT, MUTED, add_legend, new_figure, styled

if TYPE_CHECKING:
    from lithozone.tops import Validation

#: Each way of picking: the prefix of its columns in a validation, and its colour.
WAYS = {
    "lithozone": ("", ACCENT),
    "Structure alone": ("structure_", "#e0a04a"),
    "Nearest well": ("nearest_well_", "#a9b3bd"),
}


@styled
def draw_top_errors(validation: "Validation") -> Figure:
    """Draw the mean error of each top, the spread of all errors, and error against distance, beside two baselines."""
    by_top, by_distance, unit = validation.by_top, validation.by_distance, validation.unit
    figure = new_figure(11, float(np.clip(1.2 + 0.3 * len(by_top), 3.4, 14)))
    panes = figure.subplots(1, 3 if len(by_distance) > 1 else 2)

    _bars(panes[0], by_top)
    panes[0].set(title="Each top", xlabel=f"Mean error ({unit})")

    shares = np.linspace(0, 1, 201)[1:]
    reach = 8 * validation.tolerance
    for prefix, colour in WAYS.values():
        errors = np.sort(validation.picks[f"{prefix}error"].abs().fillna(1e9))  # no pick is a miss at any distance
        panes[1].plot(
            np.append(0, np.quantile(errors, shares, method="lower")),
            np.append(0, shares),
            color=colour,
            ds="steps-pre",
        )
    panes[1].axvline(validation.tolerance, color=MUTED, lw=0.7, ls=":")
    panes[1].set(title="Picks within an error", xlabel=f"Error ({unit})", xlim=(0, reach), ylim=(0, 1))
    panes[1].yaxis.set_major_formatter(PercentFormatter(1))
    panes[1].grid()

    if len(panes) > 2:
        bands = [band.replace(" to ", "–") for band in by_distance["distance_km"]]
        for prefix, colour in WAYS.values():
            panes[2].plot(bands, by_distance[f"{prefix}mae"], "o-", color=colour, markersize=4, clip_on=False)
        panes[2].set(
            title="With distance", xlabel="To the nearest interpreted well (km)", ylabel=f"Mean error ({unit})"
        )
        panes[2].set_ylim(bottom=0)
        panes[2].grid(axis="y")
    add_legend(figure, {name: colour for name, (_, colour) in WAYS.items()})
    return figure


def _bars(axes: Axes, by_top: pd.DataFrame) -> None:
    rows = np.arange(len(by_top))
    for number, (prefix, colour) in enumerate(WAYS.values()):
        axes.barh(rows + 0.26 * (number - 1), by_top[f"{prefix}mae"], 0.24, color=colour)
    axes.set_yticks(rows, by_top["top"])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
