"""The ``volume`` command."""

import typer

app = typer.Typer()
