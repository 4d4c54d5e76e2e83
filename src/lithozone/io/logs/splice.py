"""Joining several runs of one well."""

from collections.abc import Sequence

import numpy as np

from lithozone.io.names import distinct, label_key
from lithozone.model import Array, DiscreteCurve, Well
from lithozone.model.curves import CATALOGUE

_SAME_DEPTH = 1e-4  # metres
_GAP_STEPS = 2.5


def splice(runs: Sequence[Well]) -> tuple[Well, list[str]]:
    """Return the runs as one well, and the curves whose runs disagree where they overlap.

    The run with the most samples of known curves keeps its depths and values. The others add depths where it has
    none and fill its gaps, by interpolation that never bridges a gap of their own.
    """
    if len(runs) == 1:
        return runs[0], []
    ranked = sorted(runs, key=_worth, reverse=True)
    md = np.empty(0)
    for run in [run for run in ranked if run.curves] or ranked:
        md = np.union1d(md, run.md[np.isnan(resample(md, np.zeros(len(md)), run.md))])

    curves: dict[str, Array] = {}
    units: dict[str, str] = {}
    classes: dict[str, DiscreteCurve] = {}
    disputed = []
    for run in ranked:
        for name, logged in run.curves.items():
            if units.get(name, run.units[name]).casefold() != run.units[name].casefold():
                name, unit = distinct(name, {known.casefold() for known in curves}), run.units[name]
            else:
                unit = run.units[name]
            values = resample(run.md, logged, md)
            if name in curves:
                apart = np.abs(curves[name] - values)
                if np.isfinite(apart).any() and np.nanmedian(apart) > 0.25 * np.nanstd(curves[name]) + 1e-9:
                    disputed.append(name)
                values = np.where(np.isnan(curves[name]), values, curves[name])
            curves[name], units[name] = values, unit
        for name, curve in run.discrete.items():
            classes[name] = _joined(classes[name], curve) if name in classes else curve
    return Well("", md, curves, classes, units, ranked[0].depth_unit), disputed


def resample(md: Array, values: Array, depths: Array) -> Array:
    """Return a curve at other depths: its own value on a sample, a straight line between neighbours, else NaN."""
    if not len(md):
        return np.full(len(depths), np.nan)
    after = np.clip(np.searchsorted(md, depths), 0, len(md) - 1)
    before = np.maximum(after - 1, 0)
    result = np.interp(depths, md, values, left=np.nan, right=np.nan)
    if len(md) > 1:
        result[md[after] - md[before] > _GAP_STEPS * np.median(np.diff(md))] = np.nan
    for side in (before, after):
        on_sample = np.abs(md[side] - depths) < _SAME_DEPTH
        result[on_sample] = values[side[on_sample]]
    return result


def _worth(run: Well) -> tuple[int, int]:
    return sum(int(np.isfinite(values).sum()) for name, values in run.curves.items() if name in CATALOGUE), len(run.md)


def _joined(first: DiscreteCurve, second: DiscreteCurve) -> DiscreteCurve:
    """Fill one curve of classes from another, whose codes may stand for other names."""
    names, codes = dict(first.names), second.codes.copy()
    code_of = {label_key(name): code for code, name in names.items()}
    for code, name in second.names.items() if names else ():
        new = code_of.setdefault(label_key(name), max(*names, int(np.nanmax(first.codes))) + 1)
        names.setdefault(new, name)
        codes[second.codes == code] = new
    # A row just past each run's end stops its last class from holding down to the next run.
    ends = [curve.md[-1] + (np.diff(curve.md).min() if len(curve.md) > 1 else 0.1) for curve in (first, second)]
    md = np.union1d(np.union1d(first.md, second.md).round(6), np.round(min(ends), 6))
    own = first.at(md)
    return DiscreteCurve(
        md, np.where(np.isnan(own), DiscreteCurve(second.md, codes).at(md), own), names or second.names
    )
