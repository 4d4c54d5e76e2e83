"""The scores of a classifier on held-out labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lithozone.learning import metrics
from lithozone.model import counted

from .beds import boundaries, stated_costs
from .scoring_zones import INTERPRETED

NEARLY_ALL = 0.995  # of the samples; with fewer classified, the words say so


@dataclass(frozen=True, eq=False, repr=False)
class FaciesValidation:
    """How one method did on held-out labels.

    Attributes
    ----------
    split, zones
        In words: what was held out, and which kind of zones the scored wells had.
    samples
        The scored rows of the predictions, with the ``true`` facies.
    summary
        ``accuracy``, ``macro_f1``, ``calibration_error``, ``bed_ratio`` (predicted over true boundaries),
        ``classified`` (a sample without a facies counts as wrong), ``majority`` (the accuracy of always naming the
        commonest facies), ``samples``, ``wells``, and ``penalty`` where one was given. Where scored core was moved,
        ``accuracy_as_given`` scores the same predictions against the labels at the depths that the user gave.
    report
        Precision, recall, F1, AUC and support of each facies. One that was held out all at once has no AUC.
    shifts
        The core shifts of the scored labels. They use those labels and the logs, but no classifier.
    """

    method: str
    split: str
    zones: str
    samples: pd.DataFrame
    summary: dict[str, float]
    confusion: pd.DataFrame
    report: pd.DataFrame
    roc: dict[str, metrics.Roc]
    by_well: pd.DataFrame
    shifts: pd.DataFrame

    def in_words(self) -> str:
        """Return the result in a few sentences, with what a reader needs to judge it."""
        figures = self.summary
        scored = f"{figures['samples']:,} held-out samples in {counted(int(figures['wells']), 'well')}"
        right = f"The facies was right at {figures['accuracy']:.0%} of {scored}"
        if "accuracy_as_given" in figures:
            right += f" with core moved to log depth, and at {figures['accuracy_as_given']:.0%} at the depths as given"
        sentences = [f"{right}; always naming the commonest would score {figures['majority']:.0%}."]
        if figures["classified"] < NEARLY_ALL:
            sentences.append(f"{1 - figures['classified']:.0%} lacked a curve and count as wrong.")
        if missed := list(self.report.loc[self.report["recall"] == 0, "facies"]):
            sentences.append(f"Never recognised: {', '.join(missed)}.")
        sentences.append(f"Scored with {self.zones}, and with {self.split}.")
        if INTERPRETED in self.zones:
            sentences.append("A well whose zones are picked, or that has none, may score lower.")
        return " ".join(sentences)

    def __repr__(self) -> str:
        figures = ", ".join(f"{name} {value:.4g}" for name, value in self.summary.items())
        return f"FaciesValidation({self.method}; {self.split}; {self.zones}: {figures})"

    def _repr_html_(self) -> str:
        return str(self.report.to_html(na_rep="", float_format="{:.2f}".format))


def probability_table(samples: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """Return a column of probabilities for each facies; zeros for one that was not learned, or where there are none."""
    return samples.reindex(columns=[f"p_{name}" for name in classes]).fillna(0).set_axis(list(classes), axis=1)


def learned_classes(samples: pd.DataFrame, classes: Sequence[str]) -> list[str]:
    """Return the facies that a model had met when it scored them. One that occurs in a single fold never was."""
    columns = {name: f"p_{name}" for name in classes if f"p_{name}" in samples}
    return [name for name, column in columns.items() if samples.loc[samples["true"] == name, column].notna().any()]


def summarise(samples: pd.DataFrame, confusion: pd.DataFrame, penalty: pd.DataFrame | None) -> dict[str, float]:
    """Return ``FaciesValidation.summary`` for scored samples and their confusion matrix."""
    classified = samples[samples["facies"].notna()]
    probabilities = probability_table(classified, list(confusion.index))
    likeliest = confusion.index[probabilities.to_numpy().argmax(axis=1)]
    predicted_beds, true_beds = (boundaries(pd.factorize(classified[column])[0]) for column in ("facies", "true"))
    return {
        "accuracy": metrics.accuracy(confusion),
        "macro_f1": metrics.macro_f1(confusion),
        **({} if penalty is None else {"penalty": _mean_cost(confusion, penalty)}),
        "calibration_error": metrics.calibration_error(probabilities.max(axis=1), likeliest == classified["true"]),
        "bed_ratio": predicted_beds / max(true_beds, 1),
        "classified": len(classified) / len(samples),
        "majority": float(confusion.sum(axis=1).max() / len(samples)),
        "samples": len(samples),
        "wells": samples["well"].nunique(),
    }


def _mean_cost(confusion: pd.DataFrame, penalty: pd.DataFrame) -> float:
    costs = stated_costs(penalty, list(confusion.index))
    costs = np.column_stack([costs, np.full(len(costs), costs.max())])  # no facies at all is the worst mistake
    return float((confusion * costs[:, : confusion.shape[1]]).sum().sum() / confusion.sum().sum())
