"""What a table of tops, facies or well heads says, and how its depth unit is settled when it states none."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.measures import Length
from lithozone.model import Array

from .headings import Heading
from .table import Table
from .well_names import wells_filled_down

#: The top and base of each well's log, in metres.
Spans = Mapping[str, tuple[float, float]]


@dataclass(eq=False)
class Rows:
    """A table under our column names, with ``well``, ``uwi`` and ``line``. Depths are still in the table's unit."""

    table: Table
    frame: pd.DataFrame
    unit: Length | None


def start_frame(table: Table, well_column: int | None = None, **columns: Array) -> pd.DataFrame:
    wells, ids = wells_filled_down(table, well_column)
    wells[wells == ""] = table.well
    return pd.DataFrame({"well": wells, "uwi": ids, **columns, "line": table.lines})


def drop_rows(
    table: Table, frame: pd.DataFrame, dropped: pd.Series, kind: str, why: str, note: bool = False
) -> pd.DataFrame:
    """Return the frame without the marked rows, which are reported."""
    if not dropped.any():
        return frame
    lines = frame["line"][dropped]
    count = "this row was" if len(lines) == 1 else f"this row and {len(lines) - 1} more were"
    table.source.report(kind, f"{why}; {count} left out", "note" if note else "warning", lines.iloc[0])
    return frame[~dropped]


def in_degrees(heading: Heading, x: Array, y: Array) -> bool:
    """Say whether columns headed X and Y, with no unit, hold longitude and latitude."""
    xy = np.array([x, y])[:, np.isfinite(x + y) & (x != 0)]
    plain = heading.key in ("x", "surfacex") and not heading.unit
    return bool(plain and xy.size and (np.abs(xy).max(axis=1) <= (180, 90)).all() and (xy.round(2) != xy).any())


def past_limits(depths: pd.Series, unit: Length | None) -> pd.Series:
    return (depths * (unit or Length("ft")).metres).abs() > limits.DEEPEST


def in_logs(wells: pd.Series, md: Array, spans: Spans) -> Array:
    """Return 1 for each depth in metres that is inside its well's log, 0 outside it, and NaN where there is none."""
    places, names = pd.factorize(wells)
    top, base = np.array([spans.get(name, (np.nan, np.nan)) for name in names]).reshape(-1, 2)[places].T
    return np.where(np.isnan(top + md), np.nan, (md >= top - 0.01) & (md <= base + 0.01))


def share(inside: Array) -> float:
    return float(np.nanmean(inside)) if np.isfinite(inside).any() else 0.0


def settle_unit(table: Table, log_units: Collection[str], fit: Callable[[Length], float]) -> Length:
    """Choose the unit of a table that states none. ``fit`` gives the share of it that agrees with the logs."""
    readings = {Length("m"): fit(Length("m")), Length("ft"): fit(Length("ft"))}
    best, other = sorted(readings, key=readings.__getitem__, reverse=True)
    only_one = readings[best] >= 0.5 and readings[other] < 0.6 * readings[best]
    source = table.source
    if len(log_units) == 1:
        if best.unit in log_units or readings[best] < 0.8 or readings[other] > 0.1:
            source.report(
                "depth unit assumed", f"it states no depth unit; read in {min(log_units)}, as the logs are", "note"
            )
            return best if best.unit in log_units else other
    elif not only_one:
        problem = "it states no depth unit, and the logs do not settle whether it is in metres or feet"
        raise source.refusal(f"{problem}; add the unit to a heading, as in MD (ft), or {source.unit_remedy}")
    source.report("depth unit inferred", f"it states no depth unit; read in {best.unit}, since only that fits the logs")
    return best
