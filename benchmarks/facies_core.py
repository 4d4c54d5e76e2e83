"""Every facies classifier on the UKCS cores, leaving one well out, with and without depth shifts."""

from dataclasses import replace

import lithozone as lz

from .facies_scores import record
from .harness import Bench

RAW_LOGS = ("GR", "RHOB", "NPHI", "PE", "DT", "RDEP")


def run(bench: Bench) -> None:
    field = lz.read_field(bench.data_set("ukcs"))
    field = replace(field, facies=field.facies.assign(source="core"))  # the table does not say so
    each_well = len(field.wells)
    for shift, depths in (("off", "as given"), ("auto", "shifted")):
        for model in lz.facies.make_classifiers(field, settings={"core_shift": shift}):
            record(bench, f"{model.method}, {depths}", field, model, each_well)
        forest = lz.facies.RandomForest(curves=RAW_LOGS, core_shift=shift)
        record(bench, f"forest on six logs, {depths}", field, forest, each_well)
    record(bench, "forest on six logs, shifted, random split", field, forest, 4, split="random")
    with lz.monitor():
        shifts = lz.facies.shift_core(field)[1]
    for status, runs in shifts.groupby("status"):
        extremes = {"least_m": runs["shift"].min(), "most_m": runs["shift"].max()}
        match = {"match_before": runs["correlation_before"].mean(), "match_after": runs["correlation"].mean()}
        bench.record(f"core runs {status}", runs=len(runs), **extremes, **match)
