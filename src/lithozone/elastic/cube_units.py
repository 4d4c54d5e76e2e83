"""What units the cubes are in, judged by where their values overlap the wells'."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lithozone.io.segy.cube import Cube
from lithozone.model import METRES, Array, Finding, InputError
from lithozone.runtime.monitor import notify

from .inversion import has_data, probe
from .tie import Tie
from .well_logs import ATTRIBUTES
from .window import CubeWindow

PROBES = 400  # traces; ten times as many are tried where these hold few values
_ENOUGH_VALUES = 1000
_IMPEDANCE_UNITS = {"g/cm3*m/s": 1.0, "kg/m3*m/s": 0.001, "g/cm3*ft/s": METRES["ft"], "g/cm3*km/s": 1000.0}
_RATIO_MULTIPLIERS = (100, 1000, 10000)  # a ratio cannot be stored in whole numbers without one
_ROCK = {"ai": (1000, 25000), "vpvs": (1.1, 10)}
_MOSTLY = 0.7  # share of a cube that must have the values of rock
_HIGHEST_USUAL_VPVS = 3.5
#: The share of a cube that must lie within the wells' range: in the wells' own beds, and in any other window.
_OVERLAP_IN_BEDS, _OVERLAP_ELSEWHERE = 0.2, 0.03
_SLACK = 0.05  # by which the wells' range is widened
_RIVAL = 1 / 3  # a unit that overlaps this share as well as the best is a rival to it


def unit_factors(tie: Tie, window: CubeWindow, wells: pd.DataFrame) -> tuple[float, ...]:
    """Return what turns each cube into m/s·g/cm³ or a plain ratio, given the wells' samples of ``ai`` and ``vpvs``."""
    values = _values_in(window, tie.cubes)
    if len(values) > 1:
        _check_not_swapped(tie.cubes, *values)
    in_beds = tie.inversion.window is None and np.isfinite(window.levels).all()
    overlap = _OVERLAP_IN_BEDS if in_beds else _OVERLAP_ELSEWHERE
    factors = []
    for attribute, cube, own in zip(ATTRIBUTES, tie.cubes, values, strict=False):
        units = _impedance_units(tie.inversion.ai_unit) if attribute == "ai" else _ratio_units(own)
        factors.append(_factor(cube, attribute, own, wells[attribute].to_numpy(), units, overlap))
    return tuple(factors)


def _values_in(window: CubeWindow, cubes: Sequence[Cube]) -> Array:
    """Return samples from all over the window, shaped ``(cubes, n)``."""
    for count in (PROBES, 10 * PROBES):
        probes = [probe(cube, count) for cube in cubes]
        levels = probes[0].starts() + cubes[0].interval * np.arange(cubes[0].samples)[:, None]
        live = ~np.any([traces.dead() for traces in probes], axis=0)
        inside = (window.contains(probes[0].places(), levels) & live).T
        values = np.array([traces.values()[inside] for traces in probes])
        values = values[:, has_data(values).all(axis=0)]
        if values.shape[1] > _ENOUGH_VALUES:
            break
    if not values.size:
        raise InputError(
            f"there are only dead traces, zeros or nulls in the window of "
            f"{' and '.join(cube.path.name for cube in cubes)}; check the export, or choose another window"
        )
    return values.astype(float)


def _check_not_swapped(cubes: Sequence[Cube], ai: Array, vpvs: Array) -> None:
    if _share(ai, *_ROCK["vpvs"]) > _MOSTLY and np.median(ai) < min(np.median(vpvs), _HIGHEST_USUAL_VPVS):
        raise InputError(
            f"the cubes look swapped: the impedance cube {cubes[0].path.name} holds values near {np.median(ai):.3g} "
            f"and the Vp/Vs cube {cubes[1].path.name} values near {np.median(vpvs):,.5g}; exchange ai and vpvs"
        )


def _impedance_units(stated: str | None) -> dict[str, float]:
    return {stated: _IMPEDANCE_UNITS[stated]} if stated else _IMPEDANCE_UNITS


def _ratio_units(values: Array) -> dict[str, float]:
    multiplied = (values % 1 == 0).all() and np.median(values) > min(_RATIO_MULTIPLIERS)
    return {f"Vp/Vs times {multiplier}": 1 / multiplier for multiplier in (_RATIO_MULTIPLIERS if multiplied else (1,))}


def _factor(
    cube: Cube, attribute: str, values: Array, wells: Array, units: Mapping[str, float], least_overlap: float
) -> float:
    """Return the factor of the one unit in which the cube's values are those of rock, and overlap the wells'."""
    low, high = np.nanpercentile(wells, [0.5, 99.5])
    overlaps = {
        unit: _share(factor * values, (1 - _SLACK) * low, (1 + _SLACK) * high)
        for unit, factor in units.items()
        if _share(factor * values, *_ROCK[attribute]) > _MOSTLY
    }
    needed = max(least_overlap, _RIVAL * max(overlaps.values(), default=0))
    fitting = [unit for unit, overlap in overlaps.items() if overlap >= needed]

    quantity = ATTRIBUTES[attribute]
    least, greatest = np.percentile(values, [1, 99])
    held = f"{cube.path.name} holds values from {least:,.5g} to {greatest:,.5g}"
    if not fitting:
        tried = f" in {' or '.join(units)}" if attribute == "ai" else ""
        raise InputError(
            f"{held}, which{tried} do not overlap the wells' {quantity} of {low:,.5g} to {high:,.5g}; "
            f"check that it is absolute {quantity}, not relative or seismic amplitude, and that the window is right"
        )
    if len(fitting) > 1:
        raise InputError(f"{held}, which fit the wells as {' and as '.join(fitting)}; say which with ai_unit")
    if units[fitting[0]] != 1:
        notify(Finding("cube unit converted", f"read as {fitting[0]}", "note", file=cube.path.name))
    return units[fitting[0]]


def _share(values: Array, low: float, high: float) -> float:
    return float(np.mean((values >= low) & (values <= high)))
