"""Which facies the elastic logs can tell apart, on samples held out of the densities."""

from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lithozone.learning.metrics import accuracy, confusion_matrix, macro_f1
from lithozone.learning.splits import split_rows
from lithozone.model import Field, InputError, MissingData
from lithozone.runtime.monitor import capture_findings

from .classifier import ElasticClassifier

FOLDS = 4
_LEAST_GAP = 1.0  # metres between held-out blocks and the samples learned from
_SPLITS = {"wells": "held-out wells", "blocks": "held-out blocks of depth"}


@dataclass(frozen=True, eq=False)
class ElasticValidation:
    """How the classifier did on held-out logs, which have none of a cube's error.

    Attributes
    ----------
    split
        What was held out, in words.
    summary
        ``accuracy``, ``macro_f1``, ``majority`` (the accuracy of always naming the commonest facies) and ``samples``.
    confusion
        Samples by true facies (rows) and predicted facies.
    """

    method: str
    split: str
    summary: dict[str, float]
    confusion: pd.DataFrame

    @property
    def accuracy(self) -> float:
        return self.summary["accuracy"]

    @property
    def majority(self) -> float:
        return self.summary["majority"]


def validate(field: Field, model: ElasticClassifier, folds: int = FOLDS) -> ElasticValidation:
    """Cross-validate a classifier, fitted or not, by well or, with under four wells, by blocks of depth with a gap."""
    with capture_findings():
        return cross_validate(field, model.clone().fit(field), folds)


def cross_validate(field: Field, model: ElasticClassifier, folds: int = FOLDS) -> ElasticValidation:
    """Like :func:`validate`, on the very samples that a fitted classifier learned from."""
    if folds < 2:
        raise InputError(f"folds cannot be {folds}; give 2 or more")
    samples = model.samples_
    gap = max(model.response_.resolution, _LEAST_GAP)
    split = split_rows(field, samples["well"], samples["tvd"], folds, gap)
    true, predicted = [], []
    for train, test in split.folds:
        scored = samples[test & ~samples["thin"]]
        allowed = [name for name in samples.loc[train, "facies"].unique() if not model.priors or model.priors[name]]
        if len(scored) and allowed:
            true.append(scored["facies"])
            predicted.append(copy(model).learn(samples[train]).classify(scored["ai"], scored["vpvs"]))
    if not true:
        raise MissingData(f"{field.name} has too few samples with facies and elastic logs to hold any out")
    confusion = confusion_matrix(pd.concat(true), np.concatenate(predicted), model.classes_)
    totals = confusion.sum(axis=1)
    summary = {
        "accuracy": accuracy(confusion),
        "macro_f1": macro_f1(confusion),
        "majority": float(totals.max() / totals.sum()),
        "samples": int(totals.sum()),
    }
    return ElasticValidation(model.method, _SPLITS[split.kind], summary, confusion)
