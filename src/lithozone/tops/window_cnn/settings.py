"""The window CNN's settings. The defaults are the published values, where the paper states one."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, FiniteFloat, PositiveFloat, PositiveInt
from pydantic import Field as Limits


def _split(text: Any) -> Any:
    return text.split("..") if isinstance(text, str) else text


def _rising(limits: tuple[float, float]) -> tuple[float, float]:
    if not limits[0] < limits[1]:
        raise ValueError("write the lower limit first, as in GR:0..150")
    return limits


def _counted(text: Any) -> Any:
    """Read ``5..200/5`` as 5, 10, ... 200."""
    if not (isinstance(text, str) and ".." in text):
        return text
    span, _, step = text.partition("/")
    first, last = span.split("..")
    return range(int(first), int(last) + 1, int(step or 1))[:1001]


Cutoff = Annotated[tuple[FiniteFloat, FiniteFloat], BeforeValidator(_split), AfterValidator(_rising)]
WindowSizes = Annotated[list[PositiveInt], Limits(min_length=1, max_length=1000), BeforeValidator(_counted)]


@dataclass(kw_only=True, eq=False)
class WindowSettings:
    """See ``WindowCNN``."""

    curves: list[str] | None = None
    random_state: Annotated[int, Limits(ge=0)] = 0
    cutoffs: dict[str, Cutoff] = field(default_factory=dict)
    scaling: Literal["well", "interval", "training"] = "well"
    facies: bool = True
    facies_order: list[str] | None = None
    reference_points: Annotated[list[FiniteFloat], Limits(min_length=6, max_length=6)] | None = None
    width: Annotated[int, Limits(ge=1, le=64)] = 8
    split: Literal["wells", "zones"] = "wells"
    test_share: Annotated[float, Limits(ge=0, le=0.5)] = 0.2
    validation_share: Annotated[float, Limits(gt=0, le=0.5)] = 0.2
    epochs: PositiveInt = 200
    batch_size: Annotated[int, Limits(ge=2, le=4096)] = 16
    learning_rate: Annotated[PositiveFloat, Limits(le=1)] = 1e-3
    patience: PositiveInt = 10
    plateau: PositiveInt = 5
    window_sizes: WindowSizes | None = None
    window_step: PositiveInt | None = None
