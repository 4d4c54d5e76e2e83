"""Moving described core from driller's depth to log depth.

Each core run is slid along the log's shale response. How shaly each facies is comes from all the runs
and log interpretations together, so the shift needs neither the facies' names nor a classifier.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from lithozone.logs.context import CROSSES
from lithozone.logs.curve_choice import cleaned_logs
from lithozone.model import METRES, Array, Field, Finding, InputError, Well, counted
from lithozone.runtime.monitor import notify

from .labels import is_core, thickness_between, usable_beds, without_overlaps

#: ``auto``, ``off``, one shift for all core, or shifts by well or ``"<well> run <run>"`` with the rest found.
CoreShift = Literal["auto", "off"] | float | Mapping[str, float]

MAX_SHIFT, TRIAL_STEP = 6.0, 0.05  # metres
SMALL_PART = 0.2  # of a log; the user is asked whether unmarked labels that cover less are core
RUN_GAP = 5.0  # metres without core that start a new run, where runs are not numbered
RESOLUTION = 0.6  # metres that a logging tool averages over
INDEPENDENT = 1.0  # metres of core that count as one piece of evidence
CLEAR_CORRELATION, CLEAR_CERTAINTY, CLEAR_GAIN = 0.5, 0.7, 2.0
COLUMNS = ("well", "run", "top", "base", "shift", "unit", "status", "best_shift", "correlation_before", "correlation")


@dataclass(frozen=True, eq=False)
class _Run:
    """Beds as the tool would see them (``shares``), and the shale response beside them at each trial shift."""

    well: str
    name: str
    beds: pd.DataFrame
    shares: Array
    response: Array
    evidence: float

    def correlation(self, shaliness: Array | None) -> Array:
        """Return the match at each shift: with the given shaliness of each facies, or with any that fits best."""
        design = self.shares if shaliness is None else (self.shares @ shaliness)[:, None]
        basis, strength, sign = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
        along = (self.response - self.response.mean(axis=1, keepdims=True)) @ basis[:, strength > 1e-6]
        matched = np.linalg.norm(along, axis=1) if shaliness is None else along.sum(axis=1) * sign[0, 0]
        return np.asarray(np.nan_to_num(matched / (self.response.std(axis=1) * len(design) ** 0.5 + 1e-9)))

    def likelihood(self, shaliness: Array | None) -> Array:
        return np.asarray(-self.evidence / 2 * np.log(1 - self.correlation(shaliness).clip(0, 0.99) ** 2))


def with_shifted_core(field: Field, core_shift: CoreShift | None = None, max_shift: float | None = None) -> Field:
    """Return the field with its facies on log depth and free of overlaps; see :func:`shift_core`.

    Arguments left out are taken from ``[facies]`` in the field's settings.
    """
    stated = field.settings.get("facies", {})
    core_shift = stated.get("core_shift", "auto") if core_shift is None else core_shift
    return shift_core(field, core_shift, stated.get("max_shift") if max_shift is None else max_shift)[0]


def shift_core(
    field: Field, core_shift: CoreShift = "auto", max_shift: float | None = None
) -> tuple[Field, pd.DataFrame]:
    """Move each core run to log depth where the evidence is clear. Only labels marked as core ever move.

    A bed is core when its ``source`` is core, or when it has a ``core_run`` and its ``source`` is not log.

    Parameters
    ----------
    core_shift, max_shift
        In the unit of the facies table; a positive shift moves core down. The bound is 6 m by default.

    Returns
    -------
    field
        With every bed on log depth, marked ``log``, and core overriding a log interpretation beside it.
    shifts
        A row per core run. ``status`` is shifted, on depth, unclear (left as given), set or off.
    """
    beds, scale = usable_beds(field), METRES[field.facies_unit]
    bound = MAX_SHIFT if max_shift is None else max_shift * scale
    reach = int(bound / TRIAL_STEP + 1e-6)
    trials = np.arange(-reach, reach + 1) * TRIAL_STEP
    beds["run"] = _run_names(beds)
    if core_shift != "off":
        _report_unmarked(beds, field)
    classes = pd.Index(beds["facies"].unique())
    cores: list[_Run] = []
    anchors: list[_Run] = []
    if (beds["run"] != "").any():
        for name, own in beds.groupby("well", sort=False):
            well = field.wells[str(name)]
            response = _shale_response(well, own["top"].min() - 25, own["base"].max() + 25)
            for run, part in own.sort_values("top").groupby("run", sort=False):
                (cores if run else anchors).append(_run(well, response, part, classes, trials if run else np.zeros(1)))
    stated = _stated(core_shift, cores)
    shaliness = _shaliness(cores, anchors, trials) if cores else None
    rows = []
    for core in cores:
        prior = _prior(
            trials, [other.likelihood(shaliness) for other in cores if other.well == core.well and other is not core]
        )
        row = _judged(core, shaliness, trials, prior, stated.get((core.well, core.name), np.nan) * scale)
        rows.append({**row, "status": "off" if core_shift == "off" else row["status"]})
        beds.loc[core.beds.index, ["top", "base"]] += row["shift"]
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
        numbers = ((own["top"] > own["base"].cummax().shift() + RUN_GAP).cumsum() + 1).astype(str)
        unnumbered = "unnumbered " if (own["core_run"] != "").any() else ""
        names[own.index] = own["core_run"].where(own["core_run"] != "", unnumbered + numbers)
    return names


def _shale_response(well: Well, top: float, base: float) -> Array:
    """Average gamma ray and the neutron-density separation, each scaled by its spread in and around the labels."""
    logs = cleaned_logs(well, ("GR", "NPHI", "RHOB", "VSH", "SP"))
    near = (well.md >= top) & (well.md <= base)
    for signs in ([logs["GR"], CROSSES["NPHI", "RHOB"](logs["NPHI"], logs["RHOB"])], [logs["VSH"]], [logs["SP"]]):
        scaled = []
        for sign in signs:
            if np.isfinite(sign[near]).any():
                low, high = np.nanpercentile(sign[near], [5, 95])
                scaled.append(np.clip((sign - low) / (high - low or np.nan), -0.2, 1.2))
        if scaled:
            return np.asarray(pd.DataFrame(np.transpose(scaled)).mean(axis=1))
    return np.full(len(well.md), np.nan)


def _run(well: Well, response: Array, beds: pd.DataFrame, classes: pd.Index, trials: Array) -> _Run:
    top, base = beds["top"].min(), beds["base"].max()
    md = np.linspace(top, base, int(np.clip((base - top) / 0.1, 2, 5000)))
    member = np.eye(len(classes))[classes.get_indexer(beds["facies"])]
    shares = thickness_between(beds, member, md - RESOLUTION / 2, md + RESOLUTION / 2)
    described = shares.sum(axis=1) >= min(RESOLUTION / 2, shares.sum(axis=1).max())
    beside = np.interp(md[described] + trials[:, None], well.md, response, left=np.nan, right=np.nan)
    # Where the log is missing there is no evidence, for or against.
    known = np.isfinite(beside)
    usual = np.nansum(beside, axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    shares = shares[described] / np.maximum(shares[described].sum(axis=1, keepdims=True), 1e-9)
    evidence = (beds["base"] - beds["top"]).sum() / INDEPENDENT * known.mean()
    return _Run(well.name, beds["run"].iloc[0], beds, shares, np.where(known, beside, usual), evidence)


def _prior(trials: Array, same_well: Sequence[Array] = ()) -> Array:
    """Favour small shifts, and those that the well's other runs show: they share the driller's tally."""
    small = -2 * (trials / max(trials.max(), 1e-9)) ** 2
    shown = [gaussian_filter1d(softmax(likelihood + small), RESOLUTION / TRIAL_STEP) for likelihood in same_well]
    return np.asarray(np.log(softmax(small) + 2 * np.sum(shown, axis=0)))


def _shaliness(cores: list[_Run], anchors: list[_Run], trials: Array) -> Array:
    """Alternate between the facies' shaliness and the shifts, from two starts, and keep the better end."""
    everything, prior, ends = [*cores, *anchors], _prior(trials), []
    design = np.vstack([(run.shares - run.shares.mean(axis=0)) * (run.evidence > 0) for run in everything])
    solver = np.linalg.solve(design.T @ design + np.eye(design.shape[1]), design.T)
    for places in ([len(trials) // 2] * len(cores), [(core.likelihood(None) + prior).argmax() for core in cores]):
        for _ in range(4):
            beside = [
                run.response[place] for run, place in zip(everything, [*places, *[0] * len(anchors)], strict=True)
            ]
            shaliness = solver @ np.concatenate(beside)
            scores = np.array([core.likelihood(shaliness) + prior for core in cores])
            places = list(scores.argmax(axis=1))
        ends.append((scores.max(axis=1).sum(), shaliness))
    return np.asarray(max(ends, key=lambda end: end[0])[1])


def _judged(core: _Run, shaliness: Array | None, trials: Array, prior: Array, stated: float) -> dict[str, object]:
    correlation, likelihood, unmoved = core.correlation(shaliness), core.likelihood(shaliness), len(trials) // 2
    chance = softmax(likelihood + prior)
    best = int(chance.argmax())
    single = chance[np.abs(trials - trials[best]) <= RESOLUTION].sum() >= CLEAR_CERTAINTY
    clear = single and correlation[best] >= CLEAR_CORRELATION and (0 < best < len(trials) - 1 or best == unmoved)
    worthwhile = likelihood[best] - likelihood[unmoved] >= CLEAR_GAIN and abs(trials[best]) > RESOLUTION / 3
    found = "shifted" if worthwhile else "on depth" if abs(trials[best]) <= RESOLUTION else "unclear"
    status = "set" if np.isfinite(stated) else found if clear else "unclear"
    shift = {"set": stated, "shifted": trials[best]}.get(status, 0.0)
    return {
        **{"well": core.well, "run": core.name, "top": core.beds["top"].min(), "base": core.beds["base"].max()},
        **{"shift": shift, "status": status, "best_shift": trials[best]},
        "correlation_before": round(correlation[unmoved], 2),
        "correlation": round(np.interp(shift, trials, correlation, left=np.nan, right=np.nan), 2),
    }


def _stated(core_shift: CoreShift, cores: list[_Run]) -> dict[tuple[str, str], float]:
    if not isinstance(core_shift, Mapping):
        shift = np.nan if core_shift == "auto" else 0.0 if core_shift == "off" else float(core_shift)
        return {(core.well, core.name): shift for core in cores}
    return {
        (core.well, core.name): core_shift.get(f"{core.well} run {core.name}", core_shift.get(core.well, np.nan))
        for core in cores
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
