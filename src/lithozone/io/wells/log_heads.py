"""What a log's header says of its well's position, and of the datum that its depths are measured from."""

import math
import re
from functools import lru_cache

from lithozone.io.geodesy import Georeference, georeference, west_if_american
from lithozone.io.logs.log import NO_ITEM, Item, Log
from lithozone.io.measures import degrees, length_unit, number
from lithozone.io.tables.cells import NULLS
from lithozone.model import METRES

from .heads import Head

_EASTINGS = ("X", "XCOORD", "XWELL", "XLOC", "EASTING")
_NORTHINGS = ("Y", "YCOORD", "YWELL", "YLOC", "NORTHING")

#: How each level is named after LMF (log measured from) or PDAT (permanent datum), and the items with its elevation.
_LEVEL_NAMES = {
    "bushing": re.compile(r"(?i)\br?k\.? ?b\b|kelly|bushing"),
    "floor": re.compile(r"(?i)\b(d\.? ?f|r\.? ?t|r\.? ?f)\b|floor|rotary"),
    "sea": re.compile(r"(?i)\b(m\.? ?)?s\.? ?l\b|\bsea\b(?! ?(bed|floor))|\b(lat|ahd)\b"),
    "ground": re.compile(r"(?i)\bg\.? ?l\b|ground|\bgrd\b"),
}
_ELEVATIONS = {"bushing": ("EKB", "KB", "KBE", "ELKB"), "floor": ("EDF", "DF"), "ground": ("EGL", "GL")}


def log_head(log: Log) -> Head:
    header = log.header
    described = " ".join(header[key].value for key in ("GDAT", "HZCS", "CRS") if key in header)
    zones = " ".join(f"UTM {header[key].value}" for key in ("UTM", "ZONE") if key in header)
    reference = georeference(f"{described} {zones}") if described or zones else Georeference()
    longitude = _angle(log, ("LONG", "LON", "LONGITUDE"), "west", "east")
    easting, easting_item = _first(log, _EASTINGS)
    kb, at_sea_level = _datum(log)
    return Head(
        easting=easting,
        northing=_first(log, _NORTHINGS)[0],
        latitude=_angle(log, ("LATI", "LAT", "LATITUDE"), "south", "north"),
        longitude=west_if_american(longitude, reference),
        kb=kb,
        ground=_elevation(log, _ELEVATIONS["ground"]),
        xy_unit=length_unit(easting_item.unit),
        grid_reference=reference,
        globe_reference=reference,
        at_sea_level=at_sea_level,
    )


def _datum(log: Log) -> tuple[float, bool]:
    """Return the elevation in metres of depth zero, or NaN, and whether the header says that it is sea level."""
    measured_from, permanent = _level(log, "LMF", "DREF", "DMF"), _level(log, "PDAT")
    if measured_from == "sea":
        return 0.0, True
    base = _elevation(log, ("EPD", "EPDAT"))
    if math.isnan(base):
        base = 0.0 if permanent == "sea" else _elevation(log, _ELEVATIONS.get(permanent, ()))
    above = _elevation(log, ("APD", "APDAT"))
    by_permanent = base + (0.0 if measured_from and measured_from == permanent and math.isnan(above) else above)
    named = [_elevation(log, (key,)) for key in ("EREF", *_ELEVATIONS.get(measured_from, ()))]
    rig = [_elevation(log, (key,)) for key in (*_ELEVATIONS["bushing"], *_ELEVATIONS["floor"])]
    # The bushing and the floor are within a metre of each other; the ground is not.
    datums = [*named, by_permanent] if measured_from == "ground" else [*named, *rig, by_permanent]
    given = [datum for datum in datums if not math.isnan(datum)]
    return next(filter(None, given), 0.0 if given else math.nan), False


def _level(log: Log, *keys: str) -> str:
    return _level_named(*(log.header[key].value for key in keys if key in log.header))


@lru_cache(maxsize=256)
def _level_named(*texts: str) -> str:
    return next((level for text in texts for level, pattern in _LEVEL_NAMES.items() if pattern.search(text)), "")


def _first(log: Log, keys: tuple[str, ...], angle: bool = False) -> tuple[float, Item]:
    """Return the first of the items that holds a number, and that number."""
    for key in keys:
        if item := log.header.get(key):
            value = degrees(item.value) if angle else number(item.value)
            if not math.isnan(value) and value not in (*NULLS, number(log.header.get("NULL", NO_ITEM).value)):
                return value, item
    return math.nan, NO_ITEM


def _elevation(log: Log, keys: tuple[str, ...]) -> float:
    value, item = _first(log, keys)
    if item is NO_ITEM:
        return value
    length = length_unit(item.unit) if item.unit else None
    return value * (length.metres if length else METRES.get(log.unit or "", math.nan))


def _angle(log: Log, keys: tuple[str, ...], negative: str, positive: str) -> float:
    """Return a latitude or longitude, whose hemisphere may be in its unit or description alone."""
    value, item = _first(log, keys, angle=True)
    if not value > 0:
        return value
    words = set(re.findall(r"[a-z]+", f"{item.unit.lower().removeprefix('deg')} {item.description}".lower()))
    explains_sign = not words.isdisjoint((positive, positive[0], "negative", "minus", "neg"))
    return -value if not words.isdisjoint((negative, negative[0])) and not explains_sign else value
