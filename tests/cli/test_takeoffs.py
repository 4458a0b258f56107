"""Takeoffs of plotted sheets. What is drawn where is the oracle."""

import csv
import shlex
from pathlib import Path

import ezdxf
import numpy as np
import openpyxl
import pypdfium2
import pytest
from PIL import Image, ImageFilter
from plotted import BOWTIE, COIL, CONTACT, DOT, HEXAGON, LAMP, RING, STEM, Plot, box, row
from pypdf import PdfReader, PdfWriter, generic

from zeroc import load

FILE = "--concepts mine.toml"


def learn(zeroc, name, where, more="", page="a.pdf"):
    run = zeroc(f"learn {name} {page} --box {where} {FILE} {more}")
    assert run.status == 0, run.err
    return run


def totals(zeroc, more="", pages="a.pdf"):
    run = zeroc(f"count all {pages} {FILE} --json {more}")
    assert run.status == 0, run.err
    return {name: sum(one["counts"][name] for one in run.lines) for name in run.lines[0]["counts"]}


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def rendered(path, dpi=300):
    return pypdfium2.PdfDocument(path)[0].render(dpi / 72).to_pil()


@pytest.mark.parametrize("symbol", [CONTACT, BOWTIE, LAMP], ids=["contact", "bowtie", "lamp"])
def test_a_symbol_from_vectors_is_found_in_vectors_and_in_pixels(zeroc, symbol):
    plot = Plot().draw(symbol, *row(4, 200)).draw(symbol, *row(3, 500), turn=90)
    plot.draw(COIL, *row(3, 800)).wire(250 + 200j, 450 + 200j).save("a.pdf")
    rendered("a.pdf", 200).rotate(0.7, 3, fillcolor="white").save("a.jpg", quality=70)
    learn(zeroc, "x", box(800 + 200j))
    assert totals(zeroc) == totals(zeroc, pages="a.jpg") == {"x": 7}


def test_a_variant_is_left_out_until_the_printed_command_takes_it_in(zeroc):
    Plot().draw(BOWTIE, *row(5, 200), *row(3, 600)).draw(STEM, *row(3, 600)).save("a.pdf")
    learn(zeroc, "valve", box(200 + 200j, 42))
    assert totals(zeroc) == {"valve": 5}
    said = zeroc(f"count valve a.pdf {FILE}")
    (command,) = (one for one in (said.out + said.err).splitlines() if "zeroc learn" in one)
    assert zeroc(" ".join(shlex.split(command.split("zeroc ", 1)[1]))).status == 0
    assert totals(zeroc) == {"valve": 8}


@pytest.mark.parametrize("apart", ["dot", "colour", "word"])
def test_relatives_are_told_apart(zeroc, apart):
    plot, first, second = Plot(), row(4, 200), row(3, 600)
    plot.draw(HEXAGON, *first, color=(1, 0, 0) if apart == "colour" else (0, 0, 0))
    plot.draw(HEXAGON, *second, color=(0, 0, 1) if apart == "colour" else (0, 0, 0))
    if apart == "dot":
        plot.draw(DOT, *second, filled=True)
    for at in first + second if apart == "word" else ():
        plot.write("F3" if at in first else "F8", at)
    plot.save("a.pdf")
    learn(zeroc, "one", box(first[0], 62, 70))
    learn(zeroc, "other", box(second[0], 62, 70))
    assert totals(zeroc) == {"one": 4, "other": 3}


def test_a_box_fits_the_ink_and_sizes_and_angles_can_be_bounded(zeroc):
    plot = Plot().draw(BOWTIE, *row(3, 200)).draw(BOWTIE, 300 + 600j, turn=45)
    plot.draw(BOWTIE, 900 + 600j, size=2).save("a.pdf")
    learn(zeroc, "x", box(200 + 200j, 60, 80))
    boxes = [one["box"] for one in zeroc(f"count x a.pdf {FILE} --json").lines[0]["matches"]]
    corners = np.array(BOWTIE[0]) * np.exp(-1j * np.pi / 4) + 300 + 600j
    true = corners.imag.min(), corners.real.min(), corners.imag.max(), corners.real.max()
    assert len(boxes) == 5 and np.abs(np.subtract(boxes, true)).max(axis=1).min() < 7
    learn(zeroc, "x", box(200 + 200j, 60, 80), "--force --sizes 0.9,1.1 --angles 0,180")
    assert totals(zeroc) == {"x": 3}


def test_a_bare_tag_matches_whole_words_only(zeroc):
    plot = Plot()
    for at, text in zip(
        row(5, 200) + row(2, 500), ["P-1", "PT-1", "P-1", "P-12", "P-1", "P-2", "XP-1"], strict=True
    ):
        plot.write(text, at)
    plot.save("a.pdf")
    learn(zeroc, "tag", box(200 + 200j, 26, 42))
    assert totals(zeroc) == {"tag": 3}


@pytest.fixture
def labelled(zeroc):
    """Five lamps. The fourth's label stands above it, and the others' below."""
    plot, labels = Plot().draw(LAMP, *row(5, 300)), ["H1", "-K1", "=A1+B2", "H4", "H1"]
    for at, label in zip(row(5, 300), labels, strict=True):
        plot.write(label, at + (-85j if label == "H4" else 85j))
    plot.save("a.pdf")
    learn(zeroc, "lamp", box(200 + 300j, 58, 58), "--label H1")
    return labels


def test_every_output_carries_the_labels_and_areas(zeroc, labelled):
    outputs = "--csv a.csv --xlsx a.xlsx --mark b.pdf"
    run = zeroc(f"count lamp a.pdf {FILE} {outputs} --area west=0,0,1000,650 --by area --repeated")
    assert run.status == 0 and "west" in run.out and "H1" in run.out
    table = sorted(rows("a.csv"), key=lambda one: int(one["left"]))
    assert [one["label"].lstrip("'") for one in table] == labelled
    assert [one["area"] for one in table] == ["west", "west", "", "", ""]
    cells = [c for sheet in openpyxl.load_workbook("a.xlsx") for line in sheet.rows for c in line]
    assert {cell.value for cell in cells} >= set(labelled)
    assert not any(cell.data_type == "f" for cell in cells)
    marks = [one.get_object() for one in PdfReader("b.pdf").pages[0].annotations]
    notes = [one["/Contents"] for one in marks if one["/Subtype"] == "/Square"]
    for one in table:
        assert any(one["number"] in n and one["label"].lstrip("'") in n for n in notes)


def test_labels_are_read_in_a_scan(zeroc, labelled):
    rendered("a.pdf").save("scan.png")
    counts = load("drawing", concepts="mine.toml").count(["lamp"], "scan.png")
    assert counts.by("label")["H1"] == {"lamp": 2} and counts.by("label")["H4"] == {"lamp": 1}
    assert list(counts.repeated_labels) == ["H1"]


def test_a_written_concept_asks_for_a_pattern(zeroc, labelled):
    with Path("mine.toml").open("a") as file:
        file.write(
            '\n[signal]\nparts = { a = "lamp", tag = "word = H#" }\nrelations = ["tag beside a"]\n'
        )
    assert zeroc(f"count signal a.pdf {FILE} --json").lines[0]["counts"] == {"signal": 3}


def test_an_area_is_left_out_on_one_page_or_on_all(zeroc):
    plot = Plot().draw(LAMP, *row(4, 300))
    plot.save("a.pdf", plot, plot)
    learn(zeroc, "x", box(200 + 300j), page="a.pdf#1")
    assert totals(zeroc, "--leave-out 0,0,1000,350") == {"x": 9}
    assert totals(zeroc, "--leave-out 0,0,1000,350@2") == {"x": 11}
    assert totals(zeroc, "--only 0,0,1000,350") == {"x": 3}
    assert totals(zeroc, pages="a.pdf#2-3") == totals(zeroc, pages="a.pdf#1,3") == {"x": 8}
    assert zeroc(f"count x a.pdf {FILE} --leave-out 0,0,9,9@7").status != 0


def test_the_rest_fades_only_what_was_counted(zeroc):
    Plot().draw(LAMP, *row(3, 200)).draw(COIL, 500 + 700j).save("a.pdf")
    learn(zeroc, "x", box(200 + 200j))
    assert zeroc(f"count x a.pdf {FILE} --rest rest.png").status == 0
    gray = np.array(Image.open("rest.png").convert("L"))
    assert gray[140:260, 140:860].min() > 150 and gray[660:740, 440:560].min() < 60


def test_layers_are_chosen_and_a_hidden_one_stays_hidden(zeroc):
    plot = Plot().draw(LAMP, *row(3, 200), layer="New").draw(LAMP, *row(2, 500), layer="Old")
    plot.draw(LAMP, 500 + 800j, layer="Notes").layers["Notes"] = False
    plot.save("a.pdf")
    Plot().draw(LAMP, 200 + 200j).save("first.pdf")
    learn(zeroc, "x", box(200 + 200j))
    assert [totals(zeroc, more)["x"] for more in ("", "--layers New", "--layers O*,Notes")] == [
        5,
        3,
        3,
    ]
    assert totals(zeroc, "--mark both.pdf", "first.pdf a.pdf") == {"x": 6}
    second = pypdfium2.PdfDocument("both.pdf")[1].render(300 / 72).to_pil().convert("L")
    assert np.array(second)[740:860, 440:560].min() > 200
    refusal = zeroc(f"count x a.pdf {FILE} --layers Nope")
    assert refusal.status == 1 and "Nope" in refusal.err


@pytest.mark.parametrize("color", [(1, 1, 0), (0.75, 0.75, 0.75)])
def test_light_ink_is_counted(zeroc, color):
    Plot().draw(BOWTIE, *row(3, 200)).save("a.pdf")
    Plot().draw(BOWTIE, *row(4, 200), color=color).draw(COIL, *row(3, 600)).save("light.pdf")
    learn(zeroc, "x", box(200 + 200j, 42))
    assert totals(zeroc, pages="light.pdf") == {"x": 4}


def test_the_blocks_of_a_dxf_are_counted(zeroc):
    drawing = ezdxf.new()
    drawing.blocks.new("V").add_lwpolyline([(p.real, p.imag) for p in map(complex, BOWTIE[0])])
    space = drawing.modelspace()
    space.add_lwpolyline([(0, 0), (3000, 0), (3000, 2000), (0, 2000)], close=True)
    for number, at in enumerate(row(5, 900, 400, 500)):
        space.add_blockref("V", (at.real, at.imag), {"rotation": 90 * number, "color": 2})
    drawing.saveas("a.dxf")
    Plot().draw(BOWTIE, *row(3, 200)).save("a.pdf")
    learn(zeroc, "x", box(200 + 200j, 42))
    assert totals(zeroc, pages="a.dxf") == {"x": 5}


def test_a_damaged_page_is_refused_and_the_others_are_answered(zeroc):
    plot = Plot().draw(LAMP, *row(4, 300))
    plot.save("a.pdf", plot)
    learn(zeroc, "x", box(200 + 300j), page="a.pdf#1")
    writer = PdfWriter(clone_from="a.pdf")
    writer.pages[1].compress_content_streams()
    stream = writer.pages[1]["/Contents"].get_object()
    stream._data = stream._data[: len(stream._data) // 2]
    writer.write("cut.pdf")
    run = zeroc(f"count x cut.pdf {FILE} --json")
    assert run.status == 1 and "cut.pdf#2" in run.err
    assert [one["counts"] for one in run.lines] == [{"x": 4}]


@pytest.mark.parametrize("wrong", [1, 2], ids=["other word", "no word"])
def test_a_counter_example_that_differs_by_its_word_is_taken(zeroc, wrong):
    plot, rows = Plot(), [row(3, 200), row(2, 500), row(2, 800)]
    for places, text in zip(rows, ("F3", "F8", ""), strict=True):
        for at in places:
            plot.draw(HEXAGON, at).write(text, at)
    plot.save("a.pdf")
    learn(zeroc, "x", box(200 + 200j, 62, 70), f"--not-box {box(rows[wrong][0], 62, 70)}")
    tops = [one["box"][0] for one in zeroc(f"count x a.pdf {FILE} --json").lines[0]["matches"]]
    assert sum(top < 200 for top in tops) == 3
    assert not any(abs(top - rows[wrong][0].imag) < 100 for top in tops)


def test_a_twin_of_a_known_symbol_gets_a_warning(zeroc):
    Plot().draw(LAMP, *row(3, 200)).save("a.pdf")
    assert "cannot be told" not in learn(zeroc, "one", box(200 + 200j)).err
    assert "cannot be told from 'one'" in learn(zeroc, "other", box(500 + 200j)).err


def test_an_svg_with_css_variables_and_a_picture_with_oblong_pixels_are_counted(zeroc):
    Plot().draw(BOWTIE, *row(3, 200)).save("a.pdf")
    learn(zeroc, "x", box(200 + 200j, 42))
    marks = "".join(f'<path d="M{x},100 l100,56 v-56 l-100,56 z"/>' for x in (100, 400))
    Path("a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="700" height="300">'
        f"<style>path {{fill:none; stroke:var(--ink, black); stroke-width:3}}</style>{marks}</svg>"
    )
    rendered("a.pdf").resize((1600, 500)).save("fax.png", dpi=(300, 150))
    assert (totals(zeroc, pages="a.svg"), totals(zeroc, pages="fax.png")) == ({"x": 2}, {"x": 3})


def test_a_portfolio_is_refused_and_its_cover_not_counted(zeroc):
    writer = PdfWriter(clone_from=Plot().draw(BOWTIE, *row(3, 200)).save("a.pdf"))
    writer.add_attachment("sheet.pdf", Path("a.pdf").read_bytes())
    writer.root_object[generic.NameObject("/Collection")] = generic.DictionaryObject()
    writer.write("set.pdf")
    run = zeroc("count diode set.pdf")
    assert run.status == 1 and "portfolio" in run.err


@pytest.mark.parametrize("example", range(3))
@pytest.mark.parametrize("page", ["a.pdf", "a.png"])
def test_copies_are_found_whichever_of_their_leads_are_wired(zeroc, page, example):
    plot = Plot().draw(RING, *row(5, 200), *row(3, 700), size=0.25)
    leads = [(45, 45), (45, 150), (150, 150), (150, 150), (45, 45)]
    for at, (up, down) in zip(row(5, 200), leads, strict=True):
        plot.wire(at - 12.5j, at - up * 1j).wire(at + 12.5j, at + down * 1j)
    rendered(plot.save("a.pdf")).convert("L").filter(ImageFilter.GaussianBlur(1.2)).save("a.png")
    learn(zeroc, "x", box(row(5, 200)[example], 52, 20), page=page)
    matches = zeroc(f"count x {page} {FILE} --json").lines[0]["matches"]
    assert len(matches) == 5 and all(one["box"][0] < 200 for one in matches)


def test_a_symbol_is_counted_against_a_wall(zeroc):
    wall = [[100 + 332j, 1500 + 332j, 1500 + 380j, 100 + 380j, 100 + 332j]]
    plot = Plot().draw(COIL, *row(3, 700)).draw(COIL, *row(4, 302)).draw(wall, filled=True)
    plot.save("a.pdf")
    learn(zeroc, "coil", box(200 + 700j))
    assert totals(zeroc) == {"coil": 7}


def test_small_rings_on_wires_are_told_from_letters_and_dots_in_a_scan(zeroc):
    plot, places = Plot(), row(6, 300, step=200)
    for at in places:
        plot.draw(RING, at, size=0.2).wire(at - 120j, at - 10j).wire(at + 10j, at + 120j)
        plot.wire(at + 300j, at + 540j).draw(DOT, at + 420j, filled=True).write(
            "R6 p98", at + 620j, 40
        )
    scan = rendered(plot.save("a.pdf"), 200).convert("L").filter(ImageFilter.GaussianBlur(0.7))
    noise = np.random.default_rng(0).normal(0, 4, (scan.height, scan.width))
    Image.fromarray((90 + np.asarray(scan) * 0.55 + noise).astype(np.uint8)).save("a.png")
    learn(zeroc, "terminal", box(places[1] * 2 / 3, 24, 10), page="a.png")
    assert totals(zeroc, pages="a.png") == {"terminal": 6}
    learn(zeroc, "terminal", box(places[1], 36, 15), "--force")
    assert totals(zeroc) == {"terminal": 6}
