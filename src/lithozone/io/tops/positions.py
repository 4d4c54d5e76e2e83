"""Picks that come with their own positions: a check on a well's head and path, and a stand-in where it has none."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.tables.well_names import rows_by_well
from lithozone.model import Array, Finding, Trajectory, Well

POSITION = ["easting", "northing", "tvdss"]
PATH_FROM_PICKS = "no survey, path from its picks"  # among a well's doubts

_DEVIATED = np.radians(5.0)
_ROUNDING = 2.0  # metres that depths and coordinates may be out by rounding and differing methods
_SAME_PLACE = 15.0  # metres on the map; heads are often given for the platform and not the slot
_SHORTEST_LEG = 5.0  # metres; between closer picks, rounding would decide the hole's direction


def place_by_picks(picks: pd.DataFrame, wells: dict[str, Well], findings: list[Finding]) -> pd.DataFrame:
    """Return the picks with only the user's own positions, and complete or check each well by them.

    ``picks`` has ``md``, ``tvd`` and ``POSITION`` in metres, ``computed`` and ``at_head``.
    """
    given = picks[[*POSITION, "tvd"]].to_numpy(copy=True)
    given[(picks["origin"] != "person").to_numpy()] = np.nan
    md, computed, at_head = (picks[name].to_numpy() for name in ("md", "computed", "at_head"))
    tops = picks["top"].to_numpy()
    placed = np.flatnonzero(np.isfinite(md) & np.isfinite(given).any(axis=1))
    placed = placed[_needs_a_look(picks.iloc[placed], given[placed], wells)]
    placed = placed[np.argsort(md[placed], kind="stable")]
    for name, among in rows_by_well(picks["well"].to_numpy()[placed]).items():
        rows, well = placed[among], wells[name]
        own = given[rows]
        if at_head[rows].all() and np.isfinite(own[0, 0]) and well.easting is None:
            well = replace(well, easting=float(own[0, 0]), northing=float(own[0, 1]))
        deviated = well.trajectory is None and _shows_deviation(well, md[rows], own, at_head[rows].any())
        if well.trajectory is not None or deviated:
            own[at_head[rows], :2] = np.nan
        if not deviated:  # what we wrote, and can compute again, follows the field as it is now
            own[:, :3][computed[rows, None] & np.isfinite(well.position(md[rows]))] = np.nan
        well = _with_head(well, md[rows], own, deviated)
        if deviated:
            well = _with_path(well, md[rows], own, findings)
        findings += _disagreement(well, tops[rows], md[rows], own)
        wells[name], given[rows] = well, own
    return picks.assign(easting=given[:, 0], northing=given[:, 1], tvdss=given[:, 2])


def _needs_a_look(picks: pd.DataFrame, given: Array, wells: dict[str, Well]) -> Array:
    """Mark the picks of all wells but those, the most by far, whose picks are plumb below a known head."""
    places, names = pd.factorize(picks["well"])
    vertical = [wells[name] if wells[name].trajectory is None else Well(name) for name in names]
    heads = np.array([(well.easting, well.northing, well.kb) for well in vertical], dtype=float).reshape(-1, 3)[places]
    md = picks["md"].to_numpy()
    plumb = np.column_stack([heads[:, :2], md - heads[:, 2], md])
    close = np.abs(given - plumb) < np.array([_SAME_PLACE, _SAME_PLACE, _ROUNDING, _ROUNDING]) / 3
    settled = (close | np.isnan(given)).all(axis=1) & np.isfinite(plumb).all(axis=1) & ~picks["computed"].to_numpy()
    return np.bincount(places, ~settled, len(names))[places] > 0


def _depths_below_datum(well: Well, given: Array) -> Array:
    """Return each pick's TVD, as given or from its TVDSS."""
    return np.where(np.isnan(given[:, 3]), given[:, 2] + (np.nan if well.kb is None else well.kb), given[:, 3])


def _shows_deviation(well: Well, md: Array, given: Array, at_head: bool) -> bool:
    """Say whether the picks of a well with no survey, in order of depth, cannot be in a vertical hole."""
    for down in (given[:, 2], given[:, 3]):
        known = np.isfinite(down)
        drilled, lost = md[known] - md[known][:1], (md - down)[known] - (md - down)[known][:1]
        if (lost > (1 - np.cos(_DEVIATED)) * drilled + _ROUNDING).any():
            return True
    # Against the head, a small misfit is more likely a wrong datum or position than a deviated hole.
    lost = md - _depths_below_datum(well, given)
    if (lost > 0.03 * md + 10 * _ROUNDING).any() and not np.ptp(md) > 100 * _ROUNDING > 100 * np.ptp(lost):
        return True
    on_map = np.isfinite(given[:, 0]) & (not at_head)
    stepped = np.linalg.norm(given[on_map, :2] - given[on_map, :2][:1], axis=1)
    if (stepped > np.sin(_DEVIATED) * (md[on_map] - md[on_map][:1]) + _SAME_PLACE).any():
        return True
    if well.easting is None or at_head or on_map.sum() != 1:
        return False
    away = np.linalg.norm(given[on_map, :2] - [well.easting, well.northing])
    return bool(np.sin(_DEVIATED) * md[on_map][0] + _SAME_PLACE < away < md[on_map][0] and not (lost < _ROUNDING).any())


def _with_head(well: Well, md: Array, given: Array, deviated: bool) -> Well:
    """Give a well that lacks them the datum and the position that its picks imply."""
    if (well.trajectory is not None and well.trajectory.absolute) or None not in (well.kb, well.easting):
        return well
    offsets = replace(well, easting=0.0, northing=0.0, kb=0.0).position(md)
    # One pick in a well with no survey cannot show that the hole above it is vertical.
    followed = well.trajectory is not None or (not deviated and np.ptp(md) > 0)
    tvd = np.where(np.isnan(given[:, 3]) & followed, offsets[:, 2], given[:, 3])
    datums = (tvd - given[:, 2])[np.isfinite(tvd - given[:, 2])]
    if well.kb is None and datums.size and "unreadable survey" not in well.doubts:
        kb = round(float(np.median(datums)), 4)
        well = replace(well, kb=kb) if limits.LOWEST_DATUM < kb < limits.HIGHEST_DATUM else well
    heads = (given[:, :2] - offsets[:, :2])[np.isfinite(given[:, 0])]
    if well.easting is None and heads.size:
        well = replace(well, easting=float(heads[0, 0]), northing=float(heads[0, 1]))
    return well


def _with_path(well: Well, md: Array, given: Array, findings: list[Finding]) -> Well:
    """Give a deviated well that has no survey a path of straight legs through its picks."""
    on_map, subsea, tvd = np.isfinite(given[:, 0]), np.isfinite(given[:, 2]), _depths_below_datum(well, given)
    head = np.array([well.easting, well.northing, well.kb], dtype=float) * [1, 1, -1]
    absolute = bool((on_map & subsea).any())
    if absolute:
        points = np.vstack([head, given[:, :3]])
    elif np.isfinite(tvd).any() or subsea.any():
        # With no datum, the hole is taken as vertical down to its first pick.
        down = tvd if np.isfinite(tvd).any() else given[:, 2] + (md - given[:, 2])[subsea][0]
        offsets = given[:, :2] - head[:2] if on_map.any() else np.zeros((len(md), 2))
        points = np.vstack([np.zeros(3), np.column_stack([offsets, down])])
    else:
        md, offsets = md[on_map], np.vstack([np.zeros(2), given[on_map, :2] - head[:2]])
        drops = np.diff(md, prepend=0) ** 2 - (np.diff(offsets, axis=0) ** 2).sum(axis=1)  # by Pythagoras, squared
        points = np.column_stack([offsets, np.append(0, np.cumsum(np.sqrt(drops.clip(0))))])
    stations, points = _reachable(np.append(0.0, md), points)
    if len(stations) < 2 and not absolute:
        return well
    message = "it has no survey, but its picks show that it is deviated; its path was drawn through them"
    findings.append(Finding("path from picks", message, well=well.name))
    doubts = (*well.doubts, PATH_FROM_PICKS)
    return replace(well, trajectory=Trajectory(stations, points, absolute=absolute), doubts=doubts)


def _reachable(md: Array, points: Array) -> tuple[Array, Array]:
    """Keep the stations that the hole can join, working up from the deepest: no leg is longer than its hole."""
    kept: list[int] = []
    for row in np.flatnonzero(np.isfinite(points).all(axis=1))[::-1]:
        if kept:
            drilled, drawn = md[kept[-1]] - md[row], np.linalg.norm(points[kept[-1]] - points[row])
            if drilled < _SHORTEST_LEG or drawn > 1.01 * drilled + _ROUNDING:
                continue
        kept.append(row)
    return md[kept[::-1]], points[kept[::-1]]


def _disagreement(well: Well, tops: Array, md: Array, given: Array) -> list[Finding]:
    """Report the pick that lies furthest from where the well's head and path put it, if that is far."""
    apart = np.nan_to_num(given[:, :3] - well.position(md))
    across, down = np.hypot(apart[:, 0], apart[:, 1]), np.abs(apart[:, 2])
    # A hole with no survey that counts as vertical may still wander a little.
    wander = 0.0 if well.trajectory is not None else _DEVIATED
    excess = np.maximum(
        across - _SAME_PLACE - (0.003 + np.sin(wander)) * md, down - _ROUNDING - (1.0005 - np.cos(wander)) * md
    )
    if not (excess > 0).any():
        return []
    worst = excess.argmax()
    others = f", and {(excess > 0).sum() - 1} more picks are off too" if (excess > 0).sum() > 1 else ""
    message = (
        f"the position given for {tops[worst]} is {across[worst]:,.0f} m across and {down[worst]:,.1f} m vertically "
        f"from where the well's head and path put it{others}; kept as given, so check the datum and the survey"
    )
    return [Finding("pick off the path", message, well=well.name)]
