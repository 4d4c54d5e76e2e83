"""Reading facies: by interval, by sample, or from a curve of classes."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.logs.files import predicted_columns, rows_by_well
from lithozone.io.measures import number
from lithozone.io.names import listed
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import NULLS
from lithozone.io.tables.files import read_tables
from lithozone.io.tables.rows import Rows, Spans, drop_rows, in_logs, past_limits, settle_unit, share, start_frame
from lithozone.io.tables.table import Table
from lithozone.io.tops.table import one_or_each
from lithozone.model import Array, Finding, Well, runs

_TOPS = (*h.TOP_DEPTH, "top", *h.MD)
_LABELS = (*h.FACIES, "lithd", "class", "label", "code")


def is_intervals(keys: set[str]) -> bool:
    return h.has(keys, _TOPS, h.BASE, _LABELS)


def read_facies(source: Source) -> list[Rows]:
    """Return the beds in a file: ``top``, ``base``, ``facies``, ``source``, ``core_run`` and ``origin``."""
    tables = read_tables(source, lambda keys: h.has(keys, _TOPS, _LABELS))
    if not tables:
        raise source.refusal("no row of headings has a depth and a facies; head the columns well, top, base and facies")
    return [facies_rows(table) for table in one_or_each(tables)]


def facies_rows(table: Table) -> Rows:
    top, base, label = table.find(_TOPS), table.find(h.BASE), table.find(_LABELS)
    if top is None or label is None:
        raise table.source.refusal("no column holds depths, or none holds facies; head them top, base and facies")
    thickness = table.find(("thickness", "thick")) if base is None else None
    if base is None and thickness is None and table.headings[top].key not in h.MD:
        table.source.report("no bases", "no column is headed base, so each facies was taken to hold down to the next")
    written = table.text(label)
    named = {text: "" if number(text) in NULLS else re.sub(r"^(-?\d+)\.0*$", r"\1", text) for text in set(written)}
    if not any(named.values()):
        raise table.source.refusal(f"its column {table.headings[label].text} is empty; fill it in")
    sources = table.text(table.find(("source", "datasource")))
    frame = start_frame(
        table,
        top=table.numbers(top),
        base=table.numbers(base),
        facies=np.array([named[text] for text in written], dtype=object),
        source=np.array([next((kind for kind in ("core", "log") if kind in text.casefold()), "") for text in sources]),
        core_run=table.text(table.find(("corerun", "coreno", "corenumber", "core", "run"))),
        origin=np.full(len(table), "predicted" if table.headings[label].text in predicted_columns(table) else "person"),
    )
    if thickness is not None:
        frame["base"] = frame["top"] + table.numbers(thickness)
    unit = table.depth_unit(top, base)
    by_sample = base is None and thickness is None
    depths = frame[["top"] if by_sample else ["top", "base"]]
    unusable = depths.isna().any(axis=1) | past_limits(depths.abs().max(axis=1), unit)
    frame = drop_rows(
        table, frame, unusable, "bed without a depth", f"a depth is missing or past {limits.DEEPEST:,.0f} m"
    )
    if by_sample and len(frame):
        frame = _from_samples(frame)
    frame = frame[frame["facies"] != ""]
    frame = drop_rows(table, frame, frame["base"] < frame["top"], "bed upside down", "the base is above the top")
    return Rows(table, drop_rows(table, frame, frame["base"] == frame["top"], "empty bed", "no thickness", True), unit)


def _from_samples(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.sort_values("top", kind="stable").drop_duplicates(["well", "source", "top"])
    md, labels = frame["top"].to_numpy(), pd.factorize(frame["facies"] + "\n" + frame["core_run"])[0]
    firsts, bases = [], []
    for rows in rows_by_well((frame["well"] + "\n" + frame["source"]).to_numpy()).values():
        first, base = sample_beds(md[rows], labels[rows])
        firsts.append(rows[first])
        bases.append(base)
    return frame.iloc[np.concatenate(firsts)].assign(base=np.concatenate(bases))


def sample_beds(md: Array, labels: Array) -> tuple[Array, Array]:
    """Return the first sample and the base of each bed. A label holds down to the next sample, but not across a gap.

    A log with one row per change has no gaps, and its last row is given the least of its steps.
    """
    steps = np.diff(md)
    step = np.median(steps) if steps.size else 0.1
    sampled = steps.size > 0 and (np.abs(steps - step) < 0.1 * step).mean() > 0.5 and (labels[1:] == labels[:-1]).any()
    gaps = (steps > 2.5 * step) & sampled
    first, after = runs(np.append(0, np.cumsum(gaps | (labels[1:] != labels[:-1]))))
    bases = np.append(np.where(gaps, md[:-1] + step, md[1:]), md[-1] + (step if sampled else steps.min(initial=step)))
    return first, bases[after - 1]


def measured_beds(rows: Rows, spans: Spans, log_units: Collection[str]) -> pd.DataFrame:
    """Return the beds that a person described, in metres, settling ``rows.unit`` on the way."""
    frame = rows.frame
    why = "these facies were predicted by lithozone, and are never taken for labels"
    frame = drop_rows(rows.table, frame, frame["origin"] == "predicted", "our own prediction", why)
    middle = (frame["top"] + frame["base"]).to_numpy() / 2
    rows.unit = rows.unit or settle_unit(
        rows.table, log_units, lambda unit: share(in_logs(frame["well"], middle * unit.metres, spans))
    )
    return frame.assign(top=frame["top"] * rows.unit.metres, base=frame["base"] * rows.unit.metres)


def facies_curve(wells: Collection[Well], wanted: str | None) -> str | None:
    """Return the name, in lower case, of the curve that holds facies: the one wanted, or the likeliest."""
    names = {name.casefold() for well in wells for name in well.discrete}
    if wanted:
        return wanted.casefold() if wanted.casefold() in names else None
    rank = {name: h.FACIES.index(key) for name in names if (key := h.heading(name).key) in h.FACIES}
    rank |= {name: len(h.FACIES) for name in names - set(rank) if "facies" in name and "conf" not in name}
    return min(sorted(rank), key=rank.__getitem__, default=None)


def curve_beds(wells: Collection[Well], name: str) -> pd.DataFrame:
    """Return the beds in metres that a curve of classes gives, in every well that has it."""
    beds = []
    for well in wells:
        for curve in (curve for own, curve in well.discrete.items() if own.casefold() == name):
            first, bases = sample_beds(curve.md, np.nan_to_num(curve.codes, nan=-np.inf))
            beds += [
                (well.name, top, base, curve.names.get(int(code), str(int(code))), "log", "")
                for top, base, code in zip(curve.md[first], bases, curve.codes[first], strict=True)
                if np.isfinite(code)
            ]
    return pd.DataFrame(beds, columns=["well", "top", "base", "facies", "source", "core_run"])


def overlaps(beds: pd.DataFrame) -> list[Finding]:
    ordered = beds.sort_values("top", kind="stable")
    above = ordered.groupby(["well", "source", "core_run"], sort=False)["base"].shift()
    wells = ordered["well"][ordered["top"] < above - 0.011]
    if wells.empty:
        return []
    return [Finding("overlapping facies", f"{len(wells)} beds start inside the bed above, in {listed(wells)}")]
