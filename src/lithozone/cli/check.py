"""The ``check`` command."""

import typer

app = typer.Typer()
