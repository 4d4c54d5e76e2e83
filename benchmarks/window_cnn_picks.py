"""The window CNN's picks in blind wells: on the demo field beside the default picker, and on Athabasca."""

from dataclasses import replace

import pandas as pd

import lithozone as lz

from .harness import Bench
from .tops_scores import beside, public_folds, scores


def run(bench: Bench) -> None:
    made = lz.demo.tidal_field(wells=32, blind=10)
    field, tops = made.field, made.truth.tops
    truth = made.truth.horizons.dropna(subset="md").query("well in @made.blind")[["well", "top", "md"]]
    bounds = [field.stratigraphy.order[0], field.stratigraphy.order[-1]]
    bounded = replace(field, tops=tops[~tops["well"].isin(made.blind) | tops["top"].isin(bounds)])
    default = lz.TopPicker().fit(field)
    for name, picker in (("window-cnn", lz.tops.WindowCNN().fit(field)), ("default", default)):
        bench.record(f"demo, whole log, {name}", **scores(beside(picker.predict(field, made.blind), truth)))
    inner = truth[~truth["top"].isin(bounds)]
    for name, picker in (("window-cnn", lz.tops.WindowCNN(scaling="interval").fit(field)), ("default", default)):
        bench.record(f"demo, given the interval, {name}", **scores(beside(picker.predict(bounded, made.blind), inner)))
    _athabasca(bench)


def _athabasca(bench: Bench) -> None:
    tables, right = [], []
    for field, rest, blind, truth in public_folds(bench.data_set("athabasca"), "tops-field"):
        picker = lz.tops.WindowCNN().fit(rest)
        tables.append(beside(picker.predict(rest, blind), truth))
        zones = picker.name_zones(field, blind)
        right.append(zones["zone"] == zones["named"])
    bench.record("Athabasca, whole log, window-cnn", **scores(pd.concat(tables, ignore_index=True)))
    spread = f"{min(map(pd.Series.mean, right)):.2f} to {max(map(pd.Series.mean, right)):.2f}"
    bench.record("Athabasca, naming", zones=sum(map(len, right)), accuracy=pd.concat(right).mean(), folds=spread)
