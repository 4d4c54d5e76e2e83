"""Taking out of a log what cannot be rock."""

from typing import Literal

import numpy as np
from scipy.interpolate import BarycentricInterpolator

from lithozone.model import Array, Well, runs
from lithozone.model.curves import CATALOGUE

Cleaning = Literal["plausible", "pauta", "off"]

STUCK = 10.0  # metres of one exact value that no working tool reads
LONGEST_FILL = 3  # samples; across more, a polynomial invents beds


def cleaned(well: Well, curve: str, rule: Cleaning = "plausible") -> Array:
    """Return a curve as it is learned from: cleaned, and as log10 for resistivity and permeability.

    Parameters
    ----------
    rule
        ``plausible`` drops values that no rock gives and stretches where the tool was stuck, so
        coals and anhydrites stay. ``pauta`` then applies :func:`pauta`. ``off`` keeps everything.

    Returns
    -------
    values
        On ``well.md``, with NaN for gaps; all NaN if the well lacks the curve.
    """
    if curve not in well.curves:
        return np.full(len(well.md), np.nan)
    values = np.array(well.curves[curve], dtype=float)
    values[~np.isfinite(values)] = np.nan
    if rule != "off":
        low, high = CATALOGUE[curve].plausible if curve in CATALOGUE else (-np.inf, np.inf)
        values[(values < low) | (values > high) | _stuck(well.md, values)] = np.nan
    if is_logarithmic(curve):
        values = np.log10(np.maximum(values, 1e-3))
    return pauta(well.md, values) if rule == "pauta" else values


def is_logarithmic(curve: str) -> bool:
    return curve in CATALOGUE and CATALOGUE[curve].logarithmic


def pauta(md: Array, values: Array) -> Array:
    """Apply the Pauta rule: drop samples over three standard deviations from the log's mean.

    Runs of up to three dropped samples are filled by the cubic Lagrange polynomial through the two
    samples on each side. Longer runs, and gaps that were there before, are left as NaN.
    """
    if not np.isfinite(values).any():
        return values.copy()
    gross = np.abs(values - np.nanmean(values)) > 3 * np.nanstd(values)
    kept = np.where(gross, np.nan, values)
    filled = kept.copy()
    for start, stop in zip(*runs(gross), strict=True):
        if gross[start] and stop - start <= LONGEST_FILL and start >= 2 and stop + 2 <= len(values):
            sides = [start - 2, start - 1, stop, stop + 1]
            if np.isfinite(kept[sides]).all():
                filled[start:stop] = BarycentricInterpolator(md[sides], kept[sides], rng=0)(md[start:stop])
    return filled


def _stuck(md: Array, values: Array) -> Array:
    starts, stops = runs(values)
    lengths = stops - starts
    # In a blocked or modelled log, constant beds are the rule and mean nothing.
    if 2 * lengths[lengths > 2].sum() > np.isfinite(values).sum():
        return np.zeros(len(values), dtype=bool)
    return np.repeat((lengths > 20) & (md[stops - 1] - md[starts] > STUCK), lengths)
