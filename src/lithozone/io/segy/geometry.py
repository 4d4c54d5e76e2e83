"""Where a cube's traces lie, learned in one pass and in memory that does not grow with the cube."""

from dataclasses import dataclass

import numpy as np

from lithozone.model import Array
from lithozone.runtime.monitor import track

from .cube import Cube

MOST_TRACES = 100_000  # kept for maps and sections
HEADER_BLOCK = 16_000_000  # samples of a file that are mapped at a time, to touch a few of them
_NUMBER, _LINES, _PLACE = 0, slice(1, 3), slice(3, 5)  # columns of the table of kept traces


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
    nearest, distance = np.zeros(len(wanted), int), np.full(len(wanted), np.inf)
    kept = np.empty((0, _PLACE.stop))
    stride, spacing = 1, np.nan
    for run in track(cube.blocks(HEADER_BLOCK), "Reading trace headers"):
        traces = cube.mapped(run)
        numbers, lines, places, dead = np.arange(run.start, run.stop), traces.lines(), traces.places(), traces.dead()
        live = np.isfinite(places[:, 0]) & ~dead
        if live.sum() > 1 and np.isnan(spacing):
            spacing = float(np.median(np.hypot(*np.diff(places[live], axis=0).T)))
        if live.any():
            closer, metres, found = _closer(wanted, distance, places[live])
            nearest[closer], distance[closer] = numbers[live][found], metres

        blank = dead & ~lines.any(axis=1)  # some writers blank the whole header of a dead trace
        rows = np.column_stack([numbers, lines, places])[~blank]
        kept = _thinned(cube, np.vstack([kept, rows]), stride)
        while len(kept) > MOST_TRACES and stride < cube.traces:
            stride *= 2
            kept = _thinned(cube, kept, stride)
    numbers, lines = kept[:, _NUMBER].astype(int), kept[:, _LINES].astype(int)
    return Geometry(numbers, lines, kept[:, _PLACE], spacing, nearest, distance)


def _closer(wanted: Array, distance: Array, places: Array) -> tuple[Array, Array, Array]:
    """Return the wanted places that lie nearer than ``distance`` to one of ``places``, how near, and to which."""
    from scipy.spatial import KDTree

    in_box = np.clip(wanted, places.min(axis=0), places.max(axis=0))
    possible = np.flatnonzero(np.hypot(*(wanted - in_box).T) < distance)
    metres, found = KDTree(places, balanced_tree=False).query(wanted[possible])
    closer = metres < distance[possible]
    return possible[closer], metres[closer], found[closer]


def _thinned(cube: Cube, rows: Array, stride: int) -> Array:
    """Keep every ``stride``-th inline and crossline, or of a 2-D line every ``stride``-th trace."""
    counted = (rows[:, _LINES] if cube.line_bytes else rows[:, [_NUMBER]]).astype(int)
    return rows[~((counted - counted[:1]) % stride).any(axis=1)]
