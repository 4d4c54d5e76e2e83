"""The page in real Chromium: edits that must not go astray, finished wells, absences, and the view."""

import numpy as np
import pytest
from layer_cake import TOPS, true_tops
from playwright.sync_api import expect
from workbench_driver import needs_chromium, saved

import lithozone as lz

pytestmark = needs_chromium


def depths(folder):
    return {key: edit.md for key, edit in saved(folder).items()}


def test_a_typed_depth_goes_to_the_top_it_was_typed_for_or_nowhere(tab, server):
    def type_depth(text):
        tab.page.click("#pick-md", click_count=3)
        tab.page.keyboard.type(text)

    tab.select("W-8", "Cap")
    shown = tab.page.input_value("#pick-md")
    type_depth("1041")
    tab.press("Escape")
    expect(tab.page.locator("#pick-md")).to_have_value(shown)
    tab.select("W-8", "Basal Shale")
    type_depth("5000")
    tab.press("Enter")
    expect(tab.page.locator("#toast")).to_contain_text("5000 m is not a depth in W-8")
    assert depths(server[0]) == {}

    tab.select("W-8", "Cap")
    type_depth("1041.25")
    tab.select("W-1", "Cap")
    assert depths(server[0]) == {("W-8", "Cap"): 1041.25}
    expect(tab.page.locator("#pick-md")).to_have_value("1030.00")
    type_depth("1029")
    tab.page.locator("#queue li", has_text="W-3").first.click()
    expect(tab.page.locator("#pick-well")).to_have_text("W-3")
    tab.settle()
    assert depths(server[0]) == {("W-8", "Cap"): 1041.25, ("W-1", "Cap"): 1029}


@pytest.mark.parametrize("button", ["#absent", "#accept"])
def test_a_double_click_decides_one_pick(tab, server, button):
    tab.press("j", "j")
    tab.page.dblclick(button)
    tab.settle()
    assert len(saved(server[0])) == 1
    # A slow one, whose second click comes when the next pick is already on screen.
    for count in (1, 2):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        tab.settle()
    assert len(saved(server[0])) == 2


def test_a_double_click_on_a_menu_does_not_reach_the_panel_beneath(tab, server):
    tab.select("W-8", "Cap")
    tab.page.click("#finish")
    tab.page.locator("#finish-dropping").dblclick()
    tab.settle()
    expect(tab.page.locator("#toast")).not_to_contain_text("cannot lie")
    assert list(saved(server[0])) == [("W-8", "")]


def test_a_well_is_finished_with_or_without_our_picks_and_reopened(tab, server):
    def finished():
        tab.settle()
        return lz.read_field(server[0]).wells["W-8"].finished

    tab.select("W-8", "Cap")
    tab.press("a")
    tab.page.click("#finish")
    tab.page.click("#finish-dropping")
    assert finished()
    assert list(tab.tops("W-8")) == ["Cap"]
    assert tab.ask("columnOf('W-8').picks.map((row) => row.status)") == ["given", *["absent"] * 4]
    expect(tab.page.locator("#queue")).not_to_contain_text("W-8")
    tab.page.click("#finish")
    assert not finished()
    assert set(tab.tops("W-8")) == set(TOPS)
    tab.press("Control+z")
    assert finished()
    tab.press("Control+z")

    tab.page.click("#finish")
    tab.page.click("#finish-accepting")
    assert finished()
    assert [mark["kind"] for mark in tab.tops("W-8").values()] == ["accepted"] * 5
    tab.press("Control+z")
    assert list(saved(server[0])) == [("W-8", "Cap")]


def test_the_readout_gives_the_nearest_sample_with_its_unit(tab, server):
    well = lz.read_field(server[0]).wells["W-1"]
    tab.select("W-1", "Upper Sand")
    at = np.searchsorted(well.md, true_tops(0)[1]) - 1  # the last sample of shale above a sand
    tab.ask("Object.assign(camera, { scale: 200, top: given - 1 })", well.md[at])
    for off, nearest in ((0.08, at), (0.17, at + 1)):
        tab.page.mouse.move(*tab.point("W-1", well.md[at] + off))
        expect(tab.page.locator("#readout")).to_contain_text(f"GR {well.curves['GR'][nearest]:.3g} {well.units['GR']}")


def test_the_view_outlives_a_reload_and_follows_a_pasted_address(tab, server):
    view = "[state.tab, state.selected, [...state.hiddenTracks], camera.top, camera.scale, state.columns.length]"
    tab.press("j", "j", "+")
    tab.page.click("#track-toggles >> text=RDEP")
    before = tab.ask(view)
    tab.page.reload()
    tab.page.wait_for_selector("#panel[data-drawn]")
    assert tab.ask(view) == before

    tab.page.goto(f"{server[1]}#datum=Lid&well=W-2&well=W-77")
    tab.shows(["W-2"])
    expect(tab.page.locator("#toast")).to_contain_text("no well W-77. There is no datum “Lid”")
    tab.press("+")
    zoom = tab.ask("camera.scale")
    tab.page.fill("#find", "w_4")
    tab.page.keyboard.press("Enter")
    tab.shows(["W-2", "W-4"])
    assert tab.ask("camera.scale") == zoom
    tab.page.click("#clear")
    tab.page.get_by_role("button", name="Restore").click()
    tab.shows(["W-2", "W-4"])

    expect(tab.page.locator("#scrollbar")).to_be_hidden()
    tab.page.goto(server[1] + "#" + "&".join(f"well=W-{number}" for number in range(1, 9)))
    tab.page.locator("#scrollbar").click(position={"x": 1000, "y": 5})
    assert tab.ask("camera.scroll") > 0
