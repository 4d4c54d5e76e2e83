"""One well's evidence, and its picks once the user's own tops are taken into account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from lithozone.correlation.well_grid import SLICES, WellGrid
from lithozone.model import Array, Well
from lithozone.model.stratigraphy import in_order
from lithozone.tops.picks import Known, Pick, Status

from .decoding import choose_cells, median_near, quantiles
from .evidence.bed_edges import cell_of, sharpened, slice_of
from .forward_backward import IMPOSSIBLE
from .framework import Framework
from .fusion import mixed_chance

SECOND_MODE = 0.12  # the least chance at which another depth is worth reporting
APART = 8  # cells between two depths that count as different answers


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the logs and the other wells say about a well's tops. ``column`` is None without usable curves.

    ``edges`` is each top's log-score by slice of a cell.
    ``support`` lists for each top the interpreted wells behind it: name, their pick in metres, and weight.
    """

    well: Well
    column: WellGrid | None = None
    states: Array = field(default_factory=lambda: np.empty(0))
    pairs: Array = field(default_factory=lambda: np.empty(0))
    links: Array = field(default_factory=lambda: np.empty(0))
    edges: Array = field(default_factory=lambda: np.empty(0))
    support: Mapping[str, Sequence[tuple[str, float, float]]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Solution:
    """A well's picks, in metres, and each top's chance of lying in the cell around each ``md``."""

    picks: list[Pick]
    md: Array
    posterior: Mapping[str, Array]


def solve_well(framework: Framework, evidence: Evidence, known: Known, tail: float) -> Solution:
    """Pick a well's tops around its known ones. Each range leaves out ``tail`` of the posterior on either side."""
    well, column, nodes = evidence.well, evidence.column, framework.nodes
    picks = {top: _own_pick(well.name, top, known[top]) for node in nodes for top in node if top in known}
    if column is None:
        reason = "no log" if not well.has_log else f"none of the curves {', '.join(framework.curves)}"
        listed = [picks.get(top, Pick(well.name, top, "no_data", notes=reason)) for node in nodes for top in node]
        return Solution(listed, np.empty(0), {})

    locked, absent = framework.by_node(known)
    locked[~in_order(locked)] = np.nan  # a pick that contradicts the order stands, but cannot constrain the rest
    cell = column.cell(well.tvd(np.nan_to_num(locked))) + 0 * locked
    chance, adrift = mixed_chance(_locked(evidence.states, cell, absent), evidence.pairs, evidence.links)
    inside = chance[:, 1:-2]
    chosen, fine = choose_cells(inside), sharpened(inside, evidence.edges)
    ceiling = np.fmax.accumulate(np.nan_to_num(locked, nan=-np.inf))
    floor = np.fmin.accumulate(np.nan_to_num(locked, nan=np.inf)[::-1])[::-1]

    notes = ["far off the neighbours' structure: a fault, or a wrong datum"] * (adrift > 1)
    notes += ["the hole turns horizontal, and is not picked below that"] * (column.turned_at is not None)

    for number, node in enumerate(nodes):
        outcomes: tuple[Status, ...] = ("above_log", "below_log", "absent")
        status = outcomes[int(chance[number, [0, -2, -1]].argmax())]
        pick = Pick(well.name, node[0], status, probability=float(inside[number].sum()), notes="; ".join(notes))
        if chosen[number] >= 0:
            at = chosen[number]
            if not framework.round_picks:
                at = cell_of(median_near(fine[number], slice_of(at), 3 * SLICES // 2))
            low, high = cell_of(quantiles(fine[number], np.array([tail, 1 - tail])))
            pick = _placed(pick, column, inside[number], (low, at, high), (ceiling[number], floor[number]))
            ceiling = np.maximum(ceiling, pick.md)
        picks = {top: replace(pick, top=top) for top in node} | picks
    posterior = {top: inside[number] for number, node in enumerate(nodes) for top in node}
    return Solution([picks[top] for top in posterior], column.md, posterior)


def _own_pick(well: str, top: str, md: float | None) -> Pick:
    if md is None:
        return Pick(well, top, "absent", probability=0.0, origin="person")
    return Pick(well, top, "given", md, md, md, 1.0, origin="person")


def _locked(states: Array, cell: Array, absent: Array) -> Array:
    """Return the chain's scores with each known top a spike."""
    scores = states.astype(float)
    for top in np.flatnonzero(np.isfinite(cell) | absent):
        scores[:, top] = IMPOSSIBLE
        scores[:, top, -1 if absent[top] else int(np.clip(np.rint(cell[top]) + 1, 0, scores.shape[2] - 2))] = 0
    return scores


def _placed(pick: Pick, column: WellGrid, chance: Array, cells: Sequence[float], bounds: tuple[float, float]) -> Pick:
    """Return the pick with its range and any second mode, kept between its neighbours. ``cells`` is low, best, high."""

    def md(cell: float, limits: tuple[float, float] = bounds) -> float:
        return float(np.clip(np.interp(cell, np.arange(len(column)), column.md), *limits))

    low, at, high = cells
    cell, best = round(at), md(at)
    pick = replace(pick, status="picked", md=best, md_low=md(low, (-np.inf, best)), md_high=md(high, (best, bounds[1])))
    if (other := _second_mode(chance / chance.sum(), cell)) is not None:
        pick = replace(pick, md_alternative=md(other[0], (-np.inf, np.inf)), alternative_probability=other[1])
    if np.isnan(column.logs[:, max(cell - 2, 0) : cell + 3]).all():
        pick = replace(pick, notes="; ".join(filter(None, [pick.notes, "no curve at this depth"])))
    return pick


def _second_mode(chance: Array, cell: int) -> tuple[int, float] | None:
    """Return the likeliest depth that a trough parts from the pick, with the chance around it."""
    around = uniform_filter1d(chance, APART + 1, mode="constant") * (APART + 1)
    trough = np.concatenate([np.minimum.accumulate(around[cell::-1])[:0:-1], np.minimum.accumulate(around[cell:])])
    rival = np.where((np.abs(np.arange(len(chance)) - cell) >= APART) & (trough < 0.5 * around), around, 0)
    if rival.max() < SECOND_MODE:
        return None
    first = max(int(rival.argmax()) - APART // 2, 0)
    return first + int(chance[first : first + APART + 1].argmax()), float(rival.max())
