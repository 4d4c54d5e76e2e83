"""Pieces of the interpreted wells, stretched, blended and jittered, for the networks to train on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from lithozone.correlation.similarity import VIEWS
from lithozone.model import Array

from .evidence.network import HINTS, network_inputs
from .training_set import TrainingWell

CROP, BATCH = 256, 8
KNOT = 16  # cells between the points at which the stretch and the blend change


class Example(NamedTuple):
    """A lesson as a network takes it.

    ``sure`` weighs each top's label. ``zones`` weighs each zone as a cell's label, by how many picks lie above it.
    """

    inputs: Array
    cell: Array
    sure: Array
    zones: Array


class Batch(NamedTuple):
    """Crops, with the well's own fractional cell ``at`` each of theirs, and whether that is ``inside`` its log."""

    inputs: Array
    at: Array
    inside: Array
    cell: Array
    sure: Array
    zones: Array


def examples(lessons: Sequence[TrainingWell]) -> list[Example]:
    """Zone 0 is above the first top. A missing pick leaves the label open among the zones that it may hide."""
    picked, absent = np.isfinite([one.cell for one in lessons]), np.array([one.absent for one in lessons])
    there = np.append(1.0, (picked.sum(axis=0) + 0.5) / ((picked | absent).sum(axis=0) + 1))
    made = []
    for lesson, well in zip(lessons, picked, strict=True):
        bounds = [0, *(np.flatnonzero(well) + 1), len(there)]
        weight = np.zeros((len(bounds) - 1, len(there)), dtype=np.float32)
        for row, first, last in zip(weight, bounds, bounds[1:], strict=False):
            row[first:last], row[first] = 0.02, 1.0
        hidden = there[: bounds[1]][::-1]  # above the first pick, the zone is the nearest that is usually there
        weight[0, : bounds[1]] = (hidden * np.cumprod(np.append(1, 1.05 - hidden[:-1])))[::-1]
        # A top beyond the first or last pick is probably not here, but the interpreter may just have left it out.
        sure = np.where(well | lesson.absent, 1.0, 0.3).astype(np.float32)
        made.append(Example(network_inputs(lesson.clues), lesson.cell.astype(np.float32), sure, weight))
    return made


def batches(wells: Sequence[Example], rng: np.random.Generator) -> Iterator[Batch]:
    """Yield batches without end."""
    vigour = float(np.clip((60 / len(wells)) ** 0.4, 0.6, 1))  # many wells bring their own variety
    unaided = min(0.3 * vigour + 1.3 / len(wells), 0.8)  # hints from few neighbours would just be echoed
    cells, lengths = np.array([well.cell for well in wells]), np.array([len(well.inputs) for well in wells])
    sure = np.array([well.sure for well in wells])
    tents = np.maximum(1 - np.abs(np.arange(CROP) / KNOT - np.arange(CROP // KNOT + 1)[:, None]), 0)
    while True:
        chosen, others = rng.integers(len(wells), size=(2, BATCH))
        stretch = rng.normal(rng.normal(0, 0.12, (BATCH, 1)), 0.2 * vigour, (BATCH, len(tents))) @ tents
        at = _placed(np.cumsum(np.exp(stretch), axis=1), cells[chosen], lengths[chosen], rng)
        inside = (at > -0.5) & (at < lengths[chosen, None] - 0.5)
        blend = np.clip(rng.normal(0.3, 1.0, (BATCH, len(tents))) @ tents, 0, 1) * inside
        inputs, zones = np.zeros((BATCH, CROP, wells[0].inputs.shape[1]), dtype=np.float32), []
        for crop, (one, another) in enumerate(zip(chosen, others, strict=True)):
            well, other = wells[one], wells[another]
            _blend_in(inputs[crop], well.inputs, at[crop], np.ones(CROP))
            shared = np.isfinite(well.cell + other.cell)
            if shared.any() and rng.random() < 0.6 * vigour**2:  # in places, the other well's same beds
                tied = at[crop] + np.interp(at[crop], well.cell[shared], (other.cell - well.cell)[shared])
                _blend_in(inputs[crop], other.inputs, tied, blend[crop])
            zones.append(well.zones[np.searchsorted(well.cell[np.isfinite(well.cell)], at[crop])])
        _jitter(inputs, cells.shape[1], vigour, unaided, rng)
        yield Batch(inputs, at.astype(np.float32), inside, cells[chosen], sure[chosen], np.stack(zones))


def _placed(offsets: Array, cells: Array, lengths: Array, rng: np.random.Generator) -> Array:
    """Lay each crop's offsets on its well, most often around a pick."""
    count, reach = len(cells), offsets[:, -1]
    pick = cells[np.arange(count), (rng.random(cells.shape) * np.isfinite(cells)).argmax(axis=1)]
    anchor = np.where(rng.random(count) < 0.7, np.clip(pick, 0, lengths), rng.random(count) * lengths)
    slack = np.maximum(reach - lengths, 0) + offsets.shape[1] / 8
    start = np.clip(anchor - rng.uniform(0.1, 0.9, count) * reach, -slack, lengths + slack - reach)
    return np.asarray(start[:, None] + offsets)


@njit(cache=True, nogil=True, fastmath=True)
def _blend_in(crop: Array, inputs: Array, at: Array, share: Array) -> None:
    """Move a crop by ``share`` toward a well's inputs at fractional cells, as far as its log goes."""
    for cell in range(len(crop)):
        if -0.5 < at[cell] < len(inputs) - 0.5:
            upper = min(int(at[cell]), len(inputs) - 2)
            down, part = np.float32(min(max(at[cell] - upper, 0), 1)), np.float32(share[cell])
            row, above, below = crop[cell], inputs[upper], inputs[upper + 1]
            for channel in range(len(row)):
                row[channel] += part * (above[channel] + down * (below[channel] - above[channel]) - row[channel])


def _jitter(inputs: Array, tops: int, vigour: float, unaided: float, rng: np.random.Generator) -> None:
    """Vary the tools' gain and offset and the well's place, and withhold curves and hints, in place."""
    mask = inputs.shape[2] - HINTS * tops - 4
    curves, count = mask // (VIEWS + 1), len(inputs)
    gain, offset = rng.normal(0, 0.15 * vigour, (2, count, 1, curves)).astype(np.float32)
    inputs[..., :curves] += offset * inputs[..., mask - curves : mask]
    inputs[..., mask + 1 : mask + 4] += rng.normal(0, 0.15, (count, 1, 3)).astype(np.float32) * inputs[..., [mask]]
    kept, aided = rng.random((count, 1, curves)) > 0.1, rng.random((count, 1, 1)) > unaided
    hints = np.repeat(aided, HINTS * tops, axis=2)
    factors = [np.tile(np.exp(gain) * kept, VIEWS), kept, np.ones((count, 1, 4)), hints]
    inputs *= np.concatenate(factors, axis=2, dtype=np.float32)
