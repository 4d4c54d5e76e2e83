"""Which facies impedance and Vp/Vs can tell apart, on samples held out of the densities."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lithozone.learning.metrics import accuracy, confusion_matrix
from lithozone.learning.splits import well_folds
from lithozone.model import Array, Field

from .classifier import ElasticClassifier

FOLDS = 4


@dataclass(frozen=True, eq=False)
class ElasticValidation:
    """Held-out ``confusion`` (rows true), its ``accuracy``, the ``majority``'s share, and the ``split`` in words."""

    confusion: pd.DataFrame
    accuracy: float
    majority: float
    split: str


def validate(field: Field, model: ElasticClassifier) -> ElasticValidation | None:
    """Cross-validate a fitted classifier by well or, with under four wells, by blocks of depth with a gap.

    Returns None where there is too little to hold any out.
    """
    samples = model.samples_
    folds = well_folds(field, list(samples["well"].unique()), FOLDS)
    by_well = len(folds) == FOLDS
    held = (samples["well"].isin(fold).to_numpy() for fold in folds)
    splits = ((~test, test) for test in held) if by_well else _depth_blocks(samples, max(model.resolution, 1.0))
    true, predicted = [], []
    for train, test in splits:
        scored = samples[test & ~samples["thin"]]
        if len(scored) and any((model.priors or {}).get(name, 1) for name in samples.loc[train, "facies"].unique()):
            true.append(scored["facies"])
            predicted.append(replace(model).learn(samples[train]).classify(scored["ai"], scored["vpvs"]))
    if not true:
        return None
    confusion = confusion_matrix(pd.concat(true), np.concatenate(predicted), model.classes_)
    totals = confusion.sum(axis=1)
    split = "held-out wells" if by_well else "held-out blocks of depth"
    return ElasticValidation(confusion, accuracy(confusion), float(totals.max() / totals.sum()), split)


def _depth_blocks(samples: pd.DataFrame, gap: float) -> Iterator[tuple[Array, Array]]:
    depths = samples.groupby("well")["tvd"]
    top, height = depths.transform("min"), (depths.transform("max") - depths.transform("min") + 1e-6) / FOLDS
    for block in range(FOLDS):
        below = (samples["tvd"] - top - block * height).to_numpy()
        yield (below < -gap) | (below >= height.to_numpy() + gap), (below >= 0) & (below < height.to_numpy())
