"""Which zones a held-out well is classified with, so that its score holds for the wells that are predicted."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from lithozone.model import Field

NO_ZONES = "no zones"
INTERPRETED = "zones from the interpreter's tops"

_ORIGINS = {"person": "the interpreter's tops", "accepted": "accepted tops", "predicted": "picked tops"}


def unlabelled_wells(field: Field) -> list[str]:
    """Return the wells that have a log and no facies: those that the prediction is for."""
    labelled = set(field.facies["well"].unique())
    return [name for name, well in field.wells.items() if well.has_log and name not in labelled]


def all_interpreted(field: Field, wells: Collection[str]) -> bool:
    """Tell whether each of the wells has zones, and none of them from an unreviewed pick."""
    tops = field.zone_tops.dropna(subset="md")
    picked = tops.loc[tops["origin"] == "predicted", "well"]
    return set(wells) <= set(tops["well"]) - set(picked)


def with_scoring_zones(field: Field, blind_picks: pd.DataFrame | None) -> Field:
    """Return the field with the tops that its wells are to be scored with.

    A well in ``blind_picks`` gets those picks in place of its own tops. Any other keeps the interpreter's tops only
    if every well without facies has them too. Otherwise they would flatter, and it is scored without zones.
    """
    hidden: set[str] = set()
    if not all_interpreted(field, unlabelled_wells(field)):
        hidden |= set(field.horizons.dropna(subset="md")["well"])
    added = field.tops.iloc[:0]
    if blind_picks is not None:
        hidden |= set(blind_picks["well"])
        added = replace(field, tops=added).with_picks(blind_picks).tops
    return replace(field, tops=pd.concat([field.tops[~field.tops["well"].isin(hidden)], added], ignore_index=True))


def zones_in_words(field: Field, wells: Sequence[str]) -> str:
    """Say where the zones of these wells come from."""
    tops = field.zone_tops[field.zone_tops["well"].isin(wells)].dropna(subset="md")
    if tops.empty:
        return NO_ZONES

    def share(count: int) -> str:
        return "" if count == len(wells) else f" in {count} of {len(wells)} wells"

    counts = tops.groupby("origin")["well"].nunique()
    kinds = [f"{words}{share(counts[origin])}" for origin, words in _ORIGINS.items() if origin in counts]
    without = len(wells) - tops["well"].nunique()
    return f"zones from {' and '.join(kinds)}" + (f" and no zones in the other {without}" if without else "")
