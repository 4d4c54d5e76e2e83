"""`volume classify` on two 1 GB cubes, beside SciPy's exact KDE and a plain copy. Needs 11 GB of disk."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.stats import gaussian_kde

import lithozone as lz
from lithozone.demo.cubes import INTERVAL, START, InvertedCubes, inverted_cubes

from .harness import Bench, measure, measure_command

SAMPLES = 500  # in a trace


def run(bench: Bench) -> None:
    made = lz.demo.tidal_field()
    field, small = lz.demo.write_field(made, bench.scratch / "field", cubes=False), inverted_cubes(made.earth)
    averaged = lz.elastic.ElasticClassifier().fit(made.field).samples_
    logged = lz.elastic.seismic_scale(made.field, 0).dropna(subset=["ai", "vpvs", "facies"])
    for side in (212, 669):
        ai, vpvs = _enlarged(small, side, bench.scratch)
        out = bench.scratch / "out"
        options = ["--window", "all", "--domain", "time"]
        ours = measure_command("volume", "classify", field, "--ai", ai, "--vpvs", vpvs, "--out", out, *options)
        count = len(list(out.glob("*.sgy")))
        shutil.rmtree(out)
        copies = [bench.scratch / f"copy-{number}.sgy" for number in range(count)]
        copied = measure(lambda ai=ai, copies=copies: [shutil.copyfile(ai, copy) for copy in copies]).seconds
        flushed = copied + measure(lambda copies=copies: _flush(copies)).seconds
        for copy in copies:
            copy.unlink()
        rate, gigabytes = side**2 * SAMPLES / ours.seconds, ai.stat().st_size / 1e9
        bench.record(
            f"two cubes of {gigabytes:.1f} GB",
            written_gb=count * gigabytes,
            seconds=ours.seconds,
            peak_mb=ours.peak_mb,
            samples_per_second=rate,
            copy_seconds=copied,
            flushed_copy_seconds=flushed,
            times_a_copy=ours.seconds / copied,
        )
    for name, samples in (("the log samples", logged), ("our averaged, thinned samples", averaged)):
        exact = _exact_rate(samples, small)
        bench.record(f"SciPy on {name}", well_samples=len(samples), samples_per_second=exact, times_slower=rate / exact)


def _exact_rate(samples: pd.DataFrame, cubes: InvertedCubes) -> float:
    """Return the cube samples a second that SciPy classifies from these well samples, with no reading or writing."""
    densities = [(len(rows), gaussian_kde(rows[["ai", "vpvs"]].T)) for _, rows in samples.groupby("facies")]
    points = np.array([cubes.ai.ravel(), cubes.vpvs.ravel()])[:, ::20]
    timed = measure(lambda: np.argmax([count * density(points) for count, density in densities], axis=0), 2)
    return points.shape[1] / timed.seconds


def _enlarged(small: InvertedCubes, side: int, folder: Path) -> list[Path]:
    """Cover the demo field with ``side`` squared traces that repeat its own downward, with fresh noise."""
    lines, rng = np.indices((side, side)).reshape(2, -1).T, np.random.default_rng(0)
    places = small.places.min(axis=0) + lines[:, ::-1] / side * np.ptp(small.places, axis=0)
    nearest, paths = KDTree(small.places).query(places)[1], [folder / "ai.sgy", folder / "vpvs.sgy"]
    for path, traces in zip(paths, (small.ai, small.vpvs), strict=True):
        values = traces.astype(np.float32)[:, np.arange(SAMPLES) % traces.shape[1]][nearest]
        for part in np.array_split(values, 100):
            part *= 0.99 + 0.02 * rng.random(part.shape, np.float32)
        lz.io.write_cube(path, values, lines + 1, places, START, INTERVAL)
    return paths


def _flush(paths: list[Path]) -> None:
    for path in paths:
        with path.open("rb+") as file:
            os.fsync(file.fileno())
