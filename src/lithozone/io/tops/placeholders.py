"""Telling a depth such as 0, written for a top that was not picked, from that of a unit that crops out."""

import pandas as pd

_STOCK_DEPTHS = (0, -1, 9999)
_NEVER_AT_SURFACE = 150  # in the table's unit; a top that is deeper in every other well does not crop out in one
_MOST_THICKENING = 3  # times a zone's usual thickness


def placeholders(frame: pd.DataFrame, wide: bool) -> pd.Series:
    """Mark the stock depths that stand for an empty cell. ``wide`` says that the table has a column for each top."""
    depth = frame["md"].fillna(frame["tvdss"]).fillna(frame["tvd"])
    stock = depth.isin(_STOCK_DEPTHS)
    if not stock.any():
        return stock
    real, wells, tops = depth.where(~stock), frame["well"], frame["top"]
    zero = frame["md"] == 0
    grid = real.groupby([wells, tops]).min().unstack()
    contradicted = pd.Series(False, frame.index)
    for top, rows in frame[stock].groupby("top"):
        # How far this top lies below each other one, in the wells that have both.
        below = grid.rsub(grid[top], axis=0).median()
        if below.isna().drop(top).all():
            below = grid[top].median() - grid.median()
        others = grid.loc[rows["well"]].set_axis(rows.index)
        gaps = others.notna().mul(below).where(others.notna())
        misfit = (others.add(below).median(axis=1) - depth[rows.index]).abs()
        too_far = (misfit > _NEVER_AT_SURFACE) & (misfit > _MOST_THICKENING * gaps.abs().min(axis=1))
        contradicted[rows.index] = too_far | (zero[rows.index] & (gaps > 0).any(axis=1))
    shallowest = real.groupby(tops).transform("min")
    if wide:  # a column of nothing but zeros, to the right of real picks
        contradicted |= zero & shallowest.isna() & (real.fillna(0).groupby(wells).cummax() > 0)
    # Once a table is known to write 0 for no pick, its other zeros need less against them.
    if wide or (contradicted & zero).any():
        contradicted |= zero & (shallowest > _NEVER_AT_SURFACE)
    return contradicted
