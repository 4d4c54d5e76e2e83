"""The workbench's edits file, and how it is laid over the user's tops."""

from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some
from layer_cake import layer_cake, true_tops

from lithozone.io.field.edits import EDITS_FILE, Edit, apply_edits, read_edits, with_edits, write_edits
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
