"""Joining the sources of evidence into the chain's scores, by weights.

For a state with scores ``s`` and its top's context ``c``:

    hidden = max(s @ weights.hidden + c @ weights.context + weights.bias[top], 0)
    score  = s @ (weights.shared + weights.per_top[top]) + hidden @ weights.output
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lithozone.model import Array

from . import features
from .evidence import SOURCES, network, presence, structure, thickness
from .forward_backward import solve_chain
from .states import ABSENT

DEFAULT_WEIGHTS = {name: weight for source in SOURCES for name, weight in source.weights.items()} | network.WEIGHTS
SCORES = tuple(DEFAULT_WEIGHTS)
IS_STRUCTURE = np.isin(SCORES, list(structure.SOURCE.weights))
IS_PRESENCE = np.isin(SCORES, list(presence.WEIGHTS))

HIDDEN_UNITS = 24
INITIAL_DEVIATION = 0.15  # of the hidden layer's random weights
LEAST_CONFIDENCE = 0.75  # of the default weights on depth, which one well gets
SCORE_RANGE = 50  # below a top's best state; lower scores are raised to it, so that no sum of them underflows
OFF_STRUCTURE = 4.0  # the log-odds against a well being off structure, before its logs are seen

#: The arrays of the formula above, and ``links`` for the scores of thickness.
Weights = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class FusionInput:
    """A well's features with the networks' scores added: ``scores`` is ``(tops, states, SCORES)``."""

    scores: Array
    context: Array
    pairs: Array
    links: Array


class Fused(NamedTuple):
    """The chain's scores of states and links, and the hidden layer that adjusted the former."""

    states: Array
    links: Array
    hidden: Array


def default_weights(tops: int, wells: int, rng: np.random.Generator) -> dict[str, Array]:
    """Return the weights used before any are fitted: a plain weighted sum of the scores."""
    confidence = max(wells / (wells + 1), LEAST_CONFIDENCE)  # few wells are surer of a depth than they should be
    weights = {
        "shared": np.array(list(DEFAULT_WEIGHTS.values())) * np.where(IS_PRESENCE, 1, confidence),
        "per_top": np.zeros((tops, len(SCORES))),
        "links": np.array(list(thickness.WEIGHTS.values())),
        "hidden": rng.normal(0, INITIAL_DEVIATION, (len(SCORES), HIDDEN_UNITS)),
        "context": rng.normal(0, INITIAL_DEVIATION, (len(features.CONTEXT), HIDDEN_UNITS)),
        "bias": np.zeros((tops, HIDDEN_UNITS)),
        "output": np.zeros(HIDDEN_UNITS),
    }
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def fuse(weights: Weights, well: FusionInput) -> Fused:
    scores = well.scores.astype(np.float32, copy=False)
    hidden = scores @ weights["hidden"]
    hidden += (well.context @ weights["context"] + weights["bias"])[:, None]
    np.maximum(hidden, 0, out=hidden)

    linear = weights["shared"] + weights["per_top"]
    states = (scores @ linear[..., None])[..., 0] + hidden @ weights["output"]
    states[:, ABSENT] += thickness.FULL_SCORE * weights["links"][thickness.MIXTURES].sum()
    states = np.maximum(states, states.max(axis=1, keepdims=True) - SCORE_RANGE)
    return Fused(states, well.links @ weights["links"], hidden)


def hypotheses(weights: Weights, well: FusionInput) -> tuple[Array, Array]:
    """Return the state scores if the well lies on structure and if it does not, stacked, and the link scores.

    A wrong datum or a fault moves every top at once, and must not be held against each of them in turn.
    """
    without_structure = well.scores.copy()
    without_structure[..., IS_STRUCTURE] = 0
    on = fuse(weights, well)
    off = fuse(weights, replace(well, scores=without_structure))
    return np.stack([on.states, off.states]), on.links


def mixed_posterior(states: Array, pairs: Array, links: Array) -> tuple[Array, float]:
    """Return each top's posterior over both ``hypotheses``, and the log-odds that the well is off structure."""
    on, off = (solve_chain(scores, pairs, links) for scores in states)
    odds = off.log_total - on.log_total - OFF_STRUCTURE
    return expit(-odds) * on.probability + expit(odds) * off.probability, odds
