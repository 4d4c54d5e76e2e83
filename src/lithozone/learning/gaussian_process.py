"""Gaussian process classification through inducing points, with a Laplace posterior.

Each class is set against the rest. The latent function is ``amplitude`` times a Gaussian-kernel process, projected
on the inducing points, which turns the problem into Bayesian logistic regression: linear in the samples, where the
exact method is cubic. With every sample as an inducing point it is the exact Laplace approximation.
"""

from collections.abc import Mapping

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import expit

from lithozone.model import Array
from lithozone.runtime.blas import one_blas_thread

from .kernels import gaussian_kernel, in_blocks

TUNING_SAMPLES, TUNING_POINTS = 2000, 100


@one_blas_thread()  # NumPy and SciPy each bring a BLAS, whose threads get in each other's way
def fit_gaussian_process(
    inputs: Array, shares: Array, points: int = 128, kernel: tuple[float, float] | None = None, random_state: int = 0
) -> dict[str, Array]:
    """Return the posterior for standardised ``inputs``, with ``shares`` holding a column per class.

    ``kernel`` is the length scale and amplitude. By default they maximise the approximate marginal likelihood.
    """
    rng = np.random.default_rng(random_state)
    shuffled = rng.permutation(len(inputs))
    centres = _inducing_points(inputs[shuffled[:20_000]], points, rng)
    trial = shuffled[:TUNING_SAMPLES]
    length, amplitude = kernel or _tuned(inputs[trial], shares[trial], centres[:TUNING_POINTS])
    gamma = 0.5 / length**2
    whitening = _whitening(centres, gamma)
    features = amplitude * np.vstack(
        [gaussian_kernel(block, centres, gamma) @ whitening for block in in_blocks(inputs, points)]
    )
    means, roots = [], []
    for member in shares.T:
        mean = np.zeros(len(centres))
        if len(inputs) > 5 * TUNING_SAMPLES:  # most Newton steps can be taken on a few of the samples
            mean, _, _ = _laplace(features[shuffled[:5000]], member[shuffled[:5000]], mean)
        mean, factor, _ = _laplace(features, member, mean)
        means.append(mean)
        roots.append(solve_triangular(factor, np.eye(len(mean)), lower=True).T)
    return {
        "centres": centres,
        "kernel": np.array([length, amplitude]),
        "whitening": whitening,
        "mean": np.column_stack(means),
        "covariance_roots": np.stack(roots).astype(np.float32),
    }


def gaussian_process_probabilities(process: Mapping[str, Array], inputs: Array) -> Array:
    """Return class probabilities, averaged over the posterior; far from the data they tend to be equal."""
    length, amplitude = map(float, process["kernel"])
    parts = []
    for block in in_blocks(inputs.astype(float), 4 * len(process["centres"])):
        features = (gaussian_kernel(block, process["centres"], 0.5 / length**2) @ process["whitening"]).astype(
            np.float32
        )
        unexplained = np.maximum(1 - np.einsum("ij,ij->i", features, features), 0)
        uncertain = [
            np.einsum("ij,ij->i", part, part) for part in (features @ root for root in process["covariance_roots"])
        ]
        variance = amplitude**2 * (np.column_stack(uncertain) + unexplained[:, None])
        # The mean of a logistic over a normal distribution is about expit(mean / sqrt(1 + π variance / 8)).
        parts.append(expit(amplitude * (features @ process["mean"]) / np.sqrt(1 + np.pi / 8 * variance)))
    probabilities = np.vstack(parts)
    return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))


def _inducing_points(inputs: Array, count: int, rng: np.random.Generator) -> Array:
    """Choose distinct samples, each likelier the further it lies from those before (the k-means++ seeding)."""
    chosen, distance = [0], np.full(len(inputs), np.inf)
    while len(chosen) < count:
        distance = np.minimum(distance, ((inputs - inputs[chosen[-1]]) ** 2).sum(axis=1))
        if not distance.any():
            break
        chosen.append(int(np.searchsorted(distance.cumsum(), rng.random() * distance.sum(), side="right")))
    return inputs[np.minimum(chosen, len(inputs) - 1)].astype(float)


def _whitening(centres: Array, gamma: float) -> Array:
    factor = cholesky(gaussian_kernel(centres, centres, gamma) + 1e-6 * np.eye(len(centres)), lower=True)
    return np.asarray(solve_triangular(factor, np.eye(len(centres)), lower=True).T)


def _laplace(features: Array, member: Array, mean: Array) -> tuple[Array, Array, float]:
    """Return the posterior's mode, the Cholesky factor of its precision, and the log marginal likelihood."""

    def log_posterior(weights: Array) -> tuple[float, Array]:
        latent = features @ weights
        return member @ latent - np.logaddexp(0, latent).sum() - weights @ weights / 2, latent

    value, latent = log_posterior(mean)
    for _ in range(50):
        probability = expit(latent)
        weighted = features * np.sqrt(probability * (1 - probability))[:, None]
        factor = cho_factor(weighted.T @ weighted + np.eye(len(mean)), lower=True, check_finite=False)
        gradient = (member - probability) @ features - mean
        step = cho_solve(factor, gradient, check_finite=False)
        if step @ gradient < 1e-3:
            break
        while (reached := log_posterior(mean + step))[0] < value - 1e-6:
            step /= 2
        mean = mean + step
        value, latent = reached
    return mean, np.tril(factor[0]), value - np.log(np.diag(factor[0])).sum()


def _tuned(inputs: Array, shares: Array, centres: Array) -> tuple[float, float]:
    means = np.zeros((shares.shape[1], len(centres)))

    def negative_log_evidence(logs: Array) -> float:
        length, amplitude = np.exp(logs)
        features = amplitude * gaussian_kernel(inputs, centres, 0.5 / length**2) @ _whitening(centres, 0.5 / length**2)
        fits = [_laplace(features, member, mean) for member, mean in zip(shares.T, means, strict=True)]
        means[:] = [fit[0] for fit in fits]
        return -sum(fit[2] for fit in fits)

    start = np.log([[1.0, 3.0], [1.8, 3.0], [1.0, 6.0]])
    options = {"initial_simplex": start, "xatol": 0.1, "fatol": 1.0, "maxfev": 20}
    best = minimize(
        negative_log_evidence, start[0], method="Nelder-Mead", bounds=np.log([[0.1, 20], [0.3, 50]]), options=options
    )
    return float(np.exp(best.x[0])), float(np.exp(best.x[1]))
