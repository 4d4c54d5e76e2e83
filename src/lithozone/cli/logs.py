"""The ``logs`` command."""

from typing import Annotated

import typer

import lithozone as lz
from lithozone.model import counted

from . import options as use
from .console import open_field, say, show_table, working

app = typer.Typer()


@app.command()
def fill(
    folder: use.FieldFolder,
    target: Annotated[
        list[str] | None,
        typer.Option(help="The curve to fill; by default each usual log with gaps. Repeatable.", metavar="NAME"),
    ] = None,
    out: use.OutFile = None,
    file_format: use.Format = None,
    well: use.Wells = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Predict missing curves and gaps from the other curves, into new curves with an 80% range."""
    with working(scheduler):
        field = open_field(folder)
        path = use.output_path(field, out, f"filled{lz.io.LOG_FORMATS.get(file_format or '', '.csv')}")
        lz.io.logs_format(path, file_format)
        scores = path.with_name(f"{path.stem}-errors.csv")
        for output in [scores] if file_format == "las" else [scores, path]:
            lz.io.check_target(output, field.files)
        filled = lz.logs.fill(field, target, lz.io.match_wells(field, well), use.typed_settings(settings, seed, curve))
        written = filled.write(path, file_format, field.files, field.wells)
        lz.io.write_table(filled.scores, scores, field.files)
    show_table(filled.scores)
    say(
        f"Filled {filled.scores['filled'].sum():,} samples in {counted(filled.logs['well'].nunique(), 'well')}; "
        "the errors above are on held-out samples. "
        f"Wrote {written[0] if len(written) == 1 else written[0].parent} and {scores.name}"
    )
