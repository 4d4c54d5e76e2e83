"""The sections of a LAS file, and the lines of those that are not data."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

from lithozone.io.measures import number
from lithozone.io.names import clean

from .log import Item

_WANTED = (
    "VERS WRAP DLM STRT STOP NULL WELL WN UWI API APIN EREF EKB KB KBE ELKB EDF DF EGL GL APD APDAT EPD EPDAT DREF "
    "LMF LATI LAT LATITUDE LONG LON LONGITUDE X Y XCOORD YCOORD XWELL YWELL XLOC YLOC EASTING NORTHING "
    "PDAT GDAT DMF HZCS UTM ZONE CRS INDEX"
)
_KEYS = {key: key for key in _WANTED.split()} | {"WN": "WELL", "ERT": "EDF", "RTE": "EDF"}
_KEYS |= dict.fromkeys(("UTMZ", "UTMZONE", "UTM_ZONE"), "UTM") | dict.fromkeys(("DEPTH_TYPE", "DTYP"), "INDEX")
_ITEM = re.compile(r"\n[ \t]*+(\w++)[ \t]*+\.([^\s:]*+)(.*)")
_LABEL = re.compile(r"(?i)(unique |common )?(well|uwi|api)[ _]?(name|num|number|no\.?|id|identifier)?( \(uwi\))?")
_SPELLINGS = re.compile(r"\n# Spellings: (\{.*\})")
_CURVE = re.compile(r"(\.?[^.:]*(?=\.[^:]*?(?::|$))|)\.([^\s:]*)(.*)")


class LasSection(NamedTuple):
    """What follows a ~ on its line, the text up to the next one, and the number of the line with the ~."""

    title: str
    body: str
    line: int


class CurveLine(NamedTuple):
    mnemonic: str
    unit: str
    value: str
    description: str


def split_sections(text: str) -> list[LasSection]:
    """Return the sections. Each body starts with the end of its title's line."""
    starts, place = [], text.find("~")
    while place >= 0:
        if not text[text.rfind("\n", 0, place) + 1 : place].strip():
            starts.append(place)
        end = text.find("\n", place)
        place = text.find("~", end) if end >= 0 else -1
    sections, line, counted = [], 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, counted = line + text.count("\n", counted, start), start
        title_end = text.find("\n", start, end)
        title_end = end if title_end < 0 else title_end
        sections.append(LasSection(text[start + 1 : title_end].strip(), text[title_end:end], line))
    return sections


def read_items(sections: list[LasSection]) -> dict[str, Item]:
    """Return the header items that we use, the first of each that has a value."""
    items: dict[str, Item] = {}
    for section in sections:
        old_style = section.title[:1].upper() == "W" and number(items.get("VERS", Item("", "")).value) < 2
        for mnemonic, unit, rest in _ITEM.findall(section.body):
            if not (key := _KEYS.get(mnemonic.upper())):
                continue
            value, after = split_value(rest)
            if key in ("WELL", "UWI", "API", "APIN"):
                # LAS 1.2 puts a label before the colon and the value after it, but files mix the two layouts.
                if not _LABEL.fullmatch(after) and after and (old_style or _LABEL.fullmatch(value)):
                    value = after
                elif unit and not value and key == "WELL":
                    value = unit
                value = clean(value)
            elif old_style and key not in ("STRT", "STOP", "NULL") and not re.search(r"\d", value):
                value = after
            if value:
                items.setdefault(key, Item(unit, value, "" if value == after else after))
    return items


@lru_cache(maxsize=1024)
def split_value(rest: str) -> tuple[str, str]:
    """Split what follows a unit at its colon, preferring one by a space: times and descriptions hold colons too."""
    for mark in (" :", "\t:", ": "):
        if mark in rest:
            value, _, after = rest.partition(mark)
            return value.strip(), after.strip()
    value, colon, after = rest.rpartition(":")
    return (value.strip(), after.strip()) if colon else (rest.strip(), "")


@lru_cache(maxsize=256)  # the files of one field repeat a few lists of curves
def read_curves(body: str) -> tuple[CurveLine, ...]:
    """Return the curves that a section defines."""
    curves = []
    for line in map(str.strip, body.split("\n")):
        if not line or line[0] == "#":
            continue
        dotted = (
            re.match(r"([^:]*[^\s.:]\.)\.([^\s:\d][^\s:]*|)(.*)", line[:1000]) if ".." in line else None
        )  # Cond..MS/M
        found = dotted or _CURVE.match(line[:1000])
        mnemonic, unit, rest = found.groups() if found else (line.partition(":")[0], "", "")
        curves.append(CurveLine(clean(mnemonic).lstrip("."), unit.strip("[]'\""), *split_value(rest)))
    return tuple(curves)


def read_spellings(sections: list[LasSection]) -> dict[str, str]:
    """Return the names that our own LAS, which is ASCII, had to respell: each as written, and as it was given."""
    found = _SPELLINGS.search(sections[0].body) if sections else None
    try:
        spellings = json.loads(found[1]) if found else {}
    except (ValueError, RecursionError):  # a comment that someone has edited
        return {}
    names = {written: given for written, given in spellings.items() if isinstance(given, str)}
    return {written: clean(given).encode(errors="replace").decode() for written, given in names.items()}


def read_code_names(sections: list[LasSection]) -> dict[str, dict[int, str]]:
    """Return the names that lines such as ``FACIES_3. Shale :`` give to each curve's codes."""
    names: dict[str, dict[int, str]] = {}
    for section in sections:
        for curve, code, rest in re.findall(r"\n *([^\s.]+)_(-?\d{1,9}) *\. (.*)", section.body):
            name, colon, _ = rest.rpartition(":")
            if colon and name.strip():
                names.setdefault(curve.upper(), {})[int(code)] = clean(name)
    return names
