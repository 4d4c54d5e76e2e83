"""Reading a matrix of the costs of mistaking one facies for another."""

from pathlib import Path

import numpy as np
import pandas as pd

from lithozone.io.names import label_key
from lithozone.io.source import Source
from lithozone.io.tables.files import read_tables


def read_penalty(path: str | Path) -> pd.DataFrame:
    """Read a table whose rows are true facies, whose columns are predicted ones, and whose cells are costs."""
    source = Source(Path(path), str(path))
    tables = read_tables(source, lambda keys: len(keys) > 1, whole_rows=True)
    if not tables:
        raise source.refusal("it needs a row of predicted facies, then a row of costs for each true facies")
    table = tables[0]
    first, *rest = (column for column, heading in enumerate(table.headings) if heading.text or table.text(column).any())
    costs = pd.DataFrame(
        np.column_stack([table.numbers(column, strict=True) for column in rest]), index=list(table.text(first))
    )
    costs.columns = pd.Index([table.headings[column].text for column in rest])
    for names in (costs.index, costs.columns):
        again = names[names.map(label_key).duplicated() | (names == "")]
        if len(again):
            raise source.refusal(f"the facies {again[0]!r} is repeated or unnamed; give each one row and one column")
    if costs.isna().any(axis=None):
        raise source.refusal("a cost is missing; fill it in", table.lines[costs.isna().any(axis=1).argmax()])
    return costs
