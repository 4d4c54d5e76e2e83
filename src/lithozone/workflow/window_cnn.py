"""The window CNN's tables and pages: its evaluation, and the windows behind its picks."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lithozone import io
from lithozone.io.export.atomic import staging
from lithozone.model import METRES, Field
from lithozone.report.page import Section, write_page
from lithozone.report.window_cnn import naming_section, scan_section, thickness_table
from lithozone.tops.picks import Pick, pick_table, wells_to_pick
from lithozone.tops.window_cnn import WindowCNN, evaluate_naming

WELLS_DRAWN = 3


def window_cnn_sections(field: Field, picker: WindowCNN, out: str | Path) -> list[Section]:
    """Evaluate a fitted picker, write the tables into the folder ``out``, and return the report's sections.

    The sections end with a held-out well scanned blind, where the picker kept one.
    """
    evaluation = evaluate_naming(picker)
    unit, zones = field.tops_unit, picker.zones_
    tables = {
        "zones": zones.assign(thickness=(zones["thickness"] / METRES[unit]).round(3), unit=unit),
        "report": evaluation.report,
        "confusion-training": evaluation.training.reset_index(),
        f"confusion-{evaluation.held_out}": evaluation.testing.reset_index(),
        "importance": evaluation.importance,
        "history": picker.history_,
        "thickness": thickness_table(field, picker),
    }
    sections = [naming_section(field, picker, evaluation)]
    held = zones.loc[zones["role"] == evaluation.held_out, "well"].value_counts().index
    if evaluation.by_well and held[0] in field.wells:
        zonation = picker.scan_blind(field, held[0])
        if len(zonation.windows):
            sections.append(scan_section(field, picker, zonation, blind=True))
    for name, table in tables.items():
        io.write_table(table, Path(out) / f"window-cnn-{name}.csv", field.files)
    return sections


def explain_window_cnn(field: Field, picker: WindowCNN, folder: str | Path) -> Path:
    """Write a fitted picker's evaluation as tables, figures and a page, and return the page's path."""
    with staging(folder, field.files) as scratch:
        write_page(scratch / "window-cnn.html", "Window CNN", window_cnn_sections(field, picker, scratch), field)
    return Path(folder) / "window-cnn.html"


def pick_with_windows(
    field: Field, picker: WindowCNN, folder: str | Path, wells: Iterable[str] | None = None
) -> pd.DataFrame:
    """Return what ``picker.predict`` returns, and write what lies behind it into ``folder``.

    That is ``windows/<well>.csv`` and ``intervals.csv`` for every well, and ``windows.html`` with the
    figures of the first three.
    """
    chosen = wells_to_pick(field, picker.order_, wells)
    stems = io.safe_names([well.name for well in chosen])
    picks: list[Pick] = []
    intervals: list[pd.DataFrame] = []
    sections: list[Section] = []
    with staging(folder, field.files) as scratch:  # no table appears until every well is done
        for zonation in picker.scan(field, list(stems)):
            picks += zonation.picks
            if zonation.windows.empty:
                continue
            io.write_table(zonation.windows, scratch / "windows" / f"{stems[zonation.well]}.csv")
            intervals.append(zonation.intervals)
            if len(sections) < WELLS_DRAWN:
                sections.append(scan_section(field, picker, zonation))
        if intervals:
            if len(intervals) > len(sections):
                sections[-1].note(
                    f"{len(sections)} of {len(intervals)} wells are drawn; pick any other by name to see it."
                )
            write_page(scratch / "windows.html", "Sliding windows", sections, field)
            io.write_table(pd.concat(intervals), scratch / "intervals.csv")
    return pick_table(field, picker.order_, chosen, picks)
