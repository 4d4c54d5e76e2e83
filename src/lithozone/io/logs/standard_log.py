"""From a log as its file gives it to a well in our terms: metres, rising depths, catalogue names and units."""

import re

import numpy as np

from lithozone.io import limits
from lithozone.io.names import distinct, listed
from lithozone.io.tables.cells import NULLS
from lithozone.model import METRES, Array, DiscreteCurve, Well
from lithozone.model.curves import CATALOGUE, catalogue_name
from lithozone.model.dead_tool import is_dead

from .curve_names import name_curves
from .log import Channel, Log

_CLASSES = re.compile(r"(?i).*(facies|lith|zone|rock_?type|flag).*|lfc|fac|litho?|formation|strat\w*")
_HIGH_NULLS = (999.0, 999.25, 999.99, 9999.0, 9999.25, 9999.99, 99999.0)


def metric_step(log: Log) -> bool:
    """Say whether a log's step is one that only metres give: 0.1524 is half a foot."""
    step = abs(np.nanmedian(np.diff(log.depth))) if np.isfinite(log.depth).sum() > 2 else 0
    return any(abs(step / usual - 1) < 0.004 for usual in (0.0254, 0.0508, 0.0762, 0.1524, 0.3048))


def standardise(log: Log) -> Well:
    """Return the log as a well with no name or head. A log with no depth unit is left in the file's own."""
    rows = _ordered_rows(log)
    md = log.depth[rows] * METRES[log.unit or "m"]
    continuous: list[Channel] = []
    discrete: list[Channel] = []
    empty = []
    nulls: dict[float, list[str]] = {}
    for channel in log.channels:
        values = channel.values[rows]
        for null in _blank_nulls(channel.mnemonic, values):
            nulls.setdefault(null, []).append(channel.mnemonic)
        kept = Channel(
            channel.mnemonic or "UNNAMED", channel.unit, values, channel.names, description=channel.description
        )
        if np.isnan(values).all():
            empty.append(kept.mnemonic)
        else:
            (discrete if _is_discrete(kept, log.source.settings.use.facies_curve) else continuous).append(kept)
    if empty and not log.shares_file:
        log.source.report("empty curve", f"{listed(empty)}: no values, so left out", "note")
    if nulls:
        found = " and ".join(f"{null:g} in {listed(curves)}" for null, curves in nulls.items())
        log.source.report("undeclared null", f"{found}: not the file's stated null, but taken as missing", "note")

    taken = {name.casefold() for name in (*CATALOGUE, "well", "md", "unit")}
    curves, units = name_curves(log, continuous, taken)
    if dead := [name for name, values in curves.items() if is_dead(md, values, name)]:
        log.source.report("flat curve", f"{listed(dead)}: one value throughout, so not learned from by default")
    classes = {distinct(c.mnemonic, taken): DiscreteCurve(md, c.values, c.names or {}) for c in discrete}
    return Well("", md, curves, classes, units, log.unit or "m")


def _ordered_rows(log: Log) -> Array | slice:
    """Return the rows in order of depth, without those that have none or repeat one."""
    depth, source = log.depth, log.source

    def line(row: int | np.integer) -> int | None:
        return None if log.lines is None else log.lines[row]

    steps = depth[1:] - depth[:-1]
    if steps.size and depth[0] >= 0 and depth[-1] < np.minimum(limits.DEEPEST, limits.SAMPLES * steps.min()):
        return slice(None)  # as in nearly every log: the depths rise at each step, and are within the limits

    missing = np.isnan(depth) | (np.isin(depth, NULLS) if not depth.min(initial=0) > -999 else False)
    metres = np.where(missing, 0, depth) * METRES[log.unit or "ft"]
    stray = (metres < limits.SHALLOWEST) | (metres > limits.DEEPEST)
    if stray.any():
        span = f"{limits.SHALLOWEST:,.0f} to {limits.DEEPEST:,.0f} m"
        raise source.refusal(f"depth {depth[stray.argmax()]:g} is outside {span}; correct it", line(stray.argmax()))
    rows: Array | slice = slice(None)
    if missing.any() or not (depth[1:] > depth[:-1]).all() or depth[-1] <= 0:
        rows = np.flatnonzero(~missing)
        if not rows.size:
            raise source.refusal("none of its rows has a depth")
        if missing.any():
            source.report("row without a depth", f"{missing.sum()} rows were left out", line=line(missing.argmax()))
        steps = np.diff(depth[rows])
        if len(rows) > 1 and not steps.any():
            raise source.refusal(f"every row is at depth {depth[rows[0]]:g}, so it is not a log against depth")
        if (depth[rows] <= 0).all() and len(rows) > 1:
            raise source.refusal("its depths are negative, as elevations are; export it against measured depth")
        if (steps > 0).any() and (steps < 0).any():
            turn = rows[1 + (np.sign(steps) == -np.sign(np.median(steps) or 1)).argmax()]
            source.report(
                "depths out of order", f"depth turns back at {depth[turn]:g}; rows were sorted", line=line(turn)
            )
        first = rows[np.unique(depth[rows], return_index=True)[1]]
        if len(first) < len(rows):
            again = np.setdiff1d(rows, first)
            message = f"{len(again)} rows repeat a depth, as {depth[again[0]]:g} here; the first of each was kept"
            source.report("repeated depth", message, line=line(again[0]))
        rows = first
    ordered = depth[rows]
    if len(ordered) > 1:
        steps = np.diff(ordered)
        span = ordered[-1] - ordered[0]
        if span > limits.SAMPLES * steps.min() and span > limits.SAMPLES * np.median(steps):
            problem = f"{ordered[0]:g} to {ordered[-1]:g} at a step of {np.median(steps):g}"
            raise source.refusal(f"{problem} is past the limit of {limits.SAMPLES:,} samples; resample it")
    return rows


def _blank_nulls(mnemonic: str, values: Array) -> list[float]:
    """Blank the values that other programs use as nulls, in place, and return which they were."""
    large = np.abs(values) >= 999
    if not large.any():
        return []
    name = catalogue_name(mnemonic)
    # 999 and 9999 are real readings of some curves, and of most that we do not know.
    impossible = [
        null for null in _HIGH_NULLS if name and CATALOGUE[name].unit not in ("ohm·m", "mD", "m/s", "m/s·g/cm³")
    ]
    with np.errstate(over="ignore"):
        rounded = values.round(2)
    null = np.isin(rounded, [*NULLS, *impossible]) | (np.abs(values) > 1e29)
    if name is None and len(values) > 1:  # an elevation passes through -999 smoothly, where a null is a jump
        smooth = (np.abs(np.diff(values)) < 5) & ~(null[1:] & null[:-1])
        null &= ~(np.append(smooth, smooth[-1]) & np.append(smooth[0], smooth))
    found = np.unique(rounded[null]).tolist()
    values[null] = np.nan
    return found[:5]


def _is_discrete(channel: Channel, facies_curve: str | None) -> bool:
    named = _CLASSES.fullmatch(channel.mnemonic) or channel.mnemonic.casefold() == (facies_curve or "").casefold()
    if channel.names is None and channel.unit != "_" and not named:
        return False
    logged = channel.values[np.isfinite(channel.values)]
    return not channel.mnemonic.startswith("p_") and bool((logged == logged.round()).all())
