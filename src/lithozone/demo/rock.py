"""What the beds are made of, and the physical properties that follow."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array

from .earth import Beds, Earth

FACIES = ("Shale", "Siltstone", "Heterolithic", "Sandstone", "Carbonate", "Coal")
SHALE, SILTSTONE, HETEROLITHIC, SANDSTONE, CARBONATE, COAL = range(len(FACIES))
COLOURS = dict(zip(FACIES, ("#6f7b72", "#a9b87a", "#e39b4c", "#f5d949", "#5b9bd5", "#222222"), strict=True))

# Quartz, wet clay, calcite and coal.
_DENSITY = np.array([2.65, 2.60, 2.71, 1.45])
_NEUTRON = np.array([-0.025, 0.42, 0.0, 0.52])  # limestone units
_CAPTURE = np.array([4.8, 10.6, 13.8, 0.5])  # volumetric photoelectric cross-section
_GAMMA = np.array([16.0, 165.0, 12.0, 25.0])
_BRINE, _OIL, _QUARTZ, _CALCITE_LESS_QUARTZ = 2.8, 1.0, 37.0, 40  # bulk moduli in GPa
_OIL_DENSITY, _BRINE_LESS_OIL = 0.8, 0.25  # g/cm³
_COAL_VP, _COAL_VS, _LIMESTONE_VPVS = 2.4, 1.15, 1.9
_BRINE_OHMS, _CLAY_OHMS = 0.045, 1.9

_SANDY, _SHALY = 0.3, 0.68  # the muddiness at which sandstone ends, and shale begins
#: The usual clay share and porosity at each of these values of muddiness.
_MUDDINESS = (0, _SANDY, _SHALY, 1)
_CLAY = (0.035, 0.17, 0.45, 0.7)
_POROSITY = (0.235, 0.175, 0.085, 0.06)
_MOST_CALCITE, _COAL_IN_COAL = 0.93, 0.8  # shares of the solid
_SILT_API = 9  # from feldspar and mica


@dataclass(frozen=True)
class Rock:
    """Rock at a series of samples.

    ``solids`` holds the shares of quartz, clay, calcite and coal in the solid, on its last axis.
    ``water`` is the water saturation, and ``uranium`` the gamma ray in API that the solids do not explain.
    """

    facies: Array
    solids: Array
    porosity: Array
    water: Array
    uranium: Array

    @property
    def clay(self) -> Array:
        return self.solids[..., 1]

    def gamma_ray(self) -> Array:
        """Return API units."""
        return (1 - self.porosity) * (self.solids @ _GAMMA) + self.uranium

    def density(self) -> Array:
        """Return g/cm³."""
        return (1 - self.porosity) * (self.solids @ _DENSITY) + self.porosity * (
            _OIL_DENSITY + _BRINE_LESS_OIL * self.water
        )

    def neutron(self) -> Array:
        """Return porosity in limestone units."""
        return (1 - self.porosity) * (self.solids @ _NEUTRON) + self.porosity * (0.88 + 0.1 * self.water)

    def photoelectric(self) -> Array:
        """Return barns per electron."""
        return ((1 - self.porosity) * (self.solids @ _CAPTURE) + 0.9 * self.porosity) / self.density()

    def conductivity(self) -> Array:
        """Return siemens per metre, by Simandoux's equation."""
        shaly = self.clay**1.3 * self.water / _CLAY_OHMS
        return (self.porosity**2 * self.water**2 / _BRINE_OHMS + shaly) * (1 - self.solids[..., 3]) + 0.004

    def velocities(self) -> tuple[Array, Array]:
        """Return Vp and Vs in m/s: Han's relations for wet shaly sand, mixed with the rest, then Gassmann for oil."""
        _, clay, calcite, coal = np.moveaxis(self.solids, -1, 0)
        clastic = 1 - calcite - coal
        clastic_vp = 5.59 - 6.93 * self.porosity - 2.35 * clay  # km/s, like all speeds here
        clastic_vs = 3.52 - 4.91 * self.porosity - 2.0 * clay
        limestone_vp = 6.2 - 9.5 * self.porosity
        # The time average: slownesses add by volume.
        vp = 1 / (clastic / clastic_vp + calcite / limestone_vp + coal / _COAL_VP)
        vs = 1 / (clastic / clastic_vs + _LIMESTONE_VPVS * calcite / limestone_vp + coal / _COAL_VS)

        density = self.density()
        wet_density = density + _BRINE_LESS_OIL * self.porosity * (1 - self.water)
        shear = wet_density * vs**2
        bulk = self._with_oil(wet_density * vp**2 - 4 / 3 * shear, _QUARTZ + _CALCITE_LESS_QUARTZ * calcite)
        return 1000 * np.sqrt((bulk + 4 / 3 * shear) / density), 1000 * np.sqrt(shear / density)

    def _with_oil(self, wet: Array, mineral: Array) -> Array:
        """Return the bulk modulus with oil in the pores, from that with brine and that of the mineral.

        By Gassmann, ``K / (mineral - K) - fluid / (porosity * (mineral - fluid))`` is the same for every fluid.
        """
        wet = np.minimum(wet, 0.98 * mineral)  # no rock is as stiff as its mineral
        fluid = 1 / (self.water / _BRINE + (1 - self.water) / _OIL)
        ratio = wet / (mineral - wet)
        softening = (_BRINE / (mineral - _BRINE) - fluid / (mineral - fluid)) / self.porosity
        ratio = np.maximum(ratio - softening, ratio / 2)  # Gassmann fails in rock as soft and tight as coal
        return mineral * ratio / (1 + ratio)


def rock_of(earth: Earth, beds: Beds, bed: Array, above_contact: Array, lamination: Array) -> Rock:
    """Return the rock at samples that lie in the beds numbered ``bed``.

    ``beds`` holds each sample's own bed. ``above_contact`` is its height in metres over the
    oil-water contact, and ``lamination`` a standard normal series for texture finer than a bed.
    """
    middle = np.where(earth.silty[bed], SILTSTONE, HETEROLITHIC)
    kinds = [earth.coal[bed], beds.lime > 0, beds.mud < _SANDY, beds.mud < _SHALY]
    facies = np.select(kinds, [COAL, CARBONATE, SANDSTONE, middle], SHALE)
    solids = _solids(facies, beds, lamination)
    _, clay, calcite, coal = np.moveaxis(solids, -1, 0)

    silt = facies == SILTSTONE
    porosity = np.interp(beds.mud, _MUDDINESS, _POROSITY) * np.where(silt, 0.74, 1)
    sorting = np.exp(0.11 * beds.quality - 0.03 * lamination)
    porosity *= sorting * (1 - 0.9 * calcite) * (1 - coal)
    water = _water_saturation(clay, porosity, above_contact)
    return Rock(facies, solids, porosity, water, earth.uranium[bed] + _SILT_API * silt)


def _solids(facies: Array, beds: Beds, lamination: Array) -> Array:
    """Return the shares of quartz, clay, calcite and coal. Coal takes its share first, then calcite, then clay."""
    coal = np.where(facies == COAL, _COAL_IN_COAL, 0.0)
    cement = 0.16 * np.exp(2 * beds.lime)
    calcite = np.minimum(np.where(facies == CARBONATE, 0.55 + 0.4 * beds.lime, cement), _MOST_CALCITE) * (1 - coal)

    clay = np.interp(beds.mud, _MUDDINESS, _CLAY) * np.exp(-0.13 * beds.quality)
    laminae = np.where(facies == HETEROLITHIC, 0.27, 0.07) * lamination
    clay *= np.where(facies == SILTSTONE, 0.88, 1) + laminae
    clay = np.clip(clay, 0.01, 0.85) * (1 - calcite - coal)
    return np.stack([1 - clay - calcite - coal, clay, calcite, coal], axis=-1)


def _water_saturation(clay: Array, porosity: Array, above_contact: Array) -> Array:
    """Follow a Brooks-Corey curve, in which tight, muddy rock needs a taller oil column before it admits any oil."""
    entry_height = 0.25 * np.exp(9 * clay + 14 * np.maximum(0.2 - porosity, 0))
    irreducible = np.minimum(0.1 + 1.3 * clay, 1)
    return irreducible + (1 - irreducible) * np.maximum(above_contact / entry_height, 1) ** -0.75
