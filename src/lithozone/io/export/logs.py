"""Writing logs, discrete and continuous: as LAS 2, as a table, or as intervals."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone.io.facies.table import sample_beds
from lithozone.model import InputError, Well

from .columns import Codes, is_discrete, well_rows
from .columns import significant as significant
from .las import HeaderItem, LasCurve, write_las
from .ownership import overwriting
from .tables import TABLE_FORMATS, choose_format, write_table

#: The formats that logs are written in, each with its usual extension.
LOG_FORMATS = {**TABLE_FORMATS, "las": ".las", "intervals": ".csv"}

_INDEX = ("well", "md", "unit", "origin")


def logs_format(path: str | Path, format: str | None = None) -> str:
    """Return the format that ``write_logs`` would use, raising ``InputError`` if there is none."""
    return choose_format(path, format, LOG_FORMATS, "logs")


def write_logs(
    table: pd.DataFrame,
    path: str | Path,
    format: str | None = None,
    inputs: Iterable[Path] = (),
    *,
    units: Mapping[str, str] | None = None,
    descriptions: Mapping[str, str] | None = None,
    header: Mapping[str, HeaderItem] | None = None,
    codes: Mapping[str, Codes] | None = None,
    stamp: bool | Collection[str] = True,
    wells: Mapping[str, Well] | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write logs, and return the files written.

    Parameters
    ----------
    table
        ``well``, ``md`` and ``unit``, then a column for each curve: text or categories for a discrete one.
    format
        One of ``LOG_FORMATS``; by default that of the path's extension. LAS for several wells is a folder, named as
        ``path`` without its extension, with a file for each. ``intervals`` holds the first discrete curve.
    inputs
        Files that must not be overwritten.
    units, descriptions
        Of the curves, for LAS. A curve in the catalogue has its own by default.
    header
        More items for LAS's ~Well section, each a value or a value and its unit.
    codes
        For LAS, a discrete curve's code for each name, or the names of its codes 1, 2 and so on. By default they are
        its categories, or as they appear. A name that is a whole number is its own code.
    stamp
        Whether the curves are our predictions, or which of them are. A field never takes those for data.
    wells
        The field's wells, for LAS: each file then gives its well's UWI, datum and position.
    overwrite
        Whether to replace a file that is not lithozone's.
    """
    chosen, inputs = logs_format(path, format), list(inputs)
    curves = [name for name in table.columns if name not in _INDEX]
    stamped = [name for name in curves if (stamp if isinstance(stamp, bool) else name in stamp)]
    if chosen == "las":
        about = [
            LasCurve(
                name,
                (units or {}).get(name),
                (descriptions or {}).get(name),
                (codes or {}).get(name, ()),
                name in stamped,
            )
            for name in curves
        ]
        with overwriting(overwrite):
            return write_las(table, Path(path), inputs, about, header or {}, wells or {})
    if chosen == "intervals":
        table = _intervals(table, curves)
        stamped, curves = [name for name in stamped if name in table], [table.columns[-1]]
        chosen = next((name for name, suffix in TABLE_FORMATS.items() if suffix == Path(path).suffix.lower()), "csv")
    if stamped:
        table = table.assign(origin="predicted" if stamped == curves else f"predicted: {'; '.join(stamped)}")
    write_table(table, path, inputs, chosen, overwrite=overwrite)
    return [Path(path)]


def _intervals(table: pd.DataFrame, curves: list[str]) -> pd.DataFrame:
    name = next((name for name in curves if is_discrete(table[name])), None)
    if name is None:
        raise InputError(
            "intervals need a discrete curve, such as zones or facies, and there is none; choose another format"
        )
    md, labels = table["md"].to_numpy(dtype=float), pd.factorize(table[name])[0]
    firsts, bases = [np.empty(0, dtype=int)], [np.empty(0)]
    for rows in well_rows(table).values():
        first, base = sample_beds(md[rows], labels[rows])
        firsts.append(rows[first])
        bases.append(base)
    beds = (
        table.iloc[np.concatenate(firsts)].rename(columns={"md": "top"}).assign(base=significant(np.concatenate(bases)))
    )
    codes = [f"{name}_code"] if f"{name}_code" in beds else []  # the user's own
    return beds.loc[beds[name].notna() & (beds[name] != ""), ["well", "top", "base", "unit", name, *codes]]
