"""A run among files that are already there: the user's, other commands' and its own."""

import errno
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from layer_cake import layer_cake, write_folder

import lithozone as lz
from lithozone.model import MissingData
from lithozone.workflow import field_run

QUICK = {"steps": 0, "facies.steps": 0, "facies.trees": 5, "facies.members": 2}
WELLS = ("W-1", "W-2", "W-3", "W-4")


@pytest.fixture(autouse=True)
def blank_figures(monkeypatch):
    """Drawing is most of a small run's time, and is tested elsewhere."""
    monkeypatch.setattr("lithozone.report.page.Section.figure", lambda section, *_, **__: section)


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(lz.TopPicker, "fit", lambda *_: pytest.fail("training began"))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_second_run_takes_the_first_one_s_place_and_leaves_the_rest(tmp_path):
    field = layer_cake(WELLS, blind=1)
    lz.run(field, tmp_path / "out", settings=QUICK, folds=2)
    first = contents(tmp_path / "out")
    assert {"facies.csv", "blind-picks.csv", "zone-logs/W-4.las"} <= set(first)
    lz.io.write_table(field.tops, tmp_path / "out/other-command.csv")
    (tmp_path / "out/notes.txt").write_text("mine")

    smaller = layer_cake(WELLS[:3], blind=1)
    picker = lz.tops.load_model(tmp_path / "out/tops-model.lzm")
    for name in ("out", "fresh"):
        lz.run(replace(smaller, facies=smaller.facies[:0]), tmp_path / name, picker=picker, folds=0)
    second, fresh = contents(tmp_path / "out"), contents(tmp_path / "fresh")
    assert set(second) == {*fresh, "other-command.csv", "notes.txt", "tops-model.lzm"}
    assert second["picks.csv"] == fresh["picks.csv"] != first["picks.csv"]


@pytest.mark.parametrize("name", ["picks.csv", "facies.csv", "report.html", "tops-model.lzm"])
def test_a_file_of_the_user_s_is_found_before_training(tmp_path, no_training, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(lz.InputError, match=f"{name} is not a file that lithozone wrote"):
        lz.run(layer_cake(WELLS, blind=1), tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_results_do_not_go_into_another_field(command, tmp_path, no_training):
    one, other = (write_folder(layer_cake(WELLS, blind=1), tmp_path / name) for name in "AB")
    before = contents(other)
    for more in ([], ["--overwrite"]):
        result = command("run", one, "--out", other, *more)
        assert (result.status, "holds a field" in result.err) == (1, True)
    assert contents(other) == before


@pytest.mark.parametrize(
    "words", [["run"], ["tops", "train"], ["tops", "pick"], ["tops", "validate"], ["tops", "audit"]]
)
def test_a_read_only_folder_is_found_before_training(command, tmp_path, monkeypatch, no_training, words):
    folder = write_folder(layer_cake(WELLS, blind=1), tmp_path / "field")

    def refuse(path, *_, **__):  # permission bits would not stop a test that is run as root
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setattr(Path, "mkdir", refuse)
    result = command(*words, folder)
    assert (result.status, f"nothing can be written in {folder / 'results'}" in result.err) == (1, True)


@pytest.mark.parametrize(
    "settings",
    [{"cubes": {"ai": "no.sgy", "vpvs": "none.sgy"}}, {"cubes": {"ia": "a.sgy"}}, {"facies": {"tres": 5}}],
)
def test_a_bad_setting_of_a_later_step_is_found_before_training(tmp_path, no_training, settings):
    with pytest.raises(lz.InputError) as refusal:
        lz.run(replace(layer_cake(WELLS, blind=1), settings=settings), tmp_path / "out")
    assert not isinstance(refusal.value, MissingData) and not contents(tmp_path)


def test_a_run_that_fails_late_changes_nothing_and_an_edited_result_needs_overwrite(tmp_path):
    field = layer_cake(WELLS, blind=1)
    lz.run(replace(field, facies=field.facies[:0]), tmp_path, settings=QUICK, folds=0)
    (tmp_path / "zone-logs/W-1.las").write_text("edited")
    before = contents(tmp_path)
    with pytest.raises(lz.InputError, match=r"W-1\.las has been changed"):
        lz.run(field, tmp_path, settings=QUICK, folds=0)
    with pytest.raises(lz.InputError, match="Basalt"):
        lz.run(replace(field, settings={"facies": {"net": ["Basalt"]}}), tmp_path, None, QUICK, folds=0, overwrite=True)
    assert contents(tmp_path) == before
    lz.run(field, tmp_path, settings=QUICK, folds=0, overwrite=True)
    assert (tmp_path / "zone-logs/W-1.las").read_text().startswith("~Version")


@pytest.mark.parametrize("folds", [0, 2])
def test_facies_are_validated_with_the_tops_that_were_picked_blind(tmp_path, monkeypatch, folds):
    given, real = [], field_run.facies_step

    def watched(*arguments, blind_picks):
        given.append(blind_picks())
        return real(*arguments, blind_picks=blind_picks)

    monkeypatch.setattr(field_run, "facies_step", watched)
    results = lz.run(layer_cake(WELLS, blind=1), tmp_path, settings=QUICK, folds=folds)
    if folds:
        pd.testing.assert_frame_equal(given[0], results.validation.blind_picks)
        assert "zones from the interpreter" not in results.summary["Facies"]
    else:
        assert given == [None]
