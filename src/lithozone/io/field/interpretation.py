"""A field's tops and facies, from its tables and from what its logs hold."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from lithozone.io.facies.table import (
    curve_beds,
    facies_curve,
    facies_rows,
    measured_beds,
    overlaps,
    users_codes,
)
from lithozone.io.names import label_key
from lithozone.io.settings import FILE_NAME
from lithozone.io.tables.rows import Rows
from lithozone.io.tables.table import Table
from lithozone.io.tops.choice import choose_tops, respelt
from lithozone.io.tops.depths import measured_tops
from lithozone.io.tops.positions import place_by_picks
from lithozone.io.tops.table import long_tops
from lithozone.io.wells.maps import FieldMap
from lithozone.model import Finding, InputError, Well, facies_table, tops_table

from .logged_field import LoggedField
from .logs import leaving_out


def _within_logs(logged: LoggedField, part: str, read: Callable[[Table], Rows], covered: set[str]) -> list[Rows]:
    """Return the tops or lithology sections in the logs of wells that the field's own table does not cover."""
    found = []
    for well, logs in logged.logs.items():
        for table in (table for log in logs for table in log.tables.get(part, []) if well not in covered):
            with leaving_out(table.source):
                rows = read(table)
                found.append(replace(rows, frame=rows.frame.assign(well=well)))
                table.source.report(f"{part} from a log", f"its section of {part} was read", "note")
    return found


def _joined(tables: list[pd.DataFrame], extras: list[pd.DataFrame], column: str) -> pd.DataFrame:
    """Add what the logs hold to the tables, keeping to the tables' names: a log may follow another scheme."""
    names = {label_key(name) for table in tables for name in table[column].unique()}
    kept = [extra[extra[column].map(label_key).isin(names)] if tables else extra for extra in extras]
    return pd.concat([*tables, *kept], ignore_index=True)


def field_tops(logged: LoggedField, wells: dict[str, Well], tables: list[Rows], chart: FieldMap) -> pd.DataFrame:
    """Return ``Field.tops``, and complete ``wells`` from the picks' own positions."""
    extras = _within_logs(logged, "tops", long_tops, {well for rows in tables for well in rows.frame["well"].unique()})
    own, more = (
        [measured_tops(rows, wells, logged.spans, logged.log_units) for rows in part] for part in (tables, extras)
    )
    if not any(map(len, (*own, *more))):
        return tops_table()
    chosen = choose_tops(_joined(own, more, "top"), logged.folder.settings, logged.folder.findings)
    xy = ["easting", "northing"]
    for name in chart.reprojections.keys() & set(chosen["well"][chosen["easting"].notna()]):
        rows, head = chosen["well"] == name, (wells[name].easting, wells[name].northing)
        chosen.loc[rows, xy] = chart.beside_head(name, chosen.loc[rows, xy].to_numpy(), head)
    return tops_table(place_by_picks(chosen, wells, logged.folder.findings))


def field_facies(
    logged: LoggedField, wells: dict[str, Well], tables: list[Rows]
) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return ``Field.facies`` and ``Field.facies_codes``."""
    findings, wanted = logged.folder.findings, logged.folder.settings.use.facies_curve
    own = [measured_beds(rows, logged.spans, logged.log_units) for rows in tables]
    covered = {well for beds in own for well in beds["well"].unique()}
    more = [
        measured_beds(rows, logged.spans, logged.log_units)
        for rows in _within_logs(logged, "facies", facies_rows, covered)
    ]
    covered.update(well for beds in more for well in beds["well"].unique())
    curve = facies_curve(wells.values(), wanted) if wanted or not own else None
    if curve:
        beds = curve_beds([well for name, well in wells.items() if name not in covered], curve)
        channels = [channel for logs in logged.logs.values() for log in logs for channel in log.channels]
        in_words = any(channel.from_text for channel in channels if channel.mnemonic.casefold() == curve)
        own.append(beds.assign(code=float("nan")) if in_words else beds)  # words are numbered by us, not by the user
        findings.append(Finding("facies from a curve", f"facies were read from {curve.upper()}", "note"))
    elif wanted and not any(log.skimmed for logs in logged.logs.values() for log in logs):
        raise InputError(
            f"{FILE_NAME} names {wanted} as the facies curve, but no log has whole numbers or text under it"
        )
    if not own and not more:
        return facies_table(), {}
    beds = _joined(own, more, "facies")
    beds = beds.assign(facies=respelt(beds["facies"], "facies", findings))
    table = facies_table(beds).drop_duplicates(ignore_index=True)
    findings += overlaps(table)
    return table, users_codes(beds, findings)
