"""Matching the logs' rises and falls with those at the neighbours' picks, by cell and by slice of a cell."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import gaussian_filter1d

from lithozone.correlation.well_grid import SLICES, WellGrid
from lithozone.model import Array
from lithozone.tops.chain.slices import slice_of
from lithozone.tops.chain.states import IN_LOG

from .source import Comparison, EvidenceSource

SCALES = 2  # cells, and slices of cells
REACH = 8  # cells, or slices, either side of a pick that are compared
TAPER = np.exp(-2 * np.linspace(-1, 1, 2 * REACH + 1) ** 2).astype(np.float32)
PERFECT = 9.0  # what a perfect match of a far stronger contrast scores
FAINT = 1.5  # of the neighbours' contrast; a much fainter wiggle does not match, whatever its shape


class EdgeMatch(NamedTuple):
    """How well each top's edges in the neighbours match a well, as ``(tops, cells)`` and ``(tops, slices)``.

    ``clarity`` is how far the neighbours agree on what each top looks like, from 0 to 1.
    """

    by_cell: Array
    by_slice: Array
    clarity: Array


def edges_at(grid: WellGrid, cells: Array) -> Array:
    """Return each curve's slope around some fractional cells, ``(cells, SCALES, curves, TAPER)``; zero if unknown."""
    cells = np.nan_to_num(cells, nan=-np.inf)[:, None]
    offsets = np.arange(-REACH, REACH + 1)
    edges = [
        [np.interp(at + offsets, np.arange(len(slope)), slope, left=0, right=0) for slope in slopes]
        for slopes, at in zip(_slopes(grid), (cells, slice_of(cells)), strict=True)
    ]
    return np.asarray(np.moveaxis(np.array(edges), 2, 0) * TAPER, dtype=np.float32)


def match_edges(grid: WellGrid, edges: Array, support: Array) -> EdgeMatch:
    """Slide each top's template down a well. ``edges`` are the neighbours', and ``support`` their shares in each top.

    Edges on which the neighbours disagree cancel, so a top with no mark of its own scores near zero everywhere.
    """
    cell_slopes, slice_slopes = _slopes(grid)
    cell_edges, slice_edges = np.moveaxis(edges.astype(np.float32), 2, 0)
    by_cell, agreement = _match(cell_slopes, cell_edges, support)
    by_slice, _ = _match(slice_slopes, slice_edges, support)
    by_luck = (support**2).sum(axis=1)  # the agreement that so few unrelated wells would show
    return EdgeMatch(by_cell, by_slice, np.maximum(agreement - by_luck, 0) / (1.01 - by_luck))


def _match(slopes: Array, edges: Array, support: Array) -> tuple[Array, Array]:
    """Return each match, PERFECT * template . slopes / sqrt(energy + faint²), and the template's energy."""
    contrast = np.sqrt((edges**2).sum(axis=(2, 3))) + 1e-6  # one well's large contrast must not speak for all
    template = np.einsum("wt,wtcs->tcs", (support.T / contrast).astype(np.float32), edges) * TAPER
    windows = sliding_window_view(np.pad(slopes, ((0, 0), (REACH, REACH))), len(TAPER), axis=1)
    energy = gaussian_filter1d((slopes**2).sum(axis=0), 0.8 * REACH) * (TAPER @ TAPER)
    faint = FAINT * np.exp((support.T * np.log(contrast)).sum(axis=0))[:, None]
    likeness = np.tensordot(template, windows, ((1, 2), (0, 2))) / np.sqrt(energy + faint**2)
    return PERFECT * likeness, (template**2).sum(axis=(1, 2))


def _slopes(grid: WellGrid) -> list[Array]:
    scales = (grid.logs, grid.detail.reshape(len(grid.detail), -1))
    return [np.nan_to_num(np.gradient(logs, axis=1)) for logs in scales]


def _score(comparison: Comparison) -> dict[str, Array]:
    by_cell, by_slice, _ = comparison.edges
    scores = {name: comparison.zeros() for name in SOURCE.weights}
    scores["edges"][:, IN_LOG] = by_cell
    scores["fine_edges"][:, IN_LOG] = by_slice.reshape(*by_cell.shape, SLICES).mean(axis=2)
    return scores


SOURCE = EvidenceSource({"edges": 0.5, "fine_edges": 0.3}, _score)
