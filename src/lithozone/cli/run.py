"""The ``run`` command."""

from collections.abc import Mapping
from pathlib import Path
from shlex import quote
from typing import Annotated, Any

import typer

import lithozone as lz

from . import options as use
from .console import open_field, say, working

app = typer.Typer()


@app.command()
def run(
    folder: use.FieldFolder,
    out: use.OutFolder = None,
    model: use.Model = None,
    method: Annotated[str | None, typer.Option(help="For tops: chain or window-cnn.", metavar="NAME")] = None,
    folds: Annotated[
        int | None, typer.Option(help="Groups of wells to validate tops on; 0 for none.", min=0, metavar="N")
    ] = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Do all that the data allows, and write a report and exports."""
    typed = use.typed_settings(settings, seed, curve)
    use.refuse_with_model(model, method, {key: value for key, value in typed.items() if not key.startswith("facies.")})
    run_field(folder, out, method, typed, model, folds, scheduler)


def run_field(
    folder: Path,
    out: Path | None = None,
    method: str | None = None,
    settings: Mapping[str, Any] | None = None,
    model: Path | None = None,
    folds: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Read a field, run it, and say how that went."""
    with working(scheduler):
        picker = lz.tops.load_model(model) if model else None
        results = lz.run(open_field(folder), out, method, settings, picker, folds)
    for title, words in results.summary.items():
        say(f"{title}: {words}")
    say(f"Wrote {results.report}")
    if results.audit is not None:  # only the default picker audits, and only it serves the workbench
        trained = model or results.report.with_name(lz.workflow.TOPS_MODEL)
        say(f"Review the picks with: lithozone serve {quote(str(folder))} --model {quote(str(trained))}")
