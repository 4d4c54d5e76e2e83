"""Putting wells on one map and one datum, and setting aside the positions and datums that cannot be right."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lithozone.io import limits
from lithozone.io.geodesy import UNSTATED
from lithozone.io.settings import Settings
from lithozone.model import Array, Finding

from .crs import map_unit_of
from .heads import Head
from .maps import FieldMap, Positions, one_map

_RELIEF = 250.0  # metres; a datum this far from its neighbours' needs rough ground to excuse it
_RIG_HEIGHT = 60.0
_FAR = 200_000.0
_SAME_SITE = 1_000.0
_NEAR_DEGREES = 3.0


class Location(NamedTuple):
    """A well's head in metres, NaN where it is missing or suspect, and the doubts in words."""

    easting: float
    northing: float
    kb: float
    doubts: tuple[str, ...]


def place_wells(
    heads: Mapping[str, Sequence[Head]], mapped: bool, settings: Settings, findings: list[Finding]
) -> tuple[dict[str, Location], FieldMap]:
    """Return each well's place and the map that they are on, from its heads in order of trust.

    ``mapped`` says that some survey is in map coordinates, which the positions must then share.
    """
    names = list(heads)
    chart, wrong_positions = _sound_positions(_trusted_positions(heads, settings), mapped, settings, findings)
    datums, wrong_datums = _sound_datums(heads, chart.positions, findings)
    doubts: dict[int, tuple[str, ...]] = {}
    for what, causes in (("suspect position", wrong_positions), ("suspect datum", wrong_datums)):
        for row, cause in causes.items():
            doubts[row] = (*doubts.get(row, ()), what)
            findings.append(Finding(what, f"{cause}; not used", well=names[row]))
    places = np.column_stack([chart.positions, datums]).tolist()
    return {
        name: Location(easting, northing, kb, doubts.get(row, ()))
        for row, (name, (easting, northing, kb)) in enumerate(zip(names, places, strict=True))
    }, chart


def _trusted_positions(heads: Mapping[str, Sequence[Head]], settings: Settings) -> Positions:
    """Return each well's most trusted easting and northing, and its most trusted longitude and latitude."""
    grid, globe = np.full((2, len(heads), 2), np.nan)
    given = Positions(list(heads), grid, globe, [UNSTATED] * len(heads), [UNSTATED] * len(heads))
    usual_unit = settings.map_unit.metres
    for row, own in enumerate(heads.values()):
        place = (math.nan, math.nan)
        for head in reversed(own):
            if math.isfinite(head.easting + head.northing) and (head.easting or head.northing or math.isnan(place[0])):
                scale = head.xy_unit.metres if head.xy_unit else map_unit_of(head.grid_reference) or usual_unit
                before, place = place, (head.easting * scale, head.northing * scale)
                # A survey's header may name the map of a position that the wells table repeats.
                known = given.grid_references[row] if math.dist(before, place) < _SAME_SITE else UNSTATED
                grid[row], given.grid_references[row] = place, head.grid_reference.filled_from(known)
            if math.isfinite(head.longitude + head.latitude):
                globe[row], given.globe_references[row] = (head.longitude, head.latitude), head.globe_reference
    return given


def _sound_positions(
    given: Positions, mapped: bool, settings: Settings, findings: list[Finding]
) -> tuple[FieldMap, dict[int, str]]:
    """Return the map without the positions that cannot be right, and what is wrong with each of those."""
    grid, globe = given.grid, given.globe
    # On a local grid a head may well be at zero; among map coordinates, zero is an empty field.
    local = np.isfinite(grid).any() and 0 < np.nanmax(np.abs(grid)) < 100_000
    blank = (grid == 0).any(axis=1) & (not local)
    rough = (globe == globe.round()).any(axis=1)
    rough &= 2 * rough.sum() < np.isfinite(globe[:, 0]).sum()
    wrong = (globe == 0).any(axis=1) | (np.abs(globe) > (360, 90)).any(axis=1) | rough
    written = np.where(wrong[:, None], globe, grid)
    causes = {
        row: f"{written[row, 0]:.10g}, {written[row, 1]:.10g} is not a whole position"
        for row in np.flatnonzero(blank | wrong).tolist()
    }
    grid[blank], globe[wrong] = np.nan, np.nan
    for row in _mirrored(globe):
        causes[row] = f"{globe[row, 0]:.10g}, {globe[row, 1]:.10g} seems to have lost a minus sign that the others have"
        globe[row] = np.nan
    chart = one_map(given, mapped, settings, findings)
    positions = chart.positions
    causes = {row: cause for row, cause in causes.items() if np.isnan(positions[row, 0])}
    if np.isfinite(positions[:, 0]).sum() >= 4:
        distance = np.linalg.norm(positions - np.nanmedian(positions, axis=0), axis=1)
        for row in np.flatnonzero(distance > max(_FAR, 10 * np.nanquantile(distance, 0.7, method="lower"))).tolist():
            causes[row] = f"it lies {distance[row] / 1000:,.0f} km from the other wells"
            positions[row] = np.nan
    return chart, causes


def _mirrored(globe: Array) -> list[int]:
    """Return the wells far to the east or north that a minus sign would put among others to the west or south."""
    rows: set[int] = set()
    for angles in globe.T:
        if (angles < -_NEAR_DEGREES).any():
            usual = np.median(angles[angles < -_NEAR_DEGREES])
            near = min(_NEAR_DEGREES, -usual / 5)  # a region may lie on both sides of Greenwich or the equator
            rows.update(np.flatnonzero(np.abs(angles + usual) < near).tolist())
    # Where only a few have the sign, it is they that are wrong, and far from the rest.
    return sorted(rows) if 2 * len(rows) <= np.isfinite(globe[:, 0]).sum() else []


def _sound_datums(
    heads: Mapping[str, Sequence[Head]], positions: Array, findings: list[Finding]
) -> tuple[Array, dict[int, str]]:
    """Return each well's datum, NaN where it cannot be right, and what is wrong with each of those."""
    datums, grounds = np.full((2, len(heads)), np.nan)
    at_sea_level = np.zeros(len(heads), dtype=bool)
    causes = {}
    for row, (name, own) in enumerate(heads.items()):
        known = [head for head in own if math.isfinite(head.kb)]
        known = [head for head in known if head.kb or head.at_sea_level] or known
        if not known:
            continue
        kb, grounds[row], at_sea_level[row] = known[0].kb, known[0].ground, known[0].at_sea_level
        if not limits.LOWEST_DATUM < kb < limits.HIGHEST_DATUM:
            causes[row] = f"no rig stands at {kb:,.1f} m"
            continue
        datums[row] = kb
        if others := [head.kb for head in known[1:] if abs(head.kb - kb) > 1]:
            message = f"{kb:.1f} m was used, but a header gives {others[0]:.1f} m"
            findings.append(Finding("datums disagree", message, well=name))
    # Depths may all be measured from sea level, but one zero among real datums is an empty field.
    for row in np.flatnonzero((datums == 0) & ~at_sea_level & np.nan_to_num(datums).any()).tolist():
        causes[row] = "it is 0, where other wells' are not"
        datums[row] = np.nan
    for row, usual in _odd_datums(np.where(at_sea_level, np.nan, datums), grounds, positions):
        causes[row] = f"it is {datums[row]:,.1f} m, where the wells around are at about {usual:,.0f} m"
        datums[row] = np.nan
    return datums, causes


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
        apart, relief = abs(datums[row] - usual), np.median(np.abs(datums[around] - usual))
        if apart > max(_RELIEF, 6 * relief) or (too_tall[row] and abs(grounds[row] - usual) < apart / 2):
            odd.append((int(row), float(usual)))
    return odd
