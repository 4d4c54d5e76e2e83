"""Holding labels out of training: by well, by depth block, or at random as the paper does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from lithozone.learning.splits import FEWEST_WELLS, count_unrelated, depth_blocks, well_folds, with_relatives
from lithozone.model import Array, Field, InputError, MissingData, centred_beds

from .labels import without_overlaps

Split = Literal["auto", "wells", "blocks", "random"]

GAP = 1.0  # metres either side of a held-out block that are not learned from: their logs see the same rock
EVERYTHING = np.array([[-np.inf, np.inf]])

DESCRIPTIONS = {
    "wells": "whole wells held out, each with its sidetracks",
    "blocks": f"depth blocks held out, with a gap of {GAP:g} m; new wells are likely to score lower",
    "random": "single samples held out at random, as in the paper; this flatters, since neighbours are near copies",
}


@dataclass(frozen=True, eq=False)
class Fold:
    """The held-out intervals (top and base in metres, in order) of each well, and the gap around them."""

    intervals: Mapping[str, Array]
    gap: float = 0.0

    def holds(self, well: str, md: Array, with_gap: bool = False) -> Array:
        """Mark the depths that are held out or, ``with_gap``, that may not be learned from."""
        tops, bases = self.intervals.get(well, np.empty((0, 2))).T
        margin = self.gap if with_gap else 0
        return np.asarray(np.searchsorted(tops - margin, md, "right") > np.searchsorted(bases + margin, md, "right"))

    def training(self, field: Field) -> Field:
        """Return the field without the held-out facies. Its logs and tops stay.

        A well that is held out whole takes the facies of its parent and sidetracks with it.
        """
        whole = [name for name, intervals in self.intervals.items() if not np.isfinite(intervals).all()]
        hidden = [*self.intervals, *with_relatives(field, whole)]
        kept = [field.facies[~field.facies["well"].isin(hidden)]]
        for name, intervals in self.intervals.items():
            if np.isfinite(intervals).all():
                holes = pd.DataFrame(intervals + np.array([-self.gap, self.gap]), columns=["top", "base"])
                both = pd.concat([field.facies[field.facies["well"] == name], holes], ignore_index=True)
                kept.append(without_overlaps(both, both["well"].isna().to_numpy()).dropna(subset="well"))
        return replace(field, facies=pd.concat(kept, ignore_index=True))


def split_for(field: Field, wells: Sequence[str], split: Split = "auto") -> str:
    """Return the split to use: by default whole wells where at least four unrelated ones are labelled."""
    if split not in ("auto", *DESCRIPTIONS):
        raise InputError(f"there is no split {split!r}; choose from auto, {', '.join(DESCRIPTIONS)}")
    unrelated = count_unrelated(field, wells)
    if split == "wells" and unrelated < 2:
        raise MissingData(f"only {', '.join(wells)} has facies, so no well can be held out; use the split blocks")
    return split if split != "auto" else "wells" if unrelated >= FEWEST_WELLS else "blocks"


def make_folds(field: Field, labelled: Mapping[str, Array], split: str, count: int, random_state: int) -> list[Fold]:
    """Deal the ``labelled`` depths (metres, by well) into at most ``count`` folds."""
    if split == "wells":
        return [
            Fold(dict.fromkeys(names, EVERYTHING)) for names in well_folds(field, list(labelled), count, random_state)
        ]
    rng = np.random.default_rng(random_state)
    dealt: list[dict[str, Array]] = [{} for _ in range(count)]
    for name, md in labelled.items():
        step = field.wells[name].step
        fold = rng.permutation(len(md)) % count if split == "random" else depth_blocks(len(md), step, count, GAP, rng)
        tops, bases, fold_of = centred_beds(md, fold, step)
        for number in np.unique(fold):
            dealt[number][name] = np.column_stack([tops, bases])[fold_of == number]
    return [Fold(intervals, GAP if split == "blocks" else 0.0) for intervals in dealt if intervals]


def merged(folds: Sequence[Fold]) -> Fold:
    """Return one fold that holds out all that these do."""
    names = dict.fromkeys(name for fold in folds for name in fold.intervals)
    parts = {name: np.vstack([fold.intervals[name] for fold in folds if name in fold.intervals]) for name in names}
    return Fold({name: np.sort(intervals, axis=0) for name, intervals in parts.items()}, folds[0].gap)
