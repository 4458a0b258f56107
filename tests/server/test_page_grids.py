"""Whole tasks on grids and renders, in a real browser."""

import json

import numpy as np
from drawing import PLUS, E, F, beside
from PIL import Image
from playwright.sync_api import expect

from zeroc import load
from zeroc.pictures.picture import Picture


def enlarged(grid, path, zoom=8):
    Image.fromarray(Picture.from_grid(grid).rgb.repeat(zoom, 0).repeat(zoom, 1)).save(path)
    return path


def test_every_example_does_what_its_hint_says(bench, tours):
    summaries = {
        "Forks in 3D": "3 matches of fork",
        "Concepts as parts": "2 matches of boxed-F",
        "An ARC task": "9 matches of tee",
        "Solids": "1 match of red-pair",
        "Flat shapes": "1 match of twins",
        "Masks settling": "1 match of E",
    }
    tested_below = {"Piping", "Forks", "A near miss", "A wrong match"}
    assert {tour["title"] for tour in tours} == {*summaries, *tested_below}
    for title, summary in summaries.items():
        bench.example(title, summary)
    expect(bench["#masks canvas"]).to_have_count(4)
    bench["#step"].press("Home")
    expect(bench["#step-number"]).to_have_text("step 0")


def test_a_click_chooses_and_only_the_pen_draws(bench):
    bench.example("Forks", "4 matches of fork")
    bench.drag((3, 10))
    expect(bench["#why"]).to_contain_text("No. 2")
    assert np.argmax(bench.color((3.5, 9.5))) == 1  # It is still green.
    bench.press("Draw", "1: blue")
    bench.drag((18, 5), (18, 5))
    bench.shows("4 matches of fork")
    bench.type("Control+z")
    bench.drag((18, 9), (18, 12))
    bench.shows("5 matches of fork")
    bench.press("Undo")
    bench.shows("4 matches of fork")


def test_a_near_miss_shows_what_broke_and_parts_light_up(bench):
    bench.example("A near miss", "No match of F")
    expect(bench["#why"]).to_contain_text("spine")
    expect(bench["#graph .broken"]).not_to_have_count(0)
    bench.press("Draw")
    bench.drag((2, 3), (4, 3), button="right")
    bench.shows("1 match of F")
    spine = bench.color((10.5, 3.5))
    bench["[data-part=spine]"].hover()
    assert bench.color((10.5, 3.5)) != spine
    bench["[data-part=top]"].hover()
    assert bench.color((10.5, 3.5)) == spine


def test_a_rejection_teaches_keeps_edits_and_outlives_a_reload(bench, concept_file):
    bench.example("A wrong match", "4 matches of chair")
    edited = bench.page.input_value("#text").replace("\n", "\n# Mine.\nwhole = true\n", 1)
    bench["#text"].fill(edited)
    bench.shows("4 matches of chair")
    bench.drag((13, 2))
    bench.button("Reject").dblclick()
    bench.shows("3 matches of chair")
    expect(bench["#changes"]).to_contain_text("Your verdicts taught “chair” further conditions")
    expect(bench["#text"]).to_have_value(edited)
    bench.press("Save to mine.toml")
    bench.tells("Saved chair")
    assert len(load(concepts=concept_file).detect("chair", F)) == 0
    assert "# Mine." in concept_file.read_text() and "whole = true" in concept_file.read_text()
    bench.reload()
    bench.shows("3 matches of chair")
    bench.drag((12, 13))
    bench.press("Reject")
    expect(bench["#sheet .rejected"]).to_have_count(2)
    bench.shows("of chair")
    assert {(9, 2, 17, 7), (9, 11, 16, 16)}.isdisjoint(bench.boxes())


def test_a_verdict_can_be_kept_to_its_own_place(bench):
    bench.example("A wrong match", "4 matches of chair")
    bench.drag((13, 2))
    bench.press("Reject", "Only this one")
    expect(bench["#changes"]).to_be_empty()
    bench.shows("3 matches of chair")
    bench.control("Learn from it").check()
    expect(bench["#changes"]).to_contain_text("Your verdicts taught")


def test_a_sketch_is_learned_and_direction_can_be_asked_for_afterwards(bench):
    bench.example("Forks", "4 matches of fork")
    bench.press("Remove fork", "Remove it", "Sketch")
    for stroke in ((1, 2), (4, 2), (4, 6), (1, 6)), ((4, 4), (8, 4)):
        bench.drag(*stroke, board="#pad")
    bench["#sketch-name"].fill("<img src=x>")
    bench.press("Learn")
    bench.shows("4 matches of <img src=x>")
    assert bench["#symbols img, #summary img"].count() == 0
    direction = bench["#example"].get_by_label("Direction matters")
    direction.check()
    bench.shows("1 match of")
    bench.press("Undo")
    bench.shows("4 matches of")
    expect(direction).not_to_be_checked()


def test_the_keyboard_alone_draws_boxes_learns_and_rejects(bench):
    bench.tab_to("New grid")
    bench.type("Enter")
    bench.tab_to("Page.")
    corner = [*["Shift+ArrowDown"] * 3, *["Shift+ArrowRight"] * 3]
    bench.type("3", *corner, "ArrowDown", "ArrowDown", *corner)
    expect(bench["#board .spoken"]).to_have_text("Row 8, column 6 green")
    bench.type("b", "Space", *["ArrowUp", "ArrowLeft"] * 3, "Space")
    bench.shows("2 matches of symbol1")
    bench.type("r")
    bench.tells("Choose a place first")
    bench.tab_to("match 1")
    bench.type("ArrowRight", "r")
    bench.shows("1 match of symbol1")
    bench.type("a")
    bench.shows("2 matches of symbol1")


def test_the_page_agrees_with_the_command(bench, tmp_path):
    grid = beside(F, PLUS, np.rot90(F), E, gap=0)
    path, box = enlarged(grid, tmp_path / "art.png"), (0, 0, 5, 5)  # With a cell of the plus.
    bench.open(path)
    bench.box("Box", box)
    bench.shows("of symbol1")
    model = load()
    model.learn("symbol1", path, box=[8 * side for side in box])
    (counted,) = model.count(["symbol1"], path).pages
    assert bench.boxes() == sorted(match.box for match in counted.matches) != []
    (image,) = json.loads(bench.export("COCO").path().read_text())["images"]
    assert (image["file_name"], image["width"]) == ("art.png", 8 * grid.shape[1])
    assert Image.open(bench.export("View").path()).format == "PNG"


def test_every_dropped_file_is_opened_or_named(bench, examples):
    bench.example("Forks", "4 matches of fork")
    drop = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    task, forks = ((examples / name).read_text() for name in ("task.json", "forks.txt"))
    bench.page.evaluate(drop, [["ragged.txt", "1 2 3\n1 2"], ["t.txt", task], ["f.txt", forks]])
    bench.tells("ragged.txt: ragged grid")
    bench.shows("Nothing is sought yet")  # The example keeps its symbol.
    expect(bench["#show-projects"]).to_contain_text("t ▾")
    bench.press("Catalogue", "F")
    bench.shows("of F")
    download = bench.export("JSON")
    sources = [page["source"] for page in json.loads(download.path().read_text())["pages"]]
    assert download.suggested_filename == "t-and-1-more-counts.json"
    assert (sources[0], sources[-1]) == ("t.txt#train/0/input", "f.txt")


def test_a_model_or_background_changes_only_how_the_file_is_read(bench, examples, tmp_path):
    bench.example("Forks", "4 matches of fork")
    bench.control("Model").select_option("3d")
    bench.tells("a grid of numbers needs the model grid")
    expect(bench.control("Model")).to_have_value("grid")
    bench.control("Model").select_option("paper")
    bench.shows("3 matches of fork")
    np.savetxt(tmp_path / "on-5.txt", np.where(np.pad(F, 1), 0, 5), "%d")
    bench.open(tmp_path / "on-5.txt")
    bench.press("Catalogue", "F")
    bench.shows("of F")
    assert (1, 1, 6, 5) not in bench.boxes()
    bench.control("Background").fill("5")
    with bench.page.expect_response("**/page/advance"):
        bench.type("Enter")
    bench.shows("1 match of F")
    assert bench.boxes() == [(1, 1, 6, 5)]


def test_a_late_answer_does_not_replace_a_newer_one(bench):
    bench.example("Forks", "4 matches of fork")
    held = []
    bench.page.route("**/page/rulings", lambda route: held.append((route, route.fetch())), times=1)
    bench.press("Draw")
    bench.drag((18, 9))
    while not held:
        bench.page.wait_for_timeout(20)
    bench.drag((18, 9), (18, 12))
    held[0][0].fulfill(response=held[0][1])
    bench.shows("5 matches of fork")


def test_withdrawing_a_verdict_restores_the_concept_and_its_count(bench):
    bench.example("A wrong match", "4 matches of chair")
    bench.drag((13, 2))
    bench.press("Reject")
    bench.shows("3 matches of chair")
    bench.reload()
    bench.shows("3 matches of chair")
    bench["#sheet .rejected"].click()
    bench.press("Withdraw")
    bench.shows("4 matches of chair")
    expect(bench["#changes"]).to_be_empty()
