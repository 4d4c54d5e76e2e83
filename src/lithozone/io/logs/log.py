"""A log as its file gives it, before depths are ordered and curves are named and converted."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lithozone.io.measures import number
from lithozone.io.source import Refusal, Source
from lithozone.io.tables.cells import NULLS, to_names
from lithozone.io.tables.table import Table
from lithozone.model import Array, DepthUnit, Finding, Trajectory

#: Marks a curve's description, or an export's title, as our prediction.
STAMP = "Predicted by lithozone"

TIME_INDEXED = "time-indexed log"


class Item(NamedTuple):
    """One line of a log's header."""

    unit: str
    value: str
    description: str = ""


NO_ITEM = Item("", "")


@dataclass
class Channel:
    """One column of a log. ``names`` is set for a curve of classes, and maps its codes to text.

    ``from_text`` marks codes that we made up for a column of text, as against the user's own.
    """

    mnemonic: str
    unit: str
    values: Array
    names: dict[int, str] | None = None
    predicted: bool = False
    description: str = ""
    from_text: bool = False


@dataclass(eq=False)
class Log:
    """One run in one well.

    Attributes
    ----------
    depth
        In ``unit``, which is None where the file does not give it.
    lines
        The file's line for each depth, where it has lines.
    tables
        Tops, facies and survey sections that came with the log, by their part of a field.
    shares_file
        Whether the file holds other wells too, so that its name says nothing about this one.
    skimmed
        Whether only the header was read. ``depth`` then holds its two ends, and the channels no values.
    in_inches
        Whether it is indexed in inches, as DLIS often is anywhere, which says nothing of the unit its users work in.
    """

    source: Source
    depth: Array
    unit: DepthUnit | None
    channels: list[Channel]
    header: dict[str, Item] = field(default_factory=dict)
    lines: Array | None = None
    tables: dict[str, list[Table]] = field(default_factory=dict)
    trajectory: Trajectory | None = None
    shares_file: bool = False
    skimmed: bool = False
    in_inches: bool = False

    @property
    def well(self) -> str:
        name = self.header.get("WELL", NO_ITEM).value
        return "" if re.fullmatch(r"(?i)|unknown|undefined|well( name)?|-999[.\d]*", name) else name

    @property
    def uwi(self) -> str:
        """The UWI or API number, unless it is a stand-in such as 000000 or 99999999."""
        given = (self.header[key].value for key in ("UWI", "API", "APIN") if key in self.header)
        return next((uwi for uwi in given if re.search("[1-8]", uwi) and number(uwi) not in NULLS), "")


def each_readable(source: Source, readers: Iterable[Callable[[], Log | list[Log]]], one_file: bool = True) -> list[Log]:
    """Return the logs of a file's parts. A part that is refused becomes a finding, unless no part can be read."""
    logs: list[Log] = []
    refusals = []
    for read in readers:
        try:
            found = read()
            logs += found if isinstance(found, list) else [found]
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals and not logs:
        source.findings += [refusal.finding for refusal in refusals[1:] if not one_file]
        raise refusals[0]
    source.findings += [refusal.finding for refusal in refusals]
    if one_file and len({log.well for log in logs}) > 1:
        for log in logs:
            log.shares_file = True
    return logs


def not_a_log(source: Source, reason: str) -> Refusal:
    """Refuse a file that is sound but holds something else, which in a field's folder is only worth a note."""
    return Refusal(Finding("file not read", reason, "note", file=source.label))


def text_channel(mnemonic: str, cells: pa.Array, null: float = np.nan) -> Channel:
    """Code a column of text from 1, in order of appearance."""
    places, texts = to_names(cells)
    codes = np.full(len(texts), np.nan)
    names: dict[int, str] = {}
    for place, text in enumerate(texts):
        if text and number(text) not in (*NULLS, null):
            codes[place] = len(names) + 1
            names[len(names) + 1] = text
    return Channel(mnemonic, "", codes[places], names, from_text=True)


def is_text(values: Array, unread: Array) -> bool:
    """Say whether a column is one of text, rather than of numbers with a few bad cells."""
    return bool(unread.sum() > (np.isfinite(values) & ~np.isin(values, NULLS)).sum())
