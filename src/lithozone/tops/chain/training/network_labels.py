"""What the networks are taught about each interpreted well."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lithozone.model import Array
from lithozone.tops.chain.evidence.network import network_inputs

from .training_set import TrainingWell

BEYOND_PICKS = 0.3  # the weight of "not here" for a top beyond the first or last pick, which may just be left out
HIDDEN_ZONE = 0.02  # the weight, as a cell's label, of a zone whose top was not picked


class LabelledInputs(NamedTuple):
    """A training well as a network takes it.

    Attributes
    ----------
    cell
        Each top's fractional cell, or NaN for "not here".
    top_weight
        How much each top's label counts.
    zones
        ``(picks + 1, tops + 1)``: for the cells under each number of picks, how right each zone is as their
        label. Zone 0 is above the first top.
    """

    inputs: Array
    cell: Array
    top_weight: Array
    zones: Array


def labelled_inputs(wells: Sequence[TrainingWell]) -> list[LabelledInputs]:
    picked = np.isfinite([well.cell for well in wells])
    absent = np.array([well.absent for well in wells])
    prevalence = np.append(1.0, (picked.sum(axis=0) + 0.5) / ((picked | absent).sum(axis=0) + 1))
    labelled = []
    for well, has in zip(wells, picked, strict=True):
        top_weight = np.where(has | well.absent, 1.0, BEYOND_PICKS).astype(np.float32)
        top_weight[well.unknown] = 0
        zones = _zone_labels(has, well.unknown, prevalence)
        labelled.append(LabelledInputs(network_inputs(well.features), well.cell.astype(np.float32), top_weight, zones))
    return labelled


def _zone_labels(picked: Array, unknown: Array, prevalence: Array) -> Array:
    """A missing pick leaves the label open among the zones that it may hide. ``prevalence`` is each zone's."""
    bounds = [0, *(np.flatnonzero(picked) + 1), len(prevalence)]
    hidden = np.append(1.0, np.where(unknown, 1.0, HIDDEN_ZONE))
    labels = np.zeros((len(bounds) - 1, len(prevalence)), dtype=np.float32)
    for label, (first, last) in zip(labels, pairwise(bounds), strict=True):
        label[first:last] = hidden[first:last]
        label[first] = 1.0
    # Above the first pick, the zone is the nearest one that is there.
    upward = prevalence[: bounds[1]][::-1]
    known_there = upward * ~np.append(False, unknown)[: bounds[1]][::-1]
    none_nearer = np.cumprod(np.append(1, np.where(known_there > 0, 1.05 - upward, 1)[:-1]))
    labels[0, : bounds[1]] = (upward * none_nearer)[::-1]
    return labels
