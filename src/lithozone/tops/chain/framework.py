"""Turning a field's interpreted wells into the fixed frame that the picker works in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from lithozone.correlation.well_grid import WellGrid, choose_curves, to_grid
from lithozone.learning.splits import families
from lithozone.model import Array, Field, InputError, Well
from lithozone.model.stratigraphy import in_order
from lithozone.runtime.parallel import spread
from lithozone.tops.picks import Known, known_tops

from .evidence.bed_edges import SCORES, TAPER, edges_at
from .references import NOBODY, References, pack_logs, usual_span

MOST_TOPS = 300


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
    """

    nodes: tuple[tuple[str, ...], ...]
    curves: tuple[str, ...]
    centre: Array
    scale: Array
    step: float
    has_datums: bool
    wells: tuple[str, ...]
    references: References

    def column(self, well: Well) -> WellGrid | None:
        """Return a well on the grid, with standardised curves and its structural level."""
        column = to_grid(well, self.curves, self.step)
        if column is None:
            return None
        logs = np.clip((column.logs - self.centre[:, None]) / self.scale[:, None], -6, 6).astype(np.float32)
        level = column.position[:, 2] if self.has_datums else column.depth
        detail = column.detail / self.scale[:, None, None].astype(np.float32)
        return replace(column, logs=logs, detail=detail, position=np.column_stack([column.position[:, :2], level]))

    @cached_property
    def round_picks(self) -> bool:
        """Whether the interpreter favours round depths, which are the cells' own, as when picking on paper."""
        cells = self.references.cell[np.isfinite(self.references.cell)]
        return bool(cells.size and np.mean(np.abs(cells - np.rint(cells)) < 0.01) > 0.3)

    def family(self, well: str) -> int:
        return int(self.references.family[self.wells.index(well)]) if well in self.wells else NOBODY

    def by_node(self, known: Known) -> tuple[Array, Array]:
        """Return a well's known tops as each node's measured depth, and whether it is marked absent."""
        return _by_node(self.nodes, known)


def build_framework(field: Field, curves: Sequence[str] | None, step: float | None) -> Framework:
    """Take the order of tops, the curves, the scales and the references from a field's interpreted wells."""
    order, known = field.stratigraphy.order, known_tops(field)
    if not order:
        raise InputError(f"{field.name} has no tops to learn from; add a tops.csv with the columns well, top and md")
    if len(order) > MOST_TOPS:
        raise InputError(f"{field.name} has {len(order)} different tops, past the limit of {MOST_TOPS}; keep fewer")
    wells = [well for well in field.wells.values() if any(md is not None for md in known.get(well.name, {}).values())]
    logged = [well for well in wells if well.has_log]
    if not logged:
        raise InputError("no well has both tops and a log; `lithozone check` shows how their names were matched")

    nodes = _merge_coincident(order, [known[well.name] for well in wells])
    md, marked = map(np.array, zip(*(_by_node(nodes, known[well.name]) for well in wells), strict=True))
    depth = np.array([_finite(row, well.tvd) for well, row in zip(wells, md, strict=True)])
    depth[~np.array([in_order(row) for row in depth])] = np.nan
    md[np.isnan(depth)] = np.nan
    position = np.array([_finite(row, well.position) for well, row in zip(wells, md, strict=True)])
    has_datums = bool(np.isfinite(position[..., 2]).any(axis=1).mean() >= 0.5)
    if not has_datums:
        position[..., 2] = depth
    picked = np.isfinite(depth)
    bracketed = np.maximum.accumulate(picked, axis=1) & np.maximum.accumulate(picked[:, ::-1], axis=1)[:, ::-1]

    chosen = choose_curves(logged, curves)
    step = step or _cell_size(depth, float(np.median([well.step for well in logged])))
    margin = max(usual_span(depth) / 2, 64 * step)
    cut = partial(_around_picks, chosen, step, margin)
    logs, cell, edges = zip(*spread(cut, zip(wells, depth, strict=True), "Gridding logs"), strict=True)
    if not any(log.size for log in logs):
        raise InputError("no interpreted well has a log near its tops; check that tops and logs share a depth unit")
    centre, scale = _standardisation(logs)
    packed = pack_logs([np.clip((log - centre[:, None]) / scale[:, None], -6, 6) for log in logs])
    family = families(field.wells.values())
    numbers = np.array([family[well.name] for well in wells])
    absent = marked | (bracketed & ~picked)
    shapes = np.array([np.clip(well / scale[:, None], -6, 6).astype(np.float16) for well in edges])
    references = References(numbers, depth, md, position, absent, *packed, np.array(cell), shapes)
    return Framework(nodes, chosen, centre, scale, step, has_datums, tuple(well.name for well in wells), references)


def _by_node(nodes: Sequence[Sequence[str]], known: Known) -> tuple[Array, Array]:
    md = [next((known[top] for top in node if known.get(top) is not None), None) for node in nodes]
    marked = [depth is None and all(top in known for top in node) for node, depth in zip(nodes, md, strict=True)]
    return np.array(md, dtype=float), np.array(marked)


def _finite(md: Array, lookup: Callable[[Array], Array]) -> Array:
    found = lookup(np.nan_to_num(md))
    found[np.isnan(md)] = np.nan
    return np.asarray(found)


def _merge_coincident(order: Sequence[str], wells: Sequence[Known]) -> tuple[tuple[str, ...], ...]:
    """Join neighbouring tops that are at one depth wherever both are picked, and nearly always picked together."""
    md = np.array([[known.get(top) for top in order] for known in wells], dtype=float).T
    nodes = [[order[0]]]
    for top, upper, lower in zip(order[1:], md[:-1], md[1:], strict=True):
        both = np.isfinite(upper + lower)
        together = both.sum() >= max(5, 0.9 * (np.isfinite(upper) | np.isfinite(lower)).sum())
        if together and np.allclose(upper[both], lower[both], rtol=0, atol=1e-3):
            nodes[-1].append(top)
        else:
            nodes.append([top])
    return tuple(tuple(node) for node in nodes)


def _cell_size(depth: Array, sampling: float) -> float:
    """Return a power of two metres that resolves the thin zones, yet keeps the picked interval to a few hundred cells.

    Powers of two put cells on the round depths that people pick at.
    """
    span = usual_span(depth)
    zones = np.concatenate([np.diff(row[np.isfinite(row)]) for row in depth])
    thinnest, thin = np.quantile(zones[zones > 0] if (zones > 0).any() else span, [0.1, 0.25])
    # Under a thick overburden a few reservoir zones are all that is thin, and they matter most.
    wanted = min(span / 400, thin / 8, max(thinnest / 8, 1.0))
    return float(2 ** np.round(np.log2(max(wanted, span / 2000, 1.4 * sampling))))


def _around_picks(curves: Sequence[str], step: float, margin: float, item: tuple[Well, Array]) -> tuple[Array, ...]:
    """Return a well's part of ``References.logs``, ``cell`` and ``edges``, before the curves are standardised."""
    well, depth = item
    if (column := to_grid(well, curves, step)) is not None:
        first, last = column.cell(np.array([np.nanmin(depth), np.nanmax(depth)]))
        if len(stretch := column.cut(int(first - margin / step), int(last + margin / step) + 1)) >= 4:
            return stretch.logs.copy(), stretch.cell(depth), edges_at(stretch, stretch.cell(depth))
    flat = np.zeros((len(depth), len(SCORES), len(curves), len(TAPER)), dtype=np.float32)
    return np.empty((len(curves), 0), dtype=np.float32), np.full(len(depth), np.nan), flat


def _standardisation(logs: Sequence[Array]) -> tuple[Array, Array]:
    rows = [row[np.isfinite(row)] for row in np.concatenate(logs[:: max(1, len(logs) // 2000)], axis=1)]
    low, centre, high = np.array([np.quantile(row, [0.1, 0.5, 0.9]) if row.size else [-1, 0, 1] for row in rows]).T
    return centre, np.where(high > low, (high - low) / 2.56, 1.0)
