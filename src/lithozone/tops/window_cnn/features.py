"""The network's inputs: logs within cut-offs, facies, TVDSS and three distances, each scaled to 0 to 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lithozone.correlation.well_grid import WellGrid, to_grid
from lithozone.logs.cleaning import is_logarithmic
from lithozone.logs.curve_choice import choose_curves, conditioned
from lithozone.model import Array, Field, InputError, Well, facies_at
from lithozone.model.curves import usual_curve

from .settings import WindowSettings

CUTOFFS = {"GR": (0.0, 150.0), "RHOB": (1.95, 2.95), "NPHI": (0.0, 0.45), "PE": (2.0, 7.0)}
STAND_INS = ("DT", "SP", "RDEP")  # for those of the four that a field lacks; resistivity last, as it follows fluid
FACIES, DEPTH, DISTANCES = "FACIES", "TVDSS", ("P1", "P2", "P3")
WELLS_WITH_FACIES = 0.9  # the share of wells that must have facies for it to be an input...
LOG_WITH_FACIES = 0.5  # ...each over this share of its log
WELLS_WITH_CURVE = 0.5  # the share of wells that must have a curve for it to be chosen by default
WELLS_SAMPLED = 200  # of a larger field, only so many are looked at to choose the inputs
LEAST_POSITIVE = 1e-3  # a cut-off of zero becomes this before its logarithm is taken
# A triangle's corners are twice as far from its centre as its sides are; the rest is a margin of a tenth.
CORNER_DISTANCE = 2.2
LEAST_DISTANCE_RANGE = 100.0  # metres; distances in a tight cluster of wells are not stretched further


@dataclass(frozen=True, eq=False)
class WindowFeatures:
    """Which inputs a network takes, and how they are scaled.

    Attributes
    ----------
    facies
        The facies in the order of their codes; empty if facies is not an input.
    points
        Easting and northing of the three reference points, in metres; empty if no well has a position.
    step
        The vertical spacing of the samples, in metres.
    low, high
        Each feature's extremes in the training wells.
    usual
        Each scaled feature's mean in the training wells, which stands in where a well has no value.
    crs
        The coordinate system of ``points``, if it is known.
    """

    curves: Sequence[str]
    cutoffs: Mapping[str, Sequence[float]]
    facies: Sequence[str]
    points: Sequence[Sequence[float]]
    scaling: str
    step: float
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    usual: Sequence[float] = ()
    crs: str | None = None

    @property
    def names(self) -> list[str]:
        return [*self.curves, *([FACIES] if self.facies else []), DEPTH, *(DISTANCES if self.points else [])]

    @property
    def stepped(self) -> int | None:
        """The number of the feature that holds classes, if one does."""
        return len(self.curves) if self.facies else None

    def measure(self, well: Well, beds: pd.DataFrame | None = None) -> WellGrid | None:
        """Return a well with every feature as a log, clipped but not scaled. None if it has none of the curves."""
        if (grid := to_grid(well, self.curves, self.step)) is None:
            return None
        logs = []
        for curve, log in zip(self.curves, grid.logs, strict=True):
            limits = np.array(self.cutoffs.get(curve, (-np.inf, np.inf)))
            if is_logarithmic(curve):
                limits = np.log10(np.maximum(limits, LEAST_POSITIVE))
            logs.append(np.clip(log, *limits))
        if self.facies:
            codes = pd.Index(self.facies).get_indexer(facies_log(well, beds, grid.md))
            logs.append(np.where(codes < 0, np.nan, codes))
        # Scaled within a well, vertical depth is TVDSS, and needs no datum.
        logs.append(grid.position[:, 2] if self.scaling == "training" else grid.depth)
        logs += [np.linalg.norm(grid.position[:, :2] - point, axis=1) for point in self.points]
        return replace(grid, logs=np.array(logs, dtype=float))

    def scale(self, grid: WellGrid, interval: slice) -> Array:
        """Return ``(features, samples)`` scaled, with NaN in gaps. ``interval`` is the well's zoned samples."""
        low, high = np.array(self.low), np.array(self.high)
        if self.scaling != "training":
            per_well = [name in (*self.curves, DEPTH) for name in self.names]
            samples = interval if self.scaling == "interval" else slice(None)
            low[per_well], high[per_well] = _extremes(grid.logs[per_well, samples])
        extent = np.where(high > low, high - low, 1)
        return np.asarray((grid.logs - low[:, None]) / extent[:, None], np.float32)

    def filled(self, scaled: Array) -> Array:
        """Return scaled features with the training wells' mean in their gaps."""
        return np.where(np.isnan(scaled), np.array(self.usual, np.float32)[:, None], scaled)

    def with_scales(self, grids: Sequence[WellGrid], intervals: Sequence[slice]) -> "WindowFeatures":
        """Return these features with the scales that the training wells give."""
        low, high = _extremes(np.hstack([_extremes(grid.logs).T for grid in grids]))
        for row, name in enumerate(self.names):
            if name == FACIES:
                low[row], high[row] = 0, len(self.facies) - 1
            elif name in DISTANCES:
                high[row] = max(high[row], low[row] + LEAST_DISTANCE_RANGE)
        scales = replace(self, low=low.tolist(), high=high.tolist())
        well_means = pd.DataFrame(pd.DataFrame(logs.T).mean() for logs in map(scales.scale, grids, intervals))
        usual = well_means.mean().fillna(0.5)  # the middle of the scale, for a feature that no well has
        return replace(scales, usual=usual.tolist())


def choose_features(field: Field, wells: Sequence[Well], settings: WindowSettings) -> WindowFeatures:
    """Decide the inputs from the interpreted ``wells``. ``with_scales`` then learns their scales."""
    sample = _sampled(wells)
    curves = choose_curves(wells, settings.curves) if settings.curves else _usual_curves(sample)
    cutoffs = {usual_curve(name, curves): limits for name, limits in settings.cutoffs.items()}
    if unused := [name for name in cutoffs if name not in curves]:
        raise InputError(f"cutoffs names {unused[0]}, which is not an input; the input curves are {', '.join(curves)}")
    return WindowFeatures(
        curves=curves,
        cutoffs={name: limits for name, limits in (CUTOFFS | cutoffs).items() if name in curves},
        facies=_facies_order(field, sample, curves[0], settings.facies_order) if settings.facies else (),
        points=_reference_points(wells, settings.reference_points),
        scaling=settings.scaling,
        step=float(f"{np.median([well.step for well in wells]):.4g}"),
        crs=field.crs,
    )


def facies_log(well: Well, beds: pd.DataFrame | None, md: Array) -> Array:
    """Return the facies at each measured depth, or None: from the well's FACIES curve, else from its beds."""
    if (curve := well.discrete.get(FACIES)) is None:
        return np.full(len(md), None) if beds is None else facies_at(beds, md)
    which, codes = pd.factorize(curve.at(md))
    return np.array([*(curve.names.get(int(code), f"{code:g}") for code in codes), None], dtype=object)[which]


def beds_by_well(field: Field) -> dict[str, pd.DataFrame]:
    return dict(iter(field.facies.groupby("well")))


def _sampled(wells: Sequence[Well]) -> Sequence[Well]:
    return wells[:: 1 + len(wells) // WELLS_SAMPLED]


def _extremes(logs: Array) -> Array:
    """Return each row's least and greatest value, or NaN for a row with none."""
    return np.array([extreme.reduce(logs, axis=1, initial=np.nan) for extreme in (np.fmin, np.fmax)])


def _usual_curves(wells: Sequence[Well]) -> tuple[str, ...]:
    candidates = [*CUTOFFS, *STAND_INS]
    share = np.mean([np.isfinite(conditioned(well, candidates)).any(axis=1) for well in wells], axis=0)
    common = [name for name, wells_with in zip(candidates, share, strict=True) if wells_with >= WELLS_WITH_CURVE]
    return tuple(common[: len(CUTOFFS)]) or choose_curves(wells, None)


def _facies_order(field: Field, wells: Sequence[Well], curve: str, stated: Sequence[str] | None) -> tuple[str, ...]:
    """Order the facies as stated, else by falling gamma ray as in the paper. Empty if wells lack facies."""
    beds, interpreted = beds_by_well(field), set(field.horizons["well"])
    others = [well for well in field.wells.values() if well.has_log and well.name not in interpreted]
    for group in filter(None, (wells, _sampled(others))):
        covered = [pd.notna(facies_log(well, beds.get(well.name), well.md)).mean() >= LOG_WITH_FACIES for well in group]
        if np.mean(covered) < WELLS_WITH_FACIES:
            return ()
    values = np.concatenate([conditioned(well, ["GR" if "GR" in well.curves else curve])[0] for well in wells])
    names = np.concatenate([facies_log(well, beds.get(well.name), well.md) for well in wells])
    seen = list(pd.Series(values).groupby(names).mean().sort_values(ascending=False, kind="stable").index)
    spelled = {name.casefold(): name for name in seen}
    order = list(dict.fromkeys(spelled.get(name.casefold(), name) for name in stated or seen))
    if left_out := [name for name in seen if name not in order]:
        raise InputError(f"facies_order leaves out {', '.join(left_out)}; list every facies")
    return tuple(order) if len(order) > 1 else ()


def _reference_points(wells: Sequence[Well], stated: Sequence[float] | None) -> list[list[float]]:
    """Return the stated points, else the corners of an equilateral triangle that encloses the wells."""
    places = np.concatenate([well.position(well.md[[0, -1]])[:, :2] for well in wells])
    places = places[np.isfinite(places).all(axis=1)]
    if len(places) < len(wells):  # two places a well, so most wells have none
        return []
    if stated is not None:
        return np.reshape(stated, (3, 2)).tolist()
    centre = (places.min(axis=0) + places.max(axis=0)) / 2
    bearing = np.radians([0, 120, 240])
    corners = np.column_stack([np.sin(bearing), np.cos(bearing)])
    reach = max(((centre - places) @ corners.T).max(), LEAST_DISTANCE_RANGE)  # each side lies opposite a corner
    return (centre + CORNER_DISTANCE * reach * corners).round().tolist()
