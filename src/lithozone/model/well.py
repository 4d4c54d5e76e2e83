"""One well: its logs, head and path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .curves import CATALOGUE
from .findings import Finding, InputError
from .trajectory import Trajectory
from .units import METRES, Array, DepthUnit

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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

    The constructor takes logs that are already in these terms. For any others, use :meth:`from_frame`.

    Attributes
    ----------
    md
        Measured depth of each log sample: strictly increasing, not always evenly spaced, and empty
        for a well with no log.
    curves
        Continuous logs on ``md``, by catalogue name and in catalogue units, with NaN for gaps.
    discrete
        Logs of classes, such as facies, by name.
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
    field_unit
        The depth unit of the well's field, where that is not ``depth_unit``. The field sets it.
    findings
        What :meth:`from_frame` found in the log. A field keeps its wells' findings itself.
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
    field_unit: DepthUnit | None = None
    findings: tuple[Finding, ...] = ()

    def __post_init__(self) -> None:
        md = np.asarray(self.md, dtype=float)
        if md.ndim != 1:
            raise InputError(f"{self.name}: md has the shape {md.shape}; give one depth for each sample")
        # A NaN fails every comparison, and an infinity can only be at an end.
        if md.size and not ((md[1:] > md[:-1]).all() and -np.inf < md[0] and md[-1] < np.inf):
            wrong = md[np.argmax(~np.isfinite(md) | np.append(False, md[1:] <= md[:-1]))]
            remedy = "Well.from_frame sorts a log, and leaves out repeated and missing depths"
            raise InputError(f"{self.name}: md must increase, but does not at {wrong:g}; {remedy}")
        if self.depth_unit not in METRES:
            raise InputError(f'{self.name}: depth_unit cannot be {self.depth_unit!r}; use "m" or "ft"')
        object.__setattr__(self, "md", md)
        object.__setattr__(self, "curves", {name: self._on_md(name, log) for name, log in self.curves.items()})
        if not self.units.keys() >= self.curves.keys():
            usual = {name: CATALOGUE[name].unit if name in CATALOGUE else "" for name in self.curves}
            object.__setattr__(self, "units", usual | dict(self.units))

    def _on_md(self, name: str, log: ArrayLike) -> Array:
        values = np.asarray(log)
        if values.shape != self.md.shape:
            raise InputError(f"{self.name}: {name} has {values.size} values for {len(self.md)} depths; give one each")
        try:
            return values if values.dtype.kind == "f" else values.astype(float)
        except (TypeError, ValueError) as error:
            remedy = "Well.from_frame reads text as a curve of classes"
            raise InputError(f"{self.name}: {name} does not hold numbers; {remedy}") from error

    @classmethod
    def from_frame(
        cls, log: Any, name: str | None = None, *, unit: str | None = None, settings: Mapping[str, Any] | None = None
    ) -> "Well":
        """Read one well's log as a file of logs is read, with the same aliases, units and checks.

        Parameters
        ----------
        log
            A DataFrame with depth as a column or as its named index, a ``lasio.LASFile``, or a list of them as runs.
        name
            By default, the name in the log's well column or header.
        unit
            The unit of its depths, ``"m"`` or ``"ft"``, where the log does not state one.
        settings
            What ``lithozone.toml`` would hold, such as ``{"aliases": {"GR": "GR_NORM"}}``.

        Returns
        -------
        Well
            With every repair and doubt in ``findings``.
        """
        from lithozone.io.field.frames import well_from_frame

        return well_from_frame(log, name, unit, settings)

    @property
    def unit(self) -> DepthUnit:
        """The depth unit that the well is shown in: its field's or, outside a field, its log file's."""
        return self.field_unit or self.depth_unit

    @property
    def has_log(self) -> bool:
        """Whether the well has a continuous curve of two samples or more."""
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

    def plot(
        self, top: float | None = None, base: float | None = None, curves: Sequence[str] | None = None
    ) -> "Figure":
        """Draw the logs, or the named ``curves``, between two measured depths in the well's ``unit``."""
        from lithozone.plots import draw_well

        return draw_well(self, top=top, base=base, curves=curves)

    def to_frame(self) -> pd.DataFrame:
        """Return the logs as a table, with depth in the well's ``unit``."""
        index = {"well": self.name, "md": self.md / METRES[self.unit], "unit": self.unit}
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
