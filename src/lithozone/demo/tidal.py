"""The demo field: stacked tidal sands, parted by shale barriers that pinch out, on an oil-bearing anticline."""

from dataclasses import replace

import numpy as np

from lithozone.model import Array, Checkshots, Well

from .drilling import CENTRE, Hole, Row, beds_along, drill, local, samples, survey, surveyed
from .earth import Earth, Unit
from .synthetic import Synthetic, assemble, check_counts

CHANNEL = (0.62, 0.3, 0.14, 0.09, 0.05, 0.1)  # fines upward from a sharp base; its muddy cap mimics a barrier
BAR = (0.08, 0.08, 0.16, 0.3, 0.5)  # coarsens upward
UNITS = (
    Unit("Cover", 60, 0.04, (0.6, 0.85, 0.95), cycles=5, carbonate=0.1, picked=False),
    Unit("Upper Member", 42, 0.08, (0.38, 0.55, 0.8, 0.9), cycles=6, patchiness=0.14, carbonate=0.09, picked=False),
    Unit("Cycle A", 12, 0.25, (0.3, 0.3, 0.52, 0.74), cycles=2, patchiness=0.16, carbonate=0.07),
    Unit("Upper Sand", 17, 0.22, CHANNEL, cycles=2, patchiness=0.17),
    Unit("Shale Barrier 1", 1.9, 0.95, (0.88, 0.8), carbonate=0.0),
    Unit("Middle Sand", 23, 0.18, CHANNEL[1:], cycles=3, patchiness=0.17, carbonate=0.03),
    Unit("Shale Barrier 2", 3.0, 0.75, (0.78, 0.92, 0.8), carbonate=0.0),
    Unit("Lower Sand", 16, 0.25, BAR, cycles=2, patchiness=0.16, carbonate=0.04),
    Unit("Tidal Flat Base", 75, 0.05, (0.84, 0.7, 0.5, 0.36), cycles=11, patchiness=0.14, carbonate=0.04),
)
CURVES = ("GR", "RHOB", "NPHI", "PE", "RDEP", "DT", "DTS", "CALI")
CONTACT = 1902.0  # TVDSS of the oil-water contact
HALF_WIDTH = np.array([2100.0, 1300.0])  # of the drilled area, east and north
CORED = (1, 7)
#: Metres of hole at the bottom that each tool, higher on the string, never reaches.
_ABOVE_TOTAL_DEPTH = {"GR": 3.0, "NPHI": 2.2, "DT": 4.5, "DTS": 4.5, "RHOB": 1.2, "PE": 1.2, "CALI": 1.2}


def tidal_field(seed: int = 0, wells: int = 26, blind: int = 4) -> Synthetic:
    """Generate the demo field: seven zones, five facies, a full suite of logs, surveys and checkshots.

    Every second interpreted well has a facies log. The second and eighth have core instead, off depth
    by up to 2 m. The last ``blind`` wells are uninterpreted.
    """
    check_counts(wells, blind)
    earth = Earth(UNITS, _structure, 700.0, np.random.default_rng([seed, 0]))
    holes, described = [], []
    for number, target in enumerate(_targets(wells, np.random.default_rng([seed, 1]))):
        rng = np.random.default_rng([seed, 2, number])
        hole = _drilled(earth, number, target, rng)
        holes.append(hole)
        if number in CORED:
            described += _cored(hole, rng)
        elif number % 2 == 0:
            described += _interpreted(hole)
    tops = [row for hole in holes for row in hole.tops]
    facies = [row for hole in holes for row in hole.facies()]
    return assemble("Synthetic tidal field", earth, [hole.well for hole in holes], blind, tops, facies, described)


def two_way_time(place: Array, tvdss: Array, vp: Array) -> Array:
    """Return milliseconds from sea level at each TVDSS, given Vp in m/s there.

    Times hang from ``place``: east, north and TVDSS of the top of the first zone.
    """
    east, north, depth = place
    overburden = 2000 * 1750 / (2750 + 0.006 * east - 0.004 * north) + 2000 * (depth - 1750) / 3750
    elapsed = 2000 * np.cumsum(np.gradient(tvdss) / vp)
    return overburden + elapsed - np.interp(depth, tvdss, elapsed)


def _structure(east: Array, north: Array) -> Array:
    along, across = 0.94 * east - 0.34 * north, 0.34 * east + 0.94 * north  # the axis trends WNW
    return 1790 - 62 * np.exp(-((along / 2300) ** 2) - (across / 1150) ** 2) + 0.004 * across


def _targets(count: int, rng: np.random.Generator) -> Array:
    """Place each well where, of a few candidates, it is furthest from the others."""
    targets = np.zeros((1, 2))
    while len(targets) < count:
        bearing = rng.uniform(0, 2 * np.pi, 5)
        places = HALF_WIDTH * np.sqrt(rng.random((5, 1))) * np.column_stack([np.sin(bearing), np.cos(bearing)])
        room = np.linalg.norm(places[:, None] - targets, axis=2).min(axis=1)
        targets = np.vstack([targets, places[room.argmax()]])
    return targets


def _drilled(earth: Earth, number: int, target: Array, rng: np.random.Generator) -> Hole:
    md = np.arange(0.0, 2520, 30)
    hold = rng.uniform(18, 42) if number % 3 == 2 else 0.8
    stations = survey(md, np.clip((md - rng.uniform(600, 1000)) / 12, 0, hold), rng.uniform(0, 360, 1), rng)
    well = surveyed(Well(f"SYN-{number + 1:02}", easting=0, northing=0, kb=round(rng.uniform(58, 84), 1)), stations)
    path = well.position(md)
    easting, northing = (CENTRE + target - path[np.searchsorted(path[:, 2], 1870), :2]).round(1).tolist()
    well = replace(well, easting=easting, northing=northing)

    beds, _ = beds_along(earth, well, md[-1])
    first, last = beds.top[earth.first_bed[[2, -1]]]
    depths = samples(first - rng.uniform(28, 55), last + rng.uniform(20, 34))
    well = surveyed(well, stations[:, : np.searchsorted(md, depths[-1]) + 1])
    lacking = {"DTS": number > 3 and number % 5 in (0, 3), "PE": number % 9 == 6}
    hole = drill(earth, well, beds, depths, CONTACT, rng).logged([c for c in CURVES if not lacking.get(c)], rng)
    for name, curve in hole.well.curves.items():
        curve[depths > depths[-1] - _ABOVE_TOTAL_DEPTH.get(name, 0)] = np.nan
        if number % 8 == 5 and name in ("RHOB", "PE"):  # the pad was closed through a tight spot
            curve[np.abs(depths - first - 30) < 4] = np.nan
    return replace(hole, well=replace(hole.well, checkshots=_checkshots(hole, first, rng)))


def _checkshots(hole: Hole, first_top: Array, rng: np.random.Generator) -> Checkshots:
    md = hole.well.md
    twt = two_way_time(local(hole.well, first_top)[0], hole.well.tvdss(md), hole.rock.velocities()[0])
    levels = np.linspace(0, len(md) - 1, 9).astype(int)
    return Checkshots(md[levels].round(2), (twt[levels] + rng.normal(0, 0.25, len(levels))).round(2))


def _interpreted(hole: Hole) -> list[Row]:
    """Return the facies as read from logs, where beds under 0.4 m go unnoticed."""
    beds: list[Row] = []
    for bed in hole.facies():
        if beds and (bed["base"] - bed["top"] < 0.4 or bed["facies"] == beds[-1]["facies"]):
            beds[-1]["base"] = bed["base"]
        else:
            beds.append(bed)
    return beds


def _cored(hole: Hole, rng: np.random.Generator) -> list[Row]:
    """Return two 27 m cores at driller's depths, which are shallower than the logs'."""
    rows, start = [], round(hole.tops[0]["md"] - rng.uniform(2, 6), 2)
    for run, shift in enumerate(rng.uniform(0.5, 2.0, 2), 1):
        for bed in hole.facies():
            top, base = (round(np.clip(bed[edge] - shift, start, start + 27), 2) for edge in ("top", "base"))
            if base > top:
                rows.append(bed | {"top": top, "base": base, "source": "core", "core_run": str(run)})
        start += 31
    return rows
