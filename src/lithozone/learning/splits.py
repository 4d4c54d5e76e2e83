"""Holding wells out of training, each together with its sidetracks."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lithozone.model import Field, Well

SAME_HOLE = 1.0  # metres; slots on a platform are further apart than this


def families(wells: Iterable[Well]) -> dict[str, int]:
    """Number the wells so that a well and its sidetracks, by ``parent`` or by a shared path, share a number."""
    listed = list(wells)
    names = [*(well.name for well in listed), *(well.parent for well in listed if well.parent)]
    index = {name: number for number, name in enumerate(dict.fromkeys(names))}
    links = [(index[well.name], index[well.parent]) for well in listed if well.parent]
    links += [(a, b) for a, b in _near_heads(listed) if _share_path(listed[a], listed[b])]
    first, second = np.array(links, dtype=int).reshape(-1, 2).T
    _, family = connected_components(coo_array((np.ones(len(first)), (first, second)), shape=(len(index),) * 2))
    return {well.name: int(family[index[well.name]]) for well in listed}


def _near_heads(wells: Sequence[Well]) -> list[tuple[int, int]]:
    heads = np.array([well.position(0.0)[0, :2] for well in wells]).reshape(-1, 2)
    known = np.flatnonzero(np.isfinite(heads).all(axis=1))
    # Generous, since the head of a path that starts deep in the hole is extrapolated.
    return [(known[a], known[b]) for a, b in KDTree(heads[known]).query_pairs(100.0)]


def _share_path(one: Well, other: Well) -> bool:
    """Tell whether both logs begin in the same hole. Wells that share only a platform part above their logs."""
    if not (len(one.md) and len(other.md)):
        return False
    depth = max(one.md[0], other.md[0])
    apart = one.position(depth)[0, :2] - other.position(depth)[0, :2]
    return bool(np.hypot(*apart) <= SAME_HOLE)


def well_folds(field: Field, names: Sequence[str], count: int, random_state: int = 0) -> list[list[str]]:
    """Deal the named wells into at most ``count`` folds of like size, keeping families together."""
    family = families(field.wells.values())
    members: dict[int, list[str]] = {}
    for name in sorted(names):
        members.setdefault(family[name], []).append(name)
    groups = list(members.values())
    folds: list[list[str]] = [[] for _ in range(min(count, len(groups)))]
    for number in np.random.default_rng(random_state).permutation(len(groups)):
        min(folds, key=len).extend(groups[number])
    return folds
