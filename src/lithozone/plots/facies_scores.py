"""Figures of how well classes were predicted."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lithozone.learning.metrics import Roc

from .style import ACCENT, INK, MUTED, RULE, new_figure, styled


@styled
def draw_confusion(confusion: pd.DataFrame, title: str | None = None) -> Figure:
    """Draw counts (rows true, columns predicted) as the percentage of each true class."""
    figure = new_figure(5.4, 3.8 + 0.1 * max(len(confusion) - 5, 0))
    axes = figure.subplots()
    counts = confusion.to_numpy(float)
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.maximum(totals, 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    size = min(8.5, 90 / len(counts))
    for row, column in np.argwhere(shares >= 0.005):
        share = shares[row, column]
        axes.text(
            column, row, f"{100 * share:.0f}", ha="center", va="center", size=size, c="w" if share > 0.55 else INK
        )
    names = [f"{name} ({total:,.0f})" for name, total in zip(confusion.index, totals[:, 0], strict=True)]
    axes.set_yticks(range(len(names)), names, size=size)
    axes.set_xticks(
        range(counts.shape[1]), list(confusion.columns), rotation=35, ha="right", rotation_mode="anchor", size=size
    )
    axes.set(xlabel="Predicted, % of the row", ylabel="True (samples)", title=title or "")
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)
    return figure


@styled
def draw_roc(curves: Mapping[str, Roc], colours: Mapping[str, str], title: str | None = None) -> Figure:
    """Draw each facies' ROC curve against the rest, with its AUC."""
    figure = new_figure(5.4, 3.8 + 0.1 * max(len(curves) - 5, 0))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=RULE, lw=1, ls="--")
    lines = [
        axes.plot(roc.false_positive, roc.true_positive, color=colours[name], lw=1.8)[0] for name, roc in curves.items()
    ]
    axes.legend(
        lines,
        [f"{roc.auc:.2f}  {name}" for name, roc in curves.items()],
        title="AUC",
        loc="lower right",
        alignment="left",
        frameon=True,
        edgecolor="none",
    )
    axes.set(
        xlabel="False positive rate", ylabel="True positive rate", xlim=(-0.01, 1), ylim=(0, 1.01), title=title or ""
    )
    return figure


@styled
def draw_method_comparison(table: pd.DataFrame) -> Figure:
    """Draw each method's accuracy and macro F1, best at the top."""
    figure = new_figure(9, 0.9 + 0.3 * len(table))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (column, title) in zip(panels, {"accuracy": "Accuracy", "macro_f1": "Macro F1"}.items(), strict=True):
        bars = axes.barh(table["method"], table[column], 0.65, color=[ACCENT] + [RULE] * (len(table) - 1))
        axes.bar_label(bars, fmt="%.3f", padding=3, color=MUTED)
        axes.set(title=title, xlim=(0, 1.08), xticks=[0, 0.25, 0.5, 0.75, 1])
    panels[0].invert_yaxis()
    return figure
