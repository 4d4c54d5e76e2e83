"""Arguments and options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import lithozone as lz

if TYPE_CHECKING:
    from lithozone import Field

FieldFolder = Annotated[Path, Argument(metavar="FIELD", help="The field's folder.", show_default=False)]
OutFile = Annotated[Path | None, Option("--out", help="File to write; by default in FIELD/results.", metavar="FILE")]
OutFolder = Annotated[Path | None, Option("--out", help="Folder to write; by default in FIELD/results.", metavar="DIR")]
Format = Annotated[str | None, Option("--format", help="Output format, where the extension does not say it.")]
Model = Annotated[Path | None, Option("--model", help="Use this trained model instead of training.", metavar="FILE")]
Wells = Annotated[list[str] | None, Option("--well", help="Only this well. Repeatable.", metavar="NAME")]
Curves = Annotated[list[str] | None, Option("--curve", help="Learn from this curve. Repeatable.", metavar="NAME")]
Seed = Annotated[int | None, Option("--seed", help="Seed for everything random; 0 by default.", min=0, metavar="N")]
SettingsOption = Annotated[list[str] | None, Option("--set", help="Change a setting. Repeatable.", metavar="KEY=VALUE")]
Scheduler = Annotated[str | None, Option("--scheduler", help="Work on this Dask cluster.", metavar="ADDRESS")]


def typed_settings(pairs: list[str] | None, seed: int | None = None, curves: list[str] | None = None) -> dict[str, Any]:
    """Gather what ``--set``, ``--seed`` and ``--curve`` say into one layer of settings."""
    settings: dict[str, Any] = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not equals:
            raise lz.InputError(f"--set {pair} gives no value; write it as --set {pair}=VALUE")
        settings[key.strip()] = value.strip()
    return settings | ({} if seed is None else {"random_state": seed}) | ({"curves": curves} if curves else {})


def refuse_with_model(model: Path | None, method: str | None, settings: Mapping[str, Any]) -> None:
    """Refuse training options beside ``--model``, where they would be ignored."""
    if model and (method or settings):
        raise lz.InputError(f"{model} is already trained; leave out --model, or --method, --seed, --curve and --set")


def output_path(field: "Field", chosen: Path | None, default: str) -> Path:
    """Return the path given with ``--out``, or else ``default`` under the field's results folder."""
    return chosen or (field.root or Path()) / "results" / default
