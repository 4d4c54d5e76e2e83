"""The workbench in real Chromium, served by the real command."""

from urllib.parse import urlsplit

import pandas as pd
import pytest
from layer_cake import HOSTILE, TOPS, true_tops
from playwright.sync_api import expect
from workbench_driver import Tab, needs_chromium, saved, serving

import lithozone as lz

pytestmark = needs_chromium


def test_a_whole_review_survives_a_killed_server_and_is_exported(context, folder, model, tmp_path):
    table = (folder / "tops.csv").read_bytes()
    with serving(folder, "--model", model) as address:
        tab = Tab(context, address)
        tab.page.click("#clear")
        expect(tab.page.locator("#empty")).to_be_visible()
        section = ["W-2", "W-8", "W-4"]
        for count, well in enumerate(section, 1):
            tab.click_on_map(well)
            tab.shows(section[:count])

        def spread():
            levels = [tab.point(well, tab.tops(well)["Cap"]["md"])[1] for well in section]
            return max(levels) - min(levels)

        tab.page.click("#datum-tvdss")
        expect(tab.page.locator("#datum-tvdss")).to_have_class("on")
        assert spread() > 20
        tab.page.select_option("#flatten", "Cap")
        expect(tab.page.locator("#flatten")).to_have_class("on")
        assert spread() < 0.1

        before = tab.tops("W-8")
        assert [before[top]["md"] for top in TOPS] == pytest.approx(true_tops(7), abs=1)
        target = before["Lower Sand"]["md"] + 2
        tab.drag("W-8", "Barrier", target)
        after = tab.tops("W-8")
        assert after["Barrier"] == {"top": "Barrier", "md": pytest.approx(target, abs=0.3), "kind": "given"}
        assert after["Lower Sand"]["md"] >= after["Barrier"]["md"] > before["Lower Sand"]["md"]
        assert after["Lower Sand"]["kind"] == "picked"

        tab.press("Control+z")
        assert tab.tops("W-8") == before
        assert saved(folder) == {}
        tab.page.click("#redo")
        tab.settle()
        assert tab.tops("W-8") == after
        address = tab.page.url
        tab.page.goto("about:blank")

    with serving(folder, "--model", model, port=urlsplit(address).port):
        tab.open(address)
        tab.shows(section)
        assert tab.tops("W-8") == after
        expect(tab.page.locator("#undo")).to_be_enabled()
        exported = pd.read_csv(tab.download("CSV", tmp_path)).set_index(["well", "top"])
        petrel = lz.io.read_file(tab.download("Petrel well tops", tmp_path), "tops").table
        assert tab.download("PDF", tmp_path).read_bytes().startswith(b"%PDF")
        tab.page.close()

    for table_read_back in (exported, petrel.set_index(["well", "top"])):
        assert dict(table_read_back.loc["W-8", "md"]) == pytest.approx(
            {top: after[top]["md"] for top in TOPS}, abs=0.01
        )
    assert exported.loc["W-8", "status"].tolist() == ["picked", "picked", "given", "picked", "picked"]
    assert (folder / "tops.csv").read_bytes() == table
    assert tab.problems == []


def test_the_other_tops_follow_while_dragging_and_escape_cancels(tab, server):
    before = tab.tops("W-8")
    tab.drag("W-8", "Barrier", before["Lower Sand"]["md"] + 2, drop=False)
    expect(tab.page.locator("#pick-md")).to_have_value(f"{tab.ask('state.drag.md'):.2f}")
    assert tab.tops("W-8")["Lower Sand"]["md"] > before["Lower Sand"]["md"] + 1.5
    tab.page.keyboard.press("Escape")
    tab.page.mouse.up()
    expect(tab.page.locator("#pick-state")).to_have_text("Picked")
    assert tab.tops("W-8") == before
    assert saved(server[0]) == {}


def test_the_queue_is_worked_through_by_keyboard(tab, server):
    queue = [(row["well"], row["top"]) for row in tab.ask("state.queue")]
    doubts = [row["doubt"] for row in tab.ask("state.queue")]
    worst = doubts.index(max(doubts))  # with so few wells, picks that would teach may come before it
    assert queue[worst] == ("W-3", "Lower Sand")
    tab.press(*["j"] * (worst + 1))
    wells = tab.ask("state.columns.map((column) => column.well)")
    assert wells[1] == "W-3"
    assert len(set(wells) & {"W-1", "W-2", "W-4", "W-5", "W-6", "W-7"}) == 3

    tab.press("s")
    assert saved(server[0])[queue[worst]].md == pytest.approx(true_tops(2)[3], abs=1)
    tab.press("a")
    second = tab.ask("state.selected")
    depth = tab.tops(second["well"])[second["top"]]["md"]
    tab.press("ArrowDown", "ArrowDown", "Shift+ArrowUp")
    assert saved(server[0])[tuple(second.values())].md == pytest.approx(depth - 0.8, abs=1e-3)
    tab.press("j", "x", "a")
    assert sorted(edit.action for edit in saved(server[0]).values()) == ["absent", "accept", "accept", "move"]
    expect(tab.page.locator("#queue-count")).to_have_text(str(len(queue) - 4))


def test_an_absent_top_can_be_placed_again_and_a_crossing_is_refused(tab, server):
    tab.page.mouse.click(*tab.point("W-8", tab.tops("W-8")["Barrier"]["md"]))
    tab.page.click("#absent")
    tab.settle()
    assert "Barrier" not in tab.tops("W-8")
    tab.page.mouse.dblclick(*tab.point("W-8", true_tops(7)[2] - 3))
    tab.settle()
    assert saved(server[0])["W-8", "Barrier"].md == pytest.approx(true_tops(7)[2] - 3, abs=0.3)

    tab.drag("W-1", "Cap", true_tops(0)[1] + 4)
    expect(tab.page.locator("#toast")).to_contain_text("Cap cannot lie below Upper Sand")
    assert tab.tops("W-1")["Cap"]["md"] == pytest.approx(true_tops(0)[0])


def test_two_tabs_cannot_silently_overwrite_each_other(tab, context, server):
    other = Tab(context, tab.page.url)
    depth = tab.tops("W-8")["Cap"]["md"]
    other.drag("W-8", "Cap", depth - 6, drop=False)
    other.page.route("**/api/status", lambda route: None)  # it has not heard of the next edit yet
    tab.drag("W-8", "Cap", depth + 3)
    other.page.mouse.up()
    expect(other.page.locator("#toast")).to_contain_text("changed elsewhere")
    assert saved(server[0])["W-8", "Cap"].md == pytest.approx(depth + 3, abs=0.3)

    other.settle()
    other.drag("W-8", "Cap", depth - 6)
    expect(tab.page.locator("#toast")).to_contain_text("another tab")
    tab.press("Control+z")
    expect(tab.page.locator("#toast")).to_contain_text("changed elsewhere")
    assert saved(server[0])["W-8", "Cap"].md == pytest.approx(depth - 6, abs=0.3)


def test_the_view_zooms_and_pans_and_a_name_like_a_tag_stays_text(tab):
    def height():
        return tab.point("W-1", 1080)[1] - tab.point("W-1", 1040)[1]

    first, (x, y) = height(), tab.point("W-1", 1052)
    tab.page.click("#zoom-in")
    assert height() == pytest.approx(1.4 * first)
    tab.page.click("#fit")
    tab.page.mouse.move(x, y)
    expect(tab.page.locator("#readout")).to_contain_text("TVDSS 1022")
    tab.page.mouse.down()
    tab.page.mouse.move(x, y + 70, steps=2)
    tab.page.mouse.up()
    assert tab.point("W-1", 1052)[1] == pytest.approx(y + 70, abs=1)

    for kind, label in (("thickness", "Vertical thickness (m) in 9"), ("confidence", "Confidence, worst top (%) in 9")):
        tab.page.select_option("#map-kind", kind)
        expect(tab.page.locator("#map")).to_have_attribute("aria-label", f"Map of wells: {label}")
    tab.page.locator("#queue li", has_text=HOSTILE).first.click()
    expect(tab.page.locator("#pick-well")).to_have_text(HOSTILE)
    assert tab.page.locator("img").count() == 1  # the logo
