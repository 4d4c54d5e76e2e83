"""Retake the pictures in docs/images from a demo field: ``python -m benchmarks.screenshots DEMO_FOLDER``."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.workbench_driver import Tab, chromium, serving

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def retake(demo: Path) -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        context = browser.new_context(viewport={"width": 1480, "height": 860}, device_scale_factor=1.5)
        folder = shutil.copytree(demo, Path(scratch) / "demo")  # the edits made here are thrown away
        with serving(folder, "--model", folder / "results" / "tops-model.lzm") as address:
            tab = Tab(context, address)
            expect(tab.page.locator("#track-toggles")).to_contain_text("Predicted", timeout=120_000)
            expect(tab.page.locator("#job")).to_be_hidden()
            shown = tab.ask("state.columns.map((column) => column.well)")
            pick = next(row for row in tab.ask("state.queue") if row["well"] in shown and row["status"] == "picked")
            tab.page.mouse.click(*tab.point(pick["well"], tab.tops(pick["well"])[pick["top"]]["md"]))
            _save(tab.page, "workbench")
        page = context.new_page()
        page.set_viewport_size({"width": 1376, "height": 1380})
        page.goto((folder / "results" / "report.html").as_uri())
        _save(page, "report")


def _save(page, name: str) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )


if __name__ == "__main__":
    retake(Path(sys.argv[1]).resolve())
