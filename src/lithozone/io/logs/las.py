"""Reading LAS 1.2, 2 and 3."""

import re

import numpy as np
import pyarrow as pa

from lithozone.io import limits
from lithozone.io.measures import Length, length_unit, number
from lithozone.io.names import listed
from lithozone.io.source import Refusal, Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import plain_numbers, to_numbers
from lithozone.io.tables.files import to_table
from lithozone.io.tables.sheets import from_rows
from lithozone.io.tables.table import Table
from lithozone.model import Array
from lithozone.model.curves import catalogue_name

from .las_data import read_cells
from .las_header import CurveLine, LasSection, read_code_names, read_curves, read_items, split_sections
from .log import STAMP, TIME_INDEXED, Channel, Item, Log, is_text, text_channel

Dataset = tuple[LasSection, list[CurveLine]]

_NO_ITEM = Item("", "")
_PARTS = {"tops": "top|formation|marker", "facies": "lith|facies", "surveys": "inclinometry|deviation|survey"}
_TIME = re.compile(r"(?i)e?tim(e.*)?|date.*|t|twt|owt")
_TIME_UNITS = ("s", "sec", "ms", "msec", "us", "min", "h", "hr", "d", "hhmmss", "datetime")
_OVERFLOW = r"^(\*+|#+|-?1\.#.*|[-+]?inf.*)$"


def is_las(text: str) -> bool:
    return bool(re.search(r"(?im)^~V", text[:5000]))


def read_las(source: Source, text: str) -> list[Log]:
    """Return a log for each data section that holds one. The first carries any tops, lithology and survey."""
    sections = split_sections(text)
    starts = [section.line for section in sections if re.match(r"(?i)v(ersion)?\b", section.title)]
    if len(starts) > 1:
        raise source.refusal("a second LAS file starts here; save each as a file of its own", starts[1])
    datasets, described = _sort_sections(source, sections)
    header = read_items(described)
    tables: dict[str, list[Table]] = {}
    candidates: list[Dataset] = []
    others: list[Dataset] = []
    for section, curves in datasets:
        part = _part(section, curves)
        if len(curves) == 1 < len(datasets):
            continue  # Techlog writes its well properties as a data section with no curves
        if part in _PARTS:
            try:
                tables.setdefault(part, []).append(_table(source, section, curves, header))
            except Refusal as refusal:
                source.findings.append(refusal.finding)
        else:
            (candidates if part == "logs" else others).append((section, curves))
    if candidates and others:
        titles = listed(section.title.split()[0] for section, _ in others)
        source.report("section not read", f"{titles}: not logs, tops, lithology or a survey", "note")

    logs, refusals = [], []
    code_names = read_code_names(described) if datasets else {}
    for section, curves in candidates or others:
        try:
            logs.append(_log(source, section, curves, header, code_names))
        except Refusal as refusal:
            refusals.append(refusal)
    if not logs and (refusals or not any(tables.values())):
        missing = "there is no ~A section, which marks where the data starts; add that line, or export the log again"
        raise (
            refusals[0]
            if refusals
            else source.refusal(missing if sections else "it has no LAS sections, which start with ~")
        )
    source.findings += [refusal.finding for refusal in refusals]
    if len(logs) == 1:
        _check_ends(logs[0])
    logs = logs or [Log(source, np.empty(0), None, [], header)]
    logs[0].tables = tables
    return logs


def skim_las(source: Source) -> Log | None:
    """Return a plain LAS file's header without reading its data, or None for a file that must be read whole."""
    with source.path.open("rb") as file:
        top, marker, _ = file.read(16_384).partition(b"\n~A")
    sections = split_sections(source.text(top)) if marker and top else []
    if sorted(section.title[:1].upper() for section in sections if section.title[:1] not in "POpo") != ["C", "V", "W"]:
        return None
    header = read_items([section for section in sections if section.title[:1] not in "COco"])
    curves = read_curves(next(section.body for section in sections if section.title[:1].upper() == "C"))
    first, last = (number(header.get(key, _NO_ITEM).value) for key in ("STRT", "STOP"))
    if (
        number(header.get("VERS", _NO_ITEM).value) >= 3
        or len(curves) < 2
        or not min(first, last) >= 0
        or not abs(last - first) > 0
    ):
        return None
    length = _depth_unit(source, curves[0], header)
    channels = [Channel(curve.mnemonic, curve.unit, np.empty(0), predicted=_stamped(curve)) for curve in curves[1:]]
    return (
        Log(source, np.array([first, last]) * length.size, length.unit, channels, header, skimmed=True)
        if length and not length.inches
        else None
    )


def _sort_sections(source: Source, sections: list[LasSection]) -> tuple[list[Dataset], list[LasSection]]:
    """Pair each data section with the curves defined for it, and set the sections of header items apart."""
    datasets: list[Dataset] = []
    described = []
    definitions: dict[str, list[CurveLine]] = {}
    latest: list[CurveLine] = []
    for section in sections:
        word = re.split(r"[\s|]", section.title.upper())[0]
        if "_PARAMETER" in word:
            described.append(section)
        elif "_DEFINITION" in word or (word[:1] == "C" and "_DATA" not in word and word[:3] not in ("COM", "COR")):
            latest = definitions[word] = list(read_curves(section.body))
            if len(latest) > limits.CURVES:
                raise source.refusal(
                    f"its {len(latest):,} curves are past the limit of {limits.CURVES:,}; export fewer"
                )
        elif "_DATA" in word or word == "A" or word.startswith("ASC") or (word[:1] == "A" and not datasets and latest):
            named = section.title.upper().partition("|")[2].strip() or word.replace("_DATA", "_DEFINITION")
            datasets.append((section, definitions.get(named, [] if word.startswith("TOP") else latest)))
        elif word.startswith(("TOP", "FORMATION")):
            datasets.append((section, []))
        elif word[:1] != "O":
            described.append(section)
    return datasets, described


def _part(section: LasSection, curves: list[CurveLine]) -> str:
    keys = {h.heading(curve.mnemonic).key for curve in curves} if len(curves) < 12 else set()
    if h.has(keys, h.MD, h.INCLINATION, h.AZIMUTH) and not any(map(catalogue_name, keys - {"vs"})):
        return "surveys"
    for part, pattern in _PARTS.items():
        if re.match(pattern, section.title, re.IGNORECASE):
            return part
    return "logs" if re.match(r"(?i)a|log", section.title) else ""


def _cells(source: Source, section: LasSection, width: int, header: dict[str, Item]) -> tuple[pa.Array, Array]:
    wrapped = header.get("WRAP", _NO_ITEM).value.upper().startswith("Y")
    return read_cells(source, section, width, header.get("DLM", _NO_ITEM).value, wrapped)


def _table(source: Source, section: LasSection, curves: list[CurveLine], header: dict[str, Item]) -> Table:
    title = ""
    if length := length_unit(header.get("STRT", _NO_ITEM).unit):
        title = f"depth unit: {length.unit}"
    if curves:
        cells, lines = _cells(source, section, len(curves), header)
        columns = [cells[place :: len(curves)] for place in range(len(curves))]
        headings = [h.heading(curve.mnemonic, curve.unit or curve.value * h.is_unit(curve.value)) for curve in curves]
        return Table(source, headings, columns, lines, title)
    # LAS 2 has no tops section, but Petra and others add one with a name and a depth on each line.
    rows = []
    for line, text in enumerate(section.body.split("\n"), section.line):
        found = re.fullmatch(r"\s*\"?([^#].*?)\"?\s*(?:\.(\w*))?[\s,]\s*(-?\d+(?:\.\d*)?)\s*(?::.*)?", text[:300])
        if found:
            rows.append((line, [found[1], found[3], found[2] if length_unit(found[2] or "") else ""]))
    if not rows:
        raise source.refusal(f"~{section.title} has no lines with a name and a depth; it was left out", section.line)
    sheet = from_rows(source, ["top", "md", "unit"], rows, "")
    sheet.title = title
    return to_table(source, sheet)


def _log(
    source: Source,
    section: LasSection,
    curves: list[CurveLine],
    header: dict[str, Item],
    code_names: dict[str, dict[int, str]],
) -> Log:
    curves = _curves_present(source, section, curves)
    length = _depth_unit(source, curves[0], header)
    cells, lines = _cells(source, section, len(curves), header)
    null = number(header.get("NULL", _NO_ITEM).value)
    block = plain_numbers(cells)
    if block is not None and not np.isinf(block).any():
        columns = np.ascontiguousarray(block.reshape(-1, len(curves)).T)
        channels = [Channel(curve.mnemonic, curve.unit, values) for curve, values in zip(curves, columns, strict=True)]
    else:
        channels = [
            _channel(source, curve, cells[place :: len(curves)], lines, null) for place, curve in enumerate(curves)
        ]
    index = channels[0]
    if index.names is not None:
        raise source.refusal(f"its first curve, {index.mnemonic}, holds text and not depths; put depth first", lines[0])
    # A positive null such as 999.25 is also a depth that the log passes through.
    for channel, curve in list(zip(channels, curves, strict=True))[0 if null < 0 else 1 :]:
        if channel.names is None:
            channel.values[channel.values == null] = np.nan
            channel.names = code_names.get(curve.mnemonic.upper()) if curve.unit in ("", "_") else None
        channel.predicted = _stamped(curve)
    depth = index.values * (length.size if length else 1)
    return Log(
        source,
        depth,
        length.unit if length else None,
        channels[1:],
        header,
        lines,
        in_inches=bool(length and length.inches),
    )


def _stamped(curve: CurveLine) -> bool:
    return STAMP.casefold() in curve.description.casefold()


def _curves_present(source: Source, section: LasSection, curves: list[CurveLine]) -> list[CurveLine]:
    """Return the curves that have a column, going by the names on the ~A line where the definitions fail."""
    labels = section.title.split()[1:] if "|" not in section.title else []
    first = re.search(r"(?m)^[ \t]*[^#\s].*", section.body[:100_000])
    if len(labels) > 1 and first and len(labels) == len(first[0].split()):
        defined = {curve.mnemonic.upper(): curve for curve in curves}
        if not curves and h.heading(labels[0]).key in h.MD:
            source.report("curves not defined", "there is no ~Curve section; the names on the ~A line were used")
            curves = [CurveLine(label, "", "", "") for label in labels]
        elif (
            len(defined) == len(curves)
            and len(set(labels)) == len(labels)
            and all(label.upper() in defined for label in labels)
        ):
            labelled = [defined[label.upper()] for label in labels]
            if len(labelled) < len(curves):
                lacking = listed(curve.mnemonic for curve in curves if curve not in labelled)
                source.report(
                    "curves without data", f"{lacking}: defined, but not among the columns named on the ~A line"
                )
                curves = labelled
            elif labelled != curves:
                raise source.refusal(
                    "the ~A line lists the curves in another order than ~Curve does; correct one", section.line
                )
    if len(curves) < 2:
        raise source.refusal("no curves beside depth are defined for this data; list them under ~Curve", section.line)
    return curves


def _channel(source: Source, curve: CurveLine, cells: pa.Array, lines: Array, null: float) -> Channel:
    values, unread = to_numbers(cells, thousands=False)
    rows = np.flatnonzero(unread)
    marks = list(dict.fromkeys(cells.take(rows[:1000]).to_pylist()))
    if "{S}" in curve.description or (is_text(values, unread) and not all(re.match(_OVERFLOW, mark) for mark in marks)):
        return text_channel(curve.mnemonic, cells, null)
    if rows.size:
        message = f"{curve.mnemonic} holds {listed(mark[:30] for mark in marks)} in {rows.size} rows; taken as missing"
        source.report("not a number", message, line=lines[rows[0]])
    return Channel(curve.mnemonic, curve.unit, values)


def _depth_unit(source: Source, index: CurveLine, header: dict[str, Item]) -> Length | None:
    """Return the unit of the index curve, refusing an index that is not measured depth."""
    key = h.heading(index.mnemonic).key
    own = length_unit(index.unit) or length_unit(index.unit + index.value)
    if index.unit.casefold() in _TIME_UNITS or (_TIME.fullmatch(key) and (not own or key == "etim")):
        message = f"it is indexed by time ({index.mnemonic}), so it is not a depth log; export it against depth"
        raise source.refusal(message, kind=TIME_INDEXED)
    if key in (*h.TVD, *h.TVDSS, *h.ELEVATION):
        raise source.refusal(f"it is indexed by vertical depth ({index.mnemonic}); export it against measured depth")
    if not own and key not in (*h.MD, *h.TOP_DEPTH):
        raise source.refusal(f"its first curve, {index.mnemonic}, is not a depth; export it against measured depth")
    if forced := source.forced_unit:
        return forced
    if index.unit and not own and not source.default_unit:
        raise source.refusal(f"the depth unit {index.unit!r} is not one we know; {source.unit_remedy}")
    said = {index.mnemonic: index.unit} | {name: header[name].unit for name in ("STRT", "STOP") if name in header}
    lengths = {length for length in (own, *map(length_unit, said.values())) if length}
    if len({length.unit for length in lengths}) > 1:
        if source.default_unit:
            return source.default_unit
        conflict = ", ".join(f"{name} says {unit}" for name, unit in said.items() if unit)
        raise source.refusal(f"the depth unit is in doubt: {conflict}; {source.unit_remedy}")
    return own or next(iter(lengths), source.default_unit)


def _check_ends(log: Log) -> None:
    """Report data that ends short of STOP, as a copy that was cut off does."""
    stop = log.header.get("STOP", _NO_ITEM)
    length = length_unit(stop.unit)
    stated = number(stop.value) * (length.size if length else 1)
    if len(log.depth) < 2 or not stated > 0:
        return
    first, last = log.depth[0], log.depth[-1]
    if (stated - last) * np.sign(last - first) > max(2 * abs(last - log.depth[-2]), 0.01):
        log.source.report(
            "truncated log", f"STOP is {stated:.10g} but the last depth is {last:.10g}; the file may be cut short"
        )
