"""Turning a field's interpreted wells into the fixed frame that the picker works in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from lithozone.correlation.well_grid import WellGrid, to_grid
from lithozone.learning.scaling import robust_scale
from lithozone.learning.splits import families
from lithozone.logs.curve_choice import choose_curves
from lithozone.model import Array, Field, InputError, MissingData, Well
from lithozone.runtime.parallel import spread
from lithozone.tops.base import picked_wells
from lithozone.tops.picks import bracketed, known_tops

from .evidence.bed_edges import SCALES, TAPER, edges_at
from .pick_matrix import Nodes, pick_matrix
from .references import NOBODY, References, pack_logs, usual_span
from .unpicked import unknown_tops

MOST_TOPS = 300
FEWEST_CELLS = 4  # of log that can be compared with anything
LEAST_MARGIN = 64  # cells of log kept above a well's first pick and below its last
LARGEST_VALUE = 6  # of a standardised curve, either way
SCALING_WELLS = 2000  # a sample that is plenty to standardise by
ROUND_SHARE = 0.3  # of picks on a cell's centre, past which the interpreter is taken to favour round depths

CELLS_IN_INTERVAL, MOST_CELLS_IN_INTERVAL = 400, 2000
CELLS_IN_THIN_ZONE = 8
FINEST_FOR_THINNEST = 1.0  # metres; the thinnest tenth of the zones refine the cells no further
SAMPLES_IN_CELL = 1.4  # at least


@dataclass(frozen=True, eq=False)
class Framework:
    """The tops, curves, grid and interpreted wells of a trained picker.

    Attributes
    ----------
    nodes
        The tops in order. Tops that always coincide share a node, and are one "top" in every array.
    centre, scale
        What standardises each curve.
    step
        The cell size, in metres.
    has_datums
        Whether structural level is TVDSS. In a field with few datums it is vertical depth.
    wells
        The name of each row of ``references``.
    crs
        The map that the references' positions are on, where it is known.
    """

    nodes: Nodes
    curves: tuple[str, ...]
    centre: Array
    scale: Array
    step: float
    has_datums: bool
    wells: tuple[str, ...]
    references: References
    crs: str | None

    def grid(self, well: Well) -> WellGrid | None:
        """Return a well on the grid, with standardised curves and its structural level."""
        grid = to_grid(well, self.curves, self.step)
        if grid is None:
            return None
        logs = _standardised(grid.logs, self.centre, self.scale).astype(np.float32)
        detail = grid.detail / self.scale[:, None, None].astype(np.float32)
        level = grid.position[:, 2] if self.has_datums else grid.depth
        return replace(grid, logs=logs, detail=detail, position=np.column_stack([grid.position[:, :2], level]))

    @cached_property
    def round_picks(self) -> bool:
        """Whether the interpreter favours round depths, which are the cells' own, as when picking on paper."""
        cells = self.references.cell[np.isfinite(self.references.cell)]
        return bool(cells.size and np.mean(np.abs(cells - np.rint(cells)) < 0.01) > ROUND_SHARE)

    def family(self, well: str) -> int:
        return int(self.references.family[self.wells.index(well)]) if well in self.wells else NOBODY


class _Excerpt(NamedTuple):
    """One well's part of ``References.logs``, ``cell`` and ``edges``, before the curves are standardised."""

    logs: Array
    cell: Array
    edges: Array


def build_framework(field: Field, curves: Sequence[str] | None, step: float | None) -> Framework:
    """Take the order of tops, the curves, the scales and the references from a field's interpreted wells."""
    wells, known, order = picked_wells(field), known_tops(field), field.stratigraphy.order
    if len(order) > MOST_TOPS:
        raise InputError(f"{field.name} has {len(order)} different tops, past the limit of {MOST_TOPS}; keep fewer")
    logged = [well for well in wells if well.has_log]
    picks = pick_matrix(order, wells, [known[well.name] for well in wells])
    chosen = choose_curves(logged, curves)
    unknown = unknown_tops(picks, wells)
    span = usual_span(picks.depth, unknown)
    step = step or _cell_size(picks.depth, unknown, span, float(np.median([well.step for well in logged])))

    items = zip(wells, picks.depth, _kept_intervals(picks.depth, unknown, span, step), strict=True)
    excerpts = list(spread(partial(_excerpt, chosen, step), items, "Gridding logs"))
    if not any(excerpt.logs.size for excerpt in excerpts):
        raise MissingData("no interpreted well has a log near its tops; check that tops and logs share a depth unit")
    centre, scale = _standardisation([excerpt.logs for excerpt in excerpts])
    logs, offsets = pack_logs([_standardised(excerpt.logs, centre, scale) for excerpt in excerpts])

    picked = np.isfinite(picks.depth)
    family = families(field.wells.values())
    references = References(
        family=np.array([family[well.name] for well in wells]),
        depth=picks.depth,
        md=picks.md,
        position=picks.position,
        absent=picks.marked_absent | (bracketed(picked) & ~picked & ~unknown),
        unknown=unknown,
        logs=logs,
        offsets=offsets,
        cell=np.array([excerpt.cell for excerpt in excerpts]),
        edges=np.array([_standardised(excerpt.edges, 0 * centre, scale).astype(np.float16) for excerpt in excerpts]),
    )
    names = tuple(well.name for well in wells)
    return Framework(picks.nodes, chosen, centre, scale, step, picks.has_datums, names, references, field.crs)


def _cell_size(depth: Array, unknown: Array, span: float, sampling: float) -> float:
    """Return a power of two metres that resolves the thin zones, yet keeps the picked interval to a few hundred cells.

    Powers of two put cells on the round depths that people pick at.
    """
    # An unknown top stays in as NaN, so that two zones are not taken for one.
    zones = np.concatenate([np.diff(row[np.isfinite(row) | gaps]) for row, gaps in zip(depth, unknown, strict=True)])
    thinnest, thin = np.quantile(zones[zones > 0] if (zones > 0).any() else span, [0.1, 0.25])
    # Under a thick overburden a few reservoir zones are all that is thin, and they matter most.
    for_reservoir = max(thinnest / CELLS_IN_THIN_ZONE, FINEST_FOR_THINNEST)
    wanted = min(span / CELLS_IN_INTERVAL, thin / CELLS_IN_THIN_ZONE, for_reservoir)
    finest = max(span / MOST_CELLS_IN_INTERVAL, SAMPLES_IN_CELL * sampling)
    return float(2 ** np.round(np.log2(max(wanted, finest))))


def _kept_intervals(depth: Array, unknown: Array, span: float, step: float) -> Array:
    """Return the top and base of the log to keep of each well: around its picks, and where its unknown tops may be."""
    margin = max(span / 2, LEAST_MARGIN * step)
    first, last = np.nanmin(depth, axis=1), np.nanmax(depth, axis=1)
    picked = np.isfinite(depth)
    unknown_above = (unknown & (np.cumsum(picked, axis=1) == 0)).any(axis=1)
    unknown_below = (unknown[:, ::-1] & (np.cumsum(picked[:, ::-1], axis=1) == 0)).any(axis=1)
    top = np.where(unknown_above, np.minimum(first, last - span), first)
    base = np.where(unknown_below, np.maximum(last, first + span), last)
    return np.column_stack([top - margin, base + margin])


def _excerpt(curves: Sequence[str], step: float, item: tuple[Well, Array, Array]) -> _Excerpt:
    well, depth, kept = item
    if (grid := to_grid(well, curves, step)) is not None:
        first, last = grid.cell(kept)
        stretch = grid.cut(int(first), int(last) + 1)
        if len(stretch) >= FEWEST_CELLS:
            cell = stretch.cell(depth)
            return _Excerpt(stretch.logs.copy(), cell, edges_at(stretch, cell))
    no_logs = np.empty((len(curves), 0), dtype=np.float32)
    no_edges = np.zeros((len(depth), SCALES, len(curves), len(TAPER)), dtype=np.float32)
    return _Excerpt(no_logs, np.full(len(depth), np.nan), no_edges)


def _standardisation(logs: Sequence[Array]) -> tuple[Array, Array]:
    curves = np.concatenate(logs[:: max(1, len(logs) // SCALING_WELLS)], axis=1)
    centre, scale = np.array([robust_scale(values) for values in curves]).T
    return centre, scale


def _standardised(logs: Array, centre: Array, scale: Array) -> Array:
    """Standardise logs whose last two axes are curves and depth."""
    return np.asarray(np.clip((logs - centre[:, None]) / scale[:, None], -LARGEST_VALUE, LARGEST_VALUE))
