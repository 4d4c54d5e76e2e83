"""Drilling a hole through an earth: its path, the beds it meets, and its true tops and facies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lithozone.model import Array, Trajectory, Well, runs

from .earth import Beds, Earth
from .rock import FACIES, Rock, rock_of
from .tools import UNITS, run_tools, wander

#: Easting and northing of every synthetic field's centre. They belong to no map projection.
CENTRE = np.array([500_000.0, 3_000_000.0])
HALF_FOOT = 0.1524
THINNEST_ZONE = 0.4  # metres; nobody picks less
_STATION, _FAULT_STEP = 40, 0.1  # metres of hole between the places where beds, and faults, are looked for
_LEAST_THROW = 3  # metres
_FAULT_DIP, _FAULT_HEIGHT = 55, 900  # degrees; and metres above its point at which a fault has died out

Row = dict[str, Any]


@dataclass(frozen=True)
class Fault:
    """A normal fault through ``point`` (east, north, TVDSS) that dips at 55° towards ``bearing`` degrees."""

    name: str
    point: tuple[float, float, float]
    bearing: float
    throw: float

    def drop(self, places: Array) -> Array:
        """Return the metres by which the rock at each east, north and TVDSS has moved down."""
        east, north, down = (places - self.point).T
        across = east * np.sin(np.radians(self.bearing)) + north * np.cos(np.radians(self.bearing))
        dying_upward = np.clip(1 + down / _FAULT_HEIGHT, 0, 1)
        return self.throw * dying_upward * (down < across * np.tan(np.radians(_FAULT_DIP)))


@dataclass(frozen=True)
class Hole:
    """A drilled well with the truth about it: rock at each log sample, and rows of a tops table."""

    well: Well
    rock: Rock
    tops: list[Row]

    def logged(self, curves: Sequence[str], rng: np.random.Generator) -> "Hole":
        md = self.well.md
        logs = run_tools(self.rock, md[1] - md[0], curves, rng)
        return replace(self, well=replace(self.well, curves=logs, units={name: UNITS[name] for name in logs}))

    def facies(self) -> list[Row]:
        """Return rows of a facies table, with boundaries midway between samples."""
        md = self.well.md
        edges = (np.append(md, md[-1] + self.well.step) - self.well.step / 2).round(2)
        names = np.array(FACIES)[self.rock.facies].tolist()
        return [
            {"well": self.well.name, "top": edges[first], "base": edges[last], "facies": names[first], "source": "log"}
            for first, last in zip(*runs(self.rock.facies), strict=True)
        ]


def survey(md: Array, inclination: Array, azimuth: Array, rng: np.random.Generator) -> Array:
    """Return md, inclination and azimuth as a driller would have followed this plan."""
    drift = 0.5 * wander(rng, len(md), 6) * np.minimum(md / 300, 1)
    return np.array([md, np.abs(inclination + drift), (azimuth + 2 * wander(rng, len(md), 10)) % 360]).round(2)


def surveyed(well: Well, stations: Array) -> Well:
    return replace(well, trajectory=Trajectory.from_angles(*stations))


def local(well: Well, md: Array) -> Array:
    """Return metres east and north of the field's centre, and TVDSS."""
    return well.position(md) - [*CENTRE, 0]


def beds_along(earth: Earth, well: Well, deepest: float, faults: Sequence[Fault] = ()) -> tuple[Beds, list[Row]]:
    """Return each bed where the hole enters it, with tops as measured depths, and the faults that it cuts."""
    md, cuts = np.linspace(0, deepest, int(deepest / _STATION)), []
    fine = np.arange(0, deepest, _FAULT_STEP) if faults else md
    places = local(well, fine)
    for fault in faults:
        for at in np.flatnonzero(np.abs(np.diff(fault.drop(places))) > _LEAST_THROW):
            md = np.union1d(md, fine[at : at + 2])  # a station on each side of the cut
            cuts.append({"well": well.name, "top": fault.name, "md": round(fine[at], 2), "type": "fault"})

    places = local(well, md)
    beds = earth.beds(places[:, 0], places[:, 1])
    unfaulted_depth = places[:, 2] - sum(fault.drop(places) for fault in faults)
    past_top = unfaulted_depth[:, None] - beds.top  # shaped (stations, beds), and positive below the bed's top
    # A bed is entered between the first station below its top and the one before. Deeper beds are extrapolated to.
    reached = past_top[-1] > 0
    station = np.clip(np.where(reached, (past_top > 0).argmax(axis=0), len(md)), 1, len(md) - 1)
    bed = np.arange(past_top.shape[1])
    before, after = past_top[station - 1, bed], past_top[station, bed]
    entry = md[station - 1] + np.diff(md)[station - 1] * before / (before - after)
    return replace(beds[station, bed], top=np.maximum.accumulate(entry)), cuts


def drill(earth: Earth, well: Well, beds: Beds, md: Array, contact: float, rng: np.random.Generator) -> Hole:
    """Sample ``beds`` (tops as measured depths) at ``md``. There is oil above the TVDSS ``contact``."""
    bed = np.maximum(np.searchsorted(beds.top, md, side="right") - 1, 0)
    rock = rock_of(earth, beds[bed], bed, contact - well.tvdss(md), wander(rng, len(md), 1.5))
    depths = beds.top[earth.first_bed].round(2).tolist()
    tops = []
    for unit, top, base in zip(earth.units, depths, [*depths[1:], np.inf], strict=True):
        if unit.picked and md[0] < top < md[-1]:
            pick = {"md": top} if base - top >= THINNEST_ZONE else {"status": "absent"}
            tops.append({"well": well.name, "top": unit.name, **pick})
    return Hole(replace(well, md=md, curves={}), rock, tops)


def samples(top: float, base: float, step: float = HALF_FOOT) -> Array:
    """Return log depths between two measured depths, on whole multiples of the step."""
    return (np.arange(np.ceil(top / step), base / step) * step).round(4)
