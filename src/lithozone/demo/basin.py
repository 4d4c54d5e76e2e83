"""A basin of any number of vertical wells with short logs."""

from dataclasses import replace

import numpy as np

from lithozone.model import Array, Well
from lithozone.runtime.monitor import track

from .drilling import CENTRE, drill, samples
from .earth import Earth, Unit
from .synthetic import Synthetic, assemble, check_counts

SHOREFACE = (0.14, 0.25, 0.5, 0.75, 0.9)
UNITS = (
    Unit("Cover", 45, 0.05, (0.5, 0.75, 0.9), cycles=3, bed=1.2, picked=False),
    Unit("Shoreface 1", 16, 0.2, SHOREFACE, bed=0.8, patchiness=0.14),
    Unit("Shoreface 2", 13, 0.25, SHOREFACE, bed=0.8, patchiness=0.14),
    Unit("Marine Shale", 11, 0.2, (0.85, 0.95), bed=0.8, uranium=12),
    Unit("Glauconitic Sand", 4, 0.7, (0.25, 0.35), bed=0.8, uranium=14, carbonate=0.08),
    Unit("Bay Fill", 12, 0.25, (0.35, 0.6, 0.8), cycles=2, bed=0.8, patchiness=0.18, coal=0.03),
    Unit("Estuary", 24, 0.3, (0.7, 0.5, 0.3, 0.12), cycles=2, bed=0.8, patchiness=0.24),
    Unit("Valley Fill", 12, 0.65, (0.5, 0.12, 0.06), bed=0.8, patchiness=0.2),
    Unit("Limestone", 40, 0.02, (0.4, 0.6), cycles=3, bed=1.2, carbonate=0.85),
)
CURVES = ("GR", "RHOB", "NPHI", "RDEP")
SPACING = 1500.0  # metres between wells, whatever their number


def basin_field(seed: int = 0, wells: int = 200, blind: int | None = None) -> Synthetic:
    """Generate a basin with eight tops, whose area grows with the number of wells.

    Logs are about 140 m long at 0.25 m, and one well in seven has only gamma ray and resistivity.
    The last ``blind`` wells, by default a fifth, are uninterpreted. There are no facies.
    """
    blind = wells // 5 if blind is None else blind
    check_counts(wells, blind)
    earth = Earth(UNITS, _structure, 3000.0, np.random.default_rng([seed, 0]))
    rng = np.random.default_rng([seed, 1])
    places = (rng.uniform(-0.5, 0.5, (wells, 2)) * SPACING * np.sqrt(wells)).round(1)
    drilled, tops = [], []
    for number in track(range(wells), "Generating wells"):
        east, north = places[[number]].T
        easting, northing = (CENTRE + places[number]).round(1).tolist()
        kb = round(rng.normal(320, 12), 1)
        beds = earth.beds(east, north)[0]
        beds = replace(beds, top=beds.top + kb)
        first, last = beds.top[earth.first_bed[[1, -1]]]
        md = samples(first - rng.uniform(10, 40), last + rng.uniform(6, 30), 0.25)
        well = Well(f"SYN-{number + 1:05}", easting=easting, northing=northing, kb=kb)
        hole = drill(earth, well, beds, md, last - kb - rng.uniform(0, 45), rng)
        drilled.append(hole.logged(("GR", "RDEP") if number % 7 == 6 else CURVES, rng).well)
        tops += hole.tops
    return assemble("Synthetic basin", earth, drilled, blind, tops)


def _structure(east: Array, north: Array) -> Array:
    return 520 - 0.0015 * east + 0.0006 * north + 14 * np.sin(east / 9000) * np.cos(north / 13000)
