"""The picker's accuracy on blind wells of the generated fields."""

import pandas as pd

import lithozone as lz

from .harness import Bench, measure

SEEDS = (11, 12, 13)


def run(bench: Bench) -> None:
    for name, generate, sizes in [
        ("tidal", lz.demo.tidal_field, {"wells": 32, "blind": 10}),
        ("offshore", lz.demo.offshore_field, {"wells": 18, "blind": 6}),
    ]:
        timed = [measure(lambda seed=seed: blind_picks(generate(seed=seed, **sizes))) for seed in SEEDS]  # noqa: B023
        picks = pd.concat([one.result for one in timed], ignore_index=True)
        there = picks.dropna(subset="md_true")
        found = there.dropna(subset="md")
        error = (found["md"] - found["md_true"]).abs()
        bench.record(
            name,
            picks=len(there),
            found=len(found) / len(there),
            mae=error.mean(),
            median=error.median(),
            hit_rate=(error <= 1).sum() / len(there),
            coverage80=found["md_true"].between(found["md_low"], found["md_high"]).mean(),
            width80=(found["md_high"] - found["md_low"]).median(),
            absent_left_out=picks.loc[picks["md_true"].isna(), "md"].isna().mean(),
            seconds=min(one.seconds for one in timed),
        )


def blind_picks(synthetic: "lz.demo.Synthetic") -> pd.DataFrame:
    picks = lz.TopPicker().fit(synthetic.field).predict(synthetic.field, synthetic.blind)
    return picks.merge(synthetic.truth.horizons[["well", "top", "md"]], on=["well", "top"], suffixes=("", "_true"))
