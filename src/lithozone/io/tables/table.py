"""A table of any format, with its columns found by their synonyms and its units gathered."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from lithozone.io.measures import Length, length_unit
from lithozone.io.names import listed
from lithozone.io.source import Source
from lithozone.model import Array

from . import headings as h
from .cells import NULLS, AmbiguousNumber, decimal_mark, to_names, to_numbers

_UNIT = r"[\s:=,;(\[\"]+(m|metres?|meters?|ft|feet|ftus)\b"
_DEPTH_UNIT = re.compile(rf"(?im)(?:depth[ _]*units?|^\W*units?(?: in depth)?|\bdepths?\b[^\n]{{0,30}}?\bin){_UNIT}")
_XY_UNIT = re.compile(rf"(?i)(?:unit in x and y direction|x-coordinate: *[-\d.]+|xy units?){_UNIT}")


@dataclass(frozen=True, eq=False)
class Table:
    """Headings and the cells below them. ``well`` is the well that the title or the sheet names, if any.

    ``taken`` records what each column that has been read was taken for.
    """

    source: Source
    headings: list[h.Heading]
    columns: list[pa.Array]
    lines: Array
    title: str = ""
    well: str = ""
    separator: str = ""
    has_quotes: bool = True
    taken: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, *synonyms: tuple[str, ...]) -> int | None:
        """Return the column under the most preferred of the synonyms, refusing two that contradict each other."""
        keys = [key for choices in synonyms for key in choices if key in self._places]
        stated = [place for key in keys for place in self._places[key] if self.headings[place].stated]
        if stated or not keys:
            return next(iter(stated), None)
        first, *others = self._places[keys[0]]
        for other in others:
            if self.headings[other].unit == self.headings[first].unit and self.columns[other] != self.columns[first]:
                twins = " and ".join(dict.fromkeys(self.headings[place].text for place in (first, other)))
                raise self.source.refusal(f"two columns are headed {twins}, and they differ; remove one")
        return first

    def take(self, role: str, *synonyms: tuple[str, ...]) -> int | None:
        """Find a column, and record what it is taken for."""
        return self.use(role, self.find(*synonyms))

    def use(self, role: str, column: int | None) -> int | None:
        """Record what a column is taken for, and return it."""
        if column is not None:
            self.taken[column] = role
        return column

    def taken_for(self, *roles: str) -> int | None:
        """Return the first column that was taken for any of the roles."""
        return next((column for column, role in self.taken.items() if role in roles), None)

    @property
    def roles(self) -> dict[str, str]:
        """What each heading was taken for; empty for a column that was not read."""
        return {heading.text: self.taken.get(place, "") for place, heading in enumerate(self.headings) if heading.text}

    def column_of(self, words: Collection[str], among: Iterable[int] | None = None) -> int | None:
        """Return the first unread column that holds nothing but these words, which are in lower case."""
        for place in range(len(self.columns)) if among is None else among:
            if place in self.taken or not 0 <= place < len(self.columns) or self.headings[place].stated:
                continue
            cells = self.columns[place]
            # A look at the first cell spares reading the many columns that cannot be the one.
            if pa.types.is_large_string(cells.type) and len(cells) and self.cell(0, place).casefold() in ("", *words):
                held = {name.casefold() for name in to_names(cells)[1]} - {""}
                if held and held.issubset(words):
                    return place
        return None

    def lowered(self, column: int | None) -> Array:
        """Return ``text`` in lower case."""
        if column is None:
            return self.text(None)
        places, names = to_names(self.columns[column])
        return np.array([name.casefold() for name in names], dtype=object)[places]

    def text(self, column: int | None) -> Array:
        """Return a column as cleaned text; a column that the table lacks is empty."""
        if column is None:
            return np.full(len(self), "", dtype=object)
        places, names = to_names(self.columns[column])
        return np.array(names, dtype=object)[places]

    def cell(self, row: int | np.integer, column: int) -> str:
        return str(self.columns[column][int(row)].as_py())[:60]

    def parse(self, column: int) -> tuple[Array, Array]:
        """Return a column as numbers, and a mask of the cells that hold something else."""
        stated = self.source.settings.decimal
        if not stated and self.separator == "," and not self.has_quotes:  # then no cell can hold a comma
            return to_numbers(self.columns[column], ".")
        try:
            return to_numbers(self.columns[column], stated or self._decimal_mark, certain=bool(stated))
        except AmbiguousNumber as doubt:
            raise self._ambiguous(doubt.row, column) from None

    def numbers(self, column: int | None, strict: bool = False) -> Array:
        """Return a column as numbers with NaN for no value. Other text is reported or, if ``strict``, refused."""
        if column is None:
            return np.full(len(self), np.nan)
        values, unread = self.parse(column)
        self.report_unread(column, unread, strict or bool(unread.any() and np.isnan(values).all()))
        if (values <= max(NULLS)).any():
            values[np.isin(values, NULLS)] = np.nan
        if self.separator == ";" and not self._decimal_mark and not self.source.settings.decimal:
            dotted = [row for row, cell in enumerate(self.columns[column].to_pylist()) if "." in cell]
            if dotted and all(re.fullmatch(r"[1-9]\.\d{3}", self.cell(row, column)) for row in dotted):
                raise self._ambiguous(dotted[0], column)
        return values

    def report_unread(self, column: int, unread: Array, refuse: bool = False) -> None:
        rows = np.flatnonzero(unread)
        if rows.size:
            problem = f"{self.headings[column].text} holds {self.cell(rows[0], column)!r}, which is not a number"
            if refuse:
                raise self.source.refusal(f"{problem}; correct it", self.lines[rows[0]])
            more = f", as on lines {listed(self.lines[rows[1:]])}" if rows.size > 1 else ""
            self.source.report("not a number", f"{problem}{more}; taken as missing", line=self.lines[rows[0]])

    def with_column(self, place: int, cells: pa.Array) -> "Table":
        return replace(self, columns=[*self.columns[:place], cells, *self.columns[place + 1 :]])

    def rows(self, kept: Array) -> "Table":
        if kept.dtype == bool and kept.all():
            return self
        places = np.flatnonzero(kept) if kept.dtype == bool else kept
        return replace(self, columns=[column.take(places) for column in self.columns], lines=self.lines[places])

    @cached_property
    def unit_column(self) -> int | None:
        """The column of depth units. A column headed Unit may as well hold the names of rock units."""
        column = self.find(h.UNIT)
        of_lengths = column is not None and all(map(length_unit, set(self.text(column)) - {""}))
        return self.use("depth unit", column) if of_lengths else None

    def depth_unit(self, *columns: int | None) -> Length | None:
        """Return the one unit that the settings, these columns' headings, a column of units or the title give."""
        if forced := self.source.forced_unit:
            return forced
        written = [self.headings[column].unit for column in columns if column is not None]
        if "s" in written or "ms" in written:
            raise self.source.refusal("its depths are headed as times; export it against measured depth")
        written += sorted(set(self.text(self.unit_column)))
        written += [] if any(map(length_unit, written)) else _DEPTH_UNIT.findall(self.title)
        stated = {length: text for text in written if (length := length_unit(text))}
        if len({length.unit for length in stated}) > 1:
            raise self.source.refusal(
                f"its depths are said to be in both {' and '.join(stated.values())}, but a table has one depth unit; "
                f"correct it, or {self.source.unit_remedy}"
            )
        return next(iter(stated), self.source.default_unit)

    def xy_unit(self, column: int | None) -> Length | None:
        """Return the unit of map coordinates, where the heading, the title or the settings give it."""
        titled = _XY_UNIT.search(self.title)
        headed = None if column is None else self.headings[column].length
        return headed or length_unit(titled[1] if titled else self.source.settings.units.get("xy", ""))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, heading in enumerate(self.headings):
            places.setdefault(heading.key, []).append(place)
        return places

    @cached_property
    def _decimal_mark(self) -> str | None:
        texts = (column[:300].to_pylist() for column in self.columns[:100] if pa.types.is_large_string(column.type))
        return decimal_mark("\n".join(cell for cells in texts for cell in cells))

    def _ambiguous(self, row: int, column: int) -> Exception:
        return self.source.refusal(
            f"{self.headings[column].text} holds {self.cell(row, column)}, whose mark may be decimal or not; "
            'remove thousands marks, or set decimal = "." or "," in lithozone.toml (for `convert`, --decimal)',
            self.lines[row],
        )
