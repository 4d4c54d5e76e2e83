"""Dealing out the settings of the cube commands to the parts that they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lithozone.elastic.classifier import ElasticClassifier
from lithozone.elastic.inversion import Inversion
from lithozone.elastic.settings import is_for_facies, stated_settings
from lithozone.learning.settings import configure, setting_names
from lithozone.model import Field, InputError


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Which ``facies`` the densities come from, the wells of the ``section``, and the level of the ``slice``."""

    facies: Literal["described", "predicted"] = "described"
    section: tuple[str, ...] = ()
    slice: float | None = None


@dataclass(frozen=True)
class CubeSettings:
    """Checked settings. ``model`` is unfitted, and ``facies`` go to the classifier that predicts facies from logs."""

    inversion: Inversion
    model: ElasticClassifier
    choices: Choices
    facies: dict[str, Any]

    @classmethod
    def of(cls, field: Field, typed: Mapping[str, Any] | None = None) -> "CubeSettings":
        """Combine the field's lithozone.toml with what was ``typed``, which wins."""
        given = stated_settings(field) | {key.replace("-", "_"): value for key, value in (typed or {}).items()}
        if str(given.get("vpvs")).lower() == "none":
            given["vpvs"] = None
        known = [name for part in (Inversion, ElasticClassifier, Choices) for name in setting_names(part)]
        if unknown := [key for key in given if key not in known and not is_for_facies(key)]:
            raise InputError(f"cubes have no setting {unknown[0]!r}; the settings are {', '.join(known)}")

        def own(part: type) -> dict[str, Any]:
            return {key: value for key, value in given.items() if key in setting_names(part)}

        return cls(
            configure(Inversion, own(Inversion)),
            configure(ElasticClassifier, own(ElasticClassifier)),
            configure(Choices, own(Choices)),
            {key.removeprefix("facies."): value for key, value in given.items() if is_for_facies(key)},
        )
