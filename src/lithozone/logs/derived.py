"""Shale volume and porosity."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from lithozone.learning.settings import configure, setting_names
from lithozone.model import Array, Field, InputError, Well

from .cleaning import cleaned

MATRIX_DENSITY = {"sandstone": 2.65, "limestone": 2.71, "dolomite": 2.87}
DERIVED = ("VSH", "PHI")


@dataclass(frozen=True, kw_only=True)
class Petrophysics:
    """How shale volume (``VSH``) and porosity (``PHI``) are derived.

    Attributes
    ----------
    gr_clean, gr_shale
        Gamma ray of clean rock and of shale, in API. By default each well's 5th and 95th percentiles.
    matrix, matrix_density
        The matrix, and its density in g/cm³ where the usual one for that rock will not do.
    fluid_density
        In g/cm³.
    """

    gr_clean: float | None = None
    gr_shale: float | None = None
    matrix: Literal["sandstone", "limestone", "dolomite"] = "sandstone"
    matrix_density: float | None = None
    fluid_density: float = 1.0

    def __post_init__(self) -> None:
        if self.gr_clean is not None and self.gr_shale is not None and not self.gr_clean < self.gr_shale:
            raise InputError(f"gr_clean ({self.gr_clean:g}) must be below gr_shale ({self.gr_shale:g})")
        if not 0 <= self.fluid_density < self._grain_density <= 6:
            densities = f"fluid_density {self.fluid_density:g} and matrix_density {self._grain_density:g}"
            raise InputError(f"{densities} cannot be: give them in g/cm³, with the fluid the lighter")

    @property
    def _grain_density(self) -> float:
        return MATRIX_DENSITY[self.matrix] if self.matrix_density is None else self.matrix_density

    def end_points(self, well: Well) -> tuple[float, float]:
        """Return the gamma ray of clean rock and of shale in this well, in API; NaN without a gamma ray."""
        gamma = cleaned(well, "GR")
        low, high = np.nanpercentile(gamma, [5, 95]) if np.isfinite(gamma).any() else (np.nan, np.nan)
        return low if self.gr_clean is None else self.gr_clean, high if self.gr_shale is None else self.gr_shale

    def shale_volume(self, well: Well) -> Array:
        """Return the linear gamma-ray index ``(GR - clean) / (shale - clean)``, held to 0 to 1 (v/v)."""
        clean, shale = self.end_points(well)
        return np.clip((cleaned(well, "GR") - clean) / (shale - clean if shale > clean else np.nan), 0, 1)

    def porosity(self, well: Well) -> Array:
        """Return total porosity from density, ``(matrix - RHOB) / (matrix - fluid)``, held to 0 to 1 (v/v).

        A well with no bulk density gives its density porosity as logged.
        """
        if "RHOB" not in well.curves:
            return np.clip(cleaned(well, "DPHI"), 0, 1)
        grain = self._grain_density
        return np.clip((grain - cleaned(well, "RHOB")) / (grain - self.fluid_density), 0, 1)

    def describe(self, well: Well) -> dict[str, str]:
        """Say how each curve that can be derived in this well is, with its end points and matrix."""
        words = {}
        if "GR" in well.curves:
            words["VSH"] = "linear gamma-ray index, clean {:.1f} API, shale {:.1f} API".format(*self.end_points(well))
        if "RHOB" in well.curves:
            matrix = f"{self.matrix} matrix" if self.matrix_density is None else "matrix"
            words["PHI"] = (
                f"density porosity, {matrix} {self._grain_density:g} g/cm³, fluid {self.fluid_density:g} g/cm³"
            )
        elif "DPHI" in well.curves:
            words["PHI"] = "density porosity as logged"
        return words

    def added_to(self, well: Well) -> Well:
        """Return the well with ``VSH`` and ``PHI`` where they can be derived. A curve of its own is kept."""
        derived = {"VSH": self.shale_volume, "PHI": self.porosity}
        new = {name: derive(well) for name, derive in derived.items() if name not in well.curves}
        new = {name: values for name, values in new.items() if np.isfinite(values).any()}
        return replace(well, curves={**well.curves, **new}, units={**well.units, **dict.fromkeys(new, "v/v")})


def petrophysics(field: Field, settings: Mapping[str, Any] | None = None) -> Petrophysics:
    """Return the end points and matrix stated under ``[logs]`` in the field's settings, or else in ``settings``."""
    own = setting_names(Petrophysics)
    stated = {**field.settings.get("logs", {}), **(settings or {})}
    return configure(Petrophysics, {key: value for key, value in stated.items() if key.replace("-", "_") in own})


def with_derived(field: Field) -> Field:
    """Return the field with ``VSH`` and ``PHI`` in every well that has the logs for them."""
    rock = petrophysics(field)
    return replace(field, wells={name: rock.added_to(well) for name, well in field.wells.items()})
