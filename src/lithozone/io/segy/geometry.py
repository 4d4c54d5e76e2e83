"""Where a cube's traces lie, learned in one pass and in memory that does not grow with the cube."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array
from lithozone.runtime.monitor import track

from .cube import Cube

MOST_TRACES = 100_000  # kept for maps and sections


@dataclass(frozen=True, eq=False)
class Geometry:
    """A cube's traces, thinned evenly to at most ``MOST_TRACES``, and those nearest some places of interest.

    Attributes
    ----------
    numbers, lines, places
        Each kept trace's number in the file, inline and crossline, and easting and northing in metres.
    spacing
        Metres between neighbouring traces of the whole cube; NaN without coordinates.
    nearest, distance
        For each place of interest, the number of the whole cube's nearest live trace, and the metres to it.
    """

    numbers: Array
    lines: Array
    places: Array
    spacing: float
    nearest: Array
    distance: Array


def survey_cube(cube: Cube, wanted: Array) -> Geometry:
    """Scan the trace headers. ``wanted`` holds eastings and northings in metres, shaped ``(n, 2)``."""
    from scipy.spatial import KDTree

    nearest, distance = np.zeros(len(wanted), int), np.full(len(wanted), np.inf)
    kept, stride, spacing = np.empty((0, 5)), 1, np.nan
    for run in track(cube.blocks(16_000_000), "Reading trace headers"):
        traces = cube.mapped(run)
        numbers, places = np.arange(run.start, run.stop), traces.places()
        live = np.flatnonzero(np.isfinite(places[:, 0]) & ~traces.dead())
        if len(live) > 1 and np.isnan(spacing):
            spacing = float(np.median(np.hypot(*np.diff(places[live], axis=0).T)))
        if len(live):
            low, high = places[live].min(axis=0), places[live].max(axis=0)
            hopeful = np.flatnonzero(np.hypot(*(wanted - np.clip(wanted, low, high)).T) < distance)
            metres, found = KDTree(places[live], balanced_tree=False).query(wanted[hopeful])
            closer = metres < distance[hopeful]
            nearest[hopeful[closer]], distance[hopeful[closer]] = numbers[live[found[closer]]], metres[closer]
        rows = np.column_stack([numbers, traces.lines(), places])
        # Some writers blank the whole header of a dead trace.
        kept = _thinned(cube, np.vstack([kept, rows[rows[:, 1:3].any(axis=1) | ~traces.dead()]]), stride)
        while len(kept) > MOST_TRACES and stride < cube.traces:
            stride *= 2
            kept = _thinned(cube, kept, stride)
    return Geometry(kept[:, 0].astype(int), kept[:, 1:3].astype(int), kept[:, 3:], spacing, nearest, distance)


def _thinned(cube: Cube, rows: Array, stride: int) -> Array:
    counted = (rows[:, 1:3] if cube.line_bytes else rows[:, :1]).astype(int)
    return rows[~((counted - counted[:1]) % stride).any(axis=1)]
