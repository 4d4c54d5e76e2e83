"""A field: wells, and what has been interpreted in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from .findings import Finding, InputError
from .stratigraphy import Stratigraphy
from .units import METRES, DepthUnit
from .well import Well

#: Columns of ``Field.tops``, with the value of each where a table does not give it.
#: ``status`` is given, absent (``md`` is then NaN) or, after ``with_picks``, picked.
#: ``type`` is horizon, contact, fault or other.
#: ``origin`` is person, accepted (our pick, approved in review) or predicted (our pick, unreviewed).
#: ``qualifier`` is the interpreter's remark on the pick, such as "faulted" or "eroded", as it was written.
#: ``observation`` is the table's number for the crossing, where a hole meets a top more than once.
#: ``easting``, ``northing`` and ``tvdss`` are the pick's own position in metres, where the table gives one.
TOPS_COLUMNS: dict[str, Any] = {
    "well": "",
    "top": "",
    "md": float("nan"),
    "status": "given",
    "type": "horizon",
    "interpreter": "",
    "origin": "person",
    "qualifier": "",
    "observation": "",
    "easting": float("nan"),
    "northing": float("nan"),
    "tvdss": float("nan"),
}

#: Columns of ``Field.facies``. ``source`` is core, log, or empty where the table does not say.
FACIES_COLUMNS: dict[str, Any] = {
    "well": "",
    "top": float("nan"),
    "base": float("nan"),
    "facies": "",
    "source": "",
    "core_run": "",
}


def tops_table(rows: Any = None) -> pd.DataFrame:
    """Return rows (anything ``DataFrame`` takes, depths in metres) with exactly the columns of ``Field.tops``."""
    return _completed(rows, TOPS_COLUMNS)


def facies_table(rows: Any = None) -> pd.DataFrame:
    """Return rows (anything ``DataFrame`` takes, depths in metres) with exactly the columns of ``Field.facies``."""
    return _completed(rows, FACIES_COLUMNS)


def _completed(rows: Any, columns: Mapping[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(rows).reset_index(drop=True)

    def completed(name: str, default: Any) -> pd.Series:
        if name not in table:
            return pd.Series(default, table.index, dtype=type(default))
        column = table[name].astype(type(default))
        return column.fillna(default) if column.hasnans else column

    return pd.DataFrame({name: completed(name, default) for name, default in columns.items()})


def _checked(rows: Any, part: str, columns: Mapping[str, Any], needed: list[str], wells: Mapping[str, Well]) -> Any:
    """Return a table that was given to ``Field`` with all of its columns. One that has them costs nothing."""
    if isinstance(rows, pd.DataFrame) and columns.keys() <= set(rows.columns.tolist()):
        return rows
    table = pd.DataFrame(rows)
    if table.empty:
        return _completed(None, columns)
    remedy = "Field.from_frames reads other headings, units and spellings"
    if lacking := [name for name in needed if name not in table]:
        raise InputError(f"{part} has no column {' or '.join(lacking)}; {remedy}")
    if "unit" in table and (table["unit"] != "m").any():
        raise InputError(f"{part} must be in metres, and its column unit says otherwise; {remedy}")
    try:
        completed = _completed(table, columns)
    except (TypeError, ValueError) as error:
        raise InputError(f"{part} has a depth that is not a number ({error}); {remedy}") from error
    if unknown := [name for name in completed["well"].unique() if name not in wells]:
        raise InputError(f"{part} names the well {unknown[0]!r}, which is not among wells; {remedy}")
    if "md" in needed:  # an empty depth means not picked
        return completed[completed["md"].notna() | (completed["status"] != "given")].reset_index(drop=True)
    return completed


def _by_name(wells: Any, unit: DepthUnit) -> Mapping[str, Well]:
    """Return wells by their names, each knowing the field's unit. Those that already do are not copied."""
    given = wells.values() if isinstance(wells, Mapping) else list(wells)
    if not all(isinstance(well, Well) for well in given):
        raise InputError("wells must hold Well objects; for DataFrames, use Field.from_frames")
    named = wells if isinstance(wells, Mapping) else {well.name: well for well in given}
    if len(named) < len(given):
        raise InputError("two of the wells have one name; give each its own")
    if all((well.field_unit or well.depth_unit) == unit for well in given):
        return named
    return {name: well if well.unit == unit else replace(well, field_unit=unit) for name, well in named.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Field:
    """Wells with their interpreted tops and facies. Depths are metres; results use the user's units.

    The constructor takes wells and tables that are already in these terms, and adds the columns that a table lacks.
    For any others, use :meth:`from_frames`.

    Attributes
    ----------
    wells
        Every known well by the user's name for it, including those with no log.
    tops, facies
        Tables with ``TOPS_COLUMNS`` and ``FACIES_COLUMNS``.
    tops_unit, facies_unit
        The depth unit that results of each kind are given in.
    findings
        What was odd in the data as it was read, and what was done about it.
    crs
        The coordinate system of the eastings and northings, or None if it is not known.
    facies_codes
        The user's own whole-number code for each facies, where the facies came with codes.
    settings
        The contents of ``lithozone.toml``.
    root, files
        The field's folder, and every file that was read; no output may replace one of them.
    columns
        For each table that was read, what each heading was taken for; empty for a column that was not read.
    """

    wells: Mapping[str, Well]
    tops: pd.DataFrame = field(default_factory=tops_table)
    facies: pd.DataFrame = field(default_factory=facies_table)
    findings: tuple[Finding, ...] = ()
    tops_unit: DepthUnit = "m"
    facies_unit: DepthUnit = "m"
    name: str = "field"
    synthetic: bool = False
    crs: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    root: Path | None = None
    files: tuple[Path, ...] = ()
    facies_codes: Mapping[str, int] = field(default_factory=dict)
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, unit in (("tops_unit", self.tops_unit), ("facies_unit", self.facies_unit)):
            if unit not in METRES:
                raise InputError(f'{name} cannot be {unit!r}; use "m" or "ft"')
        wells = _by_name(self.wells, self.tops_unit)
        tops = _checked(self.tops, "tops", TOPS_COLUMNS, ["well", "top", "md"], wells)
        facies = _checked(self.facies, "facies", FACIES_COLUMNS, ["well", "top", "base", "facies"], wells)
        for name, value in (("wells", wells), ("tops", tops), ("facies", facies)):
            object.__setattr__(self, name, value)

    @classmethod
    def from_frames(
        cls,
        logs: Any,
        tops: Any = None,
        wells: Any = None,
        facies: Any = None,
        surveys: Any = None,
        checkshots: Any = None,
        *,
        unit: str | None = None,
        name: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> "Field":
        """Read DataFrames as a field's files are read, with the same aliases, units, checks and findings.

        Parameters
        ----------
        logs, tops, wells, facies, surveys, checkshots
            Each is a DataFrame with a column of wells, a dict of DataFrames by well, or a list of DataFrames.
            A named index counts as a column. A log may also be a ``lasio.LASFile``.
        unit
            The unit of depths and elevations, ``"m"`` or ``"ft"``, wherever a table does not state one.
        name
            The field's name.
        settings
            What ``lithozone.toml`` would hold, such as ``{"crs": "EPSG:23031"}``.

        Returns
        -------
        Field
            With depths in metres. A log or survey that cannot be read is left out, and is among its ``findings``.
        """
        from lithozone.io.field.frames import field_from_frames

        parts = {"logs": logs, "tops": tops, "wells": wells, "facies": facies, "surveys": surveys}
        return field_from_frames(parts | {"checkshots": checkshots}, unit, name, settings)

    @cached_property
    def horizons(self) -> pd.DataFrame:
        """The tops that count as known: no contacts or faults, and none of our own unreviewed picks."""
        return self.tops[(self.tops["type"] == "horizon") & (self.tops["origin"] != "predicted")]

    @cached_property
    def zone_tops(self) -> pd.DataFrame:
        """The tops that bound zones: the ``horizons``, and the picks that ``with_picks`` added."""
        usable = (self.tops["origin"] != "predicted") | (self.tops["status"] == "picked")
        return self.tops[(self.tops["type"] == "horizon") & usable]

    @cached_property
    def stratigraphy(self) -> Stratigraphy:
        """The order of the tops, as the picks and any ``zone_order`` in the settings give it."""
        return Stratigraphy.from_picks(self.zone_tops, self.settings.get("zone_order", ()))

    def select(self, names: Iterable[str] | None = None) -> list[Well]:
        """Return the named wells, or all of them."""
        if names is None:
            return list(self.wells.values())
        wanted = [names] if isinstance(names, str) else list(dict.fromkeys(names))
        for name in wanted:
            if name not in self.wells:
                near = get_close_matches(name, list(self.wells), n=3, cutoff=0.5)
                remedy = f"did you mean {' or '.join(near)}?" if near else "`lithozone check` lists the wells"
                raise InputError(f"there is no well {name!r} in {self.name}; {remedy}")
        return [self.wells[name] for name in wanted]

    def without_answers(self, names: Iterable[str]) -> "Field":
        """Return the field with the named wells' tops, facies and marks of review taken away."""
        blind = list(names)
        tops, facies = (table[~table["well"].isin(blind)] for table in (self.tops, self.facies))
        marked = [well for name in blind if (well := self.wells.get(name)) and (well.finished or well.in_review)]
        unmarked = {well.name: replace(well, finished=False, in_review=False) for well in marked}
        return replace(self, wells={**self.wells, **unmarked} if unmarked else self.wells, tops=tops, facies=facies)

    def with_picks(self, picks: pd.DataFrame) -> "Field":
        """Return the field with a picker's results added to its tops, so that they can serve as zones.

        They stay predictions: no picker learns from them, and exports stamp them as ours.
        """
        new = picks[picks["status"] == "picked"]
        metres = new["md"] * new["unit"].map(METRES).astype(float)
        added = tops_table(new[["well", "top", "status"]].assign(md=metres, origin="predicted"))
        return replace(self, tops=pd.concat([self.without_picks().tops, added], ignore_index=True))

    def without_picks(self) -> "Field":
        """Return the field with none of our own unreviewed picks among its tops."""
        ours = self.tops["origin"] == "predicted"
        return replace(self, tops=self.tops[~ours]) if ours.any() else self

    def to_frame(self) -> pd.DataFrame:
        """Return one row per well: its head, logged interval, curves and number of tops.

        Depths and ``kb`` are in the field's unit, which ``unit`` gives. Eastings and northings are in metres.
        """
        picked = self.horizons.dropna(subset="md")["well"].value_counts().to_dict()
        scale = METRES[self.tops_unit]
        return pd.DataFrame(
            {
                "well": well.name,
                "easting": well.easting,
                "northing": well.northing,
                "kb": None if well.kb is None else well.kb / scale,
                "log_top": well.md[0] / scale if len(well.md) else None,
                "log_base": well.md[-1] / scale if len(well.md) else None,
                "unit": self.tops_unit,
                "curves": " ".join(well.curves),
                "tops": picked.get(well.name, 0),
            }
            for well in self.wells.values()
        )

    def __repr__(self) -> str:
        return f"Field({self.name!r}, {len(self.wells)} wells, {len(self.tops)} tops, {len(self.facies)} facies beds)"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=20, index=False, na_rep="", float_format="{:.1f}".format))
