"""The default facies classifier on the FORCE 2020 wells: two folds of 25 blind wells."""

import lithozone as lz

from .facies_scores import basin, scores
from .harness import Bench, measure


def run(bench: Bench) -> None:
    field, folds, penalty = basin(bench)
    timed = measure(lambda: lz.facies.validate(field, lz.FaciesClassifier(), folds, penalty=penalty))
    bench.record("ensemble", **scores(timed.result), seconds_per_fold=timed.seconds / len(folds), peak_mb=timed.peak_mb)
    for row in timed.result.report.itertuples():
        bench.record(row.facies, samples=row.support, precision=row.precision, recall=row.recall, f1=row.f1)
