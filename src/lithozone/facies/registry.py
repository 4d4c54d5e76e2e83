"""The facies classifiers by name."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lithozone.learning.registry import Registry
from lithozone.learning.settings import configure, setting_names
from lithozone.model import Field, InputError

from .base import FaciesMethod
from .explore.exploration import Explorer

#: The facies classifiers: a mapping from each one's name to its class.
METHODS = Registry[FaciesMethod](
    "facies",
    {
        "ensemble": "FaciesClassifier",
        "svm": "SupportVectorMachine",
        "one-class-svm": "OneClassSVM",
        "gaussian-process": "GaussianProcess",
        "random-forest": "RandomForest",
        "neural-network": "NeuralNetwork",
        "voting": "Voting",
    },
)


def make_classifier(field: Field, method: str | None = None, settings: Mapping[str, Any] | None = None) -> FaciesMethod:
    """Return an unfitted classifier, set up by the field's ``[facies]`` table and then by ``settings``.

    When another method is asked for than the table names, it takes only the settings that all methods share.
    """
    return METHODS.make(field, method, settings)


def make_classifiers(
    field: Field, methods: Sequence[str] | None = None, settings: Mapping[str, Any] | None = None
) -> list[FaciesMethod]:
    """Return the named methods, or all, unfitted. Each takes those of the ``settings`` that it has."""
    typed = {key.replace("-", "_"): value for key, value in (settings or {}).items()}
    taken = {
        method: {name: typed[name] for name in setting_names(METHODS.named(method)) if name in typed}
        for method in methods or METHODS
    }
    if unused := set(typed).difference(*taken.values()):
        raise InputError(f"none of {', '.join(taken)} has the setting {', '.join(sorted(unused))}")
    return [make_classifier(field, method, own) for method, own in taken.items()]


def make_explorer(field: Field, settings: Mapping[str, Any] | None = None) -> Explorer:
    """Return an explorer, set up by what the field's ``[facies]`` table says that concerns it, and by ``settings``."""
    return configure(Explorer, settings or {}).for_field(field)


def load_model(path: str | Path) -> FaciesMethod:
    """Return the fitted classifier that a model file holds."""
    return METHODS.load(path)
