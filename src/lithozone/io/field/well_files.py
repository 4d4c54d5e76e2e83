"""Deciding which well each survey or table of checkshots belongs to."""

import re
from collections.abc import Callable, Iterator

from lithozone.io.source import Source
from lithozone.io.tables.table import Table
from lithozone.io.wells.index import WellIndex
from lithozone.io.wells.surveys import split_wells
from lithozone.runtime.monitor import track

from .logged_field import LoggedField
from .logs import leaving_out

_KIND = re.compile(r"(?i)[\W_]*(dev(iation)?|survey|directional|trace|path|check_?shots?|time_?depth|cs|td)s?[\W_]*")
# A planned path is not the hole, so plan is not among these.
_VERSION = re.compile(r"(?i)([\W_]+(actual|final|definitive|def|as[\W_]?drilled|gyro|mwd|export|v\d+|rev\d+))+$")


def tables_by_well(
    logged: LoggedField, part: str, read: Callable[[Source], list[Table]], listed: set[str]
) -> Iterator[tuple[str, Table]]:
    """Yield each well's table of one part, and add to ``listed`` every well that has a file, readable or not."""
    index, seen = logged.index, set()
    for source in track(logged.folder.sources[part], f"Reading {part}"):
        by_file = _named_by_file(source, index)
        listed.update([by_file] if by_file else [])
        with leaving_out(source):
            tables = list(split_wells(read(source)))
            for table, uwi in tables:
                by_content = index.stated(table.well) or index.find(uwi) or index.find(table.well)
                name = (by_file if len(tables) == 1 else None) or by_content or index.find_short(table.well)
                if name is None:
                    unknown = table.well or source.path.stem
                    message = f"{unknown} is no well of this field; say which it is under [matches]"
                    source.report(f"{part} of an unknown well", message)
                    continue
                if by_content not in (None, name):
                    message = f"it names the well {by_content}, but its file name gives it to {name}"
                    source.report(f"{part} name another well", message)
                if name in seen:
                    source.report(f"{part} given twice", "an earlier file was used for this well", well=name)
                    continue
                seen.add(name)
                listed.add(name)
                yield name, table


def _named_by_file(source: Source, index: WellIndex) -> str | None:
    """Return the well that a file's name gives, as F-12_ACTUAL does 15/9-F-12, or else that its folder's does."""
    path = source.path
    # A name such as 15.9-F-12_ACTUAL has no extension, though it has a dot.
    stem = path.stem if re.fullmatch(r"\.[A-Za-z]\w*", path.suffix) else path.name
    if well := index.stated(source.label, path.name, stem) or index.find(stem):
        return well
    unversioned = _VERSION.sub("", stem)
    names = [unversioned, _VERSION.sub("", _KIND.sub("", unversioned))]
    names += [path.parent.name] if source.label.count("/") > 1 else []
    if well := next(filter(None, map(index.find, names)), None):
        return well
    if well := next(filter(None, map(index.find_short, names)), None):
        source.report("well spelt two ways", "its name is the end of this well's, and of no other's", "note", well=well)
    return well
