"""Scoring the user's own picks against blind ones."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from lithozone.model import METRES, Array, Field, InputError, Well
from lithozone.runtime.parallel import spread

from .chain.features import PER_PROCESS
from .chain.picker import TopPicker
from .chain.solution import Evidence, Solution
from .picks import Known, Pick, known_tops, wells_to_pick

AUDIT_COLUMNS = ["well", "top", "md", "md_model", "md_low", "md_high", "unit", "difference", "suspicion"]
MISPLACED = 1 / 30 / 60  # per cell: one pick in thirty is misplaced, anywhere in the sixty cells around its top
PICK_DEVIATION = 1.5  # cells between a sound pick and its top
CELLS_BEYOND_LOG = 30  # over which a top that is not in the log may lie

AuditRow = dict[str, object]


def audit(field: Field, picker: TopPicker) -> pd.DataFrame:
    """Score each pick that a person placed in a logged well against a blind pick of that well, worst first.

    ``suspicion`` is the probability that the pick is misplaced, if one in thirty is and a misplaced pick may lie
    anywhere nearby. The blind pick uses neither the well's tops nor a network that was trained on them. A top
    that no other well has cannot be audited, and is left out.
    """
    return pick_and_audit(field, picker, wells=())[1]


def pick_and_audit(
    field: Field, picker: TopPicker, wells: Iterable[str] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return what ``picker.predict`` and ``audit`` do, weighing each well only once."""
    if not isinstance(picker, TopPicker):
        raise InputError(f"an audit needs a model of the default method, {TopPicker.method}; train one of those")
    picker.check_fitted()
    chosen = wells_to_pick(field, picker.order_, wells)
    known, own = known_tops(field), known_tops(field, origins=("person",))
    asked = {well.name: known.get(well.name, {}) for well in chosen}
    items = [
        (well, asked.get(name), own.get(name, {}))
        for name, well in field.wells.items()
        if name in asked or (name in own and well.has_log)
    ]
    task = "Picking and auditing" if asked else "Auditing"
    results = spread(partial(_pick_and_audit, picker, field.crs), items, task, PER_PROCESS)
    picks, rows = {}, []
    for (own_picks, own_rows), (well, *_) in zip(results, items, strict=True):
        picks[well.name] = own_picks
        rows += own_rows
    return picker.tabulate(field, chosen, [picks[well.name] for well in chosen]), _audit_table(rows, field.tops_unit)


def _audit_table(rows: list[AuditRow], unit: str) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[*AUDIT_COLUMNS, "density"]).sort_values("density", kind="stable")
    lengths = ["md", "md_model", "md_low", "md_high", "difference"]
    table[lengths] = table[lengths].astype(float) / METRES[unit]
    table = table[AUDIT_COLUMNS].assign(unit=unit).astype({"well": str, "top": str, "suspicion": float})
    return table.round(4).reset_index(drop=True)


def _pick_and_audit(
    picker: TopPicker, crs: str | None, item: tuple[Well, Known | None, Known]
) -> tuple[list[Pick], list[AuditRow]]:
    """Pick a well around its ``known`` tops, unless they are None, and audit its ``own``."""
    well, known, own = item
    evidence = picker.weigh(well, crs)
    picks = [] if known is None else picker.pick(evidence, known)
    return picks, _audited(evidence, picker.solve(evidence, {}), own) if own else []


def _audited(evidence: Evidence, blind: Solution, own: Known) -> list[AuditRow]:
    placed = {top: md for top, md in own.items() if md is not None and evidence.support.get(top)}
    in_log = {top: md for top, md in placed.items() if blind.md[0] <= md <= blind.md[-1]}
    # A log that stops short of most of the picks has too little to tie by, and cannot speak against those.
    audited = placed if 2 * len(in_log) >= len(placed) else in_log
    rows = []
    for pick in blind.picks:
        if (md := audited.get(pick.top)) is None:
            continue
        density = _density_at(md, blind.md, blind.posterior[pick.top])
        ours = {"md_model": pick.md, "md_low": pick.md_low, "md_high": pick.md_high, "difference": md - pick.md}
        suspicion = MISPLACED / (MISPLACED + density)
        rows.append({"well": pick.well, "top": pick.top, "md": md, **ours, "suspicion": suspicion, "density": density})
    return rows


def _density_at(md: float, cells: Array, posterior: Array) -> float:
    """Return the probability per cell that an interpreter puts a top at ``md``, given its posterior over the log."""
    z = (cells - md) / np.gradient(cells) / PICK_DEVIATION
    near = float(posterior @ np.exp(-0.5 * z**2)) / (PICK_DEVIATION * np.sqrt(2 * np.pi))
    if cells[0] <= md <= cells[-1]:
        return float(near / (posterior.sum() + 1e-3))
    return float(near + max(1 - posterior.sum(), 0) / CELLS_BEYOND_LOG)
