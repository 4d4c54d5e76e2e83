"""Settling the unit of a curve from its label and its values."""

from typing import NamedTuple

import numpy as np

from lithozone.io.measures import length_unit
from lithozone.model import Array
from lithozone.model.curves import CATALOGUE, Quantity, unit_key

# The units that a curve is really in when its label is missing or wrong, besides the catalogue's own.
_RIVALS = {
    "v/v": ("%",),
    "g/cm³": ("kg/m3",),
    "µs/ft": ("us/m",),
    "in": ("mm",),
    "m/s": ("km/s", "ft/s"),
    "m/s·g/cm³": ("km/s.g/cc", "kg/m2/s", "ft/s.g/cc"),
}
_FOREIGN = {key for quantity in CATALOGUE.values() for key in quantity.conversions} - {"none", "unitless", "ratio"}
_FOREIGN |= {
    "cps",
    "cpm",
    "cs",
    "ppm",
    "mmho",
    "mmhom",
    "msm",
    "urh",
    "urhr",
    unit_key("мкР/ч"),
    "уе",
    "deg",
    "degf",
    "degc",
}


class Reading(NamedTuple):
    """How to bring a curve to the catalogue's unit.

    ``verdict`` is labelled, inferred (there was no usable label), repaired (the label was wrong), foreign (the label
    is a unit of something else), counts (a neutron count rate) or doubtful. The last three have no ``factor``.
    ``unit`` is the unit or units that fit.
    """

    verdict: str
    factor: float = np.nan
    unit: str = ""
    median: float = np.nan


def read_unit(quantity: Quantity, label: str, values: Array, metric: bool, stated: str = "") -> Reading:
    """Judge a curve's unit. ``stated`` is the user's word for it, which decides wherever the label does not."""
    key = unit_key(label)
    factor = quantity.conversions.get(key)
    override = quantity.conversions.get(unit_key(stated))
    if (
        factor is None
        and override is None
        and (key in _FOREIGN or key.startswith(("count", "cnt")) or length_unit(label))
    ):
        return Reading("foreign")
    if quantity.unit not in _RIVALS:
        return Reading("labelled", factor or override or 1.0)

    logged = values[:: len(values) // 400 + 1]
    logged = logged if np.isfinite(logged).sum() > 50 else values
    logged = logged[np.isfinite(logged)]
    logged = logged[logged != 0] if logged.any() else logged  # many files pad a curve with zeros
    sample = np.sort(logged)
    low, median, high = (float(sample[int(share * (len(sample) - 1) + 0.5)]) for share in (0.1, 0.5, 0.9))
    least, most = quantity.typical

    def fits(scale: float) -> bool:
        # Percent read as a fraction is too large to be rock; a fraction read as percent is too small to be a log.
        size = max(abs(low), abs(high)) * scale / quantity.plausible[1]
        return least <= median * scale <= most and 1 / 60 < size < (1.5 if scale == factor else 1.05)

    # A flat line, such as a bit size or a dummy value, is poor evidence against its label.
    if factor and (fits(factor) or (low == high and least / 1.2 <= median * factor <= most * 1.2 and least > 0)):
        return Reading("labelled", factor)
    if override:
        return Reading("labelled", override)
    rivals = [unit for unit in _RIVALS[quantity.unit] if not (metric and unit.startswith("ft"))]
    scales = {quantity.unit: 1.0} | {unit: quantity.conversions[unit_key(unit)] for unit in rivals}
    fitting = [unit for unit, scale in scales.items() if fits(scale)]
    if len(fitting) == 1:
        return Reading("repaired" if factor else "inferred", scales[fitting[0]], fitting[0], median)
    if not fitting and least <= median * (factor or 1.0) <= most:
        return Reading("labelled" if factor else "inferred", factor or 1.0, quantity.unit, median)
    return Reading("doubtful", unit=" or ".join(fitting), median=median)
