"""The folded network against the literal 2-D one, and the published training schedule."""

import numpy as np
import pytest
from literal_network import literal_logits
from scipy.special import softmax

from lithozone.tops.window_cnn import fitting, network
from lithozone.tops.window_cnn.settings import WindowSettings


def uneven_weights(rng):
    """Weights with no neutral value left, and gains of both signs, which pooling does not commute with."""
    weights = network.initial_weights(9, 7, rng)
    for name, weight in weights.items():
        if weight.ndim == 1:
            noise = rng.uniform(0.2, 1.5, len(weight)) if "variance" in name else rng.normal(0, 0.7, len(weight))
            weights[name] = noise.astype(np.float32)
    return weights | {"output": 5 * weights["output"]}


def test_layers_are_the_published_ones():
    shapes = {name: weight.shape for name, weight in network.initial_weights(9, 7, np.random.default_rng(0)).items()}
    assert shapes["first_kernel"] == (3, 32, 7, 9)
    assert shapes["second_kernel"] == (3, 64, 3, 32)
    assert (shapes["dense"], shapes["output"]) == ((64, 128), (128, 7))
    masks = network.dropout_masks(64, 8, np.random.default_rng(0))
    assert [1 - masks[name].mean() for name in ("first", "second", "dense")] == pytest.approx([0.2, 0.3, 0.3], abs=0.02)


@pytest.mark.parametrize("width", [1, 2, 3, 5, 6, 7, 8, 9, 10, 16])
def test_fast_path_gives_the_literal_probabilities(width):
    rng = np.random.default_rng(width)
    weights, profiles = uneven_weights(rng), rng.random((9, 64, network.CHUNK + 3), np.float32)
    profiles *= 4 * rng.random((9, 1, profiles.shape[-1]), np.float32)
    literal = softmax(np.asarray(literal_logits(weights, profiles, width)), axis=1)
    assert np.ptp(literal, axis=0).max() > 0.01  # the images are told apart by far more than the tolerance
    np.testing.assert_allclose(network.probabilities(weights, profiles, width), literal, atol=1e-4, rtol=0)


@pytest.mark.parametrize("width", [1, 7, 8])
def test_training_pass_is_the_literal_one_and_ignores_padding(width):
    rng = np.random.default_rng(width)
    weights, profiles = uneven_weights(rng), rng.random((9, 64, 16), np.float32)
    masks = network.dropout_masks(16, width, rng)
    real = {name: mask[:11] if name == "dense" else mask[..., :11] for name, mask in masks.items()}
    present = (np.arange(16) < 11).astype(np.float32)
    logits, _ = network.training_logits(weights, profiles, present, masks, width, np)
    np.testing.assert_allclose(logits[:11], literal_logits(weights, profiles[..., :11], width, real), atol=1e-4)


class CountingTrainer:
    """Stands in for Adam: it notes each batch, and stamps the weights with the epoch."""

    def __init__(self):
        self.images = []

    def start(self, weights):
        return 0

    def advance(self, state, batches, rates):
        self.images.append([int(batch[2].sum()) for batch, _ in zip(batches, rates, strict=True)])
        return state + 1, 0.0

    def weights(self, state):
        return {"epoch": state}


def test_schedule_stops_early_halves_the_rate_and_keeps_the_best_epoch(monkeypatch):
    losses = [5, 4, *[6] * 6, 3, *[3.5] * 50]  # a plateau, a new best at epoch 9, then none
    trainer = CountingTrainer()
    monkeypatch.setattr(fitting, "_trainer", lambda width: trainer)
    monkeypatch.setattr(fitting, "_scores", lambda weights, examples, width: (losses[weights["epoch"] - 1], 0.0))
    examples = fitting.ZoneImages(np.zeros((2, 64, 35), np.float32), np.zeros(35, np.int32))
    best, history = fitting.train(examples, examples, 2, WindowSettings(), np.random.default_rng(0))
    assert best == {"epoch": 9}
    assert history["learning_rate"].tolist() == [1e-3] * 7 + [5e-4] * 7 + [2.5e-4] * 5
    assert trainer.images == [[16, 16, 3]] * 19
