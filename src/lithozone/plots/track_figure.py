"""Drawing one track with Matplotlib. A whole panel shares one axes, which keeps it quick."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Polygon

from lithozone.model import Array

from .panel import DepthAxis
from .style import INK, MUTED, RULE
from .tracks import CROSSOVER, RAMP, BedTrack, CurveTrack, ShareTrack, Track

HEADER_ROW = 0.235  # inches
_ROWS = 1500  # more than a printed panel can show


@dataclass(frozen=True)
class Slot:
    """The place of a track: its left edge and width in inches, its well's depth_axis, and the depths in view."""

    left: float
    width: float
    depth_axis: DepthAxis
    window: tuple[float, float]

    def visible(self, md: Array) -> tuple[slice, Array]:
        """Return the samples in view, with one more at each end, and their levels."""
        level = self.depth_axis.at(md)
        first, last = np.searchsorted(level, self.window)
        rows = slice(max(first - 1, 0), last + 1)
        return rows, level[rows]


def add_track(axes: Axes, slot: Slot, track: Track) -> None:
    if isinstance(track, CurveTrack):
        _draw_curves(axes, slot, track)
    elif isinstance(track, BedTrack):
        _draw_beds(axes, slot, track)
    else:
        _draw_shares(axes, slot, track)


def header_height(track: Track) -> float:
    """Return the inches that a track's scales need, or its title if that must stand upright."""
    if isinstance(track, CurveTrack):
        return HEADER_ROW * len(track.curves)
    return 0.05 * len(track.title) if track.width < 0.5 else HEADER_ROW


def add_header(head: Axes, slot: Slot, track: Track, height: float) -> None:
    """Write a track's title, or each curve's name and scale, in axes whose units are inches."""
    middle, right = slot.left + slot.width / 2, slot.left + slot.width
    if not isinstance(track, CurveTrack):
        upright = 90 * (len(track.title) * 0.058 > slot.width)
        head.text(middle, height / 2, track.title, size=6.5, color=INK, ha="center", va="center", rotation=upright)
        return
    for row, curve in enumerate(track.curves):
        scale, y = curve.scale, 0.125 + row * HEADER_ROW
        edges = f"{scale.left:g}", f"{scale.right:g}"
        head.plot([slot.left + 0.03, right - 0.03], [y, y], color=scale.colour, lw=0.8, ls=_dashes(scale.dashed))
        size = min(6.5, slot.width * 105 / len(curve.name))
        head.text(middle, y + 0.025, curve.name, size=size, color=scale.colour, ha="center", weight="bold")
        head.text(slot.left + 0.03, y - 0.09, edges[0], size=5.5, color=MUTED)
        head.text(right - 0.03, y - 0.09, edges[1], size=5.5, color=MUTED, ha="right")
        if slot.width / 0.044 > 2 * max(map(len, edges)) + len(curve.unit) + 2:
            head.text(middle, y - 0.09, curve.unit, size=5.5, color=MUTED, ha="center")


def _draw_curves(axes: Axes, slot: Slot, track: CurveTrack) -> None:
    rows, level = slot.visible(track.md)
    if len(level) < 2:
        return
    first = track.curves[0].scale
    parts = round(abs(np.log10(first.right / first.left))) if first.log else 2
    axes.vlines(slot.left + slot.width * np.arange(1, parts) / parts, *slot.window, color=RULE, lw=0.35, zorder=2)
    across = [curve.scale.across(curve.values[rows]) for curve in track.curves]
    x = [slot.left + slot.width * share for share in across]
    thin = slice(None, None, len(level) // _ROWS + 1)
    if track.shading == "ramp":
        _draw_ramp(axes, slot, across[0], level)
    elif track.shading == "crossover":
        axes.fill_betweenx(level[thin], np.minimum(x[0], x[1])[thin], x[1][thin], color=CROSSOVER, lw=0, zorder=2)
    if track.band is not None:
        low, high = (slot.left + slot.width * first.across(edge[rows][thin]) for edge in track.band)
        axes.fill_betweenx(level[thin], low, high, color=track.curves[-1].scale.colour, alpha=0.2, lw=0, zorder=2)
    for curve, line in zip(track.curves, x, strict=True):
        axes.plot(line, level, color=curve.scale.colour, lw=0.55, ls=_dashes(curve.scale.dashed), zorder=3)


def _draw_ramp(axes: Axes, slot: Slot, across: Array, level: Array) -> None:
    even = np.linspace(level[0], level[-1], _ROWS)
    share = np.interp(even, level, across)
    colours = LinearSegmentedColormap.from_list("ramp", RAMP)(share[:, None], bytes=True)
    right = slot.left + slot.width
    extent = (slot.left, right, even[-1], even[0])
    image = axes.imshow(colours, extent=extent, aspect="auto", interpolation="none", zorder=2)
    outline = np.column_stack([slot.left + slot.width * np.nan_to_num(share, nan=1), np.clip(even, *slot.window)])
    corners = [(right, outline[-1, 1]), (right, outline[0, 1])]
    image.set_clip_path(Polygon(np.vstack([outline, corners]), transform=axes.transData))


def _draw_beds(axes: Axes, slot: Slot, track: BedTrack) -> None:
    top, base = slot.depth_axis.at(track.top), slot.depth_axis.at(track.base)
    seen = (base > slot.window[0]) & (top < slot.window[1])
    left, right = slot.left, slot.left + slot.width
    boxes = [[(left, a), (right, a), (right, b), (left, b)] for a, b in zip(top[seen], base[seen], strict=True)]
    colours = [track.colours.get(name, RULE) for name in track.names[seen]]
    axes.add_collection(PolyCollection(boxes, facecolors=colours, lw=0, antialiased=False, zorder=2), autolim=False)


def _draw_shares(axes: Axes, slot: Slot, track: ShareTrack) -> None:
    rows, level = slot.visible(track.md)
    thin = slice(None, None, len(level) // _ROWS + 1)
    edge = np.full(len(level), slot.left)[thin]
    for name, share in track.shares.items():
        start, edge = edge, edge + slot.width * share[rows][thin]
        axes.fill_betweenx(level[thin], start, edge, color=track.colours.get(name, RULE), lw=0, zorder=2)


def _dashes(dashed: bool) -> "str | tuple[int, tuple[float, float]]":
    return (0, (4.0, 1.2)) if dashed else "-"
