"""From described beds to what each log sample is learned as."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lithozone.model import METRES, Array, Field, Finding, InputError, MissingData, Well, facies_at, runs
from lithozone.runtime.monitor import notify

ROUNDING = 0.005  # metres of overlap that typed depths give by rounding alone
HANDFUL = 20  # samples
MOST_FACIES = 64


def sample_shares(beds: pd.DataFrame, md: Array, step: float, classes: Sequence[str]) -> Array:
    """Return each facies' share of each sample, shaped ``(samples, classes)``; a row of zeros is unlabelled.

    A sample belongs to the bed that its depth lies in. Only where beds are thinner than ``step`` (metres)
    is it divided by thickness, and it then counts for as much of it as was described. ``beds`` holds one
    well's, without overlaps.
    """
    names = pd.Index(classes)
    shares = np.eye(len(names) + 1, dtype=np.float32)[names.get_indexer(facies_at(beds, md)), :-1]
    beds = beds.sort_values("top")
    thickness = (beds["base"] - beds["top"]).to_numpy()
    thin = thickness < 0.98 * step
    if thin.any():
        member = np.column_stack([np.eye(len(names) + 1)[names.get_indexer(beds["facies"]), :-1], thin])
        inside = thickness_between(beds, member, md - step / 2, md + step / 2) / step
        divided = inside[:, -1] > 1e-6
        shares[divided] = inside[divided, :-1]
    return shares


def commonest_facies(beds: pd.DataFrame, well: Well) -> Any:
    """Return, as a text column, the facies that fills most of each of a well's samples; none where it is unlabelled."""
    names = list(beds["facies"].unique())
    shares = sample_shares(beds, well.md, well.step, names)
    with_none = np.column_stack([np.zeros(len(shares)), shares])
    return named(names, with_none.argmax(axis=1) - 1)


def thickness_between(beds: pd.DataFrame, member: Array, top: Array, base: Array) -> Array:
    """Return, for each interval, the thickness of the sorted beds that each column of ``member`` marks."""
    edges = beds[["top", "base"]].to_numpy().ravel()
    within = member * (beds["base"] - beds["top"]).to_numpy()[:, None]
    totals = np.stack([within.cumsum(axis=0) - within, within.cumsum(axis=0)], axis=1).reshape(len(edges), -1)
    return np.column_stack([np.interp(base, edges, total) - np.interp(top, edges, total) for total in totals.T])


def without_overlaps(beds: pd.DataFrame, rank: Array | None = None) -> pd.DataFrame:
    """Return one well's beds in order, cut so that none overlaps. The highest ``rank`` wins, then the thinner bed."""
    ordered = beds.assign(rank=0 if rank is None else rank).sort_values(["top", "base"], kind="stable")
    top, base = ordered["top"].to_numpy(), ordered["base"].to_numpy()
    if (top[1:] >= base[:-1]).all():
        return ordered.drop(columns="rank")
    edges = np.unique([top, base])
    owner = np.full(len(edges) - 1, -1)
    first, last = np.searchsorted(edges, top), np.searchsorted(edges, base)
    for bed in np.lexsort((top - base, ordered["rank"])):
        owner[first[bed] : last[bed]] = bed
    starts, stops = runs(owner)
    pieces = ordered.iloc[owner[starts]].assign(top=edges[starts], base=edges[stops])
    return pieces[owner[starts] >= 0].drop(columns="rank")


def is_core(beds: pd.DataFrame) -> pd.Series:
    """Mark the beds that the user called core, by their source or by giving them a core run."""
    return (beds["source"] == "core") | ((beds["source"] == "") & (beds["core_run"] != ""))


def usable_beds(field: Field) -> pd.DataFrame:
    """Return the described beds that have a name, a thickness and a log, with a finding for all others."""
    beds = field.facies
    proper = (beds["base"] > beds["top"]) & (beds["facies"] != "")
    for name, improper in beds[~proper].groupby("well", sort=False):
        message = f"no name or no thickness, so left out: {_listed(improper, field)}"
        notify(Finding("facies bed unusable", message, well=str(name)))
    kept = []
    for name, own in beds[proper].groupby("well", sort=False):
        well = field.wells.get(str(name))
        if well is None or not well.has_log:
            message = f"has no log, so its {len(own)} facies beds are not learned from"
            notify(Finding("facies outside the log", message, well=str(name)))
            continue
        # Core and a log interpretation of one interval do not contradict each other: they are on different depths.
        for _, described in own.groupby(is_core(own)):
            _report_overlaps(described.sort_values(["top", "base"]), field)
            kept.append(without_overlaps(described))
    return pd.concat(kept, ignore_index=True) if kept else beds.iloc[:0]


def _report_overlaps(beds: pd.DataFrame, field: Field) -> None:
    reach = beds["base"].cummax()
    above = beds["facies"].where(beds["base"] == reach).ffill().shift()
    clash = (beds["top"] < reach.shift() - ROUNDING) & (beds["facies"] != above)
    if clash.any():
        message = f"{_listed(beds[clash], field)} overlaps {above[clash].iloc[0]} above it; the thinner bed is kept"
        notify(Finding("facies overlap", message, well=beds["well"].iloc[0]))


def report_outside(beds: pd.DataFrame, well: Well, logged: Array, field: Field) -> None:
    """Give a finding for described beds beside which none of the ``logged`` depths (metres) lie."""
    reached = np.searchsorted(logged, beds["base"] + well.step) > np.searchsorted(logged, beds["top"] - well.step)
    if not reached.all():
        span = f"{well.md[0] / METRES[field.facies_unit]:.1f} to {well.md[-1] / METRES[field.facies_unit]:.1f}"
        message = f"no input is logged at {_listed(beds[~reached], field)}, so that is not learned from"
        notify(Finding("facies outside the log", f"{message} (the log spans {span})", well=well.name))


def check_classes(counts: pd.DataFrame, field: Field) -> tuple[str, ...]:
    """Return the facies that can be learned, given their samples (columns) in each well (rows), with findings."""
    totals = counts.sum()
    learned = tuple(totals.index[totals > 0])
    if len(learned) < 2:
        found = f"only {learned[0]} is described" if learned else "no facies is described"
        raise MissingData(
            f"{found} where the input curves of {field.name} are logged; classifying needs at least two facies. "
            "Check the depths and unit in the facies table, or explore the logs for electrofacies"
        )
    for name, total in totals.items():
        wells = list(counts.index[counts[name] > 0])
        if not wells:
            message = f"{name} has no sample with the input curves logged, so it is never predicted"
            notify(Finding("facies not learned", message))
        elif total < HANDFUL:
            message = f"{name} has only {total:.3g} samples; it is kept, but will seldom be predicted"
            notify(Finding("rare facies", f"{message}. Describe more, merge it with another, or set balance"))
        if len(wells) == 1 < len(counts):
            message = f"{name} is described in this well alone; it is learned, but cannot be checked on a blind well"
            notify(Finding("facies in one well", message, well=wells[0]))
    return learned


def facies_names(field: Field) -> list[str]:
    """Return the names of the described facies in alphabetical order, refusing a field with none or far too many."""
    names = sorted(set(field.facies["facies"].unique()) - {""}, key=lambda name: (name.casefold(), name))
    if not names:
        raise MissingData(
            f"{field.name} has no facies to learn from; add facies.csv (well, top, base, facies), "
            "or explore the logs for electrofacies"
        )
    if len(names) > MOST_FACIES:
        raise InputError(
            f"{field.name} has {len(names)} facies, such as {', '.join(names[:3])}, and the limit is {MOST_FACIES}; "
            "is the facies column free text? Group them into fewer"
        )
    return names


def named(names: Sequence[str], numbers: Array) -> Any:
    """Return the name for each number as a text column; -1 has none."""
    return pd.array([*names, None], dtype="str").take(numbers)


def _listed(beds: pd.DataFrame, field: Field) -> str:
    first, scale = beds.iloc[0], METRES[field.facies_unit]
    more = f" (and {len(beds) - 1} more beds)" if len(beds) > 1 else ""
    return f"{first['facies']} {first['top'] / scale:.2f} to {first['base'] / scale:.2f} {field.facies_unit}{more}"
