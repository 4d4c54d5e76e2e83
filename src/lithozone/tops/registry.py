"""The pickers by name."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import pandas as pd

from lithozone.learning.model_file import reading_model
from lithozone.learning.settings import configure
from lithozone.model import Field, InputError

#: Each method's class in ``lithozone.tops``. The first is the default.
METHODS = {"chain": "TopPicker", "window-cnn": "WindowCNN"}


class Picker(Protocol):
    """What every method of picking tops offers. It is a dataclass of its settings."""

    method: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def order_(self) -> tuple[str, ...]: ...

    def fit(self, field: Field) -> Self: ...

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame: ...

    def save(self, path: str | Path, inputs: Iterable[Path] = ()) -> None: ...


def make_picker(field: Field, method: str | None = None, settings: Mapping[str, Any] | None = None) -> Any:
    """Return an unfitted picker, set up by the field's ``[tops]`` table and then by ``settings``.

    The table's settings belong to the method that it names, and are left out when another is asked for.
    """
    stored = dict(field.settings.get("tops", {}))
    named = stored.pop("method", next(iter(METHODS)))
    return configure(_method(method or named), stored if method in (None, named) else {}, settings or {})


def load_model(path: str | Path) -> Any:
    """Return the fitted picker that a model file holds."""
    with reading_model(path, "tops") as stored:
        return _method(stored.method).from_stored(stored)


def _method(name: str) -> Any:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r} for tops; choose from {', '.join(METHODS)}")
    return getattr(import_module(__package__), METHODS[name])
