"""The path of a hole."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .findings import InputError
from .units import Array


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Survey stations and the path through them. Beyond its stations the path runs straight on.

    Attributes
    ----------
    md
        Measured depth of each station, in metres, increasing.
    points
        East, north and down of each station, in metres: from the well head and depth datum or,
        when ``absolute``, as easting, northing and TVDSS.
    directions
        Unit vector of the hole at each station. Without them, stations are joined by straight lines.
    """

    md: Array
    points: Array
    directions: Array | None = None
    absolute: bool = False

    @classmethod
    def from_angles(cls, md: ArrayLike, inclination: ArrayLike, azimuth: ArrayLike) -> "Trajectory":
        """Follow a survey by minimum curvature. Depths are metres and angles degrees."""
        depths = _stations(md)
        dip, bearing = np.radians(inclination), np.radians(azimuth)
        directions = np.column_stack([np.sin(dip) * np.sin(bearing), np.sin(dip) * np.cos(bearing), np.cos(dip)])
        legs = _along_arc(directions[:-1], directions[1:], np.diff(depths), np.ones(len(depths) - 1))
        return cls(depths, np.cumsum(np.vstack([depths[0] * directions[0], legs]), axis=0), directions)

    @classmethod
    def from_positions(cls, md: ArrayLike, easting: ArrayLike, northing: ArrayLike, tvdss: ArrayLike) -> "Trajectory":
        """Join computed positions, all in metres, by straight lines."""
        return cls(_stations(md), np.column_stack([easting, northing, tvdss]).astype(float), absolute=True)

    def at(self, md: ArrayLike) -> Array:
        """Return east, north and down, shaped ``(n, 3)``, at measured depths in metres."""
        depths = np.atleast_1d(np.asarray(md, dtype=float))
        inside = np.clip(depths, self.md[0], self.md[-1])
        if self.directions is None or len(self.md) == 1:
            points = np.column_stack([np.interp(inside, self.md, axis) for axis in self.points.T])
        else:
            leg = np.clip(np.searchsorted(self.md, inside, side="right") - 1, 0, len(self.md) - 2)
            length = self.md[leg + 1] - self.md[leg]
            share = (inside - self.md[leg]) / length
            points = self.points[leg] + _along_arc(self.directions[leg], self.directions[leg + 1], length, share)
        beyond = (depths - inside)[:, None]
        first, last = self._end_directions()
        return points + beyond * np.where(beyond < 0, first, last)

    def turned(self, degrees: float) -> "Trajectory":
        """Return a path of offsets turned clockwise about the well's head, as when its north changes."""
        sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        rotation = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
        directions = None if self.directions is None else self.directions @ rotation
        return replace(self, points=self.points @ rotation, directions=directions)

    def _end_directions(self) -> Array:
        if self.directions is not None:
            return self.directions[[0, -1]]
        if len(self.md) == 1:
            return np.array([[0.0, 0.0, 1.0]] * 2)
        return (np.diff(self.points, axis=0) / np.diff(self.md)[:, None])[[0, -1]]


def _stations(md: ArrayLike) -> Array:
    depths = np.asarray(md, dtype=float)
    if not depths.size:
        raise InputError("the survey has no stations; give at least one, or remove it for a vertical well")
    wrong = np.flatnonzero(~(np.diff(depths, prepend=-np.inf) > 0))
    if wrong.size:
        raise InputError(f"survey depths must increase, but {depths[wrong[0]]:g} m does not; correct that station")
    return depths


def _along_arc(start: Array, end: Array, length: Array, share: Array) -> Array:
    """Return the displacement after ``share`` of a circular arc that turns from ``start`` to ``end``."""
    dogleg = 2 * np.arcsin(np.clip(np.linalg.norm(end - start, axis=1) / 2, 0, 1))
    sideways = end - np.cos(dogleg)[:, None] * start
    sideways /= np.maximum(np.linalg.norm(sideways, axis=1, keepdims=True), 1e-12)
    turned, travelled = dogleg * share, length * share
    # R sin(t) ahead and R (1 - cos t) aside, written with sinc so that a straight leg needs no special case.
    ahead = travelled * np.sinc(turned / np.pi)
    aside = travelled * np.sin(turned / 2) * np.sinc(turned / (2 * np.pi))
    return ahead[:, None] * start + aside[:, None] * sideways
