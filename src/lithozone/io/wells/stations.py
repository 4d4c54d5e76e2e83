"""The positions that a survey's file gives for its stations, which also check its angles."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lithozone.io.measures import Length
from lithozone.io.source import Refusal
from lithozone.io.tables import headings as h
from lithozone.io.tables.compass import EAST_WEST, NORTH_SOUTH, offsets
from lithozone.io.tables.table import Table
from lithozone.model import METRES, Array, Trajectory

EAST_OFFSET = ("dx", "east", "ew", "e", "eastwest", "xoffset", "eastoffset", "offsetew", "ewoffset", "localeast",
               "xoffsetew", "ewcoord", "offseteast", "departure")  # fmt: skip
NORTH_OFFSET = ("dy", "north", "ns", "n", "northsouth", "yoffset", "northoffset", "offsetns", "nsoffset", "localnorth",
               "yoffsetns", "nscoord", "offsetnorth")  # fmt: skip

_WIDEST_DECLINATION = np.radians(35.0)  # a larger turn is no difference between norths
_TOLERANCE = 0.003  # of the depth, plus a metre or two: differing methods, and a map's scale factor


@dataclass(frozen=True)
class Stations:
    """A survey's own positions in metres, with NaN for the columns that it lacks.

    ``offsets`` are east and north of the head, and ``mapped`` are easting and northing; both are shaped ``(n, 2)``.
    ``tvd`` and ``tvdss`` are positive downward.
    """

    offsets: Array
    mapped: Array
    tvd: Array
    tvdss: Array


def read_stations(table: Table, unit: Length, needed: bool) -> Stations:
    """Read the positions. Unless they are ``needed``, a column that cannot be read is passed over."""

    def lengths(role: str, synonyms: tuple[str, ...], default: Length = unit, axis: tuple[str, ...] = ()) -> Array:
        with suppress(*([] if needed else [Refusal])):
            column = table.find(synonyms)
            # A column headed E/W may hold the offsets, or only the letters for those in another.
            if column is not None and not (axis and table.column_of(axis, [column]) is not None):
                values = offsets(table, column, axis) if axis else table.numbers(column)
                table.use("elevation" if table.headings[column].key in h.ELEVATION else role, column)
                return values * (table.headings[column].length or default).metres
        return table.numbers(None)

    def downward(depths: Array) -> Array:
        return -depths if depths[-1] < depths[0] else depths

    xy_unit = table.xy_unit(table.find(h.EASTING)) or table.source.settings.map_unit
    east, north = lengths("east", EAST_OFFSET, axis=EAST_WEST), lengths("north", NORTH_OFFSET, axis=NORTH_SOUTH)
    east, north = _less(east, lengths("west", ("west", "w"))), _less(north, lengths("south", ("south", "s")))
    easting = lengths("easting", h.EASTING, xy_unit, EAST_WEST)
    northing = lengths("northing", h.NORTHING, xy_unit, NORTH_SOUTH)
    return Stations(
        np.column_stack([east, north]),
        np.column_stack([easting, northing]),
        downward(lengths("tvd", h.TVD)),
        downward(lengths("tvdss", (*h.TVDSS, *h.ELEVATION))),
    )


def _less(positive: Array, negative: Array) -> Array:
    """Join two columns such as North and South, of which each station fills in one."""
    return positive if np.isnan(negative).all() else np.nan_to_num(positive) - np.nan_to_num(np.abs(negative))


def check_path(table: Table, path: Trajectory, across: Array, down: Array) -> tuple[float, float]:
    """Compare a path with the file's own positions, and report what no other north or unit explains.

    Returns the clockwise turn in degrees that brings the path onto them, and their scale against it.
    """
    # As complex numbers, north + i east, a turn and a change of scale are one product.
    ours, theirs = ((points[:, 1] + 1j * points[:, 0]) for points in (path.points - path.points[0], across - across[0]))
    allowed = 2 + _TOLERANCE * (path.md[-1] - path.md[0])
    turn, scale = 0.0, 1.0
    if np.isfinite(theirs).all() and np.abs(theirs).max() == 0:  # columns left at zero
        theirs = ours
    if np.isfinite(theirs).all() and np.abs(ours).max() > allowed:
        fit = np.vdot(ours, theirs) / np.vdot(ours, ours)
        scale = min((1.0, METRES["ft"], 1 / METRES["ft"]), key=lambda ratio: abs(abs(fit) - ratio))
        theirs, turned = theirs / scale, ours * np.exp(1j * np.angle(fit))
        before, after = np.abs(theirs - ours).max(), np.abs(theirs - turned).max()
        if after < min(allowed, before / 3) and before > 0.5 and abs(np.angle(fit)) < _WIDEST_DECLINATION:
            turn, ours = float(np.degrees(np.angle(fit))), turned
            message = f"its azimuths were turned by {turn:.2f}°, to the north of its own positions"
            table.source.report("azimuths turned", message, "note")
    misfits = {"map": np.abs(theirs - ours), "vertical": np.abs(down - down[0] - path.points[:, 2] + path.points[0, 2])}
    for what, misfit in misfits.items():
        if (misfit > allowed).any() and np.nanmax(np.abs(down if what == "vertical" else theirs)) > 0:
            problem = f"its own {what} positions are up to {np.nanmax(misfit):,.0f} m from those that its angles give"
            line = table.lines[(misfit > allowed).argmax()]
            table.source.report("survey contradicts itself", f"{problem}; the angles were used", line=line)
    return turn, scale
