"""How sure a table of tops is of each pick: its probability, and the range of its depth."""

import numpy as np

from lithozone.io.tables.table import Table
from lithozone.model import Array

#: The keys of each column's headings, in our tables and RMS points and then in Petrel well tops.
_HEADINGS = {
    "md_low": ("mdlow", "floatmdlow"),
    "md_high": ("mdhigh", "floatmdhigh"),
    "probability": ("probability", "confidencefactor"),
}


def uncertainties(table: Table, depth: int | None) -> dict[str, Array]:
    """Return those of ``md_low``, ``md_high`` and ``probability`` that the table has, in the depth column's unit."""
    depth_length = None if depth is None else table.headings[depth].length
    found = {}
    for name, synonyms in _HEADINGS.items():
        column = table.find(synonyms)
        if column is None or np.isnan(table.parse(column)[0]).all():  # empty, or in words such as high and low
            continue
        values = table.numbers(table.use(name, column))
        own_length = table.headings[column].length
        if own_length and depth_length:
            values = values * own_length.metres / depth_length.metres
        found[name] = values
    return found
