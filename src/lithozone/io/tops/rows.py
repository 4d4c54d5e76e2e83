"""The rows that every layout of tops is read into, and the checks that they all get."""

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.names import listed
from lithozone.io.tables.rows import Rows, drop_rows, past_limits
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_unread

DEPTHS = ["md", "tvdss", "tvd"]

#: The columns beside ``well``, ``uwi``, ``line`` and ``top``, each with its value where a layout lacks it.
#: ``computed`` marks a position that we wrote, and ``at_head`` one that is the well's and not the pick's.
_DEFAULTS = {
    **dict.fromkeys([*DEPTHS, "easting", "northing"], np.nan),
    **dict.fromkeys(["type", "interpreter", "level", "qualifier", "observation"], ""),
    **{"status": "given", "origin": "person", "computed": False, "at_head": False},
}
_NEVER_AT_SURFACE = 150  # in the table's unit; a top that is deeper in every other well does not crop out in one


def checked_rows(table: Table, frame: pd.DataFrame, *depth_columns: int | None, wide: bool = False) -> Rows:
    """Return the picks that can be used, and report the others."""
    frame = frame.assign(**{name: value for name, value in _DEFAULTS.items() if name not in frame})
    frame = frame.reset_index(drop=True)
    unit = table.depth_unit(*depth_columns)
    if frame["top"].nunique() > limits.TOP_NAMES:
        problem = f"its {frame['top'].nunique():,} names of tops are past the limit of {limits.TOP_NAMES:,}"
        raise table.source.refusal(f"{problem}; check that the right column is headed top")
    frame.loc[frame["status"] == "absent", [*DEPTHS, "easting", "northing"]] = np.nan
    why = "a depth of 0 that the other picks contradict was taken to mean not picked"
    frame = drop_rows(table, frame, _empty_zeros(frame, wide), "zero for no pick", why)
    stray = past_limits(frame[DEPTHS].abs().max(axis=1), unit)
    frame = drop_rows(table, frame, stray, "impossible depth", f"the depth is past {limits.DEEPEST:,.0f} m")
    unpicked = frame[DEPTHS].isna().all(axis=1) & (frame["status"] != "absent")
    why = f"{listed(frame['top'][unpicked])}: no depth"
    frame = drop_rows(table, frame, unpicked, "top without a depth", why, note=True)
    frame = drop_rows(table, frame, frame["top"] == "", "top without a name", "the top has no name")
    report_unread(table, named_by="top")
    return Rows(table, frame, unit)


def _empty_zeros(frame: pd.DataFrame, wide: bool) -> pd.Series:
    """Mark the zeros that stand for an empty cell. The top of a unit that crops out is truly at 0."""
    zero = frame["md"] == 0
    if not zero.any():
        return zero
    real = frame["md"].where(~zero)
    usual = real.groupby(frame["top"]).transform("median")
    highest_picked = usual.where(real.notna()).groupby(frame["well"]).transform("min")
    out_of_order = zero & (usual > highest_picked)
    if wide:  # a column of nothing but zeros, to the right of real picks
        out_of_order |= zero & usual.isna() & (real.fillna(0).groupby(frame["well"]).cummax() > 0)
    if not (wide or out_of_order.any()):
        return out_of_order
    return out_of_order | (zero & (real.groupby(frame["top"]).transform("min") > _NEVER_AT_SURFACE))
