"""What nearby wells found at the same level: facies proportions, weighted by distance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from lithozone.model import Array

ZONE_SLICES, DEPTH_SLICES = 10, 160


@dataclass(frozen=True, eq=False)
class Place:
    """Where each sample of a well lies.

    ``zone`` numbers it among the zones that were learned (-1 for none or another), ``through`` runs from 0 at
    the zone's top to 1 at its base, and ``position`` is easting, northing and TVDSS in metres.
    """

    zone: Array
    through: Array
    position: Array


def learn_nearby(places: Sequence[Place], shares: Sequence[Array]) -> dict[str, Array]:
    """Summarise each labelled well as facies counts down each of its zones, and down TVDSS."""
    labelled = [own.any(axis=1) for own in shares]
    spots = np.array([_centre(place.position[rows]) for place, rows in zip(places, labelled, strict=True)])
    depths = np.concatenate([place.position[rows, 2] for place, rows in zip(places, labelled, strict=True)])
    levels = np.array([np.nanmin(depths), np.nanmax(depths) + 1e-3] if np.isfinite(depths).any() else [0.0, 1.0])
    entries, by_depth = [], []
    for well, (place, own, rows) in enumerate(zip(places, shares, labelled, strict=True)):
        by_depth.append(_profile((place.position[:, 2] - levels[0]) / np.ptp(levels), own, DEPTH_SLICES))
        for zone in np.unique(place.zone[rows & (place.zone >= 0)]):
            inside = rows & (place.zone == zone)
            profile = _profile(place.through[inside], own[inside], ZONE_SLICES)
            entries.append((well, zone, _centre(place.position[inside]), profile))
    owner, zones, centres, profiles = zip(*entries, strict=True) if entries else ((),) * 4
    known = np.unique(spots[np.isfinite(spots).all(axis=1)], axis=0)
    spacing = np.median(KDTree(known).query(known, 2)[0][:, 1]) if len(known) > 1 else 0.0
    return {
        **{"spacing": np.array(max(spacing, 100.0)), "levels": levels, "spots": spots, "by_depth": np.array(by_depth)},
        **{"owner": np.array(owner, int), "zones": np.array(zones, int), "centres": np.reshape(centres, (-1, 2))},
        "by_zone": np.reshape(profiles, (-1, ZONE_SLICES, shares[0].shape[1])).astype(np.float32),
    }


def nearby_shares(nearby: Mapping[str, Array], place: Place, others: Array) -> Iterator[tuple[str, str, Array]]:
    """Yield three views of the neighbours' facies: a name, what it needs, and shares shaped ``(samples, facies)``.

    ``others`` marks the labelled wells that may be consulted. Shares are NaN where none has anything to say.
    """
    spacing = float(nearby["spacing"])
    close, regional = np.full((2, len(place.zone), nearby["by_zone"].shape[2]), np.nan, np.float32)
    for zone in np.unique(place.zone[place.zone >= 0]):
        rows, entries = place.zone == zone, (nearby["zones"] == zone) & others[nearby["owner"]]
        distance = _distances(nearby["centres"][entries], place.position[rows]) / spacing
        profiles = nearby["by_zone"][entries]
        close[rows] = _blend(profiles, (1 + (distance / 1.5) ** 2) ** -2, place.through[rows])
        regional[rows] = _blend(profiles.sum(axis=1, keepdims=True), 1 / (1 + (distance / 8) ** 2), place.through[rows])
    yield "close", "zone", close
    yield "regional", "zone", regional
    distance = _distances(nearby["spots"][others], place.position) / spacing
    through = (place.position[:, 2] - nearby["levels"][0]) / np.ptp(nearby["levels"])
    yield "level", "position", _blend(nearby["by_depth"][others], 1 / (1 + (distance / 0.6) ** 2), through)


def _centre(positions: Array) -> Array:
    return np.asarray(positions[len(positions) // 2, :2])


def _distances(spots: Array, positions: Array) -> Array:
    """Return the distance to each spot. One with no position is taken to be as far as the furthest."""
    distance = np.hypot(*(spots - _centre(positions)).T)
    return np.asarray(np.nan_to_num(distance, nan=np.nanmax(distance, initial=0.0)))


def _profile(through: Array, shares: Array, slices: int) -> Array:
    inside = (through >= 0) & (through < 1)
    cells = (through[inside] * slices).astype(int)
    counts = np.column_stack([np.bincount(cells, share, slices) for share in shares[inside].T])
    return np.asarray(gaussian_filter1d(counts.astype(np.float32), 0.7, axis=0))


def _blend(profiles: Array, weights: Array, through: Array) -> Array:
    """Average the wells' shares in each slice, and read them off between 0 and 1 of the way down."""
    # A thick interval counts no more than a thin one, but a few samples count for little.
    total = np.tensordot(weights, profiles / (profiles.sum(axis=2, keepdims=True) + 3), 1)
    total += 0.02 * total.mean(axis=0)
    summed = total.sum(axis=1, keepdims=True)
    shares = total / np.where(summed > 0, summed, np.nan)
    middles = (np.arange(len(shares)) + 0.5) / len(shares)
    inside = np.where((through >= 0) & (through <= 1), 0, np.nan)
    return np.column_stack([np.interp(through, middles, share) + inside for share in shares.T])
