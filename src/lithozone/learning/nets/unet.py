"""A 1-D U-Net body, written once for NumPy (prediction, any length) and JAX (training)."""

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from lithozone.model import Array

KERNEL = 3


def initial_weights(inputs: int, outputs: int, width: int, levels: int, rng: np.random.Generator) -> dict[str, Array]:
    """Return random weights for a network that halves its resolution ``levels`` times."""
    shapes = {"stem": (KERNEL * inputs, width), "head": (width, outputs)}
    shapes |= {f"down{level}": (KERNEL * width, width) for level in range(levels + 1)}
    shapes |= {f"up{level}": (KERNEL * width, width) for level in range(levels)}
    weights = {name: rng.normal(size=shape) / np.sqrt(shape[0]) for name, shape in shapes.items()}
    weights["head"] *= 0.1
    weights |= {f"{name}_bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def side_by_side(networks: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    """Stack like networks, so that ``forward`` runs them all in one pass."""
    return {name: np.stack([np.atleast_2d(weights[name]) for weights in networks]) for name in networks[0]}


def forward(weights: Mapping[str, Any], logs: Any, xp: ModuleType = np) -> Any:
    """Map ``(wells, depth, inputs)`` to ``(wells, depth, outputs)``. ``xp`` is ``numpy`` or ``jax.numpy``.

    With the weights of ``side_by_side`` and one well, the first axis of the result is that of the networks.
    """
    levels = sum(name.startswith("up") for name in weights) // 2
    length = logs.shape[1]

    def convolve(name: str, values: Any) -> Any:
        # One matrix product over shifted copies: on a CPU, faster than a library convolution.
        padded = xp.pad(values, ((0, 0), (KERNEL // 2, KERNEL // 2), (0, 0)))
        shifted = xp.concatenate([padded[:, shift : shift + values.shape[1]] for shift in range(KERNEL)], axis=-1)
        return shifted @ weights[name] + weights[f"{name}_bias"]

    def block(name: str, values: Any) -> Any:
        scaled = values / xp.sqrt((values * values).mean(axis=-1, keepdims=True) + 1e-3)
        return values + convolve(name, xp.maximum(scaled, 0))

    features = convolve("stem", xp.pad(logs, ((0, 0), (0, -length % 2**levels), (0, 0))))
    skips = []
    for level in range(levels):
        skips.append(block(f"down{level}", features))
        features = skips[-1].reshape(len(features), -1, 2, features.shape[-1]).mean(axis=2)
    features = block(f"down{levels}", features)
    for level in reversed(range(levels)):
        features = block(f"up{level}", 0.7 * (xp.repeat(features, 2, axis=1) + skips[level]))
    return xp.maximum(features[:, :length], 0) @ weights["head"] + weights["head_bias"]
