"""The folder that the manual's examples are run from, and a stand-in for the browser."""

import shutil
import signal
import webbrowser
from urllib.request import ProxyHandler, build_opener

import pytest

import lithozone as lz

# These apply in Python as they do for a command, so the examples can show the defaults and still be quick.
QUICK_SETTINGS = """
[tops]
steps = 0

[facies]
members = 2
trees = 10

[logs]
members = 2
trees = 10
"""


@pytest.fixture(scope="session")
def small_field(tmp_path_factory):
    """Write six interpreted wells and two blind ones, with cubes."""
    folder = lz.demo.write_field(lz.demo.tidal_field(wells=8, blind=2), tmp_path_factory.mktemp("manual") / "my-field")
    with (folder / "lithozone.toml").open("a", encoding="utf-8") as settings:
        settings.write(QUICK_SETTINGS)
    return folder


@pytest.fixture
def my_field(small_field, tmp_path, monkeypatch):
    """Work in a folder that holds only a fresh copy of the field, as ``my-field``."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(small_field, tmp_path / "my-field")


@pytest.fixture
def visited(monkeypatch):
    """Stand in for the browser and its user: load the workbench's page, then press Ctrl-C."""
    pages = []

    def visit(address):
        try:
            with build_opener(ProxyHandler({})).open(address, timeout=60) as response:
                pages.append(response.read().decode())
        finally:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(webbrowser, "open", visit)
    return pages
