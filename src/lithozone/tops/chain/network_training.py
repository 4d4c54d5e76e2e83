"""Training the picker's networks."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from lithozone.learning.nets import unet
from lithozone.model import Array

from .augmentation import Batch, batches, examples
from .training_set import TrainingWell

if TYPE_CHECKING:
    from lithozone.learning.nets.training import Trainer

LEVELS = 5


def train_networks(
    lessons: Sequence[TrainingWell], groups: Sequence[Sequence[int]], steps: int, rng: np.random.Generator
) -> list[dict[str, Array]]:
    """Train one network on each group of lessons."""
    from lithozone.learning.nets.training import one_cycle

    tops, wells = len(lessons[0].cell), examples(lessons)
    width = 32 if len(lessons) < 300 else 48  # few wells cannot fill a wider network
    starts = [unet.initial_weights(wells[0].inputs.shape[1], 2 * tops + 1, width, LEVELS, rng) for _ in groups]
    for weights in starts:
        weights["head_bias"][:tops] = -4.0
    feeds = [batches([wells[well] for well in group], rng.spawn(1)[0]) for group in groups]
    return _trainer().train_together(starts, feeds, one_cycle(3e-3, steps), "Training the networks")


@cache
def _trainer() -> "Trainer":
    """Return the one trainer, so that the folds of a validation share its compiled step."""
    from lithozone.learning.nets.training import Trainer

    return Trainer(_loss, weight_decay=0.05, orthogonal=lambda name: name != "head" and not name.endswith("bias"))


def _loss(weights: Any, batch: Batch) -> tuple[Any, dict[str, Any]]:
    """Each top's softmax over depth and "not here", plus each cell's softmax over zones."""
    import jax.nn as nn
    import jax.numpy as jnp

    tops, inside = batch.cell.shape[1], batch.inside[..., None]
    apart = jnp.fmin(jnp.abs(batch.at[..., None] - batch.cell[:, None]), 8)
    target = jnp.exp(-0.5 * (apart / 0.8) ** 2) * inside
    target /= jnp.maximum(target.sum(axis=1, keepdims=True), 1.0)

    logits = unet.forward(weights, batch.inputs, jnp)
    odds = jnp.where(inside, logits[..., :tops], -30.0)
    depth_loss = (nn.softplus(nn.logsumexp(odds, axis=1)) - (target * odds).sum(axis=1)) * batch.sure
    zone_loss = -jnp.log((nn.softmax(logits[..., tops:]) * batch.zones).sum(axis=2) + 1e-6)
    return depth_loss.mean() + (zone_loss * batch.inside).mean(), {}
