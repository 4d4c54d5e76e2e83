"""The default classifier's inputs: the logs in context, the place in the field, and the neighbours' facies."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.facies.wells import LabelledWell, Logs, WellRecord
from lithozone.logs.context import POSITION, ZONE, InputColumn, InputKind, context_columns
from lithozone.model import Array, zones_at

from .neighbour_proportions import NeighbourProportions, SampleLocations

#: What the network and the discriminant read. The network works out the rest from the sequence.
NETWORK_KINDS = frozenset(
    {
        InputKind.VALUE,
        InputKind.RANK,
        InputKind.ZONE_RANK,
        InputKind.MEMBER_RESIDUAL,
        InputKind.SHALE_INDEX,
        InputKind.DEPTH,
        InputKind.ZONE_FRACTION,
        InputKind.NEIGHBOUR_SHARE,
    }
)
#: Those of them whose absence the network is told of.
FLAGGED_KINDS = frozenset({InputKind.VALUE, InputKind.DEPTH, InputKind.ZONE_FRACTION})
#: Those of them that differ from well to well for the same rock.
DRIFTING_KINDS = frozenset({InputKind.VALUE, InputKind.RANK, InputKind.ZONE_RANK, InputKind.DEPTH})


@dataclass(frozen=True, eq=False)
class InputColumns:
    """The columns of the inputs: each one's name, its kind, and what it is made from."""

    names: Sequence[str]
    kinds: Sequence[InputKind]
    sources: Sequence[Sequence[str]]

    def of_kind(self, kinds: Collection[InputKind]) -> Array:
        """Mark the columns that are of these kinds."""
        return np.array([kind in kinds for kind in self.kinds])

    @property
    def network_columns(self) -> Array:
        return self.of_kind(NETWORK_KINDS)

    def for_network(self) -> "InputColumns":
        """Return the layout of the ``network_columns`` alone."""
        kept = np.flatnonzero(self.network_columns).tolist()
        return InputColumns(
            [self.names[column] for column in kept],
            [self.kinds[column] for column in kept],
            [self.sources[column] for column in kept],
        )


@dataclass(frozen=True, eq=False)
class InputBuilder:
    """Computes a well's inputs.

    ``zones`` are those that were learned, in order, or None where tops are not used. ``wells`` names the wells
    that ``neighbours`` summarises.
    """

    zones: Sequence[str] | None
    wells: Sequence[str]
    neighbours: NeighbourProportions

    @classmethod
    def fit(cls, wells: Sequence[LabelledWell], zones: Sequence[str] | None) -> "InputBuilder":
        locations = [_Zoning.of(one.record, zones).locations(one.record) for one in wells]
        neighbours = NeighbourProportions.fit(locations, [one.shares for one in wells])
        return cls(zones, [one.well.name for one in wells], neighbours)

    def inputs(self, record: WellRecord, logs: Logs) -> tuple[InputColumns, Array]:
        """Return every input at every sample of a well. Its own facies, and its sidetracks', take no part."""
        names, kinds, sources, values = zip(*self._columns(record, logs), strict=True)
        return InputColumns(names, kinds, sources), np.array(values, np.float32).T

    def _columns(self, record: WellRecord, logs: Logs) -> Iterator[InputColumn]:
        zoning = _Zoning.of(record, self.zones)
        where = zoning.locations(record)
        yield from context_columns(logs, record.well.step, None if self.zones is None else zoning.interval)

        easting, northing, tvdss = where.position.T
        yield InputColumn(":easting", InputKind.MAP_POSITION, (POSITION,), easting)
        yield InputColumn(":northing", InputKind.MAP_POSITION, (POSITION,), northing)
        yield InputColumn(":depth", InputKind.DEPTH, (POSITION,), tvdss)

        others = np.array([name not in record.family for name in self.wells])
        if self.zones is not None:
            yield InputColumn(":zone", InputKind.ZONE_NUMBER, (ZONE,), np.where(where.zone >= 0, where.zone, np.nan))
            yield InputColumn(":through", InputKind.ZONE_FRACTION, (ZONE,), where.zone_fraction)
            yield InputColumn(":below top", InputKind.ZONE_DISTANCE, (ZONE,), zoning.below_top)
            yield InputColumn(":above base", InputKind.ZONE_DISTANCE, (ZONE,), zoning.above_base)
            close, regional = self.neighbours.in_zone(where, others)
            yield from _proportion_columns("close", ZONE, close)
            yield from _proportion_columns("regional", ZONE, regional)
        yield from _proportion_columns("level", POSITION, self.neighbours.at_level(where, others))


@dataclass(frozen=True, eq=False)
class _Zoning:
    """Each sample's place among a well's tops.

    ``interval`` counts the well's own tops, and ``zone`` the zones that were learned; both are -1 for none.
    ``below_top`` and ``above_base`` are vertical metres. The deepest zone ends with the log.
    """

    interval: Array
    zone: Array
    below_top: Array
    above_base: Array

    @classmethod
    def of(cls, record: WellRecord, zones: Sequence[str] | None) -> "_Zoning":
        well = record.well
        if zones is None or not record.has_tops:
            none, unknown = np.full(len(well.md), -1), np.full(len(well.md), np.nan)
            return cls(none, none, unknown, unknown)
        tops = record.tops.dropna(subset="md").sort_values("md", kind="stable")
        numbered = zones_at(tops.assign(top=range(len(tops))), well.md)
        interval = np.nan_to_num(numbered.astype(float), nan=-1).astype(int)
        zone_of_top = np.array([zones.index(top) if top in zones else -1 for top in tops["top"]])
        zone = np.where(interval >= 0, zone_of_top[interval], -1)
        edges = well.tvd(np.append(tops["md"], well.md[-1] + well.step))
        tvd = np.where(interval >= 0, well.tvd(well.md), np.nan)
        return cls(interval, zone, below_top=tvd - edges[interval], above_base=edges[interval + 1] - tvd)

    def locations(self, record: WellRecord) -> SampleLocations:
        fraction = np.clip(self.below_top / np.maximum(self.below_top + self.above_base, 1e-6), 0, 1)
        return SampleLocations(self.zone, fraction, record.well.position(record.well.md))


def _proportion_columns(reach: str, source: str, proportions: Array) -> Iterator[InputColumn]:
    """Yield a column for each facies. The square root gives small proportions room."""
    for facies, column in enumerate(proportions.T):
        yield InputColumn(f":near {reach} {facies}", InputKind.NEIGHBOUR_SHARE, (source,), np.sqrt(column))
