"""The pickers by name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lithozone.learning.registry import Registry
from lithozone.model import Field

from .base import Picker

#: The pickers: a mapping from each one's name to its class.
METHODS = Registry[Picker]("tops", {"chain": "TopPicker", "window-cnn": "WindowCNN"})


def make_picker(field: Field, method: str | None = None, settings: Mapping[str, Any] | None = None) -> Any:
    """Return an unfitted picker, set up by the field's ``[tops]`` table and then by ``settings``.

    The table's settings belong to the method that it names, and are left out when another is asked for.
    """
    return METHODS.make(field, method, settings)


def load_model(path: str | Path) -> Any:
    """Return the fitted picker that a model file holds."""
    return METHODS.load(path)
