"""The contract that every classifier keeps, and what the default adds to it."""

from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
import pytest
from facies_fields import QUICK, accuracy, as_core, bedded_field, with_beds, with_well
from pyproj import Transformer

import lithozone as lz
from lithozone.learning.model_file import reading_model, write_model
from lithozone.model import facies_at, runs

TRUTH = bedded_field()
FIELD = replace(TRUTH.without_answers(["W-5"]), tops=TRUTH.tops)
SMALL = {**QUICK, "inducing_points": 20, "neurons": 16, "steps": 150}
CASES = {model.method: model for model in lz.facies.make_classifiers(FIELD, settings=SMALL)}
CASES |= {"ensemble with network": replace(CASES["ensemble"], steps=25), "ensemble": lz.FaciesClassifier(**QUICK)}
CHANCES = ["p_Lime", "p_Sand", "p_Shale"]


@pytest.fixture(scope="module", params=CASES)
def fitted(request):
    return replace(CASES[request.param]).fit(FIELD)


@pytest.fixture(scope="module")
def default():
    return lz.FaciesClassifier(**QUICK).fit(FIELD)


def test_recovers_the_facies_of_a_blind_well(fitted):
    predicted = fitted.predict(FIELD, ["W-5"])
    assert list(predicted.columns[:7]) == ["well", "md", "unit", "facies", *CHANCES]
    assert np.allclose(predicted["md"], FIELD.wells["W-5"].md)
    assert np.allclose(predicted[CHANCES].sum(axis=1), 1, atol=1e-3)
    assert accuracy(predicted, TRUTH, "W-5") > 0.93


def test_model_file_predicts_the_same(fitted, tmp_path):
    fitted.save(tmp_path / "facies.lzm")
    loaded = lz.facies.load_model(tmp_path / "facies.lzm")
    assert type(loaded) is type(fitted)
    pd.testing.assert_frame_equal(loaded.predict(FIELD, ["W-5"]), fitted.predict(FIELD, ["W-5"]))


def test_rock_unlike_any_seen_is_flagged(fitted):
    well = FIELD.wells["W-5"]
    coal = (well.md > 1020) & (well.md < 1023)
    curves = {
        **well.curves,
        "RHOB": np.where(coal, 1.4, well.curves["RHOB"]),
        "DT": np.where(coal, 140, well.curves["DT"]),
    }
    flagged = fitted.predict(with_well(FIELD, "W-5", curves=curves), ["W-5"])["unfamiliar"]
    assert flagged[coal].all()
    assert flagged[~coal].mean() < 0.02


@pytest.mark.parametrize("method", ["svm", "one-class-svm", "random-forest"])
@pytest.mark.parametrize("kept", [["Sand", "Shale"], ["Sand", "Shale", "Lime"]])
def test_arrays_that_differ_from_the_library_are_not_saved(method, kept, tmp_path):
    model = replace(CASES[method]).fit(replace(FIELD, facies=FIELD.facies[FIELD.facies["facies"].isin(kept)]))
    model.save(tmp_path / "sound.lzm")
    predicted = model.predict(FIELD, ["W-1"]).dropna(subset="given_facies").query("given_facies in @kept")
    assert (predicted["facies"] == predicted["given_facies"]).mean() > 0.9
    name = "values" if method == "random-forest" else "coefficients"
    model.learners_[method][name] = model.learners_[method][name][::-1]
    with pytest.raises(ValueError, match="do not predict as"):
        model.save(tmp_path / "unsound.lzm")
    assert not (tmp_path / "unsound.lzm").exists()


def test_a_model_file_whose_trees_lead_nowhere_is_refused(default, tmp_path):
    default.save(path := tmp_path / "facies.lzm")
    with reading_model(path, "facies") as stored:
        write_model(
            path,
            replace(stored, arrays={**stored.arrays, "trees 0/children": stored.arrays["trees 0/children"] + 10**6}),
        )
    with pytest.raises(lz.InputError, match="damaged"):
        lz.facies.load_model(path)


def test_fitting_again_forgets_and_repeats(default):
    model = lz.FaciesClassifier(**QUICK).fit(bedded_field(2, seed=5)).fit(FIELD)
    pd.testing.assert_frame_equal(model.predict(FIELD, ["W-5"]), default.predict(FIELD, ["W-5"]))


def test_own_labels_stand_beside_the_prediction_and_do_not_change_it(default):
    blind, told = default.predict(FIELD, ["W-5"]), default.predict(TRUTH, ["W-5"])
    pd.testing.assert_frame_equal(blind.drop(columns="given_facies"), told.drop(columns="given_facies"))
    assert blind["given_facies"].isna().all()
    assert list(told["given_facies"]) == list(facies_at(TRUTH.facies.query("well == 'W-5'"), told["md"]))


@pytest.mark.parametrize("lost", ["GR", "RHOB", "NPHI", "DT", "tops", "position"])
def test_default_does_without_any_one_input(default, lost):
    field = with_well(
        FIELD, "W-5", curves={name: log for name, log in FIELD.wells["W-5"].curves.items() if name != lost}
    )
    field = with_well(field, "W-5", easting=None, northing=None, kb=None) if lost == "position" else field
    field = replace(field, tops=field.tops.iloc[:0]) if lost == "tops" else field
    assert accuracy(default.predict(field, ["W-5"]), TRUTH, "W-5") > 0.9


def test_another_sampling_gives_the_same_facies(default):
    well = FIELD.wells["W-5"]
    coarse = with_well(FIELD, "W-5", md=well.md[::3], curves={name: log[::3] for name, log in well.curves.items()})
    assert accuracy(default.predict(coarse, ["W-5"]), TRUTH, "W-5") > 0.9


def test_zones_tell_apart_what_the_logs_cannot():
    beds = TRUTH.facies
    truth = replace(
        TRUTH,
        facies=beds.assign(facies=beds["facies"].mask((beds["facies"] == "Sand") & (beds["top"] > 1030), "Arkose")),
    )
    field = replace(truth.without_answers(["W-5"]), tops=truth.tops)
    # The blind well is all in the lower zone, so that depth says the opposite of its tops.
    field = replace(
        field, tops=field.tops.assign(md=field.tops["md"].mask(field.tops["well"] == "W-5", field.tops["md"] - 30))
    )
    found = [
        lz.FaciesClassifier(**QUICK, zones=zones)
        .fit(field)
        .predict(field, ["W-5"])
        .query("md < 1025")["p_Arkose"]
        .sum()
        for zones in (True, False)
    ]
    assert found[0] > 1.2 * found[1]


def test_gaps_stay_gaps_and_an_unusable_well_does_not_stop_the_rest(default):
    gap = np.where(np.abs(FIELD.wells["W-5"].md - 1030) < 2, np.nan, 1)
    field = with_well(FIELD, "W-5", curves={name: log * gap for name, log in FIELD.wells["W-5"].curves.items()})
    field = with_well(with_well(field, "W-4", curves={"SP": gap}), "W-3", md=np.empty(0), curves={})
    with lz.monitor() as findings:
        predicted = default.predict(field)
    assert list(predicted["well"].unique()) == ["W-1", "W-2", "W-5"]
    assert {finding.well for finding in findings if finding.severity == "error"} == {"W-3", "W-4"}
    assert predicted.query("well == 'W-5'")[["facies", *CHANCES]].isna().eq(np.isnan(gap), axis=0).all().all()
    with pytest.raises(lz.InputError, match="no well to classify"):
        default.predict(field, ["W-3", "W-4"])


def test_penalty_steers_away_from_the_costly_mistake(default):
    names = ["shale", "SAND", "Lime", "Unused"]
    penalty = pd.DataFrame(1 - np.eye(4), names, names)
    plain = default.predict(FIELD, ["W-5"])
    assert default.predict(FIELD, ["W-5"], 7 * penalty)["facies"].equals(plain["facies"])
    penalty.loc["shale", ["SAND", "Lime"]] = 100
    wary = default.predict(FIELD, ["W-5"], penalty)
    assert (wary["facies"] == "Shale").sum() > (plain["facies"] == "Shale").sum()
    assert wary[CHANCES].equals(plain[CHANCES])
    with pytest.raises(lz.InputError, match="no row for Lime"):
        default.predict(FIELD, ["W-5"], penalty.drop("Lime"))
    with pytest.raises(lz.InputError, match="change their sign"):
        default.predict(FIELD, ["W-5"], -penalty)


def test_lengths_are_in_the_unit_of_the_facies_table():
    field = replace(FIELD, facies_unit="ft")
    predicted = lz.facies.RandomForest(trees=5, min_thickness=10).fit(field).predict(field, ["W-5"])
    assert np.allclose(predicted["md"] * 0.3048, FIELD.wells["W-5"].md, atol=1e-4)
    starts, stops = runs(predicted["facies"].to_numpy())
    assert 10 <= (stops - starts).min() * 0.15 / 0.3048 < 12


def test_balance_finds_more_of_a_rare_facies():
    beds = FIELD.facies
    field = replace(
        FIELD,
        facies=beds.assign(facies=beds["facies"].mask((beds["facies"] == "Sand") & (beds.index % 5 == 0), "Grit")),
    )
    found = [
        (lz.facies.GaussianProcess(inducing_points=10, balance=b).fit(field).predict(field)["facies"] == "Grit").sum()
        for b in (0, 1)
    ]
    assert found[1] > found[0] + 50


def test_two_short_cores_are_enough():
    cored = as_core(TRUTH, {"W-1": 1.5, "W-2": -2.0}).without_answers(["W-3", "W-4", "W-5"])
    assert accuracy(lz.FaciesClassifier().fit(cored).predict(cored, ["W-5"]), TRUTH, "W-5") > 0.88


def test_derived_curves_can_be_inputs_and_unknown_ones_are_refused():
    model = lz.facies.RandomForest(trees=5, curves=["vsh", "PHI", "DTC"]).fit(FIELD)
    assert model.curves_ == ("VSH", "PHI", "DT")
    assert accuracy(model.predict(FIELD, ["W-5"]), TRUTH, "W-5") > 0.9
    with pytest.raises(lz.InputError, match=r"curve XYZ; they have GR"):
        lz.FaciesClassifier(curves=["XYZ"]).fit(FIELD)


def test_published_methods_take_the_best_curves_and_leave_incomplete_rows():
    rng = np.random.default_rng(0)
    wells = {name: replace(w, curves={"SP": rng.normal(size=len(w.md)), **w.curves}) for name, w in FIELD.wells.items()}
    wells["W-5"].curves["GR"] = np.where(wells["W-5"].md < 1010, np.nan, wells["W-5"].curves["GR"])
    field = replace(FIELD, wells=wells)
    model = lz.facies.RandomForest(trees=5).fit(field)
    assert set(model.curves_) == {"GR", "RHOB", "NPHI", "DT"}
    predicted = model.predict(field, ["W-5"])
    assert predicted["facies"].isna().equals(predicted["md"] < 1010)


@pytest.mark.parametrize("method", ["ensemble", "svm", "one-class-svm", "gaussian-process", "random-forest"])
def test_no_facies_vanishes_silently(method):
    field = with_beds(FIELD, ("W-1", 1020.0, 1020.2, "Coal"), ("W-2", 3000, 3005, "Salt"))
    with lz.monitor() as findings:
        model = replace(CASES[method]).fit(field)
    said = {(finding.kind, name) for finding in findings for name in ("Coal", "Salt") if name in finding.message}
    assert said >= {("facies overlap", "Coal"), ("rare facies", "Coal"), ("facies in one well", "Coal")}
    assert said >= {("facies outside the log", "Salt"), ("facies not learned", "Salt")}
    assert model.classes_ == ("Coal", "Lime", "Sand", "Shale")
    assert np.isfinite(model.predict(field, ["W-5"])["p_Coal"]).all()


@pytest.mark.parametrize(
    ("beds", "message"),
    [
        (FIELD.facies.assign(facies="Sand"), "only Sand is described"),
        (FIELD.facies.iloc[:0], "no facies to learn from"),
        (
            FIELD.facies.assign(top=lambda b: b["top"] + 900, base=lambda b: b["base"] + 900),
            "no facies is described where",
        ),
        (FIELD.facies.assign(facies=lambda b: "bed " + b.index.astype(str)), "free text"),
    ],
)
def test_labels_that_cannot_be_learned_from_are_refused(beds, message):
    with pytest.raises(lz.InputError, match=message):
        lz.FaciesClassifier().fit(replace(FIELD, facies=beds))


def test_a_model_file_of_format_1_still_gives_its_probabilities():
    stored = lz.facies.load_model(Path(__file__).with_name("format-1.lzm"))
    expected = pd.read_csv(Path(__file__).with_name("format-1-chances.csv"))
    assert np.allclose(stored.predict(FIELD, ["W-5"])[CHANCES][::10], expected[CHANCES], atol=0.01)


FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", [*lz.facies.METHODS, "ensemble-network"])
def test_every_method_opens_from_format_1_and_predicts_as_it_did(name, tmp_path):
    expected = pd.read_csv(FORMAT_1 / "predictions.csv").query("method == @name")
    stored = lz.facies.load_model(FORMAT_1 / f"{name}.lzm")
    stored.save(tmp_path / "again.lzm")
    for model in (stored, lz.facies.load_model(tmp_path / "again.lzm")):
        predicted = model.predict(replace(FIELD, crs="EPSG:32631"), ["W-5"])[::10]
        assert np.allclose(predicted[CHANCES], expected[CHANCES], atol=2e-3)
        assert list(predicted["facies"]) == list(expected["facies"])
        assert list(predicted["unfamiliar"]) == list(expected["unfamiliar"])


def test_wells_on_another_map_are_moved_to_the_models_and_a_far_one_is_named(tmp_path):
    # Near 6° east, where UTM zones 31 and 32 meet.
    wells = {
        name: replace(w, easting=w.easting + 670e3, northing=w.northing + 6500e3) for name, w in FIELD.wells.items()
    }
    home = replace(FIELD, wells=wells, crs="EPSG:32631")
    lz.FaciesClassifier(**QUICK).fit(home).save(tmp_path / "facies.lzm")
    model = lz.facies.load_model(tmp_path / "facies.lzm")
    easting, northing = Transformer.from_crs(32631, 32632).transform(wells["W-5"].easting, wells["W-5"].northing)
    next_zone = with_well(replace(home, crs="EPSG:32632"), "W-5", easting=easting, northing=northing)
    with lz.monitor() as findings:
        there, here = model.predict(next_zone, ["W-5"]), model.predict(home, ["W-5"])
    assert np.allclose(there[CHANCES], here[CHANCES], atol=1e-3)
    assert not findings
    with lz.monitor() as findings:
        model.predict(replace(next_zone, crs=None), ["W-5"])
    assert [(finding.kind, finding.well) for finding in findings] == [("far from the training wells", "W-5")]


@pytest.mark.parametrize("named", [True, False], ids=["names with codes", "bare codes"])
def test_facies_codes_leave_as_given_even_from_a_saved_model(named, tmp_path):
    codes = {"Sand": 30000, "Shale": 65000, "Lime": 0}
    field = replace(FIELD, facies_codes=codes)
    if not named:
        field = replace(FIELD, facies=FIELD.facies.assign(facies=FIELD.facies["facies"].map(codes).astype(str)))
    lz.facies.RandomForest(trees=5).fit(field).save(tmp_path / "facies.lzm")
    predicted = lz.facies.load_model(tmp_path / "facies.lzm").predict(replace(field, facies_codes={}), ["W-1"])
    true = [codes[name] for name in facies_at(TRUTH.facies.query("well == 'W-1'"), predicted["md"])]
    for name in ("facies.las", "facies.csv"):
        lz.facies.write_facies(predicted, tmp_path / name)
    las, table = lasio.read(tmp_path / "facies.las"), pd.read_csv(tmp_path / "facies.csv")
    assert list(las["GIVEN_FACIES"]) == true
    assert np.mean(las["FACIES"] == true) > 0.95
    assert list(table["facies_code" if named else "facies"]) == list(las["FACIES"])
