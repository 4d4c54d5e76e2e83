"""Names in plain ASCII, for a format that allows nothing else, with a way back to the user's own spelling."""

import json
import unicodedata
from collections.abc import Iterable

from lithozone.io.names import distinct

_LABEL = "# Spellings: "
_LATIN = "æ:ae ø:o œ:oe ß:ss đ:d ð:d þ:th ł:l ı:i μ:u ω:ohm °:deg ·:. ×:x –:- —:- ’:' ⁄:/"
_CYRILLIC = (
    "а:a б:b в:v г:g д:d е:e ж:zh з:z и:i к:k л:l м:m н:n о:o п:p р:r с:s т:t у:u ф:f х:kh ц:ts ч:ch ш:sh щ:shch "
    "ъ: ы:y ь: э:e ю:yu я:ya і:i є:ye ґ:g"
)
_LETTERS = dict(pair.split(":") for pair in f"{_LATIN} {_CYRILLIC}".split())


def to_ascii(text: str) -> str:
    """Return text with its accents dropped and Cyrillic in Latin letters. Other letters become their code points."""
    return text if text.isascii() else "".join(map(_letter, unicodedata.normalize("NFKD", text)))


def ascii_spellings(names: Iterable[str]) -> dict[str, str]:
    """Return an ASCII spelling for each name, numbered where two names would otherwise become one."""
    unique = list(dict.fromkeys(names))
    taken = {name.casefold() for name in unique if name.isascii()}
    return {name: name if name.isascii() else distinct(to_ascii(name).strip() or "_", taken) for name in unique}


def spellings_lines(given_by_written: dict[str, str]) -> list[str]:
    """Return the comment line from which our reader restores the names; no line if none has changed."""
    changed = {written: given for written, given in given_by_written.items() if written != given}
    return [_LABEL + json.dumps(changed).replace("~", r"\u007e")] if changed else []


def _letter(letter: str) -> str:
    if letter.isascii():
        return letter
    if unicodedata.combining(letter):
        return ""
    plain = _LETTERS.get(letter.lower(), f"u{ord(letter):04X}")
    return plain.capitalize() if letter.isupper() else plain
