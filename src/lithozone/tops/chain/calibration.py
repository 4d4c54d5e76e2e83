"""Fitting the weights of the evidence, and the width of the ranges, to blind picks of the interpreted wells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

from . import fusion
from .decoding import level_of
from .evidence.bed_edges import fit_sharpness, sharpened, slice_of
from .training_set import TrainingWell

FEWEST_TO_WEIGH = 6  # wells; with fewer, holding one out changes the evidence too much to learn weights from
UNTRIED_TAIL = 0.03  # what a range leaves out on either side, where no well can be held out


@dataclass(frozen=True, eq=False)
class Trial:
    """A lesson, its evidence from wells and networks that have not seen it, and which tops a person ``placed``."""

    lesson: TrainingWell
    case: fusion.Case
    placed: Array


def fit_weights(trials: Sequence[Trial], defaults: dict[str, Array], rng: np.random.Generator) -> dict[str, Array]:
    """Return the weights of the evidence; with few wells, the defaults."""
    if _wells(trials) < FEWEST_TO_WEIGH:
        return defaults
    answers = []
    for trial in trials:
        lesson = trial.lesson
        answers.append(fusion.answer_scores(lesson.cell, lesson.absent, len(lesson.clues.column) + 2))
        answers[-1][np.isfinite(lesson.cell) & ~trial.placed] = 0  # an accepted pick of our own proves nothing
    return fusion.fit_weights([trial.case for trial in trials], answers, rng)


def fit_ranges(trials: Sequence[Trial], weights: fusion.Weights, sharpen: bool) -> tuple[float, float]:
    """Return the weight of bed edges within a cell, and the share of the posterior to leave out on either side."""
    blind = []
    for trial in trials[:300]:
        states, links = fusion.hypotheses(weights, trial.case)
        chance, cell = fusion.mixed_chance(states, trial.case.pairs, links)[0][:, 1:-2], trial.lesson.cell
        scored = trial.placed & (cell >= 0) & (cell < chance.shape[1])
        blind.append((chance[scored], trial.lesson.clues.detail[scored], cell[scored]))
    sharpness = fit_sharpness(blind[:100]) if sharpen else 0.0
    levels = [
        level_of(row, at)
        for chance, match, cell in blind
        for row, at in zip(sharpened(chance, sharpness * match), slice_of(cell), strict=True)
    ]
    if not levels:
        return sharpness, UNTRIED_TAIL
    measured, wells = float(np.quantile(0.5 - np.abs(np.array(levels) - 0.5), 0.2)), _wells(trials)
    return sharpness, (wells * measured + 3 * 0.025) / (wells + 3)


def _wells(trials: Sequence[Trial]) -> int:
    return len({trial.lesson.well for trial in trials})
