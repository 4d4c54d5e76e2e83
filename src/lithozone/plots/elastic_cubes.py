"""Sections and slices of a facies cube."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from lithozone.elastic.views import CubeSection, CubeSlice
from lithozone.elastic.volume import FaciesVolume
from lithozone.learning.metrics import UNCLASSIFIED

from .style import INK, add_legend, new_figure, styled

BLANK = "#e9ecef"
MOST_LABELS = 40


@styled
def draw_cube_sections(volume: FaciesVolume, sections: Sequence[CubeSection], colours: Mapping[str, str]) -> Figure:
    """Draw sections side by side, each with its wells as columns of their own facies."""
    figure = new_figure(10.5, 4.4 if len(sections) == 1 else 3.4)
    panels = figure.subplots(1, len(sections), sharey=True, squeeze=False)[0]
    for axes, section in zip(panels, sections, strict=True):
        half = volume.tie.ai.interval / 2
        levels = np.append(section.levels - half, section.levels[-1] + half)
        step = np.median(np.diff(section.positions)) if len(section.positions) > 1 else 1
        positions = np.append(section.positions, section.positions[-1] + step) - step / 2
        axes.pcolorfast(positions, levels, section.codes.T, **_palette(volume, colours))
        for name, rows in section.wells.items():
            _draw_well(axes, name, rows, colours)
        axes.set(xlabel=section.axis, xlim=positions[[0, -1]], ylim=levels[[-1, 0]])
        axes.set_title(section.title, pad=18 if section.wells else 6)
    panels[0].set_ylabel(level_label(volume))
    add_legend(figure, _keys(volume, colours, [rows["facies"] for one in sections for rows in one.wells.values()]))
    return figure


@styled
def draw_cube_slice(
    volume: FaciesVolume, view: CubeSlice, colours: Mapping[str, str], wells: pd.DataFrame, route: Sequence[str] = ()
) -> Figure:
    """Draw a slice with ``wells`` (``easting`` and ``northing``, by name), and a line through those of ``route``."""
    east, north = np.moveaxis(view.places, -1, 0)
    figure = new_figure(8, float(np.clip(7 * np.ptp(north) / np.ptp(east), 2.5, 6.5)) + 1.1)
    axes = figure.subplots()
    axes.pcolormesh(east, north, view.codes, shading="nearest", rasterized=True, **_palette(volume, colours))
    axes.set(title=f"Slice at {view.level:g} {volume.tie.unit}", xlabel="Crossline", ylabel="Inline")
    if view.mapped:
        axes.set(aspect="equal", xlabel="Easting (m)", ylabel="Northing (m)")
        axes.plot(*wells.loc[list(route)].to_numpy().T, color=INK, linewidth=1)
        axes.scatter(wells["easting"], wells["northing"], 18, "white", edgecolors=INK, linewidths=0.9, zorder=3)
        halo = [withStroke(linewidth=2, foreground="white")]
        for name in wells.index if len(wells) <= MOST_LABELS else route:
            place = tuple(wells.loc[name])
            axes.annotate(name, place, (4, 4), textcoords="offset points", fontsize=7, path_effects=halo)
    add_legend(figure, _keys(volume, colours, []))
    return figure


def level_label(volume: FaciesVolume) -> str:
    return "Two-way time (ms)" if volume.tie.unit == "ms" else f"TVDSS ({volume.tie.unit})"


def _draw_well(axes: Axes, name: str, rows: pd.DataFrame, colours: Mapping[str, str]) -> None:
    path = rows[["position", "level"]].to_numpy(float)
    for colour, width in (("white", 14.5), (INK, 11.6)):
        axes.plot(*path.T, color=colour, linewidth=width, solid_capstyle="butt")
    fill = [colours.get(facies, "white") for facies in rows["facies"][:-1]]
    pieces = np.stack([path[:-1], path[np.minimum(np.arange(len(fill)) + 2, len(fill))]], axis=1)  # overlap: no seams
    axes.add_collection(LineCollection(list(pieces), colors=fill, linewidths=10, zorder=3))
    top = axes.get_xaxis_transform()
    axes.annotate(name, (path[0, 0], 1), (0, 3), top, "offset points", ha="center", va="bottom", fontsize=8)


def _palette(volume: FaciesVolume, colours: Mapping[str, str]) -> dict[str, Any]:
    classes = volume.model.classes_
    return {
        "cmap": ListedColormap([BLANK, *(colours[name] for name in classes)]),
        "vmin": -0.5,
        "vmax": len(classes) + 0.5,
    }


def _keys(volume: FaciesVolume, colours: Mapping[str, str], in_wells: Sequence[pd.Series]) -> dict[str, str]:
    names = [*volume.model.classes_, *(name for facies in in_wells for name in facies.dropna().unique())]
    return {**{name: colours[name] for name in names}, UNCLASSIFIED: BLANK}
