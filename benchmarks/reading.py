"""Reading and writing: beside lasio and pandas, and as a field grows."""

import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import lasio
import numpy as np
import pandas as pd

import lithozone as lz

from .harness import Bench, measure


def run(bench: Bench) -> None:
    logging.getLogger("lasio").setLevel(logging.ERROR)
    scratch, table, well = bench.scratch, _logs(wells=50, samples=20_000), _logs(1, 100_000).drop(columns="facies")
    write = partial(lz.io.write_logs, stamp=False)
    theirs = partial(table.to_csv, scratch / "pandas.csv", index=False)
    _beside(bench, "write 1,000,000 rows as CSV", partial(write, table, scratch / "logs.csv"), "pandas", theirs)
    theirs = partial(_write_with_lasio, well, scratch / "lasio.las")
    _beside(bench, "write 100,000 rows as LAS", partial(write, well, scratch / "one.las"), "lasio", theirs)
    _alone(bench, "write 1,000,000 rows as 50 LAS files", partial(write, table, scratch / "many.las"))
    _alone(bench, "read 1,000,000 rows of CSV", partial(lz.io.read_file, scratch / "logs.csv"))
    _alone(bench, "read 1,000,000 rows of a DataFrame", partial(lz.Field.from_frames, table))
    for wells in (2_000, 20_000):
        _alone(bench, f"read a field of {wells:,} wells", partial(lz.read_field, _field(scratch / str(wells), wells)))

    for name in ("force2020", "athabasca"):
        folder = bench.data_set(name)
        files = sorted((folder / "logs").iterdir())
        _beside(bench, f"read {name}", partial(lz.read_field, folder), "lasio", partial(_read_with_lasio, files))
    _alone(bench, "read athabasca for one well", partial(lz.read_field, folder, [files[0].stem]))


def _seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Return the time on the clock, and that of the processor over all threads, which other work disturbs less."""
    start = time.process_time()
    return measure(work).seconds, time.process_time() - start


def _alone(bench: Bench, case: str, work: Callable[[], object]) -> None:
    seconds, cpu_seconds = _seconds(work)
    bench.record(case, seconds=seconds, cpu_seconds=cpu_seconds)


def _beside(bench: Bench, case: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object]) -> None:
    (clock, cpu), (peer_clock, peer_cpu) = _seconds(ours), _seconds(theirs)
    ratios = {"times_faster": peer_clock / clock, "times_less_cpu": peer_cpu / cpu}
    bench.record(case, peer=peer, seconds=clock, peer_seconds=peer_clock, cpu=cpu, peer_cpu=peer_cpu, **ratios)


def _logs(wells: int, samples: int) -> pd.DataFrame:
    chance, rows = np.random.default_rng(0), wells * samples
    index = {"well": np.repeat([f"W-{n}" for n in range(wells)], samples), "md": np.tile(np.arange(samples) / 8, wells)}
    means = {"GR": 70, "RHOB": 2.4, "NPHI": 0.2, "DT": 90, "RDEP": 5}
    curves = {name: chance.normal(mean, mean / 20, rows).round(4) for name, mean in means.items()}
    return pd.DataFrame({**index, "unit": "m", "facies": chance.choice(["Sand", "Shale"], rows), **curves})


def _field(folder: Path, wells: int) -> Path:
    """Write a field whose wells each have a log of 200 samples, a head and eight tops."""
    (log,) = lz.io.write_logs(_logs(1, 200).drop(columns="facies"), folder / "logs" / "W-0.las", stamp=False)
    text, names = log.read_text(), [f"W-{n}" for n in range(wells)]
    for name in names:
        log.with_stem(name).write_text(text.replace("W-0", name))
    east, north, kb = np.random.default_rng(0).uniform([4e5, 6e6, 300], [6e5, 6.2e6, 900], (wells, 3)).T
    lz.io.write_table(
        pd.DataFrame({"well": names, "easting": east, "northing": north, "kb_m": kb}), folder / "wells.csv"
    )
    tops = [(name, f"Top {letter}", 3.0 * place) for name in names for place, letter in enumerate("ABCDEFGH")]
    lz.io.write_table(pd.DataFrame(tops, columns=["well", "top", "md_m"]), folder / "tops.csv")
    return folder


def _read_with_lasio(files: list[Path]) -> None:
    for file in files:
        lasio.read(str(file))


def _write_with_lasio(table: pd.DataFrame, path: Path) -> None:
    file = lasio.LASFile()
    for name in table.columns.drop(["well", "unit"]):
        file.append_curve(name, table[name].to_numpy())
    file.write(str(path), version=2)
