"""Predicting a missing curve, or the gaps in one, from the other curves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.learning.estimator import Estimator
from lithozone.learning.metrics import r_squared
from lithozone.learning.model_file import StoredModel, grouped
from lithozone.learning.scaling import column_scales
from lithozone.learning.settings import setting_names
from lithozone.learning.splits import FEWEST_WELLS, split_rows
from lithozone.learning.trees.arrays import Trees
from lithozone.learning.trees.boosting import Boosting
from lithozone.model import METRES, Array, Field, Finding, MissingData, Well
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread

from .cleaning import cleaned, is_logarithmic
from .context import POSITION, InputColumn, InputKind, context_columns, input_dropout
from .curve_choice import cleaned_logs, has_rock_curve, lithology_curves
from .derived import Petrophysics

MOST_SAMPLES, FEWEST_SAMPLES = 60_000, 100
GAP = 1.0  # metres beside a held-out block that are not learned from
GAP_SHARE = 0.02  # of the logged length; the most that one gap may take from a very short log
COVERAGE = 0.8  # of the range
ERROR_FLOOR = 0.05  # added to a scaled error, so that its logarithm is finite


@dataclass(frozen=True, eq=False)
class _Samples:
    """Samples at which the target is logged: their inputs, its values, and the curves that each input is made from."""

    wells: Array
    md: Array
    inputs: Array
    values: Array
    sources: Sequence[Sequence[str]]

    @classmethod
    def joined(cls, parts: Sequence["_Samples"]) -> "_Samples":
        return cls(
            wells=np.concatenate([part.wells for part in parts]),
            md=np.concatenate([part.md for part in parts]),
            inputs=np.concatenate([part.inputs for part in parts]),
            values=np.concatenate([part.values for part in parts]),
            sources=parts[0].sources,
        )


@dataclass(kw_only=True, eq=False)
class CurveFiller(Estimator):
    """Predict one curve from the others with boosted trees, with an 80% range.

    Parameters
    ----------
    target
        The curve to fill.
    curves
        The curves to predict it from; by default the usual logs. Any of them may be missing in any well.
    members, trees
        How many sets of trees to train, each leaving out its share of the samples, and the trees in each.

    Attributes
    ----------
    scores_
        On held-out samples, in the curve's unit (log10 of it for resistivity): ``mae``, ``rmse``, ``r2``,
        ``mae_of_median`` for comparison, and ``coverage80`` of ranges set without those samples.
    split_
        What was held out: ``wells`` where at least four unrelated ones have the curve, else depth ``blocks``.
    """

    task: ClassVar[str] = "logs"
    method: ClassVar[str] = "boosted-trees"

    target: str
    curves: Sequence[str] | None = None
    members: Annotated[int, Limits(ge=2, le=20)] = 4
    trees: Annotated[int, Limits(ge=1, le=5000)] = 100
    random_state: Annotated[int, Limits(ge=0)] = 0

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        """Return what ``[logs]`` says, without the end points and matrix of the derived curves."""
        others = setting_names(Petrophysics)
        return {name: value for name, value in super().field_settings(field).items() if name not in others}

    def _fit(self, field: Field) -> None:
        logged = [well for well in field.wells.values() if well.has_log]
        (self.target_,) = lithology_curves(logged, [self.target])
        wells = [well for well in logged if self.target_ in well.curves]
        self.unit_ = wells[0].units.get(self.target_, "")
        # A value's rank in its well helps only once there are wells enough to tell the two apart.
        self.uses_ranks_ = len(wells) >= FEWEST_WELLS
        self.curves_ = tuple(curve for curve in lithology_curves(wells, self.curves) if curve != self.target_)
        if not self.curves_:
            raise MissingData(
                f"the wells with {self.target_} have no other curve to predict it from; "
                "name one with the setting curves"
            )
        samples = self._training_samples(wells)
        gap = min(GAP, GAP_SHARE * len(samples.md) * np.median(np.abs(np.diff(samples.md))))
        split = split_rows(field, samples.wells, samples.md, self.members, gap, self.random_state)
        self.split_: str = split.kind
        self.scale_ = float(column_scales(samples.values[:, None])[1][0]) / 2

        generators = np.random.default_rng(self.random_state).spawn(len(split.folds))
        jobs = [(train, rng) for (train, _), rng in zip(split.folds, generators, strict=True)]
        self.members_ = list(spread(partial(type(self)._fit_member, self, samples), jobs, "Learning the curve"))
        blind = self.scale_ * _out_of_fold(self.members_, split.folds, samples.inputs)
        error = np.abs(samples.values - blind)
        coverage = self._fit_range(samples.inputs, error, split.folds)
        self.scores_ = {
            "mae": float(error.mean()),
            "rmse": float(np.sqrt(np.mean(error**2))),
            "r2": r_squared(samples.values, blind),
            "mae_of_median": float(np.abs(samples.values - np.median(samples.values)).mean()),
            "coverage80": coverage,
        }

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Return a row per log sample of the named wells or, by default, of all that have something to fill.

        For a target ``DTS``, ``DTS_FILLED`` is the measured value where there is one and else the prediction,
        ``DTS_LOW`` and ``DTS_HIGH`` bound a prediction, and ``DTS_IS_FILLED`` is 1 at it. Depths are in the unit
        of the field's tops or logs.
        """
        self.check_fitted()
        work = partial(type(self)._table, self, field.tops_unit, wells is not None)
        tables = [table for table in spread(work, field.select(wells), "Filling") if table is not None]
        if not tables:
            others = ", ".join(self.curves_)
            raise MissingData(f"nothing to fill: no sample of these wells lacks {self.target_} and has any of {others}")
        return pd.concat(tables, ignore_index=True)

    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        details = {
            "target": self.target_,
            "unit": self.unit_,
            "curves": self.curves_,
            "ranks": self.uses_ranks_,
            "split": self.split_,
            "scale": self.scale_,
            "width": self.width_,
            "scores": self.scores_,
            "members": len(self.members_),
        }
        arrays: dict[str, Array] = {}
        for number, (member, errors) in enumerate(zip(self.members_, self.error_models_, strict=True)):
            arrays |= grouped(f"values {number}", member.arrays()) | grouped(f"errors {number}", errors.arrays())
        return details, arrays

    def _restore(self, stored: StoredModel) -> None:
        details = stored.details
        self.target_, self.unit_ = details["target"], details["unit"]
        self.curves_, self.uses_ranks_ = tuple(details["curves"]), details["ranks"]
        self.split_, self.scores_ = details["split"], details["scores"]
        self.scale_, self.width_ = details["scale"], details["width"]
        self.members_ = [Trees(**stored.group(f"values {number}")) for number in range(details["members"])]
        self.error_models_ = [Trees(**stored.group(f"errors {number}")) for number in range(details["members"])]

    def _inputs(self, well: Well) -> tuple[Array, Array, list[tuple[str, ...]]]:
        """Return the inputs at every sample, which samples are usable, and what each input is made from."""
        logs = cleaned_logs(well, self.curves_)
        if self.target_ == "DPHI" and "RHOB" in logs:  # or the stand-in for density would be the answer
            logs["RHOB"] = cleaned(well, "RHOB")
        depth = InputColumn("depth", InputKind.DEPTH, (POSITION,), well.tvd(well.md))
        columns = [*context_columns(logs, well.step), depth]
        columns = [column for column in columns if self.uses_ranks_ or column.kind is not InputKind.RANK]
        inputs = np.array([column.values for column in columns], np.float32).T
        return inputs, has_rock_curve(logs), [column.sources for column in columns]

    def _training_samples(self, wells: Sequence[Well]) -> _Samples:
        every = sum(int(np.isfinite(well.curves[self.target_]).sum()) for well in wells) // MOST_SAMPLES + 1
        draw = partial(type(self)._well_samples, self, every)
        samples = _Samples.joined(list(spread(draw, wells, "Reading the logs")))
        if len(samples.values) < FEWEST_SAMPLES:
            message = f"only {len(samples.values)} samples have {self.target_} beside any of {', '.join(self.curves_)}"
            raise MissingData(f"{message}; at least {FEWEST_SAMPLES} are needed to learn from")
        return samples

    def _well_samples(self, every: int, well: Well) -> _Samples:
        inputs, usable, sources = self._inputs(well)
        values = cleaned(well, self.target_)
        rows = np.flatnonzero(usable & np.isfinite(values))[::every]
        return _Samples(np.full(len(rows), well.name, dtype=object), well.md[rows], inputs[rows], values[rows], sources)

    def _fit_member(self, samples: _Samples, job: tuple[Array, np.random.Generator]) -> Trees:
        train, rng = job
        inputs = samples.inputs[train]
        inputs[input_dropout(samples.sources, len(inputs), rng)] = np.nan
        rate = min(12 / self.trees, 0.5)  # fewer trees take longer steps
        boosting = Boosting(rounds=self.trees, rate=rate, rows=10_000, random_state=self.random_state)
        return boosting.values(inputs, samples.values[train] / self.scale_)

    def _fit_range(self, inputs: Array, error: Array, folds: Sequence[tuple[Array, Array]]) -> float:
        """Learn how large the error tends to be, which depends on the rock and on the curves at hand.

        The range is ``prediction ± width · exp(predicted log error)``. Returns the share of samples that it
        covers when the width is set without their own fold.
        """
        boosting = Boosting(rounds=30, rate=0.15, depth=4, rows=5000, damping=100.0, random_state=self.random_state)
        log_error = np.log(error / self.scale_ + ERROR_FLOOR)
        self.error_models_ = [boosting.values(inputs[train], log_error[train]) for train, _ in folds]
        ratio = error / np.exp(_out_of_fold(self.error_models_, folds, inputs))
        self.width_ = float(np.quantile(ratio, COVERAGE))
        covered = sum((ratio[test] <= np.quantile(ratio[~test], COVERAGE)).sum() for _, test in folds)
        return float(covered / len(error))

    def _predicted_range(self, inputs: Array) -> Array:
        """Return the prediction and its low and high bounds, in the curve's own unit."""
        middle = self.scale_ * np.mean([trees.predict(inputs)[:, 0] for trees in self.members_], axis=0)
        half = self.width_ * np.exp(np.mean([trees.predict(inputs)[:, 0] for trees in self.error_models_], axis=0))
        band = np.array([middle, middle - half, middle + half], float)
        return np.asarray((10**band if is_logarithmic(self.target_) else band).round(5))

    def _table(self, unit: str, wanted: bool, well: Well) -> pd.DataFrame | None:
        measured = well.curves.get(self.target_, np.full(len(well.md), np.nan))
        inputs, usable, _ = self._inputs(well) if well.has_log else (np.empty(0), np.zeros(len(well.md), bool), [])
        gaps = usable & np.isnan(measured)
        if not usable.any() and not np.isfinite(measured).any():
            message = f"not filled: it has none of {', '.join(self.curves_)}"
            notify(Finding("well not filled", message, "error", well.name))
            return None
        if not (gaps.any() or wanted):
            return None
        filled = np.array(measured, dtype=float)
        low, high = np.full((2, len(measured)), np.nan)
        if gaps.any():
            filled[gaps], low[gaps], high[gaps] = self._predicted_range(inputs[gaps])
        parts = {"FILLED": filled, "LOW": low, "HIGH": high, "IS_FILLED": np.where(np.isfinite(filled), gaps, np.nan)}
        columns = {f"{self.target_}_{part}": values for part, values in parts.items()}
        return pd.DataFrame({"well": well.name, "md": (well.md / METRES[unit]).round(4), "unit": unit, **columns})


def _out_of_fold(models: Sequence[Trees], folds: Sequence[tuple[Array, Array]], inputs: Array) -> Array:
    """Predict each sample with the model that did not learn from it."""
    predicted = np.empty(len(inputs))
    for trees, (_, test) in zip(models, folds, strict=True):
        predicted[test] = trees.predict(inputs[test])[:, 0]
    return predicted
