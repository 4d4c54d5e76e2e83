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
    inputs, classes = _samples(lz.demo.tidal_field(wells=120).truth)
    fitted = measure(lambda: fit_gaussian_process(inputs[:100_000], np.eye(classes.max() + 1)[classes[:100_000]]))
    bench.record("synthetic", samples=len(inputs[:100_000]), fit_seconds=fitted.seconds, peak_mb=fitted.peak_mb)

    with lz.monitor():
        inputs, classes = _samples(lz.facies.with_shifted_core(lz.read_field(bench.data_set("ukcs"))))
    # Samples left out at random reward detail, so they are the harder test of an approximation.
    train, test = np.split(np.random.default_rng(0).permutation(len(inputs)), [2000])
    ours = measure(lambda: fit_gaussian_process(inputs[train], np.eye(classes.max() + 1)[classes[train]]), 2)
    exact = measure(lambda: GaussianProcessClassifier(1.0 * kernels.RBF(1.0)).fit(inputs[train], classes[train]))
    for name, fit, predict in (
        ("lithozone", ours, lambda: gaussian_process_probabilities(ours.result, inputs[test])),
        ("scikit-learn", exact, lambda: exact.result.predict_proba(inputs[test])),
    ):
        predicted = measure(predict, 3)
        accuracy = np.mean(predicted.result.argmax(axis=1) == classes[test])
        bench.record(
            name, tested=len(test), accuracy=accuracy, fit_seconds=fit.seconds, predict_seconds=predicted.seconds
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
