"""The workbench's edits file, and how it is laid over the user's tops."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some
from layer_cake import TOPS, layer_cake, true_tops, write_folder

import lithozone as lz
from lithozone.io.field.edits import apply_edits, with_edits, without_edits
from lithozone.io.field.edits_file import EDITS_FILE, Edit, read_edits, write_edits
from lithozone.model import InputError, tops_table

CAP = float(true_tops(0)[0])
VERSION_1 = """{"lithozone_edits": 1, "edits": [
  {"well": "W-1", "top": "Cap", "action": "move", "md": 1028.5, "replaces_md": 1030.0, "time": "2026-03-02T10:00:00+00:00"},
  {"well": "W-6", "top": "Cap", "action": "accept", "md": 1040.25, "replaces_md": null, "time": ""},
  {"well": "W-6", "top": "Barrier", "action": "absent"}
]}"""  # noqa: E501


def rows(field, well, top):
    found = field.tops[(field.tops["well"] == well) & (field.tops["top"] == top)]
    return sorted(found[["md", "status", "origin"]].fillna(0).itertuples(index=False, name=None))


def plus(field, *extra):
    return replace(field, tops=pd.concat([field.tops, tops_table(extra)], ignore_index=True))


def test_a_version_1_file_is_laid_over_the_table_and_protected(tmp_path):
    (tmp_path / EDITS_FILE).write_text(VERSION_1)
    field = apply_edits(replace(layer_cake(), root=tmp_path))
    assert rows(field, "W-1", "Cap") == [(1028.5, "given", "person")]
    assert rows(field, "W-6", "Cap") == [(1040.25, "given", "accepted")]
    assert rows(field, "W-6", "Barrier") == [(0, "absent", "person")]
    assert field.files == (tmp_path / EDITS_FILE,)


@given(some.lists(some.builds(Edit, some.text(), some.text(), some.just("move"), some.floats(-1e4, 1e4)), max_size=4))
def test_edits_read_back_as_written(tmp_path_factory, edits):
    write_edits(folder := tmp_path_factory.getbasetemp() / "edits", edits)
    assert read_edits(folder) == edits


def test_approving_one_s_own_pick_leaves_it_a_person_s_and_taking_ours_does_not():
    field = layer_cake()
    assert rows(with_edits(field, [Edit("W-1", "Cap", "accept", CAP, CAP)]), "W-1", "Cap") == [(CAP, "given", "person")]
    taken = with_edits(field, [Edit("W-1", "Cap", "accept", 1025.0, CAP)])
    assert rows(taken, "W-1", "Cap") == [(1025.0, "given", "accepted")]


@pytest.mark.parametrize("replaces_md", [None, CAP + 3])
def test_a_table_changed_since_the_edit_wins_with_a_finding(replaces_md):
    field = with_edits(layer_cake(), [Edit("W-1", "Cap", "move", 1025.0, replaces_md)])
    assert rows(field, "W-1", "Cap") == [(CAP, "given", "person")]
    assert [finding.kind for finding in field.findings] == ["edit superseded"]


def test_an_edit_replaces_our_own_export_but_not_a_repeat_across_a_fault():
    exported = {"well": "W-6", "top": "Cap", "md": 1044.0, "origin": "predicted"}
    field = plus(layer_cake(), exported, {"well": "W-1", "top": "Cap", "md": 1100.0})
    field = with_edits(field, [Edit("W-6", "Cap", "move", 1041.0), Edit("W-1", "Cap", "move", 1029.0, CAP)])
    assert [md for md, *_ in rows(field, "W-6", "Cap") + rows(field, "W-1", "Cap")] == [1041.0, 1029.0, 1100.0]


def test_an_edit_of_a_well_that_has_gone_is_a_finding():
    field = with_edits(layer_cake(), [Edit("W-99", "Cap", "move", 1041.0)])
    assert [finding.well for finding in field.findings] == ["W-99"]
    assert "W-99" not in set(field.tops["well"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1[:150], "damaged"),
        ("[]", "damaged"),
        (VERSION_1.replace("1040.25", '"deep"'), "edit 2 md"),
        (VERSION_1.replace("1040.25", "NaN"), "Cap in W-6 needs a depth"),
        (VERSION_1.replace('edits": 1', 'edits": 3'), "newer lithozone"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / EDITS_FILE).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_edits(tmp_path)


def test_a_file_saved_by_the_first_release_opens_whole_with_depths_in_feet_as_typed(tmp_path):
    folder = write_folder(layer_cake(unit="ft"), tmp_path / "field")
    shutil.copy(Path(__file__).with_name("format-1-edits.json"), folder / EDITS_FILE)
    field = lz.read_field(folder)
    table = lz.tops.pick_table(field, TOPS, field.select(), []).fillna({"md": 0}).set_index(["well", "top"])
    expected = {
        ("W-1", "Cap"): [3375.1, "given", "person"],
        ("W-2", "Barrier"): [0, "absent", "person"],
        ("W-6", "Cap"): [3412.3, "given", "accepted"],
        ("W-6", "Barrier"): [3517.77, "given", "person"],
        ("W-5", "Lower Sand"): [0, "absent", "person"],
    }
    assert {key: table.loc[key, ["md", "status", "origin"]].tolist() for key in expected} == expected
    assert [finding.kind for finding in field.findings if finding.file == EDITS_FILE] == ["workbench edits"]


@pytest.mark.parametrize(
    ("edit", "wins"),
    [
        (Edit("W-6", "Cap", "accept", 1040.0, replaces_absent=False), False),
        (Edit("W-6", "Cap", "move", 1040.0, replaces_absent=False), False),
        (Edit("W-6", "Cap", "move", 1040.0, replaces_absent=True), True),
        # The first release did not record whether the table said absent.
        (Edit("W-6", "Cap", "accept", 1040.0), False),
        (Edit("W-6", "Cap", "move", 1040.0, replaces_md=1038.0), False),
        (Edit("W-6", "Cap", "move", 1040.0), True),
    ],
)
def test_of_an_edit_and_an_absence_in_the_table_the_later_wins(edit, wins):
    field = with_edits(plus(layer_cake(), {"well": "W-6", "top": "Cap", "status": "absent"}), [edit])
    assert rows(field, "W-6", "Cap") == [(1040.0, "given", "person") if wins else (0, "absent", "person")]
    assert [finding.kind for finding in field.findings] == ["workbench edits" if wins else "edit superseded"]


def test_an_approval_does_not_bring_back_a_pick_deleted_from_the_table():
    assert rows(with_edits(layer_cake(), [Edit("W-6", "Cap", "accept", 1040.0, 1040.0)]), "W-6", "Cap") == []


def test_wells_are_finished_or_in_review_by_their_edits_over_the_wells_table(tmp_path):
    field = layer_cake()
    tabled = {name: replace(field.wells[name], finished=True) for name in ("W-1", "W-2", "W-3")}
    edits = [Edit("W-1", "", "reopen"), Edit("W-2", "Cap", "absent", None, float(true_tops(1)[0]))]
    edits += [Edit("W-5", "Cap", "outside"), Edit("W-6", "Cap", "absent"), Edit("W-6", "", "finish")]
    write_edits(tmp_path, edits)
    wells = apply_edits(replace(field, wells=field.wells | tabled, root=tmp_path)).wells
    assert [name for name, well in wells.items() if well.finished] == ["W-2", "W-3", "W-6"]
    assert [name for name, well in wells.items() if well.in_review] == ["W-1", "W-5"]


@pytest.mark.parametrize(("edit", "version"), [(Edit("W-1", "Cap", "absent"), 1), (Edit("W-1", "", "finish"), 2)])
def test_the_file_is_format_2_only_where_it_must_be(tmp_path, edit, version):
    write_edits(tmp_path, [edit])
    assert json.loads((tmp_path / EDITS_FILE).read_text())["lithozone_edits"] == version


WELLS = some.sampled_from(["W-1", "W-6", "W-99"])
ANY_EDIT = some.builds(Edit, WELLS, some.just(""), some.sampled_from(["finish", "reopen"])) | some.builds(
    Edit,
    WELLS,
    some.sampled_from(TOPS[:2]),
    some.sampled_from(["accept", "move", "absent", "outside"]),
    some.sampled_from([CAP, 1025.0]),
    some.sampled_from([CAP, None]),
)


@given(some.lists(ANY_EDIT, max_size=4), some.lists(ANY_EDIT, max_size=2))
def test_edits_come_off_without_a_trace_and_other_changes_stay(first, second):
    def state(field):
        tops = field.tops.sort_values(["well", "top"]).to_csv(index=False)
        return tops, [(well.finished, well.in_review) for well in field.wells.values()], field.findings

    field = layer_cake(samples=10)
    edited = with_edits(with_edits(field, first), second).without_answers(["W-2"])
    assert state(without_edits(edited)) == state(field.without_answers(["W-2"]))
