"""Scoring a classifier on labels that it has not seen."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lithozone.learning import metrics
from lithozone.model import METRES, Array, Field, Finding, InputError, MissingData
from lithozone.runtime.monitor import capture_findings, notify, track

from .base import FaciesMethod
from .beds import stated_costs
from .core_shift import check_stated, shift_core
from .folds import DESCRIPTIONS, EVERYTHING, Fold, Split, make_folds, split_for
from .labels import facies_names, sample_shares
from .scores import FaciesValidation, learned_classes, probability_table, summarise
from .scoring_zones import NO_ZONES, with_scoring_zones, zones_in_words

LEAST_DESCRIBED = 0.5  # of a sample, for it to be scored


class Answers(NamedTuple):
    """A well's scored depths in metres, and the true facies at each."""

    md: Array
    facies: Array


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What methods may learn from, and what they are scored against.

    Attributes
    ----------
    scoring_tops
        The tops that a well is classified with when it is held out.
    answers, answers_as_given
        By well: with core on log depth, and at the depths that the user gave.
    """

    field: Field
    scoring_tops: pd.DataFrame
    classes: Sequence[str]
    split: str
    answers: Mapping[str, Answers]
    answers_as_given: Mapping[str, Answers]
    shifts: pd.DataFrame

    @classmethod
    def set_for(
        cls, field: Field, model: FaciesMethod, split: Split, blind_picks: pd.DataFrame | None = None
    ) -> "CrossValidation":
        classes = facies_names(field)
        settled, shifts = shift_core(field, model.core_shift, model.max_shift)
        check_stated(model.core_shift, field, shifts)
        answers = as_given = _answers(settled, classes)
        if not answers:
            raise MissingData(f"no facies of {field.name} lies beside a log; check the depths and unit of the table")
        if shifts["shift"].any():
            with capture_findings():
                as_given = _answers(shift_core(field, "off")[0], classes)
        chosen = split_for(field, list(answers), split)
        tops = with_scoring_zones(field, blind_picks).tops
        # With whole wells held out, each fit finds its own shifts. Pieces of a core run are too short for that.
        return cls(field if chosen == "wells" else settled, tops, classes, chosen, answers, as_given, shifts)

    def folds(self, count: int, random_state: int) -> list[Fold]:
        if count < 2:
            raise InputError(f"validation needs at least 2 folds, not {count}")
        labelled = {name: answers.md for name, answers in self.answers.items()}
        return make_folds(self.field, labelled, self.split, count, random_state)

    def without(self, fold: Fold) -> "CrossValidation":
        """Return what is left to learn from and to score once a fold is set aside."""
        return replace(
            self,
            field=fold.training(self.field),
            answers=_outside(self.answers, fold),
            answers_as_given=_outside(self.answers_as_given, fold),
        )

    def score(self, model: FaciesMethod, folds: Sequence[Fold], penalty: pd.DataFrame | None) -> FaciesValidation:
        if penalty is not None:
            stated_costs(penalty, self.classes)  # a bad table is refused before any training
        if self.split != "wells":
            model = model.clone(core_shift="off")
        parts, right_as_given = [], []
        for fold in track(folds, f"Validating facies ({model.method})"):
            predicted = self._predict_blind(model, fold, penalty)
            parts += self._scored_rows(predicted, fold, self.answers)
            unmoved = self._scored_rows(predicted, fold, self.answers_as_given)
            right_as_given += [rows["facies"] == rows["true"] for rows in unmoved]
        samples = pd.concat(parts).sort_values(["well", "md"], ignore_index=True)
        confusion = metrics.confusion_matrix(samples["true"], samples["facies"], self.classes)
        roc = metrics.roc_curves(samples["true"], probability_table(samples, learned_classes(samples, self.classes)))
        report = metrics.class_report(confusion)
        report.insert(3, "auc", pd.Series({name: curve.auc for name, curve in roc.items()}, dtype=float))
        right = samples["facies"] == samples["true"]
        by_well = right.groupby(samples["well"]).agg(samples="size", accuracy="mean").reset_index()

        wells = list(by_well["well"])
        summary = summarise(samples, confusion, penalty)
        if right_as_given and self.shifts.loc[self.shifts["well"].isin(wells), "shift"].any():
            summary["accuracy_as_given"] = float(pd.concat(right_as_given).mean())
        zoned = replace(self.field, tops=self.scoring_tops)
        return FaciesValidation(
            method=model.method,
            split=DESCRIPTIONS[self.split],
            zones=zones_in_words(zoned, wells) if model.uses_zones else NO_ZONES,
            samples=samples,
            summary=summary,
            confusion=confusion,
            report=report.rename_axis("facies").reset_index(),
            roc=roc,
            by_well=by_well,
            shifts=self.shifts,
        )

    def _predict_blind(self, model: FaciesMethod, fold: Fold, penalty: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
        """Train without a fold's labels, and return the table of each of its wells that could be classified."""
        training, wells = fold.training(self.field), list(fold.intervals)
        with capture_findings():
            try:
                fitted = model.clone().fit(training)
            except InputError as error:
                cause = f"with labels of {', '.join(wells[:3])} held out, {str(error).partition(';')[0]}"
                raise MissingData(f"cannot validate: {cause}; describe more, or try more folds") from error
            with suppress(MissingData):  # no held-out well has the curves, so all of them count as wrong
                predicted = fitted.predict(replace(training, tops=self.scoring_tops), wells, penalty)
                return {str(name): rows for name, rows in predicted.groupby("well")}
        return {}

    def _scored_rows(
        self, predicted: Mapping[str, pd.DataFrame], fold: Fold, answers: Mapping[str, Answers]
    ) -> list[pd.DataFrame]:
        """Return, for each of a fold's wells, its predictions at the held-out samples, with the ``true`` facies."""
        parts, unit = [], self.field.facies_unit
        for name in (name for name in fold.intervals if name in answers):
            md, true = answers[name]
            held = fold.holds(name, md)
            logged = self.field.wells[name].md
            table = predicted.get(name, pd.DataFrame({"facies": pd.array([None] * len(logged), dtype="str")}))
            rows = table.iloc[np.searchsorted(logged, md[held])].drop(columns="given_facies", errors="ignore")
            parts.append(rows.assign(well=name, md=(md[held] / METRES[unit]).round(4), unit=unit, true=true[held]))
        return parts


def validate(
    field: Field,
    model: FaciesMethod,
    folds: int | Sequence[Sequence[str]] = 4,
    split: Split = "auto",
    penalty: pd.DataFrame | None = None,
    scored_folds: int | None = None,
    blind_picks: pd.DataFrame | None = None,
) -> FaciesValidation:
    """Score copies of a classifier by holding out its labels in turn.

    Parameters
    ----------
    folds
        How many, or the wells to hold out in each.
    split
        ``wells``; ``blocks`` of depth with a gap, the default under four labelled wells; or the paper's ``random``.
    scored_folds
        Stop after so many folds, to save time.
    blind_picks
        Tops picked with each well's own hidden, such as ``tops.validate(...).blind_picks``. A held-out well is
        classified with these zones. One that is not among them keeps the interpreter's tops if every well without
        facies has them too, and otherwise goes without zones.
    """
    model = model.for_field(field)
    scoring = CrossValidation.set_for(field, model, split if isinstance(folds, int) else "wells", blind_picks)
    if isinstance(folds, int):
        held_out = scoring.folds(folds, model.random_state)
    else:
        named = [well.name for names in folds for well in field.select(names)]
        if unlabelled := [name for name in named if name not in scoring.answers]:
            raise InputError(f"{', '.join(unlabelled)} cannot be held out, having no facies beside a log")
        held_out = [Fold(dict.fromkeys(names, EVERYTHING)) for names in folds]
    validation = scoring.score(model, held_out[:scored_folds], penalty)
    report_missed(validation)
    return validation


def report_missed(validation: FaciesValidation) -> None:
    report = validation.report
    for name, support in report.loc[report["recall"] == 0, ["facies", "support"]].itertuples(index=False):
        message = f"none of the {support:,} held-out samples of {name} was recognised by {validation.method}"
        notify(Finding("facies never found", f"{message}; the setting balance favours rare facies"))


def _answers(field: Field, classes: Sequence[str]) -> dict[str, Answers]:
    answers = {}
    for name, beds in field.facies.groupby("well", sort=False):
        well = field.wells[str(name)]
        shares = sample_shares(beds, well.md, well.step, classes)
        scored = (shares.sum(axis=1) >= LEAST_DESCRIBED) & np.isfinite(list(well.curves.values())).any(axis=0)
        if scored.any():
            answers[well.name] = Answers(well.md[scored], np.array(classes, object)[shares[scored].argmax(axis=1)])
    return answers


def _outside(answers: Mapping[str, Answers], fold: Fold) -> dict[str, Answers]:
    left = {}
    for name, (md, facies) in answers.items():
        kept = ~fold.holds(name, md, with_gap=True)
        if kept.any():
            left[name] = Answers(md[kept], facies[kept])
    return left
