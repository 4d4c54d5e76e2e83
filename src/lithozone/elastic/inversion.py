"""A pair of inverted cubes: how to read them, whether they belong together, and what units they are in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from lithozone.io.segy.cube import Cube, Traces
from lithozone.io.segy.opening import open_cube
from lithozone.model import METRES, Array, DepthUnit, Finding, InputError
from lithozone.runtime.monitor import notify

ImpedanceUnit = Literal["g/cm3*m/s", "kg/m3*m/s", "g/cm3*ft/s", "g/cm3*km/s"]
_IMPEDANCE = {"g/cm3*m/s": 1.0, "kg/m3*m/s": 0.001, "g/cm3*ft/s": METRES["ft"], "g/cm3*km/s": 1000.0}
_ROCK_IMPEDANCE, _ROCK_VPVS = (1000, 25000), (1.1, 10)
SAME_PLACE = 1.5  # metres; two exports of one survey may round their coordinates differently


@dataclass(frozen=True, kw_only=True)
class Inversion:
    """Inverted cubes of acoustic impedance and Vp/Vs, and what their headers do not say.

    Attributes
    ----------
    ai, vpvs
        SEG-Y files with the same traces in the same order.
    domain
        Two-way time in milliseconds, or depth below sea level. By default whichever the wells match.
    depth_unit
        Of a cube in depth; by default whichever the wells match, or else the binary header's.
    window
        Top and base of what is classified, in the cube's own unit, or ``all``. By default what the wells cover.
    ai_unit
        By default the one unit in which the cube's values overlap the wells'.
    inline_byte, crossline_byte, easting_byte, northing_byte
        Where these start in a trace header, counting from 1. By default the usual places.
    """

    ai: Path
    vpvs: Path
    domain: Literal["time", "depth"] | None = None
    depth_unit: DepthUnit | None = None
    window: tuple[float, float] | Literal["all"] | None = None
    ai_unit: ImpedanceUnit | None = None
    inline_byte: int | None = None
    crossline_byte: int | None = None
    easting_byte: int | None = None
    northing_byte: int | None = None

    def open(self) -> tuple[Cube, Cube]:
        """Open the impedance and the Vp/Vs cube, refusing a pair that differs in size."""
        lines = _pair(self.inline_byte, self.crossline_byte, (189, 193))
        places = _pair(self.easting_byte, self.northing_byte, (181, 185))
        ai, vpvs = (open_cube(path, lines, places) for path in (self.ai, self.vpvs))
        if ai.path.samefile(vpvs.path):
            raise InputError(f"{self.ai} is given as both the impedance and the Vp/Vs cube; give one of each")
        sizes = [
            f"{cube.traces:,} traces of {cube.samples} samples from {cube.start:g} every {cube.interval:g}"
            for cube in (ai, vpvs)
        ]
        if sizes[0] != sizes[1]:
            raise _different(ai, vpvs, "", sizes)
        return ai, vpvs


def check_same_traces(ai: Traces, vpvs: Traces, first: int) -> None:
    """Refuse two runs of traces, from trace number ``first``, that differ in numbering, position or start."""
    places, live = [traces.places() for traces in (ai, vpvs)], ~(ai.dead() | vpvs.dead())
    checks = [
        ("lies at {:.0f} E, {:.0f} N", places, SAME_PLACE),
        ("starts at {:g}", [traces.starts()[:, None] for traces in (ai, vpvs)], 1e-6),
    ]
    if (ai.cube.line_bytes and vpvs.cube.line_bytes) or not np.isfinite(places[0] + places[1]).any():
        checks.insert(0, ("is inline {}, crossline {}", [ai.lines(), vpvs.lines()], 0))
    for words, (one, other), tolerance in checks:
        if len(wrong := np.flatnonzero((np.abs(one - other) > tolerance).any(axis=1) & live)):
            sides = [words.format(*values[wrong[0]]) for values in (one, other)]
            raise _different(ai.cube, vpvs.cube, f"trace {first + wrong[0] + 1:,} ", sides)


def unit_factors(
    cubes: tuple[Cube, Cube], values: Array, wells: Array, overlap: float, stated: ImpedanceUnit | None
) -> tuple[float, float]:
    """Return what turns the cubes' samples into m/s·g/cm³ and into a plain ratio.

    ``values`` and ``wells`` are samples of impedance and Vp/Vs, shaped ``(n, 2)``. In the right unit,
    at least the share ``overlap`` of the cube's lie within the range of the wells'.
    """
    ai, vpvs = cubes
    if _share(values[:, 0], _ROCK_VPVS) > 0.8 and np.median(values[:, 0]) < min(np.median(values[:, 1]), 3.5):
        medians = np.median(values, axis=0)
        raise InputError(
            f"the cubes look swapped: the impedance cube {ai.path.name} holds values near {medians[0]:.3g} and "
            f"the Vp/Vs cube {vpvs.path.name} values near {medians[1]:,.5g}; exchange --ai and --vpvs"
        )
    units: dict[str, float] = {stated: _IMPEDANCE[stated]} if stated else _IMPEDANCE
    # A ratio cannot be stored in whole numbers without a multiplier.
    multipliers = (100, 1000, 10000) if (values[:, 1] % 1 == 0).all() and np.median(values[:, 1]) > 100 else (1,)
    ratios = {f"Vp/Vs times {multiplier}": 1 / multiplier for multiplier in multipliers}
    return (
        _factor(ai, "impedance", values[:, 0], wells[:, 0], units, _ROCK_IMPEDANCE, overlap),
        _factor(vpvs, "Vp/Vs", values[:, 1], wells[:, 1], ratios, _ROCK_VPVS, overlap),
    )


def _factor(
    cube: Cube, name: str, values: Array, wells: Array, units: dict[str, float], rock: tuple[float, float], least: float
) -> float:
    low, high = np.percentile(wells, [0.5, 99.5])
    shares = {
        unit: _share(factor * values, (0.95 * low, 1.05 * high)) * (_share(factor * values, rock) > 0.7)
        for unit, factor in units.items()
    }
    fitting = [unit for unit, share in shares.items() if share >= max(least, max(shares.values()) / 3)]
    held = "{} holds values from {:,.5g} to {:,.5g}".format(cube.path.name, *np.percentile(values, [1, 99]))
    if not fitting:
        tried = f" in {' or '.join(units)}" if name == "impedance" else ""
        raise InputError(
            f"{held}, which{tried} do not overlap the wells' {name} of {low:,.5g} to {high:,.5g}; "
            f"check that it is absolute {name}, not relative or seismic amplitude, and that the window is right"
        )
    if len(fitting) > 1:
        raise InputError(
            f"{held}, which fit the wells as {' and as '.join(fitting)}; say which with --set ai_unit=UNIT"
        )
    if units[fitting[0]] != 1:
        notify(Finding("cube unit converted", f"read as {fitting[0]}", "note", file=cube.path.name))
    return units[fitting[0]]


def _share(values: Array, bounds: tuple[float, float]) -> float:
    return float(np.mean((values >= bounds[0]) & (values <= bounds[1])))


def _pair(first: int | None, second: int | None, usual: tuple[int, int]) -> tuple[int, int] | None:
    if first is None and second is None:
        return None
    return usual[0] if first is None else first, usual[1] if second is None else second


def _different(ai: Cube, vpvs: Cube, subject: str, sides: list[str]) -> InputError:
    return InputError(
        f"the cubes differ in geometry: {subject}{sides[0]} in {ai.path.name}, but {sides[1]} in {vpvs.path.name}; "
        "export both from one survey, with the same crop and sort order"
    )
