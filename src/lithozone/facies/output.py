"""Writing predicted facies, and handing them to methods that read them as a log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone import io
from lithozone.model import DiscreteCurve, Field, Well

from .codes import CODE_COLUMN, codes_for


def predicted_classes(predictions: pd.DataFrame) -> list[str]:
    return [column.removeprefix("p_") for column in predictions if column.startswith("p_")]


def write_facies(
    predictions: pd.DataFrame,
    path: str | Path,
    format: str | None = None,
    inputs: Iterable[Path] = (),
    wells: Mapping[str, Well] | None = None,
) -> list[Path]:
    """Write a classifier's table as ``lithozone.io.write_logs`` does.

    In LAS, a facies has one code in every well: the user's own, where the labels came with codes. With
    ``wells``, such as ``field.wells``, each LAS file also gets its well's UWI, datum and position.
    """
    classes = predicted_classes(predictions)
    descriptions = {f"p_{name}": f"Probability of {name}" for name in classes} | {
        "facies": "Predicted facies",
        "confidence": "Probability of the predicted facies",
        "unfamiliar": "1 where unlike the training rock",
        "zone": "Zone, from the tops",
        "given_facies": "Described facies at log depth",
    }
    described = sorted(predictions["given_facies"].dropna().unique()) if "given_facies" in predictions else []
    codes = dict.fromkeys(["facies", "given_facies"], codes_for(predictions, [*classes, *described]))
    if io.logs_format(path, format) == "las":
        predictions = predictions.drop(columns=CODE_COLUMN, errors="ignore")  # its facies curve holds the codes
    return io.write_logs(predictions, path, format, inputs, codes=codes, descriptions=descriptions, wells=wells)


def with_facies_curve(field: Field, predictions: pd.DataFrame, classes: Sequence[str]) -> Field:
    """Give each well of a classifier's whole table a curve ``FACIES``, coded from 1 in the order of ``classes``."""
    wells = dict(field.wells)
    for name, rows in predictions.groupby("well"):
        well, codes = wells[str(name)], pd.Index(classes).get_indexer(rows["facies"]) + 1
        curve = DiscreteCurve(well.md, np.where(codes, codes, np.nan), dict(enumerate(classes, 1)))
        wells[well.name] = replace(well, discrete={**well.discrete, "FACIES": curve})
    return replace(field, wells=wells)
