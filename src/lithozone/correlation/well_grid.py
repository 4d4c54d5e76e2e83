"""A well as the picker sees it: conditioned curves on an even grid of vertical depth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lithozone.logs.curve_choice import conditioned
from lithozone.model import Array, Well

STEEPEST = 80.0  # degrees from vertical; past it, measured depth no longer crosses the beds in order
SLICES = 4  # to a cell, for placing a top within it


@dataclass(frozen=True, eq=False)
class WellGrid:
    """A well's curves averaged over cells of vertical depth.

    Attributes
    ----------
    depth, md
        Vertical and measured depth of each cell's centre, in metres.
    logs
        ``(curves, cells)``, NaN in gaps.
    detail
        The same over each cell's slices, ``(curves, cells, SLICES)``.
    position
        Easting, northing and TVDSS of each cell, NaN where unknown.
    turned_at
        The measured depth where the hole turns horizontal and the column ends, if it does.
    """

    depth: Array
    md: Array
    logs: Array
    detail: Array
    position: Array
    step: float
    turned_at: float | None = None

    def __len__(self) -> int:
        return len(self.depth)

    def cut(self, first: int, last: int) -> "WellGrid":
        """Return the cells from ``first`` up to but not including ``last``, as far as they exist."""
        cells = slice(max(first, 0), max(last, 0))
        parts = {name: getattr(self, name)[cells] for name in ("depth", "md", "position")}
        return replace(self, logs=self.logs[:, cells], detail=self.detail[:, cells], **parts)

    def cell(self, depth: Array) -> Array:
        """Return vertical depths as fractional cell numbers."""
        return np.asarray((depth - self.depth[0]) / self.step)

    def md_at(self, depth: Array) -> Array:
        """Return the measured depth at vertical depths, taking the hole as vertical beyond the column."""
        return np.asarray(depth + np.interp(depth, self.depth, self.md - self.depth))


def descending_length(well: Well) -> int:
    """Return how many log samples lie above the point where the hole turns horizontal or climbs."""
    if well.trajectory is None:
        return len(well.md)
    stations = np.append(np.arange(well.md[0], well.md[-1] - 5, 10.0), well.md[-1])
    flat = np.flatnonzero(np.diff(well.tvd(stations)) < np.cos(np.radians(STEEPEST)) * np.diff(stations))
    return int(np.searchsorted(well.md, stations[flat[0]])) if flat.size else len(well.md)


def to_grid(well: Well, curves: Sequence[str], step: float) -> WellGrid | None:
    """Grid a well's curves, trimmed to where it has any of them. None if it has none."""
    count = descending_length(well) if well.has_log else 0
    if count < 2:
        return None
    md, vertical = well.md[:count], well.tvd(well.md[:count])
    depth = np.arange(np.ceil(vertical[0] / step - 1e-6), np.floor(vertical[-1] / step + 1e-6) + 1) * step
    logs, detail = _cell_means(vertical, conditioned(well, curves)[:, :count], depth, step)
    logged = np.flatnonzero(np.isfinite(logs).any(axis=0))
    if logged.size < 4:
        return None
    cell_md = np.interp(depth, vertical, md)
    turned_at = float(md[-1]) if count < len(well.md) else None
    column = WellGrid(depth, cell_md, logs, detail, well.position(cell_md), step, turned_at)
    return column.cut(logged[0], logged[-1] + 1)


def _cell_means(sampled: Array, logs: Array, centres: Array, step: float) -> tuple[Array, Array]:
    """Average samples over cells and their slices, each standing for its own thickness so that gaps stay gaps."""
    spacing = np.diff(sampled)
    edges = np.concatenate([[sampled[0] - spacing[0] / 2], sampled[1:] - spacing / 2, [sampled[-1] + spacing[-1] / 2]])
    thickness = np.diff(edges)
    counted = np.isfinite(logs) * np.where(thickness > 10 * np.median(spacing), 0, thickness)
    bounds = centres[:1].sum() + step * (np.arange(len(centres) * SLICES + 1) / SLICES - 0.5)

    def per_slice(amounts: Array) -> Array:
        sums = [np.diff(np.interp(bounds, edges, np.append(0, np.cumsum(row)))) for row in amounts]
        return np.reshape(sums, (len(logs), len(centres), SLICES))

    def mean(total: Array, weight: Array, size: float) -> Array:
        return np.where(weight > 0.3 * size, total / np.maximum(weight, 1e-9), np.nan).astype(np.float32)

    total, weight = per_slice(np.nan_to_num(logs) * counted), per_slice(counted)
    return mean(total.sum(axis=2), weight.sum(axis=2), step), mean(total, weight, step / SLICES)
