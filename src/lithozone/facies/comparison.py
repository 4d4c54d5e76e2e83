"""Choosing among classifiers, as the paper does: cross-validation, then one test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lithozone.model import Field, MissingData
from lithozone.runtime.monitor import track

from .base import FaciesMethod
from .folds import Split, merged
from .registry import make_classifiers
from .scores import FaciesValidation
from .validation import CrossValidation, report_missed

TEST_SHARE = 0.3


@dataclass(frozen=True, eq=False, repr=False)
class FaciesComparison:
    """Several methods scored on the same folds.

    ``table`` has a row for each, best first. ``test`` is the best one's score on the labels that were set aside.

    ``common_accuracy`` in the table is over the samples that every method classified.
    """

    table: pd.DataFrame
    validations: Mapping[str, FaciesValidation]
    test: FaciesValidation

    def _repr_html_(self) -> str:
        return str(self.table.to_html(index=False, na_rep="", float_format="{:.3f}".format))


def compare(
    field: Field,
    models: Sequence[FaciesMethod] | None = None,
    folds: int = 4,
    split: Split = "auto",
    penalty: pd.DataFrame | None = None,
) -> FaciesComparison:
    """Set aside 30% of the labels, score every method on the same folds of the rest, and test the best once.

    The best has the highest accuracy or, given a ``penalty``, the lowest cost. The first model's core shifts and
    seed define the answers and the folds.
    """
    by_name = {model.method: model.for_field(field) for model in models or make_classifiers(field)}
    first = next(iter(by_name.values()))
    scoring = CrossValidation.set_for(field, first, split)
    tenths = scoring.folds(10, first.random_state)
    test = merged(tenths[: max(round(TEST_SHARE * len(tenths)), 1)])
    development = scoring.without(test)
    if len(same_folds := development.folds(folds, first.random_state)) < 2:
        remedy = "use the split blocks" if scoring.split == "wells" else "describe more"
        raise MissingData(f"too few labels are left once {TEST_SHARE:.0%} are set aside; {remedy}")
    scores = {
        name: development.score(model, same_folds, penalty) for name, model in track(by_name.items(), "Comparing")
    }
    common = np.all([score.samples["facies"].notna() for score in scores.values()], axis=0)
    rows = [
        {
            "method": name,
            **score.summary,
            "common_accuracy": (score.samples["facies"] == score.samples["true"])[common].mean(),
        }
        for name, score in scores.items()
    ]
    table = pd.DataFrame(rows).drop(columns=["majority", "samples", "wells"])
    by = "accuracy" if penalty is None else "penalty"
    table = table.sort_values(by, ascending=penalty is not None, kind="stable", ignore_index=True)
    report_missed(scores[table["method"][0]])
    return FaciesComparison(table, scores, scoring.score(by_name[table["method"][0]], [test], penalty))
