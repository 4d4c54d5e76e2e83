"""Averaging each trace with its neighbours on the map, which takes noise out of a cube."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from lithozone.elastic.inversion import has_data
from lithozone.io.segy.cube import Cube, Traces
from lithozone.io.segy.geometry import Geometry
from lithozone.model import Array, InputError

WIDEST = 10  # trace spacings


@dataclass(frozen=True)
class Smoothing:
    """A mean over the traces within ``radius`` metres. By default there is none.

    Neighbours are looked for within ``reach`` traces to each side in the file, so no index of the cube is needed.
    """

    radius: float = 0.0
    reach: int = 0

    @classmethod
    def over(cls, radius: float, cube: Cube, survey: Geometry) -> "Smoothing":
        if not radius:
            return cls()
        if not survey.spacing > 0:
            raise InputError(f"{cube.path.name} has no coordinates to smooth by; set smoothing to 0")
        if radius > WIDEST * survey.spacing:
            widest = f"{WIDEST * survey.spacing:.0f} m, or {WIDEST} traces"
            raise InputError(f"smoothing cannot be {radius:g} m; the most for {cube.path.name} is {widest}")
        lines = int(radius / survey.spacing) + 1
        return cls(radius, lines * _longest_line(cube, survey))

    def values(self, traces: Sequence[Traces], numbers: Array, span: slice = slice(None)) -> list[Array]:
        """Return the smoothed samples of the same traces of each cube, given with their rising ``numbers``.

        Nulls and dead traces come back as zero, and take no part in their neighbours' means.
        """
        own = [_live_values(one, span) for one in traces]
        if not (self.radius and len(numbers)):
            return own
        run = range(max(numbers[0] - self.reach, 0), min(numbers[-1] + self.reach + 1, traces[0].cube.traces))
        used, weights = self._neighbours(traces[0], numbers, run)
        smoothed = []
        for one, unsmoothed in zip(traces, own, strict=True):
            around = _live_values(Traces(one.cube, one.cube.mapped(run).stored[used]), span)
            known = has_data(around)
            counts = weights.sum(axis=1)[:, None] if known.all() else weights @ known.astype(np.float32)
            sums = weights @ np.where(known, around, 0)
            smoothed.append(np.divide(sums, counts, out=unsmoothed, where=has_data(unsmoothed) & (counts > 0)))
        return smoothed

    def samples(self, cubes: Sequence[Cube], traces: Array, samples: Array) -> Array:
        """Return each cube's smoothed values at trace and sample numbers, which are broadcast; NaN without data."""
        numbers, which = np.unique(traces, return_inverse=True)
        held = samples.clip(0, cubes[0].samples - 1)
        values = np.array([one[which, held] for one in self.values([cube.read(numbers) for cube in cubes], numbers)])
        return np.where(has_data(values) & (samples == held), values, np.nan).astype(float)

    def _neighbours(self, traces: Traces, numbers: Array, run: range) -> tuple[Array, csr_array]:
        """Return the traces of the run that are anyone's neighbours, and a matrix with a one for each pair."""
        around, places = traces.cube.mapped(run), traces.places()
        others = around.places()
        located = np.flatnonzero(np.isfinite(places[:, 0]))
        low = places[located].min(axis=0, initial=np.inf) - self.radius
        high = places[located].max(axis=0, initial=-np.inf) + self.radius
        near = np.flatnonzero(((others >= low) & (others <= high)).all(axis=1))
        pairs = KDTree(places[located]).sparse_distance_matrix(KDTree(others[near]), self.radius, output_type="ndarray")
        rows, columns = located[pairs["i"]], near[pairs["j"]]
        same_start = traces.starts()[rows] == around.starts()[columns]
        kept = same_start & (np.abs(numbers[rows] - run.start - columns) <= self.reach)
        used, columns = np.unique(columns[kept], return_inverse=True)
        return used, csr_array((np.ones(len(columns), np.float32), (rows[kept], columns)), (len(numbers), len(used)))


def _live_values(traces: Traces, span: slice) -> Array:
    values = traces.values(span)
    values[traces.dead()] = 0
    return values


def _longest_line(cube: Cube, survey: Geometry) -> int:
    """Return about how many traces of the file lie between a trace and its neighbour on the next line."""
    if not cube.line_bytes:
        return 1
    sorted_by = np.count_nonzero(np.diff(survey.lines, axis=0), axis=0).argmin()  # the number that changes seldom
    _, kept = np.unique(survey.lines[:, sorted_by], return_counts=True)
    return int(np.ceil(kept.max() * np.sqrt(cube.traces / len(survey.numbers))))
