"""Writing a synthetic field as the ordinary files that a geologist would have."""

import filecmp
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lithozone import io
from lithozone.io.export.scratch import scratch_folder
from lithozone.model import Field, InputError, Trajectory, Well
from lithozone.runtime.monitor import track

from . import tidal
from .rock import FACIES
from .synthetic import Synthetic

_METRES = {name: f"{name}_m" for name in ("md", "kb", "easting", "northing")}


def write_field(synthetic: Synthetic, folder: str | Path, cubes: bool = True) -> Path:
    """Write a field folder, with the true answers under ``results/truth``, where they are never read as input.

    A tidal field also gets impedance and Vp/Vs cubes, unless ``cubes`` is false. The folder must be
    new, empty, or hold this same field: no file that differs is ever replaced or added to.
    """
    target = Path(folder)
    if target.is_file():
        raise InputError(f"{target} is a file; give a new or empty folder")
    if not (target / "lithozone.toml").exists():
        _refuse_strangers(target, _files(target))
    target.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target) as staged:
        _write(synthetic, staged, cubes and synthetic.earth.units == tidal.UNITS)
        ours = _files(staged)
        there = [name for name in _files(target) if name.parts[0] != "results"]
        _refuse_strangers(target, sorted({*there} - {*map(Path, filecmp.cmpfiles(target, staged, there, False)[0])}))
        for name in sorted(ours, key=lambda name: name.suffix != ".toml"):  # first, so that a second try is let in
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).replace(target / name)
    return target


def _files(folder: Path) -> list[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not name.parts[0].startswith("."))


def _refuse_strangers(folder: Path, names: list[Path]) -> None:
    if names:
        raise InputError(
            f"{folder} holds {names[0]}, which is not this synthetic field's, so nothing was written; "
            f"give a new or empty folder, or use `lithozone run` on the field that is there"
        )


def _write(synthetic: Synthetic, folder: Path, cubes: bool) -> None:
    field = synthetic.field
    heads = [
        {"well": well.name, "parent": well.parent, "easting": well.easting, "northing": well.northing, "kb": well.kb}
        for well in field.wells.values()
    ]
    _write_table(pd.DataFrame(heads).dropna(axis=1, how="all"), folder / "wells.csv")
    for well in track(field.select(), "Writing wells"):
        _write_well(well, folder)
    _write_answers(field, folder)
    _write_answers(synthetic.truth, folder / "results" / "truth")
    settings = {**field.settings, **(_write_cubes(synthetic, folder) if cubes else {})}
    (folder / "lithozone.toml").write_text(_toml(settings), encoding="utf-8")


def _write_table(table: pd.DataFrame, path: Path) -> None:
    io.write_table(table.rename(columns=_METRES), path)


def _write_well(well: Well, folder: Path) -> None:
    name = io.safe_name(well.name)
    header: dict[str, Any] = {"COMP": "Synthetic data", "EKB": (well.kb, "m")}
    io.write_logs(well.to_frame(), folder / "logs" / f"{name}.las", header=header, stamp=False)
    if well.trajectory:
        _write_table(_survey(well.trajectory), folder / "surveys" / f"{name}.csv")
    if shots := well.checkshots:
        _write_table(pd.DataFrame({"md": shots.md, "twt_ms": shots.twt}), folder / "checkshots" / f"{name}.csv")


def _survey(path: Trajectory) -> pd.DataFrame:
    east, north, down = np.asarray(path.directions).T
    angles = {"inclination": np.arccos(down), "azimuth": np.arctan2(east, north)}
    return pd.DataFrame({"md": path.md, **{name: np.degrees(angle) % 360 for name, angle in angles.items()}}).round(2)


def _write_answers(field: Field, folder: Path) -> None:
    _write_table(field.tops[["well", "top", "md", "status", "type"]], folder / "tops.csv")
    if len(field.facies):
        _write_table(field.facies.rename(columns={"top": "top_m", "base": "base_m"}), folder / "facies.csv")


def _write_cubes(synthetic: Synthetic, folder: Path) -> dict[str, Any]:
    """Write the cubes and their true facies, and return the settings that name them."""
    from .cubes import INTERVAL, START, inverted_cubes

    cubes = inverted_cubes(synthetic.earth)
    codes = ", ".join(f"{code} {name}" for code, name in enumerate(FACIES, 1))
    contents = {
        "cubes/ai.sgy": (cubes.ai, "Acoustic impedance in g/cm3*m/s"),
        "cubes/vpvs.sgy": (cubes.vpvs, "Vp/Vs"),
        "results/truth/facies.sgy": (cubes.facies + 1, f"True facies:\n{codes}"),
    }
    for name, (values, words) in contents.items():
        text = f"{synthetic.field.name}\n{words}\nTwo-way time in ms"
        io.write_cube(folder / name, values, cubes.lines, cubes.places, START, INTERVAL, text)
    return {"cubes": {"ai": "cubes/ai.sgy", "vpvs": "cubes/vpvs.sgy", "domain": "time"}}


def _toml(settings: Mapping[str, Any]) -> str:
    """Write plain values and one level of tables; for these, JSON's spelling is TOML's too."""
    tables = {name: value for name, value in settings.items() if isinstance(value, dict)}
    lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items() if name not in tables]
    for title, table in tables.items():
        lines += ["", f"[{title}]", *(f"{name} = {json.dumps(value)}" for name, value in table.items())] * bool(table)
    return "\n".join(lines) + "\n"
