"""A field's known tops as arrays, with a row for each well and a column for each top."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lithozone.model import Array, Well
from lithozone.model.stratigraphy import in_order
from lithozone.tops.picks import Known

Nodes = tuple[tuple[str, ...], ...]

FEWEST_COINCIDENT = 5  # wells in which two tops must coincide to be taken as one,
PICKED_TOGETHER = 0.9  # and the share of the wells with either that must have both
SAME_DEPTH = 1e-3  # metres
WITH_DATUMS = 0.5  # the share of wells that must have a datum for structure to be mapped in TVDSS


@dataclass(frozen=True, eq=False)
class PickMatrix:
    """The picks that can be learned from, in metres, with NaN where there is none.

    Attributes
    ----------
    nodes
        The tops in order. Tops that always coincide share a node, and so a column.
    position
        Easting, northing and structural level: TVDSS if the field ``has_datums``, and else vertical ``depth``.
    marked_absent
        Where the user says that a top is not there.
    out_of_order
        Where there is a pick, but it contradicts the order of the tops and has been left out.
    """

    nodes: Nodes
    md: Array
    depth: Array
    position: Array
    marked_absent: Array
    out_of_order: Array
    has_datums: bool


def pick_matrix(order: Sequence[str], wells: Sequence[Well], known: Sequence[Known]) -> PickMatrix:
    nodes = _merge_coincident(order, known)
    rows = [by_node(nodes, tops) for tops in known]
    md = np.array([depths for depths, _ in rows])
    marked_absent = np.array([marks for _, marks in rows])

    depth = np.array([well.tvd(np.nan_to_num(row)) for well, row in zip(wells, md, strict=True)])
    depth[np.isnan(md)] = np.nan
    usable = np.array([in_order(row) for row in depth])
    position = np.array([well.position(np.nan_to_num(row)) for well, row in zip(wells, md, strict=True)])
    out_of_order = np.isfinite(md) & ~usable
    for array in (md, depth, position):
        array[~usable] = np.nan

    has_datums = bool(np.isfinite(position[..., 2]).any(axis=1).mean() >= WITH_DATUMS)
    if not has_datums:
        position[..., 2] = depth
    return PickMatrix(nodes, md, depth, position, marked_absent, out_of_order, has_datums)


def by_node(nodes: Nodes, known: Known) -> tuple[Array, Array]:
    """Return a well's known tops as each node's measured depth, and whether it is marked absent."""
    md = [next((known[top] for top in node if known.get(top) is not None), None) for node in nodes]
    marked = [depth is None and all(top in known for top in node) for node, depth in zip(nodes, md, strict=True)]
    return np.array(md, dtype=float), np.array(marked)


def _merge_coincident(order: Sequence[str], wells: Sequence[Known]) -> Nodes:
    """Join neighbouring tops that are at one depth wherever both are picked, and nearly always picked together."""
    md = np.array([[known.get(top) for top in order] for known in wells], dtype=float).T
    nodes = [[order[0]]]
    for top, upper, lower in zip(order[1:], md[:-1], md[1:], strict=True):
        both = np.isfinite(upper) & np.isfinite(lower)
        either = np.isfinite(upper) | np.isfinite(lower)
        together = both.sum() >= max(FEWEST_COINCIDENT, PICKED_TOGETHER * either.sum())
        if together and np.allclose(upper[both], lower[both], rtol=0, atol=SAME_DEPTH):
            nodes[-1].append(top)
        else:
            nodes.append([top])
    return tuple(tuple(node) for node in nodes)
