"""A small fully connected network, as a classifier or a regressor, kept as plain arrays."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax

from lithozone.model import Array

if TYPE_CHECKING:
    from .training import Trainer

BATCH = 256


def fit_classifier(
    inputs: Array,
    shares: Array,
    weight: Array | None = None,
    hidden: Sequence[int] = (32, 32),
    steps: int = 1000,
    random_state: int = 0,
) -> dict[str, Array]:
    """Learn class probabilities from complete rows. ``shares`` has a column per class, and its rows sum to one."""
    return _fit(inputs, shares, weight, hidden, steps, random_state, classes=True)


def classify(weights: Mapping[str, Array], inputs: Array) -> Array:
    """Return the probability of each class, shaped ``(n, classes)``."""
    return np.asarray(softmax(_forward(weights, (inputs - weights["centre"]) / weights["scale"]), axis=1))


def fit_regressor(
    inputs: Array, values: Array, hidden: Sequence[int] = (32, 32), steps: int = 1000, random_state: int = 0
) -> dict[str, Array]:
    """Learn one value from complete rows, by least squares."""
    mean, scale = np.mean(values), np.std(values) or 1.0
    weights = _fit(inputs, ((values - mean) / scale)[:, None], None, hidden, steps, random_state, classes=False)
    return weights | {"output": np.array([mean, scale])}


def regress(weights: Mapping[str, Array], inputs: Array) -> Array:
    """Return the value for each row, in the unit it was learned in."""
    mean, scale = weights["output"]
    return np.asarray(mean + scale * _forward(weights, (inputs - weights["centre"]) / weights["scale"])[:, 0])


def _forward(weights: Mapping[str, Any], values: Any, xp: ModuleType = np) -> Any:
    for layer in range(sum(name.startswith("matrix") for name in weights)):
        values = (xp.maximum(values, 0) if layer else values) @ weights[f"matrix{layer}"] + weights[f"bias{layer}"]
    return values


def _fit(
    inputs: Array, targets: Array, weight: Array | None, hidden: Sequence[int], steps: int, seed: int, classes: bool
) -> dict[str, Array]:
    from .training import one_cycle

    rng = np.random.default_rng(seed)
    centre, scale = inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1.0)
    scaled, wanted = ((inputs - centre) / scale).astype(np.float32), targets.astype(np.float32)
    weights = {}
    for layer, shape in enumerate(pairwise([inputs.shape[1], *hidden, targets.shape[1]])):
        weights[f"matrix{layer}"] = (rng.normal(size=shape) / np.sqrt(shape[0])).astype(np.float32)
        weights[f"bias{layer}"] = np.zeros(shape[1], np.float32)
    draws = rng.choice(len(inputs), (steps, BATCH), p=None if weight is None else weight / weight.sum(dtype=float))
    trainer = _trainer(classes)
    batches = ((scaled[rows], wanted[rows]) for rows in draws)
    state, _ = trainer.advance(trainer.start(weights), batches, one_cycle(0.01, steps))
    return trainer.weights(state) | {"centre": centre, "scale": scale}


@cache
def _trainer(classes: bool) -> "Trainer":
    from .training import Trainer  # isort: skip (sets up JAX)
    import jax

    def loss(weights: Any, batch: Any) -> tuple[Any, dict[str, Any]]:
        output, wanted = _forward(weights, batch[0], jax.numpy), batch[1]
        misfit = -wanted * jax.nn.log_softmax(output) if classes else (output - wanted) ** 2
        return misfit.sum(axis=1).mean(), {}

    return Trainer(loss, weight_decay=0.05)
