"""Giving every pick a measured depth in metres, which settles the table's unit and the sign of its subsea depths."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.measures import Length
from lithozone.io.names import listed
from lithozone.io.tables.headings import Heading
from lithozone.io.tables.rows import Rows, Spans, drop_rows, in_logs, settle_unit, share
from lithozone.io.tables.table import Table
from lithozone.model import Array, Well

#: Headings that some use for depth below sea level, and others for height above it.
_EITHER_SIGN = ("ss", "subsea", "topss", "subseatop", "subseadepth")


def depths_along(well: Well, vertical: Array, subsea: bool) -> Array:
    """Return the measured depth at which the hole first reaches each TVDSS, or each depth below its datum."""
    stations = np.empty(0) if well.trajectory is None else well.trajectory.md
    md = np.union1d([0.0, limits.DEEPEST], np.linspace(stations[0], stations[-1], 2000) if len(stations) else [])
    below = well.tvdss(md) if subsea else well.tvd(md) - well.tvd(0.0)
    if np.isnan(below).any():
        return np.full(len(vertical), np.nan)
    deepening = below > np.maximum.accumulate(np.append(-np.inf, below[:-1]))
    return np.interp(vertical, below[deepening], md[deepening], left=np.nan, right=np.nan)


def downward_by_md(rows: Rows) -> bool:
    """Make ``tvdss`` positive downward where picks that also have an ``md`` show its sign; say whether they do."""
    frame = rows.frame
    both = frame.loc[frame["md"].notna() & frame["tvdss"].notna(), ["well", "md", "tvdss"]]
    steps = both.groupby("well", sort=False)[["md", "tvdss"]].diff()
    agreement = np.sign(steps["md"] * steps["tvdss"]).sum()
    if agreement < 0:
        message = "its subsea depths fall as measured depth grows; their sign was reversed"
        rows.table.source.report("sign of TVDSS", message, "note")
        rows.frame = frame.assign(tvdss=-frame["tvdss"])
    return bool(agreement)


def measured_tops(rows: Rows, wells: Mapping[str, Well], spans: Spans, log_units: Collection[str]) -> pd.DataFrame:
    """Return the rows with ``md``, ``tvdss`` and ``tvd`` in metres, settling ``rows.unit`` on the way."""
    sign_is_shown = downward_by_md(rows)
    frame = rows.frame.reset_index(drop=True)
    vertical = frame["md"].isna() & (frame["status"] != "absent")
    by_well = frame[vertical].groupby("well", sort=False)[["tvdss", "tvd"]]
    picks = [(wells[name], group.index, group["tvdss"].to_numpy(), group["tvd"].to_numpy()) for name, group in by_well]
    subsea = _subsea_heading(rows.table)
    signs = (1,) if sign_is_shown or (subsea and subsea.stated) or frame["tvdss"].isna().all() else (1, -1)

    def measured(unit: Length, sign: int) -> Array:
        md = frame["md"].to_numpy() * unit.metres
        for well, places, tvdss, tvd in picks:
            md[places] = depths_along(well, sign * tvdss * unit.metres, subsea=True)
            if np.isfinite(tvd).any():
                md[places] = np.where(np.isnan(md[places]), depths_along(well, tvd * unit.metres, False), md[places])
        return md

    def fit(unit: Length) -> float:
        return max(share(in_logs(frame["well"], measured(unit, sign), spans)) for sign in signs)

    unit = rows.unit = rows.unit or settle_unit(rows.table, log_units, fit)
    readings = {sign: measured(unit, sign) for sign in signs}
    frame = frame.assign(tvdss=frame["tvdss"] * unit.metres, tvd=frame["tvd"] * unit.metres)
    if len(signs) == 1:
        sign = 1
    elif vertical[frame["tvdss"].notna()].all():
        inside = {sign: np.nansum(in_logs(frame["well"], md, spans)[vertical]) for sign, md in readings.items()}
        sign = _sign_by_logs(rows.table, frame[vertical], inside)
    else:
        sign = _sign_by_datum(rows.table, frame, wells, readings[1])
    frame = frame.assign(md=readings[sign], tvdss=sign * frame["tvdss"])
    lost = vertical & frame["md"].isna()
    why = f"{listed(frame['well'][lost])}: a vertical depth that the hole does not reach, or no datum to place it by"
    return drop_rows(rows.table, frame, lost, "top without a measured depth", why)


def _subsea_heading(table: Table) -> Heading | None:
    column = table.taken_for("tvdss", "elevation")
    return None if column is None else table.headings[column]


def _sign_by_logs(table: Table, picks: pd.DataFrame, inside: Mapping[int, float]) -> int:
    """Choose the sign of subsea depths, given how many of the picks each sign puts inside their logs."""
    if inside[-1] > 2 * inside[1]:
        table.source.report("sign of TVDSS", "its vertical depths fit the logs only with their sign reversed; read so")
        return -1
    if inside[1] >= 2 * inside[-1]:
        return 1
    # Both fit, as under a high datum. Tops are nearly always listed from the top down.
    listed_downward = np.sign(picks.groupby("well", sort=False)["tvdss"].diff()).sum()
    heading = _subsea_heading(table)
    either = heading is None or heading.key in _EITHER_SIGN
    if not either and listed_downward >= 0:
        return 1
    sign = -1 if either and listed_downward <= 0 else 1
    upward = (sign < 0) != ("elevation" in table.taken.values())
    meaning = "height above sea level" if upward else "depth below sea level"
    remedy = "to settle it, name the column as tvdss (downward) or elevation (upward) under [columns.tops]"
    table.source.report(
        "sign of TVDSS", f"its vertical depths fit the logs with either sign; read as {meaning}; {remedy}"
    )
    return sign


def _sign_by_datum(table: Table, frame: pd.DataFrame, wells: Mapping[str, Well], md: Array) -> int:
    """Choose the sign of subsea depths that stand beside measured ones, one to a well: it is that of our own."""
    known = frame["md"].notna().to_numpy() & frame["tvdss"].notna().to_numpy()
    sample = list(zip(frame["well"][known], md[known], frame["tvdss"][known], strict=True))[:200]
    agreement = [wells[name].position(depth)[0, 2] * tvdss for name, depth, tvdss in sample]
    # With no datum, a pick deeper than any datum is high must be below sea level.
    agreement += [tvdss for _, depth, tvdss in sample if depth - tvdss > limits.HIGHEST_DATUM]
    if np.nansum(np.sign(agreement)) >= 0:
        return 1
    table.source.report(
        "sign of TVDSS", "its subsea depths fit the wells' datums only with their sign reversed", "note"
    )
    return -1
