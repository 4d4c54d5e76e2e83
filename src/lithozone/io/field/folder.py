"""Finding a field's files."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lithozone.io.logs.files import LOG_FILES
from lithozone.io.names import listed
from lithozone.io.settings import FILE_NAME, PARTS, Settings, parse_settings
from lithozone.io.source import Source, is_shown
from lithozone.io.tables.sheets import TABLES
from lithozone.model import Finding, InputError

from .loose_files import sort_loose_files

_RESULTS = "results"
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z\d]{0,9}$")  # the end of "15.9-F-12_ACTUAL" is not one
_NOTES = re.compile(r"(?i)read_?me|licen[cs]e|copying|notes?|makefile")


@dataclass
class Folder:
    """A field's folder: its settings, the files of each part, and the findings that all of them add to."""

    root: Path
    settings: Settings = field(default_factory=Settings)
    written: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, list[Source]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @property
    def files(self) -> tuple[Path, ...]:
        own = [self.root / FILE_NAME] if (self.root / FILE_NAME).exists() else []
        return (*own, *(source.path for sources in self.sources.values() for source in sources))


def open_folder(path: str | Path) -> Folder:
    root = Path(path)
    if not root.is_dir():
        raise InputError(f"{root} is not a folder; give the field's folder, the one that holds logs/")
    folder = Folder(root)
    if (root / FILE_NAME).is_file():
        folder.settings, folder.written = parse_settings(Source(root / FILE_NAME, FILE_NAME).text(), root / FILE_NAME)
    entries = sorted(root.iterdir())
    for part in PARTS:
        place = _place(folder, part, entries)
        folder.sources[part] = [] if place is None else _sources(folder, part, place)
    # A folder that is itself called logs is a field's, and reading it alone would leave out the field's tables.
    if _place(folder, "logs", entries) is None and root.resolve().name.casefold() != "logs":
        _add_loose_files(folder, entries)
    if not folder.sources["logs"]:
        raise InputError(
            f"{root} has no logs; put them in {root / 'logs'}, or give their folder under [paths] in {FILE_NAME}"
        )
    read = set(folder.files)
    if unread := [
        entry.name
        for entry in entries
        if entry.suffix.lower() in LOG_FILES and entry.suffix != ".json" and entry not in read and is_shown(entry.name)
    ]:
        message = f"{listed(unread)}: not named wells, tops or facies; to use one, name it under [paths] in {FILE_NAME}"
        folder.findings.append(Finding("file not read", message, "note"))
    return folder


def _add_loose_files(folder: Folder, entries: list[Path]) -> None:
    read = set(folder.files)
    loose = [
        Source(entry, entry.name, "", folder.settings, folder.findings)
        for entry in entries
        if entry.is_file() and entry not in read and is_shown(entry.name) and _may_hold(entry.name, "logs")
    ]
    loose = [source for source in loose if not source.label.startswith("lithozone")]
    parts = sort_loose_files(loose, [part for part in PARTS if not folder.sources[part]])
    folder.sources |= parts
    for part, sources in parts.items():
        message = f"there is no logs folder; {listed(source.label for source in sources)}: read as {part}"
        folder.findings.append(Finding("loose files", message, "note"))


def _place(folder: Folder, part: str, entries: list[Path]) -> Path | None:
    if part in folder.settings.paths:
        place = folder.root / folder.settings.paths[part]
        if not place.exists():
            raise InputError(f"{FILE_NAME} gives {place} for {part}, but there is no such file or folder")
        return place
    named = [entry for entry in entries if entry.stem.casefold() == part]
    found = [entry for entry in named if entry.is_file() and _may_hold(entry.name, part)]
    found = found or [entry for entry in named if entry.is_dir() and not entry.suffix]
    found = [entry for entry in named if entry.is_dir() and not entry.suffix and part == "logs"] or found
    if len(found) > 1:
        choices = " and ".join(entry.name for entry in found)
        raise InputError(f"{folder.root} has both {choices}; remove one, or choose under [paths] in {FILE_NAME}")
    return found[0] if found else None


def _may_hold(name: str, part: str) -> bool:
    """Say whether a file's name allows it to be of this part. Surveys, above all, often have no extension."""
    if name.lower().endswith(LOG_FILES if part == "logs" else TABLES):
        return True
    return not _EXTENSION.search(name) and not _NOTES.fullmatch(name)


def _sources(folder: Folder, part: str, place: Path) -> list[Source]:
    def source(path: Path, label: str) -> Source:
        return Source(path, label, part, folder.settings, folder.findings)

    if not place.is_dir():
        return [source(place, _label(place, folder.root))]
    sources, skipped = [], []
    seen = {(folder.root / _RESULTS).resolve()}
    for name, folders, files in os.walk(place, followlinks=True):
        here = Path(name)
        if here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(filter(is_shown, folders))
        above = "" if here == folder.root else f"{_label(here, folder.root)}/"
        for file in sorted(filter(is_shown, files)):
            path = here / file
            if not above and path.stem.casefold() in (*PARTS, "lithozone", "lithozone-edits"):
                continue
            if _may_hold(file, part):
                sources.append(source(path, above + file))
            else:
                skipped.append(above + file)
    if skipped:
        folder.findings.append(
            Finding("file not read", f"{listed(skipped)}: not a format that we read as {part}", "note")
        )
    return sources


def _label(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
