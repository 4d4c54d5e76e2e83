"""The ``check`` command."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import typer

import lithozone as lz
from lithozone.model import counted

from .console import show_findings, working
from .options import FieldFolder, Scheduler

app = typer.Typer()

_LISTED = 40  # rows of a table, unless --all is given


@app.command()
def check(
    folder: FieldFolder,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="List every well, curve and finding.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Show what was read from a field, and every finding."""
    with working(scheduler):
        field = lz.read_field(folder)
    summary = lz.io.summarise(field)
    if as_json:
        typer.echo(json.dumps(summary, indent=1))
        return

    wells, unit = summary["wells"], summary["unit"]
    having = {
        "a log": "samples",
        "tops": "tops",
        "facies": "facies_beds",
        "a survey": "survey",
        "checkshots": "checkshots",
    }
    counts = {what: sum(bool(well[key]) for well in wells) for what, key in having.items()}
    counts |= {
        what: sum(well[key] is not None for well in wells)
        for what, key in (("a position", "easting"), ("a datum", "kb"))
    }
    on_map = f", positions in {field.crs}" if field.crs and len(field.crs) < 40 else ""  # and not a page of WKT
    title = f"{field.name} (synthetic)" if field.synthetic else field.name
    typer.echo(f"{title}: {counted(len(wells), 'well')}, depths in {unit}{on_map}")
    typer.echo("  " + ", ".join(f"{count:,} with {what}" for what, count in counts.items() if count))

    most = None if everything else _LISTED
    if everything or len(wells) <= _LISTED:
        rows = [
            (
                well["name"],
                well["log_top"],
                well["log_base"],
                well["kb"],
                well["tops"],
                len(well["curves"]),
                "; ".join(well["doubts"]),
            )
            for well in wells
        ]
        _table(("Well", "Log top", "Log base", "Datum", "Tops", "Curves", "Doubts"), rows, most)
    curves = [
        (curve["name"], curve["unit"], curve["wells"], f"{curve['coverage']:4.0%}") for curve in summary["curves"]
    ]
    _table(("Curve", "Unit", "Wells", "Coverage"), curves, most)
    _table(
        ("Top, in order", "Wells", "Absent", "Shallowest", "Deepest"),
        [tuple(top.values()) for top in summary["tops"]],
        most,
    )
    _table(("Facies", "Wells", "Thickness"), [tuple(facies.values()) for facies in summary["facies"]], most)
    _show_columns(summary["columns"], most)

    typer.echo(f"\nFindings: {len(field.findings):,}" if field.findings else "\nNo findings.")
    show_findings(field.findings, examples=len(field.findings) if everything else 3, err=False)


def _show_columns(layouts: Sequence[dict[str, Any]], most: int | None) -> None:
    """Print which column of each table was taken for what."""
    if layouts:
        typer.echo("\nColumns, as heading -> meaning; [columns] in lithozone.toml overrides them")
    for layout in layouts[:most]:
        first, *others = layout["files"]
        files = f"{first} and {len(others):,} more" if others else first
        read = [heading if heading == role else f"{heading} -> {role}" for heading, role in layout["read"].items()]
        typer.echo(f"  {files}: {', '.join(read)}")
        if layout["not_read"]:
            typer.echo(f"    not read: {', '.join(layout['not_read'])}")
    if most is not None and len(layouts) > most:
        typer.echo(f"  and {len(layouts) - most:,} more; --all lists them")


def _table(headings: Sequence[str], rows: Sequence[Sequence[Any]], most: int | None) -> None:
    """Print rows in columns, text to the left and numbers to the right."""
    if not rows:
        return
    shown = [
        ["" if cell is None else f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in rows[:most]
    ]
    widths = [max(map(len, column)) for column in zip(headings, *shown, strict=True)]
    aligns = ["<" if isinstance(cell, str) else ">" for cell in rows[0]]
    typer.echo()
    for row in (headings, *shown):
        typer.echo(
            "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(row, aligns, widths, strict=True)).rstrip()
        )
    if len(rows) > len(shown):
        typer.echo(f"and {len(rows) - len(shown):,} more; --all lists them")
