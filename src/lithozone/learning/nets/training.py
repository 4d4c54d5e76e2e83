"""The training loop that every network shares."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np

# A GPU is never needed, so never claim most of one; this must precede the import.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import optax

from lithozone.model import Array
from lithozone.runtime.monitor import track

NetworkWeights = dict[str, Array]
ROUND = 25  # steps between reports of progress
ORTHOGONAL_RATE = 7.0  # Muon's learning rate, against Adam's


class Trainer:
    """Adam on one loss, compiled once and reusable for any number of networks of the same shape.

    ``loss(weights, batch)`` returns the loss and a dict of weights to overwrite outright, such as
    batch normalisation's running statistics. Keep batches to a few shapes: each is compiled.
    The matrices whose names are ``orthogonal`` are moved by Muon, which gets as far in about half the steps.
    """

    def __init__(
        self,
        loss: Callable[[Any, Any], tuple[Any, dict[str, Any]]],
        weight_decay: float = 0.0,
        orthogonal: Callable[[str], bool] | None = None,
    ) -> None:
        self._optimiser = optax.adamw(1.0, weight_decay=weight_decay)
        if orthogonal:
            muon = optax.contrib.muon(ORTHOGONAL_RATE, ns_steps=4, beta=0.9, weight_decay=2 * weight_decay)
            self._optimiser = optax.multi_transform(
                {True: muon, False: self._optimiser}, lambda weights: {name: orthogonal(name) for name in weights}
            )
        self._first_moments = _compiled(self._optimiser.init)

        def step(state: Any, batch: Any, rate: float) -> tuple[Any, Any]:
            weights, moments = state
            (value, overwritten), gradient = jax.value_and_grad(loss, has_aux=True)(weights, batch)
            change, moments = self._optimiser.update(gradient, moments, weights)
            moved = {name: weight + rate * change[name] for name, weight in weights.items()}
            return ({**moved, **overwritten}, moments), value

        self._step = _compiled(step)

    def start(self, weights: NetworkWeights) -> Any:
        """Return the state that ``advance`` carries forward."""
        return weights, self._first_moments(weights)

    def advance(self, state: Any, batches: Iterable[Any], rates: Iterable[float]) -> tuple[Any, float]:
        """Take one step per batch, each at its learning rate. Return the new state and the mean loss."""
        losses = []
        for batch, rate in zip(batches, rates, strict=False):
            state, value = self._step(state, batch, float(rate))
            losses.append(value)
            if len(losses) > 1:  # prepare one batch ahead, but let progress reports keep pace with the work
                losses[-2].block_until_ready()
        return state, float(np.mean(losses))

    def train_together(
        self, starts: Sequence[NetworkWeights], feeds: Sequence[Iterator[Any]], rates: Array, task: str
    ) -> list[NetworkWeights]:
        """Train a network on each feed of batches, all at once, since one small network cannot keep two cores busy."""

        def advanced(state: Any, feed: Iterator[Any], rates: Array) -> Any:
            return self.advance(state, islice(feed, len(rates)), rates)[0]

        # The first step is taken in turn, so that it is compiled only once.
        states = [advanced(self.start(weights), feed, rates[:1]) for weights, feed in zip(starts, feeds, strict=True)]
        with ThreadPoolExecutor(len(states)) as pool:
            for first in track(range(1, len(rates), ROUND), task):
                states = list(pool.map(advanced, states, feeds, [rates[first : first + ROUND]] * len(states)))
        return [self.weights(state) for state in states]

    @staticmethod
    def weights(state: Any) -> NetworkWeights:
        """Return a state's weights as plain arrays."""
        return {name: np.asarray(weight) for name, weight in state[0].items()}


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Like ``jax.jit``, but Ctrl-C waits for the compiler: left running, it crashes Python on the way out."""
    jitted = jax.jit(function)

    def call(*arguments: Any) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return jitted(*arguments)
        with ThreadPoolExecutor(1) as aside:
            return aside.submit(jitted, *arguments).result()

    return call


def one_cycle(peak: float, steps: int) -> Array:
    """Return learning rates that rise to ``peak`` over the first tenth of the steps and fall away as a cosine."""
    done = (np.arange(steps) + 1) / steps
    return np.asarray(peak * np.minimum(done / 0.1, 0.01 + 0.99 * np.cos(np.pi / 2 * done) ** 2))
