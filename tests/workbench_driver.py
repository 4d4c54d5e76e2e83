"""Driving the workbench as a user does: the real command, and real Chromium."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import lithozone as lz

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

needs_chromium = pytest.mark.skipif(not CHROMIUM and os.environ.get("CI") != "true", reason="no Chromium on PATH")


def saved(folder):
    """Return the edits in a field's folder, by well and top."""
    return {(edit.well, edit.top): edit for edit in lz.io.read_edits(folder)}


@contextmanager
def chromium():
    """Yield the Chromium on PATH or, without one, Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def serving(folder, *options, port=0):
    """Yield the address of ``lithozone serve``, and afterwards kill it without warning."""
    words = [Path(sys.executable).with_name("lithozone"), "serve", folder, "--no-browser", "--port", port, *options]
    with subprocess.Popen([str(word) for word in words], stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            for line in server.stderr:
                said += line
                if found := re.search(r"http://127\.0\.0\.1:\d+/", line):
                    threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
                    yield found[0]
                    return
            raise RuntimeError(f"the server did not start:\n{said}")
        finally:
            server.kill()


class Tab:
    """One browser tab on the workbench. ``problems`` gathers console errors, dialogs and requests to other hosts."""

    def __init__(self, context, address):
        self.page, self.problems = context.new_page(), []
        origin = address.partition("#")[0].rstrip("/")
        self.page.on("console", lambda said: said.type in ("error", "warning") and self.problems.append(said.text))
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.problems.append(dialog.message), dialog.dismiss()))
        self.page.on("request", lambda asked: origin in asked.url or self.problems.append(asked.url))
        self.open(address)

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector("#panel[data-drawn], #toast:not([hidden])", timeout=120_000)
        assert self.problems == []

    def ask(self, expression, given=None):
        """Evaluate JavaScript that may use ``given`` and whatever the page's own modules export."""
        modules = "['state', 'layout', 'edits', 'map'].map((name) => import(`/static/${name}.js`))"
        names = "{ state, columnOf, lookUp, camera, placeColumns, depthY, inTurn, spotOf }"
        script = f"async (given) => {{ const {names} = Object.assign({{}}, ...await Promise.all({modules}));"
        return self.page.evaluate(f"{script} return {expression}; }}", given)

    def settle(self):
        """Wait until every edit asked for is saved and drawn."""
        self.ask("inTurn(() => new Promise(requestAnimationFrame))")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def shows(self, wells):
        expect(self.page.locator("#panel")).to_have_attribute("aria-label", f"Correlation panel of {', '.join(wells)}")
        self.settle()

    def tops(self, well):
        """Return a well's marks by top."""
        marks = self.ask("columnOf(given).marks.map(({ top, md, kind }) => ({ top, md, kind }))", well)
        return {mark["top"]: mark for mark in reversed(marks)}

    def point(self, well, md):
        """Return where a measured depth in a well is on the page."""
        place = "placeColumns().find(({ column }) => column.well === given[0])"
        x, y = self.ask(f"[{place}.left + 60, depthY(columnOf(given[0]), given[1])]", [well, float(md)])
        corner = self.page.locator("#panel").bounding_box()
        return corner["x"] + x, corner["y"] + y

    def select(self, well, top):
        self.page.mouse.click(*self.point(well, self.tops(well)[top]["md"]))
        self.settle()

    def drag(self, well, top, md, drop=True):
        self.page.mouse.move(*self.point(well, self.tops(well)[top]["md"]))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(well, md), steps=3)
        if drop:
            self.page.mouse.up()
            self.settle()

    def click_on_map(self, well):
        self.page.locator("#map").click(position=self.ask("{ x: spotOf(given).x, y: spotOf(given).y }", well))

    def download(self, label, folder):
        self.page.click("#export")
        with self.page.expect_download(timeout=120_000) as started:
            self.page.get_by_role("button", name=label, exact=True).click()
        started.value.save_as(path := Path(folder) / started.value.suggested_filename)
        return path
