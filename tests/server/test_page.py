"""The main paths in a real browser."""

import json
import re
import shutil
import tomllib

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        flags = [f"--disable-{feature}" for feature in QUIET]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        browser.close()


@pytest.fixture
def page(tab, server, concept_file):
    """The page as it opens. An error in its scripts fails the test."""
    errors = []

    def note(error):
        errors.append(error)

    tab.on("pageerror", note)
    tab.goto(server[0])
    shows(tab, "4 matches of fork")
    yield tab
    tab.remove_listener("pageerror", note)
    tab.unroute_all(behavior="ignoreErrors")
    assert not errors


def shows(page, summary):
    expect(page.locator("#why[aria-busy=false] #summary")).to_contain_text(summary)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def place(page, board, side, cell):
    """The middle of a cell of a square picture, within its canvas."""
    box = page.locator(f"{board} canvas").bounding_box()
    zoom = min(box["width"], box["height"]) / side
    middle = box["width"] / 2, box["height"] / 2
    return [at + (i + 0.5 - side / 2) * zoom for at, i in zip(middle, cell[::-1], strict=True)]


def drag(page, board, side, *cells, button="left"):
    box = page.locator(f"{board} canvas").bounding_box()
    for index, (x, y) in enumerate(place(page, board, side, cell) for cell in cells):
        page.mouse.move(box["x"] + x, box["y"] + y)
        if not index:
            page.mouse.down(button=button)
    page.mouse.up(button=button)


def brightness(page, side, cell):
    read = """async (canvas, [x, y]) => {
        await new Promise(requestAnimationFrame);
        return Math.max(...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3));
    }"""
    return page.locator("#board canvas").evaluate(read, place(page, "#board", side, cell))


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def test_every_example_opens_and_does_what_its_hint_says(page, tours):
    summaries = {
        "Forks in 3D": "3 matches of fork",
        "A near miss": "No match of F",
        "A wrong match": "4 matches of chair",
        "Concepts as parts": "2 matches of boxed-F",
        "An ARC task": "2 matches of tee",
        "Solids": "1 match of red-pair",
        "Flat shapes": "1 match of twins",
        "Masks settling": "1 match of E",
    }
    assert [tour["title"] for tour in tours] == ["Forks", *summaries]
    for title, summary in summaries.items():
        press(page, title)
        shows(page, summary)
    expect(page.locator("#masks canvas")).to_have_count(4)
    page.locator("#step").press("Home")
    expect(page.locator("#step-number")).to_have_text("step 0")


def test_draw_learn_find_and_undo(page):
    press(page, "Clear")
    drag(page, "#pad", 9, (1, 4), (7, 4))
    drag(page, "#pad", 9, (4, 1), (4, 7))
    name = "<script><img src=x>"
    page.fill("#name", name)
    press(page, "Learn")
    shows(page, f"No match of {name}")
    expect(page.locator("#graph .relation")).to_have_text(["cross"])
    drag(page, "#board", 22, (3, 17), (3, 21))
    drag(page, "#board", 22, (1, 19), (7, 19))
    shows(page, f"1 match of {name}")
    assert page.locator("main img, main script").count() == 0
    press(page, "Undo")
    expect(page.locator("#redo")).to_be_enabled()
    page.keyboard.press("Control+z")
    shows(page, "No match")


def test_a_near_miss_shows_what_broke_and_parts_light_up(page):
    press(page, "A near miss")
    shows(page, "'top perp-edge spine' does not hold")
    expect(page.locator("#graph .relation.broken")).to_have_text("perp-edge")
    expect(page.locator("#terms tr.broken")).to_contain_text("+4.00")
    drag(page, "#board", 14, (2, 3), (4, 3), button="right")
    shows(page, "1 match of F")
    spine, top = (10, 3), (5, 7)
    page.locator("[data-part=spine]").hover()
    assert brightness(page, 14, spine) > 120 > brightness(page, 14, top)
    page.locator("[data-part=top]").hover()
    assert brightness(page, 14, top) > 120 > brightness(page, 14, spine)


def test_the_graph_is_edited_as_text_and_by_pointer(page):
    page.fill("#text", '[pair]\nparts = { a = "line", b = "lime" }')
    expect(page.locator("#text-error")).to_contain_text("did you mean 'line'")
    page.fill("#text", '[pair]\nparts = { a = "line", b = ["line", "magenta"] }')
    shows(page, "matches of pair")
    page.locator("[data-part=a]").drag_to(page.locator("[data-part=b]"))
    page.get_by_label("Relation", exact=True).select_option("perp-mid")
    shows(page, "1 match of pair")
    assert tomllib.loads(page.input_value("#text"))["pair"]["relations"] == ["a perp-mid b"]
    page.locator("[data-part=a]").click()
    page.get_by_label("Name of the part").fill("stem")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_value(re.compile('"stem perp-mid b"'))
    page.locator("[data-part=stem]").press("Delete")
    shows(page, "2 matches of pair")


def test_a_wrong_match_refines_the_concept(page):
    press(page, "A wrong match")
    shows(page, "4 matches of chair")
    page.locator("#matches button").nth(1).click()
    page.keyboard.press("ArrowRight")
    press(page, "#3 is wrong: learn from it")
    shows(page, "3 matches of chair")
    assert brightness(page, 18, (13, 2)) < 160  # The F is no longer lit.
    press(page, "Remove counter-example 1")
    shows(page, "4 matches of chair")


def test_the_concept_carries_over_to_the_3d_model(page):
    page.select_option("#model", "3d")
    expect(page.locator("#source")).to_contain_text("forks-3d.png")
    shows(page, "3 matches of fork")
    page.select_option("#model", "grid")
    shows(page, "4 matches of fork")


def test_the_keyboard_draws_picks_and_learns(page):
    page.select_option("#blank", "10")
    shows(page, "No match of fork")
    page.focus("#board canvas")
    for key in ("3", *["Shift+ArrowDown"] * 3, *["Shift+ArrowRight"] * 3):
        page.keyboard.press(key)
    expect(page.locator("#board .spoken")).to_have_text("Row 3, column 3 green")
    page.locator("#pick").press("Enter")
    for key in ("Space", *["ArrowUp", "ArrowLeft"] * 3, "Space", "Control+a", *"ell", "Enter"):
        page.keyboard.press(key)
    shows(page, "1 match of ell")


def test_files_open_in_a_model_that_reads_them_and_export_at_their_own_size(
    page, examples, tmp_path
):
    drop = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, ["ragged.txt", "1 2 3\n1 2"])
    expect(page.locator("#notice")).to_contain_text("ragged.txt: ragged grid")
    page.evaluate(drop, ["t.json", (examples / "task.json").read_text()])
    press(page, "test 0 input")
    answer = json.loads(downloaded(page, "JSON").read_text())
    assert answer["source"] == "t.json#test/0/input"
    Image.open(examples / "forks-3d.png").resize((640, 640)).save(tmp_path / "big.png")
    page.set_input_files("#file", tmp_path / "big.png")
    expect(page.locator("#model")).to_have_value("3d")
    shows(page, "of fork")
    (image,) = json.loads(downloaded(page, "COCO").read_text())["images"]
    assert (image["file_name"], image["width"]) == ("big.png", 640)
    assert Image.open(downloaded(page, "Figure")).format == "PNG"


def test_saving_never_overwrites_an_edit_unasked(page, concept_file):
    press(page, "Save to mine.toml")
    expect(page.locator("#save-status")).to_have_text("✓ Saved")
    assert len(tomllib.loads(concept_file.read_text())["fork"]["parts"]) == 4
    page.check("#whole")
    theirs = '# Edited.\n[fork]\nparts = { box = "rect" }\n'
    concept_file.write_text(theirs)
    page.evaluate("dispatchEvent(new Event('focus'))")
    press(page, "Update mine.toml")
    expect(page.locator("#conflict pre")).to_contain_text('box = "rect"')
    assert concept_file.read_text() == theirs
    press(page, "Replace it with mine")
    expect(page.locator("#save-status")).to_have_text("✓ Saved")
    assert concept_file.read_text().startswith("# Edited.\n")
    assert tomllib.loads(concept_file.read_text())["fork"]["whole"]
    concept_file.write_text(theirs)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#text")).to_have_value(re.compile('box = "rect"'))


def test_without_a_file_concepts_are_downloaded(page):
    page.route("**/api/concepts", lambda route: route.fulfill(json={"file": None, "concepts": []}))
    page.reload()
    shows(page, "4 matches of fork")
    assert set(tomllib.loads(downloaded(page, "Download concepts").read_text())) == {
        "format",
        "fork",
    }


def test_a_late_answer_does_not_replace_a_newer_one(page):
    held = []
    page.route("**/api/detect", lambda route: held.append((route, route.fetch())), times=1)
    drag(page, "#board", 22, (18, 9), (18, 9))
    while not held:
        page.wait_for_timeout(20)
    drag(page, "#board", 22, (18, 9), (18, 12))
    shows(page, "5 matches of fork")
    route, late = held[0]
    assert late.json()["total"] == 4
    route.fulfill(response=late)
    page.wait_for_timeout(200)
    assert page.inner_text("#summary") == "5 matches of fork"
