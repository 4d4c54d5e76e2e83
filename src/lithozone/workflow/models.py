"""Opening and validating an estimator of any task."""

from pathlib import Path
from typing import Any

from lithozone import elastic, facies, logs, tops
from lithozone.learning.estimator import Estimator, Scores
from lithozone.learning.model_file import reading_model
from lithozone.model import Field, InputError

#: Each task's package, which offers a registry ``METHODS`` and a function ``validate``.
TASKS: dict[str, Any] = {"tops": tops, "facies": facies, "logs": logs, "elastic": elastic}


def load_model(path: str | Path) -> Any:
    """Return the fitted picker, classifier or curve filler that a model file holds."""
    with reading_model(path) as stored:
        if stored.task not in TASKS:
            raise InputError(f"{path} is a {stored.task} model, which this lithozone does not know; upgrade to open it")
        return TASKS[stored.task].METHODS.restore(stored)


def validate(field: Field, estimator: Estimator, **how: Any) -> Scores:
    """Score copies of an estimator, fitted or not, on data held out of their training.

    Every task takes ``folds``. Other keywords, and the result's tables, are those of the task's own function:
    ``tops.validate``, ``facies.validate``, ``logs.validate`` or ``elastic.validate``. Where the field has too little
    to hold any out, it raises ``MissingData``.
    """
    scores: Scores = TASKS[estimator.task].validate(field, estimator, **how)
    return scores
