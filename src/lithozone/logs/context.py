"""What a log says about a sample beyond its own value: its neighbours, its rank and the other curves."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from scipy.ndimage import median_filter, percentile_filter, uniform_filter1d

from lithozone.model import Array, Field, InputError, Well
from lithozone.model.curves import usual_curve

from .cleaning import Cleaning, cleaned

#: The logs that are learned from unless others are named, as far as they are present.
USUAL_CURVES = ("GR", "RHOB", "NPHI", "DPHI", "PE", "DT", "DTS", "RDEP", "RMED", "RSHA", "SP", "CALI", "DRHO")

#: Combinations that petrophysicists read lithology from, which trees would need many splits to find.
CROSSES: dict[tuple[str, str], Callable[[Array, Array], Array]] = {
    ("NPHI", "RHOB"): lambda neutron, density: neutron - (2.65 - density) / 1.65,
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


def input_curves(field: Field, wells: Sequence[Well], typed: Sequence[str] | None) -> tuple[str, ...]:
    """Return the curves to learn from: those typed, in any spelling, or else the usual ones that these wells have."""
    present = list(dict.fromkeys(curve for well in wells for curve in well.curves))
    if typed is None:
        usual = [curve for curve in USUAL_CURVES if curve in present and not (curve == "DPHI" and "RHOB" in present)]
        if not usual:
            held = ", ".join(present) or "no curves"
            raise InputError(f"{field.name} has none of the usual logs, but {held}; name the inputs with --curve")
        return tuple(usual)
    chosen = tuple(dict.fromkeys(usual_curve(curve, present) for curve in typed))
    for curve in chosen:
        if curve not in present:
            raise InputError(f"no well to learn from has the curve {curve}; they have {', '.join(present)}")
    return chosen


def cleaned_logs(well: Well, curves: Sequence[str], rule: Cleaning = "plausible") -> dict[str, Array]:
    """Return the cleaned curves. Where a well has density porosity but no density, that stands in for it."""
    logs = {curve: cleaned(well, curve, rule) for curve in curves}
    if "RHOB" in logs and "RHOB" not in well.curves and "DPHI" not in logs:
        logs["RHOB"] = 2.65 - 1.65 * cleaned(well, "DPHI", rule)
    return logs


def speaks_of_rock(logs: Mapping[str, Array]) -> Array:
    """Mark the samples that have any curve besides those that describe only the hole."""
    of_rock = [values for curve, values in logs.items() if curve not in ("CALI", "DRHO")]
    return np.asarray(np.isfinite(of_rock or list(logs.values())).any(axis=0))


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


def thinned_out(sources: Sequence[Sequence[str]], count: int, rng: np.random.Generator) -> Array:
    """Mark, for ``count`` training examples, the columns to hide so that a model learns to do without any source.

    Half the examples keep everything, a quarter lose a source or two, and a quarter lose about half of them.
    """
    names = sorted({name for made_from in sources for name in made_from})
    needs = np.array([[name in made_from for made_from in sources] for name in names], np.float32)
    lost = rng.random((count, len(names)), np.float32) < rng.choice([0, 0, 0.1, 0.5], (count, 1))
    return np.asarray(lost.astype(np.float32) @ needs > 0)


def centre_and_spread(inputs: Array) -> tuple[Array, Array]:
    """Return each column's median and a robust standard deviation; 0 and 1 where it is empty or constant."""
    centre, spread = np.zeros(inputs.shape[1], np.float32), np.ones(inputs.shape[1], np.float32)
    for column, values in enumerate(inputs[:: len(inputs) // 10_000 + 1].T):
        if (known := values[np.isfinite(values)]).size:
            low, centre[column], high = np.percentile(known, [10, 50, 90])
            spread[column] = max((high - low) / 2.56, known.std() / 4) or 1
    return centre, spread
