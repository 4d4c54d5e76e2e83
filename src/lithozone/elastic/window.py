"""The part of each trace that is classified: flat, or following the tops from well to well."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.ndimage import map_coordinates

from lithozone.model import Array, Finding, InputError, MissingData
from lithozone.runtime.monitor import notify

from .tie import Tie

NODES = 96  # along each side of the map that the window is held on
_FOLDS = 8  # of wells, held out to see how far off a surface is between them
_NEIGHBOURS = 40  # wells that a surface is drawn through at each node, in a field of many
_WELLS_FOR_DIP = 5
_SMOOTHING = 0.01  # metres; lets two picks share a place
_PLACE = ["easting", "northing"]


@dataclass(frozen=True, eq=False)
class CubeWindow:
    """The top and base of what is classified, in the cubes' own unit.

    Attributes
    ----------
    reason
        Why it lies there, in words.
    levels
        Top and base on a map, shaped ``(2, eastings, northings)``. A flat window has one node.
    corner, spacing
        Easting and northing of the first node, and between nodes, in metres.
    """

    reason: str
    levels: Array
    corner: Array = field(default_factory=lambda: np.zeros(2))
    spacing: Array = field(default_factory=lambda: np.ones(2))

    @classmethod
    def flat(cls, reason: str, top: float = -np.inf, base: float = np.inf) -> "CubeWindow":
        return cls(reason, np.array([top, base]).reshape(2, 1, 1))

    def at(self, places: Array) -> Array:
        """Return top and base at eastings and northings, shaped ``(2, n)``; the extremes where a place is unknown."""
        extremes = np.array([[self.levels[0].min()], [self.levels[1].max()]])
        if self.levels[0].size == 1:
            return np.broadcast_to(extremes, (2, len(places)))
        nodes = np.nan_to_num((places - self.corner) / self.spacing).T
        found = [map_coordinates(surface, nodes, order=1, mode="nearest") for surface in self.levels]
        return np.where(np.isfinite(places[:, 0]), found, extremes)

    def contains(self, places: Array, levels: Array) -> Array:
        top, base = self.at(places)
        return np.asarray((levels >= top) & (levels <= base))


def choose_window(tie: Tie, learned: pd.DataFrame) -> CubeWindow:
    """Return the window asked for or, by default, the beds that the ``learned`` samples (``well``, ``md``) cover."""
    first, last = tie.ai.levels[[0, -1]]
    extent = f"the cube runs from {first:g} to {last:g} {tie.unit}"
    stated = tie.inversion.window
    if stated == "all":
        return CubeWindow.flat("the whole cube, as asked")
    if stated is not None:
        window = _stated(tie, *stated)
        top, base = window.levels.min(), window.levels.max()
        if not (top <= last and base >= first):
            raise InputError(f"the window {top:g} to {base:g} is outside the cubes: {extent}; give one within that")
        return window

    placed = tie.placed(learned[["well", "md"]]).dropna(subset="level")
    if (placed["trace"] >= 0).any():
        placed = placed[placed["trace"] >= 0]
    if placed["level"].between(first, last).any():
        return _covering(tie, placed)
    if len(placed):
        cause = f"lie at {placed['level'].min():.0f} to {placed['level'].max():.0f} {tie.unit}, but {extent}"
    else:
        cause = "have no checkshots" if tie.unit == "ms" else "have no datum"
    message = f"the wells with facies {cause}, so the whole cube is classified, overburden too; limit it with window"
    notify(Finding("wells not tied to the cube", message))
    return CubeWindow.flat("the whole cube, since the wells could not be tied to it")


def _stated(tie: Tie, top: float | str, base: float | str) -> CubeWindow:
    """Return the window between two levels, or between two named tops."""
    try:
        return CubeWindow.flat("the window asked for", *sorted([float(top), float(base)]))
    except ValueError:
        picks = _placed_tops(tie)
    known = tie.field.stratigraphy.order
    for name in (top, base):
        if name not in known or top == base:
            raise InputError(
                f"window cannot run from {top!r} to {base!r}; give two numbers, or two of the tops of "
                f"{tie.field.name}: {', '.join(known) or 'it has none'}"
            )
        if name not in picks:
            raise MissingData(f"{name} is not picked in any well that is tied to the cubes; give window as two numbers")
    upper, lower = sorted([str(top), str(base)], key=known.index)
    return _mapped(tie, f"from {upper} to {lower}, as asked", picks[upper], picks[lower])


def _covering(tie: Tie, samples: pd.DataFrame) -> CubeWindow:
    """Hang the window from the tops nearest its top and its base, far enough out to hold every sample."""
    picks = {name: rows for name, rows in _placed_tops(tie).items() if len(rows) > 1}
    samples = samples.dropna(subset=_PLACE) if samples["easting"].notna().any() else samples
    levels = samples.groupby("well")["level"]
    upper, lower = _nearest_top(picks, levels.min()), _nearest_top(picks, levels.max())
    if upper is None or lower is None:
        top, base = _on_samples(tie, samples["level"].min(), samples["level"].max())
        return CubeWindow.flat("the interval that the wells' facies cover, flat for want of tops to follow", top, base)

    guides = " and ".join(dict.fromkeys([upper, lower]))
    window = _mapped(tie, f"the beds that the wells' facies cover, following {guides}", picks[upper], picks[lower])
    below_upper, below_lower = samples["level"].to_numpy() - window.at(samples[_PLACE].to_numpy())
    top = window.levels[0] + below_upper.min() - _error_between_wells(picks[upper])
    base = window.levels[1] + below_lower.max() + _error_between_wells(picks[lower])
    return CubeWindow(window.reason, np.array(_on_samples(tie, top, base)), window.corner, window.spacing)


def _placed_tops(tie: Tie) -> dict[str, pd.DataFrame]:
    """Return each top's picks that have a place and a level, one to a well; none if the cubes have no coordinates."""
    if np.isnan(tie.survey.places).all():
        return {}
    tops = tie.field.zone_tops.dropna(subset="md").sort_values("md").drop_duplicates(["well", "top"])
    placed = tie.placed(tops.loc[tops["well"].isin(list(tie.field.wells)), ["well", "top", "md"]])
    return {str(name): rows for name, rows in placed.dropna(subset=["level", *_PLACE]).groupby("top")}


def _nearest_top(picks: dict[str, pd.DataFrame], levels: pd.Series) -> str | None:
    """Return the top that lies nearest these levels of some wells, among those picked widely enough to map."""
    most_picks = max(map(len, picks.values()), default=0)
    gaps = {
        name: (rows.set_index("well")["level"] - levels).abs().dropna()
        for name, rows in picks.items()
        if 2 * len(rows) >= most_picks
    }
    return min((name for name in gaps if len(gaps[name])), key=lambda name: gaps[name].median(), default=None)


def _mapped(tie: Tie, reason: str, upper: pd.DataFrame, lower: pd.DataFrame) -> CubeWindow:
    corner = np.nanmin(tie.survey.places, axis=0)
    spacing = np.maximum(np.nanmax(tie.survey.places, axis=0) - corner, 1.0) / (NODES - 1)
    nodes = corner + spacing * np.indices((NODES, NODES)).reshape(2, -1).T
    levels = np.array([_surface(picks, nodes) for picks in (upper, lower)])
    return CubeWindow(reason, levels.reshape(2, NODES, NODES), corner, spacing)


def _surface(picks: pd.DataFrame, places: Array) -> Array:
    """Interpolate a top's level, as kriging with a linear variogram would.

    Wells that are scattered over an area also give a regional dip. It is carried beyond them no further than
    their own range of levels.
    """
    from scipy.interpolate import RBFInterpolator  # slow to import, and a flat window does without it

    known, levels = picks[_PLACE].to_numpy(), picks["level"].to_numpy()
    centre = known.mean(axis=0)
    dip = np.zeros(2)
    if len(picks) >= _WELLS_FOR_DIP:
        # Wells along a line say nothing of the dip across it, which the cut-off leaves at zero.
        dip = np.linalg.lstsq(known - centre, levels - levels.mean(), rcond=0.1)[0]
    neighbours = _NEIGHBOURS if len(picks) > 5 * _NEIGHBOURS else None
    relief = RBFInterpolator(known - centre, levels - (known - centre) @ dip, neighbours, _SMOOTHING, "linear")
    surface = relief(places - centre) + (places - centre) @ dip
    return np.asarray(np.clip(surface, levels.min() - np.ptp(levels), levels.max() + np.ptp(levels)))


def _error_between_wells(picks: pd.DataFrame) -> float:
    """Return the RMS miss of the surface at wells that were left out of it."""
    fold = np.arange(len(picks)) % _FOLDS
    misses = []
    for number in np.unique(fold):
        held_out = picks[fold == number]
        misses.append(_surface(picks[fold != number], held_out[_PLACE].to_numpy()) - held_out["level"].to_numpy())
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


def _on_samples(tie: Tie, top: Array | float, base: Array | float) -> Array:
    """Move a top and a base outward to the cubes' nearest samples."""
    samples = ((np.array([top, base]) - tie.ai.start) / tie.ai.interval).round(6)
    return np.asarray(tie.ai.start + tie.ai.interval * np.array([np.floor(samples[0]), np.ceil(samples[1])]))
