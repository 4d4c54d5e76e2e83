"""Well logs and facies brought to the scale that seismic sees."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lithozone.logs.derived import petrophysics
from lithozone.model import Array, Field, InputError, facies_at, zones_at

from .well_logs import check_logs, elastic_logs, porosity_log

SAMPLES_PER_WINDOW = 8
COARSEST = 200.0  # metres; the limit on resolution
_LEAST_FILLED = 0.499  # share of a window that must have values: a half, less rounding


@dataclass(frozen=True, eq=False)
class RockLog:
    """A well's elastic logs, porosity and facies at the log's own samples. Depths are metres.

    ``facies`` is None where there is none, and ``in_zones`` tells which samples lie in the zones of interest.
    """

    well: str
    md: Array
    tvd: Array
    ai: Array
    vpvs: Array
    vp: Array
    porosity: Array
    facies: Array
    in_zones: Array

    @property
    def columns(self) -> dict[str, Array]:
        return {column.name: getattr(self, column.name) for column in fields(self) if column.name != "well"}

    @cached_property
    def crossed(self) -> Array:
        """The vertical thickness crossed down to each sample, which goes on growing where a hole climbs."""
        return np.append(0, np.cumsum(np.abs(np.diff(self.tvd))))

    def around_facies(self) -> "RockLog":
        """Return the part that has facies, with as much to each side as any window could need."""
        described = self.crossed[pd.notna(self.facies)]
        kept = (self.crossed >= described[0] - COARSEST / 2) & (self.crossed <= described[-1] + COARSEST / 2)
        return replace(self, **{name: values[kept] for name, values in self.columns.items()})

    def backus(self, rows: Array, resolution: float) -> tuple[Array, Array]:
        """Return impedance and Vp/Vs averaged over ``resolution`` metres around these samples.

        With density rho, P modulus ``M = ai² / rho`` and shear modulus ``G = M / vpvs²``::

            ai = sqrt(mean(rho) / mean(1 / M))        vpvs = sqrt(mean(1 / G) / mean(1 / M))
        """
        if resolution <= 0:
            return self.ai[rows], self.vpvs[rows]
        windows = _AveragingWindows(self, rows, resolution)
        p_compliance = self._density / self.ai**2
        s_compliance = p_compliance * self.vpvs**2
        beside_shear = np.where(np.isfinite(s_compliance), p_compliance, np.nan)
        ai = np.sqrt(windows.mean(self._density) / windows.mean(p_compliance))
        vpvs = np.sqrt(windows.mean(s_compliance) / windows.mean(beside_shear))
        return ai, vpvs

    def upscaled(self, resolution: float, facies_scale: float | None = None) -> dict[str, Array]:
        """Return this well's columns of :func:`seismic_scale`."""
        if resolution <= 0:
            columns = {**self.columns, "purity": np.ones(len(self.md))}
        else:
            centres = np.arange(0, self.crossed[-1], resolution / SAMPLES_PER_WINDOW)
            rows = np.unique(np.searchsorted(self.crossed, centres))
            windows = _AveragingWindows(self, rows, resolution)
            columns = {name: values[rows] for name, values in self.columns.items()}
            columns["ai"], columns["vpvs"] = self.backus(rows, resolution)
            columns["vp"] = columns["ai"] / windows.mean(self.ai / self.vp)
            columns["porosity"] = windows.mean(self.porosity)
            facies_windows = _AveragingWindows(self, rows, facies_scale or resolution)
            columns["facies"], columns["purity"] = facies_windows.commonest(self.facies)
        kept = columns.pop("in_zones") & (np.isfinite(columns["ai"]) | pd.notna(columns["facies"]))
        return {"well": np.full(kept.sum(), self.well, object)} | {name: one[kept] for name, one in columns.items()}

    @cached_property
    def _density(self) -> Array:
        """Where only impedance is given, density is taken as constant, and then cancels out of the averages."""
        density = self.ai / self.vp
        usual = np.nanmedian(density) if np.isfinite(density).any() else 1.0
        return np.where(np.isfinite(self.ai), np.nan_to_num(density, nan=usual), np.nan)

    @cached_property
    def slabs(self) -> tuple[Array, Array]:
        """The boundaries between samples on the scale of ``crossed``, and the thickness that each stands for."""
        edges = np.concatenate([[0], (self.crossed[1:] + self.crossed[:-1]) / 2, self.crossed[-1:]])
        thickest = 2 * np.median(np.diff(self.md))  # a jump in depth is a gap, not a thick sample
        return edges, np.minimum(np.diff(edges), thickest)


@dataclass(frozen=True, eq=False)
class _AveragingWindows:
    """Windows ``height`` metres tall, centred on some ``rows`` of a log."""

    log: RockLog
    rows: Array
    height: float

    def integral(self, values: Array) -> Array:
        """Return the sum of value times thickness in each window."""
        edges, thickness = self.log.slabs
        running = np.append(0, np.cumsum(values * thickness))
        centres = self.log.crossed[self.rows]
        above = np.interp(centres - self.height / 2, edges, running)
        below = np.interp(centres + self.height / 2, edges, running)
        return np.asarray(below - above)

    def mean(self, values: Array) -> Array:
        known = np.isfinite(values)
        filled = self.integral(known)
        enough = filled >= _LEAST_FILLED * self.height
        return np.asarray(self.integral(np.where(known, values, 0)) / np.where(enough, filled, np.nan))

    def commonest(self, facies: Array) -> tuple[Array, Array]:
        """Return the facies that fills most of each window, and its share of the window."""
        codes, names = pd.factorize(facies)
        if not len(names):
            return np.full(len(self.rows), None), np.zeros(len(self.rows))
        shares = np.array([self.integral(codes == code) for code in range(len(names))]) / self.height
        enough = shares.sum(axis=0) >= _LEAST_FILLED
        return np.array([*names, None], object)[np.where(enough, shares.argmax(axis=0), -1)], shares.max(axis=0)


def rock_logs(field: Field, zones: Sequence[str] = (), wells: Iterable[str] | None = None) -> Iterator[RockLog]:
    """Yield the log of each of these wells, or of all, that has facies or a sonic or impedance log."""
    if unknown := [zone for zone in zones if zone not in field.stratigraphy.order]:
        known = ", ".join(field.stratigraphy.order) or "none, since it has no tops"
        raise InputError(f"there is no zone {unknown[0]!r} in {field.name}; its zones are {known}")
    rock = petrophysics(field)
    beds, tops = field.facies.groupby("well").indices, field.zone_tops.groupby("well").indices
    for well in field.select(wells):
        if not (well.has_log and (well.name in beds or {"AI", "VP", "DT"} & {*well.curves})):
            continue
        facies, in_zones = np.full(len(well.md), None), np.full(len(well.md), True)
        if well.name in beds:
            facies = facies_at(field.facies.iloc[beds[well.name]], well.md)
        if zones:
            in_zones = pd.Index(zones_at(field.zone_tops.iloc[tops.get(well.name, [])], well.md)).isin(zones)
        logs = elastic_logs(well)
        elastic = logs["ai"], logs["vpvs"], logs["vp"]
        yield RockLog(well.name, well.md, well.tvd(well.md), *elastic, porosity_log(well, rock), facies, in_zones)


def upscale(logs: Iterable[RockLog], resolution: float, facies_scale: float | None = None) -> pd.DataFrame:
    """Return the table of :func:`seismic_scale` for one or more logs.

    ``facies_scale`` is the height in metres of the windows that facies are taken from; by default the resolution.
    """
    wells = [log.upscaled(resolution, facies_scale) for log in logs]
    return pd.DataFrame({name: np.concatenate([columns[name] for columns in wells]) for name in wells[0]})


def seismic_scale(field: Field, resolution: float, zones: Sequence[str] = ()) -> pd.DataFrame:
    """Return the wells' logs and facies averaged over ``resolution`` metres of vertical thickness.

    Elastic logs are Backus averages: the P and shear moduli are averaged harmonically and density
    arithmetically. A sample takes the commonest facies in its window. A window that is more than half
    empty gives nothing. Samples are an eighth of a window apart, or the log's own if those are coarser;
    a resolution of 0 returns the logs as they are.

    Returns
    -------
    samples
        ``well``, ``md`` and ``tvd`` (m), ``ai``, ``vpvs``, ``vp``, ``porosity``, ``facies`` and its ``purity`` (its
        share of the window), for the samples in ``zones`` (all, if none are named) with an impedance or a facies.
    """
    check_logs(field)
    return upscale(rock_logs(field, zones), resolution)
