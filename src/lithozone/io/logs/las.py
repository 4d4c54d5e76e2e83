"""Reading LAS 1.2, 2 and 3."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from lithozone.io import limits
from lithozone.io.measures import length_unit, number
from lithozone.io.names import listed
from lithozone.io.source import Refusal, Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import plain_numbers, to_numbers
from lithozone.io.tables.files import to_table
from lithozone.io.tables.sheets import from_rows
from lithozone.io.tables.table import Table
from lithozone.model import Array
from lithozone.model.curves import catalogue_name

from .depth_index import check_ends, depth_place, depth_unit, indexed_log, refuse_other_index, refuse_vertical_label
from .las_columns import column_labels, curves_present, empty_channel, in_column_order
from .las_data import join_quoted_lines, plain_columns, read_cells
from .las_header import CurveLine, LasSection, read_code_names, read_curves, read_items, read_spellings, split_sections
from .log import NO_ITEM, Channel, Item, Log, each_readable, is_text, text_channel

Dataset = tuple[LasSection, list[CurveLine]]

_PARTS = {"tops": "top|formation|marker", "facies": "lith|facies", "surveys": "inclinometry|deviation|survey"}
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
    refused_tables = []
    for section, curves in datasets:
        part = _part(section, curves)
        if len(curves) == 1 < len(datasets):
            continue  # Techlog writes its well properties as a data section with no curves
        if part in _PARTS:
            try:
                tables.setdefault(part, []).append(_table(source, section, curves, header))
            except Refusal as refusal:
                refused_tables.append(refusal)
        else:
            (candidates if part == "logs" else others).append((section, curves))
    if candidates and others:
        titles = listed(section.title.split()[0] for section, _ in others)
        source.report("section not read", f"{titles}: not logs, tops, lithology or a survey", "note")

    code_names = read_code_names(described) if datasets else {}
    readers = [partial(_log, source, *dataset, header, code_names) for dataset in candidates or others]
    logs = each_readable(source, readers)
    if not logs and not any(tables.values()):
        if refused_tables:
            raise refused_tables[0]
        missing = "there is no ~A section, which marks where the data starts; add that line, or export the log again"
        raise source.refusal(missing if sections else "it has no LAS sections, which start with ~")
    source.findings += [refusal.finding for refusal in refused_tables]
    if len(logs) == 1:
        check_ends(logs[0])
    logs = logs or [Log(source, np.empty(0), None, [], header)]
    logs[0].tables = tables
    return [_respelt(log, sections) for log in logs]


def _respelt(log: Log, sections: list[LasSection]) -> Log:
    """Give back the names that were spelt in ASCII for a file that we wrote."""
    spellings = read_spellings(sections)
    if not spellings:
        return log
    for key in log.header.keys() & {"WELL", "UWI"}:
        item = log.header[key]
        log.header = log.header | {key: item._replace(value=spellings.get(item.value, item.value))}
    for channel in log.channels:
        channel.mnemonic = spellings.get(channel.mnemonic, channel.mnemonic)
        channel.unit = spellings.get(channel.unit, channel.unit)
        if channel.names:
            channel.names = {code: spellings.get(name, name) for code, name in channel.names.items()}
    return log


def skim_las(source: Source) -> Log | None:
    """Return a plain LAS file's header without reading its data, or None for a file that must be read whole."""
    with source.open() as file:
        top, marker, data = file.read(16_384).partition(b"\n~A")
    sections = split_sections(source.text(top)) if marker and top else []
    if sorted(section.title[:1].upper() for section in sections if section.title[:1] not in "POpo") != ["C", "V", "W"]:
        return None
    header = read_items([section for section in sections if section.title[:1] not in "COco"])
    curves = read_curves(next(section.body for section in sections if section.title[:1].upper() == "C"))
    first, last = (number(header.get(key, NO_ITEM).value) for key in ("STRT", "STOP"))
    if number(header.get("VERS", NO_ITEM).value) >= 3 or len(curves) < 2:
        return None
    if not min(first, last) >= 0 or not abs(last - first) > 0:
        return None
    channels = [empty_channel(curve) for curve in curves]
    if depth_place(channels):
        return None
    refuse_other_index(source, channels[0])
    if labels := column_labels((marker + data.partition(b"\n")[0]).decode(errors="replace")):
        refuse_vertical_label(source, labels[0])
    try:
        length = depth_unit(source, channels[0], header)
    except Refusal:  # the data may yet settle it
        return None
    if not length or length.inches:
        return None
    ends = np.array([first, last]) * length.size
    return _respelt(Log(source, ends, length.unit, channels[1:], header, skimmed=True), sections)


def _sort_sections(source: Source, sections: list[LasSection]) -> tuple[list[Dataset], list[LasSection]]:
    """Pair each data section with the curves defined for it, and set the sections of header items apart."""
    datasets: list[Dataset] = []
    described = []
    definitions: dict[str, list[CurveLine]] = {}
    latest: list[CurveLine] = []
    log_curves: list[CurveLine] = []  # of ~Curve, or of ~Log_Definition, which is its other name
    has_log_data = False
    for section in sections:
        word = re.split(r"[\s|]", section.title.upper())[0]
        is_curve = word[:1] == "C" and "_DATA" not in word and word[:3] not in ("COM", "COR")
        is_ascii = word == "A" or word.startswith("ASC") or (word[:1] == "A" and latest and not has_log_data)
        if "_PARAMETER" in word:
            described.append(section)
        elif "_DEFINITION" in word or is_curve:
            latest = definitions[word] = _defined_curves(source, section)
            if word.startswith(("CURVE", "LOG", "ASCII")) or "_DEFINITION" not in word:
                log_curves = latest
        elif "_DATA" in word or is_ascii:
            named = section.title.upper().partition("|")[2].strip() or word.replace("_DATA", "_DEFINITION")
            of_log = word.startswith(("LOG", "ASC")) or "_DATA" not in word
            has_log_data |= of_log
            unnamed = (log_curves or latest) if of_log else [] if word.startswith("TOP") else latest
            datasets.append((section, definitions.get(named, unnamed)))
        elif word.startswith(("TOP", "FORMATION")):
            datasets.append((section, []))
        elif word[:1] != "O":
            described.append(section)
    return datasets, described


def _defined_curves(source: Source, section: LasSection) -> list[CurveLine]:
    curves = list(read_curves(section.body))
    if len(curves) > limits.CURVES:
        raise source.refusal(f"its {len(curves):,} curves are past the limit of {limits.CURVES:,}; export fewer")
    return curves


def _part(section: LasSection, curves: list[CurveLine]) -> str:
    keys = {h.heading(curve.mnemonic).key for curve in curves} if len(curves) < 12 else set()
    if h.has(keys, h.MD, h.INCLINATION, h.AZIMUTH) and not any(map(catalogue_name, keys - {"vs"})):
        return "surveys"
    for part, pattern in _PARTS.items():
        if re.match(pattern, section.title, re.IGNORECASE):
            return part
    return "logs" if re.match(r"(?i)a|log", section.title) else ""


def _cells(source: Source, section: LasSection, width: int, header: dict[str, Item]) -> tuple[pa.Array, Array]:
    wrapped = header.get("WRAP", NO_ITEM).value.upper().startswith("Y")
    return read_cells(source, section, width, header.get("DLM", NO_ITEM).value, wrapped)


def _table(source: Source, section: LasSection, curves: list[CurveLine], header: dict[str, Item]) -> Table:
    title = ""
    if length := length_unit(header.get("STRT", NO_ITEM).unit):
        title = f"depth unit: {length.unit}"
    if curves:
        cells, lines = _cells(source, join_quoted_lines(section), len(curves), header)
        columns = [cells[place :: len(curves)] for place in range(len(curves))]
        headings = [h.heading(curve.mnemonic, curve.unit or curve.value * h.is_unit(curve.value)) for curve in curves]
        if not h.has({heading.key for heading in headings}, h.FACIES):  # then a bed's description is its name
            headings = [h.heading("lithology") if heading.key == "lithd" else heading for heading in headings]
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
    curves = curves_present(source, section, curves)
    defined = [empty_channel(curve) for curve in curves]
    refuse_other_index(source, defined[depth_place(defined)])
    null = number(header.get("NULL", NO_ITEM).value)
    columns, lines, texts = _columns(source, section, len(curves), header)
    if depth_place(defined):
        curves = in_column_order(source, curves, columns, header)
        defined = [empty_channel(curve) for curve in curves]

    index = depth_place(defined)
    if index == 0 and (labels := column_labels(section.title)):
        refuse_vertical_label(source, labels[0])
    for place, channel in enumerate(defined):
        channel.values = columns[place]
        if texts:
            channel = defined[place] = _with_text(source, channel, *texts[place], lines, null)
        # A positive null such as 999.25 is also a depth that the log passes through.
        if channel.names is None and (place != index or null < 0):
            channel.values[channel.values == null] = np.nan
        if channel.names is None and place != index and channel.unit in ("", "_"):
            channel.names = code_names.get(channel.mnemonic.upper())
    return indexed_log(source, defined, header, lines)


def _columns(
    source: Source, section: LasSection, width: int, header: dict[str, Item]
) -> tuple[list[Array], Array, list[tuple[pa.Array, Array]]]:
    """Return the columns as numbers, the rows' lines and, if there is any text, each column's cells and which it is."""
    if plain := plain_columns(section, width):
        return *plain, []
    cells, lines = _cells(source, section, width, header)
    block = plain_numbers(cells)
    if block is not None and not np.isinf(block).any():
        return list(np.ascontiguousarray(block.reshape(-1, width).T)), lines, []
    columns, texts = [], []
    for place in range(width):
        values, unread = to_numbers(cells[place::width], thousands=False)
        columns.append(values)
        texts.append((cells[place::width], unread))
    return columns, lines, texts


def _with_text(source: Source, channel: Channel, cells: pa.Array, unread: Array, lines: Array, null: float) -> Channel:
    """Return a column of text as classes. In a column of numbers, report the cells that hold something else."""
    rows = np.flatnonzero(unread)
    marks = list(dict.fromkeys(cells.take(rows[:1000]).to_pylist()))
    overflowed = all(re.match(_OVERFLOW, mark) for mark in marks)
    if "{S}" in channel.description or (is_text(channel.values, unread) and not overflowed):
        return replace(text_channel(channel.mnemonic, cells, null), predicted=channel.predicted)
    if rows.size:
        held = listed(mark[:30] for mark in marks)
        message = f"{channel.mnemonic} holds {held} in {rows.size} rows; taken as missing"
        source.report("not a number", message, line=lines[rows[0]])
    return channel
