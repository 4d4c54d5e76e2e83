"""Each feature through the API and the command line, on a generated field and on one ten times its size."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import lithozone as lz

from .harness import Bench, Measure, measure, measure_command

WELLS = (8, 80)  # a quarter of them blind
SEED = 2718  # a field that nothing was tuned on
ONLY = "LITHOZONE_FEATURES"  # environment variable: time only the features that start with one of these, by commas


@dataclass(frozen=True)
class Feature:
    """A command's words after the field, and the same work through the API, given the field and a scratch folder.

    ``needs`` is the feature that writes its model. A ``quick`` call is timed when repeated, with its code loaded.
    """

    options: str
    api: Callable[[lz.Field, Path], Any]
    needs: str = ""
    quick: bool = False


def _tops_model(out: Path, name: str = "tops.lzm") -> Any:
    return lz.tops.load_model(out / name)


FEATURES = {
    "check": Feature("", lambda field, out: lz.read_field(field.root), quick=True),
    "tops train": Feature("--out {out}/tops.lzm", lambda field, out: lz.TopPicker().fit(field)),
    "tops pick": Feature(
        "--model {out}/tops.lzm", lambda field, out: _tops_model(out).predict(field), "tops train", quick=True
    ),
    "tops audit": Feature(
        "--model {out}/tops.lzm", lambda field, out: lz.tops.audit(field, _tops_model(out)), "tops train", quick=True
    ),
    "tops validate": Feature(
        "--folds 2 --set steps=0", lambda field, out: lz.tops.validate(field, lz.TopPicker(steps=0), folds=2)
    ),
    "tops train, window-cnn": Feature(
        "--method window-cnn --out {out}/cnn.lzm", lambda field, out: lz.tops.WindowCNN().fit(field)
    ),
    "tops pick, window-cnn": Feature(
        "--model {out}/cnn.lzm", lambda field, out: _tops_model(out, "cnn.lzm").predict(field), "tops train, window-cnn"
    ),
    "facies explore": Feature("", lambda field, out: lz.facies.make_explorer(field).explore(field)),
    "facies train": Feature("--out {out}/facies.lzm", lambda field, out: lz.FaciesClassifier().fit(field)),
    "facies predict": Feature(
        "--model {out}/facies.lzm",
        lambda field, out: lz.facies.load_model(out / "facies.lzm").predict(field),
        "facies train",
        quick=True,
    ),
    "facies validate": Feature(
        "--folds 2", lambda field, out: lz.facies.validate(field, lz.FaciesClassifier(), folds=2)
    ),
    "facies compare": Feature("--folds 2", lambda field, out: lz.facies.compare(field, folds=2)),
    "logs fill": Feature("--target DTS", lambda field, out: lz.logs.fill(field, ["DTS"])),
    "volume classify": Feature("", lambda field, out: lz.workflow.classify_volume(field, out / "cubes")),
    "run": Feature(
        "--model {out}/tops.lzm --folds 0",
        lambda field, out: lz.run(field, out / "run", picker=_tops_model(out), folds=0),
        "tops train",
    ),
}


def run(bench: Bench) -> None:
    bench.command("lithozone --help", "--help", repeats=3)
    folders = write_fields(bench)
    wanted = [name for name in FEATURES if name.startswith(tuple(os.environ.get(ONLY, "").split(",")))]
    failures = []
    for name in FEATURES:
        try:
            if name in wanted or any(FEATURES[other].needs == name for other in wanted):
                record(bench, name, "command", *(_command(name, folder) for folder in folders))
            if name in wanted:
                record(bench, name, "API", *(_call_apart(name, folder) for folder in folders))
        except Exception as error:  # noqa: BLE001 (a long run is not lost to one feature; it is raised below)
            failures.append(error)
    if failures:
        raise ExceptionGroup("some features failed", failures)


def write_fields(bench: Bench) -> list[Path]:
    return [
        lz.demo.write_field(lz.demo.tidal_field(SEED, wells, wells // 4), bench.scratch / f"{wells}-wells")
        for wells in WELLS
    ]


def record(bench: Bench, name: str, through: str, small: Measure, large: Measure) -> None:
    times = {"seconds": small.seconds, "seconds_x10": large.seconds, "growth": large.seconds / small.seconds}
    bench.record(name, through=through, **times, peak_mb=small.peak_mb, peak_mb_x10=large.peak_mb)


def _command(name: str, folder: Path) -> Measure:
    options = [word.format(out=folder / "results") for word in FEATURES[name].options.split()]
    return measure_command(*name.partition(",")[0].split(), folder, *options)


def _call_apart(name: str, folder: Path) -> Measure:
    """Time the API in a new process, so that the peak memory is this feature's alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_call, name, folder).result()


def _call(name: str, folder: Path) -> Measure:
    feature = FEATURES[name]
    with lz.monitor():
        field = lz.read_field(folder)
        return replace(measure(lambda: feature.api(field, folder / "results"), 1 + feature.quick), result=None)
