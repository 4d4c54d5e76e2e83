"""The window CNN from end to end, on layers with known tops."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from layer_cake import HOSTILE, TOPS, layer_cake, true_tops, write_folder

import lithozone as lz
from lithozone.learning.model_file import reading_model, write_model
from lithozone.model import tops_table
from lithozone.spatial.projection import on_map

NAMES = (*(f"W-{number}" for number in range(1, 12)), HOSTILE)
QUICK = {"epochs": 30, "window_step": 4, "window_sizes": [22, 26, 50, 58, 66, 74, 82, 90, 200, 220]}


@pytest.fixture(scope="module")
def field():
    return replace(layer_cake(NAMES, blind=2), crs="EPSG:32612")


@pytest.fixture(scope="module")
def picker(field):
    return lz.tops.WindowCNN(**QUICK).fit(field)


@pytest.fixture(scope="module")
def picks(field, picker):
    return picker.predict(field)


def with_tops(field, *rows):
    added = tops_table([{"well": "W-11", **row} for row in rows])
    return replace(field, tops=pd.concat([field.tops, added], ignore_index=True))


def test_it_names_and_finds_the_zones_of_blind_wells(picker, picks):
    named = picker.name_zones(layer_cake(NAMES, blind=0), NAMES[-2:])
    assert named["named"].tolist() == named["zone"].tolist() == [*TOPS, *TOPS]
    assert picks["top"].tolist() == [*TOPS, *TOPS]
    assert np.abs(picks["md"] - np.append(true_tops(10), true_tops(11))).mean() < 4
    assert ((picks["md_low"] <= picks["md"]) & (picks["md"] <= picks["md_high"])).all()


def test_each_stage_narrows_the_one_before(field, picker, picks):
    [zonation] = picker.scan(field, ["W-11"])
    windows = zonation.windows
    assert set(windows["size"]) == set(QUICK["window_sizes"])
    assert windows["match"].between(100 / len(TOPS), 100).all()
    for wide, narrow in (("fits_thickness", "in_sequence"), ("in_sequence", "final")):
        assert windows[wide][windows[narrow]].all()
        assert len(windows) > windows[wide].sum() > windows[narrow].sum()
    intervals = zonation.intervals
    assert intervals["zone"].tolist() == list(TOPS)
    assert intervals["top"][0] == pytest.approx(picks["md"][0])
    support, kept = zonation.support(), windows[windows["in_sequence"]]
    depth = support.loc["Barrier"].idxmax()
    assert support.loc["Barrier", depth] == len(kept.query("zone == 'Barrier' and top <= @depth < base")) > 0


def test_given_tops_bound_the_scan_and_are_never_moved_or_crossed(field, picker):
    first, last = true_tops(10)[[0, -1]] + [9.1, -9.1]
    bounded = with_tops(field, {"top": TOPS[0], "md": first}, {"top": TOPS[-1], "md": last})
    [zonation] = picker.scan(bounded, ["W-11"])
    assert zonation.windows["top"].min() == pytest.approx(first, abs=0.2)
    assert zonation.windows["base"].max() < last + 0.2
    picks = picker.predict(with_tops(bounded, {"top": "Barrier", "status": "absent"}), ["W-11"])
    assert picks["status"].tolist() == ["given", "picked", "absent", "picked", "given"]
    assert picks["md"].dropna().is_monotonic_increasing
    assert (picks["md_low"].min(), picks["md_high"].max()) == pytest.approx((first, last))


def test_a_test_wells_tops_reach_neither_the_network_nor_its_own_blind_scan(field, picker):
    well = picker.zones_.query("role == 'test'")["well"].iloc[0]
    moved = replace(
        field, tops=field.tops.assign(md=field.tops["md"].mask(field.tops["well"] == well, lambda md: md * 1.01))
    )
    other = replace(picker).fit(moved)
    pd.testing.assert_frame_equal(other.history_, picker.history_, check_exact=True)
    pd.testing.assert_frame_equal(other.scan_blind(moved, well).windows, picker.scan_blind(field, well).windows)


def test_a_saved_model_picks_and_evaluates_alike(field, picker, picks, tmp_path):
    picker.save(tmp_path / "model.lzm")
    loaded = lz.tops.load_model(tmp_path / "model.lzm")
    pd.testing.assert_frame_equal(loaded.predict(field), picks, check_exact=True)
    ours, theirs = (lz.tops.evaluate_naming(one, repeats=2) for one in (picker, loaded))
    pd.testing.assert_frame_equal(ours.importance, theirs.importance)

    with reading_model(tmp_path / "model.lzm", "tops") as stored:
        write_model(tmp_path / "odd.lzm", replace(stored, details={**stored.details, "order": list(TOPS[1:])}))
    with pytest.raises(lz.InputError, match="damaged"):
        lz.tops.load_model(tmp_path / "odd.lzm")


def test_a_model_file_of_format_1_still_gives_its_picks_and_its_evaluation(tmp_path):
    field = lz.demo.tidal_field(wells=8, blind=2).field
    expected = pd.read_csv(Path(__file__).with_name("window-cnn-format-1-picks.csv"))
    stored = lz.load_model(Path(__file__).with_name("window-cnn-format-1.lzm"))
    stored.save(tmp_path / "again.lzm")
    for model in (stored, lz.load_model(tmp_path / "again.lzm")):
        picks = model.predict(field)
        assert picks["status"].tolist() == expected["status"].tolist()
        columns = ["md", "md_low", "md_high", "probability"]
        np.testing.assert_allclose(picks[columns], expected[columns], atol=0.002)
        assert lz.tops.evaluate_naming(model, repeats=2).accuracy == 1


def test_wells_on_another_map_are_picked_and_named_the_same(field, picker, picks, tmp_path):
    picker.save(tmp_path / "cnn.lzm")
    stored = lz.load_model(tmp_path / "cnn.lzm")
    wells = on_map(field.wells.values(), field.crs, "EPSG:32611")
    moved = replace(field, wells={well.name: well for well in wells}, crs="EPSG:32611")
    columns = ["md", "md_low", "md_high"]
    with lz.monitor() as findings:
        np.testing.assert_allclose(stored.predict(moved)[columns], picks[columns], atol=0.002)
    np.testing.assert_allclose(stored.images(moved)[1], picker.images(field)[1], atol=1e-4)
    assert "far from the training wells" not in [finding.kind for finding in findings]

    with lz.monitor() as findings:
        stored.predict(replace(moved, crs=None), ["W-11"])
    assert [finding.well for finding in findings if finding.kind == "far from the training wells"] == ["W-11"]


def test_evaluation_scores_the_test_wells_and_ranks_distances_last(picker):
    evaluation = lz.tops.evaluate_naming(picker, repeats=20)
    assert (evaluation.held_out, evaluation.by_well, evaluation.accuracy) == ("test", True, 1)
    assert (evaluation.training.to_numpy().sum(), evaluation.testing.to_numpy().sum()) == (30, 10)
    assert evaluation.report["zone"].tolist() == [*TOPS, "macro average", "weighted average"]
    drop = evaluation.importance.set_index("feature")["accuracy_drop"]
    assert drop["TVDSS"] > 0.15 > drop[["P1", "P2", "P3"]].max()


def test_results_are_in_the_users_unit(field, picker, picks):
    in_feet = replace(field, tops_unit="ft")
    np.testing.assert_allclose(picker.predict(in_feet)["md"] * 0.3048, picks["md"], atol=1e-3)
    assert next(picker.scan(in_feet)).intervals["top"][0] * 0.3048 == pytest.approx(picks["md"][0], abs=1e-2)


def test_a_poor_well_says_what_it_lacks_and_stops_no_other(field, picker, picks):
    whole = field.wells["W-11"]
    stub = replace(whole, name="stub", md=whole.md[:9], curves={"GR": whole.curves["GR"][:9]})
    bare = replace(whole, name="bare", easting=None, curves={"GR": whole.curves["GR"]})
    wells = {**field.wells, "empty": lz.Well("empty"), "stub": stub, "bare": bare}
    with lz.monitor() as findings:
        result = picker.predict(replace(field, wells=wells))
    by_well = result.groupby("well")
    assert set(by_well.get_group("empty")["status"]) == set(by_well.get_group("stub")["status"]) == {"no_data"}
    assert by_well.get_group("bare")["notes"].str.contains("no RHOB, NPHI, RDEP, position").all()
    assert {finding.well for finding in findings} == {"empty", "stub", "bare"}
    np.testing.assert_array_equal(result["md"][:10], picks["md"])


def test_tops_beyond_a_short_log_are_not_forced_into_it(field):
    picker = lz.tops.WindowCNN(**QUICK, scaling="training").fit(field)
    well = field.wells["W-11"]
    above = well.md < true_tops(10)[2]
    short = replace(well, md=well.md[above], curves={name: log[above] for name, log in well.curves.items()})
    picks = picker.predict(replace(field, wells={"W-11": short}), ["W-11"])
    assert picks["status"].iloc[[0, -1]].tolist() == ["picked", "below_log"]


def test_too_little_to_learn_from_is_refused(field):
    with pytest.raises(lz.InputError, match="no tops to learn from"):
        lz.tops.WindowCNN().fit(replace(field, tops=tops_table()))
    with pytest.raises(lz.InputError, match="tells zones apart"):
        lz.tops.WindowCNN().fit(replace(field, tops=field.tops[field.tops["top"] == "Cap"]))
    with pytest.raises(lz.InputError, match="not trained"):
        lz.tops.WindowCNN().predict(field)


def test_commands_write_every_table_and_figure(field, command, tmp_path, monkeypatch):
    monkeypatch.setattr("lithozone.workflow.window_cnn.WELLS_DRAWN", 1)
    folder, model = write_folder(field, tmp_path / "field"), tmp_path / "m.lzm"
    settings = ["--set", "epochs=10", "--set", "window_sizes=20..100/20", "--set", "window_step=8"]
    assert command("tops", "train", folder, "--method", "window-cnn", "--out", model, *settings).status == 0
    written = {path.name.removeprefix("window-cnn-") for path in (tmp_path / "m-window-cnn").rglob("*")}
    tables = ["report", "confusion-training", "confusion-test", "importance", "history", "thickness", "zones"]
    figures = ["images", "map", "training", "importance", "confusion-training", "confusion-test"]
    assert written >= {f"{name}.csv" for name in tables} | {f"{name}.png" for name in figures}

    assert command("tops", "pick", folder, "--model", model, "--out", tmp_path / "p.csv", "--well", HOSTILE).status == 0
    picks = pd.read_csv(tmp_path / "p.csv")
    expected = lz.tops.load_model(model).predict(lz.read_field(folder), [HOSTILE])
    np.testing.assert_allclose(picks["md"], expected["md"], atol=0.01)
    [windows] = map(pd.read_csv, (tmp_path / "p-windows" / "windows").iterdir())
    assert len(pd.read_csv(tmp_path / "p-windows" / "intervals.csv")) == windows["final"].sum() > 0
    assert len(list((tmp_path / "p-windows" / "figures").glob("*.png"))) == 2
    assert "<img src=x" not in (tmp_path / "p-windows" / "windows.html").read_text(encoding="utf-8")
