"""Telling where a logging tool was dead or stuck. Reading reports by this rule, and cleaning drops by it."""

import numpy as np

from .curves import CATALOGUE
from .intervals import runs
from .units import Array

STUCK_METRES = 10.0  # of one exact value, which no working tool reads
STUCK_SAMPLES = 20  # fewer equal samples in a row may be a coarse log of an even bed

_MAY_BE_CONSTANT = ("BS", "SW")  # one bit size, or water throughout, is no fault


def is_dead(md: Array, values: Array, curve: str) -> bool:
    """Say whether a catalogue curve has one value throughout, over more than ``STUCK_METRES``, gaps or no gaps."""
    if curve not in CATALOGUE or curve in _MAY_BE_CONSTANT or not len(values):
        return False
    if np.fmin.reduce(values) != np.fmax.reduce(values):
        return False
    return bool(np.ptp(md[~np.isnan(values)]) > STUCK_METRES)


def stuck_samples(md: Array, values: Array, curve: str) -> Array:
    """Mark the samples that no working tool read: all of a dead curve, or long runs of one value in a live one."""
    if curve in _MAY_BE_CONSTANT:
        return np.zeros(len(values), dtype=bool)
    if is_dead(md, values, curve):
        return ~np.isnan(values)

    starts, stops = runs(values)
    lengths = stops - starts
    levels = values[starts]
    stuck = (lengths > STUCK_SAMPLES) & (md[stops - 1] - md[starts] > STUCK_METRES)
    if stuck.any():
        # In a blocked or modelled log, constant beds are the rule. Padding at the two ends must not pass for that.
        padding = levels[stuck][np.argsort(lengths[stuck])[-2:]]
        others = np.isfinite(levels) & ~np.isin(levels, padding)
        in_blocks = lengths[others & (lengths > 2)].sum()
        stuck &= 2 * in_blocks < lengths[others].sum()
    return np.repeat(stuck, lengths)
