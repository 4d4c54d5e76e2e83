"""What a file says of its coordinates: the geodetic datum, the UTM zone, or an EPSG code."""

import re
from functools import lru_cache
from typing import NamedTuple

#: The EPSG code of latitude and longitude on each geodetic datum that is known by name.
DATUMS = {
    "WGS84": 4326,
    "WGS72": 4322,
    "ED50": 4230,
    "ETRS89": 4258,
    "EUREF89": 4258,
    "NAD27": 4267,
    "NAD83": 4269,
    "GDA94": 4283,
    "GDA2020": 7844,
    "AGD66": 4202,
    "AGD84": 4203,
    "SAD69": 4618,
    "SIRGAS2000": 4674,
    "NZGD2000": 4167,
    "OSGB36": 4277,
}

_NAMED = "|".join(re.sub(r"(\D+)(\d\d)$", r"\1[ _-]?(?:19)?\2", name) for name in DATUMS)
_DATUM = re.compile(rf"(?i)(?<![a-z])({_NAMED})(?!\d)")
_ZONE = re.compile(r"(?i)(?<![a-z])(utm|mga)[\W_]*(?:zone|z)?[\W_]*(\d\d?)(?!\d|\.\d) ?(north|south|[c-x](?![a-z]))?")
_EPSG = re.compile(r"(?i)(?<![a-z])epsg[\W_]*(?:code[\W_]*)?(\d{4,6})(?!\d)")
# Other ways to name a datum, each with its usual name.
_SPELT_OUT = {
    re.compile(r"(?i)(lat|long?|latitude|longitude)_?(27|83)$"): r"\1 NAD\2",  # as in Surf_Lat83
    re.compile(r"(?i)(lat|long?|latitude|longitude)_?84$"): r"\1 WGS84",
    re.compile(r"(?i)world geodetic system(?: of)?"): "WGS",
    re.compile(r"(?i)north american datum(?: of)?"): "NAD",
    re.compile(r"(?i)european datum(?: of)?"): "ED",
}
_UTM_ZONES = 60


class Georeference(NamedTuple):
    """A geodetic datum of ``DATUMS``, a UTM zone (negative in the south) and an EPSG code, each falsy if unstated."""

    datum: str = ""
    zone: int = 0
    epsg: int = 0

    def __str__(self) -> str:
        zone = f"UTM zone {abs(self.zone)}{'S' if self.zone < 0 else ''}" if self.zone else ""
        return f"EPSG:{self.epsg}" if self.epsg else f"{self.datum} {zone}".strip()

    def filled_from(self, other: "Georeference") -> "Georeference":
        """Return this, with what it leaves unstated taken from ``other``."""
        epsg = self.epsg or (0 if self.zone else other.epsg)
        return Georeference(self.datum or other.datum, self.zone or other.zone, epsg)


UNSTATED = Georeference()


@lru_cache(maxsize=4096)
def georeference(text: str) -> Georeference:
    """Return what text such as ``ED50 / UTM zone 31N``, ``Latitude (WGS84)`` or ``EPSG:23031`` states."""
    text = _abbreviated(text)
    named, zoned, coded = _DATUM.search(text), _ZONE.search(text), _EPSG.search(text)
    datum = re.sub(r"[ _-]|19(?=\d\d$)", "", named[1]).upper() if named else ""
    zone = int(zoned[2]) if zoned and int(zoned[2]) <= _UTM_ZONES else 0
    if zoned:
        band = (zoned[3] or "").upper()
        # Latitude bands C to M are southern. S is a northern band, but people nearly always mean south by it.
        if band in ("S", "SOUTH") or "C" <= band <= "M" or zoned[1].upper() == "MGA" or datum[:3] in ("GDA", "AGD"):
            zone = -zone
    return Georeference(datum, zone, int(coded[1]) if coded else 0)


def _abbreviated(text: str) -> str:
    for spelling, usual in _SPELT_OUT.items():
        text = spelling.sub(usual, text)
    return text


def west_if_american(longitude: float, reference: Georeference) -> float:
    """Return a longitude with its sign. On a North American datum it is west, though often written without one."""
    return -longitude if reference.datum.startswith("NAD") and 45 < longitude < 170 else longitude


def without_georeference(text: str) -> str:
    """Return a heading without the words that ``georeference`` reads, unless they are all of it."""
    rest = _EPSG.sub(" ", _ZONE.sub(" ", _DATUM.sub(" ", _abbreviated(text))))
    return rest if re.search(r"[^\W_]", rest) else text
