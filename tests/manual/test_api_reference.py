"""The API reference says what the docstrings say, and no public class or function goes without one."""

from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

make_api = SimpleNamespace(**run_path(str(Path(__file__).parents[2] / "docs" / "make_api.py")))


def test_the_reference_is_up_to_date():
    written = {page.name: page.read_text(encoding="utf-8") for page in make_api.FOLDER.glob("*.md")}
    assert written == make_api.pages(), "run `python docs/make_api.py`"


def test_every_public_class_and_function_is_described():
    names = [public for package in make_api.public_names().values() for public in package]
    definitions = [public for public in names if make_api.is_definition(public.value)]
    assert "lz.read_field" in [public.title for public in definitions]
    assert [public.title for public in definitions if not make_api.description(public)] == []
