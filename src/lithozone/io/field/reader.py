"""Reading a field's folder."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from lithozone.io.facies.table import (
    read_facies,
)
from lithozone.io.names import label_key, listed
from lithozone.io.settings import FILE_NAME, PARTS
from lithozone.io.tables.rows import Rows
from lithozone.io.tops.choice import outside_logs
from lithozone.io.tops.table import read_tops
from lithozone.io.wells.heads import read_heads
from lithozone.io.wells.index import WellIndex, find_wells
from lithozone.model import METRES, DepthUnit, Field, Finding, InputError

from .edits import apply_edits
from .folder import Folder, open_folder
from .interpretation import field_facies, field_tops
from .log_matching import assign_logs, link_orphans, without_logs
from .logged_field import LoggedField
from .logs import logged_well, read_all_logs, refuse_without_logs
from .trajectories import add_checkshots, locate_wells, note_missing_places


def read_field(folder: str | Path, wells: Iterable[str] | None = None, *, edits: bool = True) -> Field:
    """Read a field's folder: its logs, and whichever of well heads, tops, facies, surveys and checkshots it has.

    Parameters
    ----------
    folder
        The folder that holds ``logs/``.
    wells
        Read the log data of these wells only, which is much quicker. The others keep their heads, paths and tops.
    edits
        Whether to lay the edits made in the workbench over the tops.

    Returns
    -------
    Field
        With depths in metres. A log or survey that cannot be read is left out, and is among its ``findings``.

    Raises
    ------
    InputError
        If the settings or a table of wells, tops or facies cannot be read, or no log can.
    """
    field = assemble_field(open_folder(folder), wells)
    return apply_edits(field) if edits else field


def assemble_field(found: Folder, wells: Iterable[str] | None = None) -> Field:
    """Read a field from its sources, without the edits made in the workbench."""
    settings, findings = found.settings, found.findings
    _check_column_settings(found)
    heads = [rows for source in found.sources["wells"] for rows in read_heads(source)]
    is_well = _well_test(found, heads)
    tops = [rows for source in found.sources["tops"] for rows in read_tops(source, is_well)]
    facies = [rows for source in found.sources["facies"] for rows in read_facies(source)]
    index = WellIndex(settings.matches)
    unnamed = [rows for rows in (*tops, *facies) if (rows.frame["well"] == "").all() and len(rows.frame)]
    for rows in (*heads, *tops, *facies):
        if rows not in unnamed:
            index.adopt(rows, distinct=rows in heads)

    logs = read_all_logs(found, {rows.unit.unit for rows in (*tops, *facies) if rows.unit}, skim=bool(wells))
    files = {
        file.casefold().replace("\\", "/"): well
        for rows in heads
        for well, file in rows.frame[["well", "file"]].to_numpy()
        if file
    }
    tabled = set(index.uwis)
    owned = assign_logs(logs, index, files)
    headed = {well for rows in heads for well in rows.frame["well"].tolist()}
    _merge(
        link_orphans([well for well in index.uwis if well not in owned and well not in headed], owned),
        index,
        [*tops, *facies],
        found,
    )
    for rows in unnamed:
        _name_by_file(rows, index)

    wanted = set(find_wells(index, wells)) if wells else set(index.uwis)
    read = {name: logged_well(name, owned.get(name, []), name in wanted) for name in index.uwis}
    every, spans = (
        {name: well for name, (well, _) in read.items()},
        {name: span for name, (_, span) in read.items() if span},
    )
    if not spans:
        raise refuse_without_logs(found)
    findings += without_logs(
        [name for name in every if name not in owned], [name for name in owned if name not in tabled]
    )
    log_units = Counter(well.depth_unit for name, well in every.items() if name in spans)
    possible = set(METRES) if any(log.in_inches for log in logs) else set(log_units)
    logged = LoggedField(found, index, owned, spans, possible)
    for rows in (*heads, *tops, *facies):
        logged.record(rows.table)
    chart = locate_wells(logged, every, heads)
    picks = field_tops(logged, every, tops, chart)
    note_missing_places(logged, every)
    add_checkshots(logged, every)
    beds, codes = field_facies(logged, every, facies)
    usual = log_units.most_common(1)[0][0]
    field = Field(
        every,
        picks,
        beds,
        tops_unit=_unit([*tops, *facies], usual),
        facies_unit=_unit([*facies, *tops], usual),
        name=settings.name or found.root.resolve().name,
        synthetic=settings.synthetic,
        crs=chart.crs,
        settings=found.written | _zone_order(found, picks),
        root=found.root,
        files=found.files,
        facies_codes=codes,
        columns=logged.columns,
    )
    findings += [*index.findings, *outside_logs(picks, spans, field.tops_unit), *field.stratigraphy.findings]
    return replace(field, findings=tuple(dict.fromkeys(findings)))


def _check_column_settings(folder: Folder) -> None:
    files = [source for sources in folder.sources.values() for source in sources] if folder.settings.columns else []
    places = {*PARTS, *(source.label for source in files), *(source.path.name for source in files)}
    for place in folder.settings.columns.keys() - places:
        raise InputError(f"{FILE_NAME}: columns.{place} names no file that is read, and none of {', '.join(PARTS)}")


def _well_test(folder: Folder, heads: Sequence[Rows]) -> Callable[[str], bool]:
    """Return a test of whether a name is a well's, as far as the wells table and the logs' file names show."""

    @cache
    def index() -> WellIndex:
        named = WellIndex()
        tabled = [name for rows in heads for name in rows.frame["well"]]
        for name in tabled or [source.path.stem for source in folder.sources["logs"]]:
            named.add(name)
        return named

    return lambda name: index().find(name) is not None


def _zone_order(folder: Folder, tops: pd.DataFrame) -> dict[str, list[str]]:
    """Return the stated order of tops, if there is one, in the table's spelling."""
    spelt = {label_key(name): name for name in tops["top"].unique()}
    stated = folder.settings.zone_order
    if spelt and (unknown := [name for name in stated if label_key(name) not in spelt]):
        folder.findings.append(
            Finding("unknown top", f"zone_order names {listed(unknown)}, which no well has", "note", file=FILE_NAME)
        )
    return {"zone_order": [spelt.get(label_key(name), name) for name in stated]} if stated else {}


def _unit(tables: Sequence[Rows], usual: DepthUnit) -> DepthUnit:
    return next((rows.unit.unit for rows in tables if rows.unit), usual)


def _merge(links: dict[str, str], index: WellIndex, tables: Sequence[Rows], folder: Folder) -> None:
    """Make one well of a name and a UWI that different tables use for it."""
    for orphan, well in links.items():
        index.merge(orphan, well)
        folder.findings.append(
            Finding("well spelt two ways", f"{orphan} is this well, by its log's header", "note", well)
        )
    for rows in tables if links else ():
        rows.frame = rows.frame.assign(well=[links.get(well, well) for well in rows.frame["well"].tolist()])


def _name_by_file(rows: Rows, index: WellIndex) -> None:
    """Give a table with no column of wells to the well that its file names, or to the only one there is."""
    source = rows.table.source
    stem = source.path.stem
    bare = stem.casefold().replace(source.part, "").strip(" _-")
    well = index.stated(source.label, source.path.name) or index.find(stem) or index.find(bare)
    if well is None and len(index.uwis) != 1:
        raise source.refusal("no column says which well each row is in; add one headed well, or name the file after it")
    rows.frame = rows.frame.assign(well=well or next(iter(index.uwis)))
