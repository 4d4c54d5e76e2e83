"""The default facies classifier on the FORCE 2020 wells: two folds of 25 blind wells."""

import lithozone as lz

from .facies_scores import basin, record
from .harness import Bench


def run(bench: Bench) -> None:
    field, folds, penalty = basin(bench)
    for row in record(bench, "ensemble", field, lz.FaciesClassifier(), folds, penalty=penalty).report.itertuples():
        bench.record(row.facies, samples=row.support, precision=row.precision, recall=row.recall, f1=row.f1)
