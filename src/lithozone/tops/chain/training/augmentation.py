"""Pieces of the interpreted wells, stretched, blended and jittered, for the networks to train on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from lithozone.correlation.similarity import VIEWS
from lithozone.model import Array
from lithozone.tops.chain.evidence.network import PLACE, InputLayout

from .network_labels import LabelledInputs

CROP = 256  # cells
BATCH = 8  # crops
KNOT = 16  # cells between the points at which the stretch and the blend change

# Amounts marked * are multiplied by the augmentation's strength.
FULL_STRENGTH_WELLS, LEAST_STRENGTH = 60, 0.6  # more wells than this bring their own variety
CROP_STRETCH = 0.12  # the deviation of the logarithm of a crop's thickness,
KNOT_STRETCH = 0.2  # * and of each knot's about it
BLENDED = 0.6  # * twice: the share of crops that another well is blended into
BLEND_MEAN, BLEND_DEVIATION = 0.3, 1.0  # of the other well's share at each knot, which is then clipped to 0..1
ON_A_PICK = 0.7  # the share of crops that are laid over a pick
OVERHANG = 1 / 8  # of a crop, which may lie beyond the log
TOOL_DEVIATION = 0.15  # * of a curve's log-gain and offset
PLACE_DEVIATION = 0.15
CURVE_DROPOUT = 0.1
HINT_DROPOUT, MOST_HINT_DROPOUT = 0.3, 0.8  # *
FEW_WELLS_HINT_DROPOUT = 1.3  # divided by the number of wells: hints from few neighbours would just be echoed

#: Turns values at the knots into values at each cell of a crop, by linear interpolation.
_INTERPOLATION = np.maximum(1 - np.abs(np.arange(CROP) / KNOT - np.arange(CROP // KNOT + 1)[:, None]), 0)


class Batch(NamedTuple):
    """Crops, with the well's own fractional cell ``at`` each of theirs, and whether that is ``inside`` its log.

    The rest are the labels of ``LabelledInputs``, with ``zones`` given for each cell.
    """

    inputs: Array
    at: Array
    inside: Array
    cell: Array
    top_weight: Array
    zones: Array


def batches(wells: Sequence[LabelledInputs], layout: InputLayout, rng: np.random.Generator) -> Iterator[Batch]:
    """Yield batches without end."""
    strength = float(np.clip((FULL_STRENGTH_WELLS / len(wells)) ** 0.4, LEAST_STRENGTH, 1))
    hint_dropout = min(HINT_DROPOUT * strength + FEW_WELLS_HINT_DROPOUT / len(wells), MOST_HINT_DROPOUT)
    cells = np.array([well.cell for well in wells])
    lengths = np.array([len(well.inputs) for well in wells])
    top_weights = np.array([well.top_weight for well in wells])
    while True:
        chosen, partners = rng.integers(len(wells), size=(2, BATCH))
        at = _lay_on_wells(_stretched_offsets(strength, rng), cells[chosen], lengths[chosen], rng)
        inside = (at > -0.5) & (at < lengths[chosen, None] - 0.5)
        blend = rng.normal(BLEND_MEAN, BLEND_DEVIATION, (BATCH, len(_INTERPOLATION))) @ _INTERPOLATION
        blend = np.clip(blend, 0, 1) * inside

        inputs = np.zeros((BATCH, CROP, layout.width), dtype=np.float32)
        zones = []
        for crop in range(BATCH):
            well, partner = wells[chosen[crop]], wells[partners[crop]]
            _blend_in(inputs[crop], well.inputs, at[crop], np.ones(CROP))
            shared = np.isfinite(well.cell + partner.cell)
            if shared.any() and rng.random() < BLENDED * strength**2:
                shift = np.interp(at[crop], well.cell[shared], (partner.cell - well.cell)[shared])
                _blend_in(inputs[crop], partner.inputs, at[crop] + shift, blend[crop])  # its same beds
            picks_above = np.searchsorted(well.cell[np.isfinite(well.cell)], at[crop])
            zones.append(well.zones[picks_above])
        _jitter(inputs, layout, strength, hint_dropout, rng)
        yield Batch(inputs, at.astype(np.float32), inside, cells[chosen], top_weights[chosen], np.stack(zones))


def _stretched_offsets(strength: float, rng: np.random.Generator) -> Array:
    """Return how far down a well each cell of each crop lies from the crop's start, with beds unevenly thickened."""
    overall = rng.normal(0, CROP_STRETCH, (BATCH, 1))
    at_knots = rng.normal(overall, KNOT_STRETCH * strength, (BATCH, len(_INTERPOLATION)))
    return np.cumsum(np.exp(at_knots @ _INTERPOLATION), axis=1)


def _lay_on_wells(offsets: Array, cells: Array, lengths: Array, rng: np.random.Generator) -> Array:
    """Return the fractional cells of each crop's well that it covers, most often around a pick."""
    random_top = (rng.random(cells.shape) * np.isfinite(cells)).argmax(axis=1)
    pick = np.clip(cells[np.arange(BATCH), random_top], 0, lengths)
    on_a_pick = rng.random(BATCH) < ON_A_PICK
    anchor = np.where(on_a_pick, pick, rng.random(BATCH) * lengths)

    covered = offsets[:, -1]
    overhang = np.maximum(covered - lengths, 0) + OVERHANG * CROP
    start = anchor - rng.uniform(0.1, 0.9, BATCH) * covered
    start = np.clip(start, -overhang, lengths + overhang - covered)
    return np.asarray(start[:, None] + offsets)


@njit(cache=True, nogil=True, fastmath=True)
def _blend_in(crop: Array, inputs: Array, at: Array, share: Array) -> None:
    """Move a crop by ``share`` toward a well's inputs at fractional cells, as far as its log goes."""
    for cell in range(len(crop)):
        if -0.5 < at[cell] < len(inputs) - 0.5:
            upper = min(int(at[cell]), len(inputs) - 2)
            fraction = np.float32(min(max(at[cell] - upper, 0), 1))
            part = np.float32(share[cell])
            row, above, below = crop[cell], inputs[upper], inputs[upper + 1]
            for channel in range(len(row)):
                row[channel] += part * (above[channel] + fraction * (below[channel] - above[channel]) - row[channel])


def _jitter(inputs: Array, layout: InputLayout, strength: float, hint_dropout: float, rng: np.random.Generator) -> None:
    """Vary the tools' gain and offset and the well's place, and withhold curves and hints, in place."""
    per_curve = (BATCH, 1, layout.curves)
    log_gain, offset = rng.normal(0, TOOL_DEVIATION * strength, (2, *per_curve)).astype(np.float32)
    moved = rng.normal(0, PLACE_DEVIATION, (BATCH, 1, PLACE)).astype(np.float32)
    curve_kept = rng.random(per_curve) > CURVE_DROPOUT
    hints_kept = rng.random((BATCH, 1, 1)) > hint_dropout

    inputs[..., layout.measured] += offset * inputs[..., layout.curve_masks]
    inputs[..., layout.place] += moved * inputs[..., [layout.log_mask]]
    factors = np.ones((BATCH, 1, layout.width), dtype=np.float32)
    factors[..., : layout.curve_masks.start] = np.tile(np.exp(log_gain) * curve_kept, VIEWS)
    factors[..., layout.curve_masks] = curve_kept
    factors[..., layout.hints] = hints_kept
    inputs *= factors
