"""The user's own facies codes, which leave as they came."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

import pandas as pd

CODE_COLUMN = "facies_code"
CODES = "facies_codes"  # in the ``attrs`` of a classifier's table: the code of every facies, predicted or not


def with_codes(predictions: pd.DataFrame, *tables: Mapping[str, int]) -> pd.DataFrame:
    """Add the user's codes to a classifier's table. Of several tables, the first to give a name or a code has it."""
    codes: dict[str, int] = {}
    for table in tables:
        taken = set(codes.values())
        codes |= {name: int(code) for name, code in table.items() if name not in codes and code not in taken}
    if any(name != str(code) for name, code in codes.items()):
        predictions = predictions.assign(**{CODE_COLUMN: predictions["facies"].map(codes).astype("Int64")})
        predictions.attrs[CODES] = codes
    return predictions


def codes_for(predictions: pd.DataFrame, names: Iterable[str]) -> dict[str, int]:
    """Return a code for each name: the user's, the name itself if it is a whole number, or the next free from 1."""
    given = dict(predictions.attrs.get(CODES, {}))
    if CODE_COLUMN in predictions:  # a table that was read back from a file has only the column
        pairs = predictions[["facies", CODE_COLUMN]].dropna().drop_duplicates("facies")
        given |= {str(name): int(code) for name, code in pairs.itertuples(index=False)}
    wanted = list(dict.fromkeys(names))
    for name in wanted:
        if name not in given and re.fullmatch(r"-?[0-9]{1,9}", name) and int(name) not in given.values():
            given[name] = int(name)
    taken = set(given.values())
    free = (code for code in count(1) if code not in taken)
    return {name: given[name] if name in given else next(free) for name in wanted}
