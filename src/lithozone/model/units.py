"""Depth units, and the array type used throughout."""

from typing import Any, Literal

from numpy.typing import NDArray

#: A NumPy array of any type.
Array = NDArray[Any]
#: A unit of depth: ``m`` or ``ft``.
DepthUnit = Literal["m", "ft"]

#: Metres in one of each depth unit.
METRES: dict[str, float] = {"m": 1.0, "ft": 0.3048}
