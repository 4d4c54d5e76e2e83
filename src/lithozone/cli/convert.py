"""The ``convert`` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import lithozone as lz

from .console import say, show_findings
from .options import Format

app = typer.Typer()

_KINDS = "logs, tops, wells, survey, facies or checkshots; by default what its headings suggest."


@app.command()
def convert(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A log or a table, in any format we read.", show_default=False)
    ],
    out: Annotated[Path, Option("--out", help="File to write; its extension chooses the format.", metavar="FILE")],
    kind: Annotated[str | None, Option("--kind", help=_KINDS, metavar="KIND")] = None,
    format: Format = None,
    unit: Annotated[
        str | None, Option("--unit", help="The file's depth unit, whatever it says.", metavar="m|ft")
    ] = None,
    decimal: Annotated[str | None, Option("--decimal", help="Its decimal mark, if in doubt.", metavar=".|,")] = None,
) -> None:
    """Write one file as we read it."""
    lz.io.check_target(out, [file])
    converted = lz.io.read_file(file, kind, unit, decimal)
    show_findings(converted.findings, examples=10)
    written = converted.write(out, format)
    say(f"Read {file.name} as {converted.kind}, and wrote {written:,} rows to {out}.")
