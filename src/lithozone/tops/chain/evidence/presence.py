"""Whether each top is in the log at all: how often the neighbours lack it, and how near the log's ends it would be."""

from typing import NamedTuple

import numpy as np

from lithozone.model import Array
from lithozone.tops.chain.references import References
from lithozone.tops.chain.states import ABSENT, BEYOND_LOG, IN_LOG, NOT_IN_LOG

from .source import Comparison, EvidenceSource

WEIGHTS = {
    "log_end": -1.5,
    "marked": 1.1,
    "outside": -1.6,
    "outside_unpicked": 1.0,
    "absent": -0.5,
    "absent_nearby": 0.9,
    "absent_unpicked": 0.3,
}
END_CELLS = 4  # at each end of the log, which count against a top
CLEAREST = 6  # the score of a top that all the neighbours mark with the same edge
PRIOR_LACKING, PRIOR_HAVING = 0.05, 0.25  # imagined neighbours that lack a top, and that have it
LEAST_UNPICKED = -1  # log-odds; even where all the neighbours reach a top, this log may be shorter


class PresenceOdds(NamedTuple):
    """Each top's log-odds among the neighbours, against being picked.

    ``absent`` counts the wells where it is missing from the section, and ``unpicked`` also those where it lies
    beyond the first or last pick.
    """

    absent: Array
    unpicked: Array


def presence_odds(references: References, neighbours: Array, trust: Array) -> PresenceOdds:
    """Count the neighbours by their trust.

    One in which nobody has looked for a top is taken to be like those in which somebody has.
    """
    effective_wells = trust.sum() ** 2 / max(trust @ trust, 1e-300)
    weight = trust[:, None] * ~references.unknown[neighbours]
    weight *= effective_wells / np.maximum(weight.sum(axis=0), 1e-300)
    picked = np.isfinite(references.depth[neighbours])
    having = (weight * picked).sum(axis=0) + PRIOR_HAVING
    absent = (weight * references.absent[neighbours]).sum(axis=0) + PRIOR_LACKING
    unpicked = (weight * ~picked).sum(axis=0) + PRIOR_LACKING
    return PresenceOdds(np.log(absent / having), np.log(unpicked / having))


def _score(comparison: Comparison) -> dict[str, Array]:
    odds = comparison.presence
    scores = {name: comparison.zeros() for name in WEIGHTS}
    # A top shows only with log on both sides of it, and the evidence for one beyond an end piles up against that end.
    cells = np.arange(len(comparison.grid))
    from_end = np.minimum(cells, cells[::-1])
    scores["log_end"][:, IN_LOG] = np.maximum(1 - from_end / END_CELLS, 0)
    # A clear top would show if it were in the log, so it needs a good match to be placed there.
    scores["marked"][:, NOT_IN_LOG] = CLEAREST * comparison.edges.clarity[:, None] ** 2
    scores["outside"][:, BEYOND_LOG] = 1
    scores["outside_unpicked"][:, BEYOND_LOG] = np.maximum(odds.unpicked, LEAST_UNPICKED)[:, None]
    scores["absent"][:, ABSENT] = 1
    scores["absent_nearby"][:, ABSENT] = odds.absent
    scores["absent_unpicked"][:, ABSENT] = odds.unpicked
    return scores


SOURCE = EvidenceSource(WEIGHTS, _score)
