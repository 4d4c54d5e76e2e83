"""The ``lithozone`` command."""

import sys
from typing import Annotated

import typer

import lithozone as lz

from . import check, convert, demo, facies, logs, run, serve, tops, volume
from .console import prepare_streams, say
from .overwrite import in_command_words, offer_overwrite

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for single in (demo, check, run, serve, convert):
    app.add_typer(single.app)
app.add_typer(tops.app, name="tops", help="Pick formation tops.", no_args_is_help=True)
app.add_typer(facies.app, name="facies", help="Classify lithofacies from logs.", no_args_is_help=True)
app.add_typer(logs.app, name="logs", help="Fill missing curves and gaps.", no_args_is_help=True)
app.add_typer(volume.app, name="volume", help="Carry facies into seismic inversion cubes.", no_args_is_help=True)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"lithozone {version('lithozone')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Pick formation tops and classify lithofacies from the wells you have interpreted."""


def main(words: list[str] | None = None) -> None:
    """Run a command, turning bad input into a plain message and exit status 1."""
    prepare_streams()
    command = typer.main.get_command(app)
    offer_overwrite(command)
    try:
        command(words, prog_name="lithozone")
    except (lz.InputError, OSError) as error:
        say(f"lithozone: {in_command_words(error)}")
        sys.exit(1)
