"""Coordinate reference systems by name, and transforms between them. pyproj is imported only when one is needed."""

from functools import cache
from typing import Any

import numpy as np

from lithozone.io.geodesy import DATUMS, Georeference, georeference
from lithozone.model import Array

WGS84 = "EPSG:4326"


def grid_convergence(crs: str, easting: float, northing: float) -> float:
    """Return the degrees by which grid north lies east of true north at a position in metres."""
    longitude, latitude = reproject(crs, geographic_base(crs), np.array([[easting, northing]]))[0]
    angle = _projection(crs).get_factors(longitude, latitude).meridian_convergence
    return float(angle) if np.isfinite(angle) else 0.0


def map_unit_of(reference: Georeference) -> float | None:
    """Return the metres in a unit of the projection that an EPSG code names, if it names one."""
    system = _known(reference.epsg)
    return _metres(system.to_string()) if system is not None and system.is_projected else None


@cache
def projected_crs(reference: Georeference, datum: str, crs: str | None) -> str | None:
    """Return the CRS of map coordinates, where the reference gives it. ``crs`` is the one in the settings."""
    if (system := _known(reference.epsg)) is not None and system.is_projected:
        return str(system.to_string())
    if not reference.zone:
        return None
    if crs and abs(georeference(_system(crs).name).zone) == abs(reference.zone):
        return crs
    south = reference.zone < 0 or bool(crs and georeference(_system(crs).name).zone < 0)
    return utm_crs(geographic_crs(reference) or datum, -abs(reference.zone) if south else reference.zone)


@cache
def geographic_crs(reference: Georeference) -> str | None:
    """Return the CRS of latitude and longitude on the reference's geodetic datum, if it has one."""
    if (system := _known(reference.epsg)) is not None and system.geodetic_crs is not None:
        return geographic_base(system.to_string())
    return f"EPSG:{DATUMS[reference.datum]}" if reference.datum in DATUMS else None


@cache
def geographic_base(crs: str) -> str:
    return str(_system(crs).geodetic_crs.to_string())


@cache
def utm_crs(datum: str, zone: int) -> str:
    if datum == WGS84:
        return f"EPSG:{32600 + zone if zone > 0 else 32700 - zone}"
    from pyproj.crs import ProjectedCRS
    from pyproj.crs.coordinate_operation import UTMConversion

    hemisphere = "N" if zone > 0 else "S"
    name = f"{_system(datum).name} / UTM zone {abs(zone)}{hemisphere}"
    system = ProjectedCRS(UTMConversion(str(abs(zone)), hemisphere), name, geodetic_crs=_system(datum))
    code = system.to_epsg()
    return f"EPSG:{code}" if code else system.to_wkt()


@cache
def _known(epsg: int) -> Any:
    if not epsg:
        return None
    from pyproj.exceptions import CRSError

    try:
        return _system(f"EPSG:{epsg}")
    except CRSError:
        return None


@cache
def _system(crs: str) -> Any:
    from pyproj import CRS

    return CRS(crs)


@cache
def _projection(crs: str) -> Any:
    from pyproj import Proj

    return Proj(crs)


@cache
def _transformer(source: str, target: str) -> Any:
    from pyproj import Transformer

    return Transformer.from_crs(source, target, always_xy=True)


def crs_title(crs: str) -> str:
    return f"{_system(crs).name} ({crs})" if crs.startswith("EPSG:") else str(_system(crs).name)


def _metres(crs: str) -> float:
    """Return the metres in a unit of a projection, or 1 for latitude and longitude."""
    return float(_system(crs).axis_info[0].unit_conversion_factor) if _system(crs).is_projected else 1.0


def reproject(source: str, target: str, points: Array) -> Array:
    """Transform points, which are in metres on any projection, whatever its own unit."""
    first, second = (points / _metres(source)).T.tolist()
    moved = np.column_stack(_transformer(source, target).transform(first, second)) * _metres(target)
    return np.where(np.isfinite(moved).all(axis=1, keepdims=True), moved, np.nan)
