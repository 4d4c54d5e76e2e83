"""The contract that everything which learns from a field keeps."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import pandas as pd

from lithozone.model import Array, Field, InputError

from .model_file import StoredModel, write_model
from .settings import Configurable, settings_table


class Scores(Protocol):
    """What every ``validate`` returns: the ``method``, and a ``summary`` of its figures on held-out data."""

    @property
    def method(self) -> str: ...

    @property
    def summary(self) -> Mapping[str, Any]: ...


@dataclass(kw_only=True, eq=False)
class Estimator(Configurable, ABC):
    """A dataclass of settings that learns from a field, predicts for its wells, and is saved in one file.

    The constructor only stores its keywords. :meth:`fit` checks them, and takes those that were left out from the
    field's lithozone.toml. What is learned is kept in attributes whose names end in an underscore.

    A subclass names its ``task`` and ``method``, and supplies ``_fit``, ``predict``, ``_stored`` and ``_restore``.
    """

    #: The name in model files, in lithozone.toml and on the command line.
    method: ClassVar[str]
    #: The task's method where lithozone.toml names none. None for a task with only one.
    default_method: ClassVar[str | None] = None
    #: The settings of the task's table that hold for every method, and not only for the one that it names.
    shared_settings: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def _fit(self, field: Field) -> None:
        """Learn from the field. The settings have been checked, and any earlier fit forgotten."""

    @abstractmethod
    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Return a table of results for the named wells. It begins by calling :meth:`check_fitted`."""

    @abstractmethod
    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return what was learned, as JSON details and as named arrays. ``save`` adds the settings."""

    @abstractmethod
    def _restore(self, stored: StoredModel) -> None:
        """Take back what ``_stored`` gave. LookupError, TypeError or ValueError means that the file is damaged."""

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        """Return what the field's lithozone.toml sets for this method.

        Where the task's table there names another method, only the settings that all methods share are taken.
        """
        table = settings_table(field, cls.task)
        if cls.default_method is None or table.pop("method", cls.default_method) == cls.method:
            return table
        return {name: value for name, value in table.items() if name in cls.shared_settings}

    @property
    def is_fitted(self) -> bool:
        """Whether it has been trained, or was opened from a model file."""
        return any(name.endswith("_") for name in vars(self))

    def check_fitted(self) -> None:
        """Raise ``InputError`` unless the estimator has been trained."""
        if not self.is_fitted:
            raise InputError(f"this {type(self).__name__} is not trained yet; call fit(field) first")

    def fit(self, field: Field) -> Self:
        """Check the settings, learn from the field, and return the estimator. A fit that fails changes nothing."""
        fresh = self.for_field(field)
        fresh._fit(field)
        self.__dict__ = dict(vars(fresh))
        return self

    def save(self, path: str | Path, inputs: Iterable[Path] = ()) -> None:
        """Write a model file, which ``lithozone.load_model`` opens. It never replaces any of ``inputs``."""
        self.check_fitted()
        details, arrays = self._stored()
        write_model(path, StoredModel(self.task, self.method, {"settings": self.settings(), **details}, arrays), inputs)

    @classmethod
    def from_stored(cls, stored: StoredModel) -> Self:
        """Rebuild a fitted estimator from a model file's contents."""
        estimator = cls(**stored.details["settings"])
        estimator._restore(stored)
        return estimator
