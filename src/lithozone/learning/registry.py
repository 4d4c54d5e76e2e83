"""A task's methods by name."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from lithozone.model import Field, InputError

from .estimator import Estimator
from .model_file import StoredModel, reading_model
from .settings import configure, settings_table

Kind = TypeVar("Kind", bound=Estimator)


class Registry(Mapping[str, type[Kind]], Generic[Kind]):
    """Maps the name of each method of a task to its class. The first is the default.

    ``classes`` gives each class's name in the package ``lithozone.<task>``. It is imported when first asked for.
    """

    def __init__(self, task: str, classes: Mapping[str, str]) -> None:
        self.task = task
        self._classes = classes

    def __getitem__(self, method: str) -> type[Kind]:
        found: type[Kind] = getattr(import_module(f"lithozone.{self.task}"), self._classes[method])
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._classes)

    def __len__(self) -> int:
        return len(self._classes)

    def named(self, method: str) -> type[Kind]:
        """Return a method's class, refusing an unknown name with the choices."""
        if not isinstance(method, str) or method not in self._classes:
            raise InputError(f"there is no method {method!r} for {self.task}; choose from {', '.join(self)}")
        return self[method]

    def make(self, field: Field, method: str | None = None, settings: Mapping[str, Any] | None = None) -> Kind:
        """Return an unfitted estimator, set up by the field's lithozone.toml and then by ``settings``."""
        chosen = method or settings_table(field, self.task).get("method", next(iter(self)))
        return configure(self.named(chosen), settings or {}).for_field(field)

    def load(self, path: str | Path) -> Kind:
        """Return the fitted estimator that a model file of this task holds."""
        with reading_model(path, self.task) as stored:
            return self.restore(stored)

    def restore(self, stored: StoredModel) -> Kind:
        return self.named(stored.method).from_stored(stored)
