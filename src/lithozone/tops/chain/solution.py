"""One well's evidence, and its picks once the user's own tops are taken into account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lithozone.correlation.well_grid import SLICES, WellGrid
from lithozone.model import Array, Finding, Well
from lithozone.model.stratigraphy import in_order
from lithozone.tops.picks import Known, Pick, Status

from .decoding import LEFT_OUT, choose_cells, likeliest_bed, median_near, quantiles, second_mode
from .framework import Framework
from .fusion import mixed_posterior
from .pick_matrix import by_node
from .slices import cell_of, sharpened, slice_of
from .states import ABOVE_LOG, ABSENT, BELOW_LOG, IMPOSSIBLE, IN_LOG

OFF_STRUCTURE_NOTED = 1.0  # log-odds
REFINED_WITHIN = 3 * SLICES // 2  # slices of the chosen cell's centre
WORTH_SUGGESTING = 0.05  # the probability from which a top that is left out is given its likeliest depth
GAP_REACH = 2  # cells either side of a pick; with no curve in any of them, the pick says so


class Supporter(NamedTuple):
    """An interpreted well behind a pick, its own pick in metres, and its share of the correlation."""

    well: str
    md: float
    share: float


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the logs and the other wells say about a well's tops. ``grid`` is None without usable curves.

    ``states``, ``pairs`` and ``links`` are as ``mixed_posterior`` takes them, and ``slice_scores`` is each top's
    log-score by slice of a cell. ``remote`` is set for a well that is far from all the interpreted ones.
    """

    well: Well
    grid: WellGrid | None = None
    states: Array = field(default_factory=lambda: np.empty(0))
    pairs: Array = field(default_factory=lambda: np.empty(0))
    links: Array = field(default_factory=lambda: np.empty(0))
    slice_scores: Array = field(default_factory=lambda: np.empty(0))
    support: Mapping[str, Sequence[Supporter]] = field(default_factory=dict)
    remote: Finding | None = None


@dataclass(frozen=True, eq=False)
class Solution:
    """A well's picks, in metres, and each top's probability of lying in the cell around each ``md``."""

    picks: list[Pick]
    md: Array
    posterior: Mapping[str, Array]


def solve_well(framework: Framework, evidence: Evidence, known: Known, tail: float) -> Solution:
    """Pick a well's tops around its known ones. Each range leaves out ``tail`` of the posterior on either side."""
    well, grid, nodes = evidence.well, evidence.grid, framework.nodes
    picks = {top: _own_pick(well.name, top, known[top]) for node in nodes for top in node if top in known}
    if grid is None:
        reason = "no log" if not well.has_log else f"none of the curves {', '.join(framework.curves)}"
        listed = [picks.get(top, Pick(well.name, top, "no_data", notes=reason)) for node in nodes for top in node]
        return Solution(listed, np.empty(0), {})

    fixed_md, absent = by_node(nodes, known)
    fixed_md[~in_order(fixed_md)] = np.nan  # a pick that contradicts the order stands, but cannot constrain the rest
    fixed_cell = np.where(np.isnan(fixed_md), np.nan, grid.cell(well.tvd(np.nan_to_num(fixed_md))))
    states = _held_to(evidence.states, fixed_cell, absent)
    posterior, off_structure = mixed_posterior(states, evidence.pairs, evidence.links)
    in_log = posterior[:, IN_LOG]
    chosen = choose_cells(in_log)
    by_slice = sharpened(in_log, evidence.slice_scores)

    notes = []
    if off_structure > OFF_STRUCTURE_NOTED:
        notes.append("far off the neighbours' structure: a fault, or a wrong datum")
    if evidence.remote:
        notes.append("far from all the interpreted wells")
    if grid.turned_at is not None:
        notes.append("the hole turns horizontal, and is not picked below that")

    # Each pick must lie between the nearest tops above and below it that already have a depth.
    shallowest = np.fmax.accumulate(np.nan_to_num(fixed_md, nan=-np.inf))
    deepest = np.fmin.accumulate(np.nan_to_num(fixed_md, nan=np.inf)[::-1])[::-1]
    statuses = _statuses_if_left_out(posterior, chosen)
    for number, (node, status) in enumerate(zip(nodes, statuses, strict=True)):
        pick = Pick(well.name, node[0], status, probability=float(in_log[number].sum()), notes="; ".join(notes))
        if chosen[number] != LEFT_OUT:
            best = chosen[number]
            if not framework.round_picks:
                best = cell_of(median_near(by_slice[number], slice_of(best), REFINED_WITHIN))
            low, high = cell_of(quantiles(by_slice[number], np.array([tail, 1 - tail])))
            pick = _placed(pick, grid, in_log[number], (low, best, high), (shallowest[number], deepest[number]))
            shallowest = np.maximum(shallowest, pick.md)
        elif pick.probability >= WORTH_SUGGESTING:
            cell, around = likeliest_bed(in_log[number])
            pick = replace(pick, md_alternative=float(grid.md[cell]), alternative_probability=around)
        picks = {top: replace(pick, top=top) for top in node} | picks
    by_top = {top: in_log[number] for number, node in enumerate(nodes) for top in node}
    return Solution([picks[top] for top in by_top], grid.md, by_top)


def _statuses_if_left_out(posterior: Array, chosen: Array) -> list[Status]:
    """Return why each top would have no depth.

    A top is absent only where the log would have shown it. One that would lie beyond the log may or may not be
    there, and so may every top past it.
    """
    in_log = posterior[:, IN_LOG].sum(axis=1)
    above, below = posterior[:, ABOVE_LOG], posterior[:, BELOW_LOG]
    left_out = chosen == LEFT_OUT
    before_first_pick = np.minimum.accumulate(left_out)
    after_last_pick = np.minimum.accumulate(left_out[::-1])[::-1]
    is_below = np.maximum.accumulate(after_last_pick & (below > np.maximum(in_log, above)))
    is_above = np.maximum.accumulate((before_first_pick & (above > np.maximum(in_log, below)))[::-1])[::-1]
    return [
        "below_log" if under else "above_log" if over else "absent"
        for under, over in zip(is_below, is_above, strict=True)
    ]


def _own_pick(well: str, top: str, md: float | None) -> Pick:
    if md is None:
        return Pick(well, top, "absent", probability=0.0, origin="person")
    return Pick(well, top, "given", md, md, md, 1.0, origin="person")


def _held_to(states: Array, cell: Array, absent: Array) -> Array:
    """Return both hypotheses' scores with every state but one ruled out for each known top."""
    scores = states.astype(float)
    below_log = scores.shape[2] + BELOW_LOG
    for top in np.flatnonzero(np.isfinite(cell) | absent):
        state = ABSENT if absent[top] else int(np.clip(np.rint(cell[top]) + IN_LOG.start, ABOVE_LOG, below_log))
        scores[:, top] = IMPOSSIBLE
        scores[:, top, state] = 0
    return scores


def _placed(pick: Pick, grid: WellGrid, posterior: Array, cells: Sequence[float], bounds: tuple[float, float]) -> Pick:
    """Return the pick with its range and any second mode, kept within ``bounds``. ``cells`` is low, best, high."""
    low, best, high = np.interp(cells, np.arange(len(grid)), grid.md).tolist()
    best = float(np.clip(best, *bounds))
    pick = replace(pick, status="picked", md=best, md_low=min(low, best), md_high=float(np.clip(high, best, bounds[1])))
    cell = round(cells[1])
    if (other := second_mode(posterior / posterior.sum(), cell)) is not None:
        pick = replace(pick, md_alternative=float(grid.md[other[0]]), alternative_probability=other[1])
    if np.isnan(grid.logs[:, max(cell - GAP_REACH, 0) : cell + GAP_REACH + 1]).all():
        pick = replace(pick, notes="; ".join(filter(None, [pick.notes, "no curve at this depth"])))
    return pick
