"""Inverted cubes: how to read them, and whether they belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field as Limits

from lithozone.io.segy.cube import Cube, Traces
from lithozone.io.segy.opening import STANDARD_LINES, STANDARD_XY, BytePair, open_cube
from lithozone.io.settings import Settings
from lithozone.learning.settings import Configurable, setting_names
from lithozone.model import Array, DepthUnit, Field, InputError

from .settings import stated_settings

ImpedanceUnit = Literal["g/cm3*m/s", "kg/m3*m/s", "g/cm3*ft/s", "g/cm3*km/s"]

SAME_PLACE = 1.5  # metres; two exports of one survey may round their coordinates differently
_NULL = 1e20  # and beyond; zero and negative values are nulls too
_SIGN_PROBES = 200  # traces
_MOST_NEGATIVE = 0.1  # share of an absolute cube's samples; about half of an amplitude cube's are


@dataclass(kw_only=True, eq=False)
class Inversion(Configurable):
    """Inverted cubes of acoustic impedance and Vp/Vs, and what their headers do not say.

    Whatever is left out comes from ``[cubes]`` in the field's lithozone.toml.

    Attributes
    ----------
    ai, vpvs
        SEG-Y files with the same traces in the same order. Without ``vpvs``, facies come from impedance alone.
    domain
        Two-way time in milliseconds, or depth below sea level. By default whichever the wells match.
    depth_unit
        Of a cube in depth; by default whichever the wells match, or else the binary header's.
    window
        Top and base of what is classified, as two numbers in the cube's own unit or as two tops; or ``all``.
        By default the beds that the wells' facies cover, following the tops.
    calibrate
        Whether to measure the cubes' bias, scatter and resolution at the wells, and allow for them.
    smoothing
        Average each trace with those within so many metres; 0 for none. By default only a noisy cube is smoothed,
        and only as far as makes it clearly more like the wells' logs.
    ai_unit
        By default the one unit in which the cube's values overlap the wells'.
    inline_byte, crossline_byte, easting_byte, northing_byte
        Where these start in a trace header, counting from 1. By default the usual places.
    """

    task: ClassVar[str] = "cubes"

    ai: Path | None = None
    vpvs: Path | None = None
    domain: Literal["time", "depth"] | None = None
    depth_unit: DepthUnit | None = None
    window: tuple[float, float] | tuple[str, str] | Literal["all"] | None = None
    calibrate: bool = True
    smoothing: Annotated[float, Limits(ge=0)] | None = None
    ai_unit: ImpedanceUnit | None = None
    inline_byte: int | None = None
    crossline_byte: int | None = None
    easting_byte: int | None = None
    northing_byte: int | None = None

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        return {name: value for name, value in stated_settings(field).items() if name in setting_names(cls)}

    def open(self, field: Field) -> tuple[Cube, ...]:
        """Open the impedance cube and any Vp/Vs cube, with coordinates in the map unit that the field states.

        Cubes that differ in size are refused, and so are seismic amplitudes and relative inversions.
        """
        if self.ai is None:
            raise InputError("no ai cube is named; give ai, or put it under [cubes] in lithozone.toml")
        lines = _byte_pair(self.inline_byte, self.crossline_byte, STANDARD_LINES)
        places = _byte_pair(self.easting_byte, self.northing_byte, STANDARD_XY)
        paths = [self.ai] if self.vpvs is None else [self.ai, self.vpvs]
        cubes = tuple(open_cube(path, lines, places, _stated_map_unit(field)) for path in paths)
        for cube, quantity in zip(cubes, ("impedance", "Vp/Vs"), strict=False):
            _check_absolute(cube, quantity)
        if len(cubes) > 1:
            _check_same_size(*cubes)
        return cubes


def has_data(values: Array) -> Array:
    """Tell which of a cube's samples are not nulls."""
    return np.asarray((values > 0) & (values < _NULL))


def probe(cube: Cube, count: int) -> Traces:
    """Read so many traces from all over a cube: the same ones from cubes of one size."""
    numbers = np.random.default_rng(0).choice(cube.traces, min(count, cube.traces), replace=False)
    return cube.read(np.sort(numbers))


def check_same_traces(ai: Traces, vpvs: Traces, first: int) -> None:
    """Refuse two runs of traces, from trace number ``first``, that differ in numbering, position or start."""
    live = ~(ai.dead() | vpvs.dead())

    def compare(words: str, one: Array, other: Array, tolerance: float) -> None:
        differing = np.flatnonzero((np.abs(one - other) > tolerance).any(axis=1) & live)
        if len(differing):
            trace = differing[0]
            sides = [words.format(*values[trace]) for values in (one, other)]
            raise _different(ai.cube, vpvs.cube, f"trace {first + trace + 1:,} ", sides)

    places = ai.places(), vpvs.places()
    both_have_grids = ai.cube.line_bytes and vpvs.cube.line_bytes
    if both_have_grids or np.isnan(places[0] + places[1]).all():
        compare("is inline {}, crossline {}", ai.lines(), vpvs.lines(), tolerance=0)
    compare("lies at {:.0f} E, {:.0f} N", *places, tolerance=SAME_PLACE)
    compare("starts at {:g}", ai.starts()[:, None], vpvs.starts()[:, None], tolerance=1e-6)


def _stated_map_unit(field: Field) -> float | None:
    """Return the metres in the field's unit of eastings; None if neither ``[units] xy`` nor ``crs`` states it.

    Either wins over a cube's binary header, whose one field for metres or feet often speaks of depth.
    """
    stated = Settings(units=dict(field.settings.get("units", {})), crs=field.settings.get("crs"))
    return stated.map_unit.metres if "xy" in stated.units or stated.crs else None


def _check_absolute(cube: Cube, quantity: str) -> None:
    """Refuse a cube that swings about zero. Its negative half would otherwise pass for nulls."""
    traces = probe(cube, _SIGN_PROBES)
    values = traces.values()[~traces.dead()]
    _, repeats = np.unique(values[(values < 0) & (values > -_NULL)], return_counts=True)
    negative = repeats.sum() - repeats.max(initial=0)  # the commonest may be a null, such as -999.25
    if negative > _MOST_NEGATIVE * (negative + has_data(values).sum()):
        raise InputError(
            f"{cube.path.name} swings about zero, as seismic amplitude or a relative inversion does: "
            f"{np.mean(values < 0):.0%} of its samples are negative; give a cube of absolute {quantity}"
        )


def _check_same_size(ai: Cube, vpvs: Cube) -> None:
    if ai.path.samefile(vpvs.path):
        raise InputError(f"{ai.path.name} is given as both the impedance and the Vp/Vs cube; give one of each")
    sizes = [
        f"{cube.traces:,} traces of {cube.samples} samples from {cube.start:g} every {cube.interval:g}"
        for cube in (ai, vpvs)
    ]
    if sizes[0] != sizes[1]:
        raise _different(ai, vpvs, "", sizes)


def _byte_pair(first: int | None, second: int | None, usual: BytePair) -> BytePair | None:
    if first is None and second is None:
        return None
    return usual[0] if first is None else first, usual[1] if second is None else second


def _different(ai: Cube, vpvs: Cube, subject: str, sides: Sequence[str]) -> InputError:
    return InputError(
        f"the cubes differ in geometry: {subject}{sides[0]} in {ai.path.name}, but {sides[1]} in {vpvs.path.name}; "
        "export both from one survey, with the same crop and sort order"
    )
