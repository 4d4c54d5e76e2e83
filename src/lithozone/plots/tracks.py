"""Log tracks as data: what is drawn in each, on which scale. Depths are metres along the hole."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lithozone.model import METRES, Array, Field, Well, runs
from lithozone.model.curves import CATALOGUE

from .gaps import samples_with_gaps, with_gaps


@dataclass(frozen=True)
class Scale:
    """How a curve is drawn: its values at the track's two edges, and its line."""

    left: float
    right: float
    colour: str
    log: bool = False
    dashed: bool = False

    def across(self, values: ArrayLike) -> Array:
        """Return where values fall, from 0 at the left edge to 1 at the right; beyond them, on the edge."""
        left, right, at = self.left, self.right, np.asarray(values, dtype=float)
        if self.log:
            left, right, at = np.log(left), np.log(right), np.log(np.maximum(at, 1e-9))
        return np.clip((at - left) / (right - left), 0, 1)


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    unit: str
    values: Array
    scale: Scale


@dataclass(frozen=True, eq=False)
class CurveTrack:
    """Curves on shared depths.

    ``shading`` is ``ramp`` (from the first curve to the right edge, in ``RAMP`` by its value) or ``crossover``
    (where the first curve lies left of the second). ``band`` is a range on the first curve's scale.
    """

    md: Array
    curves: tuple[Curve, ...]
    shading: Literal["ramp", "crossover"] | None = None
    band: tuple[Array, Array] | None = None
    width: float = 1.0


@dataclass(frozen=True, eq=False)
class BedTrack:
    """Named intervals, such as facies."""

    title: str
    top: Array
    base: Array
    names: Array
    colours: Mapping[str, str]
    width: float = 0.3


@dataclass(frozen=True, eq=False)
class ShareTrack:
    """Shares that add up to one at each depth, stacked from the left."""

    title: str
    md: Array
    shares: Mapping[str, Array]
    colours: Mapping[str, str]
    width: float = 0.8


#: One column of a well in a panel.
Track = CurveTrack | BedTrack | ShareTrack

#: Gamma-ray shading from the left edge of the track to the right: clean sand to shale.
RAMP = ("#fff3a6", "#fbdc4b", "#e5ad4a", "#989a74", "#6b7e6f", "#505e59")
#: The shading where the density curve lies left of the neutron curve.
CROSSOVER = "#fbdc4b"

_LINES = ("#20262e", "#c8372d", "#2166b5", "#3c8c5a", "#d08a2e")
_COLOURS = {
    **{"GR": "#23402e", "RMED": "#8a5aa8", "RSHA": "#d08a2e", "RHOB": "#c8372d", "DPHI": "#c8372d"},
    **{"NPHI": "#2166b5", "DT": "#7a3fa0", "DTS": "#b0569a", "PE": "#a8398c"},
}
SCALES = {
    name: Scale(*known.scale, _COLOURS.get(name, _LINES[0]), known.logarithmic, name in ("NPHI", "RMED", "RSHA"))
    for name, known in CATALOGUE.items()
    if name != "SP"  # it has no zero, so each well's is drawn on a scale that fits it
}
_RESISTIVITY, _DENSITY = ("RDEP", "RMED", "RSHA"), ("RHOB", "DPHI")


def scales_for(wells: Iterable[Well]) -> dict[str, Scale]:
    """Return the conventional scales, changed to the usual wider ones where these wells would run off them."""
    logged = [well for well in wells if well.has_log]
    sample = logged[:: len(logged) // 40 + 1]

    def high(name: str, percentile: float) -> float:
        curves = [well.curves[name] for well in sample if np.isfinite(well.curves.get(name, np.nan)).any()]
        return float(np.median([np.nanpercentile(values, percentile) for values in curves])) if curves else 0.0

    edges: dict[str, tuple[float, float]] = {"GR": (0, max(150, 50 * np.ceil(high("GR", 97) / 50)))}
    if high("NPHI", 90) > 0.45:
        edges |= {"NPHI": (0.6, 0), "DPHI": (0.6, 0), "RHOB": (1.65, 2.65)}
    if high("DT", 90) > 140:
        edges["DT"] = (240, 40)
    if high("CALI", 90) > 16:
        edges["CALI"] = (6, 26)
    return SCALES | {name: replace(SCALES[name], left=left, right=right) for name, (left, right) in edges.items()}


def log_tracks(well: Well, curves: Sequence[str] | None = None, scales: Mapping[str, Scale] = SCALES) -> list[Track]:
    """Return shaded gamma ray, resistivity and density with neutron, as far as logged; or the named curves."""
    well = with_gaps(well)
    held = [name for name in (well.curves if curves is None else curves) if name in well.curves]
    held = [name for name in held if np.isfinite(well.curves[name]).any()]
    resistivity = [name for name in _RESISTIVITY if name in held]
    porosity = [name for name in _DENSITY if name in held][:1] + [name for name in held if name == "NPHI"]
    groups = [["GR"] if "GR" in held else [], resistivity[: None if curves else 1], porosity]
    others = [[name] for name in held if not any(name in group for group in groups)]
    if curves is None:
        others = [[name] for name in ("SP", "DT") if [name] in others][: groups.count([])] or others * (not any(groups))
        others = others[:3]

    def track(names: list[str]) -> CurveTrack:
        drawn = tuple(
            Curve(name, well.units.get(name, ""), well.curves[name], scales.get(name) or _fitted([well.curves[name]]))
            for name in names
        )
        if names == ["GR"]:
            return CurveTrack(well.md, drawn, "ramp", width=1.25)
        return CurveTrack(well.md, drawn, "crossover" if names == porosity and len(names) == 2 else None)

    return [track(names) for names in [*groups, *others] if names]


def curve_track(
    md: ArrayLike,
    curves: Mapping[str, ArrayLike],
    unit: str = "",
    limits: tuple[float, float] | None = None,
    band: tuple[ArrayLike, ArrayLike] | None = None,
) -> CurveTrack:
    """Return curves on one shared scale, from ``limits`` or their own values, with an optional shaded range."""
    values = {name: np.asarray(curve, dtype=float) for name, curve in curves.items()}
    scale = Scale(*limits, _LINES[0]) if limits else _fitted(list(values.values()))
    drawn = tuple(
        Curve(name, unit, curve, replace(scale, colour=_LINES[number % len(_LINES)]))
        for number, (name, curve) in enumerate(values.items())
    )
    edges = None if band is None else (np.asarray(band[0], dtype=float), np.asarray(band[1], dtype=float))
    return CurveTrack(np.asarray(md, dtype=float), drawn, band=edges, width=1.3)


def bed_track(title: str, beds: pd.DataFrame, colours: Mapping[str, str]) -> BedTrack:
    """Return a track of beds from a table of ``top`` and ``base`` in metres, and ``facies``."""
    return BedTrack(title, beds["top"].to_numpy(), beds["base"].to_numpy(), beds["facies"].to_numpy(), colours)


def class_track(title: str, md: ArrayLike, names: ArrayLike, colours: Mapping[str, str]) -> BedTrack:
    """Return a track of beds from a name, or nothing, at each depth. Each name holds down to the next sample."""
    depths = np.asarray(md, dtype=float)
    codes, classes = pd.factorize(np.asarray(names, dtype=object))
    first, after = runs(codes)
    first, after = first[codes[first] >= 0], after[codes[first] >= 0]
    return BedTrack(title, depths[first], depths[np.minimum(after, len(depths) - 1)], classes[codes[first]], colours)


def facies_tracks(field: Field, name: str, predicted: pd.DataFrame | None, colours: Mapping[str, str]) -> list[Track]:
    """Return a well's described facies and, from a classifier's table, its predicted ones, where it has them."""
    tracks: list[Track] = []
    if len(beds := field.facies[field.facies["well"] == name]):
        tracks.append(bed_track("Core" if (beds["source"] == "core").all() else "Facies", beds, colours))
    if predicted is not None and len(rows := predicted[predicted["well"] == name]):
        rows = samples_with_gaps(rows[["facies"]].assign(md=rows["md"] * rows["unit"].map(METRES)))
        tracks.append(class_track("Predicted", rows["md"], rows["facies"], colours))
    return tracks


def share_track(title: str, md: ArrayLike, shares: Mapping[str, ArrayLike], colours: Mapping[str, str]) -> ShareTrack:
    """Return a track of shares, such as the probability of each facies."""
    stacked = {name: np.nan_to_num(np.asarray(share, dtype=float)) for name, share in shares.items()}
    return ShareTrack(title, np.asarray(md, dtype=float), stacked, colours)


def track_name(track: Track) -> str:
    """Return a track's title, or the name of its first curve."""
    return track.curves[0].name if isinstance(track, CurveTrack) else track.title


def round_step(span: float, count: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that divides ``span`` into at most ``count`` parts."""
    power = 10 ** np.floor(np.log10(span / count))
    return float(next(step * power for step in (1, 2, 5, 10) if step * power * count >= span))


def _fitted(curves: Sequence[Array]) -> Scale:
    values = np.concatenate(curves)
    low, high = np.percentile(values[np.isfinite(values)], [0.5, 99.5]) if np.isfinite(values).any() else (0, 1)
    step = round_step(high - low or 1, 8)
    return Scale(float(np.floor(low / step) * step), float((np.floor(high / step) + 1) * step), _LINES[0])
