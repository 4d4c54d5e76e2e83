"""Classifying a pair of cubes, a block of traces at a time."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone import io
from lithozone.io.segy.cube import Cube, Traces, trace_record
from lithozone.io.segy.writing import OutputCube, derived_cubes
from lithozone.learning.metrics import UNCLASSIFIED
from lithozone.model import Array, Finding, InputError
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread

from .classifier import ElasticClassifier
from .inversion import check_same_traces, unit_factors
from .lookup import Lookup
from .tie import Tie

BLOCK = 500_000  # samples
PROBES = 400  # traces whose values settle the units
_NULL = 1e20  # and beyond; zero and negative values are nulls too


@dataclass(frozen=True, eq=False)
class FaciesVolume:
    """Classified cubes on disk.

    Attributes
    ----------
    window, window_reason
        Top and base of what was classified, in the unit of ``tie``, and in words why.
    factors
        What turned the cubes' samples into m/s·g/cm³ and Vp/Vs.
    legend
        ``code``, ``facies`` and the ``file`` of its probability. Code 0 is unclassified.
    counts
        Samples of each facies.
    unclassified
        The other samples, by reason: outside the window, no data, or unlike any facies.
    """

    folder: Path
    tie: Tie
    model: ElasticClassifier
    window: tuple[float, float]
    window_reason: str
    factors: tuple[float, float]
    legend: pd.DataFrame
    counts: pd.Series
    unclassified: dict[str, int]

    def open(self, name: str) -> Cube:
        """Open one of the cubes, such as ``facies.sgy``."""
        return io.open_cube(self.folder / name, self.tie.ai.line_bytes, self.tie.ai.xy_bytes)


def classify_cubes(tie: Tie, model: ElasticClassifier, folder: str | Path) -> FaciesVolume:
    """Write ``facies.sgy``, ``p_<facies>.sgy``, ``confidence.sgy``, ``porosity.sgy`` and ``legend.csv``.

    Confidence is the probability of the most likely facies. Porosity is each facies' line against
    impedance, weighted by its probability. An unclassified sample is 0 in every cube.
    """
    out, inputs = Path(folder), [*tie.field.files, tie.ai.path, tie.vpvs.path]
    io.check_target(out / "legend.csv", inputs)
    window, reason, tied = _window(tie, model)
    factors = _factors(tie, model, window, overlap=0.2 if tied else 0.03)
    files = [f"p_{stem}.sgy" for stem in io.safe_names(model.classes_).values()]
    contents = {
        "facies.sgy": "facies codes, named in legend.csv",
        **{file: f"probability of {name}" for file, name in zip(files, model.classes_, strict=True)},
        "confidence.sgy": "probability of the most likely facies",
        **({"porosity.sgy": "porosity, v/v"} if model.porosity_ else {}),
    }
    if (taken := [name for name in contents if (out / name).exists()]) and not (out / "legend.csv").exists():
        raise InputError(f"{out / taken[0]} is not from an earlier classification; choose another folder with --out")
    with derived_cubes(tie.ai, {out / name: words for name, words in contents.items()}, inputs) as outputs:
        work = _Work(tie.ai, tie.vpvs, Lookup.of(model, factors), window, outputs)
        totals = reduce(np.add, spread(work.classify, tie.ai.blocks(BLOCK), "Classifying cubes"))
    outside, no_data, blank, *counts = totals
    legend = pd.DataFrame(
        {"code": range(len(files) + 1), "facies": [UNCLASSIFIED, *model.classes_], "file": ["", *files]}
    )
    io.write_table(legend, out / "legend.csv", inputs)

    unlike = int(blank - no_data)
    if unlike > 0.1 * (unlike + sum(counts)):
        message = (
            f"{unlike / (unlike + sum(counts)):.0%} of the window is unlike any facies in the wells and stays "
            "unclassified; if that is inversion error, widen the densities with --ai-error and --vpvs-error"
        )
        notify(Finding("much of the cube is unclassified", message))
    if not model.porosity_:
        notify(Finding("no porosity cube", "no well has a porosity or density log where it has facies"))
    if stale := sorted({path.name for path in (*out.glob("p_*.sgy"), *out.glob("porosity.sgy"))} - {*contents}):
        notify(Finding("cubes of an earlier run", f"{', '.join(stale)} in {out} no longer match facies.sgy"))
    reasons = {"outside the window": int(outside), "no data": int(no_data), "unlike any facies": unlike}
    return FaciesVolume(out, tie, model, window, reason, factors, legend, pd.Series(counts, model.classes_), reasons)


@dataclass(frozen=True, eq=False)
class _Work:
    ai: Cube
    vpvs: Cube
    lookup: Lookup
    window: tuple[float, float]
    outputs: list[OutputCube]

    def classify(self, block: range) -> Array:
        """Write one block of every cube. Count its samples outside the window, without data, and with each code."""
        ai, vpvs = self.ai.read(block), self.vpvs.read(block)
        check_same_traces(ai, vpvs, block.start)
        span, inside = _within(ai, self.window)
        values = ai.values(span), vpvs.values(span)
        usable = inside & _has_data(*values) & ~(ai.dead() | vpvs.dead())[:, None]
        records = np.zeros(len(block), trace_record(self.ai.samples))
        records["header"] = ai.headers()
        for output, layer in zip(self.outputs, self.lookup.results(*values, usable), strict=True):
            records["values"][:, span] = layer
            output.put(block.start, records)
            if output is self.outputs[0]:
                codes = layer.astype(np.int16)
        counts = [np.count_nonzero(codes == code + 1) for code in range(len(self.lookup.model.classes_))]
        in_window = np.count_nonzero(inside)
        outside = records["values"].size - in_window
        return np.array([outside, in_window - np.count_nonzero(usable), in_window - sum(counts), *counts])


def _within(traces: Traces, window: tuple[float, float]) -> tuple[slice, Array]:
    """Return the samples that any trace has in the window, and which of those each trace has."""
    position = (np.array(window)[:, None] - traces.starts()) / traces.cube.interval
    first = np.ceil(position[0] - 1e-6).clip(0, traces.cube.samples).astype(np.int32)
    after = (np.floor(position[1] + 1e-6) + 1).clip(0, traces.cube.samples).astype(np.int32)
    span = np.arange(first.min(), after.max(), dtype=np.int32)
    return slice(first.min(), after.max()), (span >= first[:, None]) & (span < after[:, None])


def _has_data(ai: Array, vpvs: Array) -> Array:
    return (np.minimum(ai, vpvs) > 0) & (np.maximum(ai, vpvs) < _NULL)


def _window(tie: Tie, model: ElasticClassifier) -> tuple[tuple[float, float], str, bool]:
    """Return the window, the reason for it, and whether it is just what the wells cover."""
    stated, whole, (first, last) = tie.inversion.window, (-np.inf, np.inf), tie.ai.levels[[0, -1]]
    extent = f"the cube runs from {first:g} to {last:g} {tie.unit}"
    if stated == "all":
        return whole, "the whole cube, as asked", False
    if stated is not None:
        top, base = sorted(stated)
        if not (top <= last and base >= first):
            raise InputError(f"the window {top:g} to {base:g} is outside the cubes: {extent}; give one within that")
        return (top, base), "the window asked for", False
    placed = tie.placed(model.samples_).dropna(subset="level")
    levels = placed.loc[placed["trace"] >= 0, "level"] if (placed["trace"] >= 0).any() else placed["level"]
    if levels.between(first, last).any():
        step = tie.ai.interval
        top, base = np.floor((levels.min() - first) / step), np.ceil((levels.max() - first) / step)
        return (first + top * step, first + base * step), "the interval that the wells' facies cover", True
    cause = "have no checkshots" if tie.unit == "ms" else "have no datum"
    cause = f"lie at {levels.min():.0f} to {levels.max():.0f} {tie.unit}, but {extent}" if len(levels) else cause
    message = f"the wells with facies {cause}, so the whole cube is classified, overburden too; limit it with --window"
    notify(Finding("wells not tied to the cube", message))
    return whole, "the whole cube, since the wells could not be tied to it", False


def _factors(tie: Tie, model: ElasticClassifier, window: tuple[float, float], overlap: float) -> tuple[float, float]:
    """Settle the units from traces all over the cubes, trying more of them where most are dead."""
    for count in (PROBES, 10 * PROBES):
        numbers = np.sort(np.random.default_rng(0).choice(tie.ai.traces, min(count, tie.ai.traces), replace=False))
        ai, vpvs = tie.ai.read(numbers), tie.vpvs.read(numbers)
        span, inside = _within(ai, window)
        values = np.dstack([ai.values(span), vpvs.values(span)])[inside & ~(ai.dead() | vpvs.dead())[:, None]]
        values = values[_has_data(*values.T)]
        if len(values) > (1000 if count == PROBES else 0):
            wells = model.samples_[["ai", "vpvs"]].to_numpy()
            return unit_factors((tie.ai, tie.vpvs), values.astype(float), wells, overlap, tie.inversion.ai_unit)
    raise InputError(
        f"{tie.ai.path.name} and {tie.vpvs.path.name} hold only dead traces, zeros or nulls in the window; "
        "check the export, or choose another window with --window"
    )
