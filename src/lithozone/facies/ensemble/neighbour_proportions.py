"""What nearby wells found at the same level: facies proportions, weighted by distance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lithozone.model import Array
from lithozone.spatial.neighbours import well_spacing

ZONE_SLICES, DEPTH_SLICES = 10, 160
SLICE_SMOOTHING = 0.7  # slices
# The distances, in well spacings, over which a neighbour's weight falls.
CLOSE_RANGE, REGIONAL_RANGE, LEVEL_RANGE = 1.5, 8, 0.6
FEW_SAMPLES = 3  # in a slice; with so few, a well has half its say there
BACKGROUND = 0.02  # of the mean of all slices is added to each, so that an empty one still has proportions

#: The name in a model file of each attribute of ``NeighbourProportions``.
_STORED_NAMES = {
    "spacing": "spacing",
    "depth_range": "levels",
    "well_centres": "spots",
    "depth_profiles": "by_depth",
    "zone_wells": "owner",
    "zone_numbers": "zones",
    "zone_centres": "centres",
    "zone_profiles": "by_zone",
}


@dataclass(frozen=True, eq=False)
class SampleLocations:
    """Where each sample of a well lies.

    ``zone`` numbers it among the zones that were learned (-1 for none or another), ``zone_fraction`` runs from 0 at
    the zone's top to 1 at its base, and ``position`` is easting, northing and TVDSS in metres.
    """

    zone: Array
    zone_fraction: Array
    position: Array


@dataclass(frozen=True, eq=False)
class NeighbourProportions:
    """The labelled wells, summarised as profiles: counts of each facies in slices, shaped ``(slices, facies)``.

    Attributes
    ----------
    spacing
        The usual distance between them, in metres.
    depth_range
        The shallowest and the deepest labelled TVDSS.
    well_centres, depth_profiles
        For each well, the easting and northing of its labels, and their profile over ``depth_range``.
    zone_wells, zone_numbers, zone_centres, zone_profiles
        For each labelled zone of each well: the well's number, the zone's, its easting and northing, and its profile.
    """

    spacing: Array
    depth_range: Array
    well_centres: Array
    depth_profiles: Array
    zone_wells: Array
    zone_numbers: Array
    zone_centres: Array
    zone_profiles: Array

    @classmethod
    def fit(cls, locations: Sequence[SampleLocations], shares: Sequence[Array]) -> "NeighbourProportions":
        """Summarise wells, given where their samples lie and each facies' share of each."""
        positions = [where.position[own.any(axis=1)] for where, own in zip(locations, shares, strict=True)]
        well_centres = np.array([_centre(labelled) for labelled in positions])
        depths = np.concatenate(positions)[:, 2]
        depth_range = np.array(
            [np.nanmin(depths), np.nanmax(depths) + 1e-3] if np.isfinite(depths).any() else [0.0, 1.0]
        )

        depth_profiles, wells, zones, centres, profiles = [], [], [], [], []
        for well, (where, own) in enumerate(zip(locations, shares, strict=True)):
            depth_profiles.append(_profile(_fraction(where.position[:, 2], depth_range), own, DEPTH_SLICES))
            labelled = own.any(axis=1)
            for zone in np.unique(where.zone[labelled & (where.zone >= 0)]):
                inside = labelled & (where.zone == zone)
                wells.append(well)
                zones.append(zone)
                centres.append(_centre(where.position[inside]))
                profiles.append(_profile(where.zone_fraction[inside], own[inside], ZONE_SLICES))
        placed = np.unique(well_centres[np.isfinite(well_centres).all(axis=1)], axis=0)
        return cls(
            spacing=np.array(well_spacing(placed)),
            depth_range=depth_range,
            well_centres=well_centres,
            depth_profiles=np.array(depth_profiles),
            zone_wells=np.array(wells, int),
            zone_numbers=np.array(zones, int),
            zone_centres=np.reshape(centres, (-1, 2)),
            zone_profiles=np.reshape(profiles, (-1, ZONE_SLICES, shares[0].shape[1])).astype(np.float32),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "NeighbourProportions":
        return cls(**{attribute: arrays[name] for attribute, name in _STORED_NAMES.items()})

    def arrays(self) -> dict[str, Array]:
        return {name: getattr(self, attribute) for attribute, name in _STORED_NAMES.items()}

    def in_zone(self, where: SampleLocations, allowed: Array) -> tuple[Array, Array]:
        """Return the close wells' proportions at each sample's place in its zone, and the region's in the whole zone.

        ``allowed`` marks the wells that may be consulted. Both results are shaped ``(samples, facies)``, and are NaN
        where no well has anything to say.
        """
        close, regional = np.full((2, len(where.zone), self.zone_profiles.shape[2]), np.nan, np.float32)
        for zone in np.unique(where.zone[where.zone >= 0]):
            rows = where.zone == zone
            entries = (self.zone_numbers == zone) & allowed[self.zone_wells]
            distance = _distances(self.zone_centres[entries], where.position[rows]) / float(self.spacing)
            profiles, fraction = self.zone_profiles[entries], where.zone_fraction[rows]
            close[rows] = _blend(profiles, (1 + (distance / CLOSE_RANGE) ** 2) ** -2, fraction)
            whole_zone = profiles.sum(axis=1, keepdims=True)
            regional[rows] = _blend(whole_zone, 1 / (1 + (distance / REGIONAL_RANGE) ** 2), fraction)
        return close, regional

    def at_level(self, where: SampleLocations, allowed: Array) -> Array:
        """Return the nearby wells' proportions at each sample's TVDSS."""
        distance = _distances(self.well_centres[allowed], where.position) / float(self.spacing)
        weights = 1 / (1 + (distance / LEVEL_RANGE) ** 2)
        return _blend(self.depth_profiles[allowed], weights, _fraction(where.position[:, 2], self.depth_range))


def _fraction(depths: Array, depth_range: Array) -> Array:
    return np.asarray((depths - depth_range[0]) / np.ptp(depth_range))


def _centre(positions: Array) -> Array:
    return np.asarray(positions[len(positions) // 2, :2])


def _distances(centres: Array, positions: Array) -> Array:
    """Return the distance to each centre. One with no position is taken to be as far as the furthest."""
    distance = np.hypot(*(centres - _centre(positions)).T)
    return np.asarray(np.nan_to_num(distance, nan=np.nanmax(distance, initial=0.0)))


def _profile(fraction: Array, shares: Array, slices: int) -> Array:
    inside = (fraction >= 0) & (fraction < 1)
    cells = (fraction[inside] * slices).astype(int)
    counts = np.column_stack([np.bincount(cells, share, slices) for share in shares[inside].T])
    return np.asarray(gaussian_filter1d(counts.astype(np.float32), SLICE_SMOOTHING, axis=0))


def _blend(profiles: Array, weights: Array, fraction: Array) -> Array:
    """Average the wells' proportions in each slice, and read them off between 0 and 1 of the way down."""
    # A thick interval counts no more than a thin one, but a few samples count for little.
    total = np.tensordot(weights, profiles / (profiles.sum(axis=2, keepdims=True) + FEW_SAMPLES), 1)
    total += BACKGROUND * total.mean(axis=0)
    summed = total.sum(axis=1, keepdims=True)
    proportions = total / np.where(summed > 0, summed, np.nan)
    middles = (np.arange(len(proportions)) + 0.5) / len(proportions)
    blended = np.column_stack([np.interp(fraction, middles, column) for column in proportions.T])
    return np.where(((fraction >= 0) & (fraction <= 1))[:, None], blended, np.nan)
