"""Which picks deserve a second look: the user's own, and ours."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from lithozone.model import METRES, Array, Field, InputError, Well
from lithozone.runtime.parallel import spread

from .chain.features import PER_PROCESS
from .chain.picker import TopPicker
from .chain.solution import Solution
from .picks import Known, Pick, known_tops, wells_to_pick

AUDIT_COLUMNS = ["well", "top", "md", "md_model", "md_low", "md_high", "unit", "difference", "suspicion"]
SUSPECT = 0.5
MISPLACED = 1 / 30 / 60  # one pick in thirty, spread over the sixty cells around its top

Row = dict[str, object]


def audit(field: Field, picker: TopPicker) -> pd.DataFrame:
    """Score each pick that a person placed in a logged well against a blind pick of that well, worst first.

    ``suspicion`` is the chance that the pick is misplaced, if one in thirty is and a misplaced pick may lie
    anywhere nearby. The blind pick uses neither the well's tops nor a network that was trained on them.
    """
    return pick_and_audit(field, picker, wells=())[1]


def pick_and_audit(
    field: Field, picker: TopPicker, wells: Iterable[str] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return what ``picker.predict`` and ``audit`` do, weighing each well only once."""
    if not isinstance(picker, TopPicker):
        raise InputError("an audit needs a model of the default method; train one without --method")
    chosen = wells_to_pick(field, picker.order_, wells)
    known, own = known_tops(field), known_tops(field, origins=("person",))
    asked = {well.name: known.get(well.name, {}) for well in chosen}
    items = [
        (well, asked.get(name), own.get(name, {}))
        for name, well in field.wells.items()
        if name in asked or (name in own and well.has_log)
    ]
    results = spread(
        partial(_pick_and_audit, picker), items, "Picking and auditing" if asked else "Auditing", PER_PROCESS
    )
    done = {well.name: result for result, (well, *_) in zip(results, items, strict=True)}
    rows = [row for _, rows in done.values() for row in rows]
    table = pd.DataFrame(rows, columns=[*AUDIT_COLUMNS, "chance"]).sort_values("chance", kind="stable")
    lengths = ["md", "md_model", "md_low", "md_high", "difference"]
    table[lengths] = table[lengths].astype(float) / METRES[field.tops_unit]
    table = table[AUDIT_COLUMNS].assign(unit=field.tops_unit).round(4).reset_index(drop=True)
    return picker.tabulate(field, chosen, [done[well.name][0] for well in chosen]), table


def _pick_and_audit(picker: TopPicker, item: tuple[Well, Known | None, Known]) -> tuple[list[Pick], list[Row]]:
    """Pick a well around its ``known`` tops, unless they are None, and audit its ``own``."""
    well, known, own = item
    evidence = picker.weigh(well)
    picks = [] if known is None else picker.pick(evidence, known)
    return picks, _audited(picker.solve(evidence, {}), own) if own else []


def _audited(blind: Solution, own: Known) -> list[Row]:
    rows = []
    for pick in blind.picks:
        md = own.get(pick.top)
        if md is None or not len(blind.md):
            continue
        chance = _chance_at(md, blind.md, blind.posterior[pick.top])
        ours = {"md_model": pick.md, "md_low": pick.md_low, "md_high": pick.md_high, "difference": md - pick.md}
        suspicion = MISPLACED / (MISPLACED + chance)
        rows.append({"well": pick.well, "top": pick.top, "md": md, **ours, "suspicion": suspicion, "chance": chance})
    return rows


def _chance_at(md: float, cells: Array, posterior: Array) -> float:
    """Return the chance per cell that an interpreter puts a top at ``md``, given its posterior over the log."""
    apart = (cells - md) / np.gradient(cells)
    near = float(posterior @ np.exp(-0.5 * (apart / 1.5) ** 2)) / (1.5 * np.sqrt(2 * np.pi))
    if cells[0] <= md <= cells[-1]:
        return float(near / (posterior.sum() + 1e-3))
    return float(near + max(1 - posterior.sum(), 0) / 30)  # beyond the log, the chance of not being in it counts


def review_queue(picks: pd.DataFrame, audit: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return our picks, and the user's that the audit suspects, most doubtful first.

    ``doubt`` runs from 0 to 1 and ``reason`` says why in words. A suspect row keeps the user's ``md``.
    """
    ours = picks[picks["status"] == "picked"]
    width = ours["md_high"] - ours["md_low"]
    doubts = pd.DataFrame(
        {
            "wide": width / (width + 3 * max(width.median(), 1e-6)),
            "rival": (2 * ours["alternative_probability"].fillna(0)).clip(upper=1),
            "absent": 1 - ours["probability"].fillna(1),
        }
    ).fillna(1)
    reasons = [
        f"another likely depth at {row.md_alternative:.1f} {row.unit}"
        if kind == "rival"
        else f"{1 - row.probability:.0%} chance that it is not in the log"
        if kind == "absent"
        else f"range of {row.md_high - row.md_low:.1f} {row.unit}"
        for row, kind in zip(ours.itertuples(), doubts.columns[doubts.to_numpy(float).argmax(axis=1)], strict=True)
    ]
    parts = [ours.assign(doubt=1 - (1 - doubts).prod(axis=1), reason=reasons)]
    if audit is not None:
        suspect = audit[audit["suspicion"] >= SUSPECT]
        reasons = [
            "your pick; the logs suggest it is not here"
            if np.isnan(row.md_model)
            else f"your pick; the logs suggest {row.md_model:.1f} {row.unit}"
            for row in suspect.itertuples()
        ]
        given = suspect.assign(status="given", origin="person", md_alternative=suspect["md_model"], probability=1.0)
        parts.append(given.reindex(columns=picks.columns).assign(doubt=suspect["suspicion"], reason=reasons))
    queue = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    return queue.sort_values("doubt", ascending=False, kind="stable").round({"doubt": 3}).reset_index(drop=True)
