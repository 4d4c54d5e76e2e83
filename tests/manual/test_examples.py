"""Every Python example of the manual is run, a page at a time and in the page's order."""

from pathlib import Path

import pytest
from sybil import Lexeme, Sybil
from sybil.parsers.markdown import PythonCodeBlockParser

import lithozone as lz

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = "```python"
WITH_PYTHON = [page for page in PAGES if FENCE in page.read_text(encoding="utf-8")]
SCHEDULER = "tcp://SCHEDULER:8786"


@pytest.fixture
def scheduler():
    """Start a Dask cluster in this process, and return its address."""
    distributed = pytest.importorskip("distributed")
    where = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, scheduler_kwargs={"dashboard": False}, **where) as dask:
        yield dask.scheduler_address


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_the_python_examples_run(page, my_field, visited, request):
    text = page.read_text(encoding="utf-8")
    if "results/tops-model.lzm" in text and "lz.run(" not in text:  # the page follows an earlier `lithozone run`
        lz.TopPicker().fit(lz.read_field(my_field)).save(my_field / "results" / "tops-model.lzm")

    examples = list(Sybil([PythonCodeBlockParser()]).parse(page).examples())
    assert len(examples) == text.count(FENCE)
    for example in examples:
        if SCHEDULER in example.parsed:
            source = example.parsed.replace(SCHEDULER, request.getfixturevalue("scheduler"))
            example.parsed = Lexeme(source, example.parsed.offset, example.parsed.line_offset)
        example.evaluate()

    assert len(visited) == sum("workbench.serve(" in example.parsed for example in examples)
    assert all("lithozone" in html for html in visited)
