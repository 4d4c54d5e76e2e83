"""A layered earth whose beds thicken, thin and change facies from place to place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from lithozone.model import Array

Surface = Callable[[Array, Array], Array]

WAVES = 96  # plane waves that every lateral trend is summed from
RELIEF = 3.0  # metres of structure too small to map


@dataclass(frozen=True)
class Unit:
    """A stratigraphic unit, built of repeated depositional cycles.

    Attributes
    ----------
    thickness, variation
        Mean thickness in metres, and its standard deviation as a share of that. Above about 0.5 it pinches out.
    mud
        Muddiness from the top of a cycle to its base: 0 is clean sand and 1 is pure shale.
    bed
        Mean thickness of one bed, in metres.
    patchiness
        How much the muddiness of a cycle changes from place to place.
    carbonate, coal
        The share of beds that are carbonate or coal.
    uranium
        Gamma ray, in API, beyond what the clay explains.
    picked
        Whether geologists pick its top.
    uplift
        Metres by which this unit and all below it were raised, and planed off, before the unit above was laid down.
    """

    name: str
    thickness: float
    variation: float
    mud: tuple[float, ...]
    cycles: int = 1
    bed: float = 0.55
    patchiness: float = 0.1
    carbonate: float = 0.02
    coal: float = 0.0
    uranium: float = 0.0
    picked: bool = True
    uplift: Surface | None = None


@dataclass(frozen=True)
class Beds:
    """Every bed of an earth, on the last axis, under one or more places.

    ``top`` is a depth in metres. ``lime`` is positive in carbonate. ``quality`` is a standard normal
    deviate for sorting and cement, which make a bed more or less porous than its mud suggests.
    """

    top: Array
    mud: Array
    lime: Array
    quality: Array

    def __getitem__(self, index: object) -> "Beds":
        return Beds(*(values[index] for values in vars(self).values()))


class Earth:
    """Units stacked below a ``structure`` (TVDSS of the first top), varying over about ``reach`` metres.

    Places are metres east and north of the field's centre.
    """

    def __init__(self, units: Sequence[Unit], structure: Surface, reach: float, rng: np.random.Generator) -> None:
        self.units, self._structure = tuple(units), structure
        self._wavelengths = reach * np.geomspace(0.5, 40, WAVES)
        bearing = rng.uniform(0, np.pi, WAVES)
        self._waves = 2 * np.pi / self._wavelengths * np.array([np.sin(bearing), 1.6 * np.cos(bearing)])
        self._phases = rng.uniform(0, 2 * np.pi, WAVES)

        per_cycle = [max(2, round(unit.thickness / unit.cycles / unit.bed)) for unit in units]
        sizes = np.repeat(per_cycle, [unit.cycles for unit in units])
        cycle = np.repeat(np.arange(len(sizes)), sizes)
        self.unit = np.repeat(np.arange(len(units)), [unit.cycles for unit in units])[cycle]
        self.first_bed = np.searchsorted(self.unit, np.arange(len(units)))
        count = len(cycle)

        def of_beds(name: str) -> Array:
            return np.array([getattr(unit, name) for unit in units])[self.unit]

        def trends(number: int, scale: float) -> Array:
            """Weights of the waves for ``number`` unit-variance trends, strongest near ``scale`` reaches."""
            spectrum = np.exp(-0.5 * np.log(self._wavelengths / (scale * reach)) ** 2)
            return rng.normal(size=(WAVES, number)) * (spectrum * np.sqrt(2 / (spectrum**2).sum()))[:, None]

        motif = np.concatenate(
            [
                np.tile(np.interp(np.linspace(0, 1, size), np.linspace(0, 1, len(unit.mud)), unit.mud), unit.cycles)
                for unit, size in zip(units, per_cycle, strict=True)
            ]
        )
        mixed = 0.25 + 3 * motif * (1 - motif)  # clean sand and pure shale are more even than what lies between
        self._mud = motif + 0.09 * mixed * rng.normal(size=count)
        self._mud += 0.4 * of_beds("patchiness") * mixed * rng.normal(size=len(sizes))[cycle]
        self._mud_trend = mixed * (of_beds("patchiness") * trends(len(sizes), 3)[:, cycle] + 0.1 * trends(count, 1.5))
        self._share = np.exp(0.45 * rng.normal(size=count) + 0.3 * rng.normal(size=len(sizes))[cycle])
        self._share_trend = 0.4 * trends(len(sizes), 3)[:, cycle] + 0.45 * trends(count, 2)
        self._thickness_trend = trends(len(units), 4)
        self._relief = trends(1, 3)[:, 0]
        odds = np.array([NormalDist().inv_cdf(max(unit.carbonate, 1e-6)) for unit in units])[self.unit]
        self._lime, self._lime_trend = odds + 0.8 * rng.normal(size=count), 0.6 * trends(count, 3)
        self._quality_trend = 0.7 * trends(count, 2) + 0.7 * trends(len(sizes), 3)[:, cycle]
        self.silty = np.convolve(rng.normal(size=count + 4), np.ones(5), "valid") > 0
        self.coal = rng.random(count) < of_beds("coal")
        hot = rng.exponential(18, count) * (rng.random(count) < 0.1)  # mica and heavy minerals, also in clean sand
        self.uranium = of_beds("uranium") * rng.lognormal(0, 0.3, count) + hot

    def beds(self, east: Array, north: Array) -> Beds:
        """Return the beds under each place, shaped ``(places, beds)``, with tops as TVDSS."""
        waves = np.cos(np.column_stack([east, north]) @ self._waves + self._phases)
        mean, variation = np.array([(unit.thickness, unit.variation) for unit in self.units]).T
        thickness = mean * np.maximum(1 + variation * (waves @ self._thickness_trend), 0)
        share = self._share * np.exp(waves @ self._share_trend)
        beds = share * (thickness / np.add.reduceat(share, self.first_bed, axis=1))[:, self.unit]
        top = (self._structure(east, north) + RELIEF * (waves @ self._relief))[:, None] + beds.cumsum(axis=1) - beds
        for unit, first in zip(self.units, self.first_bed, strict=True):
            if unit.uplift:
                raised = top[:, first:] - np.maximum(unit.uplift(east, north), 0)[:, None]
                top[:, first:] = np.maximum(raised, top[:, [first]])
        mud = np.clip(self._mud + waves @ self._mud_trend, 0, 1)
        return Beds(top, mud, self._lime + waves @ self._lime_trend, waves @ self._quality_trend)
