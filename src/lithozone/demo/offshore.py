"""An offshore field: long deviated wells from one platform, down to a faulted and eroded reservoir."""

from dataclasses import replace

import numpy as np

from lithozone.model import Array, Well

from .drilling import CENTRE, Fault, Hole, beds_along, drill, samples, survey, surveyed
from .earth import Earth, Unit
from .synthetic import Synthetic, assemble, check_counts

CONTACT = 2720.0
FAULTS = (Fault("East Fault", (650, 0, 2600), 280, 32), Fault("West Fault", (-1000, 0, 2600), 75, 55))
CURVES = ("GR", "RHOB", "NPHI", "PE", "RDEP", "DT", "CALI")


def _uplift(east: Array, north: Array) -> Array:
    return 42 + 0.024 * east + 0.008 * north


UNITS = (
    Unit("Glacial Clay", 520, 0.02, (0.5, 0.7, 0.8), cycles=9, bed=3, carbonate=0.0, picked=False),
    Unit("Shelf Sand", 190, 0.14, (0.1, 0.12, 0.25, 0.7), cycles=4, bed=2.5, patchiness=0.16),
    Unit("Green Claystone", 560, 0.04, (0.72, 0.85, 0.9), cycles=7, bed=2.5, patchiness=0.06),
    Unit("Tuff", 65, 0.15, (0.78, 0.6, 0.42, 0.5), bed=1.2),
    Unit("Grey Shale", 170, 0.08, (0.95, 0.85, 0.8), cycles=2, bed=2, uranium=14),
    Unit("Fan Sand", 110, 0.5, (0.75, 0.15, 0.08, 0.08), cycles=5, bed=1.6, patchiness=0.2),
    Unit("Chalk", 280, 0.07, (0.25, 0.4, 0.7), cycles=5, bed=2, carbonate=0.93),
    Unit("Marl", 430, 0.05, (0.62, 0.75, 0.85), cycles=8, bed=2, carbonate=0.14),
    Unit("Red Claystone", 115, 0.12, (0.9, 0.8, 0.62), cycles=2, bed=1.2, carbonate=0.08),
    Unit("Hot Shale", 34, 0.1, (0.95, 1.0, 0.9), bed=0.8, uranium=75, uplift=_uplift),
    Unit("Offshore Silt", 26, 0.15, (0.75, 0.62, 0.5), carbonate=0.06),
    Unit("Upper Shoreface", 18, 0.2, (0.08, 0.12, 0.3, 0.5), cycles=2, patchiness=0.14),
    Unit("Coastal Plain", 32, 0.15, (0.9, 0.65, 0.3, 0.15), cycles=5, patchiness=0.22, coal=0.08),
    Unit("Barrier Sand", 12, 0.3, (0.08, 0.04, 0.06)),
    Unit("Lower Shoreface", 24, 0.15, (0.16, 0.25, 0.4, 0.62), uranium=16, carbonate=0.08),
    Unit("Basal Fan", 5, 0.7, (0.15, 0.1)),
    Unit("Prodelta Shale", 160, 0.03, (0.72, 0.85, 0.95), cycles=6, bed=0.9),
)


def offshore_field(seed: int = 0, wells: int = 14, blind: int = 3) -> Synthetic:
    """Generate a platform field with logs of 2.5 to 4 km, and only gamma ray above the reservoir section.

    Thick overburden formations lie on an unconformity that truncates thin, tilted reservoir zones.
    Two normal faults cut out section; their cuts are in the tops table. The fourth and ninth wells
    are sidetracks of the well before. The last ``blind`` wells are uninterpreted.
    """
    check_counts(wells, blind)
    earth = Earth(UNITS, _seabed, 1100.0, np.random.default_rng([seed, 0]))
    md = np.arange(0.0, 5400, 30)
    holes: list[Hole] = []
    stations = np.empty(0)
    for number in range(wells):
        rng = np.random.default_rng([seed, 2, number])
        if number in (3, 8):
            start = float(md[rng.integers(55, 70)])
            well = replace(holes[-1].well, name=f"{holes[-1].well.name} T2", parent=holes[-1].well.name)
            turned = np.clip((md - start) / 500, 0, 1)
            stations = np.array([md, stations[1] + 7 * turned, (stations[2] + 55 * turned) % 360]).round(2)
        else:
            start = 160 + rng.uniform(0, 40)
            easting, northing = (CENTRE + 2.5 * np.array(divmod(number, 5))).tolist()
            well = Well(f"SYN-A-{number + 1:02}", easting=easting, northing=northing, kb=44.0)
            stations = _plan(md, number, rng)
        holes.append(_drilled(earth, well, stations, start, rng))
    tops = [row for hole in holes for row in hole.tops]
    facies = [
        [bed for bed in hole.facies() if bed["top"] >= hole.well.md[np.isfinite(hole.well.curves["RHOB"])][0]]
        for hole in holes
    ]
    true, described = ([bed for beds in chosen for bed in beds] for chosen in (facies, facies[::2]))
    return assemble("Synthetic offshore field", earth, [hole.well for hole in holes], blind, tops, true, described)


def _seabed(east: Array, north: Array) -> Array:
    return 105 + 28 * (1 - np.exp(-((east / 2200) ** 2) - (north / 2800) ** 2))


def _plan(md: Array, number: int, rng: np.random.Generator) -> Array:
    """Build angle, hold it, and drop some of it above the reservoir. The first well is the vertical discovery."""
    hold = rng.uniform(18, 56) if number else 0.5
    built = np.clip((md - rng.uniform(260, 700)) / 13, 0, hold)
    dropped = rng.uniform(0, 0.45) * hold * np.clip((md - 2300) / 700, 0, 1)
    return survey(md, built - dropped, np.full(len(md), 137.5 * number + rng.normal(0, 12)), rng)


def _drilled(earth: Earth, well: Well, stations: Array, start: float, rng: np.random.Generator) -> Hole:
    beds, cuts = beds_along(earth, surveyed(well, stations), stations[0, -1], FAULTS)
    tops = beds.top[earth.first_bed]
    md = samples(start, tops[-1] + rng.uniform(25, 70))
    well = surveyed(well, stations[:, : np.searchsorted(stations[0], md[-1]) + 1])
    hole = drill(earth, well, beds, md, CONTACT, rng).logged(CURVES, rng)
    shoes = np.array([tops[2], tops[6], tops[8]]) + rng.uniform([60, -60, 10], [200, -20, 50])
    for name, curve in hole.well.curves.items():
        if name != "GR":
            curve[md < shoes[-1]] = np.nan
    # Each hole section has its own tool, size and mud, so the gamma ray's baseline jumps at every casing shoe.
    section = np.searchsorted(shoes, md)
    gain, potash = rng.normal([0.68, 0.85, 0.95, 1], [0.07, 0.08, 0.06, 0]), rng.uniform(0, [4, 22, 14, 0])
    gamma = (hole.well.curves["GR"] * gain[section] + potash[section]).round(2)
    logged = replace(hole.well, curves={**hole.well.curves, "GR": gamma})
    return Hole(logged, hole.rock, hole.tops + [cut for cut in cuts if md[0] < cut["md"] < md[-1]])
