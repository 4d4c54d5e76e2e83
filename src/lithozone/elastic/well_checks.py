"""The classified cubes against the wells: facies, inversion error, and the velocity check."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lithozone.learning.metrics import r_squared
from lithozone.learning.splits import well_folds, with_relatives
from lithozone.model import Array, Field, Finding, InputError
from lithozone.runtime.monitor import notify

from .calibration.plan import CubePlan
from .classifier import facies_codes
from .tie import GOOD_TIE, correlation_within_wells, values_at
from .upscaling import rock_logs, upscale
from .validation import FOLDS
from .volume import FaciesVolume


@dataclass(frozen=True, eq=False)
class WellChecks:
    """The cubes along the wells that could be tied to them, within the classified window.

    Attributes
    ----------
    samples
        The columns of ``seismic_scale``; whether the facies is ``predicted``; ``level`` and ``trace``; ``cube_ai`` and
        ``cube_vpvs`` as given; ``cube_facies`` and ``cube_porosity`` as written; ``held_out_facies`` and its
        ``held_out_confidence``; ``vp_from_log``, modelled from the well's facies and porosity log, and
        ``vp_from_cube``, from the cubes'. Depths are metres and velocities m/s.
    by_well
        ``well``; ``in_pdfs``, whether it was learned from; and the figures of ``summary``.
    summary
        ``held_out_agreement``, the share of samples where the cubes give a well's own facies when that well neither
        calibrates them nor teaches the densities, and the mean ``held_out_confidence`` there. ``agreement`` and
        ``predicted_agreement``, that share in the written cube, for described and for predicted facies.
        ``majority``, the share of the commonest facies. ``ai_correlation``. ``ai_error`` and ``vpvs_error``, the RMS
        misfit of the uncorrected cubes to the logs. ``vp_log_r2`` and ``vp_cube_r2``.
    """

    samples: pd.DataFrame
    by_well: pd.DataFrame
    summary: dict[str, float]


def check_wells(volume: FaciesVolume, predicted: Field | None = None) -> WellChecks | None:
    """Compare the cubes with the wells; None if no well can be placed in them.

    Wells with no facies of their own take those of the field ``predicted``, and are scored apart.
    """
    table = _along_wells(volume.plan, predicted)
    if table.empty:
        return None
    model = volume.model
    codes = np.nan_to_num(values_at(volume.open("facies.sgy"), table, nearest=True)).astype(int)
    table["cube_facies"] = model.names(codes)
    table["cube_porosity"] = values_at(volume.open("porosity.sgy"), table) if model.porosity_ else np.nan
    table["held_out_facies"], table["held_out_confidence"] = _held_out(volume.plan, table)
    table["vp_from_log"] = table["vp_from_cube"] = np.nan
    if model.velocity_:
        table["vp_from_log"] = model.velocity_.at(table["porosity"], table["facies"])
        table["vp_from_cube"] = model.velocity_.at(table["cube_porosity"], table["cube_facies"])

    learned = {*model.samples_["well"]}
    rows = [{"well": name, "in_pdfs": name in learned, **_scores(own)} for name, own in table.groupby("well")]
    summary = _scores(table)
    correlation = np.nan_to_num(summary["ai_correlation"])  # a cube of one value has none
    if correlation < GOOD_TIE and table["ai"].notna().any():
        message = (
            f"the cube's impedance correlates only {correlation:.2f} with the wells'; check that it is "
            "impedance, and check the datum, the checkshots, the coordinates and domain, before trusting the facies"
        )
        notify(Finding("poor well tie", message))
    return WellChecks(table.drop(columns=["easting", "northing"]), pd.DataFrame(rows), summary)


def _along_wells(plan: CubePlan, predicted: Field | None) -> pd.DataFrame:
    """Return the wells' averaged samples in the window, each with the inverted cubes' values."""
    tie, own = plan.tie, plan.tie.field.facies
    added = own[:0] if predicted is None else predicted.facies[~predicted.facies["well"].isin(own["well"])]
    field = replace(tie.field, facies=pd.concat([own, added]))
    response = plan.model.response_
    samples = upscale(rock_logs(field, plan.model.zones), response.resolution, response.facies_scale)
    placed = tie.placed(samples.assign(predicted=samples["well"].isin(added["well"])))
    _report_untied(placed, tie.unit)
    placed = placed[plan.window.contains(placed[["easting", "northing"]].to_numpy(), placed["level"].to_numpy())]
    placed = placed.assign(cube_ai=np.nan, cube_vpvs=np.nan)
    columns = [f"cube_{attribute}" for attribute in plan.model.attributes]
    for column, cube, factor in zip(columns, tie.cubes, plan.factors, strict=True):
        placed[column] = factor * values_at(cube, placed)
    return placed.dropna(subset=columns, ignore_index=True)


def _held_out(plan: CubePlan, table: pd.DataFrame) -> tuple[Array, Array]:
    """Return the facies and confidence that the cubes give each well's samples, when the well itself is left out.

    Confidence is NaN where no facies is described, or where the other wells are too few to learn from.
    """
    facies, confidence = np.full(len(table), None), np.full(len(table), np.nan)
    scored = table["facies"].notna() & ~table["predicted"]
    for fold in well_folds(plan.tie.field, list(table.loc[scored, "well"].unique()), FOLDS):
        try:
            blind = plan.without(with_relatives(plan.tie.field, fold))
        except InputError:
            continue
        for _, own in table[scored & table["well"].isin(fold)].groupby("well"):
            level = own["level"] - plan.tie.shift + blind.tie.shift
            probabilities = blind.model.probabilities(*_corrected(blind, own.assign(level=level)))
            facies[own.index] = blind.model.names(facies_codes(probabilities))
            confidence[own.index] = probabilities.max(axis=1)
    return facies, confidence


def _corrected(plan: CubePlan, placed: pd.DataFrame) -> list[Array]:
    """Return what the classifier would be given at the cubes' samples nearest one well's."""
    cubes, traces = plan.tie.cubes, placed["trace"].to_numpy()
    easting, northing, level = placed[["easting", "northing", "level"]].to_numpy().T
    numbers, which = np.unique(traces, return_inverse=True)
    samples = ((level - cubes[0].read(numbers).starts()[which]) / cubes[0].interval).round().astype(int)
    values = plan.calibration.smoothing.samples(cubes, traces, samples)
    return [
        bias.removed(own, easting, northing, level, factor)
        for own, factor, bias in zip(values, plan.factors, plan.calibration.biases, strict=True)
    ]


def _scores(table: pd.DataFrame) -> dict[str, float]:
    facies, predicted = table["facies"].to_numpy(), table["predicted"].to_numpy()
    known = pd.notna(facies)
    held_out = table["held_out_confidence"].notna().to_numpy()
    ai, cube_ai = table["ai"].to_numpy(), table["cube_ai"].to_numpy()
    right = facies == table["cube_facies"].to_numpy()
    described = pd.factorize(facies[known & ~predicted])[0]
    return {
        "held_out_agreement": _mean((facies == table["held_out_facies"].to_numpy())[held_out]),
        "held_out_confidence": _mean(table["held_out_confidence"].to_numpy()),
        "agreement": _mean(right[known & ~predicted]),
        "predicted_agreement": _mean(right[known & predicted]),
        "majority": float(np.bincount(described).max() / len(described)) if len(described) else np.nan,
        "ai_correlation": correlation_within_wells(table, ai, cube_ai),
        "ai_error": _mean((cube_ai / ai - 1) ** 2) ** 0.5,
        "vpvs_error": _mean((table["cube_vpvs"].to_numpy() - table["vpvs"].to_numpy()) ** 2) ** 0.5,
        "vp_log_r2": r_squared(table["vp"], table["vp_from_log"]),
        "vp_cube_r2": r_squared(table["vp"], table["vp_from_cube"]),
    }


def _mean(values: Array) -> float:
    """Return the mean of the known values; NaN, with no warning, if there are none."""
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else np.nan


def _report_untied(placed: pd.DataFrame, unit: str) -> None:
    wells = placed.groupby("well").agg(levels=("level", "count"), trace=("trace", "max"))
    for name, levels, trace in wells.itertuples():
        if not levels:
            cause = "it has no checkshots over its logs" if unit == "ms" else "it has no datum"
        elif trace < 0:
            cause = "it has no position, or lies outside the cube's live traces; check [units] xy if all wells do"
        else:
            continue
        notify(Finding("well not compared with the cube", cause, "note", well=str(name)))
