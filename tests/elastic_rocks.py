"""A flat-layered field and cubes of it, in which the right answer is known at every sample."""

from dataclasses import replace

import numpy as np
import segyio

from lithozone import io
from lithozone.model import Checkshots, Field, Well, facies_table, tops_table

#: Top (TVDSS in metres), facies, impedance, Vp/Vs and porosity of each layer.
LAYERS = [
    (0, "shale", 7000, 2.1, 0.08),
    (1020, "sand", 6000, 1.7, 0.26),
    (1050, "shale", 7000, 2.1, 0.08),
    (1065, "lime", 11000, 1.9, 0.04),
    (1090, "shale", 7000, 2.1, 0.08),
]
TOPS, NAMES, AI, VPVS, POROSITY = map(np.array, zip(*LAYERS, strict=True))
KB, VELOCITY = 25.0, 2500.0
GRID = np.indices((6, 8)).reshape(2, -1).T
LINES, PLACES = GRID + np.array([10, 200]), GRID[:, ::-1] * 25.0 + [400_000, 6_000_000]


def layer_at(tvdss):
    return np.searchsorted(TOPS, tvdss, side="right") - 1


def layered_field(wells=4, checkshots=True):
    rng, md = np.random.default_rng(0), np.arange(1000, 1110, 0.25) + KB
    layer, built, beds = layer_at(md - KB), {}, []
    for number in range(wells):
        ai, vpvs = (values[layer] * rng.normal(1, 0.02, len(md)) for values in (AI, VPVS))
        density = 2.65 - 1.65 * POROSITY[layer] * (2 - ai / AI[layer])
        slowness = 304_800 * density / ai
        gamma = np.where(NAMES[layer] == "shale", 110, 25) + rng.normal(0, 4, len(md))
        name, (easting, northing) = f"W-{number + 1}", PLACES[9 + 9 * number % 30]
        shots = Checkshots(md[[0, -1]], 2000 * (md[[0, -1]] - KB) / VELOCITY) if checkshots else None
        curves = {"DT": slowness, "DTS": slowness * vpvs, "RHOB": density, "GR": gamma}
        built[name] = Well(name, md, curves, easting=easting, northing=northing, kb=KB, checkshots=shots)
        edges = np.append(np.maximum(TOPS, 1000), 1110) + KB
        beds += [{"well": name, "top": edges[n], "base": edges[n + 1], "facies": str(NAMES[n])} for n in range(5)]
    zones = {"Reservoir": 1010, "Platform": 1060}
    tops = [{"well": name, "top": top, "md": depth + KB} for name in built for top, depth in zones.items()]
    return Field(built, tops_table(tops), facies_table(beds), name="layers")


def with_curves(field, change):
    return replace(field, wells={name: replace(well, curves=change(well.curves)) for name, well in field.wells.items()})


def without_curve(field, lost):
    return with_curves(field, lambda curves: {name: log for name, log in curves.items() if name != lost})


def layered_cubes(unit="ms"):
    """Return impedance and Vp/Vs traces, each sample's layer, and the first level and interval."""
    start, interval, metres = {"ms": (760, 1.0, VELOCITY / 2000), "m": (950, 1.0, 1.0), "ft": (3116, 4.0, 0.3048)}[unit]
    layer = np.tile(layer_at((start + interval * np.arange(200)) * metres), (len(GRID), 1))
    return AI[layer].astype(float), VPVS[layer], layer, start, interval


def write_pair(folder, ai, vpvs, start, interval):
    paths = {"ai": folder / "ai.sgy", "vpvs": folder / "vpvs.sgy"}
    for path, values in zip(paths.values(), (ai, vpvs), strict=True):
        io.write_cube(path, values, LINES, PLACES, start, interval)
    return paths


def segyio_cube(path, values, headers, format=5, endian="big", start=0, interval=4):
    """Write a file with segyio, as an independent writer. ``headers`` maps a byte to a value for every trace."""
    spec = segyio.spec()
    spec.samples, spec.tracecount = start + interval * np.arange(values.shape[1]), len(values)
    spec.format, spec.endian = format, endian
    with segyio.create(path, spec) as file:
        for number, trace in enumerate(values):
            words = {byte: int(np.broadcast_to(word, len(values))[number]) for byte, word in headers.items()}
            file.header[number] = {109: start, **words}
            file.trace[number] = trace.astype(file.dtype)
    return path


def traces_of(path):
    with segyio.open(path, ignore_geometry=True) as file:
        return file.trace.raw[:]
