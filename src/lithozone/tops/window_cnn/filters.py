"""From all windows to one interval per zone: the thickness filter, recurrence, and the sequence filter."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

NONE = -1  # for a zone with no window


@dataclass(frozen=True, eq=False)
class NamedWindows:
    """Each window's first sample, length in samples, most probable zone and that zone's probability."""

    first: Array
    size: Array
    zone: Array
    match: Array

    @classmethod
    def none(cls) -> "NamedWindows":
        empty = np.empty(0, int)
        return cls(empty, empty, empty, empty)

    @property
    def end(self) -> Array:
        return np.asarray(self.first + self.size)

    @property
    def middle(self) -> Array:
        return np.asarray(self.first + self.size / 2)


def fit_thickness(windows: NamedWindows, limits: Array) -> Array:
    """Mark the windows within their zone's ``(thinnest, thickest)`` limits, in samples."""
    thinnest, thickest = limits[windows.zone].T
    return np.asarray((windows.size >= np.floor(thinnest)) & (windows.size <= np.ceil(thickest)))


def recurrence(windows: NamedWindows, fitting: Array) -> Array:
    """Return the share of its zone's window sizes that name the same zone at each fitting window's mid-depth."""
    middle, zone = windows.middle, windows.zone
    voters = np.flatnonzero(fitting)
    agreeing_sizes = np.zeros(len(fitting))
    sizes_of_zone = np.zeros(zone.max(initial=0) + 1)
    for size in np.unique(windows.size[voters]):
        of_size = np.flatnonzero(windows.size == size)
        place = np.interp(middle[voters], middle[of_size], np.arange(len(of_size)))
        nearest = of_size[place.round().astype(int)]
        covers = abs(middle[nearest] - middle[voters]) <= size / 2
        agreeing_sizes[voters] += covers & fitting[nearest] & (zone[nearest] == zone[voters])
        sizes_of_zone[np.unique(zone[of_size[fitting[of_size]]])] += 1
    return np.asarray(agreeing_sizes / np.maximum(sizes_of_zone[zone], 1))


def best_in_order(windows: NamedWindows, score: Array, known: Array, samples: int, gap_cost: float) -> Array:
    """Choose at most one window per zone: those of greatest total score that follow in order without overlap.

    Zones meet, so each sample left between two windows costs ``gap_cost``. ``known`` holds the sample of
    each top that the user gave, else NaN. Returns each zone's window number, or ``NONE``.

    This is dynamic programming. With ``best[d]`` the greatest total of the zones so far down to sample ``d``,
    the next zone either has no window, which leaves ``best[d]`` as it is, or has one that ends at or above ``d``::

        best[d] = best[first] + score - gap_cost * (d - end)
    """
    depth = np.arange(samples + 1)
    best = np.zeros(samples + 1)
    steps = []
    for zone, top in enumerate(np.clip(known, 0, samples)):
        if np.isfinite(top):  # every sequence passes through a given top, so the total starts afresh there
            best = np.where(depth >= int(top), gap_cost * int(top) - gap_cost * depth, -np.inf)
        candidates = np.flatnonzero((windows.zone == zone) & (score > 0))
        with_window, window = _best_window_above(windows, candidates, score, best, gap_cost)
        better = with_window > best
        best = np.maximum(best, with_window)
        window = np.where(better, window, NONE)
        # The sample at which the earlier zones are taken up on the way back.
        if np.isfinite(top):
            previous = np.full(samples + 1, int(top))
        else:
            previous = depth.copy()
            previous[better] = windows.first[window[better]]
        steps.append((window, previous))

    at, chosen = int(best.argmax()), []
    for window, previous in reversed(steps):
        chosen.append(window[at])
        at = previous[at]
    return np.array(chosen[::-1])


def _best_window_above(
    windows: NamedWindows, candidates: Array, score: Array, best: Array, gap_cost: float
) -> tuple[Array, Array]:
    """Return, for each sample, the greatest total with a window that ends at or above it, and that window."""
    # The gap's cost is split in two, so that this part of the total does not depend on the sample.
    total = best[windows.first[candidates]] + score[candidates] + gap_cost * windows.end[candidates]
    rising = np.argsort(total, kind="stable")
    candidates, total = candidates[rising], total[rising]
    rank = np.full(len(best), NONE)
    np.maximum.at(rank, windows.end[candidates], np.arange(len(candidates)))
    rank = np.maximum.accumulate(rank)
    # NONE is -1, so it takes the appended entry.
    return np.append(total, -np.inf)[rank] - gap_cost * np.arange(len(best)), np.append(candidates, NONE)[rank]


def in_sequence(windows: NamedWindows, chosen: Array, known: Array) -> Array:
    """Mark the windows whose mid-depth lies below all earlier zones' chosen windows and above all later ones'."""
    middle = of_chosen(windows.middle, chosen)
    previous_middle = np.append(-np.inf, middle[:-1])
    next_middle_or_top = np.append(np.fmin(middle, known)[1:], np.inf)
    above = greatest_so_far(np.fmax(previous_middle, known))
    below = least_from_here(next_middle_or_top)
    zone = windows.zone
    return np.asarray((chosen[zone] != NONE) & (windows.middle > above[zone]) & (windows.middle < below[zone]))


def of_chosen(values: Array, chosen: Array) -> Array:
    """Return the value of each zone's chosen window, or NaN for a zone with none."""
    return np.asarray(np.append(values, np.nan)[chosen])


def greatest_so_far(values: Array) -> Array:
    """Return the greatest value up to and including each one, passing over NaN."""
    return np.asarray(np.fmax.accumulate(values))


def least_from_here(values: Array) -> Array:
    """Return the least value from each one to the end, passing over NaN."""
    return np.asarray(np.fmin.accumulate(values[::-1])[::-1])
