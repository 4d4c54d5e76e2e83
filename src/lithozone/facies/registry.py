"""The facies classifiers by name."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from lithozone.learning.model_file import reading_model
from lithozone.learning.settings import configure
from lithozone.model import Field, InputError

from .base import FaciesMethod
from .ensemble.classifier import FaciesClassifier
from .explore.exploration import Explorer
from .published.classifiers import (
    GaussianProcess,
    NeuralNetwork,
    OneClassSVM,
    RandomForest,
    SupportVectorMachine,
    Voting,
)

#: Each method's class. The first is the default.
METHODS: dict[str, type[FaciesMethod]] = {
    kind.method: kind
    for kind in (
        FaciesClassifier,
        SupportVectorMachine,
        OneClassSVM,
        GaussianProcess,
        RandomForest,
        NeuralNetwork,
        Voting,
    )
}


def make_classifier(field: Field, method: str | None = None, settings: Mapping[str, Any] | None = None) -> FaciesMethod:
    """Return an unfitted classifier, set up by the field's ``[facies]`` table and then by ``settings``.

    When another method is asked for than the table names, it takes only the settings that all methods share.
    """
    stored = _stored(field)
    named = stored.pop("method", FaciesClassifier.method)
    if method not in (None, named):
        stored = _own(FaciesMethod, stored)
    return configure(_method(method or named), stored, settings or {})


def make_classifiers(
    field: Field, methods: Sequence[str] | None = None, settings: Mapping[str, Any] | None = None
) -> list[FaciesMethod]:
    """Return the named methods, or all, unfitted. Each takes those of the ``settings`` that it has."""
    typed = {key.replace("-", "_"): value for key, value in (settings or {}).items()}
    taken = {name: _own(_method(name), typed) for name in methods or METHODS}
    if unused := set(typed).difference(*taken.values()):
        raise InputError(f"none of {', '.join(taken)} has the setting {', '.join(sorted(unused))}")
    return [make_classifier(field, name, own) for name, own in taken.items()]


def make_explorer(field: Field, settings: Mapping[str, Any] | None = None) -> Explorer:
    """Return an explorer, set up by what the field's ``[facies]`` table says that concerns it, and by ``settings``."""
    return configure(Explorer, _own(Explorer, _stored(field)), settings or {})


def load_model(path: str | Path) -> FaciesMethod:
    """Return the fitted classifier that a model file holds."""
    with reading_model(path, "facies") as stored:
        return _method(stored.method).from_stored(stored)


def _method(name: str) -> type[FaciesMethod]:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r} for facies; choose from {', '.join(METHODS)}")
    return METHODS[name]


def _stored(field: Field) -> dict[str, Any]:
    return {key.replace("-", "_"): value for key, value in field.settings.get("facies", {}).items() if key != "net"}


def _own(kind: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {setting.name: settings[setting.name] for setting in fields(kind) if setting.name in settings}
