"""The trained networks, and which of them may speak on a well and on a top."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lithozone.model import Array

from .evidence.network import network_scores
from .features import WellFeatures
from .framework import Framework
from .fusion import FusionInput

FEWEST_PICKS = 3  # of a top that is still being picked, which a network must have seen to have a say on it


@dataclass(frozen=True, eq=False)
class Networks:
    """Each network's weights and, for each training well, the network that it was ``unseen_by``."""

    weights: Sequence[Mapping[str, Array]]
    unseen_by: Mapping[str, int]
    framework: Framework

    def with_scores(self, features: WellFeatures, well: str) -> FusionInput:
        """Add to a well's features the scores of the networks that were trained without it."""
        blind = [self.unseen_by[well]] if well in self.unseen_by else list(range(len(self.weights)))
        own = network_scores([self.weights[number] for number in blind], features)
        own[self._untaught[blind].any(axis=0)] = 0
        scores = np.concatenate([features.scores, own], axis=2, dtype=np.float16)
        return FusionInput(scores, features.context, features.pairs, features.links)

    @cached_property
    def _untaught(self) -> Array:
        """``(networks, tops)``."""
        references = self.framework.references
        fold = np.array([self.unseen_by.get(name, -1) for name in self.framework.wells])
        seen = (fold != np.arange(len(self.weights))[:, None]) & (fold >= 0)
        picks_seen = seen.astype(int) @ references.in_log
        # A top that most logs do not reach is rare without being new, and the networks have learned just that.
        not_there = np.isnan(references.depth) & ~references.unknown
        being_picked = references.unknown.sum(axis=0) > not_there.sum(axis=0)
        return np.asarray((picks_seen < FEWEST_PICKS) & being_picked)
