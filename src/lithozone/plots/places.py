"""Where wells go on a map, and which make a good section."""

from collections.abc import Iterable, Sequence

import numpy as np

from lithozone.model import Array, Field

MAP_MARGIN, LEAST_MAP_MARGIN = 0.25, 1000.0  # of the logged wells' extent, and in metres
OVERBURDEN = 1 / 3  # of the picked section
MOST_WELLS = 0.8  # of those that have the most widely picked top


def well_paths(field: Field, names: Iterable[str] | None = None) -> dict[str, Array]:
    """Return easting and northing along each placed well, to the end of its log; one point for a vertical well.

    Unless they are named, wells with no log are left out where they would stretch the map of the others.
    """
    paths = {}
    for well in field.select(names):
        md = np.zeros(1)
        if well.trajectory is not None:
            md = np.linspace(well.trajectory.md[0], well.md[-1] if len(well.md) else well.trajectory.md[-1], 16)
        if np.isfinite(path := well.position(md)[:, :2]).all():
            paths[well.name] = path
    return paths if names is not None else _around_logged_wells(field, paths)


def _around_logged_wells(field: Field, paths: dict[str, Array]) -> dict[str, Array]:
    logged = [path for name, path in paths.items() if field.wells[name].has_log]
    if len(logged) in (0, len(paths)):
        return paths
    points = np.vstack(logged)
    margin = max(MAP_MARGIN * float(np.ptp(points, axis=0).max()), LEAST_MAP_MARGIN)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    return {name: path for name, path in paths.items() if ((path >= low) & (path <= high)).all()}


def along_section(field: Field, names: Sequence[str]) -> list[str]:
    """Order wells along the line that best fits them, from west to east. Wells with no position go last."""
    paths = well_paths(field, names)
    placed = [name for name in names if name in paths]
    if len(placed) > 1:
        placed = [placed[number] for number in np.argsort(_on_best_line([paths[name][-1] for name in placed])[0])]
    return placed + [name for name in names if name not in paths]


def across_field(field: Field, names: Sequence[str], count: int = 7) -> list[str]:
    """Choose evenly spaced wells along the field's long axis, of those named that have a datum and gamma ray."""
    paths = well_paths(field, [name for name in names if "GR" in field.wells[name].curves])
    usable = [name for name in paths if np.isfinite(field.wells[name].tvdss(0.0)[0])]
    if len(usable) < 2:
        return usable
    along, aside = _on_best_line([paths[name][-1] for name in usable])
    stations = np.linspace(np.percentile(along, 2), np.percentile(along, 98), count)
    nearest = np.hypot(along - stations[:, None], 0.5 * aside).argmin(axis=1)
    return [usable[number] for number in sorted(set(nearest), key=along.__getitem__)]


def nearest_wells(field: Field, name: str, among: Iterable[str]) -> list[str]:
    """Return the wells of ``among``, nearest to this one first; in their own order where positions are unknown."""
    others = [other for other in among if other != name]
    paths = well_paths(field, [name, *others])

    def distance(other: str) -> float:
        return float(np.hypot(*(paths[other][-1] - paths[name][-1]))) if name in paths and other in paths else np.inf

    return sorted(others, key=distance)


def beside_support(field: Field, name: str, top: str, support: Iterable[str], count: int = 3) -> list[str]:
    """Return a section of a well among the wells that support its pick or, failing those, the nearest with that top."""
    others = [well for well in support if well in field.wells and field.wells[well].has_log]
    if not others:
        tops = field.horizons.dropna(subset="md")
        holders = [well for well in tops.loc[tops["top"] == top, "well"].unique() if field.wells[well].has_log]
        others = nearest_wells(field, name, holders)
    return [*others[:1], name, *others[1:count]]


def main_tops(field: Field) -> list[str]:
    """Return the tops of the interval that is picked most closely, in order: all but those of the overburden.

    The overburden ends with a zone that takes up a third of the picked section, and has most of the tops below it.
    """
    order = list(field.stratigraphy.order)
    if len(order) < 2:
        return order
    depths = field.zone_tops.groupby(["well", "top"])["md"].min().unstack()[order]
    thickness = depths.ffill(axis=1).diff(axis=1).where(depths.notna()).median().fillna(0).clip(lower=0).to_numpy()[1:]
    thick = [zone for zone in range(len(order) // 2 - 1) if thickness[zone] > OVERBURDEN * thickness.sum()]
    return order[max(thick, default=-1) + 1 :]


def common_tops(field: Field, names: Sequence[str]) -> list[str]:
    """Return the tops that most of these wells have, in order: the main tops, or others if they have none of those."""
    picked = field.zone_tops.dropna(subset="md").drop_duplicates(["well", "top"])
    counts = picked.loc[picked["well"].isin(names), "top"].value_counts()
    held = [top for top in main_tops(field) if top in counts] or [
        top for top in field.stratigraphy.order if top in counts
    ]
    return [top for top in held if counts[top] >= MOST_WELLS * counts[held].max()]


def usual_datum(field: Field, names: Sequence[str]) -> str:
    """Return the shallowest of the wells' common tops, to flatten them on; ``md`` if they have none."""
    return next(iter(common_tops(field, names)), "md")


def interpreted_wells(field: Field) -> set[str]:
    """Return the wells that hold at least half as many tops as the best interpreted one."""
    counts = field.horizons["well"].value_counts()
    return set(counts.index[counts >= counts.max() / 2])


def typical_section(field: Field, count: int = 4) -> list[str]:
    """Choose a section that shows the work: the least interpreted wells, among well interpreted neighbours."""
    picked = field.horizons.dropna(subset="md")["well"].value_counts()
    tops = {name: picked.get(name, 0) for name, well in field.wells.items() if well.has_log}
    if not tops:
        return []
    first = min(tops, key=lambda name: (tops[name], bool(field.wells[name].doubts)))
    near = nearest_wells(field, first, tops)
    done = interpreted_wells(field)
    interpreted = [name for name in near if name in done]
    bare = [name for name in near[: 3 * count] if name not in done][: count // 2 - 1]
    return along_section(field, list(dict.fromkeys([first, *bare, *interpreted, *near]))[:count])


def _on_best_line(points: Sequence[Array]) -> Array:
    """Return the points' distances along the line that best fits them, eastward, and off it."""
    offsets = np.array(points) - np.mean(points, axis=0)
    axes = np.linalg.svd(offsets, full_matrices=False)[2]
    return axes @ offsets.T * np.copysign(1, axes[0, 0])
