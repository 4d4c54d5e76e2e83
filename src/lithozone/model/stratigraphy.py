"""The order of tops, as the picks show it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from .findings import Finding
from .units import Array

SAME_DEPTH = 0.005  # metres
_BASE = re.compile(r"(?<![a-z])base(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Stratigraphy:
    """Tops from shallowest to deepest, and the wells that disagree with that order."""

    order: tuple[str, ...]
    findings: tuple[Finding, ...] = ()

    @classmethod
    def from_picks(cls, picks: pd.DataFrame, stated: Sequence[str] = ()) -> "Stratigraphy":
        """Infer the order that most wells agree with from ``well``, ``top`` and ``md``.

        Tops named in ``stated`` keep that order among themselves, whatever the picks say.
        """
        placed = picks[["well", "top", "md"]].dropna(subset="md")
        if placed.empty:
            return cls(())
        names = list(placed["top"].unique())
        depths = placed.groupby(["well", "top"], sort=False)["md"].min().unstack()[names]
        order = _settle_ties([names[top] for top in _best_order(depths.to_numpy())], depths)
        fixed = iter(name for name in dict.fromkeys(stated) if name in names)
        order = [next(fixed) if name in stated else name for name in order]
        return cls(tuple(order), (*_repeats(placed), *_contradictions(depths[order]), *_guesses(depths[order], stated)))


def in_order(depths: Array) -> Array:
    """Mark the largest set of picks that deepen in the order listed. NaN is never marked."""
    picked: list[int] = np.flatnonzero(np.isfinite(depths)).tolist()
    best = picked
    if (np.diff(depths[picked]) < 0).any():
        chains: list[list[int]] = []
        for top in picked:
            fitting = [chain for chain in chains if depths[chain[-1]] <= depths[top]]
            chains.append([*max(fitting, key=len, default=[]), top])
        best = max(chains, key=len)
    return np.isin(np.arange(len(depths)), best)


def _best_order(depths: Array) -> list[int]:
    count = depths.shape[1]
    above = np.array([(depths[:, [top]] < depths).sum(axis=0) for top in range(count)])
    # Start from depth = well + top, which also places tops that never occur together.
    level = np.zeros(count)
    for _ in range(30):
        level = np.nanmean(depths - np.nanmean(depths - level, axis=1, keepdims=True), axis=0)
    order = list(np.argsort(level.round(6), kind="stable"))
    moved = True
    while moved:  # each move lowers the number of contradicted pairs of picks, so this ends
        moved = False
        for top in range(count):
            others = [other for other in order if other != top]
            cost = np.append(0, np.cumsum(above[top, others] - above[others, top]))
            now = order.index(top)
            if cost.min() < cost[now]:
                slots = np.flatnonzero(cost == cost.min())
                others.insert(int(slots[np.abs(slots - now).argmin()]), top)
                order, moved = others, True
    return order


def _settle_ties(order: list[str], depths: pd.DataFrame) -> list[str]:
    """Order the neighbours that no well shows one above the other. No swap contradicts a pick."""
    order = list(order)
    for number in range(len(order) - 1):
        upper, lower = order[number : number + 2]
        apart = (depths[lower] - depths[upper]).dropna()
        if apart.empty:
            outward = [*reversed(order[:number]), *order[number + 2 :]]
            swap = _usually_deeper(depths, upper, lower, outward)
        else:  # a zone is named for the last top at a depth, and a base opens no zone
            is_base = _BASE.search(lower) and not _BASE.search(upper)
            swap = bool(is_base and (apart.abs() < SAME_DEPTH).all())
        if swap:
            order[number : number + 2] = lower, upper
    return order


def _usually_deeper(depths: pd.DataFrame, top: str, other: str, references: Sequence[str]) -> bool:
    """Compare two tops by their median depths below the first reference that each shares wells with."""
    for reference in references:
        below, other_below = ((depths[name] - depths[reference]).dropna() for name in (top, other))
        if len(below) and len(other_below):
            return bool(below.median() > other_below.median())
    return False


def _guesses(depths: pd.DataFrame, stated: Sequence[str]) -> list[Finding]:
    message = (
        "no well has both {} and {}, so they are put in that order by their depths; if it is wrong, set zone_order"
    )
    return [
        Finding("order of tops guessed", message.format(upper, lower) + " in lithozone.toml", "note")
        for upper, lower in pairwise(depths.columns)
        if not (depths[upper].notna() & depths[lower].notna()).any() and not {upper, lower} <= set(stated)
    ]


def _repeats(placed: pd.DataFrame) -> list[Finding]:
    if not placed.duplicated(["well", "top"]).any():
        return []
    distinct = placed.drop_duplicates()
    repeated = distinct[distinct.duplicated(["well", "top"])].drop_duplicates(["well", "top"])
    message = "{} is picked more than once, as across a fault; all are kept and the shallowest is learned from"
    return [Finding("repeated top", message.format(row.top), "note", row.well) for row in repeated.itertuples()]


def _contradictions(depths: pd.DataFrame) -> list[Finding]:
    findings = []
    rising = depths[(depths < np.fmax.accumulate(depths.to_numpy(), axis=1)).any(axis=1)]
    for well, row in zip(rising.index, rising.to_numpy(), strict=True):
        names = ", ".join(depths.columns[np.isfinite(row) & ~in_order(row)])
        message = f"{names}: out of the order that the other wells show; kept, but not learned from"
        findings.append(Finding("tops out of order", message, well=well))
    return findings
