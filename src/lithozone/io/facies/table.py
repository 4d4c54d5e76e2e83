"""Reading facies: by interval, by sample, or from a curve of classes."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from lithozone.io import limits
from lithozone.io.logs.files import predicted_columns
from lithozone.io.measures import number
from lithozone.io.names import label_key, listed
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.io.tables.cells import NULLS
from lithozone.io.tables.files import one_or_each, read_tables
from lithozone.io.tables.rows import Rows, Spans, drop_rows, in_logs, past_limits, settle_unit, share, start_frame
from lithozone.io.tables.table import Table
from lithozone.io.tables.unread import report_unread
from lithozone.io.tables.well_names import rows_by_well
from lithozone.model import Finding, Well, sample_beds

_TOPS = (*h.TOP_DEPTH, "top", *h.MD)
_LABELS = (*h.FACIES, "lithd", "class", "label", "code")
_CODES = ("code", "faciescode", "lithcode", "lithologycode", "faciesid", "faciesno", "faciesnumber", "classcode")
WHOLE_NUMBER = re.compile(r"-?\d{1,9}(\.0*)?")


def is_intervals(keys: set[str]) -> bool:
    return h.has(keys, _TOPS, h.BASE, _LABELS)


def read_facies(source: Source) -> list[Rows]:
    """Return the beds in a file: ``top``, ``base``, ``facies``, ``source``, ``core_run`` and ``origin``."""
    tables = read_tables(source, lambda keys: h.has(keys, _TOPS, _LABELS))
    if not tables:
        raise source.refusal("no row of headings has a depth and a facies; head the columns well, top, base and facies")
    return [facies_rows(table) for table in one_or_each(tables)]


def facies_rows(table: Table) -> Rows:
    top, base = table.take("top", _TOPS), table.take("base", h.BASE)
    label, code = _label_and_code(table)
    if top is None or label is None:
        raise table.source.refusal("no column holds depths, or none holds facies; head them top, base and facies")
    thickness = table.take("thickness", ("thickness", "thick")) if base is None else None
    if base is None and thickness is None and table.headings[top].key not in h.MD:
        table.source.report("no bases", "no column is headed base, so each facies was taken to hold down to the next")
    written = table.text(label)
    named = {text: "" if number(text) in NULLS else re.sub(r"^(-?\d+)\.0*$", r"\1", text) for text in set(written)}
    if not any(named.values()):
        raise table.source.refusal(f"its column {table.headings[label].text} is empty; fill it in")
    sources = table.lowered(table.take("source", ("source", "datasource")))
    kinds = {text: next((kind for kind in ("core", "log") if kind in text), "") for text in set(sources)}
    frame = start_frame(
        table,
        top=table.numbers(top),
        base=table.numbers(base),
        facies=np.array([named[text] for text in written], dtype=object),
        code=table.numbers(code),
        source=np.array([kinds[text] for text in sources], dtype=object),
        core_run=table.text(table.take("core_run", ("corerun", "coreno", "corenumber", "core", "run"))),
        origin=np.full(len(table), "predicted" if table.headings[label].text in predicted_columns(table) else "person"),
    )
    if thickness is not None:
        frame["base"] = frame["top"] + table.numbers(thickness)
    unit = table.depth_unit(top, base)
    table.take("origin", ("origin",))
    report_unread(table)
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


def _label_and_code(table: Table) -> tuple[int | None, int | None]:
    """Return the column of facies, and the column of their whole-number codes if there is one."""
    label, code = table.find(_LABELS), table.find(_CODES)
    if label is None:
        return None, None
    numbered = _holds_codes(table, label)
    if code is not None and not numbered and _holds_codes(table, code):
        return table.use("facies", label), table.use("code", code)
    # Under other headings, names and numbers are one scheme only if they go one to one.
    for other, heading in enumerate(table.headings) if not (numbered and table.headings[label].stated) else ():
        partner = other != label and heading.key in (*_LABELS, "name", "lithname", "lithologyname")
        if partner and _holds_codes(table, other) != numbered and _one_to_one(table, label, other):
            names, codes = (other, label) if numbered else (label, other)
            return table.use("facies", names), table.use("code", codes)
    return table.use("facies", label), None


def _one_to_one(table: Table, first: int, second: int) -> bool:
    written = set(zip(table.text(first), table.text(second), strict=True))
    pairs = {(label_key(one), label_key(other)) for one, other in written} - {("", "")}
    return all(map(all, pairs)) and len(pairs) == len(dict(pairs)) == len({other for _, other in pairs})


def _holds_codes(table: Table, column: int) -> bool:
    return all(WHOLE_NUMBER.fullmatch(text) for text in set(table.text(column)) - {""})


def _from_samples(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.sort_values("top", kind="stable").drop_duplicates(["well", "source", "top"])
    md, labels = frame["top"].to_numpy(), pd.factorize(frame["facies"] + "\n" + frame["core_run"])[0]
    firsts, bases = [], []
    for rows in rows_by_well((frame["well"] + "\n" + frame["source"]).to_numpy()).values():
        first, base = sample_beds(md[rows], labels[rows])
        firsts.append(rows[first])
        bases.append(base)
    return frame.iloc[np.concatenate(firsts)].assign(base=np.concatenate(bases))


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
                (well.name, top, base, curve.names.get(int(code), str(int(code))), code, "log", "")
                for top, base, code in zip(curve.md[first], bases, curve.codes[first], strict=True)
                if np.isfinite(code)
            ]
    return pd.DataFrame(beds, columns=["well", "top", "base", "facies", "code", "source", "core_run"])


def users_codes(beds: pd.DataFrame, findings: list[Finding]) -> dict[str, int]:
    """Return each facies' own code: the one beside its name, or its name where that is a whole number."""
    pairs = beds[["facies", "code"]].drop_duplicates()
    by_name = [float(name) if WHOLE_NUMBER.fullmatch(name) else np.nan for name in pairs["facies"]]
    pairs = pairs.assign(code=np.where(pairs["code"].isna(), by_name, pairs["code"])).dropna().drop_duplicates()
    clashing = pairs.duplicated("facies", keep=False) | pairs.duplicated("code", keep=False)
    if clashing.any():
        message = f"{listed(pairs['facies'][clashing])}: the files give them different codes, so none of those is kept"
        findings.append(Finding("facies codes disagree", message))
    return {name: int(code) for name, code in pairs[~clashing].sort_values("code").to_numpy()}


def overlaps(beds: pd.DataFrame) -> list[Finding]:
    ordered = beds.sort_values("top", kind="stable")
    above = ordered.groupby(["well", "source", "core_run"], sort=False)["base"].shift()
    wells = ordered["well"][ordered["top"] < above - 0.011]
    if wells.empty:
        return []
    return [Finding("overlapping facies", f"{len(wells)} beds start inside the bed above, in {listed(wells)}")]
