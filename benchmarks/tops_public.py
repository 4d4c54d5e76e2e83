"""The default picker's accuracy in blind wells of Athabasca and FORCE 2020."""

import pandas as pd

import lithozone as lz

from .harness import Bench
from .tops_scores import beside, public_folds, scores

CASES = {
    "tops-three-wells": ("athabasca", 1.0),
    "tops-field": ("athabasca", 1.0),
    "tops-basin": ("athabasca", 1.0),
    "tops-new-marker": ("athabasca", 1.0),
    "tops-partial": ("athabasca", 1.0),
    "tops-sparse": ("force2020", 15.0),
}


def run(bench: Bench) -> None:
    for name, (data_set, tolerance) in CASES.items():
        tables = []
        for _, shown, blind, truth in public_folds(bench.data_set(data_set), name):
            tables.append(beside(lz.TopPicker().fit(shown).predict(shown, blind), truth))
        bench.record(name, **scores(pd.concat(tables, ignore_index=True), tolerance))
