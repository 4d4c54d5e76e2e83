"""The window CNN's picks in blind wells: on the demo field beside the default picker, and on Athabasca."""

from dataclasses import replace
from typing import Any

import pandas as pd

import lithozone as lz

from .harness import Bench

HIT = 1.0  # metres
MISSING = 5.0  # metres of error counted for a top that is not picked


def run(bench: Bench) -> None:
    made = lz.demo.tidal_field(wells=32, blind=10)
    field, tops = made.field, made.truth.tops
    truth = made.truth.horizons.dropna(subset="md").query("well in @made.blind")[["well", "top", "md"]]
    bounds = [field.stratigraphy.order[0], field.stratigraphy.order[-1]]
    bounded = replace(field, tops=tops[~tops["well"].isin(made.blind) | tops["top"].isin(bounds)])
    default = lz.TopPicker().fit(field)
    for name, picker in (("window-cnn", lz.tops.WindowCNN().fit(field)), ("default", default)):
        bench.record(f"demo, whole log, {name}", **_scores([picker.predict(field, made.blind)], truth))
    inner = truth[~truth["top"].isin(bounds)]
    for name, picker in (("window-cnn", lz.tops.WindowCNN(scaling="interval").fit(field)), ("default", default)):
        bench.record(f"demo, given the interval, {name}", **_scores([picker.predict(bounded, made.blind)], inner))
    _athabasca(bench)


def _athabasca(bench: Bench) -> None:
    folder = bench.data_set("athabasca")
    folds = pd.read_csv(folder / "folds.csv").query("benchmark == 'tops-field'")
    basin = lz.read_field(folder, list(folds["well"].unique()))
    picks, named = [], []
    for _, fold in folds.groupby("fold"):
        wells = {name: basin.wells[name] for name in fold["well"]}
        field = replace(basin, wells=wells, tops=basin.tops[basin.tops["well"].isin(list(wells))])
        blind = list(fold.loc[fold["role"] == "blind", "well"])
        picker = lz.tops.WindowCNN().fit(rest := field.without_answers(blind))
        picks.append(picker.predict(rest, blind))
        named.append(picker.name_zones(field, blind))
    truth = pd.read_csv(folder / "scored_tops.csv").rename(columns={"md_m": "md"})
    truth = truth.loc[truth["well"].isin(folds.loc[folds["role"] == "blind", "well"]), ["well", "top", "md"]]
    bench.record("Athabasca, whole log, window-cnn", **_scores(picks, truth))
    right = [zones["zone"] == zones["named"] for zones in named]
    spread = f"{min(map(pd.Series.mean, right)):.2f} to {max(map(pd.Series.mean, right)):.2f}"
    bench.record("Athabasca, naming", zones=sum(map(len, right)), accuracy=pd.concat(right).mean(), folds=spread)


def _scores(picks: list[pd.DataFrame], truth: pd.DataFrame) -> dict[str, Any]:
    both = truth.merge(pd.concat(picks), "left", on=["well", "top"], suffixes=("_true", ""))
    error, found = (both["md"] - both["md_true"]).abs(), both.dropna(subset="md")
    return {
        "picks": len(both),
        "found": len(found) / len(both),
        "mae": error.fillna(MISSING).mean(),
        "median": error.fillna(float("inf")).median(),
        "hit_rate": (error <= HIT + 1e-6).mean(),
        "coverage80": found["md_true"].between(found["md_low"], found["md_high"]).mean(),
        "width80": (found["md_high"] - found["md_low"]).median(),
    }
