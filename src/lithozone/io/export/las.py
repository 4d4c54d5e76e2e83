"""Writing LAS as version 2.0 of the standard has it: ASCII, the mandatory ~Well lines, and no exponents."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.io.logs.log import STAMP
from lithozone.io.names import clean, distinct, safe_names
from lithozone.model import METRES, Array, Well
from lithozone.model.curves import CATALOGUE
from lithozone.runtime.monitor import track

from .atomic import check_replaceable, replacing, staging
from .columns import Codes, coded, one_unit, significant, well_rows
from .record import RECORD
from .spelling import ascii_spellings, spellings_lines, to_ascii

HeaderItem = str | float | tuple[str | float, str]

_NULL = "-999.25"
_EVEN_STEP = 2e-4  # the most by which the steps of an evenly sampled log differ
_LONGEST_NAME = 40  # characters in a description that other programs can use as the curve's name
_WIDEST = 24  # characters to which a column is padded, so that one long number does not widen every row
_FROM_DATA = ("VERS", "WRAP", "DLM", "STRT", "STOP", "STEP", "NULL", "WELL")
_MANDATORY = {
    "COMP": "Company",
    "WELL": "Well",
    "FLD": "Field",
    "LOC": "Location",
    "PROV": "Province",
    "CNTY": "County",
    "STAT": "State",
    "CTRY": "Country",
    "SRVC": "Service company",
    "DATE": "Log date",
    "UWI": "Unique well ID",
}
_DESCRIBED = _MANDATORY | {"EKB": "Elevation of the depth datum", "X": "Easting", "Y": "Northing"}


@dataclass(frozen=True)
class LasCurve:
    """A column to write. With no ``unit`` or ``description``, a curve in the catalogue has its own."""

    name: str
    unit: str | None
    description: str | None
    codes: Codes
    predicted: bool


def write_las(
    table: pd.DataFrame,
    path: Path,
    inputs: Sequence[Path],
    curves: Sequence[LasCurve],
    header: Mapping[str, HeaderItem],
    wells: Mapping[str, Well],
) -> list[Path]:
    """Write one well to ``path``, or a file for each well into the folder of that name; all of them or none."""
    unit, rows_of = one_unit(table, "LAS"), well_rows(table)
    folder = path.with_suffix("") if path.suffix.lower() == ".las" else path
    names = {well: f"{stem}.las" for well, stem in safe_names(rows_of).items()}
    if len(names) == 1 and folder != path:
        folder, names = path.parent, dict.fromkeys(names, path.name)
    elif not folder.exists() or _is_recorded_above(folder):
        # Recorded from outside, the folder holds LAS files alone, and other programs can load all that is in it.
        folder, names = folder.parent, {well: f"{folder.name}/{name}" for well, name in names.items()}
    targets = [folder / name for name in names.values()]
    check_replaceable(targets, inputs)

    md = significant(table["md"].to_numpy(dtype=float))
    columns, codes = (
        zip(*(coded(table[curve.name], curve.codes) for curve in curves), strict=True) if curves else ((), ())
    )
    spelled = ascii_spellings(map(clean, [*rows_of, *(name for names in codes for name in names)]))
    definitions, spellings = _definitions(curves, codes, unit, spelled)
    with staging(folder, inputs) as scratch:
        for well, rows in track(rows_of.items(), "Writing LAS"):
            name = spelled[clean(well)]
            items = {**_placed(wells.get(well), unit), **header}
            lines = ["~Version", _line("VERS", "", "2.0", "CWLS LAS"), _line("WRAP", "", "NO", "One line per depth")]
            lines += spellings_lines({**spellings, name: clean(well)})
            lines += [*_well_section(name, md[rows], unit, items), *definitions, "~ASCII", ""]
            with replacing(scratch / names[well]) as made, made.open("wb") as file:
                file.write("\r\n".join(lines).encode("ascii"))
                file.write(_data_lines([column[rows] for column in (md, *columns)]))
    return targets


def _is_recorded_above(folder: Path) -> bool:
    return folder.name not in ("", "..") and (folder.parent / RECORD).exists() and not (folder / RECORD).exists()


def _placed(well: Well | None, unit: str) -> dict[str, HeaderItem]:
    """Return the header items that identify and place a well."""
    items: dict[str, HeaderItem] = {"UWI": well.uwi} if well and well.uwi else {}
    if well and well.kb is not None:
        items["EKB"] = (round(well.kb / METRES[unit], 4), unit)
    if well and well.easting is not None and well.northing is not None:
        items |= {"X": (round(well.easting, 2), "m"), "Y": (round(well.northing, 2), "m")}
    return items


def _well_section(name: str, md: Array, unit: str, header: Mapping[str, HeaderItem]) -> list[str]:
    steps = np.diff(md)
    step = round(float(steps.mean()), 6) if steps.size and np.ptp(steps) < _EVEN_STEP else 0
    lines = [
        "~Well",
        _line("STRT", unit, md[0], "First depth"),
        _line("STOP", unit, md[-1], "Last depth"),
        _line("STEP", unit, step, "Step"),
        _line("NULL", "", _NULL, "No value"),
    ]
    given = {key: item for key, item in header.items() if key.upper() not in _FROM_DATA}
    items: dict[str, HeaderItem] = {**dict.fromkeys(_MANDATORY, ""), "UWI": given.get("API", ""), **given, "WELL": name}
    for key, item in items.items():
        value, item_unit = item if isinstance(item, tuple) else (item, "")
        lines.append(_line(_mnemonic(key), item_unit, value, _DESCRIBED.get(key, "")))
    return lines


def _definitions(
    curves: Sequence[LasCurve], codes: Iterable[Mapping[str, int]], unit: str, spelled: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Return the sections that every well shares, and the names in them as they were given, by their spellings."""
    defined, parameters, notes = [_line("DEPT", unit, "", "Measured depth")], [], []
    spellings, taken, titles = {}, {"dept"}, {"measured depth"}
    texts = [_description(curve) for curve in curves]
    repeats = Counter(texts)
    for curve, names, text in zip(curves, codes, texts, strict=True):
        given = _mnemonic(str(curve.name))
        mnemonic = distinct(_mnemonic(to_ascii(given)), taken)
        if not given.isascii():
            spellings[mnemonic] = given
        # OpendTect names a log after its description, so that is short and its own. A longer one becomes a note.
        is_name = 0 < len(text) <= _LONGEST_NAME and repeats[text] == 1
        title = distinct(text if is_name else to_ascii(clean(str(curve.name))), titles)
        if text and not is_name:
            notes.append(f" {mnemonic}: {text}")
        known = CATALOGUE[curve.name].unit if curve.name in CATALOGUE else ""
        curve_unit = "_" if names else known if curve.unit is None else curve.unit
        defined.append(_line(mnemonic, curve_unit, "", f"{title} ({STAMP})" if curve.predicted else title))
        for name, code in names.items():
            spellings[spelled[clean(name)]] = clean(name)
            parameters.append(_line(f"{mnemonic}_{code}", "", spelled[clean(name)], f"Code {code} of {mnemonic}"))
    sections = {"~Curve": defined, "~Parameter": parameters, "~Other": notes}
    return [line for title, lines in sections.items() if lines for line in (title, *lines)], spellings


def _description(curve: LasCurve) -> str:
    known = CATALOGUE[curve.name].description if curve.name in CATALOGUE else ""
    return to_ascii(clean(known if curve.description is None else curve.description))


def _mnemonic(name: str) -> str:
    return re.sub(r"[\s.:#~|{}]+", "_", clean(name)) or "CURVE"


def _line(mnemonic: str, unit: object, value: object, description: str) -> str:
    label = to_ascii(f"{mnemonic}.{''.join(str(unit).split())}")
    text = np.format_float_positional(value, trim="0") if isinstance(value, float) else to_ascii(clean(str(value)))
    return f" {label:<20} {text:<22} : {description.replace(':', ',')}".rstrip()


def _data_lines(columns: list[Array]) -> bytes:
    cells = []
    for values in columns:
        text = _decimals(values if values.dtype == np.float32 else significant(values))
        cells.append(pc.ascii_lpad(text, min(pc.max(pc.binary_length(text)).as_py(), _WIDEST)))
    rows = pc.binary_join_element_wise(*cells, " ")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\r\n")[0].as_buffer().to_pybytes() + b"\r\n"


def _decimals(values: Array) -> pa.Array:
    """Return numbers as plain decimals. Arrow is quick, but gives very small and very large ones an exponent."""
    text = pc.cast(pa.array(values, mask=~np.isfinite(values)), pa.string()).fill_null(_NULL)
    has_exponent = pc.match_substring(text, "e")
    if not pc.any(has_exponent).as_py():
        return text
    odd = values[has_exponent.to_numpy(zero_copy_only=False)]
    plain = [np.format_float_positional(value, trim="-") for value in odd]
    return pc.replace_with_mask(text, has_exponent, pa.array(plain, pa.string()))
