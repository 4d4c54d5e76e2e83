"""Where wells go on a map, and which make a good section."""

from collections.abc import Sequence

import numpy as np

from lithozone.model import Array, Field


def well_paths(field: Field) -> dict[str, Array]:
    """Return easting and northing along each placed well, to the end of its log; one point for a vertical well."""
    paths = {}
    for well in field.wells.values():
        md = np.zeros(1)
        if well.trajectory is not None:
            md = np.linspace(well.trajectory.md[0], well.md[-1] if len(well.md) else well.trajectory.md[-1], 16)
        if np.isfinite(path := well.position(md)[:, :2]).all():
            paths[well.name] = path
    return paths


def along_section(field: Field, names: Sequence[str]) -> list[str]:
    """Order wells along the line that best fits them, from west to east. Wells with no position go last."""
    paths = well_paths(field)
    placed = [name for name in names if name in paths]
    if len(placed) > 1:
        offsets = np.array([paths[name][-1] for name in placed])
        offsets -= offsets.mean(axis=0)
        direction = np.linalg.svd(offsets, full_matrices=False)[2][0]
        placed = [placed[number] for number in np.argsort(offsets @ direction * np.copysign(1, direction[0]))]
    return placed + [name for name in names if name not in paths]


def nearest_wells(field: Field, name: str, among: Sequence[str]) -> list[str]:
    """Return the wells of ``among``, nearest to this one first; in their own order where positions are unknown."""
    paths = well_paths(field)

    def distance(other: str) -> float:
        return float(np.hypot(*(paths[other][-1] - paths[name][-1]))) if name in paths and other in paths else np.inf

    return sorted((other for other in among if other != name), key=distance)
