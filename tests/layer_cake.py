"""A small field of flat layers with known tops, in memory or as a folder, for testing what users see."""

import numpy as np
import pandas as pd

from lithozone.model import METRES, Field, Well, facies_table, tops_table

TOPS = ("Cap", "Upper Sand", "Barrier", "Lower Sand", "Basal Shale")
SHALE = np.array([0.55, 0.95, 0.1, 0.8, 0.2, 0.9])  # above the first top, then in each zone
HOSTILE = "<img src=x onerror=alert(1)> $\\frac{$"


def true_tops(number):
    """Return the measured depths of the tops in the well with this number, in metres."""
    thickness = np.array([14, 18, 6, 20]) * np.random.default_rng(number).uniform(0.8, 1.2, 4)
    return (1030 + 2.0 * number + np.append(0, np.cumsum(thickness))).round(2)


def layer_cake(names=("W-1", "W-2", "W-3", "W-4", "W-5", "W-6"), blind=2, samples=560, unit="m"):
    """Return a field whose last ``blind`` wells have no tops."""
    wells, tops, beds = {}, [], []
    for number, name in enumerate(names):
        random = np.random.default_rng(100 + number)
        md = np.linspace(1000, 1140, samples, endpoint=False) + 2.0 * number
        depths = true_tops(number)
        noise = np.convolve(random.normal(0, 0.16, samples), np.ones(5) / 5, "same")
        shale = SHALE[np.searchsorted(depths, md, side="right")] + noise
        curves = {
            "GR": 25 + 105 * shale,
            "RDEP": 10 ** (1.5 - 1.2 * shale),
            "RHOB": 2.2 + 0.3 * shale,
            "NPHI": 0.18 + 0.18 * shale,
        }
        units = {"GR": "API", "RDEP": "ohm·m", "RHOB": "g/cm³", "NPHI": "v/v"}
        place = {"easting": 500_000 + 700.0 * (number * 7 % 11), "northing": 6_100_000 + 500.0 * (number * 3 % 7)}
        wells[name] = Well(name, md, curves, units=units, kb=30.0 + number, **place)
        if number < len(names) - blind:
            tops += [{"well": name, "top": top, "md": depth} for top, depth in zip(TOPS, depths, strict=True)]
            beds += [
                {"well": name, "top": top, "base": base, "facies": "Sand" if share < 0.5 else "Shale"}
                for top, base, share in zip(depths, depths[1:], SHALE[1:], strict=False)
            ]
    return Field(wells, tops_table(tops), facies_table(beds), tops_unit=unit, name="Layer cake", synthetic=True)


def write_folder(field, folder, facies=False):
    """Write a field as CSV files, with its tops in its own unit."""
    (folder / "logs").mkdir(parents=True)
    heads = []
    for number, well in enumerate(field.wells.values()):
        pd.DataFrame({"md_m": well.md, **well.curves}).round(4).to_csv(folder / "logs" / f"{number}.csv", index=False)
        heads.append((well.name, f"{number}.csv", well.easting, well.northing, well.kb))
    pd.DataFrame(heads, columns=["well", "file", "easting", "northing", "kb_m"]).to_csv(
        folder / "wells.csv", index=False
    )
    if len(field.tops):
        depths = {f"md_{field.tops_unit}": (field.tops["md"] / METRES[field.tops_unit]).round(3)}
        field.tops[["well", "top"]].assign(**depths).to_csv(folder / "tops.csv", index=False)
    if facies:
        beds = field.facies[["well", "top", "base", "facies"]].rename(columns={"top": "top_m", "base": "base_m"})
        beds.to_csv(folder / "facies.csv", index=False)
    return folder
