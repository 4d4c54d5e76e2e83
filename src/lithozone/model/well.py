"""One well: its logs, head and path."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .trajectory import Trajectory
from .units import METRES, Array, DepthUnit


@dataclass(frozen=True, eq=False)
class DiscreteCurve:
    """A log of classes. Each code holds from its depth down to the next, and is never interpolated.

    ``md`` is in metres, ``codes`` are whole numbers with NaN for gaps, and ``names`` maps codes to text.
    """

    md: Array
    codes: Array
    names: Mapping[int, str] = field(default_factory=dict)

    def at(self, md: ArrayLike) -> Array:
        """Return the code at each measured depth in metres, NaN outside the log."""
        depths = np.asarray(md, dtype=float)
        row = np.searchsorted(self.md, depths + 1e-6, side="right") - 1
        return np.where((row >= 0) & (depths <= self.md[-1] + 1e-6), self.codes[row], np.nan)


@dataclass(frozen=True, eq=False)
class Checkshots:
    """Two-way time in milliseconds at increasing measured depths in metres."""

    md: Array
    twt: Array


@dataclass(frozen=True, eq=False, repr=False)
class Well:
    """A borehole. Every length is in metres.

    Attributes
    ----------
    md
        Measured depth of each log sample: strictly increasing, not always evenly spaced, and empty
        for a well with no log.
    curves
        Continuous logs on ``md``, by catalogue name and in catalogue units, with NaN for gaps.
    units
        The unit of each curve.
    depth_unit
        The unit that the user's log file was in.
    easting, northing, kb
        The well head and the elevation of the depth datum; None where missing or suspect.
    trajectory
        None for a well taken as vertical.
    parent
        The well that this one is a sidetrack of.
    doubts
        What is missing or suspect about the position, datum or path, in words for result rows.
    finished
        The user has called the well's tops complete. It gains no picks, and a top that it lacks is absent.
    in_review
        The workbench holds decisions on the well, so a top that it lacks may just not have been reached yet.
    """

    name: str
    md: Array = field(default_factory=lambda: np.empty(0))
    curves: Mapping[str, Array] = field(default_factory=dict)
    discrete: Mapping[str, DiscreteCurve] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    depth_unit: DepthUnit = "m"
    uwi: str | None = None
    parent: str | None = None
    easting: float | None = None
    northing: float | None = None
    kb: float | None = None
    trajectory: Trajectory | None = None
    checkshots: Checkshots | None = None
    doubts: tuple[str, ...] = ()
    finished: bool = False
    in_review: bool = False

    @property
    def has_log(self) -> bool:
        return len(self.md) > 1 and bool(self.curves)

    @property
    def step(self) -> float:
        """The usual spacing of the log samples."""
        return float(np.median(np.diff(self.md))) if len(self.md) > 1 else np.nan

    def tvd(self, md: ArrayLike) -> Array:
        """Return vertical depth. Always known, but its zero is arbitrary: use it for thicknesses."""
        return self._path(md)[:, 2]

    def position(self, md: ArrayLike) -> Array:
        """Return easting, northing and TVDSS, shaped ``(n, 3)``, with NaN for whatever is unknown."""
        if self.trajectory is not None and self.trajectory.absolute:
            return self._path(md)
        return self._path(md) + np.array([self.easting, self.northing, self.kb], dtype=float) * [1, 1, -1]

    def tvdss(self, md: ArrayLike) -> Array:
        """Return depth below sea level, positive down; NaN without a datum."""
        return self.position(md)[:, 2]

    def to_frame(self) -> pd.DataFrame:
        """Return the logs as a table, with depth in the unit of the user's file."""
        index = {"well": self.name, "md": self.md / METRES[self.depth_unit], "unit": self.depth_unit}
        classes = {}
        for name, curve in self.discrete.items():
            codes = pd.Series(curve.at(self.md))
            classes[name] = codes.map({code: curve.names.get(code, code) for code in codes.dropna().unique()})
        return pd.DataFrame({**index, **self.curves, **classes})

    def _path(self, md: ArrayLike) -> Array:
        if self.trajectory is not None:
            return self.trajectory.at(md)
        depths = np.atleast_1d(np.asarray(md, dtype=float))
        return np.column_stack([np.zeros_like(depths), np.zeros_like(depths), depths])

    def __repr__(self) -> str:
        return f"Well({self.name!r}, {len(self.md)} samples of {', '.join([*self.curves, *self.discrete]) or 'no log'})"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=10, index=False, na_rep=""))
