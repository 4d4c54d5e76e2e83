"""Drawing a correlation panel with Matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Bbox, TransformedBbox

from lithozone.model import METRES

from .colours import blend
from .panel import DepthAxis, Mark, Panel, PanelWell, check_datum, default_window, distances, hang
from .style import INK, MUTED, RULE, new_figure, styled
from .track_figure import Slot, add_header, add_track, header_height
from .tracks import CurveTrack, round_step

DEPTH_WIDTH, GAP, PEAK = 0.36, 0.42, 0.2  # inches
AXIS_WIDTH, EDGE = 0.62, 0.1  # inches left of the first well, with the panel's own axis and without
TRACK_INCHES = (0.46, 1.6)  # the narrowest and the widest that a usual track is drawn
WIDEST_BAND = 0.12  # of the view; wider ranges would overlap and hide the zones, so they get only their bracket
FRAME, CONTACT = "#8d99a5", "#1d7fd1"
_LINES = {"given": "-", "accepted": "-", "picked": (0, (3.0, 1.6)), "other": (0, (1.0, 1.4))}
_BRACKET = Path([(0.25, 1), (-0.25, 1), (-0.25, -1), (0.25, -1)])
_KINDS = {
    "given": "Interpreter's top",
    "accepted": "Accepted pick",
    "picked": "Picked top",
    "other": "Contact or fault",
}


@dataclass(frozen=True)
class _Placed:
    column: PanelWell
    depth_axis: DepthAxis
    left: float
    right: float
    slots: Sequence[Slot]


@styled
def draw_panel(
    panel: Panel, datum: str = "md", window: tuple[float, float] | None = None, height: float = 6.5
) -> Figure:
    """Draw a panel.

    Parameters
    ----------
    datum
        ``md``, ``tvdss``, or the name of a top to flatten on.
    window
        Top and base of the view on that axis, in metres; by default round the tops, or else the logs.
    height
        In inches. The width follows from the number of tracks.
    """
    check_datum(panel, datum)
    hung = hang(panel.columns, datum)
    window = window or default_window(panel.columns, hung)
    in_view = [
        mark
        for column, depth_axis in zip(panel.columns, hung, strict=True)
        for mark in column.marks
        if window[0] <= depth_axis.at(mark.md) <= window[1]
    ]
    names = {mark.top for mark in in_view}
    margin = EDGE + max((PEAK + 0.072 * len(name) for name in names), default=0)
    left = EDGE if datum == "md" else AXIS_WIDTH  # each well has its own column of measured depths
    placed = _lay_out(panel.columns, hung, window, room=11 - left - margin)
    span, keys = placed[-1].right, _legend(panel, in_view)
    width = max(left + span + margin, 4.0 if keys else 0.0)
    rows = int(sum(0.56 + 0.056 * len(name) for name in keys) / width) + 1
    foot = 0.12 + 0.2 * rows
    scales = 0.04 + max([0.3, *(header_height(track) for one in placed for track in one.column.tracks)])
    body = height - foot - scales - 0.36

    figure = new_figure(width, height)
    figure.set_layout_engine(None)
    axes = figure.add_axes((left / width, foot / height, span / width, body / height))
    head = figure.add_axes((left / width, (foot + body) / height, span / width, (scales + 0.3) / height))
    for one in placed:
        _draw_well(axes, one, panel, window, body)
        _draw_head(head, one, panel.unit, scales)
    for (one, other), apart in zip(pairwise(placed), distances(panel.columns, names), strict=True):
        _draw_between(axes, one, other, panel)
        head.text((one.right + other.left) / 2, 0.06, apart, size=6.5, color=MUTED, ha="center")
    _name_tops(axes, placed, panel, window, body)
    _draw_axis(axes, datum, panel.unit, window)
    axes.set(xlim=(0, span), ylim=window[::-1], xticks=[])
    head.set(xlim=(0, span), ylim=(0, scales + 0.3))
    head.set_axis_off()
    if keys:
        figure.legend(
            keys.values(), keys, loc="lower center", ncols=-(-len(keys) // rows), fontsize=7.5, borderaxespad=0.1
        )
    return figure


def _lay_out(
    columns: Sequence[PanelWell], hung: Sequence[DepthAxis], window: tuple[float, float], room: float
) -> list[_Placed]:
    fixed = len(columns) * (DEPTH_WIDTH + GAP) - GAP
    inches = np.clip((room - fixed) / (sum(track.width for one in columns for track in one.tracks) or 1), *TRACK_INCHES)
    placed, left = [], 0.0
    for column, depth_axis in zip(columns, hung, strict=True):
        edges = left + DEPTH_WIDTH + np.cumsum([0, *(track.width * inches for track in column.tracks)])
        slots = [Slot(start, end - start, depth_axis, window) for start, end in pairwise(edges)]
        right = max(edges[-1], left + 0.8)
        placed.append(_Placed(column, depth_axis, left, right, slots))
        left = right + GAP
    return placed


def _draw_well(axes: Axes, one: _Placed, panel: Panel, window: tuple[float, float], body: float) -> None:
    for zone in one.column.zones:
        top, base = one.depth_axis.at([zone.top, zone.base])
        for right, paleness in ((one.right, 0.9), (one.left + DEPTH_WIDTH, 0.55)):
            colour = blend(panel.colours[zone.name], "#ffffff", paleness)
            axes.add_artist(Rectangle((one.left, top), right - one.left, base - top, color=colour, lw=0))
    for slot, track in zip(one.slots, one.column.tracks, strict=True):
        add_track(axes, slot, track)
    edges = [one.left, *(slot.left for slot in one.slots), one.right]
    axes.vlines(edges, *window, color=FRAME, lw=0.5, zorder=4, clip_on=False)
    axes.hlines(window[1], one.left, one.right, color=FRAME, lw=0.5, zorder=4, clip_on=False)

    deepest = max([*one.column.well.md[-1:], *(mark.md for mark in one.column.marks)], default=0.0)
    shown = np.interp(window, one.depth_axis.level, one.depth_axis.md)
    first, last = np.clip(shown, min([0.0, *one.column.well.md[:1]]), deepest) / METRES[panel.unit]
    step = round_step((window[1] - window[0]) / METRES[panel.unit], body * 2.2)
    depths = np.arange(np.ceil(first / step), last / step)[:400] * step + 0.0  # never -0
    above = window[0] - (window[1] - window[0]) * 0.07 / body
    labelled = []
    for depth, level in zip(depths, one.depth_axis.at(depths * METRES[panel.unit]), strict=True):
        if min(level - above, 2 * (window[1] - level)) > (window[1] - window[0]) * 0.13 / body:
            axes.text(one.left + DEPTH_WIDTH / 2, level, f"{depth:g}", size=6, ha="center", va="center", zorder=6)
            labelled.append(level)
            above = level
    axes.hlines(labelled, one.left + DEPTH_WIDTH, one.right, color=RULE, lw=0.35, zorder=1.8)
    for mark in one.column.marks:
        _draw_mark(axes, one, mark, panel, window)


def _draw_mark(axes: Axes, one: _Placed, mark: Mark, panel: Panel, window: tuple[float, float]) -> None:
    level, start = float(one.depth_axis.at(mark.md)), one.left + DEPTH_WIDTH
    colour = _line_colour(mark, panel)
    if any(other.top == mark.top and other.kind == "picked" for other in one.column.marks) and mark.kind != "picked":
        colour = INK  # a blind well: the answer is drawn in ink beside our pick
    if mark.high > mark.low:
        low, high = one.depth_axis.at([mark.low, mark.high])
        if high - low <= WIDEST_BAND * (window[1] - window[0]):
            box = Rectangle((start, low), one.right - start, high - low, color=panel.colours[mark.top], lw=0)
            axes.add_artist(box).set(alpha=0.28, zorder=1.5)  # behind the logs, whose shading must stay true
        x = start + 0.04 + 0.05 * (one.column.marks.index(mark) % 2)
        axes.plot([x + 0.03, x, x, x + 0.03], [low, low, high, high], color=colour, lw=1, zorder=5)
    if mark.posterior is not None:
        md, share = mark.posterior
        axes.fill_betweenx(
            one.depth_axis.at(md), one.right, one.right + PEAK * share, color=colour, lw=0, zorder=5
        ).set(
            clip_box=TransformedBbox(Bbox([[0, 0], [2, 1]]), axes.transAxes)  # past the last well too
        )
    axes.plot([start, one.right], [level] * 2, color=colour, lw=1.1, ls=_LINES[mark.kind], zorder=5)


def _draw_head(head: Axes, one: _Placed, unit: str, scales: float) -> None:
    width = one.right - one.left
    name = one.column.well.name + (f" ({one.depth_axis.note})" if one.depth_axis.note else "")
    size = min(8.5, width * 98 / len(name))
    head.add_artist(Rectangle((one.left, 0), width, scales + 0.24, fc="none", ec=FRAME, lw=0.5, clip_on=False))
    head.add_artist(Rectangle((one.left, scales), width, 0.24, color="#243442", lw=0.5, clip_on=False))
    head.text(one.left + width / 2, scales + 0.115, name, size=size, weight="bold", c="w", ha="center", va="center")
    head.text(one.left + DEPTH_WIDTH / 2, scales / 2, f"MD\n{unit}", size=6.5, color=MUTED, ha="center", va="center")
    head.vlines([slot.left for slot in one.slots], 0, scales, color=FRAME, lw=0.5)
    for slot, track in zip(one.slots, one.column.tracks, strict=True):
        add_header(head, slot, track, scales)


def _draw_between(axes: Axes, one: _Placed, other: _Placed, panel: Panel) -> None:
    beyond = {zone.name: zone for zone in other.column.zones}
    shapes, fills, lines = [], [], []
    for zone in one.column.zones:
        if zone.name in beyond:
            near = one.depth_axis.at([zone.top, zone.base])
            far = other.depth_axis.at([beyond[zone.name].top, beyond[zone.name].base])
            # A log that ends inside a zone does not show it thinning, so only the part drilled is correlated.
            if zone.open_ended:
                far[1] = min(far[1], far[0] + near[1] - near[0])
            if beyond[zone.name].open_ended:
                near[1] = min(near[1], near[0] + far[1] - far[0])
            shapes.append([(one.right, near[0]), (other.left, far[0]), (other.left, far[1]), (one.right, near[1])])
            fills.append(blend(panel.colours[zone.name], "#ffffff", 0.55))
            lines.append(blend(panel.colours[zone.name], "#000000", 0.25))
    axes.add_collection(PolyCollection(shapes, facecolors=fills, lw=0), autolim=False)
    axes.add_collection(PolyCollection([shape[:2] for shape in shapes], closed=False, ec=lines, lw=0.6), autolim=False)


def _name_tops(axes: Axes, placed: Sequence[_Placed], panel: Panel, window: tuple[float, float], body: float) -> None:
    """Name the last well's tops at the right edge, and any other top on its line in the last well that has it."""
    line = (window[1] - window[0]) * 0.125 / body
    rank = {top: number for number, top in enumerate(panel.colours)}
    named: set[str] = set()
    for one in reversed(placed):
        fresh = {mark.top: mark for mark in reversed(one.column.marks) if mark.top not in named}
        marks = sorted(fresh.values(), key=lambda mark: (mark.md, rank.get(mark.top, 0)))
        marks = [mark for mark in marks if window[0] <= one.depth_axis.at(mark.md) <= window[1]]
        levels = one.depth_axis.at([mark.md for mark in marks])
        if named:
            look = {"size": 6, "ha": "right", "va": "bottom", "bbox": {"fc": "w", "lw": 0, "pad": 0.6, "alpha": 0.85}}
            kept, x, levels = np.diff(levels, prepend=window[0]) > 0.8 * line, one.right - 0.04, levels - 0.2 * line
        else:
            look, kept = {"size": 7.5, "va": "center"}, np.ones(len(marks), dtype=bool)
            x = placed[-1].right + 0.06 + PEAK * any(mark.posterior for mark in placed[-1].column.marks)
            wanted = levels - (steps := np.arange(len(marks)) * line)  # crowded names are pushed apart
            levels = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2 + steps
        for mark, level in compress(zip(marks, levels, strict=True), kept):
            axes.text(x, level, mark.top, look, weight="bold", color=_line_colour(mark, panel), zorder=7)
        named |= set(fresh)


def _draw_axis(axes: Axes, datum: str, unit: str, window: tuple[float, float]) -> None:
    axes.spines[:].set_visible(False)
    if datum == "md":
        axes.set_yticks([])
        return
    first, last = np.array(window) / METRES[unit]
    step = round_step(last - first, 12)
    depths = np.arange(np.ceil(first / step), last / step) * step + 0.0
    axes.set_yticks(depths * METRES[unit], [f"{depth:g}" for depth in depths])
    title = "TVDSS" if datum == "tvdss" else f"Vertical depth below {datum}"
    axes.set_ylabel(f"{title} ({unit})")


def _line_colour(mark: Mark, panel: Panel) -> str:
    return CONTACT if mark.kind == "other" else blend(panel.colours.get(mark.top, MUTED), "#000000", 0.3)


def _legend(panel: Panel, marks: Sequence[Mark]) -> dict[str, Artist]:
    keys: dict[str, Artist] = {
        name: Line2D([], [], color=CONTACT if kind == "other" else INK, lw=1.1, ls=_LINES[kind])
        for kind, name in _KINDS.items()
        if any(mark.kind == kind for mark in marks)
    }
    if any(mark.high > mark.low for mark in marks):
        keys["80% range"] = Line2D([], [], color=INK, marker=_BRACKET, markersize=9, mfc="none", lw=0)
    if any(mark.posterior for mark in marks):
        keys["Probability"] = Line2D([], [], color=MUTED, marker=">", lw=0)
    for track in (track for column in panel.columns for track in column.tracks if not isinstance(track, CurveTrack)):
        used = set(getattr(track, "names", getattr(track, "shares", ())))
        keys |= {str(name): Patch(color=colour) for name, colour in track.colours.items() if name in used}
    return keys
