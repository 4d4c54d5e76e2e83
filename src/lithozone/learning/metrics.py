"""How well classes, probabilities and curves were predicted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lithozone.model import Array

UNCLASSIFIED = "unclassified"


@dataclass(frozen=True, eq=False)
class Roc:
    """One class against the rest, as the threshold on its probability falls, and the area under that curve."""

    false_positive: Array
    true_positive: Array
    auc: float


def confusion_matrix(true: ArrayLike, predicted: ArrayLike, classes: Sequence[str] | None = None) -> pd.DataFrame:
    """Count samples by true class (rows) and predicted class (columns).

    Classes beyond those listed are appended. Samples with no true class are left out, and those with
    no prediction are counted in a last column, ``unclassified``.
    """
    pairs = pd.DataFrame({"true": np.asarray(true, dtype=object), "predicted": np.asarray(predicted, dtype=object)})
    pairs = pairs.dropna(subset="true")
    seen = sorted({*pairs["true"].unique(), *pairs["predicted"].dropna().unique()})
    names = pd.Index(list(dict.fromkeys([*(classes or ()), *seen])))
    rows, columns = (names.get_indexer(pairs[side]) for side in pairs)
    size = len(names) + 1
    counts = np.bincount(rows * size + columns % size, minlength=len(names) * size).reshape(-1, size)
    table = pd.DataFrame(counts, names.rename("true"), pd.Index([*names, UNCLASSIFIED], name="predicted"))
    return table if counts[:, -1].any() else table.iloc[:, :-1]


def class_report(confusion: pd.DataFrame) -> pd.DataFrame:
    """Return each class's ``precision``, ``recall``, ``f1`` and ``support``; NaN where one is 0/0."""
    right = pd.Series(np.diag(confusion), confusion.index)
    support, called = confusion.sum(axis=1), confusion.to_numpy().sum(axis=0)[: len(confusion)]
    scores = {"precision": right / called, "recall": right / support, "f1": 2 * right / (support + called)}
    return pd.DataFrame({**scores, "support": support})


def accuracy(confusion: pd.DataFrame) -> float:
    return float(np.trace(confusion) / max(confusion.to_numpy().sum(), 1))


def macro_f1(confusion: pd.DataFrame) -> float:
    """Return the mean F1 of the classes that truly occur."""
    report = class_report(confusion)
    return float(report.loc[report["support"] > 0, "f1"].mean())


def roc_curves(true: ArrayLike, probabilities: pd.DataFrame, points: int = 200) -> dict[str, Roc]:
    """Return the ROC curve, thinned to about ``points``, of each column's class that is neither absent nor alone."""
    curves = {}
    names = pd.Series(np.asarray(true, dtype=object))
    for name, probability in probabilities.items():
        member = (names == name).to_numpy()
        if member.any() and not member.all():
            _, level = np.unique(-probability.fillna(0).to_numpy(), return_inverse=True)
            false, hit = (np.append(0, np.bincount(level, side).cumsum()) / side.sum() for side in (~member, member))
            kept = np.unique(np.searchsorted(false + hit, np.linspace(0, 2, points)).clip(max=len(hit) - 1))
            curves[str(name)] = Roc(false[kept], hit[kept], float(np.trapezoid(hit, false)))
    return curves


def calibration_error(confidence: ArrayLike, right: ArrayLike) -> float:
    """Return the mean gap between stated confidence and the share of right calls, over ten bands of confidence."""
    stated = np.nan_to_num(np.asarray(confidence, dtype=float))
    gaps = np.bincount(np.minimum(stated * 10, 9).astype(int), np.asarray(right) - stated)
    return float(np.abs(gaps).sum() / max(len(stated), 1))


def r_squared(true: ArrayLike, predicted: ArrayLike) -> float:
    """Return the share of variance explained, over the pairs where both are known."""
    pairs = np.column_stack([true, predicted]).astype(float)
    actual, guess = pairs[np.isfinite(pairs).all(axis=1)].T
    if len(actual) < 2 or not np.ptp(actual):
        return np.nan
    return float(1 - np.mean((actual - guess) ** 2) / actual.var())
