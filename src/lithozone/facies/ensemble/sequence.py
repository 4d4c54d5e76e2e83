"""The default's network: the U-Net body, reading the logs as a sequence and naming the facies at every sample."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from lithozone.learning.nets import unet
from lithozone.logs.context import input_dropout
from lithozone.model import Array

if TYPE_CHECKING:
    from lithozone.learning.nets.training import Trainer

WIDTH, LEVELS, POOL = 32, 4, 2
BATCH, CROP = 16, 256
SHIFT, STRETCH = 0.5, 0.1  # of a curve in training, in standard deviations: no two wells are calibrated alike
RARITY_EXPONENT, MOST_CLASS_WEIGHT = -0.3, 10
LEARNING_RATE, WEIGHT_DECAY = 0.005, 0.05


def even_grid(md: Array, step: float) -> tuple[Array, Array]:
    """Return the sample nearest each point of an even grid, and the grid point nearest each sample."""
    grid = md[0] + step * np.arange(round((md[-1] - md[0]) / step) + 1)
    return np.searchsorted((md[1:] + md[:-1]) / 2, grid), np.round((md - md[0]) / step).astype(int)


def sequence_scores(weights: Mapping[str, Array], inputs: Array) -> Array:
    """Return the log-odds of each facies down one well's evenly spaced, standardised inputs."""
    return np.asarray(_forward(weights, inputs[None].astype(np.float32))[0])


def fit_sequence(
    inputs: Array,
    shares: Array,
    sources: Sequence[Sequence[str]],
    drifting: Array,
    steps: int,
    rng: np.random.Generator,
) -> dict[str, Array]:
    """Train on random crops of wells laid end to end, with at least ``CROP`` blank rows around each.

    ``sources`` says what each column is made from, and ``drifting`` marks those that differ from well to well.
    """
    from lithozone.learning.nets.training import one_cycle

    counts = shares.sum(axis=0, dtype=float) + 1
    class_weight = np.minimum((counts / counts.max()) ** RARITY_EXPONENT, MOST_CLASS_WEIGHT).astype(np.float32)
    # A crop is drawn in proportion to the labels in it, and its loss is divided by the same, which leaves no bias.
    summed = np.cumsum(shares @ class_weight, dtype=float)
    crop_weight = np.maximum(summed[CROP:] - summed[:-CROP], 0) / CROP
    starts = rng.choice(len(crop_weight), (steps, BATCH), p=crop_weight / crop_weight.sum()) + 1

    def batches() -> Iterator[tuple[Array, Array]]:
        for start in starts:
            rows = start[:, None] + np.arange(CROP)
            crops = inputs[rows].astype(np.float32)
            stretch, shift = rng.standard_normal((2, BATCH, 1, len(sources)), np.float32) * drifting
            crops += (STRETCH * stretch * crops + SHIFT * shift) * (crops != 0)  # 0 stands for missing
            crops *= ~input_dropout(sources, BATCH, rng)[:, None]
            yield crops, shares[rows] * class_weight / crop_weight[start - 1, None, None].astype(np.float32)

    weights = unet.initial_weights(WIDTH, WIDTH, WIDTH, LEVELS, rng)
    for name, shape in {"embed": (len(sources), WIDTH), "mix": (WIDTH, WIDTH), "name": (WIDTH, len(counts))}.items():
        weights[name] = (rng.normal(size=shape) / np.sqrt(shape[0])).astype(np.float32)
    weights["name"] *= 0.3
    weights["embed_bias"] = np.zeros(WIDTH, np.float32)
    weights["name_bias"] = np.log(counts * class_weight / (counts @ class_weight)).astype(np.float32)
    trainer = _trainer()
    state, _ = trainer.advance(trainer.start(weights), batches(), one_cycle(LEARNING_RATE, steps))
    weights = trainer.weights(state)
    return weights | {"name_bias": weights["name_bias"] - np.log(class_weight)}  # back to the true proportions


def _forward(weights: Mapping[str, Any], inputs: Any, xp: ModuleType = np) -> Any:
    length = inputs.shape[1]
    samples = xp.maximum(inputs @ weights["embed"] + weights["embed_bias"], 0)
    coarse = xp.pad(samples, ((0, 0), (0, -length % POOL), (0, 0))).reshape(len(inputs), -1, POOL, WIDTH).mean(axis=2)
    context = xp.repeat(unet.forward(weights, coarse, xp), POOL, axis=1)[:, :length]
    return xp.maximum(samples @ weights["mix"] + context, 0) @ weights["name"] + weights["name_bias"]


@cache
def _trainer() -> "Trainer":
    from lithozone.learning.nets.training import Trainer  # isort: skip (sets up JAX)
    import jax

    def loss(weights: Any, batch: Any) -> tuple[Any, dict[str, Any]]:
        return -(batch[1] * jax.nn.log_softmax(_forward(weights, batch[0], jax.numpy))).sum(axis=-1).mean(), {}

    return Trainer(loss, weight_decay=WEIGHT_DECAY)
