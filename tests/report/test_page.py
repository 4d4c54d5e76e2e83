"""The page builder."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd
from layer_cake import HOSTILE, layer_cake

from lithozone.model import Finding
from lithozone.plots.style import new_figure
from lithozone.report import Section, write_page


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += f" {data.strip()}"


def test_users_text_stays_text_everywhere(tmp_path):
    field = replace(layer_cake(), name=HOSTILE, findings=(Finding(HOSTILE, "message", well=HOSTILE),))
    section = Section(HOSTILE, HOSTILE).heading(HOSTILE).text(HOSTILE).note(HOSTILE).key_figures({HOSTILE: HOSTILE})
    section.table(pd.DataFrame({HOSTILE: [HOSTILE]}), HOSTILE).links({"javascript:alert(1)": HOSTILE})
    page = Page(write_page(tmp_path / "page.html", HOSTILE, [section], field))
    assert not [tag for tag, _ in page.tags if tag in ("img", "script")]
    assert all(attributes["href"].startswith(("#", "./")) for tag, attributes in page.tags if tag == "a")
    assert page.text.count(HOSTILE) == 18


def test_figures_are_embedded_and_saved_under_safe_distinct_names(tmp_path):
    section = Section("Figures").figure(None, "nothing")
    for name in ("../up", "A/1", "a:1"):
        section.figure(new_figure(1, 1).add_subplot().figure, name)
    page = Page(write_page(tmp_path / "out" / "page.html", "Test", [section], layer_cake()))
    assert [attributes["src"][:11] for tag, attributes in page.tags if tag == "img"] == ["data:image/"] * 3
    links = [attributes["href"] for _, attributes in page.tags if attributes.get("href", "").startswith("figures/")]
    assert len({link.lower() for link in links}) == 6
    assert {tmp_path / "out" / link for link in links} == set(tmp_path.rglob("*.p??"))
    assert not re.search(r"https?://", (tmp_path / "out" / "page.html").read_text(encoding="utf-8"))


def test_long_tables_and_many_findings_are_cut_and_say_so(tmp_path):
    findings = [Finding("odd datum", "is odd", well=f"W-{number}") for number in range(2000)]
    table = pd.DataFrame({"share": [0.256, None, 0.5], "depth": [1234.567, 2.0, 3.0]})
    section = Section("Table").table(table, rows=2, formats={"share": ".0%"})
    page = Page(write_page(tmp_path / "page.html", "Test", [section], layer_cake(), findings))
    for words in ("26% 1234.6", "The first 2 of 3 rows", "and 1,975 more", "Synthetic data"):
        assert words in page.text
    assert "nan" not in page.text.split()
