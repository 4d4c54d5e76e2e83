"""The correlation panel as data. Matplotlib and the workbench's canvas both draw this one description."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lithozone.model import METRES, Array, Field, InputError, Well

from .colours import zone_colours
from .tracks import Track, log_tracks, scales_for

#: A well's depth grid in metres, and each top's probability on it.
TopProbabilities = tuple[Array, Mapping[str, Array]]


@dataclass(frozen=True, eq=False)
class Mark:
    """A top in a well, in metres. ``other`` is a contact or fault, which bounds no zone.

    ``posterior`` holds depths, and the pick's probability there as a share of its peak.
    """

    top: str
    md: float
    kind: Literal["given", "accepted", "picked", "other"]
    low: float = np.nan
    high: float = np.nan
    posterior: tuple[Array, Array] | None = None


@dataclass(frozen=True)
class Zone:
    """A zone in a well, in metres. An ``open_ended`` one has no top under it, and its ``base`` is the log's."""

    name: str
    top: float
    base: float
    open_ended: bool = False


@dataclass(frozen=True, eq=False)
class PanelWell:
    """One well of a panel. A zone that pinches out is kept, with no thickness, so that it can be drawn closing."""

    well: Well
    tracks: Sequence[Track]
    marks: Sequence[Mark]
    zones: Sequence[Zone]


@dataclass(frozen=True, eq=False)
class Panel:
    """Wells from left to right, the colour of each zone, and the unit that depths are labelled in."""

    columns: Sequence[PanelWell]
    colours: Mapping[str, str] = field(default_factory=dict)
    unit: str = "m"


@dataclass(frozen=True, eq=False)
class DepthAxis:
    """Where a well's measured depths fall on the panel's vertical axis; both in metres, and both increasing."""

    md: Array
    level: Array
    note: str = ""

    def at(self, md: ArrayLike) -> Array:
        return np.interp(np.asarray(md, dtype=float), self.md, self.level)


def build_panel(
    field: Field,
    wells: Iterable[str],
    picks: pd.DataFrame | None = None,
    extra: Mapping[str, Sequence[Track]] | None = None,
    curves: Sequence[str] | None = None,
    unit: str | None = None,
    posteriors: Mapping[str, TopProbabilities] | None = None,
) -> Panel:
    """Describe a correlation panel of the named wells, with the field's own tops.

    Parameters
    ----------
    picks
        A picker's table. Its ``picked`` rows are added, with their ranges.
    extra
        Tracks to put after each well's logs.
    curves
        The logs to show; by default the conventional three tracks.
    unit
        Of the depth labels; by default that of the field's tops.
    """
    colours = zone_colours(field, () if picks is None else picks.loc[picks["status"] == "picked", "top"].unique())
    scales = scales_for(field.wells.values())
    columns = [
        well_column(
            field,
            well,
            [*log_tracks(well, curves, scales), *(extra or {}).get(well.name, ())],
            picks,
            list(colours),
            (posteriors or {}).get(well.name),
        )
        for well in field.select(wells)
    ]
    return Panel(columns, colours, unit or field.tops_unit)


def well_column(
    field: Field,
    well: Well,
    tracks: Sequence[Track],
    picks: pd.DataFrame | None,
    order: Sequence[str],
    posterior: TopProbabilities | None = None,
) -> PanelWell:
    """Return one well of a panel: the tracks, with its own and its picked tops, and zones in this ``order``."""
    own = field.tops[field.tops["well"] == well.name].dropna(subset="md")
    own = own[(own["origin"] != "predicted") | (own["status"] == "picked")].sort_values("md")
    kinds = np.select(
        [own["type"] != "horizon", own["origin"] == "person", own["status"] == "picked"],
        ["other", "given", "picked"],
        "accepted",
    )
    marks = [Mark(top, md, kind) for top, md, kind in zip(own["top"], own["md"], kinds.tolist(), strict=True)]
    if picks is not None:
        for row in picks[(picks["well"] == well.name) & (picks["status"] == "picked")].itertuples():
            md, low, high = (depth * METRES[row.unit] for depth in (row.md, row.md_low, row.md_high))
            marks.append(Mark(row.top, md, "picked", low, high, _trimmed(posterior, row.top)))
    return PanelWell(well, tracks, marks, _zones(well, marks, order))


def hang(columns: Sequence[PanelWell], datum: str = "md") -> list[DepthAxis]:
    """Place each well on the vertical axis: ``md``, ``tvdss``, or vertical depth below the named top.

    A well that lacks the datum is lined up with the others by the tops it shares with them, and gets a note.
    """
    stations = [_stations(column) for column in columns]
    if datum == "md":
        return [DepthAxis(md, md) for md in stations]
    # A hole that turns level or climbs would fold over itself; hold it at its deepest point instead.
    tvd = [
        DepthAxis(md, np.maximum.accumulate(column.well.tvd(md)) + 1e-9 * md)
        for column, md in zip(columns, stations, strict=True)
    ]
    levels = [
        {mark.top: float(path.at(mark.md)) for mark in reversed(column.marks) if mark.kind != "other"}
        for column, path in zip(columns, tvd, strict=True)
    ]
    if datum == "tvdss":
        shifts = [float(column.well.tvdss(0.0)[0] - column.well.tvd(0.0)[0]) for column in columns]
    else:
        shifts = [-tops.get(datum, np.nan) for tops in levels]
    placed = [(tops, shift) for tops, shift in zip(levels, shifts, strict=True) if np.isfinite(shift)]
    hung = []
    for path, tops, shift in zip(tvd, levels, shifts, strict=True):
        note = ""
        if np.isnan(shift):
            note = "no datum" if datum == "tvdss" else f"no {datum}"
            by_tops = [other[top] + moved - tops[top] for other, moved in placed for top in tops if top in other]
            shift = float(np.median(by_tops or [moved for _, moved in placed] or [0.0]))
        hung.append(DepthAxis(path.md, path.level + shift, note))
    return hung


def default_window(
    columns: Sequence[PanelWell], hung: Sequence[DepthAxis], tops: Collection[str] | None = None
) -> tuple[float, float]:
    """Return the part of the vertical axis that holds the tops, or these, with a margin; without tops, the logs."""
    pairs = list(zip(columns, hung, strict=True))
    levels = [
        float(path.at(mark.md))
        for column, path in pairs
        for mark in column.marks
        if mark.kind != "other" and (tops is None or mark.top in tops)
    ]
    logs = [float(path.at(column.well.md[end])) for column, path in pairs if len(column.well.md) for end in (0, -1)]
    if not levels:
        return (min(logs), max(*logs, min(logs) + 1)) if logs else (0.0, 100.0)
    margin = max(0.15 * (max(levels) - min(levels)), 10.0 if len(levels) > len(columns) else 40.0)
    deepest = max(*logs, *levels, levels[0]) + 0.2 * margin  # below it there is nothing to show
    return min(levels) - margin, min(max(levels) + 1.3 * margin, deepest)


def close_reach(columns: Sequence[PanelWell]) -> float:
    """Return how far above and below a top to look when correlating it, in metres: about two zones."""
    thicknesses = [zone.base - zone.top for column in columns for zone in column.zones if zone.base > zone.top]
    return float(np.clip(2 * np.median(thicknesses or [20]), 15, 150))


def distances(columns: Sequence[PanelWell], tops: Collection[str] = ()) -> list[str]:
    """Return the distance between each well and the next, in words; empty where unknown.

    Wells from one platform part with depth, so it is measured at the deepest of ``tops`` that both have; failing
    that at the deepest top that they share, and failing that where their logs end.
    """
    words = []
    for pair in pairwise(columns):
        own, others = ({mark.top: mark.md for mark in reversed(column.marks)} for column in pair)
        shared = [top for top in own if top in others]
        if top := max([top for top in shared if top in tops] or shared, key=own.__getitem__, default=None):
            depths = [own[top], others[top]]
        else:
            depths = [max(column.well.md[-1:], default=0.0) for column in pair]
        here, there = (column.well.position(md)[0, :2] for column, md in zip(pair, depths, strict=True))
        far = np.hypot(*(there - here))
        words.append("" if np.isnan(far) else f"{far:.0f} m" if far < 995 else f"{far / 1000:.{int(far < 1e4)}f} km")
    return words


def check_datum(panel: Panel, datum: str) -> None:
    if datum not in ("md", "tvdss", *panel.colours):
        raise InputError(f"a panel cannot hang on {datum!r}; choose md, tvdss or one of {', '.join(panel.colours)}")


def _stations(column: PanelWell) -> Array:
    depths = [*column.well.md[:1], *column.well.md[-1:], *(mark.md for mark in column.marks)] or [0.0]
    inside = np.linspace(min(depths), max(depths) + 1, 2 if column.well.trajectory is None else 400)
    return np.concatenate([[inside[0] - 1e4], inside, [inside[-1] + 1e4]])


def _zones(well: Well, marks: Sequence[Mark], order: Sequence[str]) -> list[Zone]:
    depths = {mark.top: mark.md for mark in reversed(marks) if mark.kind != "other"}  # the user's own come first
    present = sorted((name for name in order if name in depths), key=depths.__getitem__)
    if not present:
        return []
    edges = [*(depths[name] for name in present), max([*well.md[-1:], *depths.values()])]
    zones = [Zone(name, float(top), float(base)) for name, (top, base) in zip(present, pairwise(edges), strict=True)]
    zones[-1] = replace(zones[-1], open_ended=True)
    for number in range(order.index(present[0]), order.index(present[-1])):
        if order[number] not in depths:
            closes = float(next(depths[name] for name in order[number:] if name in depths))
            zones.append(Zone(order[number], closes, closes))
    return zones


def _trimmed(posterior: TopProbabilities | None, top: str) -> tuple[Array, Array] | None:
    if posterior is None or not np.any(posterior[1].get(top, 0)):
        return None
    md, share = posterior[0], posterior[1][top] / np.max(posterior[1][top])
    kept = np.convolve(share > 0.004, [1, 1, 1], "same") > 0
    return md[kept], share[kept]
