"""Writing tops for spreadsheets, Petrel, OpendTect and RMS."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone.io.logs.log import STAMP
from lithozone.io.names import clean, listed
from lithozone.io.tops.remarks import INTERPRETERS
from lithozone.model import Finding, counted
from lithozone.runtime.monitor import notify

from .atomic import replacing
from .columns import one_unit
from .ownership import overwriting
from .tables import TABLE_FORMATS, choose_format, write_table

#: The formats that tops are written in, each with its usual extension.
TOPS_FORMATS = {**TABLE_FORMATS, "petrel": ".txt", "opendtect": ".dat", "rms": ".csv", "rms-picks": ".txt"}

_LIKELY = 0.5  # the probability from which a pick goes into a format that cannot state it
_NUMBERS = ("tvdss", "easting", "northing", "md_low", "md_high", "probability")
_TEXTS = ("interpreter", "qualifier", "observation", "type")
_PETREL_TYPES = {"horizon": "Horizon", "fault": "Fault", "contact": "Contact"}
_RMS_COLUMNS = {
    "easting": "X_UTME",
    "northing": "Y_UTMN",
    "tvdss": "Z_TVDSS",
    "md": "MD",
    "well": "WELL",
    "top": "HORIZON",
    "unit": "UNIT",
    "origin": "ORIGIN",
    "type": "TYPE",
    "interpreter": "INTERPRETER",
    "md_low": "MD_LOW",
    "md_high": "MD_HIGH",
    "probability": "PROBABILITY",
}


def tops_format(path: str | Path, format: str | None = None) -> str:
    """Return the format that ``write_tops`` would use, raising ``InputError`` if there is none."""
    return choose_format(path, format, TOPS_FORMATS, "tops")


def write_tops(
    picks: pd.DataFrame,
    path: str | Path,
    format: str | None = None,
    inputs: Iterable[Path] = (),
    *,
    overwrite: bool = False,
) -> int:
    """Write tops, with our own picks stamped so that they are known when read back, and return how many were written.

    Parameters
    ----------
    picks
        ``well``, ``top``, ``md`` and ``unit``; where present, also ``origin``, ``type``, ``interpreter``,
        ``qualifier``, ``observation`` and ``probability``; ``md_low``, ``md_high`` and ``tvdss`` in that unit; and
        ``easting`` and ``northing`` in metres.
    format
        One of ``TOPS_FORMATS``; by default that of the path's extension. Those for other programs hold only the tops
        that have a depth. ``opendtect`` and ``rms-picks`` cannot state a probability, so they leave out a predicted
        pick that is less likely than not.
    inputs
        Files that must not be overwritten.
    overwrite
        Whether to replace a file that is not lithozone's.
    """
    chosen = tops_format(path, format)
    if chosen in TABLE_FORMATS:
        write_table(picks, path, inputs, chosen, overwrite=overwrite)
        return len(picks)
    unit, rows = one_unit(picks, chosen), _completed(picks).dropna(subset="md")
    if chosen == "rms":
        write_table(_rms_points(rows), path, inputs, "csv", overwrite=overwrite)
        return len(rows)
    if chosen != "petrel":
        rows = _likely(rows, path)
    lines = {"petrel": _petrel, "opendtect": _opendtect, "rms-picks": _rms_picks}[chosen](rows, unit)
    with overwriting(overwrite), replacing(path, inputs) as scratch:
        scratch.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n" if chosen == "petrel" else "\n")
    return len(rows)


def _completed(picks: pd.DataFrame) -> pd.DataFrame:
    """Return the picks with every column that a format may want."""
    rows = picks.assign(**{name: picks[name].astype(float) if name in picks else np.nan for name in _NUMBERS})
    rows = rows.assign(**{name: picks[name].astype(object).fillna("") if name in picks else "" for name in _TEXTS})
    rows["type"] = rows["type"].replace("", "horizon")
    if "origin" not in rows:
        rows["origin"] = np.where(rows.get("status", "") == "picked", "predicted", "person")
    rows["interpreter"] = rows["origin"].astype(object).map(INTERPRETERS).fillna(rows["interpreter"])
    return rows.astype({"well": str, "top": str})


def _likely(rows: pd.DataFrame, path: str | Path) -> pd.DataFrame:
    doubtful = (rows["origin"] == "predicted") & (rows["probability"] < _LIKELY)
    if doubtful.any():
        which = listed(rows.loc[doubtful, "top"] + " in " + rows.loc[doubtful, "well"])
        message = f"{counted(doubtful.sum(), 'pick')} less likely than not stayed out, since the format cannot say so"
        notify(Finding("doubtful picks not exported", f"{message}: {which}", file=Path(path).name))
    return rows[~doubtful]


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, 4, min_digits=2) if np.isfinite(value) else "-999"


def _quoted(text: str) -> str:
    return '"' + clean(text).replace('"', "''") + '"'


def _petrel(rows: pd.DataFrame, unit: str) -> list[str]:
    columns = {
        "X": map(_number, rows["easting"]),
        "Y": map(_number, rows["northing"]),
        "Z": map(_number, -rows["tvdss"]),
        "MD": map(_number, rows["md"]),
        "Type": (_PETREL_TYPES.get(kind, "Other") for kind in rows["type"]),
        "Surface": map(_quoted, rows["top"]),
        "Well": map(_quoted, rows["well"]),
        "Interpreter": map(_quoted, rows["interpreter"]),
    }
    for heading, name in (
        ("Confidence factor", "probability"),
        ("FLOAT,MD low", "md_low"),
        ("FLOAT,MD high", "md_high"),
    ):
        if rows[name].notna().any():
            columns[heading] = map(_number, rows[name])
    if (rows["observation"] != "").any():
        columns["Observation number"] = (text if text.isdigit() else "-999" for text in rows["observation"].astype(str))
    if (rows["qualifier"] != "").any():
        columns["STRING,Qualifier"] = map(_quoted, rows["qualifier"])
    lines = [
        "# Petrel well tops",
        "# Unit in X and Y direction: m",
        f"# Unit in depth: {unit}",
        "# Written by lithozone",
        "VERSION 2",
    ]
    return [*lines, "BEGIN HEADER", *columns, "END HEADER", *map(" ".join, zip(*columns.values(), strict=True))]


def _rms_points(rows: pd.DataFrame) -> pd.DataFrame:
    """xtgeo drops a point that has an empty cell, so what is not known is written as it writes that."""
    filled = rows.fillna({"md_low": -999.0, "md_high": -999.0, "probability": -999.0})
    remarks = {name: name.upper() for name in ("qualifier", "observation") if (rows[name] != "").any()}
    for name in ("interpreter", *remarks):
        filled[name] = filled[name].replace("", "UNDEF")
    headings = _RMS_COLUMNS | remarks
    return filled[list(headings)].rename(columns=headings)


def _ours_first(rows: pd.DataFrame, unit: str) -> tuple[pd.DataFrame, str]:
    """For a format with no column to stamp: put our picks first, and return the words that count them."""
    predicted, accepted = (rows[rows["origin"] == origin] for origin in ("predicted", "accepted"))
    words = f"Depth unit: {unit}. {STAMP}: the first {len(predicted)} rows; accepted: the next {len(accepted)}"
    return pd.concat([predicted, accepted, rows[~rows["origin"].isin(INTERPRETERS)]]), words


def _opendtect(rows: pd.DataFrame, unit: str) -> list[str]:
    rows, words = _ours_first(rows, unit)
    return [f"# {words}", *(f"{_quoted(row.well)}\t{_number(row.md)}\t{_quoted(row.top)}" for row in rows.itertuples())]


def _rms_picks(rows: pd.DataFrame, unit: str) -> list[str]:
    def word(name: str) -> str:
        return name if re.fullmatch(r"[\w/.+-]+", name) else _quoted(name)

    rows, words = _ours_first(rows, unit)
    lines = (f"{word(row.top)} {word(row.well)} {_number(row.md)}" for row in rows.itertuples())
    return [f"# Horizon, well, MD. {words}", *lines]
