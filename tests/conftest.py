"""Fixtures that tests of every room share."""

import os
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from lithozone.cli.app import main

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

PUBLIC_DATA = Path(os.environ.get("LITHOZONE_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture
def command(capsys):
    """Run the command line in this process, and return its exit status and output."""

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        shown = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=shown.out, err=shown.err)

    return run


@pytest.fixture(scope="session")
def public_data(tmp_path_factory):
    """Return the folder of a public data set by name, skipping the test where the data is not at hand."""
    folder = tmp_path_factory.mktemp("public")

    def unpack(name):
        if not (PUBLIC_DATA / f"{name}.tar.xz").exists():
            pytest.skip(f"the {name} data set is not in {PUBLIC_DATA}")
        if not (folder / name).exists():
            with tarfile.open(PUBLIC_DATA / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
        return folder / name

    return unpack
