"""Reading well heads: from a table, or from a log's header."""

import math
from dataclasses import dataclass

import numpy as np

from lithozone.io.logs.log import Item, Log
from lithozone.io.measures import Length, degrees, length_unit, number
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import NULLS
from lithozone.io.tables.files import one_or_each, read_tables
from lithozone.io.tables.rows import Rows, drop_rows, start_frame
from lithozone.io.tables.table import Table
from lithozone.model import METRES, Array

_NAMES = (*h.WELL, "name")
_YES = (
    "yes",
    "y",
    "true",
    "t",
    "1",
    "1.0",
    "x",
    "✓",
    "✔",
    "done",
    "finished",
    "complete",
    "ja",
    "oui",
    "sí",
    "si",
    "да",
)
_NO = ("", "no", "n", "false", "f", "0", "0.0", "-", "nan", "n/a", "na", "not yet", "nei", "nein", "non", "нет")


@dataclass(frozen=True)
class Head:
    """Where one source puts a well's head, with NaN for what it does not say.

    ``kb`` and ``ground`` are in metres. Map coordinates are in ``xy_unit``, which is None where it is not given.
    """

    easting: float = math.nan
    northing: float = math.nan
    latitude: float = math.nan
    longitude: float = math.nan
    kb: float = math.nan
    ground: float = math.nan
    xy_unit: Length | None = None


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
    well = table.find(_NAMES)
    nameless = table.wells(well)[0] == ""
    if nameless.any():
        table.source.report(
            "well without a name", f"{nameless.sum()} rows were left out", line=table.lines[nameless.argmax()]
        )
        table = table.rows(~nameless)
    kb, td = _numeric(table, h.KB), _numeric(table, h.TOTAL_DEPTH)
    east, north = table.find(h.EASTING), table.find(h.NORTHING)
    latitude, longitude = _angles(table, h.LATITUDE), _angles(table, h.LONGITUDE)
    easting, northing = table.numbers(east), table.numbers(north)
    if (east is None) != (north is None):
        table.source.report("half a position", "it has eastings or northings, but not both; neither was used")
    xy = np.array([easting, northing])[:, np.isfinite(easting + northing) & (easting != 0)]
    plain_xy = east is not None and table.headings[east].key in ("x", "surfacex") and not table.headings[east].unit
    if plain_xy and xy.size and (np.abs(xy).max(axis=1) <= (180, 90)).all() and (xy.round(2) != xy).any():
        table.source.report("X and Y in degrees", "X and Y were read as longitude and latitude")
        easting, northing, longitude, latitude = np.nan * easting, np.nan * northing, easting, northing
    frame = start_frame(
        table,
        well,
        file=table.text(table.find(("file", "filename", "lasfile", "logfile"))),
        parent=table.text(table.find(("parent", "parentwell", "parentwellbore", "sidetrackof"))),
        easting=easting,
        northing=northing,
        latitude=latitude,
        longitude=longitude,
        kb=table.numbers(kb),
        td=table.numbers(td),
        finished=_finished(table),
    )
    frame = frame.drop_duplicates([column for column in frame if column != "line"])
    again = frame.duplicated(["well", "file"])
    frame = drop_rows(table, frame, again, "well listed twice", "an earlier row gives this well other values")
    # The unit of a datum is often left to the depths beside it.
    return Rows(table, frame, table.depth_unit(kb) or table.depth_unit(td))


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


def _angles(table: Table, synonyms: tuple[str, ...]) -> Array:
    # Lat_M and Lat_S look like a latitude in metres or seconds, and are parts of one.
    whole = [
        place for place, heading in enumerate(table.headings) if heading.key in synonyms and heading.unit in ("", "deg")
    ]
    if not whole:
        return table.numbers(None)
    column = min(whole, key=lambda place: synonyms.index(table.headings[place].key))
    texts = table.text(column)
    angles = np.array([degrees(text) for text in texts])
    table.report_unread(column, np.isnan(angles) & np.array([any(map(str.isdigit, text)) for text in texts]))
    return np.where(np.isin(angles, NULLS), np.nan, angles)


def log_head(log: Log) -> Head:
    """Return what a log's header says of the well's position and of the datum that its depths are measured from."""
    header = log.header
    null = number(header.get("NULL", Item("", "")).value)

    def first(*keys: str, angle: bool = False, elevation: bool = False) -> float:
        for item in (header[key] for key in keys if key in header):
            value = degrees(item.value) if angle else number(item.value)
            if not math.isnan(value) and value != null and value not in NULLS:
                length = length_unit(item.unit)
                return (
                    value * (length.metres if length else METRES.get(log.unit or "", math.nan)) if elevation else value
                )
        return math.nan

    bushing, floor, ground = ("EKB", "KB", "KBE", "ELKB"), ("EDF", "DF"), ("EGL", "GL")
    reference = header.get("DREF", header.get("LMF", Item("", ""))).value.upper()[:1]
    preferred = {"D": floor, "R": floor, "G": ground}.get(reference, ())
    datums = [first(key, elevation=True) for key in ("EREF", *preferred, *bushing, *floor) if key in header]
    datums.append(first("APD", "APDAT", elevation=True) + first("EPD", "EPDAT", elevation=True))
    given = [datum for datum in datums if not math.isnan(datum)]
    easts = ("X", "XCOORD", "XWELL", "XLOC", "EASTING")
    return Head(
        first(*easts),
        first("Y", "YCOORD", "YWELL", "YLOC", "NORTHING"),
        first("LATI", "LAT", "LATITUDE", angle=True),
        first("LONG", "LON", "LONGITUDE", angle=True),
        next(filter(None, given), 0.0 if given else math.nan),
        first(*ground, elevation=True),
        next((length_unit(header[key].unit) for key in easts if key in header), None),
    )
