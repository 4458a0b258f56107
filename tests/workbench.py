"""The workbench as a user works it, in a real browser."""

import json
import os
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

VIEW = {"viewport": {"width": 1280, "height": 768}}
PATIENCE = int(os.environ.get("PATIENCE", 120_000))
"""Milliseconds. The drawing model's loops may have to be compiled, on a busy machine."""

expect.set_options(timeout=PATIENCE)


def launch(playwright):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
    flags = [f"--disable-{feature}" for feature in quiet]
    return playwright.chromium.launch(executable_path=chromium, args=flags)


class Bench:
    """Points are (row, column) in the picture."""

    def __init__(self, page):
        self.page, self.keys = page, page.keyboard
        page.set_default_timeout(PATIENCE)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def control(self, label):
        return self.page.get_by_label(label, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def type(self, *keys):
        for key in keys:
            self.keys.press(key)

    def tab_to(self, name):
        """Reach a control by the keyboard alone."""
        label = "(one => one.ariaLabel || one.textContent)(document.activeElement)"
        for _ in range(150):
            if self.page.evaluate(label).startswith(name):
                return
            self.keys.press("Tab")
        raise AssertionError(f"Tab does not reach {name!r}")

    def shows(self, summary):
        expect(self["#review[aria-busy=false] #summary"]).to_contain_text(summary)

    def tells(self, words):
        expect(self["#notice"]).to_contain_text(words)

    def writes(self, words):
        self.page.wait_for_function("words => text.value.includes(words)", arg=words)

    def table(self, name):
        return tomllib.loads(self.page.input_value("#text"))[name]

    def example(self, title, summary):
        self.press(title)
        expect(self.button(title)).to_have_attribute("aria-pressed", "true")
        self.shows(summary)

    def open(self, *paths, answer=None):
        self.page.set_input_files("#file", paths)
        if answer:
            self.press(answer)
        shown = self["#pages [aria-pressed=true]"]
        expect(shown).to_have_attribute("title", re.compile(re.escape(Path(paths[-1]).stem)))
        expect(self["#board-note"]).to_have_text("")

    def at(self, point, board="#board"):
        canvas = self[f"{board} canvas"]
        self.page.evaluate("new Promise(requestAnimationFrame)")
        top, left, zoom = map(float, canvas.get_attribute("data-view").split(","))
        box = canvas.bounding_box()
        return box["x"] + left + point[1] * zoom, box["y"] + top + point[0] * zoom

    def drag(self, *points, board="#board", button="left"):
        for index, place in enumerate(points):
            self.page.mouse.move(*self.at((place[0] + 0.5, place[1] + 0.5), board))
            if not index:
                self.page.mouse.down(button=button)
        self.page.mouse.up(button=button)

    def box(self, tool, box):
        self.press(tool)
        self.drag(box[:2], (box[2] - 1, box[3] - 1))

    def color(self, point):
        read = """(canvas, [x, y]) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }"""
        return tuple(self["#board canvas"].evaluate(read, self.at(point))[:3])

    def export(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value

    def boxes(self):
        """Of the matches on all pages, as they are exported."""
        pages = json.loads(self.export("JSON").path().read_text())["pages"]
        return sorted(tuple(match["box"]) for page in pages for match in page["matches"])

    def is_kept(self):
        expect(self["body"]).to_have_attribute("data-kept", "true")

    def reload(self):
        self.page.reload()
        expect(self["main"]).not_to_have_attribute("inert", "")
