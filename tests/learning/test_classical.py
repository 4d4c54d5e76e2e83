"""Boosting, the Gaussian process, the dense network, calibration and metrics, against known answers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics as reference
from sklearn.gaussian_process import GaussianProcessClassifier, kernels

from lithozone.learning import metrics
from lithozone.learning.calibration import fit_pool, pooled
from lithozone.learning.gaussian_process import fit_gaussian_process, gaussian_process_probabilities
from lithozone.learning.nets import dense
from lithozone.learning.trees.arrays import Trees
from lithozone.learning.trees.boosting import Boosting


def drawn(count, seed=0):
    """Return inputs, their true class probabilities, and classes drawn from those."""
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(count, 2))
    chances = softmax(2 * np.column_stack([inputs[:, 0], np.sin(2 * inputs[:, 1]), -inputs[:, 0]]), axis=1)
    return inputs, chances, (rng.random((count, 1)) > chances.cumsum(axis=1)).sum(axis=1)


def test_boosting_recovers_class_probabilities():
    (inputs, _, classes), (new, chances, _) = drawn(8000), drawn(500, 1)
    trees = Boosting(rounds=60, depth=3).classes(inputs, np.eye(3)[classes])
    assert np.abs(softmax(trees.predict(new), axis=1) - chances).mean() < 0.035


@pytest.mark.parametrize("missing", [-1.0, 0.0, 1.0])
def test_boosting_learns_what_a_missing_value_means_and_splits_ties_cleanly(missing):
    inputs = np.resize([0, 1, 2, np.nan], (2000, 1))
    values = np.resize([-1, 0, 1, missing], 2000)
    trees = Boosting(rounds=40, rate=0.3, depth=2).values(np.hstack([inputs, inputs * np.nan]), values)
    assert np.allclose(trees.predict(np.hstack([inputs, inputs])[:4])[:, 0], values[:4], atol=0.02)


def test_trees_refuse_arrays_that_would_loop_or_overrun():
    arrays = Boosting(rounds=2).values(*drawn(200)[::2]).arrays()
    for name, broken in {
        "children": arrays["children"] * 0,
        "roots": arrays["roots"] + 999,
        "values": arrays["values"][:1],
    }.items():
        with pytest.raises(ValueError, match="not trees"):
            Trees(**{**arrays, name: broken})
    with pytest.raises(ValueError, match="read column"):
        Trees(**arrays).predict(np.empty((3, 0)))


@pytest.mark.parametrize(("points", "tolerance"), [(150, 0.015), (40, 0.05)])
def test_gaussian_process_matches_the_exact_one(points, tolerance):
    (inputs, _, classes), new = drawn(150), drawn(200, 1)[0]
    exact = GaussianProcessClassifier(9 * kernels.RBF(1.2), optimizer=None).fit(inputs, classes)
    process = fit_gaussian_process(inputs, np.eye(3)[classes], points, kernel=(1.2, 3.0))
    assert np.abs(gaussian_process_probabilities(process, new) - exact.predict_proba(new)).max() < tolerance
    assert np.allclose(gaussian_process_probabilities(process, new + 50), 1 / 3)


def test_gaussian_process_finds_its_own_length_scale():
    inputs, _, classes = drawn(400)
    lengths = [fit_gaussian_process(inputs * scale, np.eye(3)[classes], 30)["kernel"][0] for scale in (1, 3)]
    assert lengths[1] / lengths[0] == pytest.approx(3, rel=0.35)


def test_dense_regressor_answers_in_the_unit_it_learned():
    inputs = drawn(500)[0] * [1, 1000]
    values = 500 + 40 * np.abs(inputs[:, 0]) + inputs[:, 1] / 50
    assert metrics.r_squared(values, dense.regress(dense.fit_regressor(inputs, values, steps=400), inputs)) > 0.98


def test_pool_tempers_an_overconfident_model_and_ignores_a_useless_one():
    _, chances, classes = drawn(5000)
    scores = np.array([3 * np.log(chances), np.random.default_rng(1).normal(size=chances.shape)])
    pool = fit_pool(scores, np.eye(3)[classes], [0.5, 0.5], evidence=5000)
    assert np.allclose(pool["weight"], [1 / 3, 0], atol=0.07)
    assert np.abs(pooled(pool, scores) - chances).mean() < 0.02
    assert np.allclose(fit_pool(scores, np.eye(3)[classes], [0.5, 0.5], evidence=0.1)["weight"], 0.5, atol=0.01)


@given(st.integers(0, 10**6))
def test_metrics_agree_with_scikit_learn(seed):
    _, chances, classes = drawn(60, seed)
    names, chances = np.array(["a", "b", "c"]), chances.round(1)
    true, predicted = names[classes], names[chances.argmax(axis=1)]
    confusion = metrics.confusion_matrix(true, predicted)
    assert (confusion.to_numpy() == reference.confusion_matrix(true, predicted)).all()
    expected = reference.precision_recall_fscore_support(true, predicted, zero_division=0)
    assert np.allclose(metrics.class_report(confusion).fillna(0).T, expected)
    for name, roc in metrics.roc_curves(true, pd.DataFrame(chances, columns=names)).items():
        assert roc.auc == pytest.approx(reference.roc_auc_score(true == name, chances[:, "abc".index(name)]))


def test_unclassified_samples_count_as_wrong():
    confusion = metrics.confusion_matrix(["a", "a", "b", None], ["a", None, "b", "a"])
    assert confusion["unclassified"].tolist() == [1, 0]
    assert metrics.accuracy(confusion) == pytest.approx(2 / 3)
    assert metrics.calibration_error([0.95, 0.95, 0.55, 0.55], [1, 0, 1, 0]) == pytest.approx(0.25)
