"""The contract that every estimator keeps."""

import pickle
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from elastic_rocks import layered_field
from facies_fields import QUICK, bedded_field
from layer_cake import layer_cake

import lithozone as lz

BEDDED = bedded_field(4, 30.0)


@dataclass
class Case:
    """An estimator with quick settings, a field for it, a setting with a sound and an unsound value, and a well."""

    kind: type
    quick: dict
    field: lz.Field
    setting: str
    sound: object
    unsound: object
    well: str = "W-1"

    def make(self, **changes):
        return self.kind(**{**self.quick, **changes})

    def field_with(self, **table):
        named = {"method": self.kind.method} if self.kind.default_method else {}
        return replace(self.field, settings={self.kind.task: {**named, **table}})


CASES = [
    Case(lz.TopPicker, {"steps": 0}, layer_cake(blind=0), "cell_size", 0.5, -1),
    Case(lz.tops.WindowCNN, {"epochs": 1, "window_sizes": [40, 80]}, layer_cake(blind=0), "width", 1, 0),
    Case(lz.FaciesClassifier, QUICK, BEDDED, "cleaning", "off", "pauto"),
    Case(lz.facies.RandomForest, {"trees": 3}, BEDDED, "balance", 0.5, 3),
    Case(lz.logs.CurveFiller, {"target": "DT", "trees": 5}, BEDDED, "members", 2, 1),
    Case(lz.elastic.ElasticClassifier, {}, layered_field(), "reach", 3.0, 9),
]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case.kind.__name__)
def case(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(case):
    """An estimator that took one setting from the field's lithozone.toml."""
    estimator = case.make()
    assert estimator.fit(case.field_with(**{case.setting: case.sound})) is estimator
    return estimator


def test_settings_are_checked_at_fit(case):
    estimator = case.make(**{case.setting: case.unsound})
    with pytest.raises(lz.InputError, match=f"{case.setting} cannot be"):
        estimator.fit(case.field)
    with pytest.raises(lz.InputError, match=f"{case.setting} cannot be"):
        case.make().fit(case.field_with(**{case.setting: case.unsound}))
    with pytest.raises(lz.InputError, match="no setting 'colour'"):
        case.make().fit(case.field_with(colour="red"))


def test_an_unfitted_one_refuses_and_so_does_one_whose_fit_failed(case, tmp_path):
    estimator = case.make()
    with pytest.raises(lz.InputError):
        estimator.fit(lz.Field({}))
    with pytest.raises(lz.InputError, match="call fit"):
        estimator.predict(case.field, [case.well])
    with pytest.raises(lz.InputError, match="call fit"):
        estimator.save(tmp_path / "model.lzm")


def test_a_saved_one_opens_with_its_settings_and_predicts_the_same(case, fitted, tmp_path):
    fitted.save(tmp_path / "model.lzm")
    loaded = lz.load_model(tmp_path / "model.lzm")
    assert type(loaded) is case.kind
    assert getattr(loaded, case.setting) == case.sound
    well = case.field.wells[case.well]
    curves = dict(well.curves)
    if "DT" in curves:  # a gap, for the filler
        curves["DT"] = np.where(np.arange(len(well.md)) < 9, np.nan, curves["DT"])
    blind = replace(case.field.without_answers([well.name]), wells={well.name: replace(well, curves=curves)})
    pd.testing.assert_frame_equal(loaded.predict(blind, [case.well]), fitted.predict(blind, [case.well]))


def test_saving_again_gives_the_same_bytes(fitted, tmp_path):
    for number in range(4):
        fitted.save(tmp_path / f"{number}.lzm")
    assert len({path.read_bytes() for path in tmp_path.glob("*.lzm")}) == 1


def test_the_fields_settings_apply_unless_the_caller_gave_the_keyword(case, fitted):
    default = getattr(case.make(), case.setting)
    stating = case.field_with(**{case.setting: case.sound})
    assert getattr(fitted, case.setting) == case.sound != default
    given = case.make(**{case.setting: default})
    for copy in (lambda one: one, replace, lambda one: one.clone(), lambda one: pickle.loads(pickle.dumps(one))):
        assert getattr(copy(case.make()).for_field(stating), case.setting) == case.sound
        assert getattr(copy(given).for_field(stating), case.setting) == default
        assert getattr(copy(fitted).for_field(case.field), case.setting) == default  # one field's are not another's
    assert getattr(fitted.clone(**{case.setting: default}).for_field(stating), case.setting) == default
    assert getattr(replace(fitted, **{case.setting: default}).for_field(stating), case.setting) == default


def test_validate_scores_a_copy_and_has_one_shape(case):
    estimator = case.make()
    scores = lz.validate(case.field, estimator, folds=2)
    assert not estimator.is_fitted
    assert scores.method == estimator.method
    assert np.isfinite(scores.summary.get("accuracy", scores.summary.get("mae")))
    with pytest.raises(lz.InputError, match="folds"):
        lz.validate(case.field, estimator, folds=1)
