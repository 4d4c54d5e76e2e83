"""Moving described core from driller's depth to log depth."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import Field as Limits
from pydantic import FiniteFloat

from lithozone.learning.settings import Configurable, setting_names
from lithozone.model import METRES, Array, Field, Finding, InputError, counted
from lithozone.runtime.monitor import notify

from .core_matching import CoreRun, ShiftVerdict, match_runs, shale_response, trial_shifts
from .labels import is_core, usable_beds, without_overlaps

#: ``auto``, ``off``, one shift for all core, or shifts by well or ``"<well> run <run>"`` with the rest found.
CoreShift = Literal["auto", "off"] | FiniteFloat | Mapping[str, FiniteFloat]
ShortLength = Annotated[float, Limits(ge=0, le=200)]

MAX_SHIFT = 6.0  # metres
SMALL_PART = 0.2  # of a log; the user is asked whether unmarked labels that cover less are core
RUN_GAP = 5.0  # metres without core that start a new run, where runs are not numbered
COLUMNS = ("well", "run", "top", "base", "shift", "unit", "status", "best_shift", "correlation_before", "correlation")


@dataclass(kw_only=True, eq=False)
class ShiftSettings(Configurable):
    """How core is moved; see :func:`shift_core`."""

    task: ClassVar[str] = "facies"

    core_shift: CoreShift = "auto"
    max_shift: ShortLength | None = None

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        """Return those settings under ``[facies]`` that this class has; the rest are for the classifiers."""
        return {name: value for name, value in super().field_settings(field).items() if name in setting_names(cls)}


def with_shifted_core(field: Field, core_shift: CoreShift | None = None, max_shift: float | None = None) -> Field:
    """Return the field with its facies on log depth and free of overlaps; see :func:`shift_core`."""
    return shift_core(field, core_shift, max_shift)[0]


def shift_core(
    field: Field, core_shift: CoreShift | None = None, max_shift: float | None = None
) -> tuple[Field, pd.DataFrame]:
    """Move each core run to log depth where the evidence is clear. Only labels marked as core ever move.

    A bed is core when its ``source`` is core, or when it has a ``core_run`` and its ``source`` is not log.

    Parameters
    ----------
    core_shift, max_shift
        In the unit of the facies table; a positive shift moves core down. Those left out are taken from ``[facies]``
        in the field's settings, or else are ``auto`` and 6 m.

    Returns
    -------
    field
        With every bed on log depth, marked ``log``, and core overriding a log interpretation beside it.
    shifts
        A row per core run. ``status`` is shifted, on depth, unclear (left as given), set or off.
    """
    given: dict[str, Any] = {"core_shift": core_shift, "max_shift": max_shift}
    settings = ShiftSettings(**{name: value for name, value in given.items() if value is not None}).for_field(field)
    beds, scale = usable_beds(field), METRES[field.facies_unit]
    beds["run"] = _run_names(beds)
    if settings.core_shift != "off":
        _report_unmarked(beds, field)
    trials = trial_shifts(MAX_SHIFT if settings.max_shift is None else settings.max_shift * scale)
    cores, interpreted = _runs_beside_logs(beds, field, trials)

    rows = []
    for core, verdict in zip(cores, match_runs(cores, interpreted, trials), strict=True):
        shift, status = _decide(settings.core_shift, core, verdict, scale)
        rows.append(_row(core, verdict, trials, shift) | {"status": status})
        beds.loc[core.beds.index, ["top", "base"]] += shift
    shifts = pd.DataFrame(rows, columns=list(COLUMNS)).assign(unit=field.facies_unit)
    lengths = ["top", "base", "shift", "best_shift"]
    shifts[lengths] = (shifts[lengths].astype(float) / scale).round(2)
    _report(shifts)
    moved = [without_overlaps(own, (own["run"] != "").to_numpy()) for _, own in beds.groupby("well", sort=False)]
    settled = pd.concat(moved or [beds], ignore_index=True).drop(columns="run").assign(source="log")
    return replace(field, facies=settled), shifts


def _run_names(beds: pd.DataFrame) -> pd.Series:
    """Name each bed's core run; the name is empty for a bed that is not marked as core."""
    names = pd.Series("", beds.index, dtype=str)
    for _, own in beds[is_core(beds)].sort_values("top").groupby("well", sort=False):
        after_gap = own["top"] > own["base"].cummax().shift() + RUN_GAP
        numbers = (after_gap.cumsum() + 1).astype(str)
        unnumbered = "unnumbered " if (own["core_run"] != "").any() else ""
        names[own.index] = own["core_run"].where(own["core_run"] != "", unnumbered + numbers)
    return names


def _runs_beside_logs(beds: pd.DataFrame, field: Field, trials: Array) -> tuple[list[CoreRun], list[CoreRun]]:
    """Return the core runs and, if there are any, the log interpretations."""
    cores: list[CoreRun] = []
    interpreted: list[CoreRun] = []
    if (beds["run"] != "").any():
        classes = pd.Index(beds["facies"].unique())
        for name, own in beds.groupby("well", sort=False):
            well = field.wells[str(name)]
            response = shale_response(well, own)
            for run, part in own.sort_values("top").groupby("run", sort=False):
                if run:
                    cores.append(CoreRun.beside(well, response, part, classes, trials))
                else:
                    interpreted.append(CoreRun.beside(well, response, part, classes, np.zeros(1)))
    return cores, interpreted


def _decide(core_shift: CoreShift, core: CoreRun, verdict: ShiftVerdict, scale: float) -> tuple[float, str]:
    """Return a run's shift in metres and its status. A stated shift, in units of ``scale`` metres, wins."""
    if core_shift == "off":
        return 0.0, "off"
    stated = None if isinstance(core_shift, str) else core_shift
    if isinstance(stated, Mapping):
        stated = stated.get(f"{core.well} run {core.name}", stated.get(core.well))
    if stated is not None:
        return stated * scale, "set"
    return (verdict.best if verdict.status == "shifted" else 0.0), verdict.status


def _row(core: CoreRun, verdict: ShiftVerdict, trials: Array, shift: float) -> dict[str, object]:
    return {
        "well": core.well,
        "run": core.name,
        "top": core.beds["top"].min(),
        "base": core.beds["base"].max(),
        "shift": shift,
        "best_shift": verdict.best,
        "correlation_before": round(verdict.correlation[len(trials) // 2], 2),
        "correlation": round(np.interp(shift, trials, verdict.correlation, left=np.nan, right=np.nan), 2),
    }


def check_stated(core_shift: CoreShift, field: Field, shifts: pd.DataFrame) -> None:
    """Refuse a stated shift that names no core run. A well whose labels are held out may be named."""
    known = [*shifts["well"].unique(), *(shifts["well"].astype(str) + " run " + shifts["run"].astype(str))]
    unlabelled = set(field.wells) - set(field.facies["well"].unique())
    for name in core_shift if isinstance(core_shift, Mapping) else ():
        if name not in known and not {name, name.rpartition(" run ")[0]} & unlabelled:
            choices = f"choose from {', '.join(known)}" if known else "no labels are core; mark them with source = core"
            raise InputError(f"core_shift names {name!r}, which is no cored well or core run; {choices}")


def _report_unmarked(beds: pd.DataFrame, field: Field) -> None:
    unmarked = beds[(beds["source"] == "") & (beds["run"] == "")]
    described = (unmarked["base"] - unmarked["top"]).groupby(unmarked["well"]).sum()
    short = [name for name, metres in described.items() if metres < SMALL_PART * np.ptp(field.wells[str(name)].md)]
    if short:
        message = (
            f"the facies of {counted(len(short), 'well')} cover only a short interval, as core does, and are used at "
            "the depths given. If they are on driller's depth, add a column source with the value core to the facies "
            "table, and each run is matched to the logs"
        )
        notify(Finding("facies may be core", message, "note"))


def _report(shifts: pd.DataFrame) -> None:
    for row in shifts.itertuples():
        run = f"core run {row.run} ({row.top:g} to {row.base:g} {row.unit})"
        if row.status in ("shifted", "set") and row.shift:
            move = f"{abs(row.shift):g} {row.unit} {'down' if row.shift > 0 else 'up'}"
            why = f"to match the logs (correlation {row.correlation_before:.2f} to {row.correlation:.2f})"
            message = f"{run} moved {move} {'as set' if row.status == 'set' else why}; core_shift sets or forbids this"
            notify(Finding("core shifted", message, "note", row.well))
        elif row.status == "unclear":
            message = f"{run} matches the logs clearly at no shift and is left as given; core_shift sets one"
            notify(Finding("core shift unclear", message, "note", row.well))
