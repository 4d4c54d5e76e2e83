"""The default picker, on fields with known tops."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layer_cake import TOPS, layer_cake, true_tops

import lithozone as lz
from lithozone.model import Trajectory, Well, tops_table
from lithozone.tops.chain.evidence.network import network_inputs, network_scores

NAMES = tuple(f"W-{number}" for number in range(1, 9))
TRUTH = true_tops(7)


@pytest.fixture(scope="module")
def field():
    return layer_cake(NAMES)


@pytest.fixture(scope="module")
def picker(field):
    return lz.TopPicker(steps=0).fit(field)


def with_well(field, **changes):
    return replace(field, wells={**field.wells, "W-8": replace(field.wells["W-8"], **changes)})


def with_tops(field, *rows):
    return replace(field, tops=tops_table([*field.tops.to_dict("records"), *rows]))


def logged(field, kept):
    well = field.wells["W-8"]
    return with_well(field, md=well.md[kept], curves={name: values[kept] for name, values in well.curves.items()})


def picks_of(picker, field):
    return picker.predict(field, ["W-8"]).set_index("top")


def test_blind_tops_are_recovered_with_ranges(field, picker):
    picks = picker.predict(field)
    assert picks["well"].unique().tolist() == ["W-7", "W-8"]
    assert picks["top"].tolist() == [*TOPS] * 2
    np.testing.assert_allclose(picks["md"], np.r_[true_tops(6), TRUTH], atol=0.6)
    assert picks["md"].between(picks["md_low"], picks["md_high"]).all()
    assert (picks["probability"] > 0.9).all()


def test_the_same_seed_gives_the_same_picks(field, picker):
    pd.testing.assert_frame_equal(lz.TopPicker(steps=0).fit(field).predict(field), picker.predict(field))


def test_results_are_in_the_users_unit(field, picker):
    picks = picks_of(picker, replace(field, tops_unit="ft"))
    np.testing.assert_allclose(picks["md"] * 0.3048, TRUTH, atol=0.6)
    np.testing.assert_allclose(picks["tvdss"], picks["md"] - 37 / 0.3048, atol=1e-3)


@pytest.mark.parametrize(("above", "below"), [(7, 10), (3, 3), (10, 14)])
def test_tops_beyond_the_log_are_reported_so(field, picker, above, below):
    md = field.wells["W-8"].md
    picks = picks_of(picker, logged(field, (md > TRUTH[0] + above) & (md < TRUTH[4] - below)))
    assert picks["status"].tolist() == ["above_log", "picked", "picked", "picked", "below_log"]
    assert picks["md"].isna().tolist() == [True, False, False, False, True]
    np.testing.assert_allclose(picks["md"].iloc[1:4], TRUTH[1:4], atol=0.6)


@pytest.fixture(scope="module")
def pinched(field):
    """The field with its barrier gone from three wells, one of them blind."""
    wells, tops = dict(field.wells), field.tops.copy()
    for number in (1, 4, 7):
        well, (top, base) = wells[NAMES[number]], true_tops(number)[2:4]
        kept = (well.md < top) | (well.md >= base)
        curves = {name: values[kept] for name, values in well.curves.items()}
        wells[well.name] = replace(well, md=well.md[: kept.sum()], curves=curves)
        tops.loc[(tops["well"] == well.name) & (tops["md"] > top), "md"] -= 0.25 * (~kept).sum()
        tops = tops[(tops["well"] != well.name) | (tops["top"] != "Barrier")]
    return replace(field, wells=wells, tops=tops)


@pytest.fixture(scope="module")
def with_networks(pinched):
    return lz.TopPicker(steps=120, networks=2).fit(pinched)


def test_a_barrier_that_pinches_out_is_absent(pinched, with_networks):
    barrier = with_networks.predict(pinched, ["W-7", "W-8"]).query("top == 'Barrier'")
    assert barrier["status"].tolist() == ["picked", "absent"], barrier["probability"].tolist()


def test_networks_learn_and_a_saved_model_gives_the_same_picks(pinched, with_networks, tmp_path):
    with_networks.save(tmp_path / "tops.lzm")
    loaded = lz.tops.load_model(tmp_path / "tops.lzm")
    pd.testing.assert_frame_equal(loaded.predict(pinched), with_networks.predict(pinched))
    features = loaded.features(pinched.wells["W-7"])
    heard = network_scores(loaded.model_.networks.weights, features)[:, 1:-2, 0].argmax(axis=1)
    np.testing.assert_allclose(features.grid.md[heard], true_tops(6), atol=1.5)


@pytest.mark.parametrize(
    "changes",
    [
        {"kb": None, "doubts": ("no datum",)},
        {"kb": 75.0},  # wrong by more than a zone, and nobody noticed
        {"easting": None, "northing": None},
    ],
)
def test_a_missing_or_wrong_head_does_not_spoil_the_picks(field, picker, changes):
    picks = picks_of(picker, with_well(field, **changes))
    np.testing.assert_allclose(picks["md"], TRUTH, atol=0.6)
    if "kb" in changes:
        assert picks["notes"].str.contains("datum").all()


def test_one_curve_is_enough(field, picker):
    picks = picks_of(picker, with_well(field, curves={"GR": field.wells["W-8"].curves["GR"]}))
    np.testing.assert_allclose(picks["md"], TRUTH, atol=0.8)


def test_a_fluid_contact_does_not_pull_a_top(field, picker):
    well = field.wells["W-8"]
    wet = (well.md > TRUTH[3] + 4) & (well.md < TRUTH[4])
    flooded = {**well.curves, "RDEP": np.where(wet, well.curves["RDEP"] / 15, well.curves["RDEP"])}
    np.testing.assert_allclose(picks_of(picker, with_well(field, curves=flooded))["md"], TRUTH, atol=0.6)


def test_a_deviated_well_is_picked_by_vertical_depth(field, picker):
    well = field.wells["W-8"]
    path = Trajectory.from_angles([0, 1000, 1000.001], [0, 0, 60], [0, 0, 0])
    picks = picks_of(picker, with_well(field, md=2 * well.md - 1000, trajectory=path))
    np.testing.assert_allclose(picks["md"], 2 * TRUTH - 1000, atol=1.2)


def test_thin_zones_are_found_in_a_very_long_log(field, picker):
    well, random = field.wells["W-8"], np.random.default_rng(0)
    above = np.arange(0, well.md[0], 0.25)
    gr = np.r_[80 + np.convolve(random.normal(0, 40, len(above)), np.ones(9) / 9, "same"), well.curves["GR"]]
    picks = picks_of(picker, with_well(field, md=np.r_[above, well.md], curves={"GR": gr}, kb=None))
    np.testing.assert_allclose(picks["md"], TRUTH, atol=0.8)


def test_tops_are_placed_far_more_finely_than_the_cells(field):
    picks = lz.TopPicker(steps=0, cell_size=2.0).fit(field).predict(field)
    assert np.abs(picks["md"] - np.r_[true_tops(6), TRUTH]).mean() < 0.2  # the nearest cell would be 0.5 m off
    assert (picks["md_high"] - picks["md_low"]).median() < 2


def test_a_wrong_datum_does_not_reach_the_networks_hints(field, picker):
    right, wrong = (network_inputs(picker.features(replace(field.wells["W-8"], kb=kb))) for kb in (37.0, 75.0))
    assert (right != wrong).any(axis=0).sum() == 1  # the level itself


def test_picking_in_processes_gives_the_same_model_and_picks(field, picker, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    for module in ("training.training_set", "picker"):
        monkeypatch.setattr(f"lithozone.tops.chain.{module}.PER_PROCESS", 1)
    pd.testing.assert_frame_equal(lz.TopPicker(steps=0).fit(field).predict(field), picker.predict(field))


def test_picking_and_auditing_at_once_gives_what_each_does(field, picker):
    partly = with_tops(field, {"well": "W-8", "top": TOPS[1], "md": TRUTH[1]})
    picks, audit = lz.tops.pick_and_audit(partly, picker)
    pd.testing.assert_frame_equal(picks, picker.predict(partly))
    pd.testing.assert_frame_equal(audit, lz.tops.audit(partly, picker))
    assert len(audit) == 6 * len(TOPS) + 1


@settings(max_examples=15)
@given(st.integers(0, 4), st.floats(990, 1170))
def test_a_given_top_is_kept_and_the_rest_stay_in_order(field, picker, number, md):
    picks = picks_of(picker, with_tops(field, {"well": "W-8", "top": TOPS[number], "md": md}))
    assert picks["status"].iloc[number] == "given"
    assert picks["md"].iloc[number] == pytest.approx(md, abs=1e-4)
    assert picks["md"].dropna().is_monotonic_increasing


def test_contradicting_absent_and_other_rows_of_the_users_all_survive(field, picker):
    own = [("Cap", 1100.0), ("Barrier", 1080.0), ("Lower Sand", 1086.0), ("Barrier", 1120.0)]
    rows = [{"well": "W-8", "top": top, "md": md} for top, md in own]
    rows += [{"well": "W-8", "top": "Upper Sand", "status": "absent"}]
    rows += [{"well": "W-8", "top": "OWC", "md": 1090.0, "type": "contact"}]
    picks = picker.predict(with_tops(field, *rows), ["W-8"])
    assert set(picks.loc[picks["status"] == "given", ["top", "md"]].itertuples(False, None)) == {*own, ("OWC", 1090.0)}
    assert picks.set_index("top").loc[["Upper Sand", "Basal Shale"], "status"].tolist() == ["absent", "picked"]


def test_wells_without_a_usable_log_do_not_stop_the_rest(field, picker):
    odd = {"Bare": Well("Bare"), "Odd": replace(field.wells["W-8"], name="Odd", curves={"X": field.wells["W-8"].md})}
    field = replace(field, wells={**field.wells, **odd})
    with lz.monitor() as findings:
        status = picker.predict(field).groupby("well")["status"].first().to_dict()
    assert status == {"W-7": "picked", "W-8": "picked", "Bare": "no_data", "Odd": "no_data"}
    assert [finding.well for finding in findings if finding.kind == "no shared curves"] == ["Odd"]
    with pytest.raises(lz.InputError, match="GR"):
        picker.predict(field, ["Odd"])


def test_one_interpreted_well_picks_with_wider_ranges(field, picker):
    alone = field.without_answers(NAMES[1:])
    few, many = picks_of(lz.TopPicker().fit(alone), alone), picks_of(picker, field)
    np.testing.assert_allclose(few["md"], TRUTH, atol=1.5)
    assert (few["md_high"] - few["md_low"]).mean() > 1.5 * (many["md_high"] - many["md_low"]).mean()


def test_a_well_and_its_sidetrack_are_never_each_others_evidence(field):
    twin = replace(field.wells["W-1"], name="W-1 T2")
    tops = [{"well": twin.name, "top": top, "md": md} for top, md in zip(TOPS, true_tops(0), strict=True)]
    fitted = lz.TopPicker(steps=0).fit(with_tops(replace(field, wells={**field.wells, twin.name: twin}), *tops))
    assert {name for name, *_ in fitted.weigh(twin).support["Cap"]} == set(NAMES[1:6])


def test_a_model_file_of_format_1_still_gives_its_picks(field):
    stored = lz.tops.load_model(Path(__file__).with_name("format-1.lzm"))
    expected = pd.read_csv(Path(__file__).with_name("format-1-picks.csv"))
    columns = ["md", "md_low", "md_high", "probability"]
    np.testing.assert_allclose(stored.predict(field)[columns], expected[columns], atol=0.025)  # a tenth of a cell
