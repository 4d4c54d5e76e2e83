"""Training as published: Adam in small batches, with early stopping, a best checkpoint and a falling rate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lithozone.model import Array
from lithozone.runtime.blas import one_blas_thread
from lithozone.runtime.monitor import track

from . import network
from .settings import WindowSettings

if TYPE_CHECKING:
    from lithozone.learning.nets.training import Trainer

BATCHES_SCORED = 50  # about so many batches of training images are scored for the learning curves
LEAST_PROBABILITY = 1e-7  # keeps the loss finite


@dataclass(frozen=True, eq=False)
class ZoneImages:
    """Zone images as ``(features, 64, images)``, and the number of each one's zone."""

    profiles: Array
    zones: Array

    def __getitem__(self, chosen: Array) -> "ZoneImages":
        return ZoneImages(self.profiles[..., chosen], self.zones[chosen])


@one_blas_thread()  # scoring an epoch is small work, and idle BLAS threads would spin against JAX's
def train(
    training: ZoneImages, validation: ZoneImages, zones: int, settings: WindowSettings, rng: np.random.Generator
) -> tuple[dict[str, Array], pd.DataFrame]:
    """Return the weights of the epoch with the least validation loss, and a row of figures per epoch."""
    trainer = _trainer(settings.width)
    best = network.initial_weights(len(training.profiles), zones, rng)
    state = trainer.start(best)
    steps = math.ceil(len(training.zones) / settings.batch_size)
    training_sample = training[np.arange(0, len(training.zones), 1 + steps // BATCHES_SCORED)]
    rate, least_loss, epochs_since_best = settings.learning_rate, np.inf, 0
    history = []
    for epoch in track(range(1, settings.epochs + 1), "Training the window network"):
        state, _ = trainer.advance(state, _batches(training, settings, rng), [rate] * steps)
        weights = trainer.weights(state)
        loss, accuracy = _scores(weights, training_sample, settings.width)
        validation_loss, validation_accuracy = _scores(weights, validation, settings.width)
        history.append((epoch, rate, loss, accuracy, validation_loss, validation_accuracy))
        epochs_since_best += 1
        if validation_loss < least_loss:
            best, least_loss, epochs_since_best = weights, validation_loss, 0
        elif epochs_since_best >= settings.patience:
            break
        elif epochs_since_best % settings.plateau == 0:
            rate /= 2
    columns = ["epoch", "learning_rate", "loss", "accuracy", "validation_loss", "validation_accuracy"]
    return best, pd.DataFrame(history, columns=columns)


def _scores(weights: dict[str, Array], examples: ZoneImages, width: int) -> tuple[float, float]:
    """Return the mean cross-entropy and the accuracy."""
    probabilities = network.probabilities(weights, examples.profiles, width)
    of_true_zone = np.take_along_axis(probabilities, examples.zones[:, None], axis=1)
    loss = -np.log(np.maximum(of_true_zone, LEAST_PROBABILITY)).mean()
    accuracy = (probabilities.argmax(axis=1) == examples.zones).mean()
    return float(loss), float(accuracy)


def _batches(examples: ZoneImages, settings: WindowSettings, rng: np.random.Generator) -> Iterator[Any]:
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
