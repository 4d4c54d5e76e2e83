"""Measuring an inversion at the wells: its resolution, its shift, its bias and its scatter."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.elastic.classifier import CubeResponse
from lithozone.elastic.tie import GOOD_TIE, WEAK_TIE
from lithozone.model import Array

from .bias import CubeBias, fit_bias
from .matching import CubeMatches, WellMatch
from .smoothing import Smoothing

FEWEST_SAMPLES = 20  # of a cube, along all the wells together
_WORTH_A_SHIFT = 0.05  # the rise in correlation that moves all the wells; one well alone needs twice that
#: Smoothing blurs faults and edges that no well sees, so it must raise the correlation a good deal.
_WORTH_SMOOTHING, _NEARLY_BEST = 0.06, 0.02
_MOST_CORRELATION = 0.9  # between the errors; beyond it the densities would be needles


@dataclass(frozen=True, eq=False)
class CubeCalibration:
    """What the tied wells say about the cubes. Each tuple has an item for impedance, and one for any Vp/Vs.

    Attributes
    ----------
    response
        The cubes' resolution, and the scatter that is left once their bias is removed.
    biases
        What is removed from each cube before it is classified.
    mean_biases
        Each cube's mean excess over the logs: a share of the impedance, and a difference in Vp/Vs.
        NaN for a cube that could not be measured, and so is not corrected.
    smoothing
        What is done to the cubes first. The rest was measured after it.
    shift
        How much deeper the beds lie in the cubes than the wells predict, in the cubes' unit.
    correlation
        Between the impedance cube and the logs. Below ``WEAK_TIE``, resolution, shift and gain are not measured.
    wells
        The wells that it was measured at.
    """

    response: CubeResponse
    biases: tuple[CubeBias, ...]
    mean_biases: tuple[float, ...]
    smoothing: Smoothing
    shift: float = 0.0
    correlation: float = np.nan
    wells: tuple[str, ...] = ()

    @property
    def is_tied(self) -> bool:
        """Whether the cubes follow the logs well enough for resolution, shift and gain to have been measured."""
        return self.correlation >= WEAK_TIE

    @classmethod
    def unmeasured(cls, attributes: int, resolution: float, smoothing: Smoothing) -> "CubeCalibration":
        response = CubeResponse(resolution, errors=(0.0,) * attributes)
        return cls(response, (CubeBias(),) * attributes, (np.nan,) * attributes, smoothing)


def calibrate(matches: CubeMatches, fallback: CubeCalibration, without: Collection[str] = ()) -> CubeCalibration:
    """Measure the cubes at the matched wells, less those of ``without``; ``fallback`` if too little is left."""
    trials = {
        smoothing: [match for match in wells if match.well not in without] for smoothing, wells in matches.wells.items()
    }
    if sum(len(match.positions) for match in trials.get(fallback.smoothing, [])) < FEWEST_SAMPLES:
        return fallback
    smoothing = _best_smoothing(trials)
    wells = trials[smoothing]
    unshifted = len(matches.shifts) // 2
    scale, shift, own_shifts, correlation = _alignment(wells, unshifted)
    if not (tied := correlation >= WEAK_TIE):
        scale = int(np.abs(matches.resolutions - fallback.response.resolution).argmin())
        shift, own_shifts = unshifted, [unshifted] * len(wells)

    logs = np.hstack([match.logs[:, scale] for match in wells])
    cubes = np.hstack([match.cubes[:, own] for match, own in zip(wells, own_shifts, strict=True)])
    positions = np.vstack([match.positions for match in wells]) + np.array([0, 0, matches.shifts[shift]])
    families = np.concatenate([np.full(len(match.positions), match.family) for match in wells])
    units = np.ones_like(logs)
    units[0] = logs[0]  # errors in impedance are shares of it

    biases, mean_biases = list(fallback.biases), list(fallback.mean_biases)
    errors = np.full(logs.shape, np.nan)
    for attribute, (log, cube) in enumerate(zip(logs, cubes, strict=True)):
        known = np.isfinite(log) & np.isfinite(cube)
        if known.sum() >= FEWEST_SAMPLES:
            fit = fit_bias(log[known], cube[known], positions[known], families[known], fit_gain=tied)
            biases[attribute], errors[attribute, known] = fit
            mean_biases[attribute] = float((cube - log)[known].mean() / units[attribute, known].mean())
    if np.isnan(mean_biases[0]):
        return fallback
    resolution = float(matches.resolutions[scale])
    response = CubeResponse(resolution, *_scatter(errors / units), min(resolution, fallback.response.resolution))
    names = tuple(match.well for match in wells)
    return CubeCalibration(
        response, tuple(biases), tuple(mean_biases), smoothing, float(matches.shifts[shift]), correlation, names
    )


def _best_smoothing(trials: Mapping[Smoothing, Sequence[WellMatch]]) -> Smoothing:
    """Return the first smoothing unless another is far better, and then the lightest that is nearly the best."""
    likeness = {smoothing: _likeness(_pooled(wells)).max() for smoothing, wells in trials.items()}
    lightest, best = next(iter(likeness)), max(likeness.values())
    if best < max(WEAK_TIE, likeness[lightest] + _WORTH_SMOOTHING):
        return lightest
    return next(smoothing for smoothing, own in likeness.items() if own >= best - _NEARLY_BEST)


def _pooled(wells: Sequence[WellMatch]) -> Array:
    return np.asarray(np.sum([match.products for match in wells], axis=0))


def _alignment(wells: Sequence[WellMatch], unshifted: int) -> tuple[int, int, list[int], float]:
    """Return the resolution and the shift at which the cubes are most like the logs, as indices.

    Each well's own shift follows, and the correlation in impedance.
    A well that is tied badly takes a shift of its own, so that the fault in its
    checkshots is not measured as blur and noise in the cubes.
    """
    pooled = _likeness(_pooled(wells))
    scale, shift = map(int, np.unravel_index(pooled.argmax(), pooled.shape))
    if pooled[scale, shift] < pooled[:, unshifted].max() + _WORTH_A_SHIFT:
        scale, shift = int(pooled[:, unshifted].argmax()), unshifted
    # Taken before the wells move one by one, which would find some likeness in any cube.
    correlation = float(_correlations(_pooled(wells))[0, scale, shift])

    own_shifts = []
    for match in wells:
        likeness = _likeness(match.products)[scale]
        better = likeness.max() >= max(GOOD_TIE, likeness[shift] + 2 * _WORTH_A_SHIFT)
        own_shifts.append(int(likeness.argmax()) if better else shift)
    aligned = np.sum([match.products[..., own] for match, own in zip(wells, own_shifts, strict=True)], axis=0)
    return int(_likeness(aligned).argmax()), shift, own_shifts, correlation


def _correlations(products: Array) -> Array:
    cross, log_squares, cube_squares = products
    size = np.sqrt(log_squares * cube_squares)
    return np.asarray(np.divide(cross, size, out=np.zeros_like(cross), where=size > 0))


def _likeness(products: Array) -> Array:
    """Return the correlation of cubes and logs, averaged over the attributes with more weight on the better cube."""
    correlations = _correlations(products)
    best = correlations.reshape(len(correlations), -1).max(axis=1)
    weights = np.maximum(best, 1e-3) ** 2
    return np.asarray(np.average(correlations, axis=0, weights=weights))


def _scatter(errors: Array) -> tuple[tuple[float, ...], float]:
    """Return the RMS of each row of errors, and the rows' correlation.

    They are shaped ``(attributes, samples)`` with NaN where unknown.
    """
    scatter = tuple(float(np.sqrt(np.nanmean(row**2))) if np.isfinite(row).any() else 0.0 for row in errors)
    both = errors[:, np.isfinite(errors).all(axis=0)]
    if len(both) < 2 or both.shape[1] < FEWEST_SAMPLES or not both.std(axis=1).all():
        return scatter, 0.0
    correlation = np.clip(np.corrcoef(both)[0, 1], -_MOST_CORRELATION, _MOST_CORRELATION)
    return scatter, float(correlation)
