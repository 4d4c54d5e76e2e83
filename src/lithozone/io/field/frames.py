"""A field from DataFrames and lasio objects. Each is saved in memory and read as a file, so there is one reader."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from lithozone.io.measures import length_unit
from lithozone.io.names import clean, safe_name
from lithozone.io.settings import PARTS, check_settings
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.model import Field, InputError, Well

from .folder import Folder
from .reader import assemble_field

_ABOUT_OTHER_WELLS = ("no positions", "no datums")


class _InMemory(Source):
    """A DataFrame or a lasio object. Its ``line`` numbers are rows, counted from 1."""

    @property
    def unit_remedy(self) -> str:
        return 'give unit="m" or unit="ft"'


def field_from_frames(
    given: Mapping[str, Any], unit: str | None, name: str | None, settings: Mapping[str, Any] | None
) -> Field:
    """Return the field whose parts, such as ``logs`` and ``tops``, are given. See ``Field.from_frames``."""
    if unit is not None and not (isinstance(unit, str) and length_unit(unit)):
        raise InputError(f'unit cannot be {unit!r}; use "m" or "ft"')
    written = dict(settings or {})
    checked = check_settings(written, "settings")
    if checked.paths:
        raise InputError("settings: paths has no meaning without a folder; remove it, or use read_field")
    pieces = {part: list(_pieces(part, given.get(part))) for part in PARTS}
    if not pieces["logs"]:
        raise InputError("logs is empty; give at least one well's log")

    wells = {label: well for part in PARTS if part != "logs" for label, well, _ in pieces[part] if well}
    units = dict.fromkeys(PARTS, unit) if unit else {}
    checked = replace(checked, units=units | checked.units, matches=wells | checked.matches)
    folder = Folder(Path(), checked, written)
    for part, found in pieces.items():
        folder.sources[part] = []
        for label, well, piece in found:
            suffix, content = _saved(piece, part, label, well_known=bool(well or written.get("columns")))
            path = Path(safe_name(label) + suffix)
            folder.sources[part].append(_InMemory(path, label, part, checked, folder.findings, content, well=well))
    field = assemble_field(folder)
    return replace(field, name=name or checked.name or "field", root=None, files=())


def well_from_frame(log: Any, name: str | None, unit: str | None, settings: Mapping[str, Any] | None) -> Well:
    """Return the one well that a log is of. See ``Well.from_frame``."""
    if name is None and isinstance(log, pd.DataFrame) and not _names_wells(_flat(log)):
        name = "well"
    field = field_from_frames({"logs": log if name is None else {name: log}}, unit, None, settings)
    logged = [well for well in field.wells.values() if len(well.md)]
    if len(logged) > 1:
        raise InputError(f"the log holds {len(logged)} wells; select one well's rows, or use Field.from_frames")
    findings = tuple(finding for finding in field.findings if finding.kind not in _ABOUT_OTHER_WELLS)
    return replace(logged[0], findings=findings)


def _pieces(label: str, given: Any, well: str = "") -> Iterator[tuple[str, str, Any]]:
    """Yield each table or log with its label, such as ``logs['A-1']``, and the well that a dict's key gives it."""
    if isinstance(given, Mapping) and not well:
        for key, piece in given.items():
            yield from _pieces(f"{label}[{key!r}]".replace("/", "_"), piece, clean(str(key)))
    elif isinstance(given, list | tuple):
        for place, piece in enumerate(given):
            yield from _pieces(f"{label}[{place}]", piece, well)
    elif given is not None:
        yield label, well, given


def _saved(piece: Any, part: str, label: str, well_known: bool) -> tuple[str, bytes]:
    """Return the extension and the bytes of a file that holds the piece."""
    if part == "logs" and hasattr(piece, "curves") and hasattr(piece, "sections"):
        return ".las", _as_las(piece)
    if not isinstance(piece, pd.DataFrame):
        kinds = "a DataFrame or a lasio.LASFile" if part == "logs" else "a DataFrame"
        remedy = f"give {kinds}, or a dict of them by well"
        raise InputError(f"{label} cannot be a {type(piece).__name__}; {remedy}")
    frame = _flat(piece)
    if part == "logs" and not well_known and not _names_wells(frame):
        raise InputError(f"{label} has no column of wells; add one headed well, or give a dict of DataFrames by well")
    stream = pa.BufferOutputStream()
    table = pa.table([_cells(frame.iloc[:, place]) for place in range(frame.shape[1])], names=list(frame.columns))
    pyarrow.parquet.write_table(table, stream, compression="none")
    return ".parquet", stream.getvalue().to_pybytes()


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with any named index as columns, and headings as text. A second level of them holds units."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    return frame.set_axis([_heading(name) for name in frame.columns], axis="columns")


def _heading(name: Any) -> str:
    if not isinstance(name, tuple):
        return str(name)
    unit = str(name[-1]) if len(name) > 1 else ""
    return f"{name[0]} ({unit})" if unit and not unit.startswith("Unnamed: ") else str(name[0])


def _names_wells(frame: pd.DataFrame) -> bool:
    return h.has({h.heading(name).key for name in frame.columns}, (*h.WELL, *h.UWI))


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "fiub":
        return pa.array(column, from_pandas=True)
    return pa.array(column.astype("string").fillna(""), pa.large_string())


def _as_las(las: Any) -> bytes:
    """Write a lasio object as LAS. Its own writer rounds the values, is slow, and alters the object's header."""

    def lines(items: Any) -> str:
        return "".join(
            f"{item.original_mnemonic} .{item.unit} {clean(str(item.value))} : {clean(str(item.descr))}\n"
            for item in items
        )

    items = [item for item in (*las.well, *las.params) if str(item.value) != "nan"]
    header = f"~Version\nVERS. 2.0 :\nDLM. COMMA :\n~Well\n{lines(items)}~Curve\n{lines(las.curves)}~A\n"
    columns = [pd.Series(curve.data) for curve in las.curves]
    if len({len(column) for column in columns}) > 1:
        raise InputError("the curves of a lasio.LASFile in logs differ in length; give each one value for each depth")
    stream = io.BytesIO()
    stream.write(header.encode())
    # NaN is written as such, and not as an empty cell, so that the reader takes its quick path.
    cells = [pa.array(column.to_numpy()) if column.dtype.kind == "f" else _cells(column) for column in columns]
    table = pa.table(cells, names=[str(place) for place in range(len(cells))])
    pyarrow.csv.write_csv(table, stream, pyarrow.csv.WriteOptions(include_header=False))
    return stream.getvalue()
