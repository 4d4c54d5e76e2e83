"""Matching the logs' rises and falls with those at the neighbours' picks, by cell and by slice of a cell."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import gaussian_filter1d

from lithozone.correlation.well_grid import SLICES, WellGrid
from lithozone.model import Array

SCORES = ("edges", "fine_edges")
REACH = 8  # cells, or slices, either side of a pick that are compared
TAPER = np.exp(-2 * np.linspace(-1, 1, 2 * REACH + 1) ** 2).astype(np.float32)
PERFECT = 9.0  # what a perfect match of a far stronger contrast scores
FAINT = 1.5  # of the neighbours' contrast; a much fainter wiggle does not match, whatever its shape
SHARPNESS = 1.6  # the weight of the match in placing a top within its cell, until the field's own picks say otherwise

Place = TypeVar("Place", float, Array)


def slice_of(cell: Place) -> Place:
    """Return fractional cells as fractional slices."""
    return (cell + 0.5) * SLICES - 0.5


def cell_of(part: Place) -> Place:
    """Return fractional slices as fractional cells."""
    return (part + 0.5) / SLICES - 0.5


def edges_at(column: WellGrid, cells: Array) -> Array:
    """Return each curve's slope around some fractional cells, ``(cells, SCORES, curves, TAPER)``; zero if unknown."""
    cells, around = np.nan_to_num(cells, nan=-np.inf)[:, None], np.arange(-REACH, REACH + 1)
    edges = [
        [np.interp(at + around, np.arange(len(slope)), slope, 0, 0) for slope in slopes]
        for slopes, at in zip(_slopes(column), (cells, slice_of(cells)), strict=True)
    ]
    return np.asarray(np.moveaxis(np.array(edges), 2, 0) * TAPER, dtype=np.float32)


def match_edges(column: WellGrid, edges: Array, support: Array) -> tuple[Array, Array, Array]:
    """Return how well each top's edges in the neighbours match the well, as ``(tops, cells)`` and ``(tops, slices)``.

    Edges on which the neighbours disagree cancel, so a top with no mark of its own scores near zero everywhere.
    Last comes how clearly each top is marked, from 0 to 1.
    """
    matches, marked = [], []
    for slopes, theirs in zip(_slopes(column), np.moveaxis(edges.astype(np.float32), 2, 0), strict=True):
        size = np.sqrt((theirs**2).sum(axis=(2, 3))) + 1e-6  # one well's large contrast must not speak for all
        expected = np.einsum("wt,wtcs->tcs", (support.T / size).astype(np.float32), theirs) * TAPER
        around = sliding_window_view(np.pad(slopes, ((0, 0), (REACH, REACH))), len(TAPER), axis=1)
        energy = gaussian_filter1d((slopes**2).sum(axis=0), 0.8 * REACH) * (TAPER @ TAPER)
        faint = FAINT * np.exp((support.T * np.log(size)).sum(axis=0))[:, None]
        likeness = np.tensordot(expected, around, ((1, 2), (0, 2))) / np.sqrt(energy + faint**2)
        matches.append(PERFECT * likeness)
        marked.append((expected**2).sum(axis=(1, 2)))
    luck = (support**2).sum(axis=1)  # what so few wells would share by chance
    return matches[0], matches[1], np.maximum(marked[0] - luck, 0) / (1.01 - luck)


def sharpened(chance: Array, match: Array) -> Array:
    """Share each top's chance by cell among slices. The match, as a log-score, moves it only a cell or so."""
    favour = np.exp(match, dtype=float)
    return np.asarray(np.repeat(chance, SLICES, axis=-1) * favour / gaussian_filter1d(favour, SLICES))


def fit_sharpness(wells: Sequence[tuple[Array, Array, Array]]) -> float:
    """Return the weight of the match that best foretells picks, given each well's chances, matches and picked cells."""
    trials = SHARPNESS * np.array([0, 0.25, 0.5, 0.7, 1, 1.4, 2, 3])
    merit = -np.abs(trials / SHARPNESS - 1)
    for chance, match, cell in wells:
        near = np.exp(-0.5 * ((np.arange(match.shape[1]) - slice_of(cell)[:, None]) / 0.7) ** 2)
        for number, trial in enumerate(trials):
            fine = sharpened(chance, trial * match)
            merit[number] += np.log((fine * near).sum(axis=1) / (fine.sum(axis=1) + 1e-9) + 0.01).sum()
    return float(trials[merit.argmax()])


def _slopes(column: WellGrid) -> list[Array]:
    scales = (column.logs, column.detail.reshape(len(column.detail), -1))
    return [np.nan_to_num(np.gradient(logs, axis=1)) for logs in scales]
