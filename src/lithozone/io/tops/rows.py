"""The rows that every layout of tops is read into, and the checks that they all get."""

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.names import listed
from lithozone.io.tables.rows import Rows, drop_rows, past_limits
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_unread

from .placeholders import placeholders

DEPTHS = ["md", "tvdss", "tvd"]

#: The columns beside ``well``, ``uwi``, ``line`` and ``top``, each with its value where a layout lacks it.
#: ``computed`` marks a position that we wrote, and ``at_head`` one that is the well's and not the pick's.
_DEFAULTS = {
    **dict.fromkeys([*DEPTHS, "easting", "northing"], np.nan),
    **dict.fromkeys(["type", "interpreter", "level", "qualifier", "observation"], ""),
    **{"status": "given", "origin": "person", "computed": False, "at_head": False},
}


def checked_rows(table: Table, frame: pd.DataFrame, *depth_columns: int | None, wide: bool = False) -> Rows:
    """Return the picks that can be used, and report the others."""
    frame = frame.assign(**{name: value for name, value in _DEFAULTS.items() if name not in frame})
    frame = frame.reset_index(drop=True)
    unit = table.depth_unit(*depth_columns)
    if frame["top"].nunique() > limits.TOP_NAMES:
        problem = f"its {frame['top'].nunique():,} names of tops are past the limit of {limits.TOP_NAMES:,}"
        raise table.source.refusal(f"{problem}; check that the right column is headed top")
    frame.loc[frame["status"] == "absent", [*DEPTHS, "easting", "northing"]] = np.nan
    why = "a depth of 0, -1 or 9999 that the other picks contradict was taken to mean not picked"
    frame = drop_rows(table, frame, placeholders(frame, wide), "zero for no pick", why)
    stray = past_limits(frame[DEPTHS].abs().max(axis=1), unit)
    frame = drop_rows(table, frame, stray, "impossible depth", f"the depth is past {limits.DEEPEST:,.0f} m")
    unpicked = frame[DEPTHS].isna().all(axis=1) & (frame["status"] != "absent")
    why = f"{listed(frame['top'][unpicked])}: no depth"
    frame = drop_rows(table, frame, unpicked, "top without a depth", why, note=True)
    frame = drop_rows(table, frame, frame["top"] == "", "top without a name", "the top has no name")
    report_unread(table, named_by="top")
    return Rows(table, frame, unit)
