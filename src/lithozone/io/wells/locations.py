"""Putting wells on one map and one datum, and setting aside the positions and datums that cannot be right."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lithozone.io.names import listed
from lithozone.io.settings import FILE_NAME, Settings
from lithozone.model import Array, Finding

from .heads import Head

_LOWEST, _HIGHEST = -450.0, 5500.0  # metres: the Dead Sea's shore, and the highest rigs
_RELIEF = 250.0  # metres; a datum this far from its neighbours' needs rough ground to excuse it
_RIG_HEIGHT = 60.0
_FAR = 200_000.0


class Location(NamedTuple):
    """A well's head in metres, NaN where it is missing or suspect, and the doubts in words."""

    easting: float
    northing: float
    kb: float
    doubts: tuple[str, ...]


def place_wells(
    heads: Mapping[str, Sequence[Head]], mapped: bool, settings: Settings, findings: list[Finding]
) -> tuple[dict[str, Location], str | None]:
    """Return each well's place and the map's CRS, from its heads in order of trust.

    ``mapped`` says that some survey is in map coordinates, which the positions must then share.
    """
    names = list(heads)
    doubts: dict[str, list[str]] = {name: [] for name in names}

    def doubt(row: int, what: str, message: str) -> None:
        doubts[names[row]].append(f"suspect {what}")
        findings.append(Finding(f"suspect {what}", f"{message}; not used", well=names[row]))

    grid, globe = np.full((2, len(names), 2), np.nan)
    for row, name in enumerate(names):
        for head in reversed(heads[name]):
            if np.isfinite(head.easting + head.northing):
                scale = (head.xy_unit or settings.map_unit).metres
                if head.easting or head.northing or np.isnan(grid[row, 0]):
                    grid[row] = head.easting * scale, head.northing * scale
            if np.isfinite(head.longitude + head.latitude):
                globe[row] = head.longitude, head.latitude
    # On a local grid a head may well be at zero; among map coordinates, zero is an empty field.
    local = np.isfinite(grid).any() and 0 < np.nanmax(np.abs(grid)) < 100_000
    blank = (grid == 0).any(axis=1) & (not local)
    rough = (globe == globe.round()).any(axis=1)
    wrong = (
        (globe == 0).any(axis=1)
        | (np.abs(globe) > (360, 90)).any(axis=1)
        | (rough & (2 * rough.sum() < np.isfinite(globe[:, 0]).sum()))
    )
    given = grid.copy()
    given[wrong] = globe[wrong]
    grid[blank], globe[wrong] = np.nan, np.nan
    positions, crs = _one_map(names, grid, globe, mapped, settings, findings)
    for row in np.flatnonzero((blank | wrong) & np.isnan(positions[:, 0])).tolist():
        doubt(row, "position", f"{given[row, 0]:.10g}, {given[row, 1]:.10g} is not a whole position")
    if np.isfinite(positions[:, 0]).sum() >= 4:
        distance = np.linalg.norm(positions - np.nanmedian(positions, axis=0), axis=1)
        for row in np.flatnonzero(distance > max(_FAR, 10 * np.nanquantile(distance, 0.7, method="lower"))).tolist():
            doubt(row, "position", f"it lies {distance[row] / 1000:,.0f} km from the other wells")
            positions[row] = np.nan

    datums, grounds = np.full((2, len(names)), np.nan)
    for row, name in enumerate(names):
        known = [head for head in heads[name] if np.isfinite(head.kb)]
        known = [head for head in known if head.kb] or known
        datums[row] = kb = known[0].kb if known else np.nan
        grounds[row] = known[0].ground if known else np.nan
        if known and not _LOWEST < kb < _HIGHEST:
            doubt(row, "datum", f"no rig stands at {kb:,.1f} m")
            datums[row] = np.nan
        elif other := next((head.kb for head in known[1:] if abs(head.kb - kb) > 1), None):
            findings.append(
                Finding("datums disagree", f"{kb:.1f} m was used, but a header gives {other:.1f} m", well=name)
            )
    # Depths may all be measured from sea level, but one zero among real datums is an empty field.
    for row in np.flatnonzero((datums == 0) & np.nan_to_num(datums).any()).tolist():
        doubt(row, "datum", "it is 0, where other wells' are not")
        datums[row] = np.nan
    for row, usual in _odd_datums(datums, grounds, positions):
        doubt(row, "datum", f"it is {datums[row]:,.1f} m, where the wells around are at about {usual:,.0f} m")
        datums[row] = np.nan
    return {
        name: Location(positions[row, 0], positions[row, 1], datums[row], tuple(doubts[name]))
        for row, name in enumerate(names)
    }, crs


def _one_map(
    names: list[str], grid: Array, globe: Array, mapped: bool, settings: Settings, findings: list[Finding]
) -> tuple[Array, str | None]:
    """Return positions in metres on one map, projecting latitudes and longitudes where they can be put on it."""
    on_grid, on_globe = np.isfinite(grid[:, 0]), np.isfinite(globe[:, 0])
    crs = None if settings.crs is None else settings.coordinate_system.to_string()
    if not (on_globe & ~on_grid).any():
        return grid, crs
    from pyproj import Proj

    longitude, latitude = np.nanquantile(globe, 0.5, axis=0, method="lower")
    zone = int((longitude + 180) % 360 // 6) + 1
    projection = (
        Proj(settings.coordinate_system) if crs else Proj(proj="utm", zone=zone, south=latitude < 0, ellps="WGS84")
    )
    projected = np.column_stack(projection(globe[:, 0], globe[:, 1]))
    projected *= settings.coordinate_system.axis_info[0].unit_conversion_factor if crs else 1
    projected[~np.isfinite(projected).all(axis=1)] = np.nan
    if crs:
        return np.where(on_grid[:, None], grid, projected), crs
    shifts = (grid - projected)[on_grid & on_globe]
    if len(shifts) and np.abs(shifts).max() < 500:  # the same zone, perhaps on another geodetic datum
        return np.where(on_grid[:, None], grid, projected + np.median(shifts, axis=0)), None
    use_grid = mapped or on_grid.sum() >= on_globe.sum()
    if (lost := on_globe & ~on_grid if use_grid else on_grid & ~on_globe).any():
        wells = listed(name for name, dropped in zip(names, lost, strict=True) if dropped)
        message = f"{wells}: left off the map, as others are placed by {'easting' if use_grid else 'latitude'}"
        findings.append(Finding("two kinds of position", f"{message}; to use both, set crs in {FILE_NAME}"))
    if use_grid:
        return grid, None
    crs = f"EPSG:{(32700 if latitude < 0 else 32600) + zone}"
    findings.append(
        Finding("positions projected", f"latitudes and longitudes were put in UTM zone {zone} ({crs})", "note")
    )
    return projected, crs


def _odd_datums(datums: Array, grounds: Array, positions: Array) -> list[tuple[int, float]]:
    """Return the wells whose datum is far from those around them, each with the usual datum there."""
    known = np.flatnonzero(np.isfinite(datums))
    if len(known) < 3:
        return []
    others = known[:: len(known) // 2000 + 1]  # so that the time grows with the number of wells, not its square
    odd = []
    too_tall = (grounds > 0) & (datums > grounds + _RIG_HEIGHT)  # then the datum or the ground level is wrong
    for row in np.flatnonzero(too_tall | (np.abs(datums - np.median(datums[known])) > _RELIEF)):
        around = others[others != row]
        distance = np.square(positions[around] - positions[row]).sum(axis=1)
        if np.isfinite(distance).sum() > 8:
            around = around[np.argpartition(distance, 8)[:8]]
        usual = np.median(datums[around])
        apart, spread = abs(datums[row] - usual), np.median(np.abs(datums[around] - usual))
        if apart > max(_RELIEF, 6 * spread) or (too_tall[row] and abs(grounds[row] - usual) < apart / 2):
            odd.append((int(row), float(usual)))
    return odd
