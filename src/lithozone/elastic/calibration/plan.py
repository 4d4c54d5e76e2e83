"""Settling everything before a cube is classified: the window, the units, the calibration and the densities."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from lithozone.elastic.classifier import ElasticClassifier
from lithozone.elastic.cube_units import unit_factors
from lithozone.elastic.tie import Tie
from lithozone.elastic.upscaling import upscale
from lithozone.elastic.well_logs import amount_in_words
from lithozone.elastic.window import CubeWindow, choose_window
from lithozone.model import Finding, InputError, counted
from lithozone.runtime.monitor import capture_findings, notify

from .bias import EASTING, LEVEL, NORTHING
from .matching import CubeMatches, match_cubes
from .measuring import CubeCalibration, calibrate
from .smoothing import Smoothing

_RADII = (0, 1.5, 2.5, 3.5)  # trace spacings: on a square grid, means of 1, 9, 21 and 37 traces
_MOST_AI_BIAS = 0.4  # as a share; velocity given as impedance is out by more


@dataclass(frozen=True, eq=False)
class CubePlan:
    """How cubes are to be classified.

    Attributes
    ----------
    tie
        With only the cubes that are used, and with the wells shifted to match them.
    model
        The classifier at the cubes' resolution, widened by their scatter.
    factors
        What turns each cube's samples into m/s·g/cm³ or a plain ratio.
    matches
        What the ``calibration`` was measured from.
    """

    tie: Tie
    model: ElasticClassifier
    window: CubeWindow
    factors: tuple[float, ...]
    calibration: CubeCalibration
    matches: CubeMatches

    def without(self, wells: Collection[str]) -> "CubePlan":
        """Return the plan as it would be if these wells had neither calibrated the cubes nor taught the facies."""
        calibration = calibrate(self.matches, _unmeasured(self.tie), wells)
        with capture_findings():
            model = self.model.for_cubes(calibration.response, wells)
        return replace(self, tie=replace(self.tie, shift=calibration.shift), model=model, calibration=calibration)


def plan_cubes(tie: Tie, model: ElasticClassifier) -> CubePlan:
    """Measure the cubes at the tied wells, and suit a fitted classifier to them."""
    model.check_fitted()
    if len(tie.cubes) > len(model.attributes):
        message = "no two facies have a shear log (DTS, VS, SI or VPVS), so facies come from impedance alone"
        notify(Finding("Vp/Vs cube not used", message, file=tie.cubes[1].path.name))
    tie = replace(tie, cubes=tie.cubes[: len(model.attributes)], shift=0.0)
    samples = upscale(model.logs_, tie.resolution).dropna(subset=["ai", "facies"])
    window = choose_window(tie, samples)
    factors = unit_factors(tie, window, samples)
    matches = CubeMatches({}, np.empty(0), np.empty(0))
    if tie.inversion.calibrate:
        matches = match_cubes(tie, factors, window, model.zones, model.resolution, _smoothings(tie, model))
    calibration = calibrate(matches, _unmeasured(tie))
    _check_bias(tie, calibration)
    if calibration.shift:
        tie = replace(tie, shift=calibration.shift)
        window = choose_window(tie, samples)
    plan = CubePlan(tie, model.for_cubes(calibration.response), window, factors, calibration, matches)
    _report(plan)
    return plan


def calibration_in_words(plan: CubePlan) -> str:
    """Say what was measured at the wells, and what was done about it."""
    sentences = [_bias_in_words(plan), _resolution_in_words(plan), _scatter_in_words(plan.model)]
    if radius := plan.calibration.smoothing.radius:
        reason = "as asked" if plan.tie.inversion.smoothing else "since that clearly improves the match to the logs"
        sentences.insert(0, f"Each trace was averaged with those within {radius:.0f} m, {reason}.")
    return " ".join(sentences)


def _bias_in_words(plan: CubePlan) -> str:
    calibration = plan.calibration
    if not calibration.wells:
        return "The cubes are not calibrated."
    parts = []
    for attribute, mean, fit in zip(plan.model.attributes, calibration.mean_biases, calibration.biases, strict=True):
        details = [f"{fit.gain:.0%} of the logs' contrast"] if calibration.is_tied else []
        details += ["a trend across the map"] if fit.slopes[[EASTING, NORTHING]].any() else []
        details += ["a trend with depth"] if fit.slopes[LEVEL] else []
        if np.isfinite(mean):
            parts.append(amount_in_words(attribute, mean, "+") + (f" ({', '.join(details)})" if details else ""))
    words = f"Measured at {counted(len(calibration.wells), 'well')}, a bias of {' and '.join(parts)} was removed."
    moved = f" The wells were moved by {calibration.shift:+g} {plan.tie.unit} to match the cubes."
    return words + moved if calibration.shift else words


def _resolution_in_words(plan: CubePlan) -> str:
    if plan.model.resolution is not None:
        source = "as stated"
    else:
        source = "as measured" if plan.calibration.is_tied else "assumed from the cubes' sampling"
    return f"The resolution is {plan.model.response_.resolution:g} m, {source}."


def _scatter_in_words(model: ElasticClassifier) -> str:
    parts = [
        amount_in_words(attribute, error) + ("" if stated is None else " (as stated)")
        for attribute, error, stated in zip(
            model.attributes, model.response_.errors, (model.ai_error, model.vpvs_error), strict=False
        )
        if error
    ]
    return f"The probabilities allow for a scatter of {' and '.join(parts)}." if parts else "No scatter is allowed for."


def _unmeasured(tie: Tie) -> CubeCalibration:
    stated = Smoothing.over(tie.inversion.smoothing or 0, tie.ai, tie.survey)
    return CubeCalibration.unmeasured(len(tie.cubes), tie.resolution, stated)


def _smoothings(tie: Tie, model: ElasticClassifier) -> list[Smoothing]:
    """Return the smoothings to try. A stated error describes the cubes as they are, so they then stay as they are."""
    if tie.inversion.smoothing is None and model.ai_error is model.vpvs_error is None and tie.survey.spacing > 0:
        return [Smoothing.over(radius * tie.survey.spacing, tie.ai, tie.survey) for radius in _RADII]
    return [_unmeasured(tie).smoothing]


def _check_bias(tie: Tie, calibration: CubeCalibration) -> None:
    if abs(bias := calibration.mean_biases[0]) > _MOST_AI_BIAS:
        raise InputError(
            f"{tie.ai.path.name} is {bias:+.0%} off the impedance logs along the wells, which is too much for an "
            "inversion's bias; check that it is acoustic impedance, and check ai_unit and domain"
        )


def _report(plan: CubePlan) -> None:
    calibration = plan.calibration
    if calibration.wells:
        notify(Finding("cubes calibrated at the wells", calibration_in_words(plan), "note"))
    if not plan.tie.inversion.calibrate:
        return
    unmeasured = [cube for cube, bias in zip(plan.tie.cubes, calibration.mean_biases, strict=True) if np.isnan(bias)]
    for cube in unmeasured:
        message = (
            "too little of it lies along tied wells with elastic logs to measure its bias and scatter, so its "
            "probabilities may be too sure; state resolution, ai_error and vpvs_error if you know them"
        )
        notify(Finding("cube not calibrated", message, file=cube.path.name))
