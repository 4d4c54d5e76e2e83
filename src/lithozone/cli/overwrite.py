"""The ``--overwrite`` option, which every command that has ``--out`` is given."""

from typing import Annotated, Any

import typer

_HELP = "Replace files that lithozone did not write, or that were edited since."
_OPTIONS = {"write it inside `with lithozone.io.overwriting():`": "add --overwrite", "the keyword `unit`": "--unit"}


def offer_overwrite(command: Any) -> None:
    """Add the option to a built command, or to each of a group's commands that writes."""
    for member in getattr(command, "commands", {}).values():
        offer_overwrite(member)
    if any("--out" in parameter.opts for parameter in command.params):
        holder = typer.Typer(add_completion=False)
        holder.command()(_declaration)
        command.params += typer.main.get_command(holder).params


def in_command_words(error: Exception) -> str:
    """Return an error's message, with the option in place of the Python that does the same."""
    message = str(error)
    for python, option in _OPTIONS.items():
        message = message.replace(python, option)
    return message


def _allow(context: typer.Context, wanted: bool) -> None:
    if wanted:
        from lithozone.io.export.ownership import overwriting

        context.find_root().with_resource(overwriting())


def _declaration(
    overwrite: Annotated[bool, typer.Option("--overwrite", help=_HELP, callback=_allow, expose_value=False)] = False,
) -> None:
    """Lends its option to the commands."""
