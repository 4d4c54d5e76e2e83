"""Reading ResInsight's well paths: for each well a line with its name, then rows of X, Y, TVDSS and MD."""

import re
from dataclasses import replace

from lithozone.io.source import Source
from lithozone.io.tables.files import to_table
from lithozone.io.tables.sheets import from_rows
from lithozone.io.tables.table import Table

_NAME = re.compile(r"""(?i)(?:well)?name\b:?\s*['"]?(.+?)['"]?""")
_STATION = re.compile(r"(-?[\d.]+(?:[eE][-+]?\d+)?(?:\s+|$)){4}")
_COLUMNS = ["x", "y", "tvdss", "md"]
_THEIR_HEADINGS = ["x", "y", "tvdmsl", "mdrkb"]


def resinsight_paths(source: Source) -> list[Table]:
    """Return each well's table, or none if the file holds anything that the format does not."""
    if source.path.suffix.lower() != ".dev":
        return []
    source.check_size()
    paths: list[tuple[str, list[tuple[int, list[str]]]]] = []
    comments = []
    for number, line in enumerate(map(str.strip, source.text().split("\n")), 1):
        if line.startswith(("#", "--")):
            words = line.lstrip("#- ").lower().split()
            if len(words) == len(_COLUMNS) and "x" in words and words != _THEIR_HEADINGS:
                return []  # headings of its own, which then say what the columns are
            comments.append(line)
        elif named := _NAME.fullmatch(line):
            paths.append((named[1], []))
        elif paths and _STATION.fullmatch(line):
            paths[-1][1].append((number, line.split()))
        elif line not in ("", "-999"):
            return []
    tables = [(name, to_table(source, from_rows(source, _COLUMNS, rows, " "))) for name, rows in paths if rows]
    return [replace(table, well=name, title="\n".join(comments)) for name, table in tables]
