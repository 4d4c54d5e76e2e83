"""Depth units, and the array type used throughout."""

from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
DepthUnit = Literal["m", "ft"]

#: Metres in one of each depth unit.
METRES: dict[str, float] = {"m": 1.0, "ft": 0.3048}
