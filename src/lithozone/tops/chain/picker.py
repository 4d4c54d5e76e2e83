"""The default top picker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.learning.model_file import StoredModel
from lithozone.model import Array, Field, Finding, MissingData, Well
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread
from lithozone.spatial.neighbours import far_from_all
from lithozone.spatial.projection import on_map
from lithozone.tops.base import Picker
from lithozone.tops.picks import Known, Pick, known_tops, pick_table, wells_to_pick

from . import fusion, storage
from .features import PER_PROCESS, WellFeatures, gather_features
from .framework import build_framework
from .solution import Evidence, Solution, Supporter, solve_well
from .states import IMPOSSIBLE, IN_LOG
from .training.pipeline import train

MOST_SUPPORTERS = 6  # wells listed behind each pick


@dataclass(kw_only=True, eq=False)
class TopPicker(Picker):
    """Pick tops by fusing structure, correlation, a network and zone thickness along an ordered chain.

    A saved model holds the interpreted wells' names, picks and positions, and their logs near the picks.

    Parameters
    ----------
    curves
        The curves to learn from. By default GR, deep resistivity, neutron, density, sonic and PE, as far as present.
    cell_size
        The vertical resolution in metres. By default it follows the zones' thickness and the logs' sampling.
    networks
        How many networks to train. Each leaves out a different share of the wells.
    steps
        Training steps for each network; by default more for more wells. With 0 there is no network.
    random_state
        The same seed gives the same picks.

    Attributes
    ----------
    order_
        The tops, shallowest first.
    """

    method: ClassVar[str] = "chain"

    curves: Sequence[str] | None = None
    cell_size: Annotated[float, Limits(ge=0.03, le=50)] | None = None
    networks: Annotated[int, Limits(ge=2, le=20)] = 3
    steps: Annotated[int, Limits(ge=0)] | None = None
    random_state: Annotated[int, Limits(ge=0)] = 0

    def _fit(self, field: Field) -> None:
        field = field.without_picks()
        framework = build_framework(field, self.curves, self.cell_size)
        self.model_ = train(field, framework, self.networks, self.steps, self.random_state)

    @property
    def order_(self) -> tuple[str, ...]:
        return tuple(top for node in self.model_.framework.nodes for top in node)

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the tops of the named wells or, by default, of every well that lacks any. Given tops are kept."""
        self.check_fitted()
        chosen, known = wells_to_pick(field, self.order_, wells), known_tops(field)
        items = [(well, known.get(well.name, {})) for well in chosen]
        solved = spread(partial(self._weigh_and_pick, field.crs), items, "Picking", PER_PROCESS)
        return self.tabulate(field, chosen, list(solved))

    def tabulate(self, field: Field, chosen: Sequence[Well], solved: Sequence[list[Pick]]) -> pd.DataFrame:
        """Return some wells' picks as the table that ``predict`` gives."""
        logged = [picks for well, picks in zip(chosen, solved, strict=True) if well.has_log]
        if logged and all(any(pick.status == "no_data" for pick in picks) for picks in logged):
            curves = ", ".join(self.model_.framework.curves)
            raise MissingData(f"no well to pick has any of the curves learned from ({curves}); set curves to others")
        return pick_table(field, self.order_, chosen, (pick for picks in solved for pick in picks))

    def features(self, well: Well) -> WellFeatures | None:
        """Return the evidence on a well on the model's map, before it is weighed; None if it has none of the curves."""
        framework = self.model_.framework
        if (grid := framework.grid(well)) is None:
            return None
        return gather_features(framework.references, self.model_.similarity, grid, framework.family(well.name))

    def weigh(self, well: Well, crs: str | None = None) -> Evidence:
        """Gather and weigh the evidence on a well, whose position is in ``crs``. Its family's tops take no part."""
        self.check_fitted()
        model = self.model_
        references = model.framework.references
        (projected,) = on_map([well], crs, model.framework.crs)
        remote = far_from_all(projected, references.centres, references.spacing)
        if (features := self.features(projected)) is None:
            return Evidence(well)
        evidence = model.networks.with_scores(features, well.name)
        states, links = fusion.hypotheses(model.weights, evidence)
        states[:, features.out_of_log, IN_LOG] = IMPOSSIBLE
        slice_scores = model.sharpness * features.slice_match
        supporters = self._supporters(features)
        return Evidence(well, features.grid, states, features.pairs, links, slice_scores, supporters, remote)

    def solve(self, evidence: Evidence, known: Known) -> Solution:
        """Pick a weighed well around known tops (measured depth in metres, None for absent), in milliseconds."""
        return solve_well(self.model_.framework, evidence, known, self.model_.tail)

    def pick(self, evidence: Evidence, known: Known) -> list[Pick]:
        """Return the picks of ``solve``, with a finding if the well, or part of it, cannot be picked."""
        well, grid = evidence.well, evidence.grid
        if grid is None and well.has_log:
            curves = ", ".join(self.model_.framework.curves)
            message = f"not picked: it has none of {curves}; name an alias in lithozone.toml"
            notify(Finding("no shared curves", message, "error", well.name))
        elif grid is not None and grid.turned_at is not None:
            message = f"the hole turns horizontal or climbs at {grid.turned_at:.0f} m MD; picking stops there"
            notify(Finding("horizontal hole", message, well=well.name))
        if evidence.remote:
            notify(evidence.remote)
        return self.solve(evidence, known).picks

    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return storage.pack(self.model_)

    def _restore(self, stored: StoredModel) -> None:
        self.model_ = storage.unpack(stored)

    def _weigh_and_pick(self, crs: str | None, item: tuple[Well, Known]) -> list[Pick]:
        well, known = item
        return self.pick(self.weigh(well, crs), known)

    def _supporters(self, features: WellFeatures) -> dict[str, list[Supporter]]:
        framework = self.model_.framework
        supporters: dict[str, list[Supporter]] = {}
        for number, (node, shares) in enumerate(zip(framework.nodes, features.support, strict=True)):
            best = np.argsort(-shares)[:MOST_SUPPORTERS]
            wells = [
                Supporter(framework.wells[row], float(framework.references.md[row, number]), float(share))
                for row, share in zip(features.neighbours[best], shares[best], strict=True)
                if share > 0
            ]
            supporters |= dict.fromkeys(node, wells)
        return supporters
