"""How many deliberately misplaced Athabasca picks the audit ranks among its worst tenth."""

from dataclasses import replace

import numpy as np

import lithozone as lz

from .harness import Bench, measure


def run(bench: Bench) -> None:
    field = lz.read_field(bench.data_set("athabasca"))
    random, tops = np.random.default_rng(0), field.tops
    moved = random.random(len(tops)) < 0.03
    shift = moved * random.choice([-1, 1], len(tops)) * random.uniform(5, 20, len(tops))
    spoiled = replace(field, tops=tops.assign(md=tops["md"] + shift))
    picker = lz.TopPicker().fit(spoiled)
    timed = measure(lambda: lz.tops.audit(spoiled, picker))
    audit = timed.result
    ranked = audit.assign(place=np.arange(len(audit)) / len(audit))
    places = tops[moved].merge(ranked, "left", on=["well", "top"])["place"]
    bench.record(
        "3% of picks moved by 5 to 20 m",
        audited=len(audit),
        moved=int(moved.sum()),
        moved_in_a_logged_well=int(places.count()),
        in_worst_tenth=(places < 0.1).mean(),
        audit_seconds=timed.seconds,
        peak_mb=timed.peak_mb,
    )
