"""Names of wells, tops and facies: cleaning them, comparing them, and making file names of them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff]")
_SEPARATORS = re.compile(r"[\W_]+")
_COUNTRY = re.compile(r"(?i)(NO|NOR|UK|GB|GBR|DK|DNK|NL|NLD|DE|IE|FO|US|USA|CA|AU|NZ|BR)[ _-]+(?=\d+[a-z]?[\W_]+\d)")
# Canadian UWIs, by the Dominion Land Survey and by the National Topographic System, once separators are dashes.
_DLS = re.compile(r"(?:1?(\w\w)-)?(\d\d?)-(\d\d?)-(\d{1,3})-(\d\d?)-?w(\d)m?(?:-(\d\d?))?")
_PACKED_DLS = re.compile(r"1?(\w\w)(\d\d)(\d\d)(\d{3})(\d\d)w(\d)(\d\d?)")
_NTS = re.compile(r"(?:2?(\d\d)-?)?([a-d])-?(\d{1,3})-?([a-l])-?(\d{2,3})-?([a-p])-?(\d\d?)(?:-?(\d\d?))?")
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def clean(text: str) -> str:
    """Return text without stray spaces, line breaks or invisible marks, and with its accents composed."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def label_key(name: str) -> str:
    """Return what the names of one top or facies have in common when they differ in case or spacing alone."""
    return "-".join(re.sub(r"(?<!\d)[ _]+|[ _]+(?![\d _])", "", name.casefold()).replace("_", " ").split())


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name of a top or facies to the commonest of its spellings."""
    chosen: dict[str, str] = {}
    return {name: chosen.setdefault(label_key(name), name) for name, _ in Counter(names).most_common()}


@lru_cache(maxsize=200_000)
def well_key(name: str) -> str:
    """Return a well's name without case or separators, but for those between digits: 1-11 is not 11-1.

    An API number is restored to 14 digits, since spreadsheets drop its leading zero and people its trailing ones.
    A Canadian UWI loses the digit for its survey system, and has its numbers padded alike.
    """
    separated = _SEPARATORS.sub("-", clean(name).casefold())
    if dls := _DLS.fullmatch(separated) or _PACKED_DLS.fullmatch(separated):
        place, lsd, section, township, range_, meridian, event = dls.groups()
        return f"{place or '00'}{lsd:0>2}{section:0>2}{township:0>3}{range_:0>2}w{meridian}{int(event or 0)}"
    if nts := _NTS.fullmatch(separated):
        place, quarter, unit, block, series, area, sheet, event = nts.groups()
        return f"{place or '00'}{quarter}{unit:0>3}{block}{series:0>3}{area}{sheet:0>2}{int(event or 0)}"
    key = re.sub(r"(?<!\d)-|-(?!\d)", "", separated)
    if re.fullmatch(r"\d{9,14}|\d\d?-\d{3}-\d{5}(-\d\d|-\d{4}){0,2}", key):
        digits = key.replace("-", "")
        return digits.zfill(len(digits) + len(digits) % 2).ljust(14, "0")
    return key or name


def without_country(name: str) -> tuple[str, str]:
    """Split ``NO 15/9-13`` into its country prefix, which may be empty, and the rest."""
    found = _COUNTRY.match(name)
    return (found[1].upper(), name[found.end() :]) if found else ("", name)


def countryless_key(name: str) -> str:
    """Return what the spellings of one well's name have in common, with or without its country."""
    return well_key(without_country(name)[1])


def safe_name(text: str) -> str:
    """Return text as the stem of a file name that stays in its folder on any system."""
    stem = re.sub(r"[^\w.+-]+", "_", clean(text)).replace("..", "_")
    stem = stem.encode()[:120].decode(errors="ignore").strip("._-") or "unnamed"
    return f"_{stem}" if _DEVICES.match(stem) else stem


def safe_names(texts: Iterable[str]) -> dict[str, str]:
    """Return a ``safe_name`` for each text, numbered where two would be one file on a disk that ignores case."""
    taken: set[str] = set()
    return {text: distinct(safe_name(text), taken) for text in dict.fromkeys(texts)}


def distinct(name: str, taken: set[str]) -> str:
    """Return the name, numbered if it is already among ``taken`` in any case, and add it to them."""
    chosen, count = name, 1
    while chosen.casefold() in taken:
        count += 1
        chosen = f"{name}_{count}"
    taken.add(chosen.casefold())
    return chosen


def listed(names: Iterable[object], most: int = 5) -> str:
    """Return the first few names for a message."""
    every = [str(name) for name in dict.fromkeys(names)]
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if len(every) > most else "")
