"""Where each top should lie, from its level in the wells around."""

from typing import NamedTuple

import numpy as np

from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array
from lithozone.spatial.kriging import krige
from lithozone.tops.chain.references import References
from lithozone.tops.chain.states import ABOVE_LOG, PRESENT

from .source import Comparison, EvidenceSource

NEIGHBOURS = 16
PRIOR_RELIEF = 0.1  # of the picked interval's thickness: the relief assumed where few wells show any
DEVIATED = 0.05  # well spacings that a hole must stray for its place at each top to matter
PASSES_DOWN_A_HOLE = 3
LEAST_DEVIATION = 2  # cells
BROAD = 5  # how much wider the second, forgiving score is
SIDE_WIDTH = 3  # deviations over which the score for lying above or below saturates


class ExpectedDepths(NamedTuple):
    """Each top's expected vertical depth in a well and its standard deviation, in metres; NaN without evidence."""

    depth: Array
    deviation: Array


def expected_depths(references: References, grid: WellGrid, family: int) -> ExpectedDepths:
    """Map each top to a well from the references outside ``family``."""
    depth = np.full(references.tops, np.nan)
    deviation = np.full(references.tops, np.nan)
    datum = grid.position[0, 2] - grid.depth[0]
    if np.isnan(datum):
        return ExpectedDepths(depth, deviation)
    deviated = np.ptp(grid.position[:, :2], axis=0).sum() > DEVIATED * references.spacing
    for top in range(references.tops):
        cell = len(grid) // 2
        for _ in range(PASSES_DOWN_A_HOLE if deviated else 1):  # the place follows the hole down to the top
            level, deviation[top] = _kriged_level(references, references.locate(grid.position[cell]), top, family)
            depth[top] = level - datum
            cell = int(np.clip(np.nan_to_num(grid.cell(depth[top])), 0, len(grid) - 1))
    return ExpectedDepths(depth, np.maximum(deviation, LEAST_DEVIATION * grid.step))


def _kriged_level(references: References, place: Array, top: int, family: int) -> tuple[float, float]:
    wells, _ = references.nearest_with_level(top, place, NEIGHBOURS, family)
    if not len(wells):
        return np.nan, np.nan
    picks = references.position[wells, top]
    points = references.locate(picks, stored=True) / references.spacing
    return krige(points, picks[:, 2], place / references.spacing, PRIOR_RELIEF * references.span)


def _score(comparison: Comparison) -> dict[str, Array]:
    """Score each state by ``z``, its distance from the expected depth in deviations.

    ``structure`` is the log-density of Student's t with 3 degrees of freedom, -2 log(1 + z² / 3), and
    ``broad_structure`` that of a wider Cauchy. A state beyond the log takes the nearest depth that lies there.
    """
    expected, deviation = comparison.expected
    z = np.pad(comparison.grid.depth - expected[:, None], ((0, 0), (1, 1)), mode="edge") / deviation[:, None]
    z[:, ABOVE_LOG] = np.minimum(z[:, ABOVE_LOG], 0)
    z[:, -1] = np.maximum(z[:, -1], 0)  # below the log
    z = np.nan_to_num(z).astype(np.float32)

    scores = {name: comparison.zeros() for name in SOURCE.weights}
    scores["structure"][:, PRESENT] = -2 * np.log1p(z**2 / 3)
    scores["broad_structure"][:, PRESENT] = -np.log1p((z / BROAD) ** 2)
    scores["side"][:, PRESENT] = np.tanh(z / SIDE_WIDTH)
    return scores


SOURCE = EvidenceSource({"structure": 0.18, "broad_structure": 0.1, "side": 0.0}, _score)
