"""Stretches of log as images, and the interpreted zones that serve as examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array, Well
from lithozone.model.stratigraphy import in_order
from lithozone.tops.picks import Known

from .network import ROWS

LEAST_LOGGED = 0.5  # the share of a zone or window that must have a log
MOST_HIDDEN = 0.5  # the share of a zone that may really belong to zones whose tops were not picked


@dataclass(frozen=True, eq=False)
class WellTops:
    """One well's known tops, as arrays in stratigraphic order.

    ``depth`` is vertical depth in metres: NaN for a top that is not picked, or is out of order.
    """

    md: Array
    depth: Array
    absent: Array

    @classmethod
    def of(cls, well: Well, known: Known, order: Sequence[str]) -> "WellTops":
        md = np.array([known.get(top) for top in order], dtype=float)
        md[~in_order(md)] = np.nan
        depth = np.where(np.isnan(md), np.nan, well.tvd(np.nan_to_num(md)))
        return cls(md, depth, np.array([top in known and known[top] is None for top in order]))

    def interval(self, grid: WellGrid) -> slice:
        """Return the samples from the first top in the order to the last; the log's end stands in for either."""
        first, last = np.clip(np.round(grid.cell(self.depth[[0, -1]])), 0, len(grid))
        start, stop = int(np.nan_to_num(first)), int(np.nan_to_num(last, nan=len(grid)))
        return slice(start, stop) if stop > start + 1 else slice(None)

    def bases(self) -> Array:
        """Return the vertical depth of the next picked top below each picked top, else NaN."""
        picked = np.flatnonzero(np.isfinite(self.depth))
        below = np.full(len(self.depth), np.nan)
        below[picked[:-1]] = self.depth[picked[1:]]
        return below


def profiles(logs: Array, first: Array, samples: Array, stepped: int | None = None) -> Array:
    """Stretch or squeeze pieces of ``(features, samples)`` logs to ``(features, 64, pieces)``.

    A piece starts at sample ``first`` and is ``samples`` long; both may be fractional. The feature
    numbered ``stepped`` holds classes, so it takes the nearest sample instead of a blend of two.
    """
    at = np.clip(first + np.linspace(0, 1, ROWS)[:, None] * np.maximum(samples - 1, 0), 0, logs.shape[1] - 1)
    above = at.astype(np.intp)
    share = (at - above).astype(np.float32)
    # Linear interpolation, in place: logs[above] + share * (logs[above + 1] - logs[above]).
    rows = np.diff(logs, append=logs[:, -1:]).take(above, axis=1)
    rows *= share
    rows += logs.take(above, axis=1)
    if stepped is not None:
        rows[stepped] = logs[stepped].take(above + (share > 0.5))
    return rows


def usual_thicknesses(wells: Sequence[WellTops]) -> Array:
    """Return each zone's median thickness, weighted by the share of wells that have its top."""
    thickness = pd.DataFrame([tops.bases() - tops.depth for tops in wells])
    return np.asarray((thickness.median() * thickness.notna().mean()).fillna(0))


def cut_zones(tops: WellTops, grid: WellGrid, curves: int, usual: Array) -> tuple[Array, Array, Array]:
    """Return the number, first sample and length in samples of each zone that is whole in a well's log.

    A zone runs to the next picked top; the deepest in the order, to the end of the log. Where tops
    between are not picked and could hide much of the thickness, the zone's base is unknown.
    """
    base = tops.bases()
    base[-1] = grid.depth[-1] + grid.step
    picked = np.flatnonzero(np.isfinite(tops.depth))
    first = grid.cell(tops.depth[picked])
    samples = (base - tops.depth)[picked] / grid.step

    # The usual thickness of the unpicked zones between each picked top and the next.
    unpicked_so_far = np.cumsum(np.where(np.isnan(tops.depth) & ~tops.absent, usual, 0))
    hidden = np.diff(unpicked_so_far[picked], append=unpicked_so_far[-1])

    has_a_sample = samples > 0.5
    inside_log = (first >= -1) & (first + samples <= len(grid) + 1)  # to within a sample
    whole = has_a_sample & inside_log & (hidden <= MOST_HIDDEN * samples * grid.step)
    whole[whole] = logged_share(grid, curves, first[whole], samples[whole]) >= LEAST_LOGGED
    return picked[whole], first[whole], samples[whole]


def logged_share(grid: WellGrid, curves: int, first: Array, samples: Array) -> Array:
    """Return how much of each piece has a value in any of the leading ``curves`` features."""
    logged = np.append(0, np.cumsum(np.isfinite(grid.logs[:curves]).any(axis=0)))
    ends = np.interp([first, first + samples], np.arange(len(logged)), logged)
    return np.asarray((ends[1] - ends[0]) / samples)
