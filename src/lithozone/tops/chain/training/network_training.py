"""Training the picker's networks."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from lithozone.learning.nets import unet
from lithozone.model import Array
from lithozone.tops.chain.evidence.network import InputLayout

from .augmentation import Batch, batches
from .network_labels import labelled_inputs
from .training_set import TrainingWell

if TYPE_CHECKING:
    from lithozone.learning.nets.training import Trainer

LEVELS = 5
NARROW, WIDE, WELLS_FOR_WIDE = 32, 48, 300  # channels; few wells cannot fill a wider network
INITIAL_LOG_ODDS = -4.0  # of a top lying in any one cell
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.05
LABEL_DEVIATION = 0.8  # cells over which a pick is smoothed
LABEL_REACH = 8  # cells; a top that is not here is put this far from every cell
MASKED = -30.0  # the log-odds of a cell beyond the log


def train_networks(
    wells: Sequence[TrainingWell], groups: Sequence[Sequence[int]], steps: int, rng: np.random.Generator
) -> list[dict[str, Array]]:
    """Train one network on each group of wells. Its outputs are a logit for each top, then one for each zone."""
    from lithozone.learning.nets.training import one_cycle

    labelled = labelled_inputs(wells)
    tops = len(wells[0].cell)
    layout = InputLayout(len(wells[0].features.grid.logs), tops)
    width = NARROW if len(wells) < WELLS_FOR_WIDE else WIDE
    starts = [unet.initial_weights(layout.width, 2 * tops + 1, width, LEVELS, rng) for _ in groups]
    for weights in starts:
        weights["head_bias"][:tops] = INITIAL_LOG_ODDS
    feeds = [batches([labelled[well] for well in group], layout, rng.spawn(1)[0]) for group in groups]
    return _trainer().train_together(starts, feeds, one_cycle(LEARNING_RATE, steps), "Training the networks")


@cache
def _trainer() -> "Trainer":
    """Return the one trainer, so that the folds of a validation share its compiled step."""
    from lithozone.learning.nets.training import Trainer

    return Trainer(_loss, weight_decay=WEIGHT_DECAY, orthogonal=_is_convolution)


def _is_convolution(name: str) -> bool:
    return name != "head" and not name.endswith("bias")


def _loss(weights: Any, batch: Batch) -> tuple[Any, dict[str, Any]]:
    """The cross-entropy of each top's softmax over depth and "not here", plus that of each cell's over zones."""
    import jax.nn as nn
    import jax.numpy as jnp

    tops, inside = batch.cell.shape[1], batch.inside[..., None]
    offset = jnp.fmin(jnp.abs(batch.at[..., None] - batch.cell[:, None]), LABEL_REACH)
    target = jnp.exp(-0.5 * (offset / LABEL_DEVIATION) ** 2) * inside
    target /= jnp.maximum(target.sum(axis=1, keepdims=True), 1.0)  # what is left over is "not here"

    logits = unet.forward(weights, batch.inputs, jnp)
    odds = jnp.where(inside, logits[..., :tops], MASKED)
    log_total = nn.softplus(nn.logsumexp(odds, axis=1))  # "not here" has a logit of zero
    depth_loss = (log_total - (target * odds).sum(axis=1)) * batch.top_weight
    zone_loss = -jnp.log((nn.softmax(logits[..., tops:]) * batch.zones).sum(axis=2) + 1e-6)
    return depth_loss.mean() + (zone_loss * batch.inside).mean(), {}
