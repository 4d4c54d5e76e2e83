"""One well as the sliding windows see it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from lithozone.model import METRES, Well

from .colours import blend
from .style import INK, MUTED, add_legend, new_figure, styled

MOST_DOTS = 30_000  # in a panel; more only overprint


@styled
def draw_window_stages(
    well: Well, curve: str, windows: pd.DataFrame, interpreted: pd.DataFrame, colours: Mapping[str, str]
) -> Figure:
    """Draw match against mid-depth for all windows and after each filter, beside a log and the interpreter's zones.

    ``windows`` is a ``Zonation``'s table, and ``interpreted`` holds ``top`` and ``md`` in the same unit.
    """
    unit = windows["unit"].iloc[0]
    figure = new_figure(11, 6.6)
    log, *stages, final = figure.subplots(1, 5, sharey=True, width_ratios=[0.75, 1, 1, 1, 0.75])
    top, base = windows["top"].min(), windows["base"].max()
    given = interpreted.dropna(subset="md").sort_values("md", kind="stable")
    for zone, upper, lower in zip(given["top"], given["md"], [*given["md"][1:], base], strict=False):
        log.axhspan(upper, lower, color=colours.get(zone, "white"), alpha=0.65, lw=0)
    chosen = windows[windows["final"]]
    for window in chosen.itertuples():
        final.axhspan(window.top, window.base, color=colours[window.zone], alpha=0.65, lw=0)
    for axes, title in ((log, "Interpreter" if len(given) else "Log"), (final, "Final intervals")):
        _draw_log(axes, well, curve, unit)
        axes.set_title(title)

    dark = {zone: blend(colour, INK, 0.18) for zone, colour in colours.items()}
    kept = {"All": windows, "Thickness filter": windows[windows["fits_thickness"]]}
    kept["Sequence filter"] = windows[windows["in_sequence"]]
    for axes, (title, rows) in zip(stages, kept.items(), strict=True):
        for zone, own in rows[:: len(rows) // MOST_DOTS + 1].groupby("zone", observed=True):
            axes.plot(own["match"], own["mid_depth"], ".", color=dark[zone], ms=2.2, mew=0, alpha=0.6, rasterized=True)
        axes.set(title=f"{title}: {len(rows):,} windows", xlabel="Match (%)", xlim=(0, 103))
        axes.title.set_size(9)
        axes.tick_params(left=False)
        axes.grid(axis="x")
    fills = [colours[zone] for zone in chosen["zone"]]
    stages[-1].scatter(chosen["match"], chosen["mid_depth"], 42, fills, edgecolors=INK, zorder=4, clip_on=False)
    for axes in (*stages, final):
        axes.hlines(given["md"], 0, 1, transform=axes.get_yaxis_transform(), color=MUTED, lw=0.6, ls="--")
    log.set(ylim=(base, top), ylabel=f"{well.name}, measured depth ({unit})")
    final.tick_params(left=False)
    add_legend(figure, {zone: colours[zone] for zone in windows["zone"].cat.categories})
    return figure


@styled
def draw_window_support(well: str, support: pd.DataFrame, bin_size: float, unit: str) -> Figure:
    """Draw ``Zonation.support``: how many windows speak for each zone at each depth."""
    figure = new_figure(11, 1.1 + 0.26 * len(support))
    axes = figure.subplots()
    extent = (support.columns[0] - bin_size / 2, support.columns[-1] + bin_size / 2, len(support) - 0.5, -0.5)
    # On a linear scale the many windows of a thick zone would hide a thin one's few.
    shades = PowerNorm(0.5, 0, max(support.to_numpy().max(), 1))
    shown = axes.imshow(support, "Blues", shades, extent=extent, aspect="auto", interpolation="nearest")
    axes.set_yticks(range(len(support)), support.index)
    axes.hlines(np.arange(len(support) - 1) + 0.5, *extent[:2], color="white", lw=1.5)
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.set(title=f"Support for each zone in {well}", xlabel=f"Measured depth ({unit}), in bins of {bin_size:g}")
    figure.colorbar(shown, label="Windows", pad=0.01, aspect=12)
    return figure


def _draw_log(axes: Axes, well: Well, curve: str, unit: str) -> None:
    name = curve if curve in well.curves else next(iter(well.curves))
    axes.plot(well.curves[name], well.md / METRES[unit], color=INK, lw=0.55)
    axes.set_xlabel(f"{name} ({well.units[name]})" if well.units.get(name) else name)
