"""The window CNN layer by layer on whole 2-D images, with the library's own convolution and pooling.

It shares no code with the product, whose folded network is tested and timed against it.
"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="width")
def literal_logits(weights, profiles, width, masks=None):
    """With dropout ``masks`` this is a training pass, which normalises by the batch's own statistics."""
    maps = jnp.repeat(profiles.transpose(2, 1, 0)[:, :, None], width, axis=2)  # images, 64, width, features
    for block, rate in (("first", 0.2), ("second", 0.3)):
        kernel = weights[f"{block}_kernel"].transpose(2, 0, 3, 1)
        maps = jax.lax.conv_general_dilated(maps, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
        mean, variance = weights[f"{block}_mean"], weights[f"{block}_variance"]
        if masks:
            mean, variance = maps.mean(axis=(0, 1, 2)), maps.var(axis=(0, 1, 2))
        maps = (maps - mean) / jnp.sqrt(variance + 1e-3) * weights[f"{block}_gain"] + weights[f"{block}_shift"]
        cell = (1, 2, min(2, maps.shape[2]), 1)
        maps = jax.lax.reduce_window(jax.nn.relu(maps), -jnp.inf, jax.lax.max, cell, cell, "VALID")
        if masks:
            maps = maps * masks[block].transpose(3, 2, 0, 1) / (1 - rate)
    hidden = jax.nn.relu(maps.mean(axis=(1, 2)) @ weights["dense"] + weights["dense_bias"])
    if masks:
        hidden = hidden * masks["dense"] / (1 - 0.3)
    return hidden @ weights["output"] + weights["output_bias"]
