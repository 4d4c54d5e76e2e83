"""What a log says about a sample beyond its own value: its neighbours, its rank and the other curves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter, percentile_filter, uniform_filter1d

from lithozone.model import Array

from .curve_choice import density_porosity

#: What an input may be made from, besides curves.
ZONE, POSITION = "zone", "position"

THIN_BED, SAND_BODY, MEMBER = 1.5, 6.0, 40.0  # metres; the windows that a sample is compared with
SHALE_INDICATORS = (("GR",), ("NPHI", "RHOB"))
BASELINES = (30.0, 150.0)  # metres over which an interpreter redraws the sand line and the shale line
SAND_LINE, SHALE_LINE = 5, 90  # percentiles
BASELINE_STRIDE = 4  # samples; the lines change slowly, and a rolling percentile is costly
QUARTZ_SLOWNESS, WATER_LESS_QUARTZ = 55.5, 133.5  # µs/ft
DROPOUT_RATES = (0, 0, 0.1, 0.5)  # one is drawn for each training example


class InputKind(Enum):
    """What a column of inputs says about a sample. Models choose their columns by it."""

    VALUE = auto()  # a curve, or a combination of two
    RANK = auto()  # of the value, in its well
    ZONE_RANK = auto()  # and in its zone of that well
    BED_RESIDUAL = auto()  # the value less the median over a thin bed or a sand body
    MEMBER_RESIDUAL = auto()  # and less that over a member
    TEXTURE = auto()  # the smoothed value, its roughness or its gradient
    SHALE_INDEX = auto()
    MAP_POSITION = auto()
    DEPTH = auto()
    ZONE_NUMBER = auto()
    ZONE_FRACTION = auto()  # from 0 at the zone's top to 1 at its base
    ZONE_DISTANCE = auto()  # from its top or base
    NEIGHBOUR_SHARE = auto()  # of a facies, in nearby wells


class InputColumn(NamedTuple):
    """One input at every sample of a well. Model files keep the ``name``. It is missing wherever a source is."""

    name: str
    kind: InputKind
    sources: tuple[str, ...]
    values: Array


def _sonic_porosity(slowness: Array) -> Array:
    """Wyllie's time average, for a water-filled sandstone."""
    return (slowness - QUARTZ_SLOWNESS) / WATER_LESS_QUARTZ


def _gardner_density(slowness: Array) -> Array:
    """Gardner's relation, ``0.23 V^0.25`` with the velocity in ft/s."""
    return np.asarray(0.23 * (1e6 / np.maximum(slowness, 1)) ** 0.25)


#: Combinations that petrophysicists read lithology from, which trees would need many splits to find.
COMBINATIONS: dict[tuple[str, str], Callable[[Array, Array], Array]] = {
    ("NPHI", "RHOB"): lambda neutron, density: neutron - density_porosity(density),
    ("NPHI", "DT"): lambda neutron, sonic: neutron - _sonic_porosity(sonic),
    ("RHOB", "DT"): lambda density, sonic: density - _gardner_density(sonic),
    ("DTS", "DT"): lambda shear, sonic: shear / np.maximum(sonic, 1),
    ("RDEP", "RMED"): np.subtract,  # of logarithms
    ("RDEP", "RSHA"): np.subtract,
}


def context_columns(logs: Mapping[str, Array], step: float, zones: Array | None = None) -> Iterator[InputColumn]:
    """Yield the columns that describe each sample of a well's cleaned logs, spaced ``step`` metres apart.

    The names and their order depend only on the names of the logs. ``zones`` numbers each sample's zone,
    with -1 for none. A column is NaN wherever a curve it is made from is.
    """
    series: dict[tuple[str, ...], Array] = {(name,): values for name, values in logs.items()}
    for (first, second), combine in COMBINATIONS.items():
        if first in logs and second in logs:
            series[first, second] = combine(logs[first], logs[second])
    for curves, values in series.items():
        name, known = "-".join(curves), np.isfinite(values)
        yield InputColumn(name, InputKind.VALUE, curves, values)
        for suffix, kind, derived in _derived(curves, values[known], step, None if zones is None else zones[known]):
            column = np.full(len(values), np.nan, np.float32)
            column[known] = derived
            sources = (*curves, ZONE) if kind is InputKind.ZONE_RANK else curves
            yield InputColumn(f"{name} {suffix}", kind, sources, column)


def input_dropout(sources: Sequence[Sequence[str]], count: int, rng: np.random.Generator) -> Array:
    """Mark, for ``count`` training examples, the columns to hide so that a model learns to do without any source.

    Half the examples keep everything, a quarter lose a source or two, and a quarter lose about half of them.
    """
    names = sorted({name for made_from in sources for name in made_from})
    needs = np.array([[name in made_from for made_from in sources] for name in names], np.float32)
    lost = rng.random((count, len(names)), np.float32) < rng.choice(DROPOUT_RATES, (count, 1))
    return np.asarray(lost.astype(np.float32) @ needs > 0)


def _derived(
    curves: tuple[str, ...], values: Array, step: float, zones: Array | None
) -> Iterator[tuple[str, InputKind, Array]]:
    """Yield what is derived from a series with no gaps. A single curve gets more detail than a combination."""

    def window(metres: float) -> int:
        return min(2 * round(metres / step / 2), 2 * (len(values) // 2)) + 1

    def residual(metres: float) -> Array:
        return np.asarray(values - median_filter(values, window(metres), mode="reflect"))

    single = len(curves) == 1
    order = np.argsort(values, kind="stable")
    yield "rank", InputKind.RANK, _ranks(values, order)
    for metres in (THIN_BED, SAND_BODY) if single else ():
        yield f"less {metres:g} m median", InputKind.BED_RESIDUAL, residual(metres)
    yield f"less {MEMBER:g} m median", InputKind.MEMBER_RESIDUAL, residual(MEMBER)
    smooth = uniform_filter1d(values, window(THIN_BED))
    yield "smoothed", InputKind.TEXTURE, smooth
    if single:
        yield "roughness", InputKind.TEXTURE, uniform_filter1d(np.abs(values - smooth), window(SAND_BODY))
        yield "slope", InputKind.TEXTURE, np.gradient(values) / step if len(values) > 1 else np.zeros(len(values))
    if zones is not None:
        yield "zone rank", InputKind.ZONE_RANK, _zone_ranks(values, order, zones)
    for metres in BASELINES if curves in SHALE_INDICATORS else ():
        yield f"index over {metres:g} m", InputKind.SHALE_INDEX, _shale_index(values, metres / step)


def _shale_index(values: Array, window: float) -> Array:
    """Return ``(value - sand line) / (shale line - sand line)``, with both lines drawn over ``window`` samples."""
    sparse = values[::BASELINE_STRIDE]
    size = max(min(round(window / BASELINE_STRIDE), len(sparse)), 1)

    def line(percentile: int) -> Array:
        rolling = percentile_filter(sparse, percentile, size, mode="reflect")
        return np.asarray(rolling.repeat(BASELINE_STRIDE)[: len(values)])

    sand, shale = line(SAND_LINE), line(SHALE_LINE)
    return np.asarray(np.clip((values - sand) / (shale - sand + 1e-6), -2, 3))


def _ranks(values: Array, order: Array) -> Array:
    """Return each value's place among all, from 0 to 1; equal values share theirs."""
    ordered = values[order]
    edges = np.flatnonzero(np.diff(ordered, prepend=-np.inf, append=np.inf))
    ranks = np.empty(len(values))
    ranks[order] = np.repeat((edges[:-1] + edges[1:]) / (2 * max(len(values), 1)), np.diff(edges))
    return ranks


def _zone_ranks(values: Array, order: Array, zones: Array) -> Array:
    ranks = np.full(len(values), np.nan)
    for zone in np.unique(zones[zones >= 0]):
        members = order[zones[order] == zone]
        ranks[members] = _ranks(values[members], np.arange(len(members)))
    return ranks
