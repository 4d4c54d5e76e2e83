"""Reviewing the tops that the picker left without a depth."""

import socket
import threading
from dataclasses import replace

import numpy as np
import pytest
import uvicorn
from layer_cake import true_tops
from playwright.sync_api import expect
from workbench_driver import Tab, needs_chromium, saved

import lithozone as lz
from lithozone.workbench.app import make_app

pytestmark = needs_chromium

#: What the picker is made to say of W-8, most doubtful first: status, probability, and whether it suggests a depth.
LEFT_OUT = {
    "Barrier": ("absent", 0.49, True),
    "Upper Sand": ("absent", 0.48, True),
    "Basal Shale": ("below_log", 0.47, False),
    "Cap": ("above_log", 0.46, False),
}


def left_out(pick):
    if pick.well != "W-8" or pick.status != "picked" or pick.top not in LEFT_OUT:
        return pick
    status, probability, suggests = LEFT_OUT[pick.top]
    return lz.tops.Pick(
        pick.well, pick.top, status, probability=probability, md_alternative=pick.md if suggests else np.nan
    )


@pytest.fixture
def review(folder, model, monkeypatch):
    picker = lz.tops.load_model(model)
    solve = picker.solve

    def doubting(evidence, known):
        solution = solve(evidence, known)
        return replace(solution, picks=[left_out(pick) for pick in solution.picks])

    monkeypatch.setattr(picker, "solve", doubting)
    monkeypatch.setattr("lithozone.tops.active_learning.ENOUGH_EXAMPLES", 0)  # the queue runs in order of doubt
    review = lz.workbench.Review(lz.read_field(folder), picker)
    review.picks.sweep()
    return review


@pytest.fixture
def address(review):
    server = uvicorn.Server(uvicorn.Config(make_app(review), log_config=None, lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


def test_an_export_that_leaves_out_unlikely_picks_says_so(context, review, address, tmp_path):
    review.picks.store(["W-8"], review.solve("W-8").picks.assign(probability=0.4))
    tab = Tab(context, address)
    assert "W-8" not in tab.download("RMS well picks", tmp_path).read_text()
    expect(tab.page.locator("#toast")).to_contain_text("W-8")


def test_a_doubtful_absence_is_confirmed_or_given_the_suggested_depth_or_placed(context, address, folder):
    def reviewing(top):
        expect(tab.page.locator("#pick-top")).to_have_value(top)
        assert tab.ask("state.columns.map((column) => column.well)")[1] == "W-8"
        assert top in tab.tops(tab.ask("state.columns[0].well"))

    tab = Tab(context, address)
    expect(tab.page.locator("#queue li").first).to_contain_text("W-8 Barrier")
    tab.press("j")
    reviewing("Barrier")
    tab.page.get_by_role("button", name="Confirm").click()
    reviewing("Upper Sand")
    tab.press("s", "j")
    reviewing("Basal Shale")
    tab.press("a")
    reviewing("Cap")
    tab.page.mouse.dblclick(*tab.point("W-8", 1030))
    tab.settle()

    assert {top: (edit.action, edit.md) for (_, top), edit in saved(folder).items()} == {
        "Barrier": ("absent", None),
        "Upper Sand": ("accept", pytest.approx(true_tops(7)[1], abs=1)),
        "Basal Shale": ("outside", None),
        "Cap": ("move", pytest.approx(1030, abs=0.3)),
    }
    expect(tab.page.locator("#queue li", has_text="W-8")).to_have_count(1)
    assert "Basal Shale" not in lz.tops.known_tops(lz.read_field(folder))["W-8"]  # outside the log is not absent
    assert tab.problems == []
