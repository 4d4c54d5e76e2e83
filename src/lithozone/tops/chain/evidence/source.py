"""What a source of evidence is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array
from lithozone.tops.chain.references import References
from lithozone.tops.chain.states import state_count

if TYPE_CHECKING:
    from .bed_edges import EdgeMatch
    from .correlation import NeighbourTies
    from .presence import PresenceOdds
    from .structure import ExpectedDepths


@dataclass(frozen=True, eq=False)
class Comparison:
    """One well beside its interpreted neighbours: the work that several sources share, done once.

    ``neighbours`` are rows of ``references``, nearest first, and ``distance`` is in metres.
    """

    grid: WellGrid
    references: References
    neighbours: Array
    distance: Array
    expected: "ExpectedDepths"
    ties: "NeighbourTies"
    edges: "EdgeMatch"
    presence: "PresenceOdds"

    def zeros(self) -> Array:
        """Return a score of zero for each top and state, for a source to fill in."""
        return np.zeros((self.references.tops, state_count(len(self.grid))), dtype=np.float32)


@dataclass(frozen=True)
class EvidenceSource:
    """A source of evidence on where each top is.

    Attributes
    ----------
    weights
        The name of each of its scores, with the weight that it has until the field's own wells give another.
        Models store weights under these names, so a name must never be reused for another meaning.
    score
        Returns each score as ``(tops, states)``. Higher is likelier, and only differences between states matter.
    """

    weights: Mapping[str, float]
    score: Callable[[Comparison], Mapping[str, Array]]
