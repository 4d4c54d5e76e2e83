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


@dataclass(frozen=True, eq=False)
class Tops:
    """One well's known tops, as arrays in stratigraphic order.

    ``depth`` is vertical depth in metres: NaN for a top that is not picked, or is out of order.
    """

    md: Array
    depth: Array
    absent: Array

    @classmethod
    def of(cls, well: Well, known: Known, order: Sequence[str]) -> "Tops":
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
    rows = np.diff(logs, append=logs[:, -1:]).take(above, axis=1)
    rows *= share
    rows += logs.take(above, axis=1)
    if stepped is not None:
        rows[stepped] = logs[stepped].take(above + (share > 0.5))
    return rows


def usual_thicknesses(wells: Sequence[Tops]) -> Array:
    """Return each zone's median thickness, weighted by the share of wells that have its top."""
    thickness = pd.DataFrame([tops.bases() - tops.depth for tops in wells])
    return np.asarray((thickness.median() * thickness.notna().mean()).fillna(0))


def cut_zones(tops: Tops, grid: WellGrid, curves: int, usual: Array) -> tuple[Array, Array, Array]:
    """Return the number, first sample and length in samples of each zone that is whole in a well's log.

    A zone runs to the next picked top; the deepest in the order, to the end of the log. Where tops
    between are not picked and could hide much of the thickness, the zone's base is unknown.
    """
    base = tops.bases()
    base[-1] = grid.depth[-1] + grid.step
    picked = np.flatnonzero(np.isfinite(tops.depth))
    unpicked = np.cumsum(np.where(np.isnan(tops.depth) & ~tops.absent, usual, 0))
    hidden = np.diff(unpicked[picked], append=unpicked[-1])
    first, samples = grid.cell(tops.depth[picked]), (base - tops.depth)[picked] / grid.step
    whole = (samples > 0.5) & (first >= -1) & (first + samples <= len(grid) + 1)
    whole &= hidden <= 0.5 * samples * grid.step
    whole[whole] = logged_share(grid, curves, first[whole], samples[whole]) >= 0.5
    return picked[whole], first[whole], samples[whole]


def logged_share(grid: WellGrid, curves: int, first: Array, samples: Array) -> Array:
    """Return how much of each piece has a value in any of the leading ``curves`` features."""
    logged = np.append(0, np.cumsum(np.isfinite(grid.logs[:curves]).any(axis=0)))
    ends = np.interp([first, first + samples], np.arange(len(logged)), logged)
    return np.asarray((ends[1] - ends[0]) / samples)
