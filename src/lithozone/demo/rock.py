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
_BRINE, _OIL, _MINERAL = 2.8, 1.0, 37.0  # bulk moduli in GPa
_BRINE_OHMS, _CLAY_OHMS = 0.045, 1.9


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
        return (1 - self.porosity) * (self.solids @ _DENSITY) + self.porosity * (0.8 + 0.25 * self.water)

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
        clastic, limestone = 1 - calcite - coal, 6.2 - 9.5 * self.porosity
        vp = 1 / (clastic / (5.59 - 6.93 * self.porosity - 2.35 * clay) + calcite / limestone + coal / 2.4)
        vs = 1 / (clastic / (3.52 - 4.91 * self.porosity - 2.0 * clay) + 1.9 * calcite / limestone + coal / 1.15)
        density = self.density()
        wet = density + 0.25 * self.porosity * (1 - self.water)
        shear, mineral = wet * vs**2, _MINERAL + 40 * calcite
        bulk = np.minimum(wet * vp**2 - 4 / 3 * shear, 0.98 * mineral)
        fluid = 1 / (self.water / _BRINE + (1 - self.water) / _OIL)
        ratio = bulk / (mineral - bulk)
        softening = (_BRINE / (mineral - _BRINE) - fluid / (mineral - fluid)) / self.porosity
        ratio = np.maximum(ratio - softening, ratio / 2)  # Gassmann fails in rock as soft and tight as coal
        bulk = mineral * ratio / (1 + ratio)
        return 1000 * np.sqrt((bulk + 4 / 3 * shear) / density), 1000 * np.sqrt(shear / density)


def rock_of(earth: Earth, beds: Beds, bed: Array, above_contact: Array, lamination: Array) -> Rock:
    """Return the rock at samples that lie in the beds numbered ``bed``.

    ``beds`` holds each sample's own bed. ``above_contact`` is its height in metres over the
    oil-water contact, and ``lamination`` a standard normal series for texture finer than a bed.
    """
    middle = np.where(earth.silty[bed], SILTSTONE, HETEROLITHIC)
    facies = np.where(beds.mud < 0.3, SANDSTONE, np.where(beds.mud < 0.68, middle, SHALE))
    facies = np.where(earth.coal[bed], COAL, np.where(beds.lime > 0, CARBONATE, facies))
    silt = facies == SILTSTONE

    clay = np.interp(beds.mud, [0, 0.3, 0.68, 1], [0.035, 0.17, 0.45, 0.7]) * np.exp(-0.13 * beds.quality)
    clay *= np.where(silt, 0.88, 1) + np.where(facies == HETEROLITHIC, 0.27, 0.07) * lamination
    calcite = np.where(facies == CARBONATE, np.minimum(0.55 + 0.4 * beds.lime, 0.93), 0.16 * np.exp(2 * beds.lime))
    coal = np.where(facies == COAL, 0.8, 0.0)
    calcite = np.minimum(calcite, 0.93) * (1 - coal)
    clay = np.clip(clay, 0.01, 0.85) * (1 - calcite - coal)
    solids = np.stack([1 - clay - calcite - coal, clay, calcite, coal], axis=-1)

    porosity = np.interp(beds.mud, [0, 0.3, 0.68, 1], [0.235, 0.175, 0.085, 0.06]) * np.where(silt, 0.74, 1)
    porosity *= np.exp(0.11 * beds.quality - 0.03 * lamination) * (1 - 0.9 * calcite) * (1 - coal)
    # Tight, muddy rock needs a taller oil column before it admits any oil.
    entry = 0.25 * np.exp(9 * clay + 14 * np.maximum(0.2 - porosity, 0))
    trapped = np.minimum(0.1 + 1.3 * clay, 1)
    water = trapped + (1 - trapped) * np.maximum(above_contact / entry, 1) ** -0.75
    return Rock(facies, solids, porosity, water, earth.uranium[bed] + 9 * silt)
