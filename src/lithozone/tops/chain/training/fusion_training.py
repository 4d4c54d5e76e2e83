"""Fitting the weights of the evidence, as a conditional random field on the interpreter's picks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithozone.model import Array
from lithozone.runtime.monitor import track
from lithozone.tops.chain.evidence import thickness
from lithozone.tops.chain.forward_backward import solve_chain
from lithozone.tops.chain.fusion import IS_PRESENCE, FusionInput, Weights, default_weights, fuse
from lithozone.tops.chain.states import ABSENT, IMPOSSIBLE, IN_LOG, PRESENT, state_count

OVERLOOKED = -4.0  # the log-probability that an interpreter leaves out a top that is in the log
PICK_DEVIATION = 0.6  # cells between an interpreter's pick and the top
PICK_REACH = 3  # cells; a top cannot lie this far from its pick

BATCH = 4  # wells
STEPS_PER_ROOT_WELL, FEWEST_STEPS, MOST_STEPS = 33, 60, 1200
LEARNING_RATE = 0.02
WARM_UP_STEPS = 10
MEAN_RATE, SQUARE_RATE, EPSILON = 0.2, 0.02, 1e-3  # Adam's 1 - β₁, 1 - β₂ and ε
NEGLIGIBLE = 1e-5  # a change of probability that adds nothing to the gradient


def label_scores(cell: Array, absent: Array, cells: int) -> Array:
    """Return log-scores over the chain's states that hold it to an interpreter's picks, given in fractional cells."""
    scores = np.zeros((len(cell), state_count(cells)))
    scores[:, IN_LOG] = OVERLOOKED
    picked = np.isfinite(cell)
    offset = np.arange(-1, cells + 1) - np.clip(cell[picked], -1, cells)[:, None]
    scores[picked, PRESENT] = np.where(np.abs(offset) < PICK_REACH, -0.5 * (offset / PICK_DEVIATION) ** 2, IMPOSSIBLE)
    scores[picked, ABSENT] = IMPOSSIBLE
    scores[absent & ~picked, PRESENT] = OVERLOOKED
    return scores


def fit_weights(wells: Sequence[FusionInput], labels: Sequence[Array], rng: np.random.Generator) -> dict[str, Array]:
    """Maximise the mean log-likelihood of the labels, less an L2 penalty on the distance from the default weights."""
    defaults = default_weights(len(wells[0].scores), len(wells), rng)
    penalties = _l2_penalties(len(wells))
    weights = {name: weight.copy() for name, weight in defaults.items()}
    optimiser = _Adam(weights)
    steps = int(np.clip(STEPS_PER_ROOT_WELL * len(wells) ** 0.5, FEWEST_STEPS, MOST_STEPS))
    epochs = steps * BATCH // len(wells) + 1
    order = np.concatenate([rng.permutation(len(wells)) for _ in range(epochs)])
    for step in track(range(steps), "Weighing the evidence"):
        batch = order[step * BATCH : (step + 1) * BATCH]
        gradients = [log_likelihood(weights, wells[well], labels[well])[1] for well in batch]
        rate = LEARNING_RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        for name, weight in weights.items():
            gradient = np.mean([one[name] for one in gradients], axis=0)
            gradient = gradient - penalties[name] * (weight - defaults[name])
            weight += optimiser.ascent(name, gradient, step, rate)
    return weights


def log_likelihood(weights: Weights, well: FusionInput, label: Array) -> tuple[float, dict[str, Array]]:
    """Return the log-probability that the chain gives to a well's picks, and its gradient.

    That is log Z(held to the picks) - log Z(free), so its derivative by a state's score is the state's
    probability when held, less that when free. The rest is the chain rule through ``fuse``.
    """
    scores = well.scores.astype(np.float32)
    states, links, hidden = fuse(weights, replace(well, scores=scores))
    free = solve_chain(states, well.pairs, links)
    held = solve_chain(states + label, well.pairs, links)
    by_state = (held.probability - free.probability).astype(np.float32)

    by_linear = (by_state[:, None] @ scores)[:, 0]
    by_links = np.tensordot(held.link_use - free.link_use, well.links, 3)
    by_links[thickness.MIXTURES] += thickness.FULL_SCORE * by_state[:, ABSENT].sum()

    top, state = np.nonzero(np.abs(by_state) > NEGLIGIBLE)
    activation = hidden[top, state]
    by_hidden = (activation > 0) * by_state[top, state, None] * weights["output"]
    by_bias = (top == np.arange(len(scores))[:, None]) @ by_hidden  # summed over each top's states
    return held.log_total - free.log_total, {
        "shared": by_linear.sum(axis=0),
        "per_top": by_linear,
        "links": by_links,
        "hidden": scores[top, state].T @ by_hidden,
        "context": well.context.T @ by_bias,
        "bias": by_bias,
        "output": by_state[top, state] @ activation,
    }


def _l2_penalties(wells: int) -> dict[str, Array | float]:
    """Return how firmly each array of weights is held to its default, against one well's log-likelihood."""
    # A prior fades as 1 / wells. This one is firmer still for few wells, which agree by chance more often than many.
    prior = (1 + 100 / wells) / wells
    depth_floor = 0.25  # kept however many wells there are
    presence_floor = 0.01  # few wells have a top absent or near the log's end, so those weights must be freer
    return {
        "shared": np.where(IS_PRESENCE, presence_floor, depth_floor) + 5 * prior,
        "links": depth_floor + 5 * prior,
        "per_top": 60 * prior,
        **dict.fromkeys(("hidden", "context", "bias", "output"), 12 * prior),
    }


class _Adam:
    """Adam, written out so that a picker without networks never loads JAX."""

    def __init__(self, weights: Weights) -> None:
        self._mean = {name: np.zeros_like(weight) for name, weight in weights.items()}
        self._square = {name: np.zeros_like(weight) for name, weight in weights.items()}

    def ascent(self, name: str, gradient: Array, step: int, rate: float) -> Array:
        """Return the change to make to one array of weights."""
        mean, square = self._mean[name], self._square[name]
        mean += MEAN_RATE * (gradient - mean)
        square += max(SQUARE_RATE, 1 / (step + 1)) * (gradient**2 - square)  # at first a plain mean, so unbiased
        return np.asarray(rate * mean / (np.sqrt(square) + EPSILON))
