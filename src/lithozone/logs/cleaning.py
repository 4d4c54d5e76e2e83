"""Taking out of a log what cannot be rock."""

from typing import Literal

import numpy as np

from lithozone.model import Array, Well, runs
from lithozone.model.curves import CATALOGUE
from lithozone.model.dead_tool import stuck_samples

Cleaning = Literal["plausible", "pauta", "off"]

WASHOUT = 4.0  # inches over gauge at which pad tools read mud
GAUGE_BLOCK = 50  # metres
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
    return cleaned_values(well.md, well.curves[curve], curve, rule)


def cleaned_values(md: Array, values: Array, curve: str, rule: Cleaning = "plausible") -> Array:
    """Like :func:`cleaned`, for values that stand in for a curve."""
    values = np.array(values, dtype=float)
    values[~np.isfinite(values)] = np.nan
    if rule != "off":
        low, high = CATALOGUE[curve].plausible if curve in CATALOGUE else (-np.inf, np.inf)
        values[(values < low) | (values > high) | stuck_samples(md, values, curve)] = np.nan
    if is_logarithmic(curve):
        values = np.log10(np.maximum(values, 1e-3))
    return pauta(md, values) if rule == "pauta" else values


def is_logarithmic(curve: str) -> bool:
    return curve in CATALOGUE and CATALOGUE[curve].logarithmic


def pauta(md: Array, values: Array) -> Array:
    """Apply the Pauta rule: drop samples over three standard deviations from the log's mean.

    Runs of up to three dropped samples are filled by the cubic Lagrange polynomial through the two
    samples on each side. Longer runs, and gaps that were there before, are left as NaN.
    """
    from scipy.interpolate import BarycentricInterpolator  # slow to import, and picking tops does without it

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


def washed_out(well: Well) -> Array:
    """Return where the hole is so far over gauge that pad tools read mud."""
    caliper = well.curves.get("CALI")
    if caliper is None or np.isnan(caliper).all():
        return np.zeros(len(well.md), dtype=bool)
    # Bit size is seldom logged, so the usual hole over each block stands for the gauge.
    blocks = [
        block[np.isfinite(block)] for block in np.array_split(caliper, max(1, int(np.ptp(well.md) / GAUGE_BLOCK)))
    ]
    tight = np.array([np.median(block) if block.size else np.inf for block in blocks])
    around = np.maximum(tight, np.append(tight[0], tight[:-1]))  # forgive the block where the bit changes
    return np.asarray(caliper > around[np.arange(len(caliper)) * len(blocks) // len(caliper)] + WASHOUT)
