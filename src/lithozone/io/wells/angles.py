"""A survey's inclinations and azimuths, in whichever convention its file uses."""

import re
from typing import Literal

import numpy as np

from lithozone.io.measures import degrees
from lithozone.io.tables import headings as h
from lithozone.io.tables.compass import EAST_WEST, NORTH_SOUTH, sexagesimal
from lithozone.io.tables.table import Table
from lithozone.model import Array

North = Literal["grid", "true", "magnetic"]

_DEGREES_IN = {"rad": 180 / np.pi, "gon": 0.9, "grad": 0.9}
_BEARING = re.compile(r"(?i)([NS])(?:orth|outh)?[\s.]*(\d.*?)[\s.]*([EW])(?:ast|est)?\.?")
_PACKED = re.compile(r"(?i)d+\.mm(\.?ss)?")  # 10.30 for ten degrees and thirty minutes
_TITLED_UNIT = re.compile(r"(?i)(?:angles?|angular)\b[^\n\d]{0,20}?\b(gon|grad|rad)(?:s|ians?)?\b")
_TITLED_HORIZONTAL = re.compile(r"(?i)\b(?:inc\w*|dips?)\b[^\n\d]{0,25}\b(?:from|below) (?:the )?horizontal")
_POINTS = {"N": 0.0, "NE": 45.0, "E": 90.0, "SE": 135.0, "S": 180.0, "SW": 225.0, "W": 270.0, "NW": 315.0}
_COLLAR = 50.0  # metres; no hole turns from vertical to flat in less
_TITLED_NORTH = re.compile(
    r"(?i)(?:north[ _]?ref\w*|azimuths?\b[^\n]{0,25}?\bref\w*|azimuths?\s+(?:are|in|from|relative))"
    r"\W+(?:\w+\s+){0,3}?(true|grid|mag)"
    r"|(?:referenced|relative|corrected) to (true|grid|mag)\w* north"
)


def read_angles(table: Table, md: Array, tvd: Array) -> tuple[Array, Array]:
    """Return degrees from the vertical, and clockwise from north. ``tvd`` is the file's own, or NaN."""
    dip, bearing = table.take("inclination", h.INCLINATION), table.take("azimuth", h.AZIMUTH)
    assert dip is not None and bearing is not None
    written, azimuth = _in_degrees(table, dip), _in_degrees(table, bearing)
    azimuth = _in_quadrants(table, bearing, azimuth)
    inclination = _from_vertical(table, dip, written, md, tvd)
    in_radians = written.any() and np.array_equal(inclination, np.degrees(written))
    if in_radians and not table.headings[bearing].unit and not (np.abs(azimuth) > 2 * np.pi).any():
        azimuth = np.degrees(azimuth)
    azimuth[np.isnan(azimuth) & (inclination == 0)] = 0
    for column, wrong in ((dip, ~((inclination >= 0) & (inclination <= 180))), (bearing, ~(np.abs(azimuth) <= 720))):
        if wrong.any():
            problem = f"{table.headings[column].text} is {table.cell(wrong.argmax(), column) or 'empty'}"
            raise table.source.refusal(f"{problem}, which is no such angle; correct it", table.lines[wrong.argmax()])
    return inclination, azimuth


def north_of(table: Table) -> North:
    """Return the north that the azimuths' heading or the title gives; grid north if neither does."""
    column = table.find(h.AZIMUTH)
    headed = re.search("true|tn$|grid|gn$|mag", "" if column is None else table.headings[column].key)
    titled = _TITLED_NORTH.search(table.title)
    word = headed[0] if headed else (titled[1] or titled[2]).lower() if titled else "grid"
    return "true" if word[0] == "t" else "magnetic" if word[0] == "m" else "grid"


def _in_degrees(table: Table, column: int) -> Array:
    heading = table.headings[column]
    angles, worded = table.parse(column)
    if not worded.any():
        titled = _TITLED_UNIT.search(table.title)
        unit = heading.unit or (titled[1].lower() if titled else "")
        if re.search(r"\bGrad\b", heading.text):
            message = f"{heading.text} was read in gons, 400 to a circle; if Grad means degrees, write deg"
            table.source.report("heading not understood", message)
        angles = table.numbers(column) * _DEGREES_IN.get(unit, 1)
        angles = _unpacked(angles) if _PACKED.fullmatch(heading.bracket) else angles
    elif (bearings := _bearings(table.text(column), angles)) is not None and table.taken[column] == "azimuth":
        angles = bearings
    elif any(re.search("[°':d ]", text) for text in table.text(column)[worded]):
        angles = sexagesimal(table, column, strict=True)
    else:
        table.report_unread(column, worded, refuse=True)
    minutes = table.find((f"{heading.key}min", f"{heading.key}minutes"))
    if minutes is None and [after.key for after in table.headings[column + 1 : column + 2]] in (["min"], ["minutes"]):
        minutes = column + 1
    if minutes is None:
        return angles
    parts = table.numbers(table.use(f"minutes of {table.taken[column]}", minutes))
    return angles + np.copysign(np.nan_to_num(parts), angles) / 60


def _unpacked(angles: Array) -> Array:
    """Return angles written as DD.MMSS in degrees."""
    whole, rest = np.divmod(np.round(np.abs(angles) * 10_000, 2), 10_000)
    minutes, seconds = np.divmod(rest, 100)
    return np.copysign(whole + minutes / 60 + seconds / 3600, angles)


def _in_quadrants(table: Table, column: int, angles: Array) -> Array:
    """Return bearings as azimuths, where their letters stand in columns of their own: S, 45, W or 45, SW."""
    before, after = table.column_of(NORTH_SOUTH, [column - 1]), table.column_of(EAST_WEST, [column + 1])
    if before is None and after is None:  # 45, S, W
        before, after = table.column_of(NORTH_SOUTH, [column + 1]), table.column_of(EAST_WEST, [column + 2])
    both = table.column_of(("ne", "se", "sw", "nw"), [column + 1, column - 1])
    if (angles > 90).any() or (both is None and None in (before, after)):
        return angles
    if both is not None:
        quadrants = table.lowered(table.use("quadrant", both))
    else:
        letters = zip(*(table.lowered(table.use("quadrant", part)) for part in (before, after)), strict=True)
        quadrants = np.array([first[:1] + second[:1] for first, second in letters])
    options = {"se": 180 - angles, "sw": 180 + angles, "nw": (360 - angles) % 360}
    return np.select([quadrants == quadrant for quadrant in options], list(options.values()), angles)


def _bearings(texts: Array, plain: Array) -> Array | None:
    """Return quadrant bearings, such as S45W, as azimuths; None if there are none, or other words among them."""
    azimuths = plain.copy()
    for row in np.flatnonzero(np.isnan(plain) & (texts != "")):
        if quadrant := _BEARING.fullmatch(texts[row]):
            angle = degrees(quadrant[2])
            from_north = angle if quadrant[1] in "Nn" else 180 - angle
            azimuths[row] = (from_north if quadrant[3] in "Ee" else -from_north) % 360 if angle <= 90 else np.nan
        elif (point := re.sub(r"DUE|ORTH|OUTH|AST|EST|[ .-]", "", texts[row].upper())) in _POINTS:
            azimuths[row] = _POINTS[point]
        else:
            return None
    return azimuths


def _from_vertical(table: Table, column: int, angles: Array, md: Array, tvd: Array) -> Array:
    """Return inclinations from the vertical. Mining and groundwater surveys count dip from the horizontal."""
    heading = table.headings[column]
    if heading.stated or "vertical" in heading.remarks or not (np.abs(angles) <= 180).all():
        return angles
    downward_is_negative = angles[0] < 0 and np.median(angles) < 0
    from_horizontal = 90 + angles if downward_is_negative else np.abs(90 - angles)
    readings = {"": angles, "from the horizontal": from_horizontal, "from straight up": 180 - angles}
    if not heading.unit and np.abs(angles).max() <= np.pi:
        readings["in radians"] = np.degrees(angles)
    stated = "horizontal" in heading.remarks or _TITLED_HORIZONTAL.search(table.title)
    if stated or (downward_is_negative and angles[0] < -10):
        return from_horizontal
    if np.isfinite(tvd).all() and len(md) > 1:
        misfit = {name: _tvd_misfit(md, reading, tvd) for name, reading in readings.items()}
        best = min(misfit, key=misfit.__getitem__)
        chosen = best if misfit[""] > 10 * misfit[best] + 1 else ""
        cause = "only that fits its vertical depths"
    else:
        # Dip is more often counted from the horizontal than not, so it takes less to read it so.
        steepest, collar = (45, 5 * _COLLAR) if heading.key.startswith(("dip", "plunge")) else (75, _COLLAR)
        chosen = "" if md[0] > collar or angles[0] < steepest else "from the horizontal"
        chosen = "from straight up" if chosen and angles[0] > 135 else chosen
        cause = "the hole would otherwise not start downward"
    if chosen:
        remedy = f'if it is not, set inclination = "{heading.text}" under [columns.surveys]'
        table.source.report("inclination repaired", f"{heading.text} was read {chosen}, since {cause}; {remedy}")
    return readings[chosen]


def _tvd_misfit(md: Array, inclination: Array, tvd: Array) -> float:
    """Return how far, at most, depths by the average-angle method are from the file's own."""
    drops = np.diff(md) * np.cos(np.radians(inclination[1:] + inclination[:-1]) / 2)
    return float(np.abs(np.cumsum(drops) - (tvd[1:] - tvd[0])).max())
