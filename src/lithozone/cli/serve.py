"""The ``serve`` command."""

from typing import Annotated

import typer

import lithozone as lz

from .console import say, show_findings, working
from .options import Curves, FieldFolder, Model, Seed, SettingsOption, refuse_with_model, typed_settings

app = typer.Typer()


@app.command()
def serve(
    folder: FieldFolder,
    port: Annotated[
        int | None, typer.Option(help="Port to listen on; 8750 or any free one.", min=0, max=65535, metavar="N")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    model: Model = None,
    seed: Seed = None,
    curve: Curves = None,
    pairs: SettingsOption = None,
) -> None:
    """Review and correct picks in the browser."""
    settings = typed_settings(pairs, seed, curve)
    refuse_with_model(model, None, settings)
    trained = lz.tops.load_model(model) if model else None
    with working():
        field = lz.read_field(folder)
    show_findings((finding for finding in field.findings if finding.severity != "note"), examples=1)
    picker = trained or lz.tops.make_picker(field, None, settings)

    def on_ready(address: str) -> None:
        say(f"The workbench is at {address} (Ctrl-C stops it)")

    lz.workbench.serve(field, picker, port, not no_browser, on_ready, on_notice=say)
