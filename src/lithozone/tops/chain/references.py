"""What the picker keeps of the interpreted wells, and which of them are near a place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from lithozone.model import Array

NOBODY = -1  # the family of a well that is not among the references


@dataclass(frozen=True, eq=False)
class References:
    """The interpreted wells, a row each. Per-top arrays have a column per top and NaN where it is not picked.

    Attributes
    ----------
    family
        Shared by a well and its sidetracks.
    depth, md
        Vertical and measured depth of each pick, in metres.
    position
        Easting, northing and structural level (TVDSS, where the field has datums) of each pick.
    absent
        Where a top is marked absent, or is not picked although tops above and below it are.
    logs, offsets
        Standardised curves around the picks, ``(curves, cells)``; well ``i`` has ``offsets[i]:offsets[i + 1]``.
    cell
        Each pick's place in that stretch of log, in cells.
    edges
        The slopes of the curves around each pick, from ``edges_at``.
    """

    family: Array
    depth: Array
    md: Array
    position: Array
    absent: Array
    logs: Array
    offsets: Array
    cell: Array
    edges: Array

    def __len__(self) -> int:
        return len(self.family)

    def arrays(self) -> dict[str, Array]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "References":
        references = cls(**arrays)
        shapes = {arrays[name].shape[:2] for name in ("depth", "md", "position", "absent", "cell", "edges")}
        if len(shapes) > 1 or len(references.offsets) != len(references) + 1:
            raise ValueError("the references' arrays do not agree")
        return references

    def log(self, well: int) -> Array:
        return self.logs[:, self.offsets[well] : self.offsets[well + 1]].astype(np.float32)

    def nearest(self, place: Array, count: int, family: int, top: int | None = None) -> tuple[Array, Array]:
        """Return the nearest wells outside ``family``, and their distances in metres.

        With ``top``, only wells that give its structural level count. ``place`` comes from ``locate``.
        """
        wells, tree = self._trees[top]
        if not len(wells):
            return wells, np.empty(0)
        asked = min(len(wells), count + int((self.family == family).sum()))
        distance, found = tree.query(place, k=[*range(1, asked + 1)])
        others = self.family[wells[found]] != family
        return wells[found][others][:count], distance[others][:count]

    def locate(self, map_position: Array, side: float = -1.0) -> Array:
        """Return map positions with a third axis that puts an unknown position far from every well."""
        known = np.isfinite(map_position[..., :2]).all(axis=-1, keepdims=True)
        centre, reach = self._extent
        return np.concatenate([np.where(known, map_position[..., :2], centre), ~known * side * reach], axis=-1)

    def standardised(self, position: Array) -> Array:
        """Return easting, northing and level against the picks' own, as a network's inputs; zero where unknown."""
        centre, scale = self._moments
        return np.clip(np.nan_to_num((position - centre) / scale), -3, 3).astype(np.float32)

    @cached_property
    def spacing(self) -> float:
        """The usual distance between neighbouring wells, in metres, with a floor."""
        if len(self) < 2:
            return 1000.0
        return max(float(np.median(self._trees[None][1].query(self._places, k=2)[0][:, 1])), 100.0)

    @cached_property
    def span(self) -> float:
        """The usual vertical distance from a well's first top to its last, in metres."""
        return usual_span(self.depth)

    @cached_property
    def _centres(self) -> Array:
        known = np.isfinite(self.position[..., :2])
        count = known.sum(axis=1)
        return np.where(count > 0, np.nansum(self.position[..., :2], axis=1) / np.maximum(count, 1), np.nan)

    @cached_property
    def _extent(self) -> tuple[Array, float]:
        known = self._centres[np.isfinite(self._centres).all(axis=1)]
        if not len(known):
            return np.zeros(2), 1000.0
        return np.median(known, axis=0), max(2 * float(np.hypot(*known.std(axis=0))), 1000.0)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        known = np.ma.masked_invalid(self.position.reshape(-1, 3))
        # The floors keep a small field's wells from being told apart by their place alone.
        return known.mean(axis=0).filled(np.nan), known.std(axis=0).filled(0) + np.array([5000, 5000, 100])

    @cached_property
    def _places(self) -> Array:
        return self.locate(self._centres, side=1.0)

    @cached_property
    def _trees(self) -> dict[int | None, tuple[Array, KDTree]]:
        trees: dict[int | None, tuple[Array, KDTree]] = {None: (np.arange(len(self)), KDTree(self._places))}
        for top in range(self.depth.shape[1]):
            wells = np.flatnonzero(np.isfinite(self.position[:, top, 2]))
            trees[top] = wells, KDTree(self.locate(self.position[wells, top], side=1.0))
        return trees


def usual_span(depth: Array) -> float:
    """Return the usual distance from first pick to last in ``(wells, tops)``; 50 m where wells have one pick."""
    spans = np.nanmax(depth, axis=1) - np.nanmin(depth, axis=1)
    return float(np.median(spans[spans > 0])) if (spans > 0).any() else 50.0


def pack_logs(logs: Sequence[Array]) -> tuple[Array, Array]:
    """Join wells' logs into ``References.logs`` and ``References.offsets``."""
    offsets = np.append(0, np.cumsum([log.shape[1] for log in logs]))
    return np.concatenate(logs, axis=1, dtype=np.float16), offsets
