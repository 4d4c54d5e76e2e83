"""Training the networks on pieces of the interpreted wells, stretched, blended and jittered."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lithozone.learning import unet
from lithozone.model import Array
from lithozone.runtime.monitor import track

from .lessons import Lesson
from .network import HINTS, network_inputs
from .similarity import VIEWS

if TYPE_CHECKING:
    from lithozone.learning.training import Trainer

LEVELS, CROP, BATCH = 5, 256, 8


class _Example(NamedTuple):
    inputs: Array
    cell: Array
    zones: Array


def train_networks(
    lessons: Sequence[Lesson], groups: Sequence[Sequence[int]], steps: int, rng: np.random.Generator
) -> list[dict[str, Array]]:
    """Train one network on each group of lessons."""
    from lithozone.learning.training import one_cycle

    tops = len(lessons[0].cell)
    examples = [
        _Example(network_inputs(lesson.clues), lesson.cell, zones)
        for lesson, zones in zip(lessons, _zone_labels(lessons), strict=True)
    ]
    width = 32 if len(lessons) < 300 else 48  # few wells cannot fill a wider network
    trainer, networks = _trainer(), []
    for number, group in enumerate(groups, 1):
        weights = unet.initial_weights(examples[0].inputs.shape[1], 2 * tops + 1, width, LEVELS, rng)
        weights["head_bias"][:tops] = -4.0
        batches = _batches([examples[well] for well in group], steps, rng)
        shown = track(batches, f"Training network {number} of {len(groups)}", steps)
        state, _ = trainer.advance(trainer.start(weights), shown, one_cycle(6e-3, steps))
        networks.append(trainer.weights(state))
    return networks


@cache
def _trainer() -> "Trainer":
    """Return the one trainer, so that the folds of a validation share its compiled step."""
    from lithozone.learning.training import Trainer

    return Trainer(_loss, weight_decay=0.05)


def _zone_labels(lessons: Sequence[Lesson]) -> Iterator[Array]:
    """Yield for each well, by how many of its picks lie above a cell, the weight of each zone as that cell's label.

    Zone 0 is above the first top. A missing pick leaves the label open among the zones that it may hide.
    """
    picked, absent = np.isfinite([one.cell for one in lessons]), np.array([one.absent for one in lessons])
    there = np.append(1.0, (picked.sum(axis=0) + 0.5) / ((picked | absent).sum(axis=0) + 1))
    for well in picked:
        bounds = [0, *(np.flatnonzero(well) + 1), len(there)]
        weight = np.zeros((len(bounds) - 1, len(there)), dtype=np.float32)
        for row, first, last in zip(weight, bounds, bounds[1:], strict=False):
            row[first:last], row[first] = 0.02, 1.0
        hidden = there[: bounds[1]][::-1]  # above the first pick, the zone is the nearest that is usually there
        weight[0, : bounds[1]] = (hidden * np.cumprod(np.append(1, 1.05 - hidden[:-1])))[::-1]
        yield weight


def _batches(wells: Sequence[_Example], steps: int, rng: np.random.Generator) -> Iterator[Any]:
    vigour = float(np.clip((60 / len(wells)) ** 0.4, 0.4, 1))  # many wells bring their own variety
    unaided = min(0.3 * vigour + 1.3 / len(wells), 0.8)  # hints from few neighbours would just be echoed
    for _ in range(steps):
        pairs = rng.integers(len(wells), size=(BATCH, 2))
        crops = [_crop(wells[one], wells[other], vigour, rng) for one, other in pairs]
        for piece, *_ in crops:
            _jitter(piece, len(wells[0].cell), vigour, unaided, rng)
        yield tuple(np.stack(part) for part in zip(*crops, strict=True))


def _crop(well: _Example, other: _Example, vigour: float, rng: np.random.Generator) -> tuple[Array, ...]:
    """Cut an unevenly stretched piece of a well, blended in places with another well's same beds."""

    def wander(mean: float, spread: float) -> Array:
        return np.interp(np.arange(CROP), np.arange(0, CROP + 1, 16), rng.normal(mean, spread, CROP // 16 + 1))

    length, picks = len(well.inputs), well.cell[np.isfinite(well.cell)]
    offsets = np.cumsum(np.exp(wander(rng.normal(0, 0.12), 0.2 * vigour)))
    anchor = min(max(picks[rng.integers(len(picks))], 0), length) if rng.random() < 0.7 else rng.uniform(0, length)
    slack = max(offsets[-1] - length, 0) + CROP / 8
    at = min(max(anchor - rng.uniform(0.1, 0.9) * offsets[-1], -slack), length + slack - offsets[-1]) + offsets
    piece, inside = _sampled(well.inputs, at)
    shared = np.isfinite(well.cell + other.cell)
    if shared.any() and rng.random() < 0.6 * vigour**2:
        tied, there = _sampled(other.inputs, at + np.interp(at, well.cell[shared], (other.cell - well.cell)[shared]))
        piece += (np.clip(wander(0.3, 1.0), 0, 1) * there * inside).astype(np.float32)[:, None] * (tied - piece)

    apart = np.fmin(np.abs(at[:, None] - well.cell), 8).astype(np.float32)
    target = np.exp(-0.5 * (apart / 0.8) ** 2) * inside[:, None]
    target /= np.maximum(target.sum(axis=0), 1.0)
    # An unpicked top is probably not here, but the interpreter may just have left it out.
    sure = np.where(np.isfinite(well.cell), 1.0, 0.3).astype(np.float32)
    return piece, target, sure, well.zones[np.searchsorted(picks, at)], inside


def _sampled(inputs: Array, at: Array) -> tuple[Array, Array]:
    """Return the inputs at fractional cells, zero beyond the log, and which of the cells are inside it."""
    inside = (at > -0.5) & (at < len(inputs) - 0.5)
    upper = np.clip(at.astype(int), 0, len(inputs) - 2)
    share = np.clip(at - upper, 0, 1).astype(np.float32)
    return inputs[upper] * ((1 - share) * inside)[:, None] + inputs[upper + 1] * (share * inside)[:, None], inside


def _jitter(piece: Array, tops: int, vigour: float, unaided: float, rng: np.random.Generator) -> None:
    """Vary the tools' gain and offset and the well's place, and withhold curves and hints, in place."""
    mask = piece.shape[1] - HINTS * tops - 4
    curves = mask // (VIEWS + 1)
    gain = np.exp(rng.normal(0, 0.15 * vigour, curves))
    piece[:, :curves] += rng.normal(0, 0.15 * vigour, curves).astype(np.float32) * piece[:, mask - curves : mask]
    piece[:, mask + 1 : mask + 4] += rng.normal(0, 0.15, 3).astype(np.float32) * piece[:, [mask]]
    kept, (structure, correlation) = rng.random(curves) > 0.1, rng.random(2) > unaided
    hints = np.repeat([structure, correlation, correlation], tops)
    piece *= np.concatenate([np.tile(gain * kept, VIEWS), kept, np.ones(4), hints], dtype=np.float32)


def _loss(weights: Any, batch: Any) -> tuple[Any, dict[str, Any]]:
    """Each top's softmax over depth and "not here", plus each cell's softmax over zones."""
    import jax.nn as nn
    import jax.numpy as jnp

    inputs, target, sure, zones, inside = batch
    tops = target.shape[2]
    logits = unet.forward(weights, inputs, jnp)
    odds = jnp.where(inside[..., None], logits[..., :tops], -30.0)
    depth_loss = (nn.softplus(nn.logsumexp(odds, axis=1)) - (target * odds).sum(axis=1)) * sure
    zone_loss = -jnp.log((nn.softmax(logits[..., tops:]) * zones).sum(axis=2) + 1e-6)
    return depth_loss.mean() + (zone_loss * inside).mean(), {}
