"""Facies from cubes with an inversion's faults, with the default settings, scored where no well has been seen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter, gaussian_filter1d
from scipy.spatial import KDTree

import lithozone as lz
from lithozone.demo.cubes import INTERVAL, START, inverted_cubes
from lithozone.demo.rock import FACIES
from lithozone.model import Well, centred_beds, facies_table

from .harness import Bench

SEEDS = range(6)
AWAY = 200.0  # metres from every well
PATCH, BIN, STEP, BLUR, TOP = (
    7,
    25.0,
    3.0,
    3.4,
    3000,
)  # traces along a side; then metres. The blur is 8 m at half height
SHALY, CLEAN = 80.0, 45.0  # API; the gamma-ray cut-offs that stand in for Poseidon's facies


@dataclass(frozen=True)
class Survey:
    """Cubes on a grid of ``lines``, the true ``facies`` of each sample, and the ``scored`` traces."""

    field: lz.Field
    ai: np.ndarray
    vpvs: np.ndarray | None
    facies: np.ndarray
    scored: np.ndarray
    lines: np.ndarray
    places: np.ndarray
    start: int
    interval: float


def noisy(survey: Survey, ai: float = 0.04, vpvs: float = 0.05, widths: tuple[float, ...] = (0, 0, 0)) -> Survey:
    """Add noise that is correlated over ``widths`` of inlines, crosslines and samples."""
    rng, (inline, crossline) = np.random.default_rng(1), (survey.lines - survey.lines.min(axis=0)).T
    shape = (2, inline.max() + 1, crossline.max() + 1, survey.ai.shape[1])
    noise = gaussian_filter(rng.normal(size=shape), (0, *widths))[:, inline, crossline]
    noise /= noise.std()
    return replace(survey, ai=survey.ai * (1 + ai * noise[0]), vpvs=survey.vpvs + vpvs * noise[1])


def biased(survey: Survey, strength: np.ndarray | float = 1.0) -> Survey:
    return replace(survey, ai=survey.ai * (1 + 0.08 * strength), vpvs=survey.vpvs + 0.15 * strength)


def both(survey: Survey, change: Callable[[np.ndarray], np.ndarray]) -> Survey:
    return replace(survey, ai=change(survey.ai), vpvs=change(survey.vpvs))


def west_to_east(survey: Survey) -> np.ndarray:
    easting = survey.places[:, :1]
    return 2 * (easting - easting.min()) / np.ptp(easting) - 1


FAULTS: dict[str, Callable[[Survey], Survey]] = {
    "clean": lambda survey: survey,
    "bias": biased,
    "bias, noise": lambda survey: noisy(biased(survey)),
    "bias, strong noise": lambda survey: noisy(biased(survey), 0.06, 0.08),
    "opposite bias, noise": lambda survey: noisy(biased(survey, -1)),
    "bias across the map, noise": lambda survey: noisy(biased(survey, west_to_east(survey))),
    "bias with depth, noise": lambda survey: noisy(biased(survey, np.linspace(-1, 1, survey.ai.shape[1]))),
    "damped, noise": lambda survey: noisy(both(survey, lambda cube: 0.6 * cube + 0.4 * np.nanmean(cube))),
    "bias, blurred": lambda survey: both(biased(survey), lambda cube: gaussian_filter1d(cube, 2)),
    "bias, shifted, noise": lambda survey: replace(noisy(biased(survey)), start=survey.start + 8),
    "bias, patchy noise": lambda survey: noisy(biased(survey), widths=(1.2, 1.2, 1)),
    "impedance alone": lambda survey: replace(survey, vpvs=None),
}
REAL_FAULTS = ("clean", "bias", "bias, noise", "bias, patchy noise", "impedance alone")


def run(bench: Bench) -> None:
    _compare(bench, "demo", [_demo(seed) for seed in SEEDS], list(FAULTS))
    folder = bench.data_set("elastic")
    _compare(bench, "Poseidon", list(_held_out_in_turn(_poseidon(folder / "poseidon"))), list(REAL_FAULTS))
    _compare(bench, "QSI", list(_held_out_in_turn(_qsi(folder / "qsi"))), list(REAL_FAULTS))


def _compare(bench: Bench, name: str, surveys: list[Survey], faults: list[str]) -> None:
    rows, truths = [], []
    for number, survey in enumerate(surveys):
        # The clean cube's window fixes which samples are scored. Unclassified ones count as wrong.
        scored = _classified(survey, bench.scratch)[2] & survey.scored[:, None] & pd.notna(survey.facies)
        true = survey.facies[scored]
        truths.append(pd.Series(true).value_counts(normalize=True))
        for fault in faults:
            row = {"survey": number, "fault": fault}
            for prefix, calibrate in (("", True), ("uncalibrated_", False)):
                named, confidence, _ = _classified(FAULTS[fault](survey), bench.scratch, calibrate)
                row[f"{prefix}accuracy"] = np.mean(named[scored] == true)
                row[f"{prefix}confidence"] = confidence[scored & (confidence > 0)].mean()
            rows.append(row)
    table = pd.DataFrame(rows).set_index(["fault", "survey"])
    majority = float(pd.DataFrame(truths).fillna(0).mean().max())
    for fault in faults:
        change = table.loc[fault] - table.loc["clean"]
        worst = {"worst_loss": float(-change["accuracy"].min()), "worst_rise": float(change["confidence"].max())}
        bench.record(f"{name}: {fault}", majority=majority, **table.loc[fault].mean().to_dict(), **worst)


def _classified(survey: Survey, folder: Path, calibrate: bool = True) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each sample's facies and confidence, and whether it lies in the window."""
    cubes = {name: values for name, values in (("ai", survey.ai), ("vpvs", survey.vpvs)) if values is not None}
    paths = {name: folder / f"{name}.sgy" for name in cubes}
    for name, values in cubes.items():
        lz.io.write_cube(paths[name], values, survey.lines, survey.places, survey.start, survey.interval)
    with lz.monitor():
        tie = lz.elastic.tie_cubes(survey.field, lz.elastic.Inversion(**paths, calibrate=calibrate))
        volume = lz.elastic.classify_cubes(tie, lz.elastic.ElasticClassifier().fit(survey.field), folder / "out")
    codes, confidence = (
        volume.open(name).read(range(len(survey.ai))).values() for name in ("facies.sgy", "confidence.sgy")
    )
    inside = volume.plan.window.contains(survey.places, tie.ai.levels[:, None]).T
    return volume.model.names(codes.astype(int)), confidence, inside


def _demo(seed: int) -> Survey:
    made = lz.demo.tidal_field(seed)
    field, cubes = lz.facies.with_shifted_core(made.field), inverted_cubes(made.earth)
    paths = np.vstack([well.position(well.md[::20])[:, :2] for well in field.wells.values()])
    away = KDTree(paths).query(cubes.places)[0] > AWAY
    facies = np.array(FACIES, object)[cubes.facies]
    return Survey(field, cubes.ai, cubes.vpvs, facies, away, cubes.lines, cubes.places, START, INTERVAL)


def _poseidon(folder: Path) -> dict[str, pd.DataFrame]:
    """Return the deepest 300 m of each well that has sonic, shear, density and gamma ray."""
    tables = {}
    for name, well in lz.read_field(folder / "las").wells.items():
        logs = lz.elastic.elastic_logs(well)
        table = pd.DataFrame({"md": well.md, "ai": logs["ai"], "vpvs": logs["vpvs"], "gr": well.curves.get("GR")})
        table = table.dropna().query("md > md.max() - 300")
        if len(table):
            facies = np.select([table["gr"] < CLEAN, table["gr"] < SHALY], ["clean", "mixed"], "shaly")
            tables[name] = table.assign(facies=facies)
    return tables


def _qsi(folder: Path) -> dict[str, pd.DataFrame]:
    """Return the one well as four stretches, which stand for wells."""
    table = pd.read_csv(folder / "well2_lfc.csv").rename(columns={"DEPTH": "md", "IP": "ai", "VPVS": "vpvs"})
    table = table.assign(facies=table["LFC"].map({1: "brine sand", 2: "oil sand", 4: "shale"})).dropna(subset="facies")
    return {f"part {part}": rows for part, rows in table.groupby(np.arange(len(table)) * 4 // len(table))}


def _held_out_in_turn(logs: dict[str, pd.DataFrame]) -> Iterator[Survey]:
    """Make cubes in which each real log fills a patch of traces, and yield them with each well unknown in turn."""
    depths = np.arange(0, max(np.ptp(table["md"]) for table in logs.values()), STEP)
    lines = np.indices((PATCH * len(logs), PATCH)).reshape(2, -1).T
    owner, places = lines[:, 0] // PATCH, 500_000 + BIN * lines[:, ::-1]
    wells, beds, traces = {}, [], []
    for number, (name, table) in enumerate(logs.items()):
        md = table["md"].to_numpy()
        easting, northing = places[owner == number].mean(axis=0)
        curves = {"AI": table["ai"].to_numpy(), "VPVS": table["vpvs"].to_numpy()}
        wells[name] = Well(name, md, curves, easting=easting, northing=northing, kb=md[0] - TOP)
        tops, bases, facies = centred_beds(md, table["facies"].to_numpy(), wells[name].step)
        beds.append(pd.DataFrame({"well": name, "top": tops, "base": bases, "facies": facies}))
        traces.append(_trace(table, md[0] + depths))
    ai, vpvs, facies = (np.array(one)[owner] for one in zip(*traces, strict=True))
    table = facies_table(pd.concat(beds))
    for number, blind in enumerate(wells):
        others = {name: well for name, well in wells.items() if name != blind}
        field = lz.Field(others, facies=table[table["well"] != blind], settings={"cubes": {"domain": "depth"}})
        survey = Survey(field, ai, vpvs, facies, owner == number, lines + 1, places, TOP, STEP)
        yield noisy(survey, 0.02, 0.02, (1.2, 1.2, 1))


def _trace(table: pd.DataFrame, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Blur a log to these depths, with the facies that fills most of the response; nothing in its gaps."""
    gaps = np.abs(depths[:, None] - table["md"].to_numpy())
    response = np.exp(-0.5 * np.minimum(gaps / BLUR, 10) ** 2)
    response /= response.sum(axis=1, keepdims=True)
    logged = gaps.min(axis=1) < STEP / 2
    ai, vpvs = np.where(logged, np.exp(response @ np.log(table[["ai", "vpvs"]].to_numpy())).T, np.nan)
    shares = pd.get_dummies(table["facies"])
    commonest = shares.columns.to_numpy(object)[(response @ shares.to_numpy(float)).argmax(axis=1)]
    return ai, vpvs, np.where(logged, commonest, None)
