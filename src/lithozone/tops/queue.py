"""The review queue: which picks deserve a second look first."""

from typing import Any

import numpy as np
import pandas as pd

from .active_learning import plan_review
from .picks import NO_DEPTH

SUSPECT = 0.5  # the audit's suspicion from which one of the user's own picks is queued
DOUBTFUL_ABSENCE = 0.1  # the probability of being in the log from which a top that we left out is queued
HALF_DOUBT_WIDTH = 3  # a range this many times the median width has a doubt of one half


def review_queue(picks: pd.DataFrame, audit: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return our picks, our doubtful absences, and the user's picks that the audit suspects, in order for review.

    ``doubt`` runs from 0 to 1 and ``reason`` says why in words. A suspect row keeps the user's ``md``. A top that
    we left out has none, and its likeliest depth is in ``md_alternative``.

    The most doubtful come first. But while few wells in ``picks`` have been given a top, the picks that would
    teach the picker most go ahead of them. So give it every well's tops, and not only those of the picked wells.
    """
    parts = [_our_picks(picks), _our_absences(picks)]
    if audit is not None:
        parts.append(_suspects(audit).reindex(columns=parts[0].columns))
    queue = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    queue = queue.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)
    plan = plan_review(queue, picks[picks["status"] == "given"])
    planned = [row for row, _ in plan]
    teaches = [row for row, to_teach in plan if to_teach]
    queue.loc[teaches, "reason"] = "few wells have this top, and this one would teach most; " + queue["reason"][teaches]
    return queue.loc[[*planned, *queue.index.difference(planned)]].round({"doubt": 3}).reset_index(drop=True)


def _our_picks(picks: pd.DataFrame) -> pd.DataFrame:
    """A pick is in doubt if any of three things is: its range is wide, it has a rival depth, or it may be absent."""
    ours = picks[picks["status"] == "picked"]
    width = ours["md_high"] - ours["md_low"]
    doubts = pd.DataFrame(
        {
            "wide": width / (width + HALF_DOUBT_WIDTH * max(width.median(), 1e-6)),
            "rival": (2 * ours["alternative_probability"].fillna(0)).clip(upper=1),
            "absent": 1 - ours["probability"].fillna(1),
        }
    ).fillna(1)
    gravest = doubts.columns[doubts.to_numpy(float).argmax(axis=1)]
    reasons = [_reason(row, kind) for row, kind in zip(ours.itertuples(), gravest, strict=True)]
    return ours.assign(doubt=1 - (1 - doubts).prod(axis=1), reason=pd.array(reasons, dtype="str"))


def _reason(pick: Any, kind: str) -> str:
    if kind == "rival":
        return f"another likely depth at {pick.md_alternative:.1f} {pick.unit}"
    if kind == "absent":
        return f"{1 - pick.probability:.0%} chance that it is not in the log"
    return f"range of {pick.md_high - pick.md_low:.1f} {pick.unit}"


def _our_absences(picks: pd.DataFrame) -> pd.DataFrame:
    """Nobody notices a missing pick, so one that is as likely as not to be there has a doubt of 1."""
    left_out = picks[picks["status"].isin(NO_DEPTH) & (picks["probability"] >= DOUBTFUL_ABSENCE)]
    reasons = []
    for row in left_out.itertuples():
        where = "in the log" if np.isnan(row.md_alternative) else f"there, near {row.md_alternative:.1f} {row.unit}"
        reasons.append(f"left out, with a {row.probability:.0%} chance that it is {where}")
    return left_out.assign(doubt=(2 * left_out["probability"]).clip(upper=1), reason=reasons)


def _suspects(audit: pd.DataFrame) -> pd.DataFrame:
    suspect = audit[audit["suspicion"] >= SUSPECT]
    reasons = []
    for row in suspect.itertuples():
        suggestion = "it is not here" if np.isnan(row.md_model) else f"{row.md_model:.1f} {row.unit}"
        reasons.append(f"your pick; the logs suggest {suggestion}")
    given = suspect.assign(status="given", origin="person", md_alternative=suspect["md_model"], probability=1.0)
    return given.assign(doubt=suspect["suspicion"], reason=reasons)
