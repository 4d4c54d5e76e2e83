"""The default classifier's inputs: the logs in context, the place in the field, and the neighbours' facies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.facies.base import Site
from lithozone.logs.context import NamedFeature, context_columns
from lithozone.model import Array
from lithozone.model.intervals import zones_at

from .neighbour_proportions import Place, nearby_shares

#: Besides the curves themselves, what the network reads; it works out the rest from the sequence.
NETWORK_VIEWS = ("rank", "zone rank", "less 40 m median", "index over 30 m", "index over 150 m")


@dataclass(frozen=True, eq=False)
class Layout:
    """The columns of the inputs: each one's name and what it is made from."""

    names: Sequence[str]
    sources: Sequence[Sequence[str]]

    def _marked(self, views: Sequence[str], others: Sequence[str] = ()) -> Array:
        return np.array(
            [
                name.startswith(tuple(others))
                or name in (stem := "-".join(s for s in made if s != "zone"), *(f"{stem} {view}" for view in views))
                for name, made in zip(self.names, self.sources, strict=True)
            ]
        )

    @property
    def sequence(self) -> Array:
        """Marks the columns that the network reads."""
        return self._marked(NETWORK_VIEWS, (":near", ":depth", ":through"))

    @property
    def flagged(self) -> Array:
        """Marks, among the network's columns, those whose absence it is told of."""
        return self._marked((), (":depth", ":through"))[self.sequence]

    @property
    def calibrated(self) -> Array:
        """Marks, among the network's columns, those that differ from well to well for the same rock."""
        return self._marked(("rank", "zone rank"), (":depth",))[self.sequence]

    @property
    def shares(self) -> Array:
        return np.char.startswith(self.names, ":near")


def place_of(site: Site, zones: Sequence[str] | None) -> tuple[Place, list[NamedFeature], Array | None]:
    """Return where a well's samples lie, the columns that say so, and a number for each of its own zones.

    ``zones`` are those that were learned, in order; with None, tops are not used.
    """
    md, position = site.well.md, site.well.position(site.well.md)
    columns: list[NamedFeature] = [
        (":easting", ("position",), position[:, 0]),
        (":northing", ("position",), position[:, 1]),
        (":depth", ("position",), position[:, 2]),
    ]
    if zones is None:
        return Place(np.full(len(md), -1), np.full(len(md), np.nan), position), columns, None
    tops = site.tops.dropna(subset="md").sort_values("md", kind="stable")
    number = zones_at(tops.assign(top=range(len(tops))), md)
    own = np.where(np.equal(number, None), -1, number).astype(int)  # type: ignore[call-overload]
    edges = site.well.tvd(np.append(tops["md"], md[-1] + site.well.step)) if len(tops) else np.zeros(1)
    tvd = np.where(own >= 0, site.well.tvd(md), np.nan)
    below, above = tvd - edges[own], edges[own + 1] - tvd
    through = np.clip(below / np.maximum(below + above, 1e-6), 0, 1)
    zone = np.array([*(zones.index(top) if top in zones else -1 for top in tops["top"]), -1])[own]
    told = {"zone": np.where(zone >= 0, zone, np.nan), "through": through, "below top": below, "above base": above}
    columns += [(f":{name}", ("zone",), values) for name, values in told.items()]
    return Place(zone, through, position), columns, own


def describe(
    site: Site,
    logs: Mapping[str, Array],
    zones: Sequence[str] | None,
    nearby: Mapping[str, Array],
    wells: Sequence[str],
) -> tuple[Layout, Array]:
    """Return every input at every sample of a well. Its own facies, and its sidetracks', take no part."""
    place, placed, own = place_of(site, zones)

    def columns() -> Iterator[NamedFeature]:
        yield from context_columns(logs, site.well.step, own)
        yield from placed
        for view, source, shares in nearby_shares(nearby, place, np.array([name not in site.family for name in wells])):
            if zones is not None or source != "zone":
                yield from (
                    (f":near {view} {number}", (source,), np.sqrt(share)) for number, share in enumerate(shares.T)
                )

    names, sources, values = zip(*columns(), strict=True)
    return Layout(names, sources), np.array(values, np.float32).T


def standardised(inputs: Array, scaling: Mapping[str, Array]) -> Array:
    """Return the network's columns scaled, with 0 for what is missing, and then the flags that say what is there."""
    scaled = np.clip((inputs - scaling["centre"]) / scaling["spread"], -5, 5)
    scaled[:, ~scaling["seen"]] = np.nan  # the network cannot know what to make of a column it never met
    return np.hstack([np.nan_to_num(scaled), np.isfinite(scaled[:, scaling["flagged"]])], dtype=np.float32)
