"""A whole run, and the validation page."""

import html
import threading
from dataclasses import replace

import pandas as pd
import pytest
from layer_cake import HOSTILE, layer_cake, true_tops, write_folder

import lithozone as lz
from lithozone.model import tops_table
from lithozone.runtime.monitor import track
from lithozone.workflow.blind_check import blind_check

QUICK = {"steps": 0, "facies.steps": 0, "facies.trees": 5}


def text_of(page):
    return html.unescape(page.read_text(encoding="utf-8"))


def test_a_run_in_feet_recovers_the_tops_and_says_what_it_skipped(command, tmp_path):
    folder = write_folder(
        layer_cake(("W-1", "W-2", "W-3", "W-4", "W-5", HOSTILE), blind=1, unit="ft"), tmp_path / "field"
    )
    result = command("run", folder, "--set", "steps=0", "--folds", 2)
    assert result.status == 0, result.err
    out = folder / "results"
    picks = pd.read_csv(out / "picks.csv").query("status == 'picked'")
    assert picks["md"].tolist() == pytest.approx(true_tops(5) / 0.3048, abs=3)
    thickness = pd.read_csv(out / "zone-thicknesses.csv").query("well == 'W-1'")["thickness_tvd"]
    assert thickness.sum() == pytest.approx((true_tops(0)[-1] - true_tops(0)[0]) / 0.3048, abs=0.01)

    page, error = text_of(out / "report.html"), pd.read_csv(out / "blind-picks.csv")["error"].abs().mean()
    assert f"picks were {error:.2f} ft from the interpreter's" in page
    titles = ("Picks to check first", "Correlation panel", "Maps", "Tops in blind wells", "Data findings")
    places = [page.index(f"<h2>{title}") for title in titles]
    assert places == sorted(places)
    assert "Facies: Skipped" in result.err
    assert page.count("Skipped: ") == 2
    assert "<img src=x" not in (out / "report.html").read_text(encoding="utf-8")
    assert {"panel.png", "panel.pdf", "tops-blind-wells.png"} <= {path.name for path in (out / "figures").iterdir()}
    assert len(list((out / "zone-logs").glob("*.las"))) == 6
    assert lz.read_field(folder).tops["origin"].eq("person").all()  # results are never read back


def test_one_interpreted_well_without_positions_still_gives_picks(tmp_path):
    field = layer_cake(("W-1", "W-2"), blind=1)
    wells = {name: replace(well, easting=None, northing=None, kb=None) for name, well in field.wells.items()}
    results = lz.run(replace(field, wells=wells, facies=field.facies[:0]), tmp_path, settings=QUICK)
    assert results.picks.query("well == 'W-2'")["md"].tolist() == pytest.approx(true_tops(1), abs=2)
    assert "two wells" in results.skipped["Validation"]
    assert "Skipped: validation needs" in results._repr_html_()
    assert "There are no maps" in text_of(results.report)


@pytest.mark.parametrize("complete", ["no well", "every well"])
def test_a_run_reports_however_many_wells_have_all_the_tops(tmp_path, complete):
    field = layer_cake(blind=0)
    tops = field.tops.drop(index=[0, 6, 12, 18, 24, 25]) if complete == "no well" else field.tops
    results = lz.run(replace(field, tops=tops, facies=field.facies[:0]), tmp_path, settings=QUICK, folds=0)
    assert results.report.exists()
    assert (results.picks["status"] == "given").sum() == len(tops)
    assert results.picks.dtypes.equals(lz.tops.pick_table(field, [], [], []).dtypes)


def test_facies_are_classified_in_a_field_without_tops(tmp_path):
    results = lz.run(replace(layer_cake(("W-1", "W-2", "W-3"), blind=1), tops=tops_table()), tmp_path, settings=QUICK)
    assert set(results.skipped) == {"Tops", "Cubes"}
    sand = results.facies.query(f"well == 'W-3' and {true_tops(2)[1] + 1} < md < {true_tops(2)[2] - 1}")
    assert (sand["facies"] == "Sand").mean() > 0.9


@pytest.mark.parametrize(
    ("blind", "options", "cause"),
    [
        (6, [], "nothing to run"),
        (2, ["--out", "{}"], "read back"),
        (2, ["--out", "{}/logs/new"], "read back"),
        (2, ["--out", "{}/tops.csv"], "is a file"),
        (2, ["--set", "facies.tres=5"], "no setting 'tres'"),
        (2, ["--curve", "NOPE"], "has the curve NOPE"),
        (2, ["--set", "facies.curves=NOPE"], "has the curve NOPE"),
        (2, ["--set", "facies.cleaning=pauto"], "cleaning cannot be"),
        (2, ["--set", "networks=1"], "networks cannot be"),
        (2, ["--folds", "1"], "folds cannot be 1"),
    ],
)
def test_a_run_that_cannot_work_writes_nothing(command, tmp_path, blind, options, cause):
    folder = write_folder(layer_cake(blind=blind), tmp_path / "field")
    before = set(tmp_path.rglob("*"))
    result = command("run", folder, *(option.format(folder) for option in options))
    assert (result.status, cause in result.err) == (1, True), result.err
    assert set(tmp_path.rglob("*")) == before


def test_the_validation_page_holds_the_validation_s_own_figures(tmp_path):
    field = layer_cake(("W-1", "W-2", "W-3"), blind=0)
    validation = lz.tops.validate(field, lz.TopPicker(steps=0), folds=2)
    page = text_of(lz.report.write_tops_validation(field, validation, tmp_path))
    assert f"<b>{validation.summary['mae']:.2f} m</b>" in page
    assert pd.read_csv(tmp_path / "by-top.csv")["mae"].tolist() == pytest.approx(validation.by_top["mae"], abs=1e-3)
    assert (tmp_path / "figures" / "tops-blind-wells.pdf").exists()


def test_an_interrupted_run_stops_its_validation(monkeypatch):
    started, ended = threading.Event(), []

    def endless(*_):
        try:
            for _ in track(iter(int, 1), "Training", total=10**15):
                started.set()
        finally:
            ended.append(True)

    monkeypatch.setattr(lz.tops, "validate", endless)
    with pytest.raises(KeyboardInterrupt), blind_check(layer_cake(), lz.TopPicker(), None):
        started.wait()
        raise KeyboardInterrupt
    assert ended


def test_a_run_with_the_window_network_feeds_it_facies_and_validates_it(tmp_path):
    settings = {"epochs": 2, "facies.members": 2}
    results = lz.run(layer_cake(samples=280), tmp_path, "window-cnn", settings, folds=2)
    assert results.validation.method == "window-cnn"
    assert set(results.picks.loc[results.picks["status"] == "picked", "well"]) == {"W-5", "W-6"}
    assert set(results.skipped) == {"Cubes"}
