"""Columns whose sign is given by a compass letter: in the cell, in a column beside it, or in the heading."""

import re

import numpy as np
import pyarrow as pa

from lithozone.io.measures import degrees
from lithozone.model import Array

from .cells import NULLS, matching, plain_numbers
from .table import Table

EAST_WEST = ("e", "east", "w", "west")
NORTH_SOUTH = ("n", "north", "s", "south")
_TITLED_WEST = re.compile(r"(?i)longitudes?\b[^\n\d.;,]{0,25}\bwest\b(?![^\n]*(negative|minus|east))|\bpositive west")


def sexagesimal(table: Table, column: int, strict: bool = False) -> Array:
    """Return a column of angles in degrees, which may be written with minutes, seconds and a hemisphere."""
    angles = plain_numbers(table.columns[column])
    if angles is None:
        texts = table.text(column)
        angles = np.array([degrees(text) for text in texts])
        table.report_unread(
            column, np.isnan(angles) & np.array([any(map(str.isdigit, text)) for text in texts]), strict
        )
    return np.where(np.isin(angles, NULLS) | np.isinf(angles), np.nan, angles)


def offsets(table: Table, column: int, axis: tuple[str, ...]) -> Array:
    """Return a column of distances along ``EAST_WEST`` or ``NORTH_SOUTH``, negative to the west or south."""
    sides = "|".join(sorted(axis, key=len, reverse=True))
    cells = table.columns[column]
    if plain_numbers(cells) is not None or not matching(cells, rf"(?i)^({sides}) ?\d|\d ?({sides})$").any():
        return signed(table, column, table.numbers(column), axis)
    texts = table.lowered(column)
    side = re.compile(rf"^({sides}) ?| ?({sides})$")
    bare = pa.array([side.sub("", text) for text in texts], pa.large_string())
    distances = table.with_column(column, bare).numbers(column)
    negative = [found is not None and found[0].strip() in axis[2:] for found in map(side.search, texts)]
    return np.where(negative, -np.abs(distances), distances)


def signed(table: Table, column: int, values: Array, axis: tuple[str, ...]) -> Array:
    """Make negative the values that a column of letters, or else the heading, puts to the west or south."""
    letters = table.column_of(axis, [column + 1, column - 1, *range(len(table.columns))])
    letters = next((place for place, role in table.taken.items() if role == _role(axis)), letters)
    if letters is not None:
        negative = np.isin(table.lowered(table.use(_role(axis), letters)), axis[2:])
        return np.where(negative, -np.abs(values), values)
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", table.headings[column].text).lower()))
    headed = words.intersection(axis[2:]) and words.isdisjoint(axis[:2])
    titled = axis == EAST_WEST and table.taken.get(column) == "longitude" and _TITLED_WEST.search(table.title)
    # Under such a heading, values that are all negative already have their sign. Among others, a minus is the far side.
    return -values + 0.0 if (headed or titled) and (values > 0).any() else values


def _role(axis: tuple[str, ...]) -> str:
    return f"{axis[1]} or {axis[3]}"
