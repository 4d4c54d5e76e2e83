"""Writing tops for spreadsheets, Petrel, OpendTect and RMS."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone.io.logs.log import STAMP
from lithozone.io.names import clean
from lithozone.io.tops.table import INTERPRETERS
from lithozone.model import METRES, InputError

from .atomic import replacing
from .tables import TABLE_FORMATS, choose_format, write_table

#: The formats that tops are written in, each with its usual extension.
TOPS_FORMATS = {**TABLE_FORMATS, "petrel": ".txt", "opendtect": ".dat", "rms": ".csv"}


def tops_format(path: str | Path, format: str | None = None) -> str:
    """Return the format that ``write_tops`` would use, raising ``InputError`` if there is none."""
    return choose_format(path, format, TOPS_FORMATS, "tops")


def write_tops(picks: pd.DataFrame, path: str | Path, format: str | None = None, inputs: Iterable[Path] = ()) -> None:
    """Write tops, with our own picks stamped so that they are known when read back.

    Parameters
    ----------
    picks
        ``well``, ``top``, ``md`` and ``unit``; where present, also ``origin``, ``type``, ``interpreter``, ``tvdss``
        in that unit, and ``easting`` and ``northing`` in metres.
    format
        One of ``TOPS_FORMATS``; by default that of the path's extension. The three for other programs hold only the
        tops that have a depth.
    inputs
        Files that must not be overwritten.
    """
    chosen = tops_format(path, format)
    if chosen in TABLE_FORMATS:
        write_table(picks, path, inputs, chosen)
        return
    unit = one_unit(picks, chosen)
    defaults = {"tvdss": np.nan, "easting": np.nan, "northing": np.nan, "interpreter": "", "type": "horizon"}
    rows = picks.assign(**{name: value for name, value in defaults.items() if name not in picks})
    if "origin" not in rows:
        rows["origin"] = np.where(rows.get("status", "") == "picked", "predicted", "person")
    rows = rows.dropna(subset="md")
    if chosen == "rms":
        names = {"easting": "X_UTME", "northing": "Y_UTMN", "tvdss": "Z_TVDSS", "md": "MD", "well": "WELL"}
        names |= {"top": "HORIZON", "unit": "UNIT", "origin": "ORIGIN"}
        write_table(rows[list(names)].rename(columns=names), path, inputs, "csv")
        return
    lines = _petrel(rows, unit) if chosen == "petrel" else _opendtect(rows, unit)
    with replacing(path, inputs) as scratch:
        scratch.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n" if chosen == "petrel" else "\n")


def one_unit(table: pd.DataFrame, format: str) -> str:
    units = set(table["unit"].unique()) or {"m"}
    if len(units) > 1 or not units <= set(METRES):
        raise InputError(
            f"{format} needs one depth unit, m or ft, and the table has none or several; state it with --unit"
        )
    return str(units.pop())


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, 4, min_digits=2) if np.isfinite(value) else "-999"


def _quoted(text: str) -> str:
    return '"' + clean(text).replace('"', "''") + '"'


def _petrel(rows: pd.DataFrame, unit: str) -> list[str]:
    lines = ["# Petrel well tops", "# Unit in X and Y direction: m", f"# Unit in depth: {unit}", "VERSION 2"]
    lines += ["BEGIN HEADER", "X", "Y", "Z", "MD", "Type", "Surface", "Well", "Interpreter", "END HEADER"]
    for row in rows.itertuples():
        numbers = map(_number, (row.easting, row.northing, -row.tvdss, row.md))
        kind = {"horizon": "Horizon", "fault": "Fault"}.get(row.type, "Other")
        names = map(_quoted, (row.top, row.well, INTERPRETERS.get(row.origin, row.interpreter)))
        lines.append(" ".join([*numbers, kind, *names]))
    return lines


def _opendtect(rows: pd.DataFrame, unit: str) -> list[str]:
    """The format has no column to stamp, so our picks come first and one header line counts them."""
    ours = [rows[rows["origin"] == origin] for origin in INTERPRETERS]
    lines = [f"# Depth unit: {unit}. {STAMP}: the first {len(ours[0])} rows; accepted: the next {len(ours[1])}"]
    for row in pd.concat([*ours, rows[~rows["origin"].isin(INTERPRETERS)]]).itertuples():
        well, top = (clean(name).replace(" ", "_").replace('"', "''") for name in (row.well, row.top))
        lines.append(f"{well}\t{_number(row.md)}\t{top}")
    return lines
