"""What a log says about a sample beyond its own value: its neighbours, its rank and the other curves."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from scipy.ndimage import median_filter, percentile_filter, uniform_filter1d

from lithozone.model import Array

from .curve_choice import density_porosity

#: Combinations that petrophysicists read lithology from, which trees would need many splits to find.
CROSSES: dict[tuple[str, str], Callable[[Array, Array], Array]] = {
    ("NPHI", "RHOB"): lambda neutron, density: neutron - density_porosity(density),
    ("NPHI", "DT"): lambda neutron, sonic: neutron - (sonic - 55.5) / 133.5,
    ("RHOB", "DT"): lambda density, sonic: density - 0.23 * (1e6 / np.maximum(sonic, 1)) ** 0.25,
    ("DTS", "DT"): lambda shear, sonic: shear / np.maximum(sonic, 1),
    ("RDEP", "RMED"): np.subtract,
    ("RDEP", "RSHA"): np.subtract,
}

SCALES = (1.5, 6.0, 40.0)  # metres: a thin bed, a sand body, a member
SHALE_SIGNS = ("GR", "NPHI-RHOB")
BASELINES = (30.0, 150.0)  # metres over which an interpreter redraws the sand line and the shale line

#: A column of inputs: its name, what it is made from (curves, ``zone``, ``position``), and its values.
NamedFeature = tuple[str, tuple[str, ...], Array]


def context_columns(logs: Mapping[str, Array], step: float, zones: Array | None = None) -> Iterator[NamedFeature]:
    """Yield the columns that describe each sample of a well's cleaned logs, spaced ``step`` metres apart.

    The names and their order depend only on the names of the logs. ``zones`` numbers each sample's zone,
    with -1 for none. A column is NaN wherever a curve it is made from is.
    """
    series: dict[tuple[str, ...], Array] = {(name,): values for name, values in logs.items()}
    series |= {pair: cross(logs[pair[0]], logs[pair[1]]) for pair, cross in CROSSES.items() if set(pair) <= set(logs)}
    for sources, values in series.items():
        name, known = "-".join(sources), np.isfinite(values)
        yield name, sources, values
        views = _views(values[known], step, None if zones is None else zones[known], len(sources) == 1)
        if name in SHALE_SIGNS:
            views |= {f"index over {span:g} m": _index(values[known], span / step) for span in BASELINES}
        for view, dense in views.items():
            column = np.full(len(values), np.nan, np.float32)
            column[known] = dense
            yield f"{name} {view}", (*sources, "zone") if view == "zone rank" else sources, column


def _views(values: Array, step: float, zones: Array | None, detailed: bool) -> dict[str, Array]:
    def samples(metres: float) -> int:
        return min(2 * round(metres / step / 2), 2 * (len(values) // 2)) + 1

    order = np.argsort(values, kind="stable")
    views = {"rank": _ranks(values, order)}
    for scale in SCALES if detailed else SCALES[-1:]:
        views[f"less {scale:g} m median"] = values - median_filter(values, samples(scale), mode="reflect")
    smooth = uniform_filter1d(values, samples(SCALES[0]))
    views["smoothed"] = smooth
    if detailed:
        views["roughness"] = uniform_filter1d(np.abs(values - smooth), samples(SCALES[1]))
        views["slope"] = np.gradient(values) / step if len(values) > 1 else np.zeros(len(values))
    if zones is not None:
        views["zone rank"] = np.full(len(values), np.nan)
        for zone in np.unique(zones[zones >= 0]):
            members = order[zones[order] == zone]
            views["zone rank"][members] = _ranks(values[members], np.arange(len(members)))
    return views


def _index(values: Array, samples: float) -> Array:
    """Return where each value lies between the low and the high line of the log around it."""
    sparse = values[::4]
    size = max(min(round(samples / 4), len(sparse)), 1)
    low, high = (percentile_filter(sparse, line, size, mode="reflect").repeat(4)[: len(values)] for line in (5, 90))
    return np.asarray(np.clip((values - low) / (high - low + 1e-6), -2, 3))


def _ranks(values: Array, order: Array) -> Array:
    """Return each value's place among all, from 0 to 1; equal values share theirs."""
    ordered = values[order]
    edges = np.flatnonzero(np.diff(ordered, prepend=-np.inf, append=np.inf))
    ranks = np.empty(len(values))
    ranks[order] = np.repeat((edges[:-1] + edges[1:]) / (2 * max(len(values), 1)), np.diff(edges))
    return ranks


def input_dropout(sources: Sequence[Sequence[str]], count: int, rng: np.random.Generator) -> Array:
    """Mark, for ``count`` training examples, the columns to hide so that a model learns to do without any source.

    Half the examples keep everything, a quarter lose a source or two, and a quarter lose about half of them.
    """
    names = sorted({name for made_from in sources for name in made_from})
    needs = np.array([[name in made_from for made_from in sources] for name in names], np.float32)
    lost = rng.random((count, len(names)), np.float32) < rng.choice([0, 0, 0.1, 0.5], (count, 1))
    return np.asarray(lost.astype(np.float32) @ needs > 0)
