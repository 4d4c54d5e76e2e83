"""What the default classifier's members learn from, and how each one learns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lithozone.facies.base import Example
from lithozone.facies.folds import Fold
from lithozone.learning.scaling import column_scales
from lithozone.learning.trees.boosting import Boosting
from lithozone.logs.context import input_dropout
from lithozone.model import Array

from .discriminant import discriminant_scores, fit_discriminant
from .features import Layout, standardised
from .sequence import CROP, fit_sequence, regular, sequence_scores

POOL_ROWS, TRIAL_ROWS, SEQUENCE_ROWS = 240_000, 160_000, 1_500_000
STRETCH = 128  # samples in a row, of the trial rows


@dataclass(frozen=True, eq=False)
class Lesson:
    """What is kept of one well's inputs, since all of them would not fit in memory.

    ``pool`` are the samples that trees learn from, rare facies repeatedly. ``trial`` are unbroken stretches on
    which members that did not learn from them are scored. ``span`` are the network's, evenly spaced.
    """

    example: Example
    pool: Array
    pool_inputs: Array
    trial: Array
    trial_inputs: Array
    span: Array
    span_inputs: Array

    @classmethod
    def drawn(cls, example: Example, layout: Layout, inputs: Array, plan: "Plan", rng: np.random.Generator) -> "Lesson":
        repeats = (example.shares @ plan.draws + rng.random(len(inputs))).astype(int)
        pool = np.repeat(np.arange(len(inputs)), repeats)
        labelled = np.flatnonzero(example.labelled)
        trial = labelled[(np.arange(len(labelled)) // STRETCH) % int(np.ceil(plan.samples / TRIAL_ROWS)) == 0]
        span = regular(example.site.well.md, plan.step)[0]
        near = np.convolve(example.labelled[span], np.ones(CROP + 1))[CROP // 2 : -(CROP // 2)] > 0
        span = span[near] if plan.steps else span[:0]
        return cls(example, pool, inputs[pool], trial, inputs[trial], span, inputs[:, layout.sequence][span])

    def held(self, fold: Fold, rows: Array, with_gap: bool = False) -> Array:
        well = self.example.site.well
        return fold.holds(well.name, well.md[rows], with_gap)


@dataclass(frozen=True, eq=False)
class Plan:
    """How hard to train, from how much there is to learn.

    ``draws`` is how often a sample of each facies is pooled. ``noise``, in standard deviations, is added to the
    trees' inputs, so that they cannot tell a well by its exact values.
    """

    samples: float
    step: float
    draws: Array
    noise: float
    boosting: Boosting
    steps: int

    @classmethod
    def for_examples(cls, examples: Sequence[Example], trees: int | None, steps: int | None) -> "Plan":
        counts = np.sum([example.shares.sum(axis=0, dtype=float) for example in examples], axis=0)
        samples = counts.sum()
        draws = (counts + 1) ** -0.5
        draws = np.minimum(draws * min(max(2 * samples, 10_000), POOL_ROWS) / (draws @ counts), 20)
        size = np.log10(samples)
        rounds = trees or round(np.interp(size, [3.5, 4.3, 5.8], [50, 80, 190]))
        boosting = Boosting(
            rounds=rounds,
            rate=min(np.interp(size, [3.5, 5.8], [8, 19]) / rounds, 0.4),
            depth=round(np.interp(size, [3.3, 5.8], [3, 7])),
            rows=int(min(samples, 12_000)),
            column_share=0.2,
        )
        step = max(float(np.median([example.site.well.step for example in examples])), 0.1)
        usual = round(np.interp(size, [4, 5.8], [150, 600])) if samples >= 30_000 else 0
        return cls(
            samples, step, draws, np.interp(size, [3.4, 4.2], [0.8, 0.2]), boosting, usual if steps is None else steps
        )


def network_scaling(lessons: Sequence[Lesson], layout: Layout) -> dict[str, Array]:
    every = sum(len(lesson.trial) for lesson in lessons) // 20_000 + 1
    inputs = np.vstack([lesson.trial_inputs[::every, layout.sequence] for lesson in lessons])
    centre, spread = column_scales(inputs)
    shares = layout.shares[layout.sequence]
    centre[shares], spread[shares] = 0, 1 / 3
    return {"centre": centre, "spread": spread, "flagged": layout.flagged, "seen": np.isfinite(inputs).any(axis=0)}


def teach_trees(
    lessons: Sequence[Lesson], layout: Layout, plan: Plan, fold: Fold, seed: int
) -> tuple[dict[str, Array], Array]:
    """Return trees grown without a fold, and their scores on its trial rows."""
    rng = np.random.default_rng(seed)
    inputs, shares = _pooled(lessons, fold)
    noise = plan.noise * column_scales(inputs)[1] * np.not_equal(layout.names, ":zone")
    for part in np.array_split(inputs, len(inputs) // 10_000 + 1):
        part += noise * rng.standard_normal(part.shape, np.float32)
        part[input_dropout(layout.sources, len(part), rng)] = np.nan
    shares *= plan.draws
    shares /= shares.sum(axis=1, keepdims=True)
    trees = Boosting(**{**vars(plan.boosting), "random_state": seed}).classes(inputs, shares)
    # The first tree is one leaf. Undo most of the favour shown to rare facies; a new well shows them less clearly.
    trees.values[0] -= 0.8 * np.log(plan.draws)
    return dict(trees.arrays()), trees.predict(_trials(lessons, fold))


def teach_discriminant(
    lessons: Sequence[Lesson], layout: Layout, plan: Plan, fold: Fold, seed: int
) -> tuple[dict[str, Array], Array]:
    """Return a discriminant fitted without a fold, and its scores on the fold's trial rows."""
    inputs, shares = _pooled(lessons, fold)
    fitted = fit_discriminant(inputs[:, layout.sequence], shares)
    fitted["bias"] -= np.log(plan.draws)
    return fitted, discriminant_scores(fitted, _trials(lessons, fold)[:, layout.sequence])


def teach_network(
    lessons: Sequence[Lesson], layout: Layout, plan: Plan, scaling: Any, fold: Fold, seed: int
) -> tuple[dict[str, Array], Array]:
    """Return a network trained without a fold, and its scores on the fold's trial rows."""
    rng = np.random.default_rng(seed)
    sources = [made for made, read in zip(layout.sources, layout.sequence, strict=True) if read]
    sources += [made for made, flagged in zip(sources, layout.flagged, strict=True) if flagged]
    inputs, shares = [np.zeros((CROP, len(sources)), np.float16)], [np.zeros((CROP, len(plan.draws)), np.float32)]
    for lesson in (lessons[number] for number in rng.permutation(len(lessons))):
        kept = ~lesson.held(fold, lesson.span, with_gap=True)
        if kept.any() and sum(map(len, inputs)) < SEQUENCE_ROWS:
            inputs += [standardised(lesson.span_inputs, scaling).astype(np.float16), inputs[0]]
            shares += [lesson.example.shares[lesson.span] * kept[:, None], shares[0]]
    calibrated = np.append(layout.calibrated, np.zeros(layout.flagged.sum(), bool))
    weights = fit_sequence(np.vstack(inputs), np.vstack(shares), sources, calibrated, plan.steps, rng)
    scores = []
    for lesson in lessons:
        if len(rows := lesson.trial[lesson.held(fold, lesson.trial)]) and len(lesson.span):
            nearest = np.searchsorted(lesson.span, rows).clip(max=len(lesson.span) - 1)
            scores.append(sequence_scores(weights, standardised(lesson.span_inputs, scaling))[nearest])
    return weights, np.vstack(scores)


def _pooled(lessons: Sequence[Lesson], fold: Fold) -> tuple[Array, Array]:
    kept = [~lesson.held(fold, lesson.pool, with_gap=True) for lesson in lessons]
    if not any(rows.any() for rows in kept):  # so few labels that the gaps take them all
        kept = [~lesson.held(fold, lesson.pool) for lesson in lessons]
    inputs = np.vstack([lesson.pool_inputs[rows] for lesson, rows in zip(lessons, kept, strict=True)])
    shares = np.vstack([lesson.example.shares[lesson.pool[rows]] for lesson, rows in zip(lessons, kept, strict=True)])
    return inputs, shares


def _trials(lessons: Sequence[Lesson], fold: Fold) -> Array:
    return np.vstack([lesson.trial_inputs[lesson.held(fold, lesson.trial)] for lesson in lessons])
