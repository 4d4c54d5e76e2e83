"""Units of length, and angles, as people write them."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from lithozone.model import METRES, DepthUnit


class Length(NamedTuple):
    """A unit of length, as a number of metres or feet."""

    unit: DepthUnit
    size: float = 1.0

    @property
    def metres(self) -> float:
        return self.size * METRES[self.unit]

    @property
    def inches(self) -> bool:
        return self.unit == "ft" and self.size < 1


_SPELLINGS = {
    Length("m"): "m metre metres meter meters mtr mtrs mts м метр метры метер",
    Length("ft"): "f ft feet foot fts",
    Length("ft", 1.000002): "usft ftus",
    Length("m", 0.001): "mm",
    Length("m", 0.01): "cm см",
    Length("m", 0.1): "dm",
    Length("m", 1000): "km",
    Length("ft", 1 / 12): "in inch inches",
    Length("ft", 1 / 120): ".1in 0.1in",
}
_LENGTHS = {spelling: length for length, spellings in _SPELLINGS.items() for spelling in spellings.split()}


@lru_cache(maxsize=4096)
def length_unit(text: str) -> Length | None:
    """Return the unit of length that the text names, as ``(FEET)`` or ``0.1 in`` do, or None."""
    return _LENGTHS.get(re.sub(r"[\s()\[\]]", "", text.casefold()).rstrip("."))


def number(text: str) -> float:
    """Return the number in a header item, which may have a decimal comma, or NaN."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def degrees(text: str) -> float:
    """Return an angle written as ``-13.62``, ``13°37'22.3"S`` or ``-13/37/22.3`` in degrees, or NaN."""
    if not text.isascii():  # full-width digits, a true minus sign, and the ordinal sign that is typed for degrees
        text = unicodedata.normalize("NFKC", text.replace("º", "°").replace("−", "-"))
    if not math.isnan(plain := number(text)):
        return plain
    # Beside a hemisphere, lower-case d, m and s are marks of degrees, minutes and seconds.
    text = re.sub(r"(?i)(?<=[ns])o[ru]th|(?<=e)ast|(?<=w)est", "", text)
    if packed := re.fullmatch(r"(?i)([NSEW]?) ?(\d{2,3})(\d\d)(\d\d(?:\.\d+)?) ?([NSEW]?)", text):  # 581230.5N
        text = " ".join(packed.groups())
    bare = re.sub(r"(?i)dms|deg\w*|min\w*|sec\w*", " ", text)
    bare = re.sub(r"(?<=\d)[dm](?=\s*\d)|(?<=\d)s(?=\s*[NSEW])", " ", bare).upper()
    parts = [number(part) for part in re.findall(r"\d+(?:[.,]\d+)?", bare)]
    letters = "".join(re.findall(r"[A-Z]", bare))
    if not 1 <= len(parts) <= 3 or any(part > 60 for part in parts[1:]) or letters not in ("", *"NSEW"):
        return math.nan
    sign = -1 if letters in ("S", "W") or bare.lstrip().startswith("-") else 1
    return sign * sum(part / 60**place for place, part in enumerate(parts))
