"""Reporting what a table says, and we did not read, that could change the meaning of what we did."""

import re

from lithozone.io.names import listed
from lithozone.io.settings import FILE_NAME

from .headings import Heading
from .table import Table

#: Words that qualify a depth, a position or an angle. A column of nothing else is about some other column.
_DATUM_LEVELS = {"kb", "rkb", "df", "rt"}  # the depths of logs start there too
_QUALIFYING = _DATUM_LEVELS | {"md", "tvd", "tvdss", "subsea", "gl", "ground", "msl", "m", "ft", "feet", "metres"}
_QUALIFYING |= {"meters", "n", "s", "e", "w", "north", "south", "east", "west", "true", "grid", "magnetic"}
_ALSO_ANSWERS = {"true", "n", "m"}  # alone, these are as likely a flag or a grade
_BELOW_DATUM = (
    "kb rkb rt df brt bkb kelly bushing rotary table drill floor datum below from md measured along hole depth"
)
_SEA_LEVEL = (
    "msl amsl asl bsl masl ss subsea mean sea level above below from elevation depth tvd positive negative down up"
)
_ON_MAP = "surface surf well head wellhead shl hole utm grid map local dd dms decimal dec n s e w north south east west"
_ON_MAP += " top collar positive"
_ANGLE = "from the vertical horizontal north magnetic grid true gn tn dd dms ddmm ddmmss mmss decimal"

#: The words that a bracket may hold, for each role of a column of numbers, without changing its meaning.
_HARMLESS = {
    role: frozenset(f"in us {words}".split())
    for roles, words in {
        "md top base td tvd thickness": f"{_BELOW_DATUM} log logger loggers driller drillers core",
        "tvdss elevation": _SEA_LEVEL,
        "kb": f"{_SEA_LEVEL} kb rkb rt df",
        "easting northing latitude longitude east north": _ON_MAP,
        "inclination azimuth": _ANGLE,
        "twt owt": f"{_SEA_LEVEL} srd twt owt",
    }.items()
    for role in roles.split()
}

_TITLED_DEPTHS = {
    "md": re.compile(r"(?i)\b(m|ft)?md(rt|kb|rkb)?\b|measured"),
    "tvdss": re.compile(r"(?i)tvd[ _]?(ss|msl)|sstvd|\bsub-?sea\b|below (mean )?sea level"),
    "tvd": re.compile(r"(?i)\b(m|ft)?tvd|true vertical"),
}

_REMEDY = f"say what it is under [columns] in {FILE_NAME}, or list it there as ignore"


def is_plain_depth(heading: Heading) -> bool:
    """Say whether a heading, such as Depth or Top, leaves open whether it is measured along the hole."""
    return not heading.stated and not re.search("md|measured|ahd", heading.key)


def titled_depth(table: Table) -> str:
    """Return md, tvdss or tvd: the kind of depth that the lines above the table speak of, and md if none."""
    return next((kind for kind, pattern in _TITLED_DEPTHS.items() if pattern.search(table.title)), "md")


def report_unread(table: Table, named_by: str = "") -> None:
    """Warn of brackets, title lines and columns that were passed over. Call it once the table has been read.

    ``named_by`` is the role of the column of names, whose brackets are only ever remarks.
    """
    for column, role in table.taken.items():
        heading = table.headings[column]
        if role in _HARMLESS and role != named_by and not _HARMLESS[role].issuperset(heading.remarks):
            message = f"{heading.text} was read as {role}, without regard to its bracket; if that is wrong, {_REMEDY}"
            table.source.report("heading not understood", message)
        along_hole = role in ("md", "top") and role != named_by and is_plain_depth(heading)
        if (
            along_hole
            and titled_depth(table) != "md"
            and {"tvd", "tvdss", "elevation"}.isdisjoint(table.taken.values())
        ):
            message = (
                f"its title speaks of {titled_depth(table).upper()}, but {heading.text} was read as measured depth"
            )
            table.source.report("title not understood", f"{message}; if that is wrong, {_REMEDY}")
    for column, heading in enumerate(table.headings):
        if table.column_of(_QUALIFYING, [column]) is not None:
            held = set(table.lowered(column)) - {""}
            if not held <= _DATUM_LEVELS | _ALSO_ANSWERS:
                words = listed(filter(None, table.text(column)))
                message = f"{heading.text or 'a column'} holds {words}, which may qualify another column; {_REMEDY}"
                table.source.report("column not read", message)


def report_lookalikes(table: Table, what: str, pattern: str) -> None:
    """Warn that nothing was read as ``what``, though the keys of some unread columns match the pattern."""
    alike = [
        heading.text
        for column, heading in enumerate(table.headings)
        if column not in table.taken and not heading.stated and re.search(pattern, heading.key)
    ]
    if alike:
        table.source.report(
            "column not read", f"no column was read as {what}, though {listed(alike)} may be; {_REMEDY}"
        )
