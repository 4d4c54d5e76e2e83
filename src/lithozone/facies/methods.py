"""The facies classifiers by name."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from lithozone.learning.model_file import reading_model
from lithozone.learning.settings import configure
from lithozone.model import Field, InputError

from .classifier import FaciesClassifier
from .method import FaciesMethod
from .published import GaussianProcess, NeuralNetwork, OneClassSVM, RandomForest, SupportVectorMachine, Voting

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
    stored = {key.replace("-", "_"): value for key, value in field.settings.get("facies", {}).items() if key != "net"}
    named = stored.pop("method", FaciesClassifier.method)
    if method not in (None, named):
        stored = {setting.name: stored[setting.name] for setting in fields(FaciesMethod) if setting.name in stored}
    return configure(_method(method or named), stored, settings or {})


def load_model(path: str | Path) -> FaciesMethod:
    """Return the fitted classifier that a model file holds."""
    with reading_model(path, "facies") as stored:
        return _method(stored.method).from_stored(stored)


def _method(name: str) -> type[FaciesMethod]:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r} for facies; choose from {', '.join(METHODS)}")
    return METHODS[name]
