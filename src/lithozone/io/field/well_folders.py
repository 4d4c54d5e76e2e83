"""Telling which logs lie in a folder of their own well."""

from collections.abc import Sequence
from typing import NamedTuple

from lithozone.io.logs.log import Log
from lithozone.io.names import countryless_key


class WellFolder(NamedTuple):
    """A folder of one well's logs. ``well`` is their WELL header, and ``named`` whether the folder bears that name."""

    label: str
    well: str
    named: bool


def folders_of(log: Log) -> list[str]:
    """Return the labels of the folders between ``logs/`` and a log, outermost first. A zip file counts as one."""
    parts = log.source.label.split("/")
    return ["/".join(parts[:end]) for end in range(2, len(parts))]


def folder_name(label: str) -> str:
    name = label.rpartition("/")[2]
    return name[:-4] if name.lower().endswith(".zip") else name


def in_folder_of(log: Log, well: str) -> bool:
    """Say whether a folder above the log is named after the well."""
    return any(countryless_key(folder_name(folder)) == countryless_key(well) for folder in folders_of(log))


def well_folders(logs: Sequence[Log]) -> dict[Log, WellFolder]:
    """Return the well's folder for each log in one: a folder named after its header, or one with no other header."""
    headers: dict[str, dict[str, str]] = {}
    for log in logs:
        for folder in folders_of(log) if log.well else ():
            headers.setdefault(folder, {}).setdefault(countryless_key(log.well), log.well)

    found = {}
    for log in logs:
        choices = []
        for folder in folders_of(log):
            seen = headers.get(folder, {})
            name = countryless_key(folder_name(folder))
            if name in seen and (not log.well or countryless_key(log.well) == name):
                choices.append(WellFolder(folder, seen[name], named=True))
            elif len(seen) == 1 and log.well:
                choices.append(WellFolder(folder, next(iter(seen.values())), named=False))
        if choices and not log.shares_file:
            found[log] = max(choices, key=lambda choice: choice.named)
    return found
