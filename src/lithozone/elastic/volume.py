"""Classifying cubes, a block of traces at a time."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from lithozone import io
from lithozone.io.segy.cube import Cube, Traces, trace_record
from lithozone.io.segy.writing import OutputCube, derived_cubes, open_derived
from lithozone.learning.metrics import UNCLASSIFIED
from lithozone.model import Array, Finding
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread

from .calibration.measuring import CubeCalibration
from .calibration.plan import CubePlan, plan_cubes
from .classifier import ElasticClassifier
from .inversion import check_same_traces, has_data
from .lookup import NULL_POROSITY, Lookup
from .tie import Tie
from .window import CubeWindow

BLOCK = 500_000  # samples
_MUCH_UNCLASSIFIED = 0.1  # share of the window
_ROUNDING = 1e-6  # samples


@dataclass(frozen=True, eq=False)
class FaciesVolume:
    """Classified cubes on disk.

    Attributes
    ----------
    plan
        How they were classified.
    window
        The highest top and the lowest base of what was classified, in the unit of ``tie``.
    legend
        ``code``, ``facies`` and the ``file`` of its probability. Code 0 is unclassified.
    counts
        Samples of each facies.
    unclassified
        The other samples, by reason: outside the window, no data, or unlike any facies.
    """

    folder: Path
    plan: CubePlan
    window: tuple[float, float]
    legend: pd.DataFrame
    counts: pd.Series
    unclassified: dict[str, int]

    @property
    def tie(self) -> Tie:
        return self.plan.tie

    @property
    def model(self) -> ElasticClassifier:
        """The classifier as it was suited to the cubes."""
        return self.plan.model

    @property
    def calibration(self) -> CubeCalibration:
        return self.plan.calibration

    def open(self, name: str) -> Cube:
        """Open one of the cubes, such as ``facies.sgy``."""
        return open_derived(self.folder / name, self.tie.ai)


def classify_cubes(tie: Tie, model: ElasticClassifier, folder: str | Path) -> FaciesVolume:
    """Write ``facies.sgy``, ``p_<facies>.sgy``, ``confidence.sgy``, ``porosity.sgy`` and ``legend.csv``.

    The cubes are first calibrated at the tied wells, and a copy of the model is suited to them. Confidence is the
    probability of the most likely facies. Porosity is each facies' line against impedance, weighted by its
    probability. An unclassified sample is -999.25 in the porosity cube, and 0 in the others.
    """
    out, inputs = Path(folder), [*tie.field.files, *(cube.path for cube in tie.cubes)]
    io.check_target(out / "legend.csv", inputs)
    plan = plan_cubes(tie, model)
    classes, cubes = plan.model.classes_, plan.tie.cubes
    files = [f"p_{stem}.sgy" for stem in io.safe_names(classes).values()]
    contents = {
        "facies.sgy": "facies codes, named in legend.csv",
        **{file: f"probability of {name}" for file, name in zip(files, classes, strict=True)},
        "confidence.sgy": "probability of the most likely facies",
        **({"porosity.sgy": f"porosity, v/v; null is {NULL_POROSITY}"} if plan.model.porosity_ else {}),
    }
    with derived_cubes(tie.ai, {out / name: words for name, words in contents.items()}, inputs) as outputs:
        work = _Work(cubes, plan.factors, plan.calibration, plan.window, Lookup.of(plan.model), outputs)
        totals = reduce(np.add, spread(work.classify, tie.ai.blocks(BLOCK), "Classifying cubes"))
    legend = pd.DataFrame({"code": range(len(files) + 1), "facies": [UNCLASSIFIED, *classes], "file": ["", *files]})
    io.write_table(legend, out / "legend.csv", inputs)

    outside, no_data, unlike, *counts = totals.tolist()
    reasons = {"outside the window": outside, "no data": no_data, "unlike any facies": unlike}
    tops, bases = plan.window.at(tie.survey.places)
    window = float(tops.min()), float(bases.max())
    volume = FaciesVolume(out, plan, window, legend, pd.Series(counts, classes), reasons)
    _report(volume, {*contents})
    return volume


def _report(volume: FaciesVolume, written: set[str]) -> None:
    unlike = volume.unclassified["unlike any facies"]
    if (share := unlike / max(unlike + volume.counts.sum(), 1)) > _MUCH_UNCLASSIFIED:
        message = (
            f"{share:.0%} of the window is unlike any facies in the wells and stays unclassified; "
            "if that is inversion error, widen the densities with ai_error and vpvs_error"
        )
        notify(Finding("much of the cube is unclassified", message))
    if not volume.model.porosity_:
        notify(Finding("no porosity cube", "no well has a porosity or density log where it has facies"))
    there = {path.name for pattern in ("p_*.sgy", "porosity.sgy") for path in volume.folder.glob(pattern)}
    if stale := sorted(there - written):
        notify(Finding("cubes of an earlier run", f"{', '.join(stale)} no longer match facies.sgy"))


@dataclass(frozen=True, eq=False)
class _Work:
    """What a worker needs, and no more, since it may be sent to another machine."""

    cubes: tuple[Cube, ...]
    factors: tuple[float, ...]
    calibration: CubeCalibration
    window: CubeWindow
    lookup: Lookup
    outputs: list[OutputCube]

    def classify(self, block: range) -> Array:
        """Write one block of every cube.

        Returns its samples outside the window, without data, unlike any facies, and then of each facies.
        """
        traces = [cube.read(block) for cube in self.cubes]
        if len(traces) > 1:
            check_same_traces(traces[0], traces[1], block.start)
        span, inside = _within(traces[0], self.window)
        values, usable = self._corrected(traces, block, span)
        usable &= inside

        records = np.zeros(len(block), trace_record(self.cubes[0].samples))
        records["header"] = traces[0].headers()
        layers = self.lookup.results(values, usable)
        for output, layer, null in zip(self.outputs, layers, self.lookup.unclassified, strict=True):
            if null:  # only the last cube has one
                records["values"] = null
            records["values"][:, span] = layer
            output.put(block.start, records)
            if output is self.outputs[0]:
                codes = layer.astype(np.int16)

        counts = [np.count_nonzero(codes == code + 1) for code in range(len(self.lookup.model.classes_))]
        in_window, with_data = np.count_nonzero(inside), np.count_nonzero(usable)
        return np.array([records["values"].size - in_window, in_window - with_data, with_data - sum(counts), *counts])

    def _corrected(self, traces: list[Traces], block: range, span: slice) -> tuple[list[Array], Array]:
        """Return each cube's samples on the scale of the logs, and where all of them have data."""
        easting, northing = traces[0].places().T[:, :, None]
        starts = traces[0].starts()[:, None]
        starts = starts if np.ptp(starts) else starts[:1]  # one row of levels then serves every trace
        levels = starts + self.cubes[0].interval * np.arange(self.cubes[0].samples)[span]
        smoothed = self.calibration.smoothing.values(traces, np.arange(block.start, block.stop), span)
        values, usable = [], np.ones(smoothed[0].shape, bool)
        for stored, factor, bias in zip(smoothed, self.factors, self.calibration.biases, strict=True):
            usable &= has_data(stored)
            values.append(bias.removed(stored, easting, northing, levels, factor))
        return values, usable


def _within(traces: Traces, window: CubeWindow) -> tuple[slice, Array]:
    """Return the samples that any trace has in the window, and which of those each trace has."""
    top, base = (window.at(traces.places()) - traces.starts()) / traces.cube.interval
    if (top == top[0]).all() and (base == base[0]).all():
        top, base = top[:1], base[:1]  # one row then serves every trace
    first = np.ceil(top - _ROUNDING).clip(0, traces.cube.samples).astype(np.int32)
    after = (np.floor(base + _ROUNDING) + 1).clip(0, traces.cube.samples).astype(np.int32)
    span = np.arange(first.min(), after.max(), dtype=np.int32)
    inside = (span >= first[:, None]) & (span < after[:, None])
    return slice(first.min(), after.max()), np.broadcast_to(inside, (len(traces.stored), len(span)))
