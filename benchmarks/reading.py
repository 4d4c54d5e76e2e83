"""Reading and writing: beside lasio and pandas, and as a field grows."""

import logging
from functools import partial
from pathlib import Path

import lasio
import numpy as np
import pandas as pd

import lithozone as lz

from .harness import Bench


def run(bench: Bench) -> None:
    logging.getLogger("lasio").setLevel(logging.ERROR)
    table = _logs(wells=50, samples=20_000)
    csv = bench.scratch / "logs.csv"
    bench.side_by_side(
        "write 1,000,000 rows as CSV",
        partial(lz.io.write_logs, table, csv, stamp=False),
        {"pandas": partial(table.to_csv, bench.scratch / "pandas.csv", index=False)},
        repeats=1,
    )
    well = _logs(wells=1, samples=100_000).drop(columns="facies")
    bench.side_by_side(
        "write 100,000 rows as LAS",
        partial(lz.io.write_logs, well, bench.scratch / "ours.las"),
        {"lasio": partial(_write_with_lasio, well, bench.scratch / "theirs.las")},
        repeats=1,
    )
    bench.time("write 1,000,000 rows as 50 LAS files", partial(lz.io.write_logs, table, bench.scratch / "many.las"))
    bench.time("read 1,000,000 rows of CSV", partial(lz.io.read_file, csv))
    for wells in (2_000, 20_000):
        bench.time(
            f"read a field of {wells:,} wells", partial(lz.read_field, _field(bench.scratch / str(wells), wells))
        )

    for name in ("force2020", "athabasca"):
        folder = bench.data_set(name)
        files = sorted((folder / "logs").iterdir())
        bench.side_by_side(
            f"read {name}", partial(lz.read_field, folder), {"lasio": partial(_read_with_lasio, files)}, repeats=1
        )
    bench.time("read athabasca for one well", partial(lz.read_field, folder, [files[0].stem]), repeats=2)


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
