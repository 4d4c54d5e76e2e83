"""Zoning one well: scanning it, filtering the windows, and reading off intervals and picks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from lithozone.correlation.well_grid import WellGrid
from lithozone.model import METRES, Array, DepthUnit, Finding, Well
from lithozone.runtime.monitor import notify
from lithozone.tops.picks import Known, Pick

from . import filters, network
from .boundaries import place_tops, top_ranges, within_known
from .features import DEPTH, DISTANCES, WindowFeatures
from .images import WellTops
from .scanning import name_windows, place_windows, spanning_sizes

GAP_COST = 3.0  # of leaving an average zone's thickness between two windows, in perfect matches
LEAST, MEDIAN, GREATEST = range(3)  # the columns of a zoner's thickness


@dataclass(frozen=True, eq=False)
class Zonation:
    """What the windows say of one well.

    Attributes
    ----------
    windows
        Every window: ``well``, ``top``, ``base``, ``mid_depth`` (measured depths), vertical ``thickness``,
        ``unit``, ``size`` in samples, ``zone``, ``match`` and ``recurrence`` in percent, and whether it
        ``fits_thickness``, is also ``in_sequence``, and is its zone's ``final`` interval.
    picks
        The tops that the user had not given, in metres.
    """

    well: str
    windows: pd.DataFrame
    picks: Sequence[Pick]

    @property
    def intervals(self) -> pd.DataFrame:
        """The most representative window of each zone, from the top down."""
        final = self.windows[self.windows["final"]].drop(columns=["fits_thickness", "in_sequence", "final"])
        return final.sort_values("top", ignore_index=True)

    def support(self, bin_size: float = 2.0) -> pd.DataFrame:
        """Count the windows in sequence that cover the middle of each depth bin: a row per zone, a column per bin."""
        middles = np.empty(0)
        if len(self.windows):
            top, base = self.windows["top"].min(), self.windows["base"].max()
            middles = (np.arange(top // bin_size, base / bin_size) + 0.5) * bin_size
        counts = {}
        for zone, own in self.windows[self.windows["in_sequence"]].groupby("zone", observed=False):
            begun = np.sort(own["top"]).searchsorted(middles, side="right")
            ended = np.sort(own["base"]).searchsorted(middles, side="right")
            counts[zone] = begun - ended
        return pd.DataFrame(counts, index=middles).T


@dataclass(frozen=True, eq=False)
class Zoner:
    """All that zoning a well takes. It is small, and is what a cluster's workers are sent.

    Attributes
    ----------
    thickness
        Each zone's least, median and greatest vertical thickness in metres; NaN if it never has any.
    presence
        The share of interpreted wells that log each top.
    coincides
        Whether a zone with no thickness is usually picked on the top below it, rather than left out.
    """

    order: Sequence[str]
    features: WindowFeatures
    weights: Mapping[str, Array]
    width: int
    thickness: Array
    presence: Array
    coincides: Array
    sizes: Sequence[int] | None = None
    step: int | None = None

    def zone(self, well: Well, known: Known, beds: pd.DataFrame | None, unit: DepthUnit) -> Zonation:
        """Zone a well around its ``known`` tops. ``beds`` are its facies, where it has no facies curve."""
        tops = WellTops.of(well, known, self.order)
        wanted = np.array([top not in known for top in self.order])
        grid = self.features.measure(well, beds)
        given = np.full(len(wanted), np.nan)
        windows = filters.NamedWindows.none()
        if grid is not None and wanted.any():
            given = np.round(grid.cell(tops.depth))
            windows = self.scan(grid, _bounded(wanted, given, len(grid)), tops.interval(grid))

        thickness = self.thickness / self.features.step
        fitting = filters.fit_thickness(windows, thickness[:, [LEAST, GREATEST]]) & ~tops.absent[windows.zone]
        recurrence = filters.recurrence(windows, fitting)
        score = fitting * windows.match * recurrence
        samples = 0 if grid is None else len(grid)
        gap_cost = GAP_COST / np.nanmean(thickness[:, MEDIAN])
        chosen = filters.best_in_order(windows, score, given, samples, gap_cost)
        ordered = fitting & filters.in_sequence(windows, chosen, given)

        top, base = (_md(grid, edge) / METRES[unit] for edge in (windows.first, windows.end))
        table = pd.DataFrame({"well": well.name, "top": top, "base": base, "mid_depth": (top + base) / 2}).assign(
            thickness=windows.size * self.features.step / METRES[unit],
            unit=unit,
            size=windows.size,
            zone=pd.Categorical.from_codes(windows.zone, self.order),
            match=(100 * windows.match).round(2),
            recurrence=(100 * recurrence).round(1),
            fits_thickness=fitting,
            in_sequence=ordered,
            final=np.isin(np.arange(len(score)), chosen),
        )
        if grid is None or not ordered.any():
            curves = ", ".join(self.features.curves)
            reason = f"no log of {curves}" if grid is None else "no window fits any zone's thickness"
            if wanted.any():
                notify(Finding("well not picked", reason, "error", well.name))
            picks = [Pick(well.name, top, "no_data", notes=reason) for top in self.order]
        else:
            picks = self._picks(well.name, grid, windows, score * ordered, chosen, given, tops)
        return Zonation(well.name, table.round(3), [pick for pick in picks if pick.top not in known])

    def scan(self, grid: WellGrid, span: range, interval: slice) -> filters.NamedWindows:
        """Name every window within ``span``. ``interval`` is the part of the well that ``scaling=interval`` uses."""
        sizes = self.sizes or spanning_sizes(self.thickness / self.features.step)
        logs = self.features.filled(self.features.scale(grid, interval))
        classify = partial(network.probabilities, self.weights, width=self.width)
        return name_windows(grid, logs, self.features, *place_windows(span, sizes, self.step), classify)

    def _picks(
        self,
        well: str,
        grid: WellGrid,
        windows: filters.NamedWindows,
        weight: Array,
        chosen: Array,
        given: Array,
        tops: WellTops,
    ) -> list[Pick]:
        usual = np.nan_to_num(self.thickness[:, MEDIAN]) / self.features.step * (self.coincides & ~tops.absent)
        placed = place_tops(windows, chosen, given, usual)
        depths = _md(grid, np.vstack([placed, top_ranges(windows, weight, chosen, placed, given, usual)]))
        # Given tops lie between samples, and no pick may cross one by rounding.
        depths = within_known(depths, tops.md)
        caveats = self._caveats(well, grid, tops)
        picks = []
        for zone, top in enumerate(self.order):
            named = chosen[zone] != filters.NONE
            probability = float(self.presence[zone])
            learned = np.isfinite(self.thickness[zone, LEAST])
            unnamed = ["no window names this zone"] if learned and not named else []
            notes = "; ".join([*unnamed, *caveats])
            if not named and not 0 <= placed[zone] < len(grid):
                pick = Pick(well, top, "above_log" if placed[zone] < 0 else "below_log")
            elif named or self.coincides[zone]:
                md, low, high = depths[:, zone]
                pick = Pick(well, top, "picked", md, low, high)
            else:
                pick = Pick(well, top, "absent")
            picks.append(replace(pick, probability=probability, notes=notes))
        return picks

    def _caveats(self, well: str, grid: WellGrid, tops: WellTops) -> list[str]:
        words = {DEPTH: "datum", **dict.fromkeys(DISTANCES, "position")}
        empty = np.isnan(grid.logs).all(axis=1)
        lacking = dict.fromkeys(words.get(name, name) for name in np.array(self.features.names)[empty].tolist())
        caveats = [f"no {', '.join(lacking)}: the training wells' mean stands in"] if lacking else []
        if self.features.scaling == "interval" and np.isnan(tops.depth[[0, -1]]).any():
            caveats.append(f"scaled to the log's end, for want of {self.order[0]} or {self.order[-1]}")
        if grid.turned_at is not None:
            caveats.append("zoned only down to where the hole turns horizontal")
        for caveat in caveats:
            notify(Finding("zoned with less", caveat, well=well))
        return caveats


def _bounded(wanted: Array, given: Array, samples: int) -> range:
    """Return the samples between the given tops that bound the wanted ones; the log's ends stand in."""
    first, last = np.flatnonzero(wanted)[[0, -1]]
    start = np.fmax.reduce(given[:first], initial=0)
    stop = np.fmin.reduce(given[last:], initial=samples)
    return range(int(start), int(stop))


def _md(grid: WellGrid | None, samples: Array) -> Array:
    if grid is None:
        return np.empty(0)
    return np.asarray(np.interp(samples, np.arange(len(grid)), grid.md))
