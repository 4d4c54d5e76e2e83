"""The published 2-D network, computed on the distinct columns of its images alone.

An image repeats one column, so a feature map's columns differ only where the padded edges reach them.
Maps are held as ``(distinct columns, channels, rows, images)`` with a *layout* that says which distinct
column stands at each position. At width 8 this takes 2.0 million multiplications an image, against 5.5.
"""

from collections.abc import Mapping
from itertools import groupby
from types import ModuleType
from typing import Any

import numpy as np
from scipy.special import softmax

from lithozone.model import Array

ROWS = 64
BLOCKS = {"first": (7, 32), "second": (3, 64)}  # kernel height and filters; kernels are three columns wide
DENSE = 128
DROPOUT = {"first": 0.2, "second": 0.3, "dense": 0.3}
EPSILON = 1e-3  # of batch normalisation
MOMENTUM = 0.9  # of its running statistics; 0.99 lags too far when an epoch is a handful of batches
CHUNK = 128  # images at a time, so that the maps stay in the processor's cache
PADDING = -1  # in a layout, the column of zeros beyond either edge

ColumnLayout = tuple[int, ...]


def initial_weights(features: int, zones: int, rng: np.random.Generator) -> dict[str, Array]:
    """Return Glorot-uniform weights. Kernels are ``(columns, filters, height, channels)``."""

    def glorot(shape: tuple[int, ...], fans: int) -> Array:
        return rng.uniform(-1, 1, shape) * np.sqrt(6 / fans)

    weights = {}
    for block, (height, filters) in BLOCKS.items():
        weights[f"{block}_kernel"] = glorot((3, filters, height, features), 3 * height * (features + filters))
        # Normalising cancels a convolution's own bias, so the shift serves as that.
        weights |= {f"{block}_{part}": np.zeros(filters) for part in ("shift", "mean")}
        weights |= {f"{block}_{part}": np.ones(filters) for part in ("gain", "variance")}
        features = filters
    for layer, (inputs, outputs) in {"dense": (features, DENSE), "output": (DENSE, zones)}.items():
        weights |= {layer: glorot((inputs, outputs), inputs + outputs), f"{layer}_bias": np.zeros(outputs)}
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def probabilities(weights: Mapping[str, Array], profiles: Array, width: int) -> Array:
    """Return each image's probability of each zone, shaped ``(images, zones)``.

    ``profiles`` is ``(features, 64, images)``: the one column that each image repeats ``width`` times.
    """
    blocks = []
    for block in BLOCKS:  # batch normalisation is gain * x + shift, and the gain goes into the kernel
        gain = weights[f"{block}_gain"] / np.sqrt(weights[f"{block}_variance"] + EPSILON)
        shift = weights[f"{block}_shift"] - gain * weights[f"{block}_mean"]
        blocks.append((weights[f"{block}_kernel"] * gain[:, None, None], shift[:, None, None]))
    averages = [np.empty((0, len(weights["dense"])), np.float32)]
    for start in range(0, profiles.shape[-1], CHUNK):
        maps, layout = [profiles[..., start : start + CHUNK]], (0,) * width
        for kernel, shift in blocks:
            maps, layout = _pool(*_convolve(maps, layout, kernel, np), np)
            for column in maps:  # the shift and the rectifier commute with pooling, and cost less after it
                np.maximum(np.add(column, shift, out=column), 0, out=column)
        averages.append(_average(maps, layout))
    return np.asarray(softmax(_head(weights, np.concatenate(averages), 1.0, np), axis=1))


def dropout_masks(images: int, width: int, rng: np.random.Generator) -> dict[str, Array]:
    """Return fresh masks for one training step, with one value for every unit of the full 2-D maps."""
    shapes: dict[str, tuple[int, ...]] = {"dense": (images, DENSE)}
    rows = ROWS
    for block, (_, filters) in BLOCKS.items():
        rows, width = rows // 2, max(width // 2, 1)
        shapes[block] = (width, filters, rows, images)
    return {name: rng.random(shape, np.float32) >= DROPOUT[name] for name, shape in shapes.items()}


def training_logits(
    weights: Mapping[str, Any], profiles: Any, present: Any, masks: Mapping[str, Any], width: int, xp: ModuleType
) -> tuple[Any, dict[str, Any]]:
    """Return the logits under dropout and batch statistics, and the running statistics moved on by this batch.

    ``present`` is 0 for the images that only pad a short batch, and 1 for the others.
    """
    kept = {name: mask / (1 - DROPOUT[name]) for name, mask in masks.items()}
    maps, layout, running = [profiles], (0,) * width, {}
    for block in BLOCKS:
        maps, layout = _convolve(maps, layout, weights[f"{block}_kernel"], xp)
        share = present / present.sum()
        mean = share @ _average(maps, layout)
        maps = [column - mean[:, None, None] for column in maps]
        variance = share @ _average([column**2 for column in maps], layout)
        for part, value in (("mean", mean), ("variance", variance)):
            running[f"{block}_{part}"] = MOMENTUM * weights[f"{block}_{part}"] + (1 - MOMENTUM) * value
        gain = weights[f"{block}_gain"] / xp.sqrt(variance + EPSILON)
        maps, layout = _pool([column * gain[:, None, None] for column in maps], layout, xp)
        maps = [xp.maximum(column + weights[f"{block}_shift"][:, None, None], 0) for column in maps]
        # Dropout treats every column differently, so from here on none is a copy.
        maps = [maps[column] * kept[block][at] for at, column in enumerate(layout)]
        layout = tuple(range(len(layout)))
    return _head(weights, _average(maps, layout), kept["dense"], xp), running


def _convolve(maps: list[Any], layout: ColumnLayout, kernel: Any, xp: ModuleType) -> tuple[list[Any], ColumnLayout]:
    """Convolve, padded ``same``. Kernel columns that fall on copies of one column are added up first."""
    _, filters, height, channels = kernel.shape
    _, rows, images = maps[0].shape
    margin = xp.zeros((channels, height // 2, images), maps[0].dtype)
    padded = [xp.concatenate([margin, column, margin], axis=1) for column in maps]
    # A copy of each column for each row of the kernel, moved up by that row, turns convolution into a matrix product.
    shifted = xp.concatenate([column[:, row : row + rows] for column in padded for row in range(height)])
    shifted = shifted.reshape(len(maps), height * channels, rows * images)
    # At each position the kernel lies on three columns. Positions that see the same three have the same result.
    edged = (PADDING, *layout, PADDING)
    neighbourhoods, new_layout = _distinct([edged[at : at + 3] for at in range(len(layout))])
    results = []
    # One matrix product serves all the results that draw on the same run of distinct columns.
    for (first, last), group in groupby(neighbourhoods, _columns_drawn_on):
        # falls[r, t, c]: whether, for result r, the kernel's column t falls on distinct column c.
        falls = np.array(list(group))[:, :, None] == np.arange(first, last + 1)
        summed = xp.einsum("rtc,tfk->rfck", falls.astype(np.float32), kernel.reshape(3, filters, -1))
        product = summed.reshape(len(falls) * filters, -1) @ shifted[first : last + 1].reshape(-1, rows * images)
        results += list(product.reshape(len(falls), filters, rows, images))
    return results, new_layout


def _columns_drawn_on(neighbourhood: ColumnLayout) -> tuple[int, int]:
    """Return the first and last distinct column under the kernel."""
    columns = set(neighbourhood) - {PADDING}
    return min(columns), max(columns)


def _pool(maps: list[Any], layout: ColumnLayout, xp: ModuleType) -> tuple[list[Any], ColumnLayout]:
    """Take the maximum of each 2 x 2 cell, or of each pair of rows when one column is left."""
    paired = (column.reshape(len(column), -1, 2, column.shape[-1]) for column in maps)
    halved = [xp.maximum(column[:, :, 0], column[:, :, 1]) for column in paired]
    if len(layout) == 1:
        return halved, layout
    pairs, new_layout = _distinct(list(zip(layout[::2], layout[1::2], strict=False)))
    pooled = [
        halved[left].copy() if left == right else xp.maximum(halved[left], halved[right]) for left, right in pairs
    ]
    return pooled, new_layout


def _average(maps: list[Any], layout: ColumnLayout) -> Any:
    """Global average pooling, to ``(images, channels)``."""
    return sum(column.mean(axis=1).T * (layout.count(number) / len(layout)) for number, column in enumerate(maps))


def _head(weights: Mapping[str, Any], averages: Any, kept: Any, xp: ModuleType) -> Any:
    hidden = xp.maximum(averages @ weights["dense"] + weights["dense_bias"], 0) * kept
    return hidden @ weights["output"] + weights["output_bias"]


def _distinct(keys: list[Any]) -> tuple[list[Any], ColumnLayout]:
    distinct = list(dict.fromkeys(keys))
    return distinct, tuple(distinct.index(key) for key in keys)
