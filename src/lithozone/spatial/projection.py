"""Moving wells from one map projection to another."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from lithozone.model import Array, Well

PROBE = 100.0  # metres; the step over which a direction is carried from one map to the other

Transform = Callable[[Array], Array]


def on_map(wells: Iterable[Well], source_crs: str | None, target_crs: str | None) -> list[Well]:
    """Return the wells with their heads and paths in ``target_crs``; unchanged if either CRS is unknown.

    Positions are in metres on both sides, whatever the CRS's own unit is.
    """
    if source_crs is None or target_crs is None or source_crs == target_crs:
        return list(wells)
    transform = _transform(source_crs, target_crs)
    return [_moved(well, transform) for well in wells]


@cache
def _transform(source_crs: str, target_crs: str) -> Transform:
    from pyproj import CRS, Transformer

    source, target = CRS(source_crs), CRS(target_crs)
    transformer = Transformer.from_crs(source, target, always_xy=True)
    source_metres = source.axis_info[0].unit_conversion_factor
    target_metres = target.axis_info[0].unit_conversion_factor

    def transform(points: Array) -> Array:
        easting, northing = (points / source_metres).T.tolist()
        moved = np.column_stack(transformer.transform(easting, northing)) * target_metres
        return np.where(np.isfinite(moved), moved, np.nan)

    return transform


def _moved(well: Well, transform: Transform) -> Well:
    head = np.array([[well.easting, well.northing]], dtype=float)
    new_head = transform(head)
    easting, northing = (None, None) if np.isnan(new_head).any() else new_head[0].tolist()
    path = well.trajectory
    if path is not None and (path.absolute or easting is not None):
        origin, new_origin = (0.0, 0.0) if path.absolute else (head, new_head)
        stations = path.points[:, :2] + origin
        moved = transform(stations)
        directions = path.directions
        if directions is not None:  # grid north differs between maps, so the hole's bearing does too
            ahead = transform(stations + PROBE * directions[:, :2])
            directions = np.column_stack([(ahead - moved) / PROBE, directions[:, 2]])
            directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        path = replace(path, points=np.column_stack([moved - new_origin, path.points[:, 2]]), directions=directions)
    return replace(well, easting=easting, northing=northing, trajectory=path)
