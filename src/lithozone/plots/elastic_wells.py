"""Elastic cross-plots in the wells: facies densities, rock physics, and the synthetic gamma ray."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lithozone.elastic.classifier import ElasticClassifier
from lithozone.elastic.gamma_check import GammaCheck
from lithozone.model import Field, MissingData

from .colours import blend
from .gaps import samples_with_gaps
from .panel import build_panel, hang
from .panel_figure import draw_panel
from .style import ACCENT, INK, MUTED, add_legend, new_figure, styled
from .tracks import Track, class_track, curve_track

MOST_POINTS, MOST_WELLS = 5000, 4
AI, VPVS, POROSITY, VP = "Acoustic impedance (m/s·g/cm³)", "Vp/Vs", "Porosity (v/v)", "Vp (m/s)"
_GAMMA_TITLES = {
    "same_well": "Same well (as published)",
    "held_out": "Other wells",
    "held_out_without_gr": "Other wells, facies without GR",
    "held_out_depth": "Other wells, depth alone",
}


@styled
def draw_elastic_pdfs(model: ElasticClassifier, colours: Mapping[str, str]) -> Figure:
    """Cross-plot the samples that a classifier learned from, with contours round 50% and 90% of each facies.

    For impedance alone, each facies' density is drawn as a curve, weighted by its prior.
    """
    figure = new_figure(5.5, 4.6)
    draw = _density_contours if "vpvs" in model.attributes else _density_curves
    draw(figure.subplots(), model, colours)
    add_legend(figure, {name: colours[name] for name in model.classes_})
    return figure


def _density_curves(axes: Axes, model: ElasticClassifier, colours: Mapping[str, str]) -> None:
    ends = []
    for name, pdf, prior in zip(model.classes_, model.pdfs_, model.priors_, strict=True):
        (ai,), density = pdf.grid()
        axes.fill_between(ai, prior * density, color=colours[name], alpha=0.35, linewidth=0)
        axes.plot(ai, prior * density, color=_darker(colours[name]), linewidth=1.5)
        ends += list(ai[density >= pdf.contour_levels([0.995])][[0, -1]])
    axes.set(xlim=(min(ends), max(ends)), ylim=(0, None), yticks=[])
    axes.set(xlabel=AI, ylabel="Density times prior", title="Facies densities")


def _density_contours(axes: Axes, model: ElasticClassifier, colours: Mapping[str, str]) -> None:
    _scatter(axes, model.samples_, "ai", "vpvs", colours)
    corners = [model.samples_[["ai", "vpvs"]].quantile([0.002, 0.998]).to_numpy()]
    for name, pdf in zip(model.classes_, model.pdfs_, strict=True):
        (ai, vpvs), density = pdf.grid()
        levels = pdf.contour_levels([0.9, 0.5])
        axes.contour(ai, vpvs, density, levels, colors=[_darker(colours[name])], linewidths=[0.6, 1.5])
        corners.append(np.column_stack([ai[density >= levels[0]], vpvs[density >= levels[0]]]))
    low, high = np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)
    xlim, ylim = np.transpose([low - 0.04 * (high - low), high + 0.04 * (high - low)])
    axes.set(xlim=xlim, ylim=ylim, xlabel=AI, ylabel=VPVS, title="Facies densities")


@styled
def draw_rock_physics(model: ElasticClassifier, colours: Mapping[str, str]) -> Figure:
    """Draw each facies' line of Vp against porosity, and of porosity against impedance."""
    plots = [
        (model.velocity_, "porosity", "vp", {"xlabel": POROSITY, "ylabel": VP, "title": "Velocity from porosity"}),
        (model.porosity_, "ai", "porosity", {"xlabel": AI, "ylabel": POROSITY, "title": "Porosity from impedance"}),
    ]
    if not (drawn := [(lines, x, y, labels) for lines, x, y, labels in plots if lines]):
        raise MissingData("the model was trained without a porosity log, so it has no rock physics lines to draw")
    figure = new_figure(5 * len(drawn), 3.9)
    for axes, (lines, x, y, labels) in zip(figure.subplots(1, len(drawn), squeeze=False)[0], drawn, strict=True):
        _scatter(axes, model.samples_, x, y, colours)
        for name, rows in model.samples_.groupby("facies"):
            span = np.linspace(rows[x].min(), rows[x].max(), 40)
            axes.plot(span, lines.at(span, [name] * len(span)), color=_darker(colours[name]), linewidth=1.8)
        axes.set(**labels)
    add_legend(figure, {name: colours[name] for name in model.classes_})
    return figure


@styled
def draw_gamma_crossplots(check: GammaCheck) -> Figure:
    """Cross-plot measured against synthetic gamma ray, as published and under the controls."""
    r2, rows = check.summary.set_index("trial")["r2"], _thinned(check.samples)
    trials = [trial for trial in _GAMMA_TITLES if trial in r2]
    figure = new_figure(2.65 * len(trials) + 0.3, 3.1)
    limits = (0, 1.1 * rows["gr"].quantile(0.995))
    for axes, trial in zip(figure.subplots(1, len(trials), sharey=True, squeeze=False)[0], trials, strict=True):
        axes.scatter(rows["gr"], rows[trial], 4, ACCENT, alpha=0.25, linewidths=0, rasterized=True)
        axes.plot(limits, limits, color=MUTED, linewidth=0.8)
        axes.text(0.05, 0.96, f"median R² {r2[trial]:.2f}", transform=axes.transAxes, va="top")
        axes.set(xlim=limits, ylim=limits, xlabel="Measured GR (API)", title=_GAMMA_TITLES[trial])
    figure.axes[0].set_ylabel("Synthetic GR (API)")
    return figure


def draw_elastic_wells(
    field: Field,
    samples: pd.DataFrame,
    wells: Sequence[str],
    facies: Mapping[str, str],
    curves: Mapping[str, str],
    unit: str,
    colours: Mapping[str, str],
) -> Figure:
    """Draw columns of ``samples`` down the first few ``wells``, flattened on a top that they share if there is one.

    ``facies`` and ``curves`` give the column for each title. The curves share one scale, in ``unit``.
    """
    tables = {name: samples_with_gaps(samples[samples["well"] == name]) for name in wells[:MOST_WELLS]}
    curves = {title: column for title, column in curves.items() if column in samples}
    scale = curve_track([], {"": pd.concat(tables.values())[list(curves.values())].to_numpy().ravel()}).curves[0].scale
    extra: dict[str, list[Track]] = {}
    for name, rows in tables.items():
        logs = curve_track(
            rows["md"], {title: rows[column] for title, column in curves.items()}, unit, (scale.left, scale.right)
        )
        beds = [class_track(title, rows["md"], rows[column], colours) for title, column in facies.items()]
        extra[name] = [*beds, replace(logs, width=2.0)]
    panel = build_panel(field, tables, extra=extra, curves=[], unit=field.facies_unit)
    marks = [{mark.top for mark in column.marks if mark.kind != "other"} for column in panel.columns]
    shared = [top for top in field.stratigraphy.order if all(top in tops for tops in marks)]
    has_datums = all(np.isfinite(column.well.tvdss(0.0)).all() for column in panel.columns)
    datum = shared[0] if shared else "tvdss" if has_datums else "md"
    ends = [
        path.at(rows["md"].iloc[[0, -1]])
        for path, rows in zip(hang(panel.columns, datum), tables.values(), strict=True)
    ]
    return draw_panel(panel, datum, (np.min(ends) - 1, np.max(ends) + 1))


def _scatter(axes: Axes, samples: pd.DataFrame, x: str, y: str, colours: Mapping[str, str]) -> None:
    rows = _thinned(samples)
    axes.scatter(rows[x], rows[y], 7, rows["facies"].map(colours), alpha=0.6, linewidths=0, rasterized=True)


def _thinned(samples: pd.DataFrame) -> pd.DataFrame:
    """Shuffled as well, so that no facies is always drawn over another."""
    return samples.sample(min(len(samples), MOST_POINTS), random_state=0)


def _darker(colour: str) -> str:
    return blend(colour, INK, 0.22)
