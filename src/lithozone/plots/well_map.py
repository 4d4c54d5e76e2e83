"""Maps of wells."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from lithozone.model import Array, Field, MissingData

from .colours import SHADES
from .places import well_paths
from .style import INK, MUTED, SERIES, new_figure, styled

MOST_NAMED, MOST_CONTOURED = 45, 300
NAME_SIZE = 6.0  # points
MAP_POINTS = 225.0  # that the wells span on the page at least; the layout is not known until the map is drawn


@styled
def draw_well_map(
    field: Field,
    values: Mapping[str, float] | None = None,
    label: str = "",
    groups: Mapping[str, Sequence[str]] | None = None,
    line: Sequence[str] = (),
    shades: Sequence[str] = SHADES["thickness"],
    places: Mapping[str, Array] | None = None,
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Draw a map of the wells, each where its log ends and with its path.

    Parameters
    ----------
    values, label
        Colour wells by these numbers, with this title.
    groups
        Wells by their name in the legend. With ``values``, groups differ by symbol; without, by colour too.
    line
        The wells of a section, which are joined.
    shades
        Colours from low values to high.
    places
        Easting and northing where each value belongs, such as at a top. Wells are plotted there instead, and the
        values are contoured unless they are too few or too many.
    limits
        The values at the two ends of the colour scale; by default those of the wells.
    """
    if not well_paths(field):
        raise MissingData("no well has a position, so there is no map to draw")
    figure = new_figure(5.5, 4.8)
    add_wells(figure.subplots(), field, values, label, groups, line, shades, places, limits)
    return figure


def add_wells(
    axes: Axes,
    field: Field,
    values: Mapping[str, float] | None = None,
    label: str = "",
    groups: Mapping[str, Sequence[str]] | None = None,
    line: Sequence[str] = (),
    shades: Sequence[str] = SHADES["thickness"],
    places: Mapping[str, Array] | None = None,
    limits: tuple[float, float] | None = None,
) -> None:
    """Put the wells on axes in metres. The other arguments are those of ``draw_well_map``."""
    paths = well_paths(field)
    size = float(np.clip(9000 / max(len(paths), 1), 7, 60))
    bent = [np.vstack([path, [np.nan] * 2]) for path in paths.values() if len(path) > 1]
    if bent:
        axes.plot(*np.vstack(bent).T, color="#8d99a5", lw=0.7, zorder=1)
    paths |= {name: np.array([place]) for name, place in (places or {}).items() if name in paths}
    axes.plot(*_ends(paths, line).T, color=INK, lw=1.0, zorder=2)
    groups = groups or {"": list(paths)}
    shown = [name for members in groups.values() for name in members if name in paths]
    known = {name: values[name] for name in shown if values and np.isfinite(values.get(name, np.nan))}
    ramp = LinearSegmentedColormap.from_list("map", list(shades))
    spanned = np.percentile(list(known.values()) or [0, 1], [2, 98] if len(known) > 100 else [0, 100])
    norm = Normalize(*(limits or spanned))
    for number, (title, members) in enumerate(groups.items()):
        look: dict[str, Any] = {"s": size, "marker": "oDs^v"[number % 5], "linewidths": size / 100, "zorder": 3}
        if any(name in paths for name in members):
            fill, edge = (SERIES[number % len(SERIES)], "white") if values is None else ("white", MUTED)
            plain = _ends(paths, [name for name in members if name not in known])
            axes.scatter(*plain.T, color=fill, edgecolors=edge, label=title, **look)
        if named := [name for name in members if name in known]:
            axes.scatter(*_ends(paths, named).T, color=ramp(norm([known[name] for name in named])), ec=INK, **look)
    if known:
        key = ScalarMappable(norm, ramp)
        axes.figure.colorbar(key, ax=axes, shrink=0.75, aspect=28, pad=0.02).ax.spines[:].set_visible(False)
        if places and 6 <= len(known) <= MOST_CONTOURED:
            _contour(axes, _ends(paths, list(known)), list(known.values()), key)
    to_name = [*line, *shown] if len(shown) <= MOST_NAMED else line[:1]
    _name_wells(axes, {name: paths[name][-1] for name in to_name if name in paths}, size)
    if any(groups) and shown:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.11), ncols=3, handletextpad=0.1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set(major_locator=MaxNLocator(4), major_formatter=StrMethodFormatter("{x:.0f}"))
    axes.tick_params(axis="y", labelrotation=90)
    for number_label in axes.get_yticklabels():
        number_label.set_verticalalignment("center")
    axes.set(title=label, xlabel="Easting (m)", ylabel="Northing (m)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.07)
    axes.spines[:].set_visible(True)
    axes.grid()


def _name_wells(axes: Axes, ends: Mapping[str, Array], symbol_area: float) -> None:
    """Put each name on a side of its well where it covers no other name or well, or else leave it out."""
    if not ends:
        return
    points_per_metre = MAP_POINTS / max(*axes.dataLim.size, 1.0)
    radius = np.sqrt(symbol_area) / 2
    centres = np.array(list(ends.values())) * points_per_metre
    halves = np.full(centres.shape, radius)  # of each box that is taken: first the wells, then their names
    for (name, end), centre in zip(ends.items(), centres.copy(), strict=True):
        half = np.array([0.32 * NAME_SIZE * len(name), 0.62 * NAME_SIZE])
        inward = 1 if end[0] < axes.dataLim.intervalx.mean() else -1  # so that it stays inside the frame
        for side in ((0, 1), (0, -1), (inward, 0)):
            offset = side * (half + radius + 0.5)
            if (np.abs(centres - centre - offset) >= halves + half).any(axis=1).all():
                look: dict[str, Any] = {"size": NAME_SIZE, "ha": "center", "va": "center", "in_layout": False}
                axes.annotate(name, tuple(end), tuple(offset), textcoords="offset points", **look)
                centres, halves = np.vstack([centres, centre + offset]), np.vstack([halves, half])
                break


def _contour(axes: Axes, places: Array, values: Sequence[float], key: ScalarMappable) -> None:
    """Contour by straight lines between wells, which invents no highs or lows."""
    if np.ptp(values) and np.linalg.svd(places - places.mean(axis=0), compute_uv=False)[1] > 1:  # not all in a line
        east, north = places.T
        filled = axes.tricontourf(east, north, values, 9, norm=key.norm, cmap=key.cmap, alpha=0.4, zorder=0.8)
        levels = np.asarray(filled.levels)
        axes.tricontour(east, north, values, levels, colors=MUTED, linewidths=0.35, linestyles="-", zorder=0.9)
        axes.use_sticky_edges = False


def _ends(paths: Mapping[str, Array], names: Sequence[str]) -> Array:
    return np.reshape([paths[name][-1] for name in names if name in paths], (-1, 2))
