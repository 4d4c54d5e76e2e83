"""Whether an edit makes sense: its depth lies in the hole, and it keeps the well's tops in order."""

from collections.abc import Collection, Sequence

import numpy as np

import lithozone as lz
from lithozone import Field
from lithozone.model import METRES
from lithozone.tops.picks import Known

DEEPEST = 20_000.0  # metres; the limit in a well of unknown length
RATHOLE = 50.0  # metres that a hole may run on below its deepest known point


def check_depth(field: Field, name: str, known: Known, md: float) -> None:
    """Refuse a depth that is not in the hole, as far as its log, its survey and its ``known`` tops show its length."""
    well = field.wells[name]
    surveyed = () if well.trajectory is None else well.trajectory.md[-1:]
    measured = [*well.md[-1:], *surveyed]
    tabled = [depth for depth in known.values() if depth is not None]
    end = max([*measured, *tabled]) if measured else DEEPEST
    refusal = f"{_depth(field, md)} is not a depth in {name}"
    if md < min([0.0, *well.md[:1], *tabled]):
        raise lz.InputError(f"{refusal}; measured depths are positive downward")
    if md > end + RATHOLE:
        remedy = "if the hole does go deeper, put the top in the tops table"
        raise lz.InputError(f"{refusal}, whose data end at {_depth(field, end)}; {remedy}")


def check_order(field: Field, tabled: Known, edited: Known, placed: Collection[str], order: Sequence[str]) -> None:
    """Refuse a newly ``placed`` top that lies past a fixed one. A table that is itself out of order may stay so."""
    for upper, lower in sorted(_crossings(edited, order) - _crossings(tabled, order)):
        if upper in placed or lower in placed:
            moved, side, fixed = (upper, "below", lower) if upper in placed else (lower, "above", upper)
            at = _depth(field, edited[fixed] or 0.0)
            raise lz.InputError(f"{moved} cannot lie {side} {fixed}, which is fixed at {at}; move that first")


def _crossings(known: Known, order: Sequence[str]) -> set[tuple[str, str]]:
    depths = [(top, md) for top in order if (md := known.get(top)) is not None]
    return {(upper, lower) for at, (upper, md) in enumerate(depths) for lower, under in depths[at:] if under < md}


def _depth(field: Field, md: float) -> str:
    """Write a depth with enough digits that typing it puts a top at the same place."""
    return f"{np.format_float_positional(md / METRES[field.tops_unit], 4, trim='-')} {field.tops_unit}"
