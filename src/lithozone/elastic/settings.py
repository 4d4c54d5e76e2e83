"""The tables ``[cubes]`` and ``[elastic]`` of lithozone.toml, either of which may hold any setting of the two."""

from pathlib import Path
from typing import Any

from lithozone.learning.settings import settings_table
from lithozone.model import Field

#: Settings of the workflow around the classifier: which facies it learns from, and what the report shows.
WORKFLOW_SETTINGS = ("facies", "section", "slice")


def stated_settings(field: Field) -> dict[str, Any]:
    """Return both tables as one. The cubes' paths are taken from the field's folder."""
    stated = settings_table(field, "cubes") | settings_table(field, "elastic")
    paths = {key: (field.root or Path()) / str(stated[key]) for key in ("ai", "vpvs") if key in stated}
    return stated | paths


def is_for_facies(setting: str) -> bool:
    """Tell whether a setting goes to the facies classifier whose predictions are learned from."""
    return setting.startswith("facies.") or setting in ("random_state", "curves")
