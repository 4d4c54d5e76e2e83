"""The inducing-point Gaussian process beside scikit-learn's exact one on UKCS core, and on 100,000 samples."""

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessClassifier, kernels

import lithozone as lz
from lithozone.learning.gaussian_process import fit_gaussian_process, gaussian_process_probabilities
from lithozone.model import facies_at

from .harness import Bench, measure

CURVES = ("GR", "RDEP", "DT", "RHOB")  # the paper's four


def run(bench: Bench) -> None:
    many_samples(bench)
    beside_exact(bench, tuned=False)
    beside_exact(bench, tuned=True)


def many_samples(bench: Bench) -> None:
    inputs, classes = (part[:100_000] for part in _samples(lz.demo.tidal_field(wells=120).truth))
    fitted = measure(lambda: fit_gaussian_process(inputs, np.eye(classes.max() + 1)[classes]))
    bench.record("synthetic", samples=len(inputs), fit_seconds=fitted.seconds, peak_mb=fitted.peak_mb)


def beside_exact(bench: Bench, tuned: bool) -> None:
    """Compare with both choosing their own kernel, or with both given the same one."""
    with lz.monitor():
        inputs, classes = _samples(lz.facies.with_shifted_core(lz.read_field(bench.data_set("ukcs"))))
    # Samples left out at random reward detail, so they are the harder test of an approximation.
    train, test = np.split(np.random.default_rng(0).permutation(len(inputs)), [2000])
    shares = np.eye(classes.max() + 1)[classes[train]]
    if tuned:
        kernel, reference = None, GaussianProcessClassifier(1.0 * kernels.RBF(1.0))
    else:
        kernel = tuple(fit_gaussian_process(inputs[train], shares)["kernel"])
        reference = GaussianProcessClassifier(kernel[1] ** 2 * kernels.RBF(kernel[0]), optimizer=None)
    ours = measure(lambda: fit_gaussian_process(inputs[train], shares, kernel=kernel), 2)
    exact = measure(lambda: reference.fit(inputs[train], classes[train]))
    for name, fit, predict in (
        ("lithozone", ours, lambda: gaussian_process_probabilities(ours.result, inputs[test])),
        ("scikit-learn", exact, lambda: exact.result.predict_proba(inputs[test])),
    ):
        predicted = measure(predict, 3)
        accuracy = np.mean(predicted.result.argmax(axis=1) == classes[test])
        case = f"{name}, {'own' if tuned else 'same'} kernel"
        bench.record(
            case, tested=len(test), accuracy=accuracy, fit_seconds=fit.seconds, predict_seconds=predicted.seconds
        )


def _samples(field: lz.Field) -> tuple[np.ndarray, np.ndarray]:
    tables = [
        pd.DataFrame({curve: lz.logs.cleaned(field.wells[name], curve) for curve in CURVES}).assign(
            facies=facies_at(beds, field.wells[name].md)
        )
        for name, beds in field.facies.groupby("well")
    ]
    table = pd.concat(tables).dropna()
    logs = table[list(CURVES)]
    return ((logs - logs.mean()) / logs.std()).to_numpy(), pd.factorize(table["facies"])[0]
