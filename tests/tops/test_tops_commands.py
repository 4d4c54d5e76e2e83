"""The tops commands, as a user runs them."""

import json
import struct

import numpy as np
import pandas as pd
import pytest
from layer_cake import layer_cake, true_tops, write_folder

import lithozone as lz

QUICK = ("--set", "steps=0")


@pytest.fixture
def folder(tmp_path):
    return write_folder(layer_cake(unit="ft"), tmp_path / "field")


@pytest.fixture(scope="module")
def model_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tops.lzm"
    lz.TopPicker(steps=0).fit(layer_cake()).save(path)
    return path.read_bytes()


def test_train_then_pick_gives_what_pick_alone_does(command, folder, tmp_path):
    assert command("tops", "pick", folder, *QUICK, "--zones", tmp_path / "zones.csv").status == 0
    assert command("tops", "train", folder, *QUICK).status == 0
    model, out = folder / "results" / "tops.lzm", tmp_path / "one.csv"
    assert command("tops", "pick", folder, "--model", model, "--well", "w_6", "--out", out).status == 0
    every, one = pd.read_csv(folder / "results" / "picks.csv"), pd.read_csv(out)
    assert list(one.columns[:8]) == ["well", "top", "md", "md_low", "md_high", "unit", "probability", "status"]
    pd.testing.assert_frame_equal(one, every.query("well == 'W-6'").reset_index(drop=True))
    np.testing.assert_allclose(one["md"] * 0.3048, true_tops(5), atol=0.6)
    assert pd.read_csv(tmp_path / "zones.csv")["well"].nunique() == 6


def test_validate_and_audit_write_their_results(command, folder):
    shown = command("tops", "validate", folder, *QUICK, "--folds", 2)
    assert shown.status == 0
    assert "Upper Sand" in shown.out
    assert "within 3 ft" in shown.err
    assert command("tops", "audit", folder, *QUICK).status == 0
    assert len(pd.read_csv(folder / "results" / "audit.csv")) == 20


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--well", "W-66"], "W-66"),
        (["--curve", "XYZ"], "XYZ"),
        (["--method", "guess"], "guess"),
        (["--set", "step=3"], "steps"),
        (["--set", "steps=many"], "many"),
        (["--set", "steps"], "steps=VALUE"),
        (["--format", "pdf"], "pdf"),
        (["--model", "nowhere.lzm"], "nowhere.lzm"),
        (["--model", "tops.lzm", "--seed", "1"], "already trained"),
    ],
)
def test_a_bad_option_gives_a_plain_message_and_no_output(command, folder, words, named):
    shown = command("tops", "pick", folder, *words)
    assert shown.status == 1
    assert named in shown.err
    assert not (folder / "results").exists()


def test_no_tops_is_a_plain_message(command, folder):
    (folder / "tops.csv").unlink()
    shown = command("tops", "pick", folder)
    assert (shown.status, "no tops" in shown.err) == (1, True)


def test_an_input_is_never_overwritten(command, folder):
    before = (folder / "tops.csv").read_bytes()
    assert command("tops", "pick", folder, "--out", folder / "logs" / ".." / "tops.csv").status == 1
    assert (folder / "tops.csv").read_bytes() == before


def newer(stored):
    (length,) = struct.unpack("<Q", stored[:8])
    header = json.loads(stored[8 : 8 + length])
    header["__metadata__"]["lithozone_format"] = "99"
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + stored[8 + length :]


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda stored: stored[: len(stored) // 2], "damaged"),
        (lambda stored: stored[:-9] + bytes([stored[-9] ^ 1]) + stored[-8:], "damaged"),
        (lambda stored: b"", "damaged"),
        (lambda stored: b"well,top,md\n", "not a lithozone model"),
        (newer, "newer"),
    ],
)
def test_a_spoiled_model_file_is_refused(command, folder, tmp_path, model_bytes, spoil, named):
    (tmp_path / "tops.lzm").write_bytes(spoil(model_bytes))
    shown = command("tops", "pick", folder, "--model", tmp_path / "tops.lzm")
    assert (shown.status, named in shown.err) == (1, True)
    assert not (folder / "results").exists()
