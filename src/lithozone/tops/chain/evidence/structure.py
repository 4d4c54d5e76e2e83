"""Where each top should lie, from its level in the wells around."""

import numpy as np

from lithozone.correlation.well_grid import WellGrid
from lithozone.model import Array
from lithozone.tops.chain.references import References

NEIGHBOURS = 16
POWER = 1.0  # of the variogram
DIP = 0.5  # the variance allowed to a local plane, in the same units
NUGGET = 0.3  # of the variogram at one well spacing: errors of picks, datums and small faults


def expected_depths(references: References, column: WellGrid, family: int) -> tuple[Array, Array]:
    """Return each top's expected vertical depth in a well and its spread, in metres; NaN without evidence."""
    tops = references.depth.shape[1]
    depth, spread = np.full(tops, np.nan), np.full(tops, np.nan)
    datum = column.position[0, 2] - column.depth[0]
    if np.isnan(datum):
        return depth, spread
    deviated = np.ptp(column.position[:, :2], axis=0).sum() > 0.05 * references.spacing
    for top in range(tops):
        cell = len(column) // 2
        for _ in range(3 if deviated else 1):  # the place follows the hole down to the top
            level, spread[top] = kriged_level(references, references.locate(column.position[cell]), top, family)
            depth[top] = level - datum
            cell = int(np.clip(np.nan_to_num(column.cell(depth[top])), 0, len(column) - 1))
    return depth, np.maximum(spread, 2 * column.step)


def kriged_level(references: References, place: Array, top: int, family: int) -> tuple[float, float]:
    """Return a top's structural level at a place and its spread, by ordinary kriging that discounts odd wells."""
    wells, distance = references.nearest(place, NEIGHBOURS, family, top)
    if not len(wells):
        return np.nan, np.nan
    count, unit = len(wells), references.spacing
    places = references.locate(references.position[wells, top], side=1.0) / unit
    offsets = places[:, :2] - place[:2] / unit
    levels = np.append(references.position[wells, top, 2], 0.0)
    system = np.ones((count + 1, count + 1))
    system[:count, :count] = -(np.linalg.norm(places[:, None] - places, axis=2) ** POWER) + DIP * offsets @ offsets.T
    system[count, count] = 0
    own = np.arange(count)
    system[own, own] += NUGGET
    inverse = np.linalg.inv(system)
    if count >= 5:
        # A well with a wrong datum stands out when predicted from the rest; give it a nugget to match.
        misfit = (inverse @ levels)[:count] ** 2 / inverse[own, own]
        oddness = misfit / (np.median(misfit) + 1e-6)
        system[own, own] += np.maximum(oddness / 20 - 1, 0) / inverse[own, own] * (oddness > 0.5 * oddness.max())
        inverse = np.linalg.inv(system)
    target = np.append(-((distance / unit) ** POWER), 1.0)
    weights = inverse @ target
    # One imagined well's worth of roughness keeps the spread wide when there are few real ones.
    roughness = (max(levels @ inverse @ levels, 0) + (0.1 * references.span) ** 2 / count) / count
    return float(weights @ levels), float(np.sqrt(roughness * max(NUGGET - weights @ target, NUGGET)))
