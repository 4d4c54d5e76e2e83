"""From all windows to one interval per zone: the thickness filter, recurrence, and the sequence filter."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

NONE = -1  # for a zone with no window


@dataclass(frozen=True, eq=False)
class Windows:
    """Each window's first sample, length in samples, most probable zone and that zone's probability."""

    first: Array
    size: Array
    zone: Array
    match: Array

    @property
    def end(self) -> Array:
        return np.asarray(self.first + self.size)

    @property
    def middle(self) -> Array:
        return np.asarray(self.first + self.size / 2)


def fit_thickness(windows: Windows, limits: Array) -> Array:
    """Mark the windows within their zone's ``(thinnest, thickest)`` limits, in samples."""
    thinnest, thickest = limits[windows.zone].T
    return np.asarray((windows.size >= np.floor(thinnest)) & (windows.size <= np.ceil(thickest)))


def recurrence(windows: Windows, fitting: Array) -> Array:
    """Return the share of its zone's window sizes that name the same zone at each fitting window's mid-depth."""
    votes, sizes = np.zeros(len(fitting)), np.zeros(windows.zone.max(initial=0) + 1)
    voters = np.flatnonzero(fitting)
    middle, zone = windows.middle, windows.zone
    for size in np.unique(windows.size[voters]):
        same = np.flatnonzero(windows.size == size)
        nearest = same[np.interp(middle[voters], middle[same], np.arange(len(same))).round().astype(int)]
        votes[voters] += (
            fitting[nearest] & (zone[nearest] == zone[voters]) & (abs(middle[nearest] - middle[voters]) <= size / 2)
        )
        sizes[np.unique(zone[same[fitting[same]]])] += 1
    return np.asarray(votes / np.maximum(sizes[zone], 1))


def best_in_order(windows: Windows, score: Array, known: Array, samples: int, gap_cost: float) -> Array:
    """Choose at most one window per zone: those of greatest total score that follow in order without overlap.

    Zones meet, so each sample left between two windows costs ``gap_cost``. ``known`` holds the sample of
    each top that the user gave, else NaN. Returns each zone's window number, or ``NONE``.
    """
    depth = np.arange(samples + 1)
    # value[d]: the best total of the zones so far, of those that have reached sample d.
    value, steps = np.zeros(samples + 1), []
    for zone, top in enumerate(np.clip(known, 0, samples)):
        source, window = depth.copy(), np.full(samples + 1, NONE)
        if np.isfinite(top):
            value = np.where(depth == int(top), 0.0, -np.inf)
            value = np.maximum.accumulate(value + gap_cost * depth) - gap_cost * depth
            source[:] = int(top)
        own = np.flatnonzero((windows.zone == zone) & (score > 0))
        total = value[windows.first[own]] + score[own] + gap_cost * windows.end[own]
        own, total = own[rising := np.argsort(total, kind="stable")], total[rising]
        rank = np.full(samples + 1, NONE)  # the best window that ends at or above each sample
        np.maximum.at(rank, windows.end[own], np.arange(len(own)))
        rank = np.maximum.accumulate(rank)
        reached = np.append(total, -np.inf)[rank] - gap_cost * depth
        better = reached > value
        value, window[better] = np.maximum(value, reached), own[rank[better]]
        if not np.isfinite(top):
            source[better] = windows.first[window[better]]
        steps.append((source, window))
    at, chosen = int(value.argmax()), []
    for source, window in reversed(steps):
        chosen.append(window[at])
        at = source[at]
    return np.array(chosen[::-1])


def in_sequence(windows: Windows, chosen: Array, known: Array) -> Array:
    """Mark the windows whose mid-depth lies below all earlier zones' chosen windows and above all later ones'."""
    middle = np.append(windows.middle, np.nan)[chosen]
    above = np.fmax.accumulate(np.fmax(np.append(-np.inf, middle[:-1]), known))
    below = np.fmin.accumulate(np.append(np.fmin(middle, known)[1:], np.inf)[::-1])[::-1]
    zone = windows.zone
    return np.asarray((chosen[zone] != NONE) & (windows.middle > above[zone]) & (windows.middle < below[zone]))
