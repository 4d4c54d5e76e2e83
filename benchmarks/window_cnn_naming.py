"""The window CNN naming the cut-out zones of held-out demo wells, with the paper's width experiment."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import lithozone as lz
from lithozone.learning.splits import well_folds

from .harness import Bench

FOLDS = 5


def run(bench: Bench) -> None:
    made = lz.demo.tidal_field()
    _record(bench, "demo field", made.truth)
    for seed in (1, 2):
        _record(bench, f"demo generator, seed {seed}", lz.demo.tidal_field(seed).truth)
    _record(bench, "scaling=interval", made.truth, scaling="interval")
    _record(bench, "scaling=training", made.truth, scaling="training")
    classifier = lz.FaciesClassifier(zones=False).fit(made.field)
    with_facies = lz.facies.with_facies_curve(made.truth, classifier.predict(made.field), classifier.classes_)
    _record(bench, "with predicted facies", with_facies)
    for width in (1, 5, 6, 7, 9, 10):
        _record(bench, f"width={width}", made.truth, width=width)

    fitted = [lz.tops.WindowCNN(split="zones", random_state=seed).fit(_no_facies(made.field)) for seed in range(FOLDS)]
    tested = pd.concat(picker.zones_.query("role == 'test'") for picker in fitted)
    bench.record("split=zones, as published", zones=len(tested), accuracy=_accuracy(tested))


def _record(bench: Bench, case: str, field: lz.Field, **settings: Any) -> None:
    """Train without each fifth of the wells in turn, and name that fifth's zones."""
    field, named, epochs = _no_facies(field), [], []
    for blind in well_folds(field, list(field.wells), FOLDS):
        picker = lz.tops.WindowCNN(**settings).fit(field.without_answers(blind))
        named.append(picker.name_zones(field, blind))
        epochs.append(len(picker.history_))
    folds, zones = [_accuracy(fold) for fold in named], pd.concat(named)
    spread = f"{min(folds):.2f} to {max(folds):.2f}"
    bench.record(case, zones=len(zones), accuracy=_accuracy(zones), folds=spread, epochs=int(np.median(epochs)))


def _no_facies(field: lz.Field) -> lz.Field:
    """Take away the true facies, which no blind well would have."""
    return replace(field, facies=field.facies[:0])


def _accuracy(zones: pd.DataFrame) -> float:
    return float((zones["zone"] == zones["named"]).mean())
