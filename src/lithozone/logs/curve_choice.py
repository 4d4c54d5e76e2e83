"""Which curves a method learns from, what stands in for one that a well lacks, and where they are masked."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from lithozone.model import Array, InputError, MissingData, Well
from lithozone.model.curves import usual_curve

from .cleaning import Cleaning, cleaned, cleaned_values, washed_out

#: The logs that wells are correlated on, and that rock is classified from, unless others are named.
CORRELATION_CURVES = ("GR", "RDEP", "NPHI", "RHOB", "DT", "PE")
LITHOLOGY_CURVES = ("GR", "RHOB", "NPHI", "DPHI", "PE", "DT", "DTS", "RDEP", "RMED", "RSHA", "SP", "CALI", "DRHO")

PAD_CURVES = ("RHOB", "PE")  # read through a pad on the wall of the hole
HOLE_CURVES = ("CALI", "DRHO")  # describe the hole, and not the rock
LEAST_SHARE = 0.03  # of the wells must have a curve, for it to be correlated on by default
QUARTZ_DENSITY, QUARTZ_LESS_WATER = 2.65, 1.65  # g/cm³


def density_porosity(density: Array) -> Array:
    """Return the porosity of a water-filled sandstone, ``(2.65 - RHOB) / 1.65``."""
    return (QUARTZ_DENSITY - density) / QUARTZ_LESS_WATER


def bulk_density(porosity: Array) -> Array:
    """Return the density of a water-filled sandstone, ``2.65 - 1.65 DPHI``."""
    return QUARTZ_DENSITY - QUARTZ_LESS_WATER * porosity


def measured(well: Well, name: str) -> Array | None:
    """Return a curve as logged, or else the one that stands in for it, or else None."""
    if name in well.curves:
        return well.curves[name]
    if name == "RHOB" and "DPHI" in well.curves:
        return bulk_density(well.curves["DPHI"])
    if name == "DPHI" and "RHOB" in well.curves:
        return density_porosity(well.curves["RHOB"])
    if name == "RDEP":
        return well.curves.get("RMED", well.curves.get("RSHA"))
    return None


def choose_curves(wells: Sequence[Well], asked: Iterable[str] | None) -> tuple[str, ...]:
    """Return the curves to correlate on: those asked for, else the usual ones that enough wells have.

    A stand-in counts as the curve itself.
    """

    def count(name: str) -> int:
        return sum(measured(well, name) is not None for well in wells)

    if asked:
        return _named(wells, asked, stand_ins=True)
    usual = [name for name in CORRELATION_CURVES if count(name) >= max(1, LEAST_SHARE * len(wells))]
    if count("SP") > count("GR"):  # in old wells it is the only lithology log
        usual.append("SP")
    return _usual(wells, usual, CORRELATION_CURVES)


def lithology_curves(wells: Sequence[Well], asked: Iterable[str] | None) -> tuple[str, ...]:
    """Return the curves to classify or fill from: those asked for, else every usual one that any well has."""
    if asked:
        return _named(wells, asked, stand_ins=False)
    present = _present(wells)
    usual = [name for name in LITHOLOGY_CURVES if name in present and not (name == "DPHI" and "RHOB" in present)]
    return _usual(wells, usual, LITHOLOGY_CURVES)


def conditioned(well: Well, curves: Sequence[str]) -> Array:
    """Return ``(curves, samples)`` for correlating: cleaned, with stand-ins, and with pad tools masked in washouts."""
    logs = np.full((len(curves), len(well.md)), np.nan)
    for row, name in zip(logs, curves, strict=True):
        if (values := measured(well, name)) is not None:
            row[:] = cleaned_values(well.md, values, name)
    logs[np.ix_(np.isin(curves, PAD_CURVES), washed_out(well))] = np.nan
    return logs


def cleaned_logs(well: Well, curves: Sequence[str], rule: Cleaning = "plausible") -> dict[str, Array]:
    """Return the curves for classifying or filling: cleaned, with density porosity standing in for density.

    Washouts are not masked and no resistivity stands in for another. These methods take the caliper and each
    resistivity as inputs of their own, and learn what they mean.
    """
    logs = {curve: cleaned(well, curve, rule) for curve in curves}
    if "RHOB" in logs and "RHOB" not in well.curves and "DPHI" not in logs:
        logs["RHOB"] = bulk_density(cleaned(well, "DPHI", rule))
    return logs


def has_rock_curve(logs: Mapping[str, Array]) -> Array:
    """Mark the samples that have any curve besides those that describe only the hole."""
    of_rock = [values for curve, values in logs.items() if curve not in HOLE_CURVES]
    return np.asarray(np.isfinite(of_rock or list(logs.values())).any(axis=0))


def _present(wells: Sequence[Well]) -> list[str]:
    return list(dict.fromkeys(name for well in wells for name in well.curves))


def _named(wells: Sequence[Well], asked: Iterable[str], stand_ins: bool) -> tuple[str, ...]:
    """Return the curves that were asked for, in any spelling, refusing one that no well has."""
    present = _present(wells)
    chosen = tuple(dict.fromkeys(usual_curve(name, present) for name in asked))
    for name in chosen:
        if name not in present and not (stand_ins and any(measured(well, name) is not None for well in wells)):
            raise InputError(f"no well to learn from has the curve {name}; they have {', '.join(present) or 'no logs'}")
    return chosen


def _usual(wells: Sequence[Well], found: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    if not found:
        held = ", ".join(_present(wells)) or "no logs"
        raise MissingData(
            f"the wells to learn from have none of {', '.join(wanted)} (they have {held}); "
            "name the inputs with the setting curves"
        )
    return tuple(found)
