"""What a table says about a pick in words: whether the top is there, and whose pick it is."""

import re

import numpy as np
import pandas as pd

from lithozone.io.logs.log import STAMP
from lithozone.io.tables.table import Table
from lithozone.model import Array

#: What our exports put in Petrel's Interpreter column, for each origin that is not a person.
INTERPRETERS = {"predicted": "lithozone", "accepted": "lithozone (accepted)"}

#: The top is not in the hole, whatever depth stands beside the word.
ABSENT = re.compile(r"(?i)abs(ent)?|not present")
#: The top is missing. A depth beside the word is where the interpreter puts the gap, and is kept.
CUT_OUT = re.compile(r"(?i)er|eroded|fo|faulted([ _-]?out)?|pinched([ _-]?out)?")
#: The hole ended or turned away first. A depth beside the word is not a crossing of the horizon.
NOT_REACHED = re.compile(r"(?i)nr|nde|not[ _-](reached|penetrated|deep enough)")
UNPICKED = re.compile(rf"{NOT_REACHED.pattern}|np|nl|not[ _-](picked|logged)")

_OUR_STATUSES = ("", "given", "picked", "absent", "above_log", "below_log", "no_data")


def worded(texts: Array, pattern: re.Pattern[str]) -> Array:
    """Mark the texts that the pattern matches whole."""
    places, distinct = pd.factorize(texts)
    return np.array([bool(pattern.fullmatch(text)) for text in distinct], dtype=bool)[places]


def depths_and_words(table: Table, column: int | None) -> tuple[Array, Array]:
    """Return a column's depths, and the words, such as eroded or NR, that stand in place of one."""
    words = table.text(None)
    if column is None:
        return table.numbers(None), words
    for row in np.flatnonzero(table.parse(column)[1]):
        cell = table.cell(row, column)
        words[row] = cell if any(pattern.fullmatch(cell) for pattern in (ABSENT, CUT_OUT, UNPICKED)) else ""
    plain = words == ""
    depths = table.numbers(None)
    depths[plain] = table.rows(plain).numbers(column)
    return depths, words


def absences(has_depth: Array, *remarks: Array) -> Array:
    """Mark the picks that any of the columns of remarks calls absent."""
    said = [worded(words, ABSENT) | (worded(words, CUT_OUT) & ~has_depth) for words in remarks]
    return np.any(said, axis=0)


def qualifiers(*remarks: Array) -> Array:
    """Return each pick's first remark that says more than our own ``status`` does."""
    plain = re.compile("(?i)" + "|".join(_OUR_STATUSES))
    chosen = np.full(len(remarks[0]), "", dtype=object)
    for words in reversed(remarks):
        chosen = np.where(worded(words, plain), chosen, words)
    return chosen


def origins(table: Table, status: Array, interpreter: Array) -> Array:
    """Return person, accepted or predicted for each row, by whichever stamp the format carries."""
    written = table.lowered(table.take("origin", ("origin",)))
    found = np.where(np.isin(written, ["predicted", "accepted"]), written, "person").astype(object)
    for origin, stamp in INTERPRETERS.items():
        found[interpreter == stamp] = origin
    found[(status == "picked") & (found != "accepted")] = "predicted"
    if (status == "picked").any():
        found[(status == "absent") & (written == "")] = "predicted"
    if stamped := re.search(rf"{STAMP}: the first (\d+) rows(?:; accepted: the next (\d+))?", table.title):
        predicted, accepted = int(stamped[1]), int(stamped[2] or 0)
        found[:predicted] = "predicted"
        found[predicted : predicted + accepted] = "accepted"
    return found


def is_our_export(table: Table, origin: Array) -> bool:
    """Say whether lithozone wrote the table, and so computed the positions of even a person's picks in it."""
    keys = {heading.key for heading in table.headings}
    return "lithozone" in table.title or {"origin", "probability"} <= keys or bool((origin != "person").any())
