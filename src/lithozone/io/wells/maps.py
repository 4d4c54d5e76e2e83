"""Bringing positions given in several zones, datums or projections onto one map."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lithozone.io.geodesy import Georeference
from lithozone.io.names import listed
from lithozone.io.settings import FILE_NAME, Settings
from lithozone.model import Array, Finding

from .crs import WGS84, crs_title, geographic_base, geographic_crs, projected_crs, reproject, utm_crs

#: Takes points, shaped ``(n, 2)``, from one system to another.
Reprojection = Callable[[Array], Array]

_DATUM_SHIFT = 500.0  # metres; the most that one zone's coordinates differ between geodetic datums
_ZONE_WIDTH = 6  # degrees


@dataclass
class Positions:
    """Each well's easting and northing in metres and its longitude and latitude, with what is said of each."""

    names: list[str]
    grid: Array
    globe: Array
    grid_references: list[Georeference]
    globe_references: list[Georeference]


@dataclass
class FieldMap:
    """Each well's position in metres on the map, its CRS if known, and how any wells were moved onto it."""

    positions: Array
    crs: str | None
    reprojections: dict[str, Reprojection] = field(default_factory=dict)

    def beside_head(self, well: str, points: Array, head: tuple[float | None, float | None]) -> Array:
        """Return points in a well on this map. If its head was reprojected, they may be on either map."""
        if well not in self.reprojections:
            return points
        moved = self.reprojections[well](points)
        before, after = (np.linalg.norm(places - np.array(head, dtype=float), axis=1) for places in (points, moved))
        return np.where((after < before)[:, None], moved, points)


def one_map(given: Positions, mapped: bool, settings: Settings, findings: list[Finding]) -> FieldMap:
    """Put every well on the map of the settings, else of most wells. ``mapped``: some survey is in map coordinates."""
    on_grid, on_globe = np.isfinite(given.grid[:, 0]), np.isfinite(given.globe[:, 0])
    crs = None if settings.crs is None else settings.coordinate_system.to_string()
    stated = _commonest(geographic_crs(reference) for reference in (*given.grid_references, *given.globe_references))
    datum = geographic_base(crs) if crs else stated or WGS84
    references = _with_zones(given) if (on_grid & on_globe).any() else given.grid_references
    systems = [
        projected_crs(reference, datum, crs) if row else None
        for reference, row in zip(references, on_grid, strict=True)
    ]
    if crs is None and (crs := _commonest(systems)):
        assumed = "" if stated or any(reference.epsg for reference in references) else ", taking the datum as WGS84"
        findings.append(
            Finding("map from the files", f"the files put the eastings in {crs_title(crs)}{assumed}", "note")
        )
    chart = _reprojected(given, systems, crs, findings)
    if not any(systems):
        _warn_of_zones(given, findings)
    if not on_globe.any() or (crs is None and not (on_globe & ~on_grid).any()):
        return chart
    if crs is None:
        use_grid = mapped or on_grid.sum() >= on_globe.sum()
        if (lost := on_globe & ~on_grid if use_grid else on_grid & ~on_globe).any():
            wells = listed(np.array(given.names)[lost])
            message = f"{wells}: left off the map, as others are placed by {'easting' if use_grid else 'latitude'}"
            findings.append(Finding("two kinds of position", f"{message}; to use both, set crs in {FILE_NAME}"))
        if use_grid:
            return chart
        longitude, latitude = np.nanquantile(given.globe, 0.5, axis=0, method="lower")
        crs = utm_crs(datum, int(_zone_at(longitude, latitude)))
        findings.append(
            Finding("positions projected", f"latitudes and longitudes were put in {crs_title(crs)}", "note")
        )
        return FieldMap(_from_globe(given, datum, crs), crs)
    projected = _from_globe(given, datum, crs)
    shifts = chart.positions - projected
    apart = np.linalg.norm(shifts, axis=1)
    for row in np.flatnonzero(apart > 2 * _DATUM_SHIFT):
        distance = f"{apart[row] / 1000:,.1f} km"
        message = f"its easting and northing, which were used, are {distance} from its latitude and longitude"
        findings.append(Finding("positions disagree", message, well=given.names[row]))
    if settings.crs is None and (apart < _DATUM_SHIFT).any():  # the same zone, perhaps on another geodetic datum
        projected += np.median(shifts[apart < _DATUM_SHIFT], axis=0)
    chart.positions = np.where(on_grid[:, None], chart.positions, projected)
    return chart


def _reprojected(given: Positions, systems: Sequence[str | None], crs: str | None, findings: list[Finding]) -> FieldMap:
    chart = FieldMap(given.grid.copy(), crs)
    for system in dict.fromkeys(systems):
        if system and crs and system != crs:
            rows = [row for row, own in enumerate(systems) if own == system]
            move = partial(reproject, system, crs)
            chart.positions[rows] = move(given.grid[rows])
            names = [given.names[row] for row in rows]
            chart.reprojections |= dict.fromkeys(names, move)
            message = f"{listed(names)}: given in {crs_title(system)}, and moved to {crs_title(crs)}"
            findings.append(Finding("positions reprojected", message, "note"))
    return chart


def _from_globe(given: Positions, datum: str, crs: str) -> Array:
    systems = np.array([geographic_crs(reference) or datum for reference in given.globe_references])
    projected = np.full_like(given.globe, np.nan)
    for system in set(systems.tolist()):
        projected[systems == system] = reproject(system, crs, given.globe[systems == system])
    return projected


def _with_zones(given: Positions) -> list[Georeference]:
    """Fill in each unstated zone in which a well's easting and northing match its latitude and longitude."""
    both = np.isfinite(given.grid[:, 0] + given.globe[:, 0])
    own = _zone_at(*np.nan_to_num(given.globe).T)
    zones = np.zeros(len(own), dtype=int)
    # A field on the edge of a zone is often kept in the next one.
    candidates = {int(zone) + step for zone in set(own[both]) for step in (-1, 0, 1)}
    for zone in sorted(candidates - {-61, 0, 61}):
        rows = np.flatnonzero(both & (np.abs(own - zone) <= 1))
        apart = np.linalg.norm(reproject(WGS84, utm_crs(WGS84, zone), given.globe[rows]) - given.grid[rows], axis=1)
        zones[rows[apart < _DATUM_SHIFT]] = zone
    return [
        reference._replace(zone=int(zone)) if zone and not reference.epsg else reference
        for reference, zone in zip(given.grid_references, zones, strict=True)
    ]


def _warn_of_zones(given: Positions, findings: list[Finding]) -> None:
    """Warn of two groups of wells at one northing whose eastings are those of the two sides of a zone's edge."""
    easting, northing = given.grid[np.isfinite(given.grid[:, 0])].T
    west, east = (easting > 160e3) & (easting < 420e3), (easting > 580e3) & (easting < 840e3)
    if not (west.any() and east.any() and (west | east).all()):
        return
    mirrored = abs(easting[west].min() + easting[east].max() - 1e6) < 100e3  # about the central meridian, at 500 km
    if mirrored and abs(np.median(northing[west]) - np.median(northing[east])) < 100e3:
        gap = (easting[east].min() - easting[west].max()) / 1000
        message = f"the wells lie in two groups {gap:,.0f} km apart, as eastings from two UTM zones would"
        findings.append(Finding("mixed UTM zones", f"{message}; if so, add a column headed UTM zone"))


def _zone_at(longitude: Array, latitude: Array) -> Array:
    zone = ((longitude + 180) % 360 // _ZONE_WIDTH + 1).astype(int)
    return np.where(latitude < 0, -zone, zone)


def _commonest(values: Iterable[str | None]) -> str | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)
