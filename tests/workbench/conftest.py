"""A field on disk with a saved model, and a browser tab on it, for the workbench's tests."""

import shutil

import pytest
from layer_cake import HOSTILE, layer_cake, true_tops, write_folder
from playwright.sync_api import expect
from workbench_driver import Tab, chromium, serving

import lithozone as lz

NAMES = ("W-1", "W-2", "W-3", "W-4", "W-5", "W-6", "W-7", "W-8", HOSTILE)

expect.set_options(timeout=30_000)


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


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as opened:
        yield opened


@pytest.fixture(scope="session")
def server(original, model, tmp_path_factory):
    folder = shutil.copytree(original, tmp_path_factory.mktemp("served") / "field")
    with serving(folder, "--model", model) as address:
        yield folder, address


@pytest.fixture
def tab(context, server):
    """A tab on the shared server, whose edits are thrown away first."""
    (server[0] / lz.io.EDITS_FILE).unlink(missing_ok=True)
    opened = Tab(context, f"{server[1]}#datum=md&well=W-1&well=W-8")
    expect(opened.page.locator("#job")).to_be_hidden()
    expect(opened.page.locator("#queue")).to_contain_text("your pick")
    yield opened
    assert opened.problems == []
