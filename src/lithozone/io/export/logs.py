"""Writing logs, discrete and continuous: as LAS 2, as a table, or as intervals."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lithozone.io.facies.table import sample_beds
from lithozone.io.logs.files import rows_by_well
from lithozone.io.logs.log import STAMP
from lithozone.io.names import clean, distinct, safe_names
from lithozone.model import Array, InputError
from lithozone.model.curves import CATALOGUE
from lithozone.runtime.monitor import track

from .atomic import check_target, replacing
from .tables import TABLE_FORMATS, choose_format, write_table
from .tops import one_unit

#: The formats that logs are written in, each with its usual extension.
LOG_FORMATS = {**TABLE_FORMATS, "las": ".las", "intervals": ".csv"}

HeaderItem = str | float | tuple[str | float, str]
Codes = Mapping[str, int] | Sequence[str]

_NULL = "-999.25"
_INDEX = ("well", "md", "unit", "origin")
_ASCII = str.maketrans({"³": "3", "µ": "u", "·": "."})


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
    """
    chosen, inputs = logs_format(path, format), list(inputs)
    curves = [name for name in table.columns if name not in _INDEX]
    stamped = [name for name in curves if (stamp if isinstance(stamp, bool) else name in stamp)]
    if chosen == "las":
        about = {
            name: (CATALOGUE[name].unit, CATALOGUE[name].description) if name in CATALOGUE else ("", "")
            for name in curves
        }
        for name, (unit, description) in about.items():
            words = [(descriptions or {}).get(name, description), STAMP if name in stamped else ""]
            about[name] = (units or {}).get(name, unit), ". ".join(filter(None, words))
        return _write_las(table, Path(path), inputs, about, header or {}, codes or {})
    if chosen == "intervals":
        table = _intervals(table, curves)
        stamped, curves = [name for name in stamped if name in table], [table.columns[-1]]
        chosen = next((name for name, suffix in TABLE_FORMATS.items() if suffix == Path(path).suffix.lower()), "csv")
    if stamped:
        table = table.assign(origin="predicted" if stamped == curves else f"predicted: {'; '.join(stamped)}")
    write_table(table, path, inputs, chosen)
    return [Path(path)]


def significant(values: Array, digits: int = 10) -> Array:
    """Round away the noise that converting units leaves in the last digits."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.abs(values))))
        return np.where((scale >= 1) & (scale < 1e22), np.round(values * scale) / scale, values)


def _is_discrete(column: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(column.infer_objects())


def _well_rows(table: pd.DataFrame) -> dict[str, Array]:
    md = table["md"].to_numpy(dtype=float)
    return {well: rows[np.argsort(md[rows], kind="stable")] for well, rows in rows_by_well(table["well"]).items()}


def _intervals(table: pd.DataFrame, curves: list[str]) -> pd.DataFrame:
    name = next((name for name in curves if _is_discrete(table[name])), None)
    if name is None:
        raise InputError(
            "intervals need a discrete curve, such as zones or facies, and there is none; choose another format"
        )
    md, labels = table["md"].to_numpy(dtype=float), pd.factorize(table[name])[0]
    firsts, bases = [np.empty(0, dtype=int)], [np.empty(0)]
    for rows in _well_rows(table).values():
        first, base = sample_beds(md[rows], labels[rows])
        firsts.append(rows[first])
        bases.append(base)
    beds = (
        table.iloc[np.concatenate(firsts)].rename(columns={"md": "top"}).assign(base=significant(np.concatenate(bases)))
    )
    return beds.loc[beds[name].notna() & (beds[name] != ""), ["well", "top", "base", "unit", name]]


def _write_las(
    table: pd.DataFrame,
    path: Path,
    inputs: list[Path],
    about: Mapping[str, tuple[str, str]],
    header: Mapping[str, HeaderItem],
    codes: Mapping[str, Codes],
) -> list[Path]:
    unit = one_unit(table, "LAS")
    wells = _well_rows(table)
    folder = path.with_suffix("") if path.suffix.lower() == ".las" else path
    targets = {well: folder / f"{stem}.las" for well, stem in safe_names(wells).items()}
    targets = dict.fromkeys(wells, path) if len(wells) == 1 and folder != path else targets
    existing = {source.stat().st_ino: source for source in inputs if source.exists()}
    for target in targets.values():  # all before any is written, and each against one input, not thousands
        same = existing.get(target.stat().st_ino) if target.exists() else None
        check_target(target, [same] if same else [])

    taken = {"dept"}
    curve_lines, code_lines = [_line("DEPT", unit, "", "Measured depth")], []
    columns = [table["md"].to_numpy(dtype=float)]
    for name, (curve_unit, description) in about.items():
        mnemonic = distinct(re.sub(r"[\s.:#~|{}]+", "_", clean(str(name))) or "CURVE", taken)
        values, names = _coded(table[name], codes.get(name, ()))
        columns.append(values)
        curve_lines.append(
            _line(mnemonic, "_" if names else curve_unit, "", description or (name if mnemonic != name else ""))
        )
        code_lines += [
            _line(f"{mnemonic}_{code}", "", text, f"Code {code} of {mnemonic}") for text, code in names.items()
        ]
    more = [_line(key, *(item[::-1] if isinstance(item, tuple) else ("", item)), "") for key, item in header.items()]

    for well, rows in track(wells.items(), "Writing LAS"):
        md = significant(columns[0][rows])
        steps = np.diff(md)
        step = round(float(steps.mean()), 6) if steps.size and np.ptp(steps) < 2e-4 else 0
        lines = [
            "~Version",
            _line("VERS", "", "2.0", "CWLS LAS"),
            _line("WRAP", "", "NO", "One line per depth"),
            "~Well",
        ]
        lines += [_line("STRT", unit, md[0], "First depth"), _line("STOP", unit, md[-1], "Last depth")]
        lines += [
            _line("STEP", unit, step, "Step"),
            _line("NULL", "", _NULL, "No value"),
            _line("WELL", "", well, "Well"),
        ]
        lines += [*more, "~Curve", *curve_lines, *(["~Parameter", *code_lines] if code_lines else []), "~ASCII", ""]
        with replacing(targets[well]) as scratch, scratch.open("wb") as file:
            top = "\n".join(lines)
            file.write(top.encode("utf-8" if top.isascii() else "utf-8-sig"))
            file.write(_data_lines([column[rows] for column in columns]))
    return list(targets.values())


def _coded(column: pd.Series, given: Codes) -> tuple[Array, dict[str, int]]:
    """Return a column as numbers and, if it is discrete, the code of each name."""
    if not _is_discrete(column):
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


def _line(mnemonic: str, unit: object, value: object, description: str) -> str:
    label = f"{mnemonic}.{''.join(str(unit).translate(_ASCII).split())}"
    return f" {label:<20} {clean(str(value)):<22} : {clean(description).replace(':', ',')}".rstrip()


def _data_lines(columns: list[Array]) -> bytes:
    cells = []
    for values in columns:
        numbers = pa.array(values if values.dtype == np.float32 else significant(values), mask=~np.isfinite(values))
        text = pc.cast(numbers, pa.string()).fill_null(_NULL)
        cells.append(pc.ascii_lpad(text, pc.max(pc.binary_length(text)).as_py()))
    rows = pc.binary_join_element_wise(*cells, " ")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\n")[0].as_buffer().to_pybytes() + b"\n"
