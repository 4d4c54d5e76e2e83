"""What the benchmarks of top pickers share: the public fields' folds, and how picks are scored."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import lithozone as lz

MISSING = 5  # tolerances of error counted for a top that is not picked; a larger error is a blunder


def public_folds(folder: Path, benchmark: str) -> Iterator[tuple[lz.Field, list[str], pd.DataFrame]]:
    """Yield each fold's wells as a field with all their tops, its blind wells, and their tops to score."""
    folds = pd.read_csv(folder / "folds.csv")
    folds = folds[folds["benchmark"] == benchmark]
    whole = lz.read_field(folder, list(folds["well"].unique()))
    truth = pd.read_csv(folder / "scored_tops.csv").rename(columns={"md_m": "md"})[["well", "top", "md"]]
    for _, fold in folds.groupby("fold"):
        wells = {name: whole.wells[name] for name in fold["well"]}
        blind = list(fold.loc[fold["role"] == "blind", "well"].unique())
        field = replace(whole, wells=wells, tops=whole.tops[whole.tops["well"].isin(list(wells))])
        yield field, blind, truth[truth["well"].isin(blind)]


def beside(picks: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """Return our picks of the scored tops beside the true ``md``, as ``md_true``, with the rows of either."""
    scored = picks[picks["top"].isin(truth["top"])]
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
