"""The columns of a table of logs or tops, as the writers need them."""

import re
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd

from lithozone.io.tables.well_names import rows_by_well
from lithozone.model import METRES, Array, InputError

Codes = Mapping[str, int] | Sequence[str]


def one_unit(table: pd.DataFrame, format: str) -> str:
    units = set(table["unit"].unique()) or {"m"}
    if len(units) > 1 or not units <= set(METRES):
        raise InputError(
            f"{format} needs one depth unit, and the table has none or several; state it with the keyword `unit`"
        )
    return str(units.pop())


def significant(values: Array, digits: int = 10) -> Array:
    """Round away the noise that converting units leaves in the last digits."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.abs(values))))
        return np.where((scale >= 1) & (scale < 1e22), np.round(values * scale) / scale, values)


def is_discrete(column: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(column.infer_objects())


def well_rows(table: pd.DataFrame) -> dict[str, Array]:
    """Return each well's row numbers, by depth."""
    md = table["md"].to_numpy(dtype=float)
    return {well: rows[np.argsort(md[rows], kind="stable")] for well, rows in rows_by_well(table["well"]).items()}


def coded(column: pd.Series, given: Codes) -> tuple[Array, dict[str, int]]:
    """Return a column as numbers and, if it is discrete, the code of each name."""
    if not is_discrete(column):
        return column.to_numpy(dtype=np.float32 if column.dtype == np.float32 else float, na_value=np.nan), {}
    places, found = pd.factorize(column)
    categories = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else ()
    names = [name for name in dict.fromkeys(map(str, (*given, *categories, *found))) if name]
    codes = {str(name): int(code) for name, code in given.items()} if isinstance(given, Mapping) else {}
    for name in names:
        if name not in codes and re.fullmatch(r"-?[0-9]{1,9}", name) and int(name) not in codes.values():
            codes[name] = int(name)
    taken = set(codes.values())
    free = (code for code in count(1) if code not in taken)
    codes |= {name: next(free) for name in names if name not in codes}
    values = np.array([*(codes.get(str(name), np.nan) for name in found), np.nan])[places]
    return values, dict(sorted(codes.items(), key=lambda item: item[1]))
