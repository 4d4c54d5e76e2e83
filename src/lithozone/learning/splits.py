"""Holding data out of training: whole wells, each with its sidetracks, or blocks of depth with a gap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lithozone.model import Array, Field, Well

SAME_HOLE = 1.0  # metres; slots on a platform are further apart than this
NEAR_HEAD = 100.0  # metres; generous, since the head of a path that starts deep in the hole is extrapolated
FEWEST_WELLS = 4  # unrelated ones; with fewer, blocks of depth are held out instead
MOST_BLOCKS = 3  # of one well in one fold
THINNEST_BLOCK = 10  # gaps


def families(wells: Iterable[Well]) -> dict[str, int]:
    """Number the wells so that a well and its sidetracks, by ``parent`` or by a shared path, share a number.

    A well with no log joins the logged well at the same head whose log begins nearest its own path. It joins only
    that one, so that it cannot tie together all the wells of a platform that were given one position.
    """
    listed = list(wells)
    names = [*(well.name for well in listed), *(well.parent for well in listed if well.parent)]
    index = {name: number for number, name in enumerate(dict.fromkeys(names))}
    links = [(index[well.name], index[well.parent]) for well in listed if well.parent]
    links += [(a, b) for a, b in _near_heads(listed) if _share_path(listed[a], listed[b])]
    for unlogged, logged in _logged_at_same_head(listed).items():
        distances = [_apart(listed[unlogged], listed[other], listed[other].md[0]) for other in logged]
        links.append((unlogged, logged[int(np.argmin(distances))]))
    first, second = np.array(links, dtype=int).reshape(-1, 2).T
    _, family = connected_components(coo_array((np.ones(len(first)), (first, second)), shape=(len(index),) * 2))
    return {well.name: int(family[index[well.name]]) for well in listed}


def with_relatives(field: Field, names: Iterable[str]) -> list[str]:
    """Return the named wells, and then every other well whose answers must be hidden when they are scored.

    Those are their families, and any well at the same head as one of these that has no log to tell its hole by.
    """
    named = list(names)
    wells = list(field.wells.values())
    family = families(wells)
    held = {family[name] for name in named}
    relatives = [name for name, number in family.items() if number in held]
    for unlogged, logged in _logged_at_same_head(wells).items():
        if any(family[wells[other].name] in held for other in logged):
            relatives.append(wells[unlogged].name)
    return list(dict.fromkeys([*named, *relatives]))


def well_folds(field: Field, names: Sequence[str], count: int, random_state: int = 0) -> list[list[str]]:
    """Deal the named wells into at most ``count`` folds of like size, keeping families together.

    A fold holds only named wells. Hide the answers of ``with_relatives(field, fold)`` before training.
    """
    family = families(field.wells.values())
    members: dict[int, list[str]] = {}
    for name in sorted(names):
        members.setdefault(family[name], []).append(name)
    groups = list(members.values())
    folds: list[list[str]] = [[] for _ in range(min(count, len(groups)))]
    for number in np.random.default_rng(random_state).permutation(len(groups)):
        min(folds, key=len).extend(groups[number])
    return folds


def count_unrelated(field: Field, names: Iterable[str]) -> int:
    """Return how many families the named wells belong to."""
    family = families(field.wells.values())
    return len({family[name] for name in names})


def depth_blocks(samples: int, step: float, count: int, gap: float, rng: np.random.Generator) -> Array:
    """Return the fold, out of ``count``, of each of a well's samples in depth order. Lengths are metres.

    A fold gets up to three blocks, so that it meets most of the rock, but none so thin that the gaps take over.
    """
    each = int(np.clip(samples * step / (THINNEST_BLOCK * gap * count), 1, MOST_BLOCKS))
    block = np.arange(samples) * (each * count) // samples
    return np.asarray((block + rng.integers(count)) % count)


@dataclass(frozen=True, eq=False)
class RowSplit:
    """Folds over the rows of a table: what ``kind`` of thing is held out, and a ``(train, test)`` mask for each."""

    kind: Literal["wells", "blocks"]
    folds: list[tuple[Array, Array]]


def split_rows(
    field: Field, wells: ArrayLike, depths: ArrayLike, count: int, gap: float, random_state: int = 0
) -> RowSplit:
    """Split samples, given by well and depth in metres, into at most ``count`` folds that test each sample once.

    Whole wells are held out where there are four unrelated ones. Otherwise blocks of depth are, and samples within
    ``gap`` metres of a held-out one are not trained on, since their logs see the same rock.
    """
    owner, names = pd.factorize(np.asarray(wells))
    if count_unrelated(field, names) >= FEWEST_WELLS:
        tests = [np.isin(names, fold)[owner] for fold in well_folds(field, list(names), count, random_state)]
        return RowSplit("wells", [(~test, test) for test in tests])

    rng = np.random.default_rng(random_state)
    depth = np.asarray(depths, dtype=float)
    tested, barred = np.zeros((2, count, len(depth)), dtype=bool)
    for number in range(len(names)):
        rows = np.flatnonzero(owner == number)
        rows = rows[np.argsort(depth[rows], kind="stable")]
        step = float(np.median(np.diff(depth[rows]))) if len(rows) > 1 else 0.0
        fold_of = depth_blocks(len(rows), step, count, gap, rng)
        for fold in range(count):
            held = rows[fold_of == fold]
            tested[fold, held] = True
            barred[fold, rows] = _within(depth[rows], depth[held], gap)
    return RowSplit("blocks", [(~near, test) for near, test in zip(barred, tested, strict=True) if test.any()])


def _within(depths: Array, held: Array, gap: float) -> Array:
    """Mark the depths that lie within ``gap`` of any of the sorted ``held`` ones."""
    return np.asarray(np.searchsorted(held, depths + gap, "right") > np.searchsorted(held, depths - gap, "left"))


def _near_heads(wells: Sequence[Well]) -> list[tuple[int, int]]:
    heads = np.array([well.position(0.0)[0, :2] for well in wells]).reshape(-1, 2)
    known = np.flatnonzero(np.isfinite(heads).all(axis=1))
    return [(known[a], known[b]) for a, b in KDTree(heads[known]).query_pairs(NEAR_HEAD)]


def _logged_at_same_head(wells: Sequence[Well]) -> dict[int, list[int]]:
    """Return, by number, the logged wells at the head of each well that has no log."""
    has_samples = np.array([len(well.md) > 0 for well in wells], dtype=bool)
    if has_samples.all():
        return {}
    heads = np.array([_head(well) for well in wells], dtype=float)
    placed = np.isfinite(heads).all(axis=1)
    logged, unlogged = np.flatnonzero(placed & has_samples), np.flatnonzero(placed & ~has_samples)
    found = KDTree(heads[logged]).query_ball_point(heads[unlogged], SAME_HOLE, return_sorted=True)
    return {int(well): logged[near].tolist() for well, near in zip(unlogged, found, strict=True) if near}


def _head(well: Well) -> ArrayLike:
    if well.easting is not None and well.northing is not None:
        return well.easting, well.northing
    return well.position(0.0)[0, :2]


def _share_path(one: Well, other: Well) -> bool:
    """Tell whether both logs begin in the same hole. Wells that share only a platform part above their logs."""
    if not (len(one.md) and len(other.md)):
        return False
    return _apart(one, other, max(one.md[0], other.md[0])) <= SAME_HOLE


def _apart(one: Well, other: Well, md: float) -> float:
    """Return the distance on the map between two holes at one measured depth."""
    return float(np.hypot(*(one.position(md)[0, :2] - other.position(md)[0, :2])))
