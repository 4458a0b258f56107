"""Offers, legends, variants, labels, wires and revisions, in a real browser."""

import csv
import io
import re

from openpyxl import load_workbook
from playwright.sync_api import expect
from plotted import BOWTIE, STEM, Plot, row

BOX = 255, 135, 345, 265


def rows_of(download):
    return list(csv.DictReader(io.StringIO(download.path().read_text())))


def test_a_group_of_variants_is_left_out_taken_in_or_split_off(bench, tmp_path):
    second = Plot().draw(BOWTIE, *row(3, 300)).draw(STEM, *row(3, 300))
    bench.open(Plot().draw(BOWTIE, *row(5, 300)).save(tmp_path / "a.pdf", second))
    bench.box("Box", BOX)
    bench.shows("5 matches of symbol13 variants")
    bench.press("Leave out: more ink")
    expect(bench["#sheet .variant"]).to_have_count(1)
    bench.press("Look again: more ink", "Take in: more ink")
    bench.shows("8 matches of symbol1")
    expect(bench["#changes"]).to_contain_text("a further style: 2 other places gained")
    bench.press("Withdraw")
    bench.shows("5 matches of symbol1")
    bench.press("Split off: more ink")
    bench.shows("3 matches of symbol1-1")
    expect(bench["#symbols li"].first).to_contain_text("symbol1 5")


def test_what_repeats_is_offered_and_its_labels_wires_and_areas_are_handed_on(bench, tmp_path):
    plot = Plot().draw(BOWTIE, *(places := row(4, 300))).wire(places[0] + 50, places[1] - 50)
    for at, text in zip(places, ("V1", "V2", "V2", "V7"), strict=True):
        plot.write(text, at - 70j)
    bench.open(plot.save(tmp_path / "a.pdf"))
    bench["#offers summary"].click()
    bench.press("Count repeated symbol 1, found 4 times")
    bench.shows("4 matches of symbol1")
    expect(bench["#offer-list"]).to_have_text("All that repeats here is counted.")
    bench.press("Label")
    bench.drag((230, 200))
    bench.tells("as the example has “V1”")
    bench.box("Area", (150, 100, 400, 500))
    bench.control("Name of area 1").fill("=west")
    bench.type("Enter")
    bench.shows("4 matches")
    bench.press("Table")
    expect(bench["#table-rows tbody tr"]).to_have_text(["V11", "V22", "V71"])
    bench.press("By area")
    expect(bench["#table-rows tbody tr"]).to_have_text(["(none)2", "=west2"])
    bench.press("Close")
    (link,) = rows_of(bench.export("Links"))
    assert (link["from label"], link["to label"]) == ("V1", "V2")
    bench.export("Spreadsheet").save_as(tmp_path / "a.xlsx")
    cells = {
        cell
        for sheet in load_workbook(tmp_path / "a.xlsx")
        for line in sheet.values
        for cell in line
    }
    assert {"V7", "=west"} <= cells
    for line in rows_of(bench.export("CSV")):
        name = re.compile(f"^match {line['number']}, {line['label']},")
        expect(bench.page.get_by_role("button", name=name)).to_have_count(1)
    wire = bench.color((301, 300))
    with bench.page.expect_response("**/page/wires"):
        bench.control("Light up wires").check()
    while bench.color((301, 300)) == wire:
        bench.page.wait_for_timeout(20)
    bench.control("Fade what is counted").check()
    assert min(bench.color((300, 200))) > 200


def test_a_legend_is_learned_and_left_out(bench, tmp_path):
    plot = (
        Plot().draw(BOWTIE, 200 + 150j, 200 + 300j, *row(3, 600)).draw(STEM, 200 + 300j, 200 + 600j)
    )
    plot.write("GATE VALVE", 430 + 150j).write("STEM VALVE", 430 + 300j)
    bench.open(plot.save(tmp_path / "a.pdf"))
    bench.box("Legend", (70, 100, 380, 700))
    bench.tells("Learned 2 symbols from the legend")
    expect(bench["#symbols li"]).to_have_text(["gate-valve 2×", "stem-valve 1×"])


def test_a_new_revision_keeps_the_work_and_shows_what_has_changed(bench, tmp_path):
    places = row(5, 300)
    bench.open(Plot().draw(BOWTIE, *places).save(tmp_path / "a.pdf"))
    bench.box("Box", BOX)
    bench.shows("5 matches")
    for at, verdict in ((places[1], "Reject"), (places[4], "Accept")):
        bench.drag((at.imag, at.real))
        bench.press(verdict)
    bench.box("Leave out", (200, 730, 400, 870))
    bench.shows("3 matches")
    (tmp_path / "new").mkdir()
    moved = [at + 30 + 40j for at in (*places[:4], 400 + 600j, 800 + 600j)]
    bench.open(
        Plot().draw(BOWTIE, *moved).save(tmp_path / "new/a.pdf"), answer="New revision of a.pdf"
    )
    bench.tells("The drawing has changed at 1 verdict")
    expect(bench["#changes"]).to_contain_text("2 added, 1 removed")
    bench.shows("4 matches")
    expect(bench["#sheet .rejected"]).to_have_count(1)
    middles = {
        ((top + bottom) // 20, (left + right + 10) // 20)
        for top, left, bottom, right in bench.boxes()
    }
    assert {column for _, column in middles} == {23, 43, 83, 113}
    bench.press("Stop comparing")
    expect(bench["#sheet .removed"]).to_have_count(0)
