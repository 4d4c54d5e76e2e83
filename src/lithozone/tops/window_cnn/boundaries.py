"""From each zone's chosen window to a pick with a range."""

import numpy as np

from lithozone.model import Array

from .filters import NONE, NamedWindows, greatest_so_far, least_from_here, of_chosen

RANGE_QUANTILES = [0.1, 0.9]  # the ends of an 80% range


def place_tops(windows: NamedWindows, chosen: Array, known: Array, usual: Array) -> Array:
    """Return each top's sample, which may lie outside the log.

    A top lies midway between the base of the window above and the top of the window below. Beyond the
    first and last window, zones are stacked on at their ``usual`` thickness in samples.
    """
    window_top = of_chosen(windows.first, chosen)
    window_base = of_chosen(windows.end, chosen)
    zone_top = np.where(np.isnan(known), window_top, known)
    zone_base = np.where(np.isnan(window_base), known + usual, window_base)
    # The nearest edge on either side of each top, passing over the zones that have no window.
    below = least_from_here(zone_top)
    above = greatest_so_far(np.append(np.nan, zone_base[:-1]))
    tops = np.where(np.isnan(known), (above + below) / 2, known)

    stacked = np.cumsum(usual) - usual  # how far each top usually lies below the first
    leading, trailing = np.isnan(above), np.isnan(below)
    if leading.any():
        tops[leading] = below[leading] - (stacked[leading][-1] - stacked[leading])
    if trailing.any():
        tops[trailing] = above[trailing] + (stacked[trailing] - stacked[trailing][0])
    return np.asarray(np.maximum.accumulate(within_known(tops, known)))


def top_ranges(windows: NamedWindows, weight: Array, chosen: Array, tops: Array, known: Array, usual: Array) -> Array:
    """Return ``(2, tops)``: the middle 80% of where the supporting windows on either side put each top.

    ``weight`` is zero for the windows that the filters removed.
    """
    named = np.flatnonzero(chosen != NONE)
    ranges = np.array([tops - usual, tops + usual])
    for zone in range(len(tops)):
        zones_above, zones_below = named[named < zone], named[named >= zone]
        sides = []
        if zones_above.size:
            sides.append(_votes(windows.end, weight, windows.zone == zones_above[-1]))
        if zones_below.size:
            sides.append(_votes(windows.first, weight, windows.zone == zones_below[0]))
        if not sides:
            continue
        edges, shares = np.concatenate(sides, axis=1)
        ends = np.quantile(edges, RANGE_QUANTILES, weights=shares, method="inverted_cdf")
        if len(sides) == 2 or zone in named:
            ranges[:, zone] = ends
        else:  # the top was stacked on, so the doubt of the nearest window's edge adds to that of its thickness
            ranges[:, zone] = ranges[:, zone] + ends - ends.mean()
    # Tops are in order, so neither end of a range can lie above the same end of an earlier top's.
    low = np.maximum.accumulate(np.minimum(ranges[0], tops))
    high = least_from_here(np.maximum(ranges[1], tops))
    return np.array([within_known(low, known), within_known(high, known)])


def within_known(tops: Array, known: Array) -> Array:
    """Keep each top between the known tops above and below it in the order."""
    inside = np.fmin(np.fmax(tops, greatest_so_far(known)), least_from_here(known))
    return np.where(np.isnan(tops), np.nan, inside)


def _votes(edges: Array, weight: Array, of_zone: Array) -> Array:
    """Return the edges of one zone's surviving windows, and each one's share of their weight."""
    voters = of_zone & (weight > 0)
    return np.array([edges[voters], weight[voters] / weight[voters].sum()])
