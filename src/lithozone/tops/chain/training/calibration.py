"""Fitting the weights of the evidence, and the width of the ranges, to blind picks of the interpreted wells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.model import Array
from lithozone.tops.chain import fusion
from lithozone.tops.chain.decoding import level_of
from lithozone.tops.chain.slices import fit_sharpness, sharpened, slice_of
from lithozone.tops.chain.states import IN_LOG

from . import fusion_training
from .training_set import TrainingWell

FEWEST_TO_WEIGH = 6  # wells; with fewer, holding one out changes the evidence too much to learn weights from
MOST_FOR_RANGES, MOST_FOR_SHARPNESS = 300, 100  # trials
OUTSIDE_RANGE = 0.2  # the share of picks that a range should miss
UNTRIED_TAIL = 0.03  # what a range leaves out on either side, where no well can be held out
PRIOR_TAIL, PRIOR_WELLS = 0.025, 3  # a wide range that the measured one is drawn toward, and its weight


@dataclass(frozen=True, eq=False)
class BlindTrial:
    """A training well, its evidence from wells and networks that have not seen it, and the tops a person ``placed``."""

    well: TrainingWell
    evidence: fusion.FusionInput
    placed: Array


def fit_weights(trials: Sequence[BlindTrial], defaults: dict[str, Array], rng: np.random.Generator) -> dict[str, Array]:
    """Return the weights of the evidence; with few wells, the defaults."""
    if _wells(trials) < FEWEST_TO_WEIGH:
        return defaults
    labels = []
    for trial in trials:
        well = trial.well
        label = fusion_training.label_scores(well.cell, well.absent, len(well.features.grid))
        label[np.isfinite(well.cell) & ~trial.placed] = 0  # an accepted pick of our own proves nothing
        label[well.unknown] = 0
        labels.append(label)
    return fusion_training.fit_weights([trial.evidence for trial in trials], labels, rng)


def fit_ranges(trials: Sequence[BlindTrial], weights: fusion.Weights, sharpen: bool) -> tuple[float, float]:
    """Return the weight of bed edges within a cell, and the share of the posterior to leave out on either side."""
    blind = []
    for trial in trials[:MOST_FOR_RANGES]:
        states, links = fusion.hypotheses(weights, trial.evidence)
        probability = fusion.mixed_posterior(states, trial.evidence.pairs, links)[0][:, IN_LOG]
        cell = trial.well.cell
        scored = trial.placed & (cell >= 0) & (cell < probability.shape[1])
        blind.append((probability[scored], trial.well.features.slice_match[scored], cell[scored]))
    sharpness = fit_sharpness(blind[:MOST_FOR_SHARPNESS]) if sharpen else 0.0
    levels = [
        level_of(posterior, at)
        for probability, match, cell in blind
        for posterior, at in zip(sharpened(probability, sharpness * match), slice_of(cell), strict=True)
    ]
    if not levels:
        return sharpness, UNTRIED_TAIL
    beyond_pick = 0.5 - np.abs(np.array(levels) - 0.5)  # the smaller tail that each pick cuts off
    measured, wells = float(np.quantile(beyond_pick, OUTSIDE_RANGE)), _wells(trials)
    return sharpness, (wells * measured + PRIOR_WELLS * PRIOR_TAIL) / (wells + PRIOR_WELLS)


def _wells(trials: Sequence[BlindTrial]) -> int:
    return len({trial.well.name for trial in trials})
