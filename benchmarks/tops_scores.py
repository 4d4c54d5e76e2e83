"""What the benchmarks of top pickers share: the public fields' folds, and how picks are scored."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lithozone as lz

MISSING = 5  # tolerances of error counted for a top that is not picked; a larger error is a blunder


class PublicFold(NamedTuple):
    """Some wells with all their tops, the same without the blind tops, the blind wells, and the tops to score."""

    whole: lz.Field
    shown: lz.Field
    blind: list[str]
    truth: pd.DataFrame


def public_folds(folder: Path, benchmark: str) -> Iterator[PublicFold]:
    """Yield a benchmark's folds. A blind well hides the tops that the list of folds names, or else all of them."""
    folds = pd.read_csv(folder / "folds.csv").reindex(columns=["benchmark", "fold", "well", "role", "top"])
    folds = folds[folds["benchmark"] == benchmark]
    field = lz.read_field(folder, list(folds["well"].unique()))
    truth = pd.read_csv(folder / "scored_tops.csv").rename(columns={"md_m": "md"})[["well", "top", "md"]]
    for _, fold in folds.groupby("fold"):
        wells = {name: field.wells[name] for name in fold["well"]}
        whole = replace(field, wells=wells, tops=field.tops[field.tops["well"].isin(list(wells))])
        hidden = fold.loc[fold["role"] == "blind", ["well", "top"]].dropna(axis=1)
        is_hidden = pd.MultiIndex.from_frame(whole.tops[hidden.columns]).isin(pd.MultiIndex.from_frame(hidden))
        shown = replace(whole, tops=whole.tops[~is_hidden])
        yield PublicFold(whole, shown, list(hidden["well"].unique()), truth.merge(hidden))


def beside(picks: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """Return our picks of the scored tops beside the true ``md``, as ``md_true``, with the rows of either."""
    scored = picks[picks["top"].isin(truth["top"]) & (picks["status"] != "given")]
    return truth[["well", "top", "md"]].merge(scored, "outer", on=["well", "top"], suffixes=("_true", ""))


def scores(picks: pd.DataFrame, tolerance: float = 1.0) -> dict[str, Any]:
    """Score a table from ``beside``, in metres."""
    there = picks.dropna(subset="md_true")
    error, found = (there["md"] - there["md_true"]).abs(), there.dropna(subset="md")
    hits, width = (error <= tolerance + 1e-6).sum(), found["md_high"] - found["md_low"]
    return {
        "picks": len(there),
        "found": len(found) / len(there),
        "mae": error.fillna(MISSING * tolerance).mean(),
        "median": error.fillna(float("inf")).median(),
        "hit_rate": hits / len(there),
        "precision": hits / picks["md"].count(),
        "coverage80": found["md_true"].between(found["md_low"], found["md_high"]).mean(),
        "width80": width.median(),
        "blunders_flagged": (width.rank(pct=True) > 0.8)[error.dropna() > MISSING * tolerance].mean(),
    }
