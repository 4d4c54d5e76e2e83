"""The network's evidence: what each top, and each zone, looks like on the logs."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import softmax

from lithozone.correlation.similarity import channels
from lithozone.learning.nets import unet
from lithozone.model import Array
from lithozone.tops.chain import features as clue
from lithozone.tops.chain.features import Clues

SCORES = ("network", "broad_network", "zone_order")
HINTS = 2  # inputs for each top, from correlation


def network_inputs(clues: Clues) -> Array:
    """Return ``(cells, inputs)``: each curve's views and mask, a mask of the log, the place, and each top's hints.

    Structure is no hint: a network that leant on it would carry a wrong datum into the evidence of the logs.
    """
    views = channels(clues.column.logs)
    broad, sharp = (
        clues.scores[:, 1:-2, clue.SCORES.index(name)].astype(np.float32) for name in ("broad_votes", "any_well")
    )
    correlated = clues.support.any(axis=1, keepdims=True)
    hints = [2 * np.exp(broad) * correlated, 2 * np.exp(sharp / 2) * correlated]
    parts = [np.nan_to_num(views), np.isfinite(clues.column.logs), np.ones_like(views[:1]), clues.place.T, *hints]
    return np.ascontiguousarray(np.concatenate(parts, dtype=np.float32).T)


def network_scores(networks: Sequence[Mapping[str, Array]], clues: Clues) -> Array:
    """Return ``(tops, states + 1, SCORES)`` from the mean of some networks; zeros without any."""
    tops, states = clues.scores.shape[:2]
    scores = np.zeros((tops, states, len(SCORES)), dtype=np.float32)
    if not networks:
        return scores
    inputs = network_inputs(clues)[None]
    logits = unet.forward(unet.side_by_side(networks), inputs).mean(axis=0).T
    # The logits are odds against "not here", which therefore stands at zero.
    odds = np.pad(logits[:tops], ((0, 0), (1, 2)))
    odds -= odds.max(axis=1, keepdims=True)
    scores[..., 0], scores[..., 1] = np.logaddexp(odds, -6), -np.log1p(-odds / 2)

    # A top should part the cells that look shallower than it from those that look deeper.
    shallower = np.clip(np.cumsum(softmax(logits[tops:], axis=0), axis=0)[:-1], 0.02, 0.98)
    split = np.pad(np.cumsum(np.log(shallower / (1 - shallower)), axis=1), ((0, 0), (1, 0)))
    split = np.column_stack([split[:, 0], (split[:, :-1] + split[:, 1:]) / 2, split[:, -1]])
    scores[:, :-1, 2] = -np.log1p((split.max(axis=1, keepdims=True) - split) / 10)
    return scores
