"""How well a curve is filled, on samples that were held out."""

from dataclasses import dataclass

from lithozone.model import Field, InputError

from .filling import CurveFiller


@dataclass(frozen=True)
class FillingValidation:
    """Held-out errors of one ``curve``. ``split`` and ``summary`` are as ``CurveFiller.split_`` and ``scores_``."""

    method: str
    curve: str
    split: str
    summary: dict[str, float]


def validate(field: Field, filler: CurveFiller, folds: int = 4) -> FillingValidation:
    """Score a copy of the filler by holding out wells or, with under four, blocks of depth."""
    if folds < 2:
        raise InputError(f"validation needs at least 2 folds, not {folds}")
    fitted = filler.clone(members=folds).fit(field)
    return FillingValidation(fitted.method, fitted.target_, fitted.split_, fitted.scores_)
