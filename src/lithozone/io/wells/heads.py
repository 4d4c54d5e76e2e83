"""Reading a table of well heads."""

import math
from dataclasses import dataclass

import numpy as np

from lithozone.io.geodesy import UNSTATED, Georeference
from lithozone.io.measures import Length
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.files import one_or_each, read_tables
from lithozone.io.tables.rows import Rows, drop_rows, start_frame
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_lookalikes, report_unread
from lithozone.io.tables.well_names import row_wells
from lithozone.model import Array

from .coordinates import read_positions

_NAMES = (*h.WELL, "name")
_RIG_LEVELS = ("kb", "rkb", "df", "rt")
_SURFACE_ROW = ("shl", "sh", "surface", "surf", "surface hole", "top hole", "wellhead")
_BOTTOM_ROW = ("bhl", "bh", "bottom", "bottom hole", "bottomhole", "btm")
_YES = ("yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "done", "finished", "complete",
        "ja", "oui", "sí", "si", "да")  # fmt: skip
_NO = ("", "no", "n", "false", "f", "0", "0.0", "-", "nan", "n/a", "na", "not yet", "nei", "nein", "non", "нет")


@dataclass(frozen=True)
class Head:
    """Where one source puts a well's head, with NaN for what it does not say.

    ``kb`` and ``ground`` are in metres. Map coordinates are in ``xy_unit``, which is None where it is not given.
    ``at_sea_level`` says that a ``kb`` of 0 is meant, and is no empty field.
    """

    easting: float = math.nan
    northing: float = math.nan
    latitude: float = math.nan
    longitude: float = math.nan
    kb: float = math.nan
    ground: float = math.nan
    xy_unit: Length | None = None
    grid_reference: Georeference = UNSTATED
    globe_reference: Georeference = UNSTATED
    at_sea_level: bool = False

    @property
    def has_position(self) -> bool:
        return not math.isnan(self.easting + self.northing) or not math.isnan(self.latitude + self.longitude)


def is_heads(keys: set[str]) -> bool:
    return h.has(keys, (*_NAMES, *h.UWI))


def read_heads(source: Source) -> list[Rows]:
    """Return a row for each well: ``file``, ``parent``, position, ``kb`` and ``td``."""
    known = (*h.EASTING, *h.LATITUDE, *h.KB, "file", "parent", "finished")
    tables = read_tables(source, lambda keys: is_heads(keys) and h.has(keys, known)) or read_tables(source, is_heads)
    if not tables:
        raise source.refusal("no row of headings has a well's name; head that column well")
    return [_head_rows(table) for table in one_or_each(tables)]


def _head_rows(table: Table) -> Rows:
    table = _at_surface(table)
    well = table.find(_NAMES)
    nameless = row_wells(table, well)[0] == ""
    if nameless.any():
        table.source.report(
            "well without a name", f"{nameless.sum()} rows were left out", line=table.lines[nameless.argmax()]
        )
        table = table.rows(~nameless)
    kb, td = table.use("kb", _numeric(table, h.KB)), table.use("td", _numeric(table, h.TOTAL_DEPTH))
    frame = start_frame(
        table,
        well,
        file=table.text(table.take("file", ("file", "filename", "lasfile", "logfile"))),
        parent=table.text(table.take("parent", ("parent", "parentwell", "parentwellbore", "sidetrackof"))),
        **read_positions(table),
        kb=table.numbers(kb) if kb is not None else _referenced_elevations(table),
        td=table.numbers(td),
        finished=_finished(table),
    )
    kb = table.taken_for("kb")
    if kb is None:
        report_lookalikes(table, "kb, the elevation that depths are measured from", "elev|kelly|^r?kb|^z$")
    report_unread(table)
    frame = frame.drop_duplicates([column for column in frame if column != "line"])
    again = frame.duplicated(["well", "file"])
    frame = drop_rows(table, frame, again, "well listed twice", "an earlier row gives this well other values")
    # The unit of a datum is often left to the depths beside it.
    return Rows(table, frame, table.depth_unit(kb) or table.depth_unit(td))


def _at_surface(table: Table) -> Table:
    """Return the rows of the wells' heads, where a column says that other rows are of the bottom of the hole."""
    column = table.column_of((*_SURFACE_ROW, *_BOTTOM_ROW))
    bottom = np.isin(table.lowered(column), _BOTTOM_ROW)
    if not bottom.any():
        return table
    table.use("end of the hole", column)
    if bottom.all():
        raise table.source.refusal("its rows are all of the bottom of the hole; export the surface locations")
    table.source.report("bottom-hole rows", f"{bottom.sum()} rows are not of a well's head, and were left out", "note")
    return table.rows(~bottom)


def _referenced_elevations(table: Table) -> Array:
    """Return the elevations that a column beside them, such as ELEV_REF, says are of the bushing or the floor."""
    column = table.find(("elevation", "elev"))
    if column is None or (reference := table.column_of((*_RIG_LEVELS, "gl", "gr", "topo", "est"))) is None:
        return table.numbers(None)
    of_rig = np.isin(table.lowered(table.use("datum of kb", reference)), _RIG_LEVELS)
    return np.where(of_rig, table.numbers(table.use("kb", column)), np.nan)


def _finished(table: Table) -> Array:
    """Return yes for each well whose tops the user calls complete, and empty text for the others."""
    column = table.take("finished", ("finished", "topsfinished"))
    answers = table.lowered(column)
    unclear = ~np.isin(answers, [*_YES, *_NO])
    if column is not None and unclear.any():
        row = unclear.argmax()
        message = (
            f"{table.headings[column].text} holds {table.cell(row, column)!r}, which was taken as no; write yes or no"
        )
        table.source.report("neither yes nor no", message, line=table.lines[row])
    return np.where(np.isin(answers, _YES), "yes", "").astype(object)


def _numeric(table: Table, synonyms: tuple[str, ...]) -> int | None:
    """Find the first column that holds numbers: Datum may as well hold KB or NAD83."""
    found = [column for key in synonyms if (column := table.find((key,))) is not None]
    numeric = [column for column in found if np.isfinite(table.parse(column)[0]).any()]
    return next(iter(numeric + [column for column in found if table.headings[column].key != "datum"]), None)
