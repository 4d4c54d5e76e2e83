"""The ``tops`` command."""

import typer

app = typer.Typer()
