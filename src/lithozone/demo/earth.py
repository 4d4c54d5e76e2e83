"""A layered earth whose beds thicken, thin and change facies from place to place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from lithozone.model import Array

Surface = Callable[[Array, Array], Array]

WAVES = 96  # plane waves that every lateral trend is summed from
RELIEF = 3.0  # metres of structure too small to map
#: The distances over which things change, in units of an earth's reach.
_MUD_REACH, _BED_REACH, _CYCLE_REACH, _UNIT_REACH = 1.5, 2, 3, 4
#: Standard deviations of muddiness. A cycle's is a share of its unit's patchiness.
_BED_MUD, _CYCLE_MUD, _BED_MUD_TREND = 0.09, 0.4, 0.1
#: Standard deviations of the logarithm of a bed's share of its unit's thickness.
_BED_SHARE, _CYCLE_SHARE, _CYCLE_SHARE_TREND = 0.45, 0.3, 0.4
_SILT_RUN = 5  # beds; silty ones come together
_HOT_SHARE, _HOT_API = 0.1, 18  # beds with mica or heavy minerals, clean sand too, and their mean extra gamma ray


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

        # A unit is a stack of cycles, and a cycle a stack of beds. Each bed knows its cycle and its unit.
        cycles_per_unit = [unit.cycles for unit in units]
        beds_per_cycle = [max(2, round(unit.thickness / unit.cycles / unit.bed)) for unit in units]
        cycles = sum(cycles_per_unit)
        cycle = np.repeat(np.arange(cycles), np.repeat(beds_per_cycle, cycles_per_unit))
        self.unit = np.repeat(np.arange(len(units)), cycles_per_unit)[cycle]
        self.first_bed = np.searchsorted(self.unit, np.arange(len(units)))
        count = len(cycle)

        def of_beds(name: str) -> Array:
            return np.array([getattr(unit, name) for unit in units])[self.unit]

        def trends(number: int, scale: float) -> Array:
            """Weights of the waves for ``number`` unit-variance trends, strongest near ``scale`` reaches."""
            spectrum = np.exp(-0.5 * np.log(self._wavelengths / (scale * reach)) ** 2)
            return rng.normal(size=(WAVES, number)) * (spectrum * np.sqrt(2 / (spectrum**2).sum()))[:, None]

        def cycle_deviates() -> Array:
            return rng.normal(size=cycles)[cycle]

        def cycle_trends() -> Array:
            return trends(cycles, _CYCLE_REACH)[:, cycle]

        # Each property of a bed is a value of its own, plus a trend across the map. Both are drawn once for the bed
        # and once for its whole cycle. The order of the draws fixes the field that a seed gives.
        motif = np.concatenate([_mud_profile(unit, beds) for unit, beds in zip(units, beds_per_cycle, strict=True)])
        mixed = 0.25 + 3 * motif * (1 - motif)  # clean sand and pure shale are more even than what lies between
        patchiness = of_beds("patchiness")
        self._mud = motif + _BED_MUD * mixed * rng.normal(size=count)
        self._mud += _CYCLE_MUD * patchiness * mixed * cycle_deviates()
        self._mud_trend = mixed * (patchiness * cycle_trends() + _BED_MUD_TREND * trends(count, _MUD_REACH))

        self._share = np.exp(_BED_SHARE * rng.normal(size=count) + _CYCLE_SHARE * cycle_deviates())
        self._share_trend = _CYCLE_SHARE_TREND * cycle_trends() + _BED_SHARE * trends(count, _BED_REACH)
        self._thickness_trend = trends(len(units), _UNIT_REACH)
        self._relief = trends(1, _CYCLE_REACH)[:, 0]

        # Lime has unit variance (0.8² + 0.6²), so it is positive in the unit's share of carbonate beds.
        mean_lime = np.array([NormalDist().inv_cdf(max(unit.carbonate, 1e-6)) for unit in units])[self.unit]
        self._lime = mean_lime + 0.8 * rng.normal(size=count)
        self._lime_trend = 0.6 * trends(count, _CYCLE_REACH)
        self._quality_trend = 0.7 * trends(count, _BED_REACH) + 0.7 * cycle_trends()  # unit variance again

        self.silty = np.convolve(rng.normal(size=count + _SILT_RUN - 1), np.ones(_SILT_RUN), "valid") > 0
        self.coal = rng.random(count) < of_beds("coal")
        hot = rng.exponential(_HOT_API, count) * (rng.random(count) < _HOT_SHARE)
        self.uranium = of_beds("uranium") * rng.lognormal(0, 0.3, count) + hot

    def beds(self, east: Array, north: Array) -> Beds:
        """Return the beds under each place, shaped ``(places, beds)``, with tops as TVDSS."""
        waves = np.cos(np.column_stack([east, north]) @ self._waves + self._phases)
        mean, variation = np.array([(unit.thickness, unit.variation) for unit in self.units]).T
        thickness = mean * np.maximum(1 + variation * (waves @ self._thickness_trend), 0)
        share = self._share * np.exp(waves @ self._share_trend)
        beds = share * (thickness / np.add.reduceat(share, self.first_bed, axis=1))[:, self.unit]
        first_top = self._structure(east, north) + RELIEF * (waves @ self._relief)
        top = first_top[:, None] + beds.cumsum(axis=1) - beds
        for unit, first in zip(self.units, self.first_bed, strict=True):
            if unit.uplift:
                raised = top[:, first:] - np.maximum(unit.uplift(east, north), 0)[:, None]
                top[:, first:] = np.maximum(raised, top[:, [first]])
        mud = np.clip(self._mud + waves @ self._mud_trend, 0, 1)
        return Beds(top, mud, self._lime + waves @ self._lime_trend, waves @ self._quality_trend)


def _mud_profile(unit: Unit, beds_per_cycle: int) -> Array:
    """Return the mean muddiness of each of a unit's beds, from the top down."""
    one_cycle = np.interp(np.linspace(0, 1, beds_per_cycle), np.linspace(0, 1, len(unit.mud)), unit.mud)
    return np.tile(one_cycle, unit.cycles)
