"""Impedance and Vp/Vs in a well, from whichever logs it has."""

from functools import reduce

import numpy as np

from lithozone.logs.cleaning import cleaned, washed_out
from lithozone.logs.curve_choice import conditioned
from lithozone.logs.derived import Petrophysics
from lithozone.model import Array, Field, MissingData, Well
from lithozone.model.curves import CATALOGUE

#: What an inversion gives, as columns of our tables, and in words. Vp/Vs may be lacking, but impedance may not.
ATTRIBUTES = {"ai": "impedance", "vpvs": "Vp/Vs"}
_FEET_MICROSECONDS = 304_800  # slowness in µs/ft times velocity in m/s


def elastic_logs(well: Well) -> dict[str, Array]:
    """Return ``ai`` (m/s·g/cm³), ``vpvs``, ``vp`` (m/s) and ``density`` (g/cm³) on the well's depths.

    The well's own AI and VPVS curves are taken as given. Elsewhere they come from sonic, shear and density, as
    slownesses, velocities or impedances. Whatever cannot be derived is NaN, and so is density in bad hole.
    """
    vp = _first_known(cleaned(well, "VP"), _FEET_MICROSECONDS / cleaned(well, "DT"))
    vs = _first_known(cleaned(well, "VS"), _FEET_MICROSECONDS / cleaned(well, "DTS"))
    density = conditioned(well, ["RHOB"])[0]
    ai = _first_known(cleaned(well, "AI"), vp * density)
    vp = _first_known(vp, ai / density)
    vpvs = _first_known(cleaned(well, "VPVS"), vp / vs, ai / cleaned(well, "SI"))
    lowest, highest = CATALOGUE["VPVS"].plausible
    return {
        "ai": ai,
        "vpvs": np.where((vpvs >= lowest) & (vpvs <= highest), vpvs, np.nan),
        "vp": vp,
        "density": ai / vp,
    }


def porosity_log(well: Well, rock: Petrophysics) -> Array:
    """Return the well's own porosity curve, or else density porosity outside bad hole."""
    for name in ("PHIT", "PHI", "PHIE"):
        if np.isfinite(own := cleaned(well, name)).any():
            return own
    return np.where(washed_out(well), np.nan, rock.porosity(well))


def check_logs(field: Field) -> None:
    """Refuse a field in which no well gives impedance."""
    if not any(np.isfinite(elastic_logs(well)["ai"]).any() for well in field.wells.values()):
        raise MissingData(
            f"no well in {field.name} has an impedance log (AI), or a sonic (DT or VP) with a density (RHOB); "
            "add one, or name yours as a curve alias in lithozone.toml"
        )


def amount_in_words(attribute: str, amount: float, sign: str = "") -> str:
    """Word an error or a bias: a share of the impedance, or a difference in Vp/Vs. A ``sign`` of + is always shown."""
    return f"{amount:{sign}.1%} in impedance" if attribute == "ai" else f"{amount:{sign}.3f} in Vp/Vs"


def _first_known(*curves: Array) -> Array:
    """Return the first of the curves that has a value, depth by depth."""
    return reduce(lambda first, later: np.where(np.isfinite(first), first, later), curves)
