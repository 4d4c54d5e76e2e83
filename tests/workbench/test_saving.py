"""What the workbench saves, and what it takes up again: edits, and retrained models."""

import errno
import os
import socket
import subprocess
import sys
import threading
from dataclasses import replace

import pandas as pd
import pytest
from layer_cake import TOPS, layer_cake, true_tops, write_folder

import lithozone as lz
from lithozone.io import Edit
from lithozone.model import METRES, tops_table
from lithozone.workbench.decisions import Change
from lithozone.workbench.training import RETRAINED

# Saves an edit of each top in its own wells once both processes are ready, and prints each that was acknowledged.
EDITOR = """
import sys
import lithozone as lz
from lithozone.workbench.decisions import Change

review = lz.workbench.Review(lz.read_field(sys.argv[1]), lz.TopPicker())
print(flush=True)
input()
for well in sys.argv[2:]:
    for top in review.order:
        review.change([Change(well, top, None, lz.io.Edit(well, top, "absent"))])
        print(well, top, sep=",")
"""


def open_review(folder, picker=None):
    return lz.workbench.Review(lz.read_field(folder), picker or lz.TopPicker(steps=0))


def decide(review, well, top, action, md=None):
    before = review.decisions.by_well.get(well, {}).get(top)
    review.change([Change(well, top, before, action and Edit(well, top, action, md))])


def retrained(review):
    review.retrain()
    review.background.wait()
    assert review.background.problem == ""
    return review


def test_two_processes_on_one_field_lose_no_edit(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    shares = (["W-1", "W-2", "W-3", "W-4"], ["W-5", "W-6", "W-7", "W-8"])
    editors = [subprocess.Popen([sys.executable, "-c", EDITOR, folder, *wells], **pipes) for wells in shares]
    for editor in editors:
        editor.stdout.readline()
    for editor in editors:
        print(file=editor.stdin, flush=True)
    acknowledged = {tuple(line.split(",")) for editor in editors for line in editor.communicate()[0].splitlines()}
    assert len(acknowledged) == 40
    assert {(edit.well, edit.top) for edit in lz.io.read_edits(folder)} == acknowledged


def test_a_folder_that_cannot_be_written_gets_a_plain_message(folder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    review = open_review(folder)
    monkeypatch.setattr(lz.io, "write_edits", full)
    with pytest.raises(lz.InputError, match=r"not made.*field cannot be written to \(No space left"):
        decide(review, "W-8", "Cap", "absent")
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind an administrator running the tests
    with pytest.raises(lz.InputError, match="read-only"):
        decide(review, "W-8", "Cap", "absent")
    assert review.decisions.edits == []


def test_a_field_read_with_its_edits_is_served_and_they_can_be_taken_back(folder):
    decide(open_review(folder), "W-1", "Cap", "move", 1027.5)
    decide(open_review(folder), "W-1", "", "finish")
    review = open_review(folder)
    assert review.solve("W-1").known["Cap"] == 1027.5
    decide(review, "W-1", "Cap", None)
    decide(review, "W-1", "", None)
    assert review.solve("W-1").known["Cap"] == pytest.approx(true_tops(0)[0])
    assert not review.solve("W-1").field.wells["W-1"].finished


def test_a_depth_must_lie_in_the_hole(folder):
    review = open_review(folder)
    for md, cause in ((5000, r"5000 m is not a depth in W-8, whose data end at 1153\.75 m"), (-1040, "positive")):
        with pytest.raises(lz.InputError, match=cause):
            decide(review, "W-8", "Basal Shale", "move", md)
    decide(review, "W-8", "Basal Shale", "move", 1160)
    assert [edit.md for edit in lz.io.read_edits(folder)] == [1160]


@pytest.mark.parametrize("unit", ["m", "ft"])
def test_a_pick_on_a_given_top_is_accepted_whichever_way_it_was_rounded(tmp_path, unit):
    for number, given in enumerate([1070.123449, 1070.123451, 3510.1 * METRES["ft"], 3510.3 * METRES["ft"]]):
        field = layer_cake(unit=unit, samples=20)
        tops = pd.concat([field.tops, tops_table([{"well": "W-6", "top": "Barrier", "md": given}])])
        (root := tmp_path / str(number)).mkdir()
        review = lz.workbench.Review(replace(field, tops=tops, root=root), lz.TopPicker())
        for top in ("Upper Sand", "Lower Sand"):
            decide(review, "W-6", top, "accept", review.solve("W-6").picks["md"].iloc[0] * METRES[unit])
        assert set(review.solve("W-6").known.values()) == {given}


def test_depths_typed_in_feet_are_exported_as_typed(tmp_path):
    review = open_review(write_folder(layer_cake(unit="ft"), tmp_path / "field"))
    typed = [3400.1, 3450.33, 3500.7, 3550.015, 3600.9]
    for top, feet in zip(TOPS, typed, strict=True):
        decide(review, "W-6", top, "move", feet * METRES["ft"])
    assert open_review(tmp_path / "field").all_picks().query("well == 'W-6'")["md"].tolist() == typed


@pytest.mark.parametrize("trained", [True, False])
def test_a_retrain_is_taken_up_by_the_same_start_and_by_no_other(folder, model, trained):
    def given():
        return lz.tops.load_model(model) if trained else lz.TopPicker(steps=0)

    review = open_review(folder, given())
    for top, md in zip(TOPS, true_tops(7), strict=True):
        decide(review, "W-8", top, "move", md)
    picks = retrained(review).all_picks()

    again = open_review(folder, given())
    assert "Using the model retrained on" in again.notice
    pd.testing.assert_frame_equal(again.all_picks(), picks)

    other = replace(given(), random_state=1)
    other = open_review(folder, other.fit(again.field) if trained else other)
    assert ("is not used" if trained else "training again") in other.notice
    assert open_review(folder, lz.tops.load_model(folder / RETRAINED)).notice == ""
    (folder / RETRAINED).write_bytes(b"cut short")
    assert "damaged" in open_review(folder, given()).notice


def test_the_command_says_that_it_takes_up_a_retrain(folder, model, command):
    retrained(open_review(folder, lz.tops.load_model(model)))
    with socket.create_server(("127.0.0.1", 0)) as taken:  # so that the command ends instead of serving
        said = command("serve", folder, "--model", model, "--no-browser", "--port", taken.getsockname()[1]).err
    assert "Using the model retrained on" in said


def test_a_retrain_is_not_taken_up_over_a_changed_table(folder):
    retrained(open_review(folder))
    with (folder / "tops.csv").open("a") as table:
        table.write("W-8,Cap,1044\n")
    assert open_review(folder).solver.picker is None


def test_an_export_during_a_retrain_is_refused(folder, model, monkeypatch):
    review, go_on = open_review(folder, lz.tops.load_model(model)), threading.Event()
    monkeypatch.setattr(review.trainer, "picker", lambda: go_on.wait() and lz.tops.load_model(model))
    review.retrain()
    review.retrain()
    with pytest.raises(lz.InputError, match="still training"):
        review.all_picks()
    go_on.set()
    review.background.wait()
    assert "picked" in set(review.all_picks()["status"])
