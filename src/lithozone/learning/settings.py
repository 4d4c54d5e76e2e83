"""Settings: those that a user typed, those given in Python, and those of the field's lithozone.toml."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import InitVar, dataclass
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, get_type_hints

from pydantic import TypeAdapter, ValidationError

from lithozone.model import Field, InputError

Method = TypeVar("Method")


def configure(method: type[Method], *layers: Mapping[str, Any]) -> Method:
    """Build a method (a dataclass of settings) from layers of settings, each overriding the one before.

    Values are checked against the method's annotations. Text is converted: ``"3"`` to a number,
    ``"GR,RHOB"`` to a list, ``"sand:2,shale:1"`` to a mapping and ``"none"`` to None.
    """
    return method(**_checked(method, *layers))


def setting_names(method: type) -> list[str]:
    return [setting.name for setting in dataclasses.fields(method) if setting.init]


def settings_table(field: Field, name: str) -> dict[str, Any]:
    """Return one table of the field's lithozone.toml, with its keys spelled as Python keywords."""
    return {key.replace("-", "_"): value for key, value in field.settings.get(name, {}).items()}


@dataclass(kw_only=True, eq=False)
class Configurable:
    """A dataclass of settings, in which those that the caller left out come from the field's lithozone.toml.

    A keyword that the caller gave wins, even where it equals the default. So does a value that was later
    assigned, or changed with :meth:`clone` or ``dataclasses.replace``.
    """

    #: The table of lithozone.toml that holds the settings.
    task: ClassVar[str]

    # The settings that the caller left out, each with the value that we put there. It is an argument of the
    # constructor only because dataclasses.replace passes every setting, which would make them all look given.
    _inherited: InitVar[Mapping[str, Any] | None] = None

    def __new__(cls, *, _inherited: Mapping[str, Any] | None = None, **given: Any) -> Self:
        instance = super().__new__(cls)
        left_out = {name: value for name, value in _defaults(cls).items() if name not in given}
        vars(instance)["_inherited"] = left_out if _inherited is None else _inherited
        return instance

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        """Return what the field's lithozone.toml says for this class. Override it where the table holds more."""
        return settings_table(field, cls.task)

    def settings(self) -> dict[str, Any]:
        """Return every setting by name."""
        return {name: getattr(self, name) for name in setting_names(type(self))}

    def given_settings(self) -> dict[str, Any]:
        """Return the settings that the caller chose, as opposed to defaults and the field's own."""
        inherited = vars(self)["_inherited"]
        return {
            name: value
            for name, value in self.settings().items()
            if not (name in inherited and type(value) is type(inherited[name]) and value == inherited[name])
        }

    def clone(self, **changes: Any) -> Self:
        """Return an unfitted copy with the caller's settings, and with these changes."""
        return type(self)(**{**self.given_settings(), **changes})

    def for_field(self, field: Field) -> Self:
        """Return an unfitted copy with its settings checked, and completed from the field's lithozone.toml."""
        given = self.given_settings()
        settled = configure(type(self), self.field_settings(field), given)
        vars(settled)["_inherited"] = {name: value for name, value in settled.settings().items() if name not in given}
        return settled


def _defaults(method: type) -> dict[str, Any]:
    return {
        setting.name: setting.default if setting.default_factory is dataclasses.MISSING else setting.default_factory()
        for setting in dataclasses.fields(method)
    }


def _checked(method: type, *layers: Mapping[str, Any]) -> dict[str, Any]:
    known = setting_names(method)
    typed = {key.replace("-", "_"): value for layer in layers for key, value in layer.items()}
    for name in typed:
        if name not in known:
            raise InputError(f"{method.__name__} has no setting {name!r}; its settings are {', '.join(known)}")
    return {name: _converted(name, value, _adapter(method, name)) for name, value in typed.items()}


@cache
def _adapter(method: type, name: str) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(method, include_extras=True)[name])


def _converted(name: str, value: Any, adapter: TypeAdapter[Any]) -> Any:
    readings = [value]
    if isinstance(value, str):
        parts = [part.strip() for part in value.split(",")]
        readings += [None] if value.lower() == "none" else [parts, dict(part.rpartition(":")[::2] for part in parts)]
    elif isinstance(value, Iterable) and not isinstance(value, Mapping):
        readings.append(list(value))  # an array, or a table's columns
    problems = []
    for reading in readings:
        try:
            return adapter.validate_python(reading)
        except ValidationError as error:
            problems.append(error.errors()[0]["msg"].lower())
    raise InputError(f"setting {name} cannot be {value!r}: {problems[0]}")
