"""Fitting one member of the default classifier without one fold.

Each function returns the member's arrays, and its log-odds on the fold's calibration rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lithozone.facies.folds import Fold
from lithozone.learning.scaling import Scaling
from lithozone.logs.context import InputKind, input_dropout
from lithozone.model import Array

from .discriminant import discriminant_scores, fit_discriminant
from .features import DRIFTING_KINDS, FLAGGED_KINDS
from .sequence import CROP, fit_sequence, sequence_scores
from .training_set import FaciesTrainingSet

FittedMember = tuple[Mapping[str, Array], Array]

BLOCK_ROWS = 10_000  # given noise at a time, to bound memory
OVERSAMPLING_UNDONE = 0.8  # not all of it, since a new well shows rare facies less clearly
SCALING_ROWS, MOST_NETWORK_ROWS = 20_000, 1_500_000
NETWORK_CLIP = 5  # standard deviations
PROPORTION_SCALE = 1 / 3  # the neighbours' proportions are all scaled alike, so that they can be compared


@dataclass(frozen=True, eq=False)
class NetworkScaling:
    """Prepares the network's columns. ``flagged`` ones get a flag for being there; ``seen`` ones were in training."""

    scaling: Scaling
    flagged: Array
    seen: Array

    @classmethod
    def fit(cls, training: FaciesTrainingSet) -> "NetworkScaling":
        every = sum(len(well.for_calibration.rows) for well in training.wells) // SCALING_ROWS + 1
        columns, layout = training.layout.network_columns, training.layout.for_network()
        inputs = np.vstack([well.for_calibration.inputs[::every, columns] for well in training.wells])
        scaling = Scaling.robust(inputs)
        proportions = layout.of_kind({InputKind.NEIGHBOUR_SHARE})
        scaling.centre[proportions] = 0
        scaling.scale[proportions] = PROPORTION_SCALE
        return cls(scaling, layout.of_kind(FLAGGED_KINDS), np.isfinite(inputs).any(axis=0))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "NetworkScaling":
        return cls(Scaling.from_arrays(arrays), arrays["flagged"], arrays["seen"])

    def arrays(self) -> dict[str, Array]:
        return self.scaling.arrays() | {"flagged": self.flagged, "seen": self.seen}

    def apply(self, inputs: Array) -> Array:
        """Return the columns scaled, with 0 for what is missing, and then the flags."""
        scaled = np.clip(self.scaling.apply(inputs), -NETWORK_CLIP, NETWORK_CLIP)
        scaled[:, ~self.seen] = np.nan  # the network cannot know what to make of a column it never met
        return np.hstack([np.nan_to_num(scaled), np.isfinite(scaled[:, self.flagged])], dtype=np.float32)


def fit_tree_member(training: FaciesTrainingSet, fold: Fold, seed: int) -> FittedMember:
    rng, layout, plan = np.random.default_rng(seed), training.layout, training.plan
    inputs, shares = training.tree_rows(fold)
    continuous = ~layout.of_kind({InputKind.ZONE_NUMBER})
    noise = plan.noise * Scaling.robust(inputs).scale * continuous
    for block in np.array_split(inputs, len(inputs) // BLOCK_ROWS + 1):
        block += noise * rng.standard_normal(block.shape, np.float32)
        block[input_dropout(layout.sources, len(block), rng)] = np.nan
    shares *= plan.oversampling
    shares /= shares.sum(axis=1, keepdims=True)
    trees = replace(plan.boosting, random_state=seed).classes(inputs, shares)
    trees.values[0] -= OVERSAMPLING_UNDONE * np.log(plan.oversampling)  # the first tree is one leaf: the prior
    return trees.arrays(), trees.predict(training.calibration_inputs(fold))


def fit_discriminant_member(training: FaciesTrainingSet, fold: Fold, seed: int) -> FittedMember:
    columns = training.layout.network_columns
    inputs, shares = training.tree_rows(fold)
    discriminant = fit_discriminant(inputs[:, columns], shares)
    discriminant["bias"] -= np.log(training.plan.oversampling)
    return discriminant, discriminant_scores(discriminant, training.calibration_inputs(fold)[:, columns])


def fit_network_member(training: FaciesTrainingSet, scaling: NetworkScaling, fold: Fold, seed: int) -> FittedMember:
    rng, layout = np.random.default_rng(seed), training.layout.for_network()
    flag_sources = [layout.sources[column] for column in np.flatnonzero(scaling.flagged).tolist()]
    drifting = np.append(layout.of_kind(DRIFTING_KINDS), np.zeros(len(flag_sources), bool))
    inputs, shares = _end_to_end(training, scaling, fold, len(drifting), rng)
    weights = fit_sequence(inputs, shares, [*layout.sources, *flag_sources], drifting, training.plan.steps, rng)
    scores = []
    for well in training.wells:
        rows, grid = well.calibration_rows(fold), well.for_network.rows
        if len(rows) and len(grid):
            nearest = np.searchsorted(grid, rows).clip(max=len(grid) - 1)
            scores.append(sequence_scores(weights, scaling.apply(well.for_network.inputs))[nearest])
    return weights, np.vstack(scores)


def _end_to_end(
    training: FaciesTrainingSet, scaling: NetworkScaling, fold: Fold, width: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Lay the wells' inputs and shares end to end, with blank rows between them and the fold's labels blanked."""
    blank_inputs = np.zeros((CROP, width), np.float16)
    blank_shares = np.zeros((CROP, len(training.plan.oversampling)), np.float32)
    inputs, shares = [blank_inputs], [blank_shares]
    for number in rng.permutation(len(training.wells)):
        well = training.wells[number]
        kept = ~well.held(fold, well.for_network, with_gap=True)
        if kept.any() and sum(map(len, inputs)) < MOST_NETWORK_ROWS:
            inputs += [scaling.apply(well.for_network.inputs).astype(np.float16), blank_inputs]
            shares += [well.source.shares[well.for_network.rows] * kept[:, None], blank_shares]
    return np.vstack(inputs), np.vstack(shares)
