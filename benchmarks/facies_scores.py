"""What the facies benchmarks share."""

from typing import Any

import pandas as pd

import lithozone as lz

from .harness import Bench


def basin(bench: Bench) -> tuple[lz.Field, list[list[str]], pd.DataFrame]:
    """Return the FORCE 2020 wells with formations for tops, the blind wells of each fold, and the contest's penalty."""
    source, folder = bench.data_set("force2020"), bench.scratch / "force2020"
    folder.mkdir()
    for name in ("logs", "surveys", "wells.csv", "facies.csv"):
        (folder / name).symlink_to((source / name).resolve())
    (folder / "tops.csv").symlink_to((source / "formations.csv").resolve())
    blind = pd.read_csv(source / "folds.csv").query("benchmark == 'facies-basin' and role == 'blind'")
    folds = [list(fold["well"]) for _, fold in blind.groupby("fold")]
    return lz.read_field(folder), folds, lz.io.read_penalty(source / "penalty.csv")


def scores(validation: Any) -> dict[str, float]:
    return {name: value for name, value in validation.summary.items() if name not in ("majority", "samples", "wells")}
