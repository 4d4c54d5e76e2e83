"""What it means that a top is not picked in an interpreted well: that it is not there, or only that nobody has looked.

An unpicked top counts as absent only if the top has been carried through the field, and the well's tops are complete.
Otherwise it is unknown, and teaches nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from lithozone.model import Array, Finding, Well, counted
from lithozone.runtime.monitor import notify
from lithozone.tops.picks import bracketed

from .pick_matrix import PickMatrix

NEIGHBOURS = 5
MOST_COMPARED = 300  # wells whose thickness is compared, for each top
REACH_MARGIN = 0.25  # of the distance between two tops: the doubt in it, besides its deviation among the wells

# The signs that a top has been carried through the field, each as log-odds.
NEW_TOP_WELLS = 2  # a top picked in no more wells than this is taken to be new,
NEW_TOP = -3.5  # with these log-odds in a field of even layers,
LOCAL_UNITS = 4.0  # and these more for each unit of ``_thickness_variation``, since local units are then common
LARGEST_SHARE_SIGN = 4.0
NEIGHBOUR_LIKENESS = 0.7  # how far a well follows its neighbours in having a top, if absence is continuous on the map
LARGEST_CONTINUITY_SIGN, LEAST_CONTINUITY_SIGN = 9.0, -3.0
LEAST_THICKNESS_ERROR = 0.05  # of the logarithm of a thickness
LARGEST_THINNING_SIGN = 4.0
EQUIVALENT_GAIN, RAREST_GAP, LARGEST_EQUIVALENT_SIGN = 1.5, 0.1, 12.0

# A well's tops are not complete if it lacks this share of those that most of its neighbours have, and this many.
INCOMPLETE_SHARE, INCOMPLETE_COUNT = 0.4, 2


@dataclass(frozen=True, eq=False)
class _Pattern:
    """Where tops are ``picked``, and where ``lacking``: unpicked with no word on why, though the well gets that far."""

    depth: Array
    picked: Array
    lacking: Array
    places: Array

    @cached_property
    def picked_around(self) -> Array:
        return self._around(self.picked)

    @cached_property
    def lacking_around(self) -> Array:
        return self._around(self.lacking)

    def _around(self, marks: Array) -> Array:
        """Count the marks in each well's neighbours; in all other wells where positions are too few to tell."""
        placed = np.isfinite(self.places[:, 0])
        counts = marks.sum(axis=0) - marks
        if placed.sum() > NEIGHBOURS:
            counts[placed] = marks[placed][_nearest_others(self.places[placed])].sum(axis=1)
        return np.asarray(counts)


def unknown_tops(picks: PickMatrix, wells: Sequence[Well]) -> Array:
    """Mark, for each well and top, the missing picks that say nothing. Findings say which tops those are."""
    picked = np.isfinite(picks.depth)
    silent = ~picked & ~picks.marked_absent
    finished = np.array([well.finished for well in wells])
    in_review = np.array([well.in_review for well in wells]) & ~finished
    surely_reached, maybe_reached = _reached(picks.depth, wells)
    lacking = silent & ~picks.out_of_order & surely_reached

    # A well in review gains tops one at a time, so it shows neither way how far a top has been carried.
    settled = ~in_review
    places = np.fmax.reduce(picks.position[..., :2], axis=1)
    pattern = _Pattern(picks.depth[settled], picked[settled], lacking[settled], places[settled])
    variation = _thickness_variation(pattern)
    carried = np.array([_carried_log_odds(pattern, top, variation) > 0 for top in range(len(picks.nodes))])
    in_progress = in_review.copy()
    in_progress[settled] = _incomplete(pattern, carried)

    unknown = silent & ~finished[:, None] & (in_progress[:, None] | (~carried & maybe_reached))
    _report(picks, picked, lacking & unknown, lacking & ~unknown & bracketed(picked))
    return np.asarray(unknown | picks.out_of_order)


def _reached(depth: Array, wells: Sequence[Well]) -> tuple[Array, Array]:
    """Mark the tops that each well surely reaches, and those that it may.

    A top beyond the first or last pick is placed by its distance from that pick in the wells that have both.
    """
    picked = np.isfinite(depth)
    tops = np.arange(picked.shape[1])
    first = picked.argmax(axis=1)
    last = tops[-1] - picked[:, ::-1].argmax(axis=1)
    nearest_pick = np.clip(tops, first[:, None], last[:, None])
    logged = np.array([well.tvd(well.md[[0, -1]]) if well.has_log else [np.nan] * 2 for well in wells])
    mean, deviation = _intervals(depth)
    margin = REACH_MARGIN * mean + np.sign(mean) * deviation

    def in_log(intervals: Array) -> Array:
        expected = np.take_along_axis(depth, nearest_pick, axis=1) + intervals[nearest_pick, tops]
        return np.asarray(bracketed(picked) | ((expected > logged[:, :1]) & (expected < logged[:, 1:])))

    alone = np.isfinite(mean).sum(axis=0) <= 1  # picked beside no other top, so it may be anywhere
    return in_log(mean + margin), in_log(mean - margin) | in_log(mean) | in_log(mean + margin) | alone


def _intervals(depth: Array) -> tuple[Array, Array]:
    """Return the mean and deviation of each top's (column's) depth below each other (row); NaN if no well has both."""
    picked = np.isfinite(depth).astype(float)
    relative = np.nan_to_num(depth - np.nanmean(depth, axis=1, keepdims=True))
    count = picked.T @ picked
    count[count == 0] = np.nan
    mean = (picked.T @ relative - relative.T @ picked) / count
    mean_square = (picked.T @ relative**2 - 2 * relative.T @ relative + relative.T**2 @ picked) / count
    return mean, np.sqrt(np.maximum(mean_square - mean**2, 0))


def _carried_log_odds(pattern: _Pattern, top: int, variation: float) -> float:
    """Return the log-odds that a top was looked for wherever it could be, so that it is absent where it is lacking."""
    having, lacking = pattern.picked[:, top].sum(), pattern.lacking[:, top].sum()
    if not (pattern.picked[pattern.picked[:, top]].sum(axis=1) > 1).any():
        return -np.inf  # it has not been picked beside any other top
    if not lacking:
        return np.inf
    signs = _thinning(pattern, top) + _lateral_equivalent(pattern, top)
    if having <= NEW_TOP_WELLS:
        return signs + min(NEW_TOP + LOCAL_UNITS * variation, 0)
    share = np.clip(2 * np.log(having / lacking), -LARGEST_SHARE_SIGN, LARGEST_SHARE_SIGN)
    return float(signs + share + _continuity(pattern, top))


def _continuity(pattern: _Pattern, top: int) -> float:
    """True absence is continuous on the map. Return the log-likelihood ratio of that against picks left at random."""
    wells = np.flatnonzero((pattern.picked | pattern.lacking)[:, top] & np.isfinite(pattern.places[:, 0]))
    has = pattern.picked[wells, top]
    if len(wells) <= 2 * NEIGHBOURS or has.all() or not has.any():
        return 0.0
    around = has[_nearest_others(pattern.places[wells])].mean(axis=1)
    at_random = has.mean()
    continuous = NEIGHBOUR_LIKENESS * around + (1 - NEIGHBOUR_LIKENESS) * at_random
    ratio = np.where(has, continuous / at_random, (1 - continuous) / (1 - at_random))
    return float(np.clip(np.log(ratio).sum(), LEAST_CONTINUITY_SIGN, LARGEST_CONTINUITY_SIGN))


def _thinning(pattern: _Pattern, top: int) -> float:
    """Where a zone is absent, the section is thinner by it. Return the log-likelihood ratio of that against no change.

    In each well that lacks the top, the interval between the picks either side is compared with the same
    interval in the nearest well that has all three.
    """
    depth = pattern.depth
    having = np.flatnonzero(pattern.picked[:, top])
    gaps = np.flatnonzero(pattern.lacking[:, top] & bracketed(pattern.picked)[:, top])
    observed, if_absent, compared = [], [], set()
    for well in gaps[:: len(gaps) // MOST_COMPARED + 1]:
        above = np.flatnonzero(pattern.picked[well, :top])[-1]
        below = top + np.flatnonzero(pattern.picked[well, top:])[0]
        others = having[depth[having, below] > depth[having, above]]
        if len(others):
            distance = np.hypot(*(pattern.places[others] - pattern.places[well]).T)
            other = others[np.nan_to_num(distance, nan=np.inf).argmin()]
            interval = depth[other, below] - depth[other, above]
            zone = np.nanmin(depth[other, top + 1 :]) - depth[other, top]
            observed.append(_log_ratio(depth[well, below] - depth[well, above], interval))
            if_absent.append(_log_ratio(interval - zone, interval))
            compared.add(other)
    if not observed:
        return 0.0
    change, expected = np.median(observed), np.median(if_absent)
    scatter = 1.48 * np.median(np.abs(np.array(observed) - change))
    variance = scatter**2 * (1 / len(observed) + 1 / len(compared)) + LEAST_THICKNESS_ERROR**2
    ratio = (change**2 - (change - expected) ** 2) / (2 * variance)
    largest = min(LARGEST_THINNING_SIGN, len(compared))  # one well's odd thickness must not decide for the field
    return float(np.clip(ratio, -largest, largest))


def _lateral_equivalent(pattern: _Pattern, top: int) -> float:
    """Return the log-odds that a top takes the place of another: the two lie side by side, and never occur together."""
    having = pattern.picked[:, top]
    apart = ~pattern.picked[having].any(axis=0)
    picks_above = np.cumsum(pattern.picked[having], axis=1)
    beside = np.isin(picks_above - picks_above[:, [top]], (-1, 0))  # with no other pick between the two
    replaced = pattern.lacking[having] & beside & apart
    # It is no surprise that a well lacks a top which many others lack too.
    usually_lacking = _share(pattern.lacking.sum(axis=0), pattern.picked.sum(axis=0))
    surprise = -EQUIVALENT_GAIN * np.log(np.maximum(usually_lacking, RAREST_GAP))
    return float(min((replaced * surprise).sum(axis=0).max(), LARGEST_EQUIVALENT_SIGN))


def _thickness_variation(pattern: _Pattern) -> float:
    """Return the median of |log ratio| between a zone's thickness in one well and in the nearest: 0 for even layers."""
    placed = np.isfinite(pattern.places[:, 0])
    if placed.sum() <= NEIGHBOURS:
        return 0.0
    zones = np.diff(pattern.depth[placed], axis=1)
    zones[~(zones > 0)] = np.nan
    changes = np.abs(np.log(zones / zones[_nearest_others(pattern.places[placed])[:, 0]]))
    return float(np.nanmedian(changes)) if np.isfinite(changes).any() else 0.0


def _incomplete(pattern: _Pattern, carried: Array) -> Array:
    """Mark the wells that lack many tops: those that most of their neighbours have, and those still being picked."""
    being_picked = ~carried & (pattern.picked.sum(axis=0) > NEW_TOP_WELLS)
    expected = being_picked | (carried & (pattern.picked_around > pattern.lacking_around))
    missed = (expected & pattern.lacking).sum(axis=1)
    return np.asarray((missed >= INCOMPLETE_COUNT) & (_share(missed, pattern.picked.sum(axis=1)) >= INCOMPLETE_SHARE))


def _nearest_others(places: Array) -> Array:
    """Return the rows of the ``NEIGHBOURS`` nearest other places to each."""
    _, found = KDTree(places).query(places, NEIGHBOURS + 1)
    own_last = np.argsort(found == np.arange(len(places))[:, None], axis=1, kind="stable")  # wells may share a place
    return np.take_along_axis(found, own_last[:, :NEIGHBOURS], axis=1)


def _share(these: Array, others: Array) -> Array:
    return np.asarray(these / np.maximum(these + others, 1))


def _log_ratio(thickness: float, interval: float) -> float:
    return float(np.log(max(thickness / interval, 0.05)))


def _report(picks: PickMatrix, picked: Array, unknown: Array, absent: Array) -> None:
    for top, node in enumerate(picks.nodes):
        has = f"{' and '.join(node)} is picked in {counted(picked[:, top].sum(), 'well')}"
        if count := unknown[:, top].sum():
            remedy = "if it is not there, mark it absent or call those wells finished"
            message = f"{has}, and taken as not yet picked in {count:,} more; {remedy}"
            notify(Finding("top not yet picked", message, "note"))
        if count := absent[:, top].sum():
            message = f"{has}, and taken as absent from {count:,} more whose tops look complete"
            notify(Finding("top taken as absent", message, "note"))
