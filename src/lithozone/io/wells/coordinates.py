"""The columns of a wells table that say where each well is."""

import re

import numpy as np

from lithozone.io.geodesy import UNSTATED, georeference, west_if_american
from lithozone.io.tables import headings as h
from lithozone.io.tables.compass import EAST_WEST, NORTH_SOUTH, sexagesimal, signed
from lithozone.io.tables.rows import in_degrees
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_lookalikes
from lithozone.model import Array

_REFERENCE_COLUMNS = {
    "zone": re.compile("^(zone|utm|utmz)$|(utm|mga|grid|map)zone|zoneutm"),
    "crs": re.compile(
        "crs|epsg|srid|datum|projection|coord(inate)?(ref|sys)|^(srs|grid|system)$|geodetic|spheroid|ellipsoid"
    ),
}
_PARTS_OF_A_DEGREE = {
    "minutes": re.compile(r"(?i)(min(utes?)?|[\W_]m)\W*$"),
    "seconds": re.compile(r"(?i)(sec(onds?)?|[\W_]s)\W*$"),
}


def read_positions(table: Table) -> dict[str, Array]:
    """Return easting, northing, latitude and longitude, and the ``Georeference`` of each pair."""
    east, north = table.take("easting", h.EASTING, ("east",)), table.take("northing", h.NORTHING, ("north",))
    if east is None and north is None and _both_numeric(table, "e", "n"):
        east, north = table.take("easting", ("e",)), table.take("northing", ("n",))
    easting, northing = table.numbers(east), table.numbers(north)
    latitude, _ = _angles(table, "latitude", h.LATITUDE, NORTH_SOUTH)
    longitude, angle_column = _angles(table, "longitude", h.LONGITUDE, EAST_WEST)
    if (east is None) != (north is None):
        table.source.report("half a position", "it has eastings or northings, but not both; neither was used")
    if ("latitude" in table.taken.values()) != (angle_column is not None):
        table.source.report("half a position", "it has latitudes or longitudes, but not both; neither was used")
    if east is not None and north is not None and in_degrees(table.headings[east], easting, northing):
        table.source.report("X and Y in degrees", "X and Y were read as longitude and latitude")
        longitude, latitude, angle_column = easting, northing, table.use("longitude", east)
        table.use("latitude", north)
        easting = northing = table.numbers(None)
    if np.isnan(easting + northing).all() and np.isnan(latitude + longitude).all():
        report_lookalikes(
            table, "the well's position", "lat(?!er|est)|lon|easting|northing|coord|utm|^[xy]|(?<!inde)x$"
        )
    grid, globe = _references(table, east), _references(table, angle_column)
    longitude = np.array([west_if_american(*pair) for pair in zip(longitude.tolist(), globe, strict=True)])
    places = {"easting": easting, "northing": northing, "latitude": latitude, "longitude": longitude}
    return places | {"grid_reference": grid, "globe_reference": globe}


def _both_numeric(table: Table, *keys: str) -> bool:
    columns = [table.find((key,)) for key in keys]
    return all(column is not None and np.isfinite(table.parse(column)[0]).any() for column in columns)


def _references(table: Table, column: int | None) -> Array:
    """Return each row's ``Georeference`` for a column of coordinates: from its heading, other columns or the title."""
    references = np.empty(len(table), dtype=object)
    references.fill(UNSTATED)
    if column is None:
        return references
    texts = table.text(None)
    for place, heading in enumerate(table.headings):
        role = next((role for role, pattern in _REFERENCE_COLUMNS.items() if pattern.search(heading.key)), None)
        if role is None or table.taken.get(place, role) != role:
            continue
        # A bare number is a zone or an EPSG code, as the heading says.
        prefix = "UTM " if role == "zone" else "EPSG "
        cells = np.array(
            [prefix * bool(re.match(r"(?i)(zone ?)?\d", text)) + text for text in table.text(place)], dtype=object
        )
        if any(georeference(text) != UNSTATED for text in set(cells)) and (heading.key != "zone" or _is_utm(table)):
            table.use(role, place)
            texts = texts + " ; " + cells
    headed, titled = georeference(table.headings[column].text), georeference(table.title)
    stated = {text: headed.filled_from(georeference(text)).filled_from(titled) for text in set(texts)}
    for row, text in enumerate(texts):
        references[row] = stated[text]
    return references


def _is_utm(table: Table) -> bool:
    """Say whether a column headed only Zone is the eastings' zone, and not, say, the reservoir's."""
    zone, east = table.find(("zone",)), table.find(h.EASTING)
    if zone is None or east is None:
        return False
    if all(re.fullmatch(r"(\d\d ?[NSP-X])?", text) for text in set(table.text(zone))):  # with its band, as 31V
        return True
    return table.headings[zone].stated or "utm" in table.headings[east].text.lower() or abs(zone - east) <= 2


def _angles(table: Table, role: str, synonyms: tuple[str, ...], axis: tuple[str, ...]) -> tuple[Array, int | None]:
    """Return latitudes or longitudes in signed degrees, and their column."""
    # Lat_M and Lat_S look like a latitude in metres or seconds, and are parts of one.
    headed = [(place, heading) for place, heading in enumerate(table.headings) if heading.key in synonyms]
    whole = [
        (not heading.stated, synonyms.index(heading.key), place)
        for place, heading in headed
        if heading.unit in ("", "deg") or re.search(r"(?i)\bs\b", heading.bracket)
    ]
    column = min(whole)[2] if whole else table.find(tuple(f"{key}d" for key in synonyms))
    if column is None:
        return table.numbers(None), None
    angles = sexagesimal(table, column)
    table.use(role, column)
    if (np.nan_to_num(angles) % 1 == 0).all():  # whole degrees, which minutes and seconds may follow
        for place, (part, names) in enumerate(_PARTS_OF_A_DEGREE.items(), column + 1):
            if place >= len(table.headings) or not names.search(table.headings[place].text):
                break
            angles += np.copysign(np.nan_to_num(table.numbers(table.use(f"{part} of {role}", place))), angles) / 60 ** (
                place - column
            )
    return signed(table, column, angles, axis), column
