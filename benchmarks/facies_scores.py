"""What the facies benchmarks share."""

from typing import Any

import pandas as pd

import lithozone as lz

from .harness import Bench, measure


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


def record(bench: Bench, case: str, field: lz.Field, model: Any, folds: Any, **how: Any) -> Any:
    """Validate a model, record its scores and its time for each fold, and return the validation."""
    with lz.monitor():
        timed = measure(lambda: lz.facies.validate(field, model, folds, **how))
    shown = {name: value for name, value in timed.result.summary.items() if name not in ("samples", "wells")}
    bench.record(case, **shown, seconds_per_fold=timed.seconds / (folds if isinstance(folds, int) else len(folds)))
    return timed.result
