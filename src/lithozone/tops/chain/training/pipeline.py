"""Training the default picker, step by step."""

import numpy as np

from lithozone.learning.splits import well_folds
from lithozone.model import Array, Field
from lithozone.tops.chain import fusion
from lithozone.tops.chain.framework import Framework
from lithozone.tops.chain.networks import Networks
from lithozone.tops.chain.pick_matrix import by_node
from lithozone.tops.chain.storage import ChainModel
from lithozone.tops.picks import known_tops

from .calibration import BlindTrial, fit_ranges, fit_weights
from .network_training import train_networks
from .tied_samples import learn_similarity
from .training_set import training_wells

STEPS_PER_ROOT_WELL, FEWEST_STEPS, MOST_STEPS = 100, 300, 4000
MOST_TRIALS = 1600  # wells that the weights are fitted on


def train(field: Field, framework: Framework, network_count: int, steps: int | None, seed: int) -> ChainModel:
    """Learn the similarity of logs, then the networks, then the weights of the evidence and the width of the ranges.

    Each well's evidence comes from networks and neighbours that have not seen it, as a new well's will.
    """
    rng = np.random.default_rng(seed)
    similarity = learn_similarity(framework.references, rng)
    wells = training_wells(field, framework, similarity, rng)
    folds = well_folds(field, list({well.name for well in wells}), network_count, seed)
    can_hold_out = len(folds) > 1

    networks: list[dict[str, Array]] = []
    unseen_by: dict[str, int] = {}
    if can_hold_out and steps != 0:
        unseen_by = {name: number for number, fold in enumerate(folds) for name in fold}
        fold_of = np.array([unseen_by[well.name] for well in wells])
        groups = [np.flatnonzero(fold_of != fold).tolist() for fold in range(len(folds))]
        steps = steps or int(np.clip(STEPS_PER_ROOT_WELL * len(unseen_by) ** 0.5, FEWEST_STEPS, MOST_STEPS))
        networks = train_networks(wells, groups, steps, rng)

    ensemble = Networks(networks, unseen_by, framework)
    own = known_tops(field, origins=("person",))
    trials = []
    for well in wells[:MOST_TRIALS] if can_hold_out else []:
        placed = np.isfinite(by_node(framework.nodes, own.get(well.name, {}))[0])
        if placed.any():
            trials.append(BlindTrial(well, ensemble.with_scores(well.features, well.name), placed))
    weights = fit_weights(trials, fusion.default_weights(len(framework.nodes), len(framework.wells), rng), rng)
    sharpness, tail = fit_ranges(trials, weights, sharpen=not framework.round_picks)
    return ChainModel(framework, similarity, ensemble, weights, sharpness, tail)
