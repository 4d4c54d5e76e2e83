"""Sorting a folder with no ``logs/``, whose files lie side by side as they were delivered."""

import re
from collections.abc import Callable

from lithozone.io.logs.files import LOG_ONLY
from lithozone.io.settings import FILE_NAME
from lithozone.io.source import Refusal, Source
from lithozone.io.tables.files import read_sheets
from lithozone.io.wells.checkshots import is_checkshots
from lithozone.io.wells.surveys import has_angles
from lithozone.model import InputError

# Tables of the interpretation go by name alone, so that a result saved beside them is not taken for one.
_NAMES = {
    "tops": re.compile(r"(?i)(?<![a-z])(well)?(tops|picks|markers)(?![a-z])"),
    "wells": re.compile(r"(?i)(?<![a-z])(well)?(heads|headers|locations)(?![a-z])"),
    "facies": re.compile(r"(?i)(?<![a-z])(litho)?facies(?![a-z])"),
}
_HEADINGS: dict[str, Callable[[set[str]], bool]] = {"surveys": has_angles, "checkshots": is_checkshots}


def sort_loose_files(sources: list[Source], lacking: list[str]) -> dict[str, list[Source]]:
    """Return the files of each part that is lacking: logs by extension, tables by their names or headings."""
    parts: dict[str, list[Source]] = {}
    for source in sources:
        source.part = _part(source)
        if source.part in lacking:
            parts.setdefault(source.part, []).append(source)
    for part in _NAMES if "logs" in parts else ():
        if len(parts.get(part, ())) > 1:
            choices = " or ".join(source.label for source in parts[part])
            raise InputError(f"the {part} could be in {choices}; say which under [paths] in {FILE_NAME}")
    return parts if "logs" in parts else {}


def _part(source: Source) -> str:
    if source.path.suffix.lower() in LOG_ONLY:
        return "logs"
    for part, words in _NAMES.items():
        if words.search(source.path.stem):
            return part
    for part, is_header in _HEADINGS.items():
        try:
            if read_sheets(source, is_header, headers_only=True):
                return part
        except (Refusal, OSError):
            continue
    return ""
