"""Which well each row of a table is about."""

import re

import numpy as np
import pandas as pd

from lithozone.io.names import listed, well_key
from lithozone.model import Array

from . import headings as h
from .cells import to_names
from .table import Table

_LEASE = ("lease", "leasename", "farm", "farmname", "property", "propertyname")
_WELL_NUMBER = ("wellno", "wellnumber", "wellnum", "wellnbr")
_ANY_NUMBER = ("number", "no", "num", "nbr")  # may as well count the rows, or the tops of a well
_NUMBER_ONLY = re.compile(r"|#? ?([A-Z]{1,2}[ -]?)?\d{1,4}([ -]?[A-Z\d]{1,4}){0,2}")
_ROUNDED = re.compile(r"(?m)^\d([.,]\d+)?[eE]\+(09|[1-9]\d)$")
_DATE = re.compile(r"(?m)^((19|20)\d\d-[01]\d-[0-3]\d|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec))$")


def row_wells(table: Table, column: int | None = None) -> tuple[Array, Array]:
    """Return each row's well and UWI. Both are empty where the table has no column for them."""
    column = table.find(h.WELL) if column is None else column
    column = table.use("well", _number_after(table, table.find(_LEASE)) if column is None else column)
    id_column = table.take("uwi", h.UWI)
    names, ids = _identifiers(table, column, True), _identifiers(table, id_column, column is None)
    if column is None and id_column is None:
        return names, ids
    if column is not None and not table.headings[column].stated:
        names = _whole_names(table, column, names)
    ids_of: dict[str, set[str]] = {}
    for name, uwi in set(zip(names, ids, strict=True)) if id_column is not None else ():
        ids_of.setdefault(name, set()).update([well_key(uwi)] if uwi else [])
    shared = sorted(name for name, seen in ids_of.items() if name and len(seen) > 1)
    if shared:
        table.source.report("shared well name", f"{listed(shared)}: one name for several UWIs, which name them instead")
    if ids_of:
        by_id = np.array([not name or len(ids_of[name]) > 1 for name in names], dtype=bool) & (ids != "")
        names = np.where(by_id, ids, names)
    if (names == "").all():
        raise table.source.refusal("its column of wells is empty; fill it in")
    return names, ids


def wells_filled_down(table: Table, column: int | None = None) -> tuple[Array, Array]:
    """Return ``row_wells``, carrying each name down the empty cells below it, as merged cells leave them."""
    names, ids = row_wells(table, column)
    blank = names == ""
    if blank.any() and not blank.all():
        if blank[0]:
            raise table.source.refusal("the first row names no well; fill it in", table.lines[0])
        message = f"{blank.sum()} rows name no well, and were given to the well above them"
        table.source.report("well filled down", message, line=table.lines[blank.argmax()])
        above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
        return names[above], ids[above]
    return names, ids


def rows_by_well(wells: Array) -> dict[str, Array]:
    """Return the rows of each well, in order of appearance."""
    places, names = pd.factorize(wells)
    order = np.argsort(places, kind="stable")
    return dict(zip(names, np.split(order, np.flatnonzero(np.diff(places[order])) + 1), strict=False))


def _whole_names(table: Table, column: int, names: Array) -> Array:
    """Join a lease or name to the well's number, where the table gives them apart: Heron and 1 are Heron 1."""
    lease, number = table.find(_LEASE), table.find(_WELL_NUMBER)
    if lease is not None and all(map(_NUMBER_ONLY.fullmatch, set(names))):
        first, second = table.text(table.use("lease", lease)), names
    elif number not in (None, column) and (_unnumbered(names) or _several_to_a_name(names, table.text(number))):
        first, second = names, table.text(table.use("well number", number))
    else:
        beside = _number_after(table, column)
        if beside is not None and _unnumbered(names) and _several_to_a_name(names, table.text(beside)):
            message = f"{table.headings[beside].text} may be part of each well's name; if it is, head it Well number"
            table.source.report("column not read", message)
        return names
    return np.array([" ".join(pair).strip() for pair in zip(first, second, strict=True)], dtype=object)


def _number_after(table: Table, column: int | None) -> int | None:
    """Return the next column, if it is headed only as a number."""
    if column is None or column + 1 == len(table.headings):
        return None
    return column + 1 if table.headings[column + 1].key in _ANY_NUMBER else None


def _unnumbered(names: Array) -> bool:
    return not any(re.search(r"\d", name) for name in set(names))


def _several_to_a_name(names: Array, numbers: Array) -> bool:
    pairs = {(name, number) for name, number in zip(names, numbers, strict=True) if name and number}
    return len(pairs) > len({name for name, _ in pairs})


def _identifiers(table: Table, column: int | None, needed: bool) -> Array:
    if column is None:
        return table.text(None)
    places, names = to_names(table.columns[column])
    lines = "\n".join(names)  # one search of them all is far quicker than one of each
    if rounded := _ROUNDED.search(lines):
        problem = f"{rounded[0]} is an identifier that a spreadsheet has rounded"
        line = table.lines[(places == names.index(rounded[0])).argmax()]
        if needed:
            raise table.source.refusal(f"{problem}; format the column as text and export it again", line)
        table.source.report("rounded UWI", f"{problem}; the column was not used", line=line)
        return table.text(None)
    if dates := [date[0] for date in _DATE.finditer(lines)]:
        message = f"{listed(dates)}: a spreadsheet may have made dates of names; format the column as text"
        table.source.report("well named like a date", message)
    return np.array(re.sub(r"(?m)^(\d{9,})\.0$", r"\1", lines).split("\n"), dtype=object)[places]
