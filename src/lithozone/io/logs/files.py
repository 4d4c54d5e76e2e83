"""Reading a file of logs in any format, and the logs that come as tables."""

from dataclasses import replace

import numpy as np

from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import NULLS
from lithozone.io.tables.files import read_tables
from lithozone.io.tables.sheets import TABLES, WORKBOOKS
from lithozone.io.tables.table import Table
from lithozone.io.tables.well_names import rows_by_well, wells_filled_down
from lithozone.model.curves import CATALOGUE, catalogue_name

from .archive import read_archive, read_gzip
from .dlis import read_dlis
from .json_log import read_json
from .las import is_las, read_las, skim_las
from .log import TIME_INDEXED, Channel, Item, Log, is_text, text_channel
from .rms import is_rms, read_rms

RMS_WELLS = (".rmswell", ".w", ".bw")
_ZIPPED = (".las", ".las2", ".las3", ".dlis", ".json", *RMS_WELLS)
LOG_ONLY = (*_ZIPPED, ".zip", ".gz")
LOG_FILES = (*LOG_ONLY, *TABLES)

_BY_TIME = "it is indexed by time, so it is not a depth log; export it against depth"
_TIMES = ("time", "datetime", "date", "timestamp", "etim", *h.TWT)


def read_logs(source: Source, skim: bool = False) -> list[Log]:
    """Return every run of every well in a file. With ``skim``, a LAS file's data may be left unread."""
    source.check_size()
    suffix = source.path.suffix.lower()
    if suffix == ".zip":
        return read_archive(source, (*_ZIPPED, ".csv"), read_logs)
    if suffix == ".gz":
        return read_gzip(source, (*_ZIPPED, ".csv"), read_logs)
    if suffix == ".json":
        return read_json(source)
    if suffix == ".dlis":
        return read_dlis(source)
    if suffix.startswith(".las"):
        skimmed = skim_las(source) if skim else None
        return [skimmed] if skimmed else read_las(source, source.text())
    if suffix not in (".csv", ".parquet", *WORKBOOKS):
        text = source.text()
        if suffix in RMS_WELLS or is_rms(text):
            return read_rms(source, text)
        if is_las(text):
            return read_las(source, text)
    tables = read_tables(source, is_log, whole_rows=True)
    if not tables:
        if read_tables(source, lambda keys: len(keys) > 1 and h.has(keys, _TIMES)):
            raise source.refusal(_BY_TIME, kind=TIME_INDEXED)
        raise source.refusal("no row of headings has a measured depth and a curve; head the depths MD or DEPTH")
    logs = [log for table in tables for log in _table_logs(table)]
    several = len({log.well for log in logs}) > 1
    for log in logs:
        log.shares_file = several
    return logs


def is_log(keys: set[str]) -> bool:
    return h.has(keys, h.MD) and sum(not key.isdigit() for key in keys) > 1


def predicted_columns(table: Table) -> set[str]:
    """Return the headings of the columns that we wrote: those that ``origin`` lists, or all."""
    names = {heading.text for heading in table.headings}
    origins = set(table.text(table.find(("origin",))))
    if "predicted" in origins or ({"facies", "unit"} <= names and any(name.startswith("p_") for name in names)):
        return names
    return {name for origin in origins if origin.startswith("predicted: ") for name in origin[11:].split("; ")}


def _table_logs(table: Table) -> list[Log]:
    index = table.find(h.MD)
    assert index is not None
    depth = table.numbers(index)

    clock = table.find(_TIMES)
    if clock is not None and clock < index and 5 * (np.diff(depth) == 0).sum() > len(depth):
        raise table.source.refusal(_BY_TIME, kind=TIME_INDEXED)
    length = table.depth_unit(index)
    predicted = predicted_columns(table)
    dataset = table.find(("datasetname", "dataset"))  # Techlog's name for a run
    apart = {
        index,
        dataset,
        table.find(h.WELL),
        table.find(h.UWI),
        table.unit_column,
        table.find(("origin",)) if predicted else None,
    }
    channels = []
    for column, heading in enumerate(table.headings):
        if column not in apart and heading.text and not heading.text.startswith("Unnamed: "):
            channels.append(_channel(table, column))
            channels[-1].predicted = heading.text in predicted
    if not channels:
        raise table.source.refusal("it has depths but no curves")
    wells, ids = wells_filled_down(table)
    return [
        Log(
            table.source,
            depth[rows] * (length.size if length else 1),
            length.unit if length else None,
            [replace(channel, values=channel.values[rows]) for channel in channels],
            {"WELL": Item("", wells[rows[0]] or table.well), "UWI": Item("", ids[rows[0]])},
            table.lines[rows],
        )
        for rows in rows_by_well(wells if dataset is None else wells + "\n" + table.text(dataset)).values()
    ]


def _channel(table: Table, column: int) -> Channel:
    heading = table.headings[column]
    name, unit = heading.name, heading.bracket
    if table.unit_column is not None and not unit and name in CATALOGUE:
        unit = CATALOGUE[name].unit  # our own layout, whose curves are in catalogue units
    values, unread = table.parse(column)
    # Among classes, a stray word is one more class; among measurements it is a bad cell.
    if is_text(values, unread) or (unread.any() and heading.key in (*h.FACIES, *h.TOP_NAME, "zone")):
        if catalogue_name(name):
            table.report_unread(column, unread, refuse=True)
        return text_channel(heading.text, table.columns[column])
    table.report_unread(column, unread & ~np.isin(values, NULLS))
    return Channel(name, unit, values)
