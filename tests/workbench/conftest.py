"""A field on disk with a saved model, for the workbench's tests."""

import shutil

import pytest
from layer_cake import HOSTILE, layer_cake, true_tops, write_folder

import lithozone as lz

NAMES = ("W-1", "W-2", "W-3", "W-4", "W-5", "W-6", "W-7", "W-8", HOSTILE)


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """Seven interpreted wells and two blind ones. Lower Sand in W-3 is picked 9 m too deep."""
    field = layer_cake(NAMES)
    field.tops.loc[(field.tops["well"] == "W-3") & (field.tops["top"] == "Lower Sand"), "md"] = true_tops(2)[3] + 9
    folder = write_folder(field, tmp_path_factory.mktemp("workbench") / "field")
    lz.TopPicker(steps=0).fit(lz.read_field(folder)).save(folder.with_name("model.lzm"))
    return folder


@pytest.fixture(scope="session")
def model(original):
    return original.with_name("model.lzm")


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "field")
