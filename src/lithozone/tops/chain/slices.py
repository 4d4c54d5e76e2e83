"""Placing a top within its cell, by the match of the bed edges in each slice of the cell."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lithozone.correlation.well_grid import SLICES
from lithozone.model import Array

SHARPNESS = 1.6  # the weight of the match in placing a top within its cell, until the field's own picks say otherwise
TRIED = (0, 0.25, 0.5, 0.7, 1, 1.4, 2, 3)  # multiples of it
PICK_DEVIATION = 0.7  # slices; how exactly an interpreter places a pick

Index = TypeVar("Index", float, Array)


def slice_of(cell: Index) -> Index:
    """Return fractional cells as fractional slices."""
    return (cell + 0.5) * SLICES - 0.5


def cell_of(part: Index) -> Index:
    """Return fractional slices as fractional cells."""
    return (part + 0.5) / SLICES - 0.5


def sharpened(probability: Array, match: Array) -> Array:
    """Share each top's probability by cell among slices. The match, as a log-score, moves it only a cell or so."""
    odds = np.exp(match, dtype=float)
    return np.asarray(np.repeat(probability, SLICES, axis=-1) * odds / gaussian_filter1d(odds, SLICES))


def fit_sharpness(wells: Sequence[tuple[Array, Array, Array]]) -> float:
    """Return the weight of the match that best foretells picks, given each well's posterior, match and picked cells."""
    candidates = SHARPNESS * np.array(TRIED)
    log_posterior = -np.abs(candidates / SHARPNESS - 1)  # a Laplace prior on the default
    for probability, match, cell in wells:
        offset = np.arange(match.shape[1]) - slice_of(cell)[:, None]
        near_pick = np.exp(-0.5 * (offset / PICK_DEVIATION) ** 2)
        for number, candidate in enumerate(candidates):
            fine = sharpened(probability, candidate * match)
            on_pick = (fine * near_pick).sum(axis=1) / (fine.sum(axis=1) + 1e-9)
            log_posterior[number] += np.log(on_pick + 0.01).sum()
    return float(candidates[log_posterior.argmax()])
