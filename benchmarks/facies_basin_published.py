"""The published facies classifiers on the FORCE 2020 wells, on the folds of facies_basin."""

import lithozone as lz

from .facies_scores import basin, record
from .harness import Bench


def run(bench: Bench) -> None:
    field, folds, penalty = basin(bench)
    for model in lz.facies.make_classifiers(field)[1:]:
        record(bench, model.method, field, model, folds, penalty=penalty)
