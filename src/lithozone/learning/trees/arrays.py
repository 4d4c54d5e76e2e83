"""Decision trees as plain arrays, whoever grew them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from lithozone.model import Array


@dataclass(frozen=True, eq=False)
class Trees:
    """Trees whose leaves hold a vector each; a row's prediction is the sum over its leaves.

    Attributes
    ----------
    roots
        The first node of each tree.
    column, threshold, missing_left
        Per node: a row goes left if that column is at most the threshold, or is NaN and ``missing_left``.
        ``column`` is -1 at a leaf.
    children
        Per node, the left and right child. At a leaf, both give its row of ``values``.
    """

    roots: Array
    column: Array
    threshold: Array
    missing_left: Array
    children: Array
    values: Array

    def __post_init__(self) -> None:
        # The compiled walk checks no index, so nothing may lead it astray or in a circle.
        nodes = len(self.column)
        split = (self.column >= 0)[:, None]
        lowest, limit = np.where(split, np.arange(1, nodes + 1)[:, None], 0), np.where(split, nodes, len(self.values))
        shaped = self.children.shape == (nodes, 2) and self.threshold.shape == self.missing_left.shape == (nodes,)
        linked = shaped and ((lowest <= self.children) & (self.children < limit)).all()
        if not (linked and self.values.ndim == 2 and ((self.roots >= 0) & (self.roots < nodes)).all()):
            raise ValueError("these arrays are not trees")

    @classmethod
    def joined(cls, parts: Iterable[tuple[Array, Array, Array, Array, Array]]) -> "Trees":
        """Gather single trees, each as ``column, threshold, missing_left, children`` and a value for every node."""
        column, threshold, missing_left, children, values = zip(*parts, strict=True)
        sizes = [len(nodes) for nodes in column]
        roots = np.cumsum([0, *sizes[:-1]])
        leaf = np.concatenate(column) < 0
        links = np.concatenate(children) + np.repeat(roots, sizes)[:, None]
        return cls(
            roots.astype(np.int32),
            np.where(leaf, -1, np.concatenate(column)).astype(np.int32),
            np.concatenate(threshold).astype(np.float64),
            np.concatenate(missing_left).astype(bool),
            np.where(leaf[:, None], leaf.cumsum()[:, None] - 1, links).astype(np.int32),
            np.concatenate(values)[leaf].astype(np.float32),
        )

    @classmethod
    def from_forest(cls, forest: Any) -> "Trees":
        """Copy a fitted scikit-learn forest of classifiers; the sum over trees is then its probability."""
        return cls.joined(
            (
                tree.feature,
                tree.threshold,
                tree.missing_go_to_left,
                np.column_stack([tree.children_left, tree.children_right]),
                tree.value[:, 0] / len(forest.estimators_),
            )
            for tree in (estimator.tree_ for estimator in forest.estimators_)
        )

    def arrays(self) -> Mapping[str, Array]:
        return vars(self)

    def predict(self, inputs: Array) -> Array:
        """Return the summed leaf vectors of each row of ``inputs``, in which NaN means missing."""
        if inputs.shape[1] <= self.column.max():
            raise ValueError(f"the trees read column {self.column.max()}, but there are {inputs.shape[1]}")
        return np.asarray(_walk(np.ascontiguousarray(inputs, dtype=np.float32), *self.arrays().values()))


@njit(cache=True, nogil=True)
def _walk(
    inputs: Array, roots: Array, column: Array, threshold: Array, missing_left: Array, children: Array, values: Array
) -> Array:
    total = np.zeros((len(inputs), values.shape[1]), np.float32)
    # A block of neighbouring samples stays in cache, and mostly takes the same branches.
    for start in range(0, len(inputs), 256):
        for root in roots:
            for row in range(start, min(start + 256, len(inputs))):
                node = np.uint32(root)
                while column[node] >= 0:
                    value = inputs[row, np.uint32(column[node])]
                    if value <= threshold[node] or (missing_left[node] and np.isnan(value)):
                        node = np.uint32(children[node, 0])
                    else:
                        node = np.uint32(children[node, 1])
                leaf = np.uint32(children[node, 0])
                for output in range(values.shape[1]):
                    total[row, output] += values[leaf, output]
    return total
