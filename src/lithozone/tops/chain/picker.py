"""The default top picker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.correlation.similarity import Similarity
from lithozone.learning.model_file import StoredModel, grouped, write_model
from lithozone.learning.splits import well_folds
from lithozone.model import Array, Field, Finding, InputError, Well
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread
from lithozone.tops.picks import Known, Pick, known_tops, pick_table, wells_to_pick

from . import fusion
from .calibration import Trial, fit_ranges, fit_weights
from .evidence.network import network_scores
from .features import PER_PROCESS, Clues, gather_clues
from .framework import Framework, build_framework
from .network_training import train_networks
from .references import References
from .solution import Evidence, Solution, solve_well
from .tied_samples import learn_similarity
from .training_set import TrainingWell, prepare_lessons


@dataclass(kw_only=True, eq=False)
class TopPicker:
    """Pick tops by fusing structure, correlation, a network and zone thickness along an ordered chain.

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

    def fit(self, field: Field) -> Self:
        """Learn from every well that has tops."""
        field, rng = field.without_picks(), np.random.default_rng(self.random_state)
        self.framework_ = build_framework(field, self.curves, self.cell_size)
        self.similarity_ = learn_similarity(self.framework_.references, rng)
        lessons = prepare_lessons(field, self.framework_, self.similarity_, rng)

        # Each well's evidence comes from networks and neighbours that have not seen it, as a new well's will.
        folds = well_folds(field, list({lesson.well for lesson in lessons}), self.networks, self.random_state)
        self.networks_: list[dict[str, Array]] = []
        self.unseen_by_: dict[str, int] = {}
        if len(folds) > 1 and self.steps != 0:
            self.unseen_by_ = {name: number for number, fold in enumerate(folds) for name in fold}
            fold_of = np.array([self.unseen_by_[lesson.well] for lesson in lessons])
            groups = [np.flatnonzero(fold_of != fold).tolist() for fold in range(len(folds))]
            steps = self.steps or int(np.clip(100 * len(self.unseen_by_) ** 0.5, 300, 4000))
            self.networks_ = train_networks(lessons, groups, steps, rng)
        self._calibrate(field, lessons[:1600] if len(folds) > 1 else [], rng)
        return self

    @property
    def order_(self) -> tuple[str, ...]:
        return tuple(top for node in self.framework_.nodes for top in node)

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the tops of the named wells or, by default, of every well that lacks any. Given tops are kept."""
        chosen, known = wells_to_pick(field, self.order_, wells), known_tops(field)
        items = [(well, known.get(well.name, {})) for well in chosen]
        return self.tabulate(field, chosen, list(spread(self._weigh_and_pick, items, "Picking", PER_PROCESS)))

    def tabulate(self, field: Field, chosen: Sequence[Well], solved: Sequence[list[Pick]]) -> pd.DataFrame:
        """Return some wells' picks as the table that ``predict`` gives."""
        logged = [picks for well, picks in zip(chosen, solved, strict=True) if well.has_log]
        if logged and all(any(pick.status == "no_data" for pick in picks) for picks in logged):
            curves = ", ".join(self.framework_.curves)
            raise InputError(f"no well to pick has any of the curves learned from ({curves}); choose some with --curve")
        return pick_table(field, self.order_, chosen, (pick for picks in solved for pick in picks))

    def weigh(self, well: Well, crs: str | None = None) -> Evidence:
        """Gather and weigh the evidence on a well, whose position is in ``crs``. Its family's tops take no part."""
        clues = self.clues(well)
        if clues is None:
            return Evidence(well)
        states, links = fusion.hypotheses(self.weights_, self._case(well.name, clues))
        names, md = self.framework_.wells, self.framework_.references.md
        support: dict[str, list[tuple[str, float, float]]] = {}
        for number, (node, weights) in enumerate(zip(self.framework_.nodes, clues.support, strict=True)):
            best = [(clues.neighbours[i], float(weights[i])) for i in np.argsort(-weights)[:6] if weights[i] > 0]
            support |= {top: [(names[row], float(md[row, number]), weight) for row, weight in best] for top in node}
        return Evidence(well, clues.column, states, clues.pairs, links, self.sharpness_ * clues.detail, support)

    def solve(self, evidence: Evidence, known: Known) -> Solution:
        """Pick a weighed well around known tops (measured depth in metres, None for absent), in milliseconds."""
        return solve_well(self.framework_, evidence, known, self.tail_)

    def clues(self, well: Well) -> Clues | None:
        """Return the evidence on a well before it is weighed; None if it has none of the curves."""
        column = self.framework_.column(well)
        family = self.framework_.family(well.name)
        return None if column is None else gather_clues(self.framework_, self.similarity_, column, family)

    def save(self, path: str | Path, inputs: Iterable[Path] = ()) -> None:
        """Write a model file. It holds the interpreted wells' names, picks, positions and logs near the picks."""
        frame = self.framework_
        details = {
            "settings": {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "method"},
            "framework": {name: getattr(frame, name) for name in ("nodes", "curves", "step", "has_datums", "wells")},
            "networks": len(self.networks_),
            "unseen_by": self.unseen_by_,
            "sharpness": self.sharpness_,
            "tail": self.tail_,
        }
        arrays = {"centre": frame.centre, "scale": frame.scale, **grouped("references", frame.references.arrays())}
        arrays |= grouped("similarity", vars(self.similarity_)) | grouped("fusion", self.weights_)
        for number, network in enumerate(self.networks_):
            arrays |= grouped(f"network{number}", network)
        write_model(path, StoredModel("tops", self.method, details, arrays), inputs)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        details, frame = stored.details, stored.details["framework"]
        picker = cls(**details["settings"])
        picker.framework_ = Framework(
            tuple(map(tuple, frame["nodes"])),
            tuple(frame["curves"]),
            stored.arrays["centre"],
            stored.arrays["scale"],
            frame["step"],
            frame["has_datums"],
            tuple(frame["wells"]),
            References.from_arrays(stored.group("references")),
        )
        picker.similarity_, picker.weights_ = Similarity(**stored.group("similarity")), stored.group("fusion")
        picker.networks_ = [stored.group(f"network{number}") for number in range(details["networks"])]
        picker.unseen_by_, picker.sharpness_, picker.tail_ = details["unseen_by"], details["sharpness"], details["tail"]
        return picker

    def pick(self, evidence: Evidence, known: Known) -> list[Pick]:
        """Return the picks of ``solve``, with a finding if the well, or part of it, cannot be picked."""
        well = evidence.well
        if evidence.column is None and well.has_log:
            message = f"not picked: it has none of {', '.join(self.framework_.curves)}; name an alias in lithozone.toml"
            notify(Finding("no shared curves", message, "error", well.name))
        elif evidence.column is not None and evidence.column.turned_at is not None:
            message = (
                f"the hole turns horizontal or climbs at {evidence.column.turned_at:.0f} m MD; picking stops there"
            )
            notify(Finding("horizontal hole", message, well=well.name))
        return self.solve(evidence, known).picks

    def _weigh_and_pick(self, item: tuple[Well, Known]) -> list[Pick]:
        return self.pick(self.weigh(item[0]), item[1])

    def _case(self, well: str, clues: Clues) -> fusion.Case:
        networks = [self.networks_[self.unseen_by_[well]]] if well in self.unseen_by_ else self.networks_
        scores = np.concatenate([clues.scores, network_scores(networks, clues)], axis=2, dtype=np.float16)
        return fusion.Case(scores, clues.context, clues.pairs, clues.links)

    def _calibrate(self, field: Field, lessons: Sequence[TrainingWell], rng: np.random.Generator) -> None:
        """Fit the weights of the evidence, then the width of the ranges, on the picks that a person placed."""
        own, frame = known_tops(field, origins=("person",)), self.framework_
        trials = [
            Trial(lesson, self._case(lesson.well, lesson.clues), placed)
            for lesson in lessons
            if (placed := np.isfinite(frame.by_node(own.get(lesson.well, {}))[0])).any()
        ]
        self.weights_ = fit_weights(trials, fusion.default_weights(len(frame.nodes), len(frame.wells), rng), rng)
        self.sharpness_, self.tail_ = fit_ranges(trials, self.weights_, sharpen=not frame.round_picks)
