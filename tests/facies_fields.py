"""Small fields whose facies are known, for the facies and logs tests."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

import lithozone as lz
from lithozone.model import facies_at, facies_table, tops_table

STEP = 0.15
CURVES = ("GR", "RHOB", "NPHI", "DT")
ROCKS = {"Sand": (30, 2.25, 0.2, 85), "Shale": (110, 2.5, 0.35, 95), "Lime": (25, 2.68, 0.05, 55)}
NOISE = (5, 0.02, 0.015, 2)
QUICK = {"trees": 15, "members": 2}


def bedded_field(wells=5, length=60.0, seed=0):
    """Return a field with every well's true facies as a log interpretation, and two zones."""
    rng = np.random.default_rng(seed)
    made, beds, tops = {}, [], []
    for number in range(wells):
        name, md = f"W-{number + 1}", 1000 + STEP * np.arange(round(length / STEP))
        edges = (999 + np.cumsum([0, *rng.uniform(1, 4, int(length) + 2)])).round(2)
        kinds = np.cumsum(rng.integers(1, 3, len(edges) - 1)) % 3
        own = pd.DataFrame({"well": name, "top": edges[:-1], "base": edges[1:], "facies": np.array([*ROCKS])[kinds]})
        own = own[own["top"] < md[-1]].assign(source="log")
        values = gaussian_filter1d(np.array([ROCKS[rock] for rock in facies_at(own, md)], float), 0.7, axis=0)
        curves = dict(zip(CURVES, (values + rng.normal(size=values.shape) * NOISE).T, strict=True))
        units = dict(zip(CURVES, ("API", "g/cm³", "v/v", "µs/ft"), strict=True))
        made[name] = lz.Well(
            name, md, curves, units=units, easting=700.0 * number, northing=300.0 * (number % 2), kb=25
        )
        beds.append(own)
        tops += [{"well": name, "top": "Upper", "md": 1000.0}, {"well": name, "top": "Lower", "md": 1000 + length / 2}]
    return lz.Field(made, tops_table(tops), facies_table(pd.concat(beds)), name="bedded")


def with_well(field, name, **changes):
    return replace(field, wells={**field.wells, name: replace(field.wells[name], **changes)})


def with_beds(field, *rows):
    added = facies_table([dict(zip(("well", "top", "base", "facies"), row, strict=True), source="log") for row in rows])
    return replace(field, facies=pd.concat([field.facies, added], ignore_index=True))


def as_core(field, shifts, top=1015, base=1045, source="core"):
    """Keep only a cored interval of the named wells, each described too shallow by its shift."""
    beds = field.facies
    core = beds[beds["well"].isin(list(shifts)) & (beds["top"] > top) & (beds["base"] < base)]
    moved = core["well"].map(shifts)
    core = core.assign(top=core["top"] - moved, base=core["base"] - moved, source=source)
    return replace(field, facies=pd.concat([beds[~beds["well"].isin(list(shifts))], core], ignore_index=True))


def accuracy(predictions, truth, well):
    rows = predictions[predictions["well"] == well]
    return np.mean(rows["facies"].to_numpy() == facies_at(truth.facies[truth.facies["well"] == well], rows["md"]))


def write_field(field, folder):
    (folder / "logs").mkdir(parents=True)
    for well in field.wells.values():
        pd.DataFrame({"well": well.name, "md_m": well.md.round(4), **well.curves}).to_csv(
            folder / "logs" / f"{well.name}.csv", index=False
        )
    field.tops[["well", "top", "md"]].to_csv(folder / "tops.csv", index=False)
    if len(field.facies):
        field.facies[["well", "top", "base", "facies", "source"]].to_csv(folder / "facies.csv", index=False)
    return folder
