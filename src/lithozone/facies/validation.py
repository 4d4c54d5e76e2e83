"""Scoring a classifier on labels that it has not seen."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lithozone.learning import metrics
from lithozone.model import METRES, Array, Field, Finding, InputError, counted
from lithozone.runtime.monitor import capture_findings, notify, track

from .base import FaciesMethod
from .beds import boundaries, stated_costs
from .core_shift import shift_core
from .folds import DESCRIPTIONS, EVERYTHING, Fold, Split, make_folds, split_for
from .labels import facies_names, sample_shares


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
        commonest facies), ``samples``, ``wells``, and ``penalty`` where one was given.
    report
        Precision, recall, F1, AUC and support of each facies.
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
        figures = self.summary
        wells = counted(int(figures["wells"]), "well")
        lost = f" {1 - figures['classified']:.0%} lacked a curve and count as wrong." * (figures["classified"] < 0.995)
        return (
            f"The facies was right at {figures['accuracy']:.0%} of {figures['samples']:,} held-out samples in {wells}; "
            f"always naming the commonest would score {figures['majority']:.0%}.{lost} "
            f"Scored with {self.zones}, and with {self.split}."
        )

    def __repr__(self) -> str:
        figures = ", ".join(f"{name} {value:.4g}" for name, value in self.summary.items())
        return f"FaciesValidation({self.method}; {self.split}; {self.zones}: {figures})"

    def _repr_html_(self) -> str:
        return str(self.report.to_html(na_rep="", float_format="{:.2f}".format))


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What methods may learn from, and the answers: each well's scored depths (metres) and true facies."""

    field: Field
    names: Sequence[str]
    split: str
    answers: Mapping[str, tuple[Array, Array]]
    shifts: pd.DataFrame

    @classmethod
    def set_for(cls, field: Field, model: FaciesMethod, split: Split) -> "CrossValidation":
        names = facies_names(field)
        settled, shifts = shift_core(field, model.core_shift, model.max_shift)
        answers = {}
        for name, beds in settled.facies.groupby("well", sort=False):
            well = field.wells[str(name)]
            shares = sample_shares(beds, well.md, well.step, names)
            scored = (shares.sum(axis=1) >= 0.5) & np.isfinite(list(well.curves.values())).any(axis=0)
            if scored.any():
                answers[well.name] = well.md[scored], np.array(names, object)[shares[scored].argmax(axis=1)]
        if not answers:
            raise InputError(f"no facies of {field.name} lies beside a log; check the depths and unit of the table")
        chosen = split_for(field, list(answers), split)
        # With whole wells held out, each fit finds its own shifts. Pieces of a core run are too short for that.
        return cls(field if chosen == "wells" else settled, names, chosen, answers, shifts)

    def folds(self, count: int, random_state: int) -> list[Fold]:
        if count < 2:
            raise InputError(f"validation needs at least 2 folds, not {count}")
        return make_folds(
            self.field, {name: md for name, (md, _) in self.answers.items()}, self.split, count, random_state
        )

    def without(self, fold: Fold) -> "CrossValidation":
        kept = {name: ~fold.holds(name, md, with_gap=True) for name, (md, _) in self.answers.items()}
        answers = {
            name: (md[kept[name]], true[kept[name]]) for name, (md, true) in self.answers.items() if kept[name].any()
        }
        return replace(self, field=fold.training(self.field), answers=answers)

    def score(self, model: FaciesMethod, folds: Sequence[Fold], penalty: pd.DataFrame | None) -> FaciesValidation:
        if penalty is not None:
            stated_costs(penalty, self.names)  # a bad table is refused before any training
        if self.split != "wells":
            model = model.clone(core_shift="off")
        parts = [
            part
            for fold in track(folds, f"Validating facies ({model.method})")
            for part in self._fold(model, fold, penalty)
        ]
        samples = pd.concat(parts).sort_values(["well", "md"], ignore_index=True)
        names = list(self.names)
        chances = samples.reindex(columns=[f"p_{name}" for name in names]).fillna(0).set_axis(names, axis=1)
        confusion = metrics.confusion_matrix(samples["true"], samples["facies"], names)
        roc = metrics.roc_curves(samples["true"], chances)
        report = metrics.class_report(confusion)
        report.insert(3, "auc", pd.Series({name: curve.auc for name, curve in roc.items()}, dtype=float))
        right, classified = samples["facies"] == samples["true"], samples["facies"].notna()
        likeliest_right = (chances.idxmax(axis=1) == samples["true"])[classified]
        beds = [boundaries(pd.factorize(samples.loc[classified, column])[0]) for column in ("facies", "true")]
        summary = {
            "accuracy": metrics.accuracy(confusion),
            "macro_f1": metrics.macro_f1(confusion),
            **({} if penalty is None else {"penalty": _mean_cost(confusion, penalty)}),
            "calibration_error": metrics.calibration_error(chances.max(axis=1)[classified], likeliest_right),
            "bed_ratio": beds[0] / max(beds[1], 1),
            "classified": float(classified.mean()),
            "majority": float(report["support"].max() / len(samples)),
            **{"samples": len(samples), "wells": samples["well"].nunique()},
        }
        by_well = right.groupby(samples["well"]).agg(samples="size", accuracy="mean").reset_index()
        zones = self._zones(model, list(by_well["well"]))
        report = report.rename_axis("facies").reset_index()
        return FaciesValidation(
            model.method,
            DESCRIPTIONS[self.split],
            zones,
            samples,
            summary,
            confusion,
            report,
            roc,
            by_well,
            self.shifts,
        )

    def _fold(self, model: FaciesMethod, fold: Fold, penalty: pd.DataFrame | None) -> list[pd.DataFrame]:
        blind, wells = fold.training(self.field), list(fold.intervals)
        predicted = {}
        with capture_findings():
            try:
                fitted = model.clone().fit(blind)
            except InputError as error:
                cause = f"with labels of {', '.join(wells[:3])} held out, {str(error).partition(';')[0]}"
                raise InputError(f"cannot validate: {cause}; describe more, or try more folds") from error
            with suppress(InputError):  # no held-out well has the curves, so all of them count as wrong
                predicted = dict(list(fitted.predict(blind, wells, penalty).groupby("well")))
        parts = []
        for name in wells:
            (md, true), depths = self.answers[name], self.field.wells[name].md
            held = fold.holds(name, md)
            table = predicted.get(name, pd.DataFrame({"facies": pd.array([None] * len(depths), dtype="str")}))
            rows = table.iloc[np.searchsorted(depths, md[held])].drop(columns="given_facies", errors="ignore")
            unit = self.field.facies_unit
            parts.append(rows.assign(well=name, md=(md[held] / METRES[unit]).round(4), unit=unit, true=true[held]))
        return parts

    def _zones(self, model: FaciesMethod, wells: Sequence[str]) -> str:
        tops = self.field.zone_tops[self.field.zone_tops["well"].isin(wells)].dropna(subset="md")
        if tops.empty or not getattr(model, "zones", False):
            return "no zones"
        kinds = {"person": "the interpreter's tops", "accepted": "accepted tops", "predicted": "picked tops"}
        counts = tops.groupby("origin")["well"].nunique()
        return "zones from " + " and ".join(
            words if counts[origin] == len(wells) else f"{words} in {counts[origin]} of {len(wells)} wells"
            for origin, words in kinds.items()
            if origin in counts
        )


def validate(
    field: Field,
    model: FaciesMethod,
    folds: int | Sequence[Sequence[str]] = 4,
    split: Split = "auto",
    penalty: pd.DataFrame | None = None,
    scored_folds: int | None = None,
) -> FaciesValidation:
    """Score a method by holding out its labels in turn. The held-out wells keep their tops.

    Parameters
    ----------
    folds
        How many, or the wells to hold out in each.
    split
        ``wells``; ``blocks`` of depth with a gap, the default under four labelled wells; or the paper's ``random``.
    scored_folds
        Stop after so many folds, to save time.
    """
    model = model.for_field(field)
    scoring = CrossValidation.set_for(field, model, split if isinstance(folds, int) else "wells")
    if isinstance(folds, int):
        held_out = scoring.folds(folds, model.random_state)
    elif unlabelled := [
        well.name for names in folds for well in field.select(names) if well.name not in scoring.answers
    ]:
        raise InputError(f"{', '.join(unlabelled)} cannot be held out, having no facies beside a log")
    else:
        held_out = [Fold(dict.fromkeys(names, EVERYTHING)) for names in folds]
    validation = scoring.score(model, held_out[:scored_folds], penalty)
    report_missed(validation)
    return validation


def _mean_cost(confusion: pd.DataFrame, penalty: pd.DataFrame) -> float:
    costs = stated_costs(penalty, list(confusion.index))
    costs = np.column_stack([costs, np.full(len(costs), costs.max())])  # no facies at all is the worst mistake
    return float((confusion * costs[:, : confusion.shape[1]]).sum().sum() / confusion.sum().sum())


def report_missed(validation: FaciesValidation) -> None:
    report = validation.report
    for name, support in report.loc[report["recall"] == 0, ["facies", "support"]].itertuples(index=False):
        message = (
            f"{validation.method} finds none of the {support} held-out samples of {name}; balance favours rare facies"
        )
        notify(Finding("facies never found", message))
