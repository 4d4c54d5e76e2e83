"""The ``facies`` command."""

import typer

app = typer.Typer()
