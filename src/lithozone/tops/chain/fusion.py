"""Weighing the sources of evidence against each other, as learned on wells that they had not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from lithozone.model import Array
from lithozone.runtime.monitor import track

from . import features as clues
from .evidence import network, thickness
from .forward_backward import IMPOSSIBLE, solve_chain

SCORES = (*clues.SCORES, *network.SCORES)
DEFAULTS = {
    **{"structure": 0.18, "broad_structure": 0.1},
    **{"votes": 0.15, "broad_votes": -0.05, "all_wells": 0.36, "any_well": 0.12, "bed_match": 0.3, "zone_match": 0.08},
    **{"network": 0.45, "broad_network": 0.08, "zone_order": 0.3},
    **{"near_thickness": 0.1, "regional_thickness": 0.5},
    **{"edges": 0.5, "fine_edges": 0.3, "log_end": -1.5, "marked": 1.1, "outside": -1.6, "outside_unpicked": 1.0},
    **{"absent": -0.5, "absent_nearby": 0.9, "absent_unpicked": 0.3},
}
OVERLOOKED = -4.0  # the log-chance that an interpreter leaves out a top that is in the log
ADRIFT = 4.0  # the log-odds against a well being off structure, before its logs are seen
HIDDEN, BATCH = 24, 4

Weights = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Case:
    """A well's evidence as the weighing takes it: ``scores`` is ``(tops, states + 1, SCORES)``."""

    scores: Array
    context: Array
    pairs: Array
    links: Array


def default_weights(tops: int, wells: int, rng: np.random.Generator) -> dict[str, Array]:
    """Return the weights used before any are fitted: a plain weighted sum of the scores."""
    trust = max(wells / (wells + 1), 0.75)  # few wells are surer of a depth than they should be
    weights = {
        "shared": np.array([DEFAULTS.get(name, 0.0) * (1 if name in clues.PRESENCE else trust) for name in SCORES]),
        "per_top": np.zeros((tops, len(SCORES))),
        "links": np.array([DEFAULTS.get(name, 0.0) for name in thickness.SCORES]),
        "hidden": rng.normal(0, 0.15, (len(SCORES), HIDDEN)),
        "context": rng.normal(0, 0.15, (clues.CONTEXT, HIDDEN)),
        "bias": np.zeros((tops, HIDDEN)),
        "output": np.zeros(HIDDEN),
    }
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def fuse(weights: Weights, case: Case) -> tuple[Array, Array, Array]:
    """Return the chain's state scores and link scores, and the hidden layer that adjusts the former."""
    scores = case.scores.astype(np.float32, copy=False)
    hidden = scores @ weights["hidden"]
    hidden += (case.context @ weights["context"] + weights["bias"])[:, None]
    np.maximum(hidden, 0, out=hidden)
    states = (scores @ (weights["shared"] + weights["per_top"])[..., None])[..., 0] + hidden @ weights["output"]
    states[:, -1] += thickness.FULL_SCORE * weights["links"][:2].sum()
    return np.maximum(states, states.max(axis=1, keepdims=True) - 50), case.links @ weights["links"], hidden


def hypotheses(weights: Weights, case: Case) -> tuple[Array, Array]:
    """Return the state scores if the well lies on structure and if it does not, stacked, and the link scores.

    A wrong datum or a fault moves every top at once, and must not be held against each of them in turn.
    """
    adrift = case.scores.copy()
    adrift[..., : len(clues.STRUCTURE)] = 0
    (on, links, _), (off, _, _) = fuse(weights, case), fuse(weights, replace(case, scores=adrift))
    return np.stack([on, off]), links


def mixed_chance(states: Array, pairs: Array, links: Array) -> tuple[Array, float]:
    """Return the posterior over both ``hypotheses``, and the log-odds that the well is off structure."""
    on, off = (solve_chain(scores, pairs, links) for scores in states)
    odds = off.log_total - on.log_total - ADRIFT
    return expit(-odds) * on.chance + expit(odds) * off.chance, odds


def answer_scores(cell: Array, absent: Array, states: int) -> Array:
    """Return log-scores over a chain's states that hold it to an interpreter's picks, given in cells."""
    scores = np.zeros((len(cell), states + 1))
    scores[:, 1:-2] = OVERLOOKED
    picked = np.isfinite(cell)
    apart = np.arange(-1, states - 1) - np.clip(cell[picked], -1, states - 2)[:, None]
    scores[picked, :-1] = np.where(np.abs(apart) < 3, -0.5 * (apart / 0.6) ** 2, IMPOSSIBLE)
    scores[picked, -1] = IMPOSSIBLE
    scores[absent & ~picked, :-1] = OVERLOOKED
    return scores


def fit_weights(cases: Sequence[Case], answers: Sequence[Array], rng: np.random.Generator) -> dict[str, Array]:
    """Raise the chance that the chain gives to the interpreter's picks, drawing toward the defaults."""
    start = default_weights(len(cases[0].scores), len(cases), rng)
    # The pull toward the defaults, per well. It is strong for few wells, which agree by chance more often than many.
    count = len(cases)
    caution = (1 + 100 / count) / count
    pull: dict[str, Array | float] = dict.fromkeys(start, 12 * caution)
    # Few wells have a top near the end of the log or absent, so those weights must be freer to move at all.
    firm = np.where(np.isin(SCORES, clues.PRESENCE), 0.01, 0.25)
    pull |= {"per_top": 60 * caution, "shared": firm + 5 * caution, "links": 0.25 + 5 * caution}
    weights = {name: weight.copy() for name, weight in start.items()}
    mean, square = ({name: np.zeros_like(weight) for name, weight in start.items()} for _ in range(2))
    steps = int(np.clip(33 * count**0.5, 60, 1200))
    dealt = np.concatenate([rng.permutation(count) for _ in range(steps * BATCH // count + 1)])
    for step in track(range(steps), "Weighing the evidence"):
        slopes = [slope(weights, cases[well], answers[well])[1] for well in dealt[step * BATCH :][:BATCH]]
        rate = 0.02 * min((step + 1) / 10, 1 - step / steps)
        for name, weight in weights.items():  # Adam, by hand so that a picker without networks never loads JAX
            rise = np.mean([one[name] for one in slopes], axis=0) - pull[name] * (weight - start[name])
            mean[name] += 0.2 * (rise - mean[name])
            square[name] += max(0.02, 1 / (step + 1)) * (rise**2 - square[name])
            weight += rate * mean[name] / (np.sqrt(square[name]) + 1e-3)
    return weights


def slope(weights: Weights, case: Case, answer: Array) -> tuple[float, dict[str, Array]]:
    """Return the log-chance of a well's answer, and its gradient."""
    scores = case.scores.astype(np.float32)
    states, links, hidden = fuse(weights, replace(case, scores=scores))
    free, held = (solve_chain(given, case.pairs, links) for given in (states, states + answer))
    excess = (held.chance - free.chance).astype(np.float32)
    per_top = (excess[:, None] @ scores)[:, 0]
    top, state = np.nonzero(np.abs(excess) > 1e-5)  # the rest add nothing
    active = hidden[top, state]
    back = (active > 0) * excess[top, state, None] * weights["output"]
    by_top = (top == np.arange(len(scores))[:, None]) @ back
    link_slope = np.tensordot(held.link_use - free.link_use, case.links, 3)
    link_slope[:2] += thickness.FULL_SCORE * excess[:, -1].sum()
    return held.log_total - free.log_total, {
        "shared": per_top.sum(axis=0),
        "per_top": per_top,
        "links": link_slope,
        "hidden": scores[top, state].T @ back,
        "context": case.context.T @ by_top,
        "bias": by_top,
        "output": excess[top, state] @ active,
    }
