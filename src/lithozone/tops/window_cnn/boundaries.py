"""From each zone's chosen window to a pick with a range."""

import numpy as np

from lithozone.model import Array

from .filters import NONE, Windows


def place_tops(windows: Windows, chosen: Array, known: Array, usual: Array) -> Array:
    """Return each top's sample, which may lie outside the log.

    A top lies midway between the base of the window above and the top of the window below. Beyond the
    first and last window, zones are stacked on at their ``usual`` thickness in samples.
    """
    first, end = (np.append(edge, np.nan)[chosen] for edge in (windows.first, windows.end))
    below = _least_from(np.where(np.isnan(known), first, known))
    above = np.fmax.accumulate(np.append(np.nan, np.where(np.isnan(end), known + usual, end)[:-1]))
    stacked = np.cumsum(usual) - usual
    tops = np.where(np.isnan(known), (above + below) / 2, known)
    if (leading := np.isnan(above)).any():
        last = np.flatnonzero(leading)[-1]
        tops[leading] = below[leading] - (stacked[last] - stacked[leading])
    if (trailing := np.isnan(below)).any():
        tops[trailing] = above[trailing] + (stacked[trailing] - stacked[trailing][0])
    return np.asarray(np.maximum.accumulate(_within_known(tops, known)))


def top_ranges(windows: Windows, weight: Array, chosen: Array, tops: Array, known: Array, usual: Array) -> Array:
    """Return ``(2, tops)``: the middle 80% of where the supporting windows on either side put each top.

    ``weight`` is zero for the windows that the filters removed.
    """
    named = np.flatnonzero(chosen != NONE)
    ranges = np.array([tops - usual, tops + usual])
    for zone in range(len(tops)):
        sides = [(windows.end, named[named < zone][-1:]), (windows.first, named[named >= zone][:1])]
        votes = [(edge, (weight > 0) & (windows.zone == side[0])) for edge, side in sides if side.size]
        if votes:
            edges = np.concatenate([edge[voters] for edge, voters in votes])
            shares = np.concatenate([weight[voters] / weight[voters].sum() for _, voters in votes])
            spread = np.quantile(edges, [0.1, 0.9], weights=shares, method="inverted_cdf")
            ranges[:, zone] = spread if len(votes) == 2 or zone in named else ranges[:, zone] + spread - spread.mean()
    # Tops are in order, so neither end of a range can lie above the same end of an earlier top's.
    low, high = np.maximum.accumulate(np.minimum(ranges[0], tops)), _least_from(np.maximum(ranges[1], tops))
    return np.array([_within_known(low, known), _within_known(high, known)])


def _within_known(tops: Array, known: Array) -> Array:
    """Keep each top between the known tops above and below it in the order."""
    inside = np.fmin(np.fmax(tops, np.fmax.accumulate(known)), _least_from(known))
    return np.where(np.isnan(tops), np.nan, inside)


def _least_from(values: Array) -> Array:
    return np.asarray(np.fmin.accumulate(values[::-1])[::-1])
