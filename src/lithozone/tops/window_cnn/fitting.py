"""Training as published: Adam in small batches, with early stopping, a best checkpoint and a falling rate."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lithozone.model import Array
from lithozone.runtime.monitor import track

from . import network
from .settings import WindowSettings

if TYPE_CHECKING:
    from lithozone.learning.nets.training import Trainer


@dataclass(frozen=True, eq=False)
class Examples:
    """Zone images as ``(features, 64, images)``, and the number of each one's zone."""

    profiles: Array
    zones: Array

    def __getitem__(self, chosen: Array) -> "Examples":
        return Examples(self.profiles[..., chosen], self.zones[chosen])


@threadpool_limits.wrap(1, "blas")  # scoring an epoch is small work, and idle BLAS threads would spin against JAX's
def train(
    training: Examples, validation: Examples, zones: int, settings: WindowSettings, rng: np.random.Generator
) -> tuple[dict[str, Array], pd.DataFrame]:
    """Return the weights of the epoch with the least validation loss, and a row of figures per epoch."""
    trainer = _trainer(settings.width)
    best = network.initial_weights(len(training.profiles), zones, rng)
    state = trainer.start(best)
    rate, least, stale = settings.learning_rate, np.inf, 0
    history = []
    for epoch in track(range(1, settings.epochs + 1), "Training the window network"):
        steps = -(-len(training.zones) // settings.batch_size)
        state, _ = trainer.advance(state, _batches(training, settings, rng), [rate] * steps)
        weights = trainer.weights(state)
        # The training figures only draw the learning curves, so a large field is sampled for them.
        loss, accuracy = _scores(weights, training[np.arange(0, len(training.zones), 1 + steps // 50)], settings.width)
        validation_loss, validation_accuracy = _scores(weights, validation, settings.width)
        history.append((epoch, rate, loss, accuracy, validation_loss, validation_accuracy))
        stale += 1
        if validation_loss < least:
            best, least, stale = weights, validation_loss, 0
        elif stale >= settings.patience:
            break
        elif stale % settings.plateau == 0:
            rate /= 2
    columns = ["epoch", "learning_rate", "loss", "accuracy", "validation_loss", "validation_accuracy"]
    return best, pd.DataFrame(history, columns=columns)


def _scores(weights: dict[str, Array], examples: Examples, width: int) -> tuple[float, float]:
    chances = network.probabilities(weights, examples.profiles, width)
    given = np.take_along_axis(chances, examples.zones[:, None], axis=1)
    return float(-np.log(np.maximum(given, 1e-7)).mean()), float((chances.argmax(axis=1) == examples.zones).mean())


def _batches(examples: Examples, settings: WindowSettings, rng: np.random.Generator) -> Iterator[Any]:
    order, size = rng.permutation(len(examples.zones)), settings.batch_size
    for start in range(0, len(order), size):
        chosen = order[start : start + size]
        batch = examples[np.resize(chosen, size)]  # a short last batch is padded, so one shape is compiled
        present = (np.arange(size) < len(chosen)).astype(np.float32)
        yield batch.profiles, batch.zones, present, network.dropout_masks(size, settings.width, rng)


@cache
def _trainer(width: int) -> "Trainer":
    from lithozone.learning.nets.training import Trainer, jax

    def cross_entropy(weights: Any, batch: Any) -> tuple[Any, dict[str, Any]]:
        profiles, zones, present, masks = batch
        logits, running = network.training_logits(weights, profiles, present, masks, width, jax.numpy)
        right = (jax.nn.log_softmax(logits) * jax.nn.one_hot(zones, logits.shape[1])).sum(axis=1)
        return -(right @ present) / present.sum(), running

    return Trainer(cross_entropy)
