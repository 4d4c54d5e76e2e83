"""The figures of ``facies explore``."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy.ndimage import gaussian_filter

from lithozone.logs.cleaning import is_logarithmic
from lithozone.model import Array

from .style import ACCENT, DIVERGING, INK, MUTED, RULE, SERIES, add_legend, new_figure, styled


@styled
def draw_curve_correlation(correlation: pd.DataFrame) -> Figure:
    """Draw Pearson's r of every pair of curves as a heat map."""
    figure, count = new_figure(5.4, 4.4), len(correlation)
    axes = figure.subplots()
    figure.colorbar(
        axes.imshow(correlation, cmap=DIVERGING, vmin=-1, vmax=1, aspect="auto"), shrink=0.7, label="Pearson's r"
    )
    for (row, column), r in np.ndenumerate(correlation.to_numpy()):
        if np.isfinite(r):
            axes.text(
                column,
                row,
                f"{r:.2f}",
                ha="center",
                va="center",
                size=min(8, 75 / count),
                c="w" if abs(r) > 0.6 else INK,
            )
    labels = [_label(curve) for curve in correlation]
    axes.set_xticks(range(count), labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(count), labels)
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)
    axes.set_title("Correlation of the curves")
    return figure


@styled
def draw_cluster_criteria(criteria: pd.DataFrame, suggested: int) -> Figure:
    """Draw AIC and BIC against the number of clusters."""
    figure = new_figure(5.4, 4.4)
    axes = figure.subplots()
    axes.axvline(suggested, color=MUTED, lw=1, ls="--", label=f"Levels off at {suggested}")
    for name, colour in zip(("aic", "bic"), SERIES, strict=False):
        axes.plot(criteria["clusters"], criteria[name], "o-", ms=4, color=colour, label=name.upper())
    axes.set(
        xlabel="Clusters", ylabel="Information criterion", xticks=criteria["clusters"], title="How many electrofacies"
    )
    axes.legend()
    return figure


@styled
def draw_bars(values: pd.Series, title: str, label: str, colours: Mapping[str, str] | None = None) -> Figure:
    """Draw a labelled bar for each name, the first at the top."""
    figure = new_figure(5.4, max(3.2, 0.8 + 0.24 * len(values)))
    axes = figure.subplots()
    bars = axes.barh(values.index, values, 0.7, color=[(colours or {}).get(name, ACCENT) for name in values.index])
    axes.bar_label(bars, fmt="{:,.0f}" if values.dtype.kind == "i" else "{:.1f}", padding=3, color=MUTED)
    axes.set(title=title, xlabel=label, xlim=(0, 1.15 * values.max() or 1))
    axes.invert_yaxis()
    axes.tick_params("y", length=0, labelcolor=INK)
    return figure


@styled
def draw_pair_plots(sample: pd.DataFrame, curves: Sequence[str], colours: Mapping[str, str]) -> Figure:
    """Draw each class's kernel densities: of curves on the diagonal, and of pairs above it, with the samples below."""
    figure, count = new_figure(9, 8), len(curves)
    grid = figure.subplots(count, count, squeeze=False, sharex="col")
    limits = {curve: _limits(sample[curve]) for curve in curves}
    classes = list(sample.groupby("facies"))
    for (row, column), axes in np.ndenumerate(grid):
        pair = [curves[column], curves[row]][: 1 if row == column else 2]
        if row > column:
            axes.scatter(*sample[pair].to_numpy().T, 3, sample["facies"].map(colours), lw=0, alpha=0.7, rasterized=True)
        for name, own in classes if row <= column else ():
            _draw_density(axes, own[pair].dropna().to_numpy(), [limits[curve] for curve in pair], colours[str(name)])
        axes.set(xlim=limits[pair[0]], **({"yticks": [], "ymargin": 0} if row == column else {"ylim": limits[pair[1]]}))
        axes.set(xlabel=_label(curves[column]) * (row == count - 1), ylabel=_label(curves[row]) * (column == 0))
    add_legend(figure, {str(name): colours[str(name)] for name, _ in classes})
    return figure


@styled
def draw_radviz(sample: pd.DataFrame, groups: Mapping[str, Sequence[str]], colours: Mapping[str, str]) -> Figure:
    """Draw RadViz for each titled group of curves: each pulls a sample towards its anchor, by its scaled value."""
    figure = new_figure(9, 4.8)
    for axes, (title, curves) in zip(figure.subplots(1, len(groups), squeeze=False)[0], groups.items(), strict=True):
        anchors = 1j * np.exp(-2j * np.pi * np.arange(len(curves)) / len(curves))
        pulls = np.column_stack([np.interp(sample[curve], _limits(sample[curve]), [1e-3, 1]) for curve in curves])
        points = (pulls / pulls.sum(axis=1, keepdims=True)) @ anchors
        axes.add_artist(Circle((0, 0), 1, fc="none", ec=RULE))
        axes.scatter(points.real, points.imag, 4, sample["facies"].map(colours), lw=0, alpha=0.75, rasterized=True)
        axes.scatter(anchors.real, anchors.imag, 14, INK)
        for curve, anchor in zip(curves, anchors, strict=True):
            side = "center" if abs(anchor.real) < 0.1 else "left" if anchor.real > 0 else "right"
            axes.text(1.06 * anchor.real, 1.09 * anchor.imag, _label(curve), ha=side, va="center", size=8)
        axes.set(xlim=(-1.35, 1.35), ylim=(-1.18, 1.18), aspect="equal", title=title)
        axes.set_axis_off()
    add_legend(figure, {name: colours[name] for name in sorted(sample["facies"].unique())})
    return figure


def _draw_density(axes: Axes, points: Array, limits: Sequence[tuple[float, float]], colour: str) -> None:
    """Smooth a fine histogram by Scott's bandwidth; in two dimensions, outline the half and four fifths of it."""
    counts, edges = np.histogramdd(points, 80, limits)
    if counts.sum() < 5:
        return
    middles = [(edge[1:] + edge[:-1]) / 2 for edge in edges]
    width = points.std(axis=0) * len(points) ** (-1 / (4 + len(limits))) / [edge[1] - edge[0] for edge in edges]
    density = gaussian_filter(counts / counts.sum(), np.clip(width, 1, 20), mode="constant")
    if len(limits) == 1:
        axes.fill_between(middles[0], density, color=colour, alpha=0.25, lw=0)
        axes.plot(middles[0], density, color=colour)
    else:
        ordered = np.sort(density, axis=None)
        levels = np.unique(ordered[np.searchsorted(ordered.cumsum() / ordered.sum(), [0.2, 0.5])])
        axes.contour(*middles, density.T, levels, colors=[colour], linewidths=[0.7, 1.4])


def _limits(values: pd.Series) -> tuple[float, float]:
    low, high = values.quantile([0.002, 0.998]).fillna(0)
    margin = 0.05 * (high - low) or 0.5
    return low - margin, high + margin


def _label(curve: str) -> str:
    return f"log {curve}" if is_logarithmic(curve) else curve
