"""The network's evidence: what each top, and each zone, looks like on the logs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import log_softmax, logsumexp

from lithozone.learning import unet
from lithozone.model import Array
from lithozone.runtime.monitor import track

from . import clues as clue
from .clues import Clues
from .similarity import VIEWS, channels

SCORES = ("network", "broad_network", "zone_order", "zone_below")
P = dict(width=32, levels=5, crop=256, batch=8, rate=4e-3, votes=1, drop=0.3, decay=0.05, zone=1.0, noise=0.15)
_HINTS = [clue.SCORES.index("side"), clue.SCORES.index("broad_votes")]


@dataclass(frozen=True, eq=False)
class Lesson:
    """One interpreted well to learn from: its clues, and each pick's cell (NaN where it has none)."""

    clues: Clues
    cell: Array
    absent: Array


def network_inputs(clues: Clues) -> Array:
    """Return ``(cells, inputs)``: the curves' views, where each is measured, and hints of where each top lies."""
    views = channels(clues.column.logs)
    side, votes = clues.scores[:, 1:-2][..., _HINTS].astype(np.float32).transpose(2, 0, 1)
    votes = np.exp(votes) * (clues.support.any(axis=1)[:, None] * 2 * P["votes"])
    parts = [np.nan_to_num(views), np.isfinite(clues.column.logs), np.ones_like(views[:1]), side, votes]
    return np.concatenate(parts, dtype=np.float32).T


def network_scores(networks: Sequence[Mapping[str, Array]], clues: Clues) -> Array:
    """Return ``(tops, states + 1, SCORES)`` from the mean of some networks; zeros without any."""
    tops, states = clues.scores.shape[:2]
    scores = np.zeros((tops, states, len(SCORES)), dtype=np.float32)
    if not networks:
        return scores
    inputs = network_inputs(clues)[None]
    logits = np.mean([unet.forward(weights, inputs)[0] for weights in networks], axis=0).T
    # The logits are odds against "not here", which therefore stands at zero.
    odds = np.pad(logits[:tops], ((0, 0), (1, 2)))
    odds -= odds.max(axis=1, keepdims=True)
    scores[..., 0], scores[..., 1] = np.logaddexp(odds, -6), -np.log1p(-odds / 2)

    zones = np.exp(log_softmax(logits[tops:], axis=0))
    shallower = np.clip(np.cumsum(zones, axis=0)[:-1], 0.02, 0.98)
    split = np.pad(np.cumsum(np.log(shallower / (1 - shallower)), axis=1), ((0, 0), (1, 0)))
    split = np.column_stack([split[:, 0], (split[:, :-1] + split[:, 1:]) / 2, split[:, -1]])
    scores[:, :-1, 2] = -np.log1p((split.max(axis=1, keepdims=True) - split) / 10)
    running = np.cumsum(np.pad(zones[1:], ((0, 0), (1, 6)), mode="edge"), axis=1)
    scores[:, 1:-2, 3] = np.log((running[:, 6:-1] - running[:, :-7]) / 6 + 0.02)
    return scores


def train_networks(
    lessons: Sequence[Lesson], groups: Sequence[Sequence[int]], steps: int, rng: np.random.Generator
) -> list[dict[str, Array]]:
    """Train one network on each group of lessons."""
    from lithozone.learning.training import Trainer, one_cycle

    tops = len(lessons[0].cell)
    inputs = [network_inputs(lesson.clues).astype(np.float16) for lesson in lessons]
    zones = _zone_choices(np.array([lesson.cell for lesson in lessons]), np.array([one.absent for one in lessons]))
    trainer, networks = Trainer(_loss, weight_decay=P["decay"]), []
    for number, group in enumerate(groups, 1):
        weights = unet.initial_weights(inputs[0].shape[1], 2 * tops + 1, P["width"], P["levels"], rng)
        weights["head_bias"][:tops] = -4.0
        batches = _batches([(inputs[well], lessons[well].cell, zones[well]) for well in group], steps, rng)
        shown = track(batches, f"Training network {number} of {len(groups)}", steps)
        state, _ = trainer.advance(trainer.start(weights), shown, one_cycle(P["rate"], steps))
        networks.append(trainer.weights(state))
    return networks


def _zone_choices(cells: Array, absent: Array) -> list[Array]:
    """Return for each well, by how many of its picks lie above a cell, the weight of each zone as that cell's label.

    Zone 0 is above the first top. A missing pick leaves the label open among the zones that it may hide.
    """
    picked = np.isfinite(cells)
    there = np.append(1.0, (picked.sum(axis=0) + 0.5) / ((picked | absent).sum(axis=0) + 1))
    choices = []
    for well in picked:
        bounds = [0, *(np.flatnonzero(well) + 1), len(there)]
        weight = np.zeros((len(bounds) - 1, len(there)), dtype=np.float32)
        for row, first, last in zip(weight, bounds, bounds[1:], strict=False):
            row[first:last], row[first] = 0.02, 1.0
        hidden = there[: bounds[1]][::-1]  # above the first pick, the zone is the nearest that is usually there
        weight[0, : bounds[1]] = (hidden * np.cumprod(np.append(1, 1.05 - hidden[:-1])))[::-1]
        choices.append(weight)
    return choices


def _batches(wells: Sequence[tuple[Array, Array, Array]], steps: int, rng: np.random.Generator) -> Iterator[Any]:
    for _ in range(steps):
        crops = [_crop(*wells[well], rng) for well in rng.integers(len(wells), size=P["batch"])]
        yield tuple(np.stack(part) for part in zip(*crops, strict=True))


def _crop(inputs: Array, cell: Array, zones: Array, rng: np.random.Generator) -> tuple[Array, ...]:
    """Cut a stretched and jittered piece of a well, with its targets."""
    CROP = P["crop"]
    tops, length = len(cell), len(inputs)
    curves = (inputs.shape[1] - 2 * tops - 1) // (VIEWS + 1)
    picks = cell[np.isfinite(cell)]
    stretch = np.exp(rng.normal(0, 0.12))
    anchor = np.clip(rng.choice(picks), 0, length) if rng.random() < 0.7 else rng.uniform(0, length)
    slack = max(CROP * stretch - length, 0) + CROP / 8
    start = np.clip(anchor - rng.uniform(0.1, 0.9) * CROP * stretch, -slack, length + slack - CROP * stretch)
    at = start + stretch * np.arange(CROP)
    inside = (at > -0.5) & (at < length - 0.5)
    upper = np.clip(at.astype(int), 0, length - 2)
    share = np.clip(at - upper, 0, 1).astype(np.float32)[:, None]
    piece = (inputs[upper] * (1 - share) + inputs[upper + 1] * share) * inside[:, None]

    logs = piece[:, : (VIEWS + 1) * curves].reshape(CROP, VIEWS + 1, curves)
    logs[:, :VIEWS] *= np.exp(rng.normal(0, P["noise"], curves)).astype(np.float32)
    logs[:, 0] += rng.normal(0, P["noise"], curves).astype(np.float32) * logs[:, VIEWS]
    logs *= rng.random(curves) > 0.1
    piece[:, : (VIEWS + 1) * curves] = logs.reshape(CROP, -1)
    piece[:, -2 * tops :] *= np.repeat(rng.random(2) > P["drop"], tops)

    target = np.nan_to_num(np.exp(-0.5 * (at[:, None] - cell) ** 2 / 0.8**2)) * inside[:, None]
    target /= np.maximum(target.sum(axis=0), 1.0)
    # An unpicked top is probably not here, but the interpreter may just have left it out.
    sure = np.where(np.isfinite(cell), 1.0, 0.3)
    return piece, target.astype(np.float32), sure.astype(np.float32), zones[np.searchsorted(picks, at)], inside


def _loss(weights: Any, batch: Any) -> tuple[Any, dict[str, Any]]:
    import jax.nn as nn
    import jax.numpy as jnp

    inputs, target, sure, zones, inside = batch
    tops = target.shape[2]
    logits = unet.forward(weights, inputs, jnp)
    odds = jnp.where(inside[..., None], logits[..., :tops], -30.0)
    depth_loss = (nn.softplus(nn.logsumexp(odds, axis=1)) - (target * odds).sum(axis=1)) * sure
    zone_loss = -jnp.log((nn.softmax(logits[..., tops:]) * zones).sum(axis=2) + 1e-6)
    return depth_loss.mean() + P["zone"] * (zone_loss * inside).mean(), {}
