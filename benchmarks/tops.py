"""The default picker's accuracy in blind wells of the generated fields."""

import pandas as pd

import lithozone as lz

from .harness import Bench
from .tops_scores import beside, scores

SEEDS = (11, 12)  # fields that nothing was tuned on


def run(bench: Bench) -> None:
    for name, generate, wells, blind in [
        ("tidal", lz.demo.tidal_field, 34, 12),
        ("offshore", lz.demo.offshore_field, 18, 6),
    ]:
        tables = []
        for seed in SEEDS:
            made = generate(seed, wells, blind)
            truth = made.truth.horizons[made.truth.horizons["well"].isin(made.blind)]
            tables.append(beside(lz.TopPicker().fit(made.field).predict(made.field, made.blind), truth))
        picks = pd.concat(tables, ignore_index=True)
        absent = picks[picks["md_true"].isna()]
        bench.record(name, **scores(picks), absent=len(absent), absent_left_out=absent["md"].isna().mean())
