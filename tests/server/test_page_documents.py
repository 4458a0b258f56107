"""Counting in documents, in a real browser."""

import csv
import io
import json
import re
import shutil

import pytest
from penned import FLAG, SQUARE, TRIANGLE, Sheet, middle, ring
from playwright.sync_api import expect
from plotted import row
from pycocotools.coco import COCO
from pypdf import PdfReader
from released.record_counting import HERE as RELEASED

from zeroc import load
from zeroc.server import limits


@pytest.fixture
def plan(tmp_path):
    """A PDF with three flags and a ring on page 1, and two flags on page 2; and their boxes."""
    first, second = Sheet(300, 600), Sheet(300, 600)
    boxes = [first.draw(FLAG, at + 80j, turn=turn) for at, turn in ((80, 0), (240, 90), (500, 0))]
    boxes.append(first.draw(ring(22), 240 + 220j))
    boxes += [second.draw(FLAG, at + 150j) for at in (150, 400)]
    path = tmp_path / "plan.pdf"
    first.image.save(path, save_all=True, append_images=[second.image], resolution=300, quality=95)
    return path, boxes


def test_it_opens_on_a_drawing(unopened):
    unopened.page.goto("/")
    expect(unopened["#pages button"]).to_have_count(2)
    expect(unopened["#pages button"].first).to_have_attribute("title", "plant.pdf#1")
    unopened.shows("matches of valve")
    expect(unopened["#symbols"]).to_contain_text(re.compile("control-valve [1-9]"))


def test_box_review_reload_and_hand_on(bench, plan):
    path, boxes = plan
    sent = []
    bench.page.on("request", lambda request: sent.append(request.url))
    bench.open(path)
    bench.box("Box", boxes[0])
    bench.shows("5 matches of symbol1")
    bench["#name"].fill("=flag")
    bench.type("Enter")
    bench.shows("5 matches of =flag")
    expect(bench["#pages .counts"]).to_have_text(["3", "2"])
    bench.box("Leave out", (0, 440, 150, 590))
    bench.shows("4 matches")
    bench.box("Add missed", boxes[3])
    bench.shows("5 matches")
    bench.page.get_by_role("button", name=re.compile("^match")).and_(
        bench['[title="plan.pdf#2"]']
    ).first.click()
    expect(bench.button("plan.pdf#2")).to_have_attribute("aria-pressed", "true")
    bench.press("Reject")
    expect(bench["#sheet .rejected"]).to_have_count(1)
    bench.shows("match")
    shown = bench["#pages .counts"].all_inner_texts()
    assert shown[0] == "3" and shown[1] in "01"
    assert sum(url.endswith("/page/documents") for url in sent) == 1

    bench.reload()
    bench.shows("match")
    expect(bench["#pages .counts"]).to_have_text(shown)
    rows = list(csv.DictReader(io.StringIO(bench.export("CSV").path().read_text())))
    marked = PdfReader(bench.export("PDF").path())
    coco = COCO(bench.export("COCO").path())
    listed = json.loads(bench.export("JSON").path().read_text())["pages"]
    for index, count in enumerate(map(int, shown)):
        assert sum(row["page"] == str(index + 1) for row in rows) == count
        assert [one["/Subtype"] for one in marked.pages[index].annotations].count(
            "/Square"
        ) == count
        assert len(coco.getAnnIds(index + 1)) == len(listed[index]["matches"]) == count
    assert {row["concept"] for row in rows} == {"'=flag"}
    places = [middle(match["box"]) for match in listed[0]["matches"]]
    assert all(min(abs(place - middle(boxes[n])) for place in places) < 10 for n in (0, 1, 3))


def test_the_command_agrees_with_the_threshold(bench, plan, concept_file):
    path, boxes = plan
    bench.open(path)
    bench.box("Box", boxes[0])
    bench.shows("5 matches")
    bench.control("Threshold").fill("0.3")
    bench.writes("min_score = 0.3")
    bench.press("Save to mine.toml")
    bench.tells("Saved symbol1")
    counts = load("drawing", concepts=concept_file).count(["symbol1"], path)
    assert bench.boxes() == sorted(one.box for page in counts.pages for one in page.matches)


def test_a_click_drops_a_part_and_a_measure_can_be_set(bench, tmp_path):
    sheet = Sheet(160, 420)
    box = sheet.draw([*SQUARE, [-10, 10]], 70 + 80j)
    sheet.draw(SQUARE, 210 + 80j)
    sheet.image.save(tmp_path / "boxes.png")
    bench.open(tmp_path / "boxes.png")
    bench.box("Box", box)
    bench.shows("of symbol1")
    *_, dash = parts = list(bench.table("symbol1")["parts"])
    bench.button(f"Drop {dash}").press("Enter")
    expect(bench["#example path"]).to_have_count(len(parts) - 1)
    bench.shows("of symbol1")
    assert any(abs(middle(one) - (210 + 80j)) < 10 for one in bench.boxes())
    bench.press("+ Part", "+ Relation")
    bench.control("Relation").select_option("angle")
    bench.control("Value").fill("90")
    bench.control("Tolerance").fill("5")
    bench.type("Enter")
    bench.writes("= 90 ± 5")


def test_a_sketch_and_the_catalogue_find_symbols_side_by_side(bench, tmp_path):
    sheet = Sheet(160, 420)
    sheet.draw(TRIANGLE, 70 + 80j, size=2.5)
    sheet.draw(ring(25), 210 + 80j)
    sheet.draw(TRIANGLE, 340 + 80j, size=2.5, turn=90)
    sheet.image.save(tmp_path / "shapes.png")
    bench.open(tmp_path / "shapes.png")
    bench.press("Sketch")
    bench.drag((50, 100), (140, 150), (140, 50), (50, 100), board="#pad")
    bench.press("Learn")
    bench.shows("2 matches of symbol1")
    bench.press("Catalogue")
    bench.keys.type("circle\n")
    bench.shows("1 match of circle")
    expect(bench["#pages .counts b"]).to_have_text(["2", "1"])
    bench.press("Close file", "Close it")
    bench.shows("No page is open")
    bench.press("Undo")
    bench.shows("1 match of circle")


def test_a_written_symbol_is_shown_found_and_edited(bench, tmp_path, concept_file):
    sheet = Sheet(160, 300)
    sheet.draw([[-30j, 0], [-30, 30], [-19 + 12j, 19 + 12j], [-8 + 25j, 8 + 25j]], 80 + 80j)
    sheet.image.save(tmp_path / "earth.png")
    bench.open(tmp_path / "earth.png")
    bench.press("Catalogue")
    expect(bench.button("ground").locator("svg")).to_have_count(3)
    expect(bench.button("diode").locator("[data-filled]")).to_have_count(1)
    bench.press("ground")
    bench.shows("1 match of ground")
    bench.press("Open earth")
    expect(bench["#example path"]).to_have_count(4)  # Its lead is a layout of its own.
    bench["[data-part=short]"].click()
    bench.control("Weight").fill("2")
    bench.type("Enter")
    bench.writes("weight = 2")
    bench.button("Drop lead").press("Enter")
    expect(bench["#example path"]).to_have_count(3)
    bench.press("Save to mine.toml")
    bench.tells("Saved earth")
    (look,) = load("drawing", concepts=concept_file).concepts["earth"].looks.values()
    assert [stroke.weight for stroke in look.strokes.values()] == [1, 1, 2]


def test_a_document_is_counted_by_the_keyboard_alone(bench, plan):
    path, _ = plan
    bench.page.on("filechooser", lambda chooser: chooser.set_files(path))
    bench.tab_to("Open files")
    bench.type("Enter")
    expect(bench["#pages button"]).to_have_count(2)
    expect(bench["#board-note"]).to_have_text("")
    bench.type("b")

    def go(row, column):
        for _ in range(200):
            words = bench["#board .spoken"].text_content().replace(",", "").split() or [
                0,
                150,
                0,
                300,
            ]
            down, across = row - int(words[1]), column - int(words[3])
            gap, keys = max(
                (abs(down), ("Up", "Down")[down > 0]), (abs(across), ("Left", "Right")[across > 0])
            )
            if gap < 5:
                return bench.type("Space")
            bench.type(f"{'Shift+' * (gap > 50)}Arrow{keys}")

    go(50, 60)
    go(112, 116)
    bench.shows("5 matches of symbol1")
    bench.type("n", "r")
    expect(bench["#sheet .rejected"]).to_have_count(1)
    bench.type("Control+z", "PageDown")
    bench.shows("5 matches of symbol1")
    bench.tab_to("CSV")
    with bench.page.expect_download() as download:
        bench.type("Enter")
    assert len(download.value.path().read_text().splitlines()) == 1 + 5


def test_a_lesson_can_be_stopped_and_an_export_then_says_what_it_lacks(bench, plan):
    path, boxes = plan
    bench.open(path)
    bench.box("Box", boxes[0])
    bench.shows("5 matches")
    bench.page.route("**/page/learn", lambda route: None)
    bench.box("Box", boxes[3])
    expect(bench["#symbols"]).to_contain_text("symbol2 is being learned")
    bench.press("Stop")
    assert len(bench.boxes()) == 5
    bench.tells("is incomplete: symbol2 is not learned yet")
    bench.page.unroute_all()
    bench.press("Go on")
    bench.shows("1 match of symbol2")


def test_files_that_cannot_be_opened_say_what_to_do(bench, plan, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 2**20)
    bench.reload()
    (tmp_path / "cut.pdf").write_bytes(plan[0].read_bytes()[:900])
    (tmp_path / "huge.pdf").write_bytes(bytes(2**20 + 1))
    (tmp_path / "notes.docx").write_bytes(b"PK")
    bench.page.set_input_files(
        "#file", [tmp_path / n for n in ("cut.pdf", "huge.pdf", "notes.docx")]
    )
    bench.tells("cut.pdf: damaged")
    bench.tells("huge.pdf: larger than the limit of 1 MB; split it")
    bench.tells("notes.docx: not a readable picture; ZeroC reads")
    save = bench["#saving"].bounding_box()
    assert save["y"] > sum(bench["#notice"].bounding_box()[key] for key in ("y", "height"))


def test_a_work_folder_of_the_second_release_opens_whole(unopened, server):
    shutil.copytree(RELEASED / "work", server[2], dirs_exist_ok=True)
    unopened.page.goto("/")
    for title, recorded in json.loads((RELEASED / "exported.json").read_text()).items():
        unopened["#show-projects"].click()
        unopened.press(f"Open {title}")
        expect(unopened.page).to_have_title(re.compile(title))
        unopened.shows("match")
        expect(unopened["#sheet .rejected"]).to_have_count(1)
        today = json.loads(unopened.export("JSON").path().read_text())
        assert today["totals"] == recorded["totals"]
        for old, new in zip(recorded["pages"], today["pages"], strict=True):
            assert old["counts"] == new["counts"]
            for match in old["matches"]:
                gaps = (abs(middle(one["box"]) - middle(match["box"])) for one in new["matches"])
                assert min(gaps) < 4


def test_boxes_keep_their_nominal_pixels_on_a_page_that_is_read_finer(bench, tmp_path):
    places = row(3, 60, 60, 80)
    path = tmp_path / "tiny.svg"
    shape = "m-10,-6 l20,12 v-12 l-20,12 z"
    marks = "".join(f'<path d="M{at.real},{at.imag} {shape}"/>' for at in places)
    marks += "".join(f'<circle cx="{10 * n}" cy="20" r="2"/>' for n in range(1, 29))
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="120" fill="none"'
        f' stroke="black" stroke-width="0.6">{marks}</svg>'
    )
    assert load("drawing").read(path)[0].frame.zoom > 1
    bench.open(path)
    bench.box("Box", (50, 46, 70, 74))
    bench.shows("3 matches of symbol1")
    (page,) = json.loads(bench.export("JSON").path().read_text())["pages"]
    found = sorted((middle(one["box"]) for one in page["matches"]), key=abs)
    assert found == pytest.approx(places, abs=1.5)
