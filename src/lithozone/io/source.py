"""One input file: its text, and what we have to say about it."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from lithozone.model import Finding, InputError
from lithozone.model.findings import Severity

from . import limits
from .measures import Length, length_unit
from .settings import FILE_NAME, Settings

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251"]


def _unlikelihood(reading: CharsetMatch) -> int:
    """Settle what the library leaves near a tie: a few names among numbers and English are little to go on."""
    if reading.encoding in ("ascii", "utf_8"):
        return 0 if b"\0" not in reading.raw[:2] else 2
    return 2 if reading.encoding == "cp1252" and re.search("[À-ÿ]{3}", str(reading)) else 1  # Cyrillic, misread


def is_shown(name: str) -> bool:
    """Say whether a file or folder is the user's own, and not one that a system or a spreadsheet leaves behind."""
    return not name.startswith((".", "~$", "__MACOSX")) and name.casefold() not in ("thumbs.db", "desktop.ini")


class Refusal(InputError):
    """A file that cannot be read. Where the rest of a field can go on without it, ``finding`` records it."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


@dataclass(eq=False)
class Source:
    """A file being read. ``label`` is its name in messages, and ``part`` its role in a field, such as ``tops``.

    A member of a zip file, or a DataFrame saved as Parquet, is not on disk. Its bytes are in ``content``, and its
    ``path`` only names it. So readers take the bytes from ``open`` or ``text``, never from ``path``.
    """

    path: Path
    label: str
    part: str = ""
    settings: Settings = field(default_factory=Settings)
    findings: list[Finding] = field(default_factory=list)
    content: bytes | None = field(default=None, repr=False)
    archive: "Source | None" = None  # the zip file that it is in
    well: str = ""  # the well that a log was handed over as, whatever it says itself

    def report(
        self, kind: str, message: str, severity: Severity = "warning", line: int | None = None, well: str | None = None
    ) -> None:
        self.findings.append(Finding(kind, message, severity, well, self.label, None if line is None else int(line)))

    def refusal(self, message: str, line: int | None = None, kind: str = "unreadable file") -> Refusal:
        return Refusal(Finding(kind, message, "error", None, self.label, None if line is None else int(line)))

    def check_size(self) -> None:
        """Refuse a file that is missing, empty or past the limit."""
        if self.content is None and not self.path.is_file():
            raise self.refusal("there is no such file")
        size = self.path.stat().st_size if self.content is None else len(self.content)
        if not size:
            raise self.refusal("the file is empty; export it again")
        if size > limits.FILE_BYTES:
            raise self.refusal(f"its {size:,} bytes are past the limit of {limits.FILE_BYTES:,}; split it")

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def text(self, data: bytes | None = None) -> str:
        """Return the file, or the given part of it, as text with plain line ends."""
        if data is None:
            with self.open() as file:
                data = file.read()
        readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1000, preemptive_behaviour=False)
        best = min(readings, key=_unlikelihood, default=None)
        if best is None:
            raise self.refusal("it is not text in UTF-8, UTF-16, Windows-1252 or Windows-1251; save it as UTF-8")
        text = str(best).lstrip("\ufeff").rstrip("\x1a\0")
        return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True) if "\r" in text else text

    @property
    def forced_unit(self) -> Length | None:
        """The depth unit that the settings give for this very file. It overrides what the file says."""
        units = self.settings.units
        stated = units.get(self.label) or units.get(self.path.name)
        if not stated and self.archive:
            return self.archive.forced_unit
        if stated and not length_unit(stated):
            raise InputError(f'the depth unit of {self.label} cannot be {stated!r}; use "m" or "ft"')
        return length_unit(stated) if stated else None

    @property
    def default_unit(self) -> Length | None:
        """The depth unit that the settings give for files of this kind that do not settle it themselves."""
        return length_unit(self.settings.units.get(self.part, ""))

    @property
    def unit_remedy(self) -> str:
        return f'state it under [units] in {FILE_NAME}, as "{self.label}" = "m" or "ft" (with `convert`, use --unit)'
