"""The ``logs`` command."""

import typer

app = typer.Typer()
