"""The workbench in Chromium: panning long logs, and start-up and dragging on the whole Athabasca field."""

import os
import shutil
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

import lithozone as lz
from tests.layer_cake import layer_cake, write_folder
from tests.workbench_driver import Tab, chromium, serving

from .harness import Bench, measure_command

SCREEN = {"width": 1920, "height": 1080}
REVIEWED = 12  # picks from the head of the queue that are dragged

# One wheel event a frame, down and back up; gives the time between frames.
WHEEL = """async ([zooming, pixels]) => {
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 160; frame++) {
    const deltaY = frame < 80 ? pixels : -pixels;
    document.getElementById("panel").dispatchEvent(new WheelEvent("wheel", { deltaY, ctrlKey: zooming, clientY: 500 }));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""

# The time from the next pointer event of a kind to the frame that follows the page's own event.
STOPWATCH = """async ([pointer, answer]) => {
  const { on } = await import("/static/state.js");
  window.waited = new Promise((done) => addEventListener(pointer, ({ timeStamp }) => {
    on(answer, () => requestAnimationFrame(() => done(performance.now() - timeStamp)));
  }, { once: true }));
}"""


def run(bench: Bench) -> None:
    with chromium() as browser:
        _panning(bench, browser.new_context(viewport=SCREEN))
        folder = shutil.copytree(bench.data_set("athabasca"), bench.scratch / "athabasca")
        model = os.environ.get("LITHOZONE_ATHABASCA_MODEL") or bench.scratch / "athabasca.lzm"
        if not Path(model).exists():
            measure_command("tops", "train", folder, "--out", model)
        _reviewing(bench, browser.new_context(viewport=SCREEN), folder, model)


def _panning(bench: Bench, context) -> None:
    names = [f"W-{number}" for number in range(1, 11)]
    folder = write_folder(layer_cake(names, samples=20_000), bench.scratch / "long")
    lz.TopPicker(steps=0).fit(lz.read_field(folder)).save(model := bench.scratch / "long.lzm")
    with serving(folder, "--model", model) as address:
        tab = Tab(context, f"{address}#{'&'.join(f'well={name}' for name in names)}")
        expect(tab.page.locator("#job")).to_be_hidden(timeout=60_000)
        tab.page.wait_for_timeout(2000)
        for case, zooming, pixels, closer in (
            ("pan", False, 5, 0),
            ("zoom", True, -2, 0),
            ("pan, close up", False, 30, 6),
        ):
            for _ in range(closer):
                tab.page.click("#zoom-in")
            gaps = tab.page.evaluate(WHEEL, [zooming, pixels])
            figures = {"frames_a_second": 1000 / np.mean(gaps), "frame_95_ms": np.percentile(gaps, 95)}
            bench.record(f"10 wells of 20,000 samples: {case}", **figures)
        tab.page.close()


def _reviewing(bench: Bench, context, folder, model) -> None:
    start = time.perf_counter()
    with serving(folder, "--model", model) as address:
        tab = Tab(context, address)
        bench.record("athabasca: from the command to the first panel", seconds=time.perf_counter() - start)
        tab.page.wait_for_selector("#queue li b", timeout=60_000)
        waits: dict[str, list[float]] = {"open the next pick": [], "re-solve while dragging": [], "save and redraw": []}
        for _ in range(REVIEWED):
            tab.page.wait_for_timeout(1000)  # lets the background take up its work again
            start = time.perf_counter()
            tab.press("j")
            waits["open the next pick"].append(1000 * (time.perf_counter() - start))
            well, top = tab.ask("state.selected").values()
            if top not in tab.tops(well):  # a doubtful absence, with nothing to drag
                continue
            x, y = tab.point(well, tab.tops(well)[top]["md"])
            tab.page.mouse.move(x, y)
            tab.page.mouse.down()
            tab.page.wait_for_timeout(1000)
            for case, events, act in (
                (
                    "re-solve while dragging",
                    ["pointermove", "selection"],
                    lambda x=x, y=y: tab.page.mouse.move(x, y + 6),
                ),
                ("save and redraw", ["pointerup", "section"], tab.page.mouse.up),
            ):
                tab.page.evaluate(STOPWATCH, events)
                act()
                waits[case].append(tab.page.evaluate("window.waited"))
            tab.settle()
        busy = "while the field is being picked" if tab.page.is_visible("#job") else "idle"
        for case, times in waits.items():
            bench.record(f"athabasca, {busy}: {case}", median_ms=float(np.median(times)), worst_ms=float(max(times)))
        tab.page.close()
    if tab.problems:
        raise RuntimeError(f"the browser reported {tab.problems}")
