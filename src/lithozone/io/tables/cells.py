"""Columns of text as numbers or names. Columns are Arrow arrays, so that a million cells need no Python loop."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.io.names import clean
from lithozone.model import Array

#: Numbers that stand for no value wherever they occur.
NULLS = (-999.25, -999.0, -999.9, -999.99, -9999.0, -9999.25, -9999.99, -99999.0, -999999.0, -32767.0, -32768.0)

_EXPONENT = r"([eE][+-]?\d+)?"
_PLAIN = rf"^-?(\d+\.?\d*|\.\d+){_EXPONENT}$"
_NO_VALUE = r"(?i)^(|[-–—_.?]+|nan|na|n/a|n\.a\.|#n/a|nd|null|\(null\)|none|nil|missing|undef(ined)?)$"


def _patterns(mark: str, group: str) -> tuple[str, str, str]:
    """Match numbers whose decimal mark must be ``mark``; those of them with thousands; and doubtful ones."""
    grouped = rf"-?[1-9]\d{{0,2}}(([{group} ']\d{{3}})+[{mark}]\d+|([{group}]\d{{3}}){{2,}})"
    plain = rf"-?(\d*[{mark}](\d{{1,2}}|\d{{4,}})|(0\d*|\d{{4,}})?[{mark}]\d{{3}}|\d+[{mark}]\d*[eE][+-]?\d+)"
    return f"^({plain}|{grouped})$", f"^{grouped}$", rf"^-?[1-9]\d{{0,2}}[{mark}]\d{{3}}$"


_FORMS = {".": _patterns(".", ","), ",": _patterns(",", ".")}


class AmbiguousNumber(ValueError):
    """A cell such as 1,234, in a column that does not show whether its mark is a decimal one."""

    def __init__(self, row: int) -> None:
        self.row = row


def decimal_mark(sample: str) -> str | None:
    """Return the decimal mark that some cells, one on each line, show beyond doubt."""
    seen = [mark for mark, (sure, _, _) in _FORMS.items() if mark in sample and re.search(sure, sample, re.MULTILINE)]
    return seen[0] if len(seen) == 1 else None


def matching(cells: pa.Array, pattern: str) -> Array:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def plain_numbers(cells: pa.Array) -> Array | None:
    """Return the cells as numbers if that takes no judgement, else None."""
    try:
        if len(cells) > 100_000:
            pc.cast(cells[:1000], pa.float64(), safe=False)  # a cast that fails is slow, so try a few first
        return pc.cast(cells, pa.float64(), safe=False).to_numpy(zero_copy_only=False, writable=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def to_numbers(
    cells: pa.Array, mark: str | None = None, thousands: bool = True, certain: bool = False
) -> tuple[Array, Array]:
    """Return the cells as numbers, and a mask of those that hold neither a number nor a word for no value.

    ``mark`` is the decimal mark that the rest of the table shows or, if ``certain``, that the user has stated.
    Without ``thousands``, any comma is decimal.
    """
    is_text = pa.types.is_large_string(cells.type)
    values = None
    if mark != "," or not is_text:
        has_gaps = is_text and not pc.binary_length(cells).to_numpy(zero_copy_only=False).all()
        values = plain_numbers(pc.if_else(pc.equal(cells, ""), None, cells) if has_gaps else cells)
    if values is None:
        encoded = pc.dictionary_encode(as_text(cells))
        texts, places = _normalised(encoded.dictionary), encoded.indices.to_numpy()
        try:
            read = _grouped_numbers(texts, mark, certain) if thousands else _cast(pc.replace_substring(texts, ",", "."))
        except AmbiguousNumber as doubt:
            raise AmbiguousNumber(int((places == doubt.row).argmax())) from None
        values, unread = read[places], (np.isnan(read) & ~matching(texts, _NO_VALUE) | np.isinf(read))[places]
    else:
        unread = np.isinf(values)
    values[unread] = np.nan
    return values, unread


def as_text(cells: pa.Array) -> pa.Array:
    return pc.cast(cells, pa.large_string()).fill_null("")


def to_names(cells: pa.Array) -> tuple[Array, list[str]]:
    """Return the distinct cleaned texts in order of appearance, and each cell's place among them."""
    encoded = pc.dictionary_encode(as_text(cells))
    places: dict[str, int] = {}
    # A leading apostrophe is what keeps =, +, - and @ from starting a formula.
    cleaned = map(clean, encoded.dictionary.to_pylist())
    texts = (re.sub(r"^'(?='*[=+@-])", "", text) if text.startswith("'") else text for text in cleaned)
    merged = np.array([places.setdefault(text, len(places)) for text in texts], dtype=int)
    return merged[encoded.indices.to_numpy()], list(places)


def _normalised(cells: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring(pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-"), "’", "'")
    cells = pc.ascii_ltrim(pc.ascii_rtrim(cells, "\0° "), "+")
    return pc.replace_substring_regex(cells, r"(\d)[dD]([+-]\d+)$", r"\1e\2")  # Fortran's exponent


def _cast(cells: pa.Array) -> Array:
    numbers = pc.cast(pc.if_else(pc.match_substring_regex(cells, _PLAIN), cells, None), pa.float64())
    return numbers.to_numpy(zero_copy_only=False, writable=True)


def _grouped_numbers(cells: pa.Array, table_mark: str | None, certain: bool) -> Array:
    sure = {mark: matching(cells, forms[0]) for mark, forms in _FORMS.items()}
    doubtful = {mark: matching(cells, forms[2]) for mark, forms in _FORMS.items()}
    grouped = {mark: matching(cells, forms[1]) for mark, forms in _FORMS.items()}
    spaced = matching(cells, r"^-?[1-9]\d{0,2}([ ']\d{3})+$")
    for rows, marks in ((grouped["."] | spaced, "[, ']"), (grouped[","], "[. ']")):
        if rows.any():
            cells = pc.if_else(rows, pc.replace_substring_regex(cells, marks, ""), cells)
    values = _cast(pc.replace_substring(cells, ",", "."))

    shown = [mark for mark in ".," if sure[mark].any()]
    decimal = table_mark if certain or not shown else shown[0] if len(shown) == 1 else None
    settled = np.abs(values[np.isfinite(values) & (values != 0) & ~doubtful["."] & ~doubtful[","]])
    for mark, other in (".,", ",."):
        rows = doubtful[mark]
        if not rows.any() or decimal == mark or (decimal is None and mark == "."):
            continue
        # The two readings are a thousand times apart, so the column's other numbers can tell them apart.
        larger_fits = settled.size and np.median(settled) > 30 * np.median(np.abs(values[rows]))
        if mark == "." and settled.size and not (larger_fits or shown or certain):
            continue
        if not (certain or grouped[other].any() or larger_fits):
            raise AmbiguousNumber(int(rows.argmax()))
        values[rows] = np.round(values[rows] * 1000)
    return values
