"""The commands that the manual shows, today's and the first release's."""

import re
import shlex
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import typer

from lithozone.cli.app import app
from lithozone.cli.overwrite import offer_overwrite

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = tomllib.loads(Path(__file__).with_name("released.toml").read_text(encoding="utf-8"))


def commands_in(page):
    """Return the words after ``lithozone`` in each line of the page's blocks that have no language."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    lines = [line for language, block in blocks if not language for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("lithozone ")]


def check_options(words):
    """Raise a usage error unless the command exists, and has these options and arguments."""
    command = typer.main.get_command(app)
    offer_overwrite(command)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    words = [word.strip("[]") for word in words]  # an option may be shown as [--seed N]
    given, left_over, _ = command.make_parser(typer.Context(command)).parse_args(words)
    assert given
    assert left_over == []


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_the_commands_on_a_page_exist_with_their_options(page):
    for words in commands_in(page):
        check_options(words)


@pytest.mark.parametrize("line", RELEASED["commands"], ids=lambda line: line[:16])
def test_a_released_command_keeps_its_options(line):
    check_options(line.split())


def test_the_tutorial_leaves_the_files_that_it_and_the_released_manual_name(my_field, command, visited):
    tutorial = ROOT / "docs" / "tutorial.md"
    for words in commands_in(tutorial):
        done = command(*words)
        assert done.status == 0, (words, done.err)
    assert len(visited) == 1

    in_prose = re.findall(r"`(my-field/[^`]+)`", tutorial.read_text(encoding="utf-8"))
    asked_for = [words[words.index("--out") + 1] for words in commands_in(tutorial) if "--out" in words]
    assert in_prose
    assert [name for name in [*in_prose, *asked_for] if not Path(name).exists()] == []

    results = my_field / "results"
    assert [name for name in RELEASED["results"] if not (results / name).exists()] == []
    for name, columns in RELEASED["results"].items():
        if columns:
            assert set(columns) <= set(pd.read_csv(results / name, nrows=1)), name
