"""The ``demo`` command."""

from pathlib import Path
from typing import Annotated

import typer

import lithozone as lz

from . import run
from .console import say, working

app = typer.Typer()


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)],
    seed: Annotated[int, typer.Option("--seed", help="Another seed gives another field.", min=0, metavar="N")] = 0,
) -> None:
    """Write a synthetic field, then run everything on it."""
    with working():
        synthetic = lz.demo.tidal_field(seed)
        lz.demo.write_field(synthetic, folder)
    say(f"Wrote a synthetic field to {folder}. Its uninterpreted wells are {', '.join(synthetic.blind)}.")
    run.run_field(folder)
