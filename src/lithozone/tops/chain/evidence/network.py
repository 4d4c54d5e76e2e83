"""The network's evidence: what each top, and each zone, looks like on the logs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import softmax

from lithozone.correlation.similarity import VIEWS, channels
from lithozone.learning.nets import unet
from lithozone.model import Array
from lithozone.tops.chain.states import IN_LOG, PRESENT

if TYPE_CHECKING:
    from lithozone.tops.chain.features import WellFeatures

WEIGHTS = {"network": 0.45, "broad_network": 0.08, "zone_order": 0.3}
HINTS = 2  # inputs for each top, from correlation
PLACE = 3  # inputs for easting, northing and level
LEAST_LOG_ODDS = -6  # against a top's best cell; a network that is surer than this is not believed
LEAST_PROBABILITY = 0.02  # that a cell lies above a top, or below it
MISORDER = 10  # the log-odds of misplaced cells that cost a top about one unit of score


@dataclass(frozen=True)
class InputLayout:
    """Where each kind of input lies among a network's channels.

    In order: the ``VIEWS`` of each curve, a mask of each curve's gaps, a mask of the log, the place, and the hints.
    """

    curves: int
    tops: int

    @property
    def measured(self) -> slice:
        return slice(0, self.curves)

    @property
    def curve_masks(self) -> slice:
        return slice(VIEWS * self.curves, self.log_mask)

    @property
    def log_mask(self) -> int:
        return (VIEWS + 1) * self.curves

    @property
    def place(self) -> slice:
        return slice(self.log_mask + 1, self.log_mask + 1 + PLACE)

    @property
    def hints(self) -> slice:
        return slice(self.place.stop, self.width)

    @property
    def width(self) -> int:
        return self.place.stop + HINTS * self.tops


def network_inputs(features: "WellFeatures") -> Array:
    """Return ``(cells, channels)``, as ``InputLayout`` has them.

    Structure is no hint: a network that leant on it would carry a wrong datum into the evidence of the logs.
    """
    logs = features.grid.logs
    correlated = features.support.any(axis=1, keepdims=True)
    broad_hint = 2 * np.exp(features.score("broad_votes")[:, IN_LOG]) * correlated
    sharp_hint = 2 * np.exp(features.score("any_well")[:, IN_LOG] / 2) * correlated
    views = np.nan_to_num(channels(logs))
    parts = [views, np.isfinite(logs), np.ones_like(logs[:1]), features.place.T, broad_hint, sharp_hint]
    return np.ascontiguousarray(np.concatenate(parts, dtype=np.float32).T)


def network_scores(networks: Sequence[Mapping[str, Array]], features: "WellFeatures") -> Array:
    """Return ``(tops, states, WEIGHTS)`` from the mean of some networks; zeros without any."""
    tops, states = features.scores.shape[:2]
    if not networks:
        return np.zeros((tops, states, len(WEIGHTS)), dtype=np.float32)
    logits = unet.forward(unet.side_by_side(networks), network_inputs(features)[None]).mean(axis=0).T
    top_logits, zone_logits = logits[:tops], logits[tops:]

    # A top's logits are log-odds against "not here", so the states that are not in the log stand at zero.
    odds = np.zeros((tops, states), dtype=np.float32)
    odds[:, IN_LOG] = top_logits
    odds -= odds.max(axis=1, keepdims=True)
    zone_order = np.zeros_like(odds)
    zone_order[:, PRESENT] = _zone_order(zone_logits)
    return np.stack([np.logaddexp(odds, LEAST_LOG_ODDS), -np.log1p(-odds / 2), zone_order], axis=2)


def _zone_order(zone_logits: Array) -> Array:
    """Score each depth by how well a top there parts the cells that look shallower than it from the deeper ones."""
    shallower = np.cumsum(softmax(zone_logits, axis=0), axis=0)[:-1]
    shallower = np.clip(shallower, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    at_boundaries = np.pad(np.cumsum(np.log(shallower / (1 - shallower)), axis=1), ((0, 0), (1, 0)))
    at_centres = (at_boundaries[:, :-1] + at_boundaries[:, 1:]) / 2
    log_odds = np.column_stack([at_boundaries[:, 0], at_centres, at_boundaries[:, -1]])
    return np.asarray(-np.log1p((log_odds.max(axis=1, keepdims=True) - log_odds) / MISORDER))
