"""How far apart wells are, and which are near a place."""

import numpy as np
from scipy.spatial import KDTree

from lithozone.model import Array, Finding, Well

LEAST_SPACING = 100.0  # metres; wells from one pad say no more about the rock than wells this far apart
FAR = 30_000.0  # metres, and
FAR_SPACINGS = 10  # well spacings: past both, a well is outside the area that a model knows


def well_spacing(points: Array) -> float:
    """Return the median distance in metres from a well to the nearest other, and at least ``LEAST_SPACING``."""
    if len(points) < 2:
        return LEAST_SPACING
    distance, _ = KDTree(points).query(points, k=2)
    return max(float(np.median(distance[:, 1])), LEAST_SPACING)


def far_from_all(well: Well, known: Array, spacing: float) -> Finding | None:
    """Return a finding if a well is far from all of the ``known`` eastings and northings, which may hold NaN."""
    place = well.position(well.md[-1:] if len(well.md) else 0.0)[0, :2]
    distance = np.fmin.reduce(np.hypot(*(known - place).T), initial=np.nan)
    if not distance > max(FAR, FAR_SPACINGS * spacing):
        return None
    message = (
        f"it lies {distance / 1000:,.0f} km from the nearest well that the model learned from, so trust its results "
        "less; if it is really nearby, check its position, and state the crs in lithozone.toml before training"
    )
    return Finding("far from the training wells", message, well=well.name)


class NeighbourIndex:
    """Finds the nearest of some wells. Each has a row number, a place and a family, shared with its sidetracks."""

    def __init__(self, rows: Array, places: Array, families: Array) -> None:
        self._rows = rows
        self._families = families
        self._tree = KDTree(places)

    def nearest(self, place: Array, count: int, outside_family: int) -> tuple[Array, Array]:
        """Return the rows of the nearest wells that are not of a family, and their distances."""
        if not len(self._rows):
            return self._rows, np.empty(0)
        relatives = int((self._families == outside_family).sum())
        asked = min(len(self._rows), count + relatives)
        distance, found = self._tree.query(place, k=[*range(1, asked + 1)])
        others = self._families[found] != outside_family
        return self._rows[found][others][:count], distance[others][:count]
