"""Facies cubes against the known facies, the look-up table against exact KDE, and the synthetic gamma ray."""

import numpy as np
import pandas as pd
import segyio
from scipy.spatial import KDTree
from scipy.stats import gaussian_kde, multivariate_normal

import lithozone as lz
from lithozone.demo.rock import FACIES
from lithozone.elastic.gamma_check import TRIALS
from lithozone.elastic.lookup import Lookup

from .harness import Bench

AWAY = 200.0  # metres from every well


def run(bench: Bench) -> None:
    for seed in range(3):
        _away_from_wells(bench, seed)
    folder = bench.data_set("elastic")
    qsi = pd.read_csv(folder / "qsi" / "well2_lfc.csv").rename(columns={"IP": "ai", "VPVS": "vpvs", "LFC": "facies"})
    drogon = pd.read_csv(folder / "drogon" / "wells.csv").rename(columns={"VPVS": "vpvs", "Facies": "facies"})
    _against_exact(bench, "QSI well 2", qsi)
    _against_exact(bench, "Drogon", drogon.assign(ai=drogon["AI"] / 1000))
    _gamma(bench, lz.read_field(bench.data_set("ukcs")))


def _away_from_wells(bench: Bench, seed: int) -> None:
    folder = lz.demo.write_field(lz.demo.tidal_field(seed), bench.scratch / f"demo-{seed}")
    field = lz.read_field(folder)
    volume = lz.workflow.classify_volume(field, folder / "results" / "cubes").volume
    cube = volume.tie.ai
    paths = np.vstack([well.position(well.md[::20])[:, :2] for well in field.wells.values()])
    places = cube.read(range(cube.traces)).places()
    away = KDTree(paths).query(places)[0] > AWAY
    scored = volume.plan.window.contains(places, cube.levels[:, None]).T & away[:, None]

    def codes(name: str) -> np.ndarray:
        with segyio.open(folder / "results" / name / "facies.sgy", ignore_geometry=True) as file:
            return file.trace.raw[:][scored].astype(int)

    true, named = np.array(FACIES)[codes("truth") - 1], volume.model.names(codes("cubes"))
    bench.record(
        f"demo field, seed {seed}",
        samples=len(true),
        accuracy=float(np.mean(named == true)),
        majority=float(pd.Series(true).value_counts(normalize=True).max()),
        sandstone_found=float(np.mean(named[true == "Sandstone"] == "Sandstone")),
        sandstone_right=float(np.mean(true[named == "Sandstone"] == "Sandstone")),
    )


def _against_exact(bench: Bench, name: str, table: pd.DataFrame) -> None:
    """Compare with sums over every sample: at our kernels, and at SciPy's own wherever it can make one."""
    samples = table[["ai", "vpvs", "facies"]].dropna().astype({"facies": str})
    model, points = lz.elastic.ElasticClassifier(resolution=0).learn(samples), samples[["ai", "vpvs"]].to_numpy()
    ours = next(Lookup.of(model).results(list(points.astype(np.float32).T))) - 1
    exact, scipys = [], []
    for facies, pdf in zip(model.classes_, model.pdfs_, strict=True):
        own = points[samples["facies"] == facies]
        scale = np.sqrt(np.diag(pdf.kernel))
        kernel = multivariate_normal(cov=pdf.kernel / np.outer(scale, scale))
        exact.append(sum(kernel.pdf((points - point) / scale) for point in own) / scale.prod())
        varies = len(np.unique(own, axis=0)) > 2
        scipys.append(len(own) * gaussian_kde(own.T)(points.T) if varies else exact[-1])
    agreement = {"same_bandwidth": exact, "scipy_bandwidth": scipys}
    shares = {key: f"{np.mean(ours == np.argmax(sums, axis=0)):.2%}" for key, sums in agreement.items()}
    bench.record(name, samples=len(points), facies=len(model.classes_), **shares)


def _gamma(bench: Bench, field: lz.Field) -> None:
    check = lz.workflow.check_elastic(field, bench.scratch / "ukcs", wells=list(field.wells)).gamma
    for trial, rows in check.by_well.groupby("trial", sort=False):
        medians = {name: float(rows[name].median()) for name in ("r2", "correlation", "lag")}
        extremes = {"worst_r2": float(rows["r2"].min()), "best_r2": float(rows["r2"].max())}
        bench.record(f"ukcs: {TRIALS[trial]}", wells=len(rows), **medians, **extremes)
