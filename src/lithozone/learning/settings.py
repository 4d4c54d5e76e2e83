"""Building a method from settings that a user typed."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar, get_type_hints

from pydantic import TypeAdapter, ValidationError

from lithozone.model import InputError

Method = TypeVar("Method")


def configure(method: type[Method], *layers: Mapping[str, Any]) -> Method:
    """Build a method (a dataclass of settings) from layers of settings, each overriding the one before.

    Values are checked against the method's annotations. Text is converted: ``"3"`` to a number,
    ``"GR,RHOB"`` to a list, ``"sand:2,shale:1"`` to a mapping and ``"none"`` to None.
    """
    hints = get_type_hints(method, include_extras=True)
    known = [setting.name for setting in dataclasses.fields(method) if setting.init]  # type: ignore[arg-type]
    chosen = {}
    for name, value in {key.replace("-", "_"): value for layer in layers for key, value in layer.items()}.items():
        if name not in known:
            raise InputError(f"{method.__name__} has no setting {name!r}; its settings are {', '.join(known)}")
        chosen[name] = _converted(name, value, TypeAdapter(hints[name]))
    return method(**chosen)


def _converted(name: str, value: Any, kind: TypeAdapter[Any]) -> Any:
    readings = [value]
    if isinstance(value, str):
        parts = [part.strip() for part in value.split(",")]
        readings += [None] if value.lower() == "none" else [parts, dict(part.rpartition(":")[::2] for part in parts)]
    problems = []
    for reading in readings:
        try:
            return kind.validate_python(reading)
        except ValidationError as error:
            problems.append(error.errors()[0]["msg"].lower())
    raise InputError(f"setting {name} cannot be {value!r}: {problems[0]}")
