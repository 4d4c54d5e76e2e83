"""Predicting a missing curve, or the gaps in one, from the other curves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.learning.metrics import r_squared
from lithozone.learning.splits import well_folds
from lithozone.learning.trees.arrays import Trees
from lithozone.learning.trees.boosting import Boosting
from lithozone.model import METRES, Array, Field, Finding, InputError, Well
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread

from .cleaning import cleaned, is_logarithmic
from .context import centre_and_spread, cleaned_logs, context_columns, input_curves, speaks_of_rock, thinned_out

MOST_SAMPLES, FEWEST_SAMPLES, FOLDS = 60_000, 100, 4
GAP = 1.0  # metres beside a held-out block that are not learned from
RANGE = 0.8


@dataclass(kw_only=True, eq=False)
class CurveFiller:
    """Predict one curve from the others with boosted trees, with an 80% range.

    Parameters
    ----------
    target
        The curve to fill.
    curves
        The curves to predict it from; by default the usual logs. Any of them may be missing in any well.
    trees
        Trees in each of four members, each of which leaves out a quarter of the samples.

    Attributes
    ----------
    scores_
        On held-out samples, in the curve's unit (log10 of it for resistivity): ``mae``, ``rmse``, ``r2``,
        ``mae_of_median`` for comparison, and ``coverage80`` of ranges set without those samples.
    split_
        What was held out: ``wells`` where at least four unrelated ones have the curve, else depth ``blocks``.
    """

    target: str
    curves: Sequence[str] | None = None
    trees: Annotated[int, Limits(ge=1, le=5000)] = 100
    random_state: Annotated[int, Limits(ge=0)] = 0

    def fit(self, field: Field) -> Self:
        """Learn from every well in which the target is logged."""
        rng = np.random.default_rng(self.random_state)
        logged = [well for well in field.wells.values() if well.has_log]
        (self.target_,) = input_curves(field, logged, [self.target])
        wells = [well for well in logged if self.target_ in well.curves]
        # A value's rank in its well helps only once there are wells enough to tell the two apart.
        self.ranks_ = len(wells) >= FOLDS
        self.unit_ = wells[0].units.get(self.target_, "")
        self.curves_ = tuple(curve for curve in input_curves(field, wells, self.curves) if curve != self.target_)
        if not self.curves_:
            raise InputError(
                f"the wells with {self.target_} have no other curve to predict it from; name one with --curve"
            )
        every = sum(int(np.isfinite(well.curves[self.target_]).sum()) for well in wells) // MOST_SAMPLES + 1
        parts = list(spread(partial(type(self)._samples, self, every), wells, "Reading the logs"))
        inputs, values, md = (np.concatenate([part[number] for part in parts]) for number in range(3))
        if len(values) < FEWEST_SAMPLES:
            message = f"only {len(values)} samples have {self.target_} beside any of {', '.join(self.curves_)}"
            raise InputError(f"{message}; at least {FEWEST_SAMPLES} are needed to learn from")
        names = np.repeat([well.name for well in wells], [len(part[1]) for part in parts])
        self.split_, held, barred = _held_out(field, names, md, self.random_state)
        self.scale_ = float(centre_and_spread(values[:, None])[1][0]) / 2
        teach = partial(type(self)._member, self, inputs, values / self.scale_, parts[0][3])
        self.members_ = list(spread(teach, zip(barred, rng.spawn(len(held)), strict=True), "Learning the curve"))

        blind = np.empty(len(values))
        for rows, member in zip(held, self.members_, strict=True):
            blind[rows] = self.scale_ * member.predict(inputs[rows])[:, 0]
        # How large the error tends to be depends on the rock, and on which curves there are to go by.
        error = np.abs(values - blind)
        sizing = Boosting(rounds=30, rate=0.15, depth=4, rows=5000, damping=100.0, random_state=self.random_state)
        sized = np.log(error / self.scale_ + 0.05)
        self.sizes_ = [sizing.values(inputs[~rows], sized[~rows]) for rows in barred]
        ratio = np.empty(len(values))
        for rows, trees in zip(held, self.sizes_, strict=True):
            ratio[rows] = error[rows] / np.exp(trees.predict(inputs[rows])[:, 0])
        self.width_ = float(np.quantile(ratio, RANGE))
        covered = sum((ratio[rows] <= np.quantile(ratio[~rows], RANGE)).sum() for rows in held)
        self.scores_ = {
            **{"mae": error.mean(), "rmse": np.sqrt(np.mean(error**2)), "r2": r_squared(values, blind)},
            **{"mae_of_median": np.abs(values - np.median(values)).mean(), "coverage80": covered / len(values)},
        }
        return self

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Return a row per log sample of the named wells or, by default, of all that have something to fill.

        For a target ``DTS``, ``DTS_FILLED`` is the measured value where there is one and else the prediction,
        ``DTS_LOW`` and ``DTS_HIGH`` bound a prediction, and ``DTS_IS_FILLED`` is 1 at it. Depths are in the unit
        of the field's tops or logs.
        """
        work = partial(type(self)._table, self, field.tops_unit, wells is not None)
        tables = [table for table in spread(work, field.select(wells), "Filling") if table is not None]
        if not tables:
            others = ", ".join(self.curves_)
            raise InputError(f"nothing to fill: no sample of these wells lacks {self.target_} and has any of {others}")
        return pd.concat(tables, ignore_index=True)

    def _inputs(self, well: Well) -> tuple[Array, Array, list[tuple[str, ...]]]:
        logs = cleaned_logs(well, self.curves_)
        if self.target_ == "DPHI" and "RHOB" in logs:  # or the stand-in for density would be the answer
            logs["RHOB"] = cleaned(well, "RHOB")
        columns = [*context_columns(logs, well.step), ("depth", ("position",), well.tvd(well.md))]
        columns = [column for column in columns if self.ranks_ or not column[0].endswith(" rank")]
        inputs = np.array([values for _, _, values in columns], np.float32).T
        return inputs, speaks_of_rock(logs), [sources for _, sources, _ in columns]

    def _samples(self, every: int, well: Well) -> tuple[Array, Array, Array, list[tuple[str, ...]]]:
        (inputs, usable, sources), values = self._inputs(well), cleaned(well, self.target_)
        rows = np.flatnonzero(usable & np.isfinite(values))[::every]
        return inputs[rows], values[rows], well.md[rows], sources

    def _member(
        self, inputs: Array, values: Array, sources: list[tuple[str, ...]], job: tuple[Array, np.random.Generator]
    ) -> Trees:
        barred, rng = job
        thinned = inputs[~barred]
        thinned[thinned_out(sources, len(thinned), rng)] = np.nan
        boosting = Boosting(
            rounds=self.trees, rate=min(12 / self.trees, 0.5), rows=10_000, random_state=self.random_state
        )
        return boosting.values(thinned, values[~barred])

    def _table(self, unit: str, wanted: bool, well: Well) -> pd.DataFrame | None:
        measured = well.curves.get(self.target_, np.full(len(well.md), np.nan))
        inputs, usable, _ = self._inputs(well) if well.has_log else (np.empty(0), np.zeros(len(well.md), bool), [])
        gaps = usable & np.isnan(measured)
        if not usable.any() and not np.isfinite(measured).any():
            notify(
                Finding("well not filled", f"not filled: it has none of {', '.join(self.curves_)}", "error", well.name)
            )
            return None
        if not (gaps.any() or wanted):
            return None
        filled = np.array([measured, *np.full((2, len(measured)), np.nan)])
        if gaps.any():
            middle = self.scale_ * np.mean([trees.predict(inputs[gaps])[:, 0] for trees in self.members_], axis=0)
            half = self.width_ * np.exp(np.mean([trees.predict(inputs[gaps])[:, 0] for trees in self.sizes_], axis=0))
            band = np.array([middle, middle - half, middle + half], float)
            filled[:, gaps] = (10**band if is_logarithmic(self.target_) else band).round(5)
        columns = {
            f"{self.target_}_{part}": values for part, values in zip(("FILLED", "LOW", "HIGH"), filled, strict=True)
        }
        columns[f"{self.target_}_IS_FILLED"] = np.where(np.isfinite(filled[0]), gaps, np.nan)
        return pd.DataFrame({"well": well.name, "md": (well.md / METRES[unit]).round(4), "unit": unit, **columns})


def _held_out(field: Field, names: Array, md: Array, random_state: int) -> tuple[str, list[Array], list[Array]]:
    """Return the kind of split and, for each fold, the samples held out and those that may not be learned from."""
    folds = well_folds(field, list(dict.fromkeys(names.tolist())), FOLDS, random_state)
    if len(folds) == FOLDS:
        held = [np.isin(names, fold) for fold in folds]
        return "wells", held, held
    block = np.arange(len(md)) * 3 * FOLDS // len(md) % FOLDS
    gap = min(round(GAP / np.median(np.abs(np.diff(md)))), len(md) // 50)
    held = [block == fold for fold in range(FOLDS)]
    return "blocks", held, [np.convolve(rows, np.ones(2 * gap + 1), "same") > 0 for rows in held]
