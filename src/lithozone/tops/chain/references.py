"""What the picker keeps of the interpreted wells, and which of them are near a place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lithozone.model import Array
from lithozone.spatial.neighbours import NeighbourIndex, well_spacing
from lithozone.tops.picks import bracketed

NOBODY = -1  # the family of a well that is not among the references
LONE_SPACING = 1000.0  # metres; what stands for the well spacing, or the field's size, where there is none
LONE_SPAN = 50.0  # metres; what stands for the picked interval where each well has one pick
#: Added to the deviation of easting, northing and level, so that a small field's wells cannot be told by place alone.
LEAST_PLACE_SCALE = np.array([5000, 5000, 100])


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
        Where a top is marked absent, or was left out between other picks by an interpreter who had looked for it.
    unknown
        Where nobody has looked for a top yet. Any other top with no pick is taken to be beyond the log.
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
    unknown: Array
    logs: Array
    offsets: Array
    cell: Array
    edges: Array

    def __post_init__(self) -> None:
        per_top = (self.depth, self.md, self.position, self.absent, self.unknown, self.cell, self.edges)
        if len({array.shape[:2] for array in per_top}) > 1 or len(self.offsets) != len(self) + 1:
            raise ValueError("the references' arrays do not agree")

    def __len__(self) -> int:
        return len(self.family)

    @property
    def tops(self) -> int:
        return int(self.depth.shape[1])

    def log(self, well: int) -> Array:
        return self.logs[:, self.offsets[well] : self.offsets[well + 1]].astype(np.float32)

    def log_length(self, well: int) -> int:
        return int(self.offsets[well + 1] - self.offsets[well])

    def nearest(self, place: Array, count: int, family: int) -> tuple[Array, Array]:
        """Return the nearest wells outside ``family`` and their distances in metres. ``place`` is from ``locate``."""
        return self._all_wells.nearest(place, count, family)

    def nearest_with_level(self, top: int, place: Array, count: int, family: int) -> tuple[Array, Array]:
        """Like ``nearest``, among the wells that give a top's structural level."""
        return self._wells_with_level[top].nearest(place, count, family)

    def nearest_with_log_at(self, top: int, place: Array, count: int, family: int) -> tuple[Array, Array]:
        """Like ``nearest``, among the wells that have a top picked inside their log."""
        return self._wells_with_log[top].nearest(place, count, family)

    def locate(self, position: Array, stored: bool = False) -> Array:
        """Return map positions with a third axis that puts an unknown position far from every well.

        A ``stored`` well's goes to one side of the map and a new well's to the other, so that two wells
        are not neighbours just because neither has a position.
        """
        known = np.isfinite(position[..., :2]).all(axis=-1, keepdims=True)
        centre, size = self._extent
        off_map = ~known * (size if stored else -size)
        return np.concatenate([np.where(known, position[..., :2], centre), off_map], axis=-1)

    def standardised(self, position: Array) -> Array:
        """Return easting, northing and level against the picks' own, as a network's inputs; zero where unknown."""
        centre, scale = self._moments
        return np.clip(np.nan_to_num((position - centre) / scale), -3, 3).astype(np.float32)

    @cached_property
    def spacing(self) -> float:
        """The usual distance between neighbouring wells, in metres."""
        return well_spacing(self.locate(self.centres, stored=True)) if len(self) > 1 else LONE_SPACING

    @cached_property
    def span(self) -> float:
        """The usual vertical distance from a well's first top to its last, in metres."""
        return usual_span(self.depth, self.unknown)

    @cached_property
    def in_log(self) -> Array:
        """Where a top is picked inside the stored log, so that correlation can carry it."""
        rows = np.rint(self.cell)
        return np.asarray((rows >= 0) & (rows < np.diff(self.offsets)[:, None]))

    @cached_property
    def centres(self) -> Array:
        """The mean easting and northing of each well's picks."""
        count = np.isfinite(self.position[..., :2]).sum(axis=1)
        return np.where(count > 0, np.nansum(self.position[..., :2], axis=1) / np.maximum(count, 1), np.nan)

    @cached_property
    def _extent(self) -> tuple[Array, float]:
        known = self.centres[np.isfinite(self.centres).all(axis=1)]
        if not len(known):
            return np.zeros(2), LONE_SPACING
        return np.median(known, axis=0), max(2 * float(np.hypot(*known.std(axis=0))), LONE_SPACING)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        known = np.ma.masked_invalid(self.position.reshape(-1, 3))
        return known.mean(axis=0).filled(np.nan), known.std(axis=0).filled(0) + LEAST_PLACE_SCALE

    @cached_property
    def _all_wells(self) -> NeighbourIndex:
        return self._index(np.arange(len(self)), self.centres)

    @cached_property
    def _wells_with_level(self) -> list[NeighbourIndex]:
        picks = self.position.swapaxes(0, 1)
        return [self._index(np.flatnonzero(np.isfinite(places[:, 2])), places) for places in picks]

    @cached_property
    def _wells_with_log(self) -> list[NeighbourIndex]:
        return [self._index(np.flatnonzero(logged), self.centres) for logged in self.in_log.T]

    def _index(self, wells: Array, positions: Array) -> NeighbourIndex:
        return NeighbourIndex(wells, self.locate(positions[wells], stored=True), self.family[wells])


def usual_span(depth: Array, unknown: Array) -> float:
    """Return the usual distance from first pick to last, in the wells that lack the fewest tops beyond those."""
    spans = np.nanmax(depth, axis=1) - np.nanmin(depth, axis=1)
    if not (spans > 0).any():
        return LONE_SPAN
    unknown_beyond = (unknown & ~bracketed(np.isfinite(depth))).sum(axis=1)[spans > 0]
    return float(np.median(spans[spans > 0][unknown_beyond == unknown_beyond.min()]))


def pack_logs(logs: Sequence[Array]) -> tuple[Array, Array]:
    """Join wells' logs into ``References.logs`` and ``References.offsets``."""
    offsets = np.append(0, np.cumsum([log.shape[1] for log in logs]))
    return np.concatenate(logs, axis=1, dtype=np.float16), offsets
