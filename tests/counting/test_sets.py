"""Scans of one drawing set, each a file of its own. What is drawn where is the oracle."""

import numpy as np
import pypdfium2
import pytest
from PIL import ImageFilter
from plotted import COIL, DOT, LAMP, RING, Plot, row

from zeroc import ZeroCError, load
from zeroc.ink.borders import factor_between
from zeroc.ink.sheet import Sheet


def scan(plot, path, dpi=200, turn=0.0):
    page = pypdfium2.PdfDocument(plot.save(path.with_suffix(".pdf")))[0]
    picture = page.render(dpi / 72, grayscale=True).to_pil()
    picture = picture.rotate(turn, 3, expand=True, fillcolor=255)
    picture.filter(ImageFilter.GaussianBlur(0.6)).save(path, quality=70)
    return picture


def sheet():
    return Plot(1400, 2000)


def around(at, half, zoom=1.0):
    sides = at.imag - half, at.real - half, at.imag + half, at.real + half
    return tuple(round(side * zoom) for side in sides)


@pytest.mark.parametrize(("dpi", "turn"), [(200, 1.3), (150, -2), (240, 33), (200, 180)])
def test_two_borders_tell_a_scan_s_size_and_turn(tmp_path, dpi, turn):
    own = scan(sheet().border(), tmp_path / "a.jpg", 300)
    other = scan(sheet().border().draw(LAMP, *row(4, 500)), tmp_path / "b.jpg", dpi, turn)
    factor = factor_between(*(Sheet(np.asarray(one)).border for one in (own, other)))
    assert factor == pytest.approx(
        dpi / 300 * np.exp(-1j * np.radians(turn % 180 % 90 - 90 * (turn < 0))), abs=0.005
    )


def test_a_stamp_across_a_border_does_not_hide_it(tmp_path):
    plain = np.pad(scan(sheet().border(), tmp_path / "a.jpg", 200), 70, mode="edge")
    stamped = plain.copy()
    stamped[40:160, 300:305] = stamped[40:44, 300:420] = stamped[40:160, 416:420] = 30
    assert factor_between(Sheet(plain).border, Sheet(stamped).border) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize(
    "other", [sheet().border(11), Plot(1300, 2000).border(), sheet().draw(LAMP, *row(4, 500))]
)
def test_another_border_or_none_tells_nothing(tmp_path, other):
    pictures = scan(sheet().border(), tmp_path / "a.jpg"), scan(other, tmp_path / "b.jpg")
    assert factor_between(*(Sheet(np.asarray(one)).border for one in pictures)) is None


def test_a_sheet_without_the_symbol_has_no_look_alike_counted(tmp_path):
    """The same rings are counted where no border says how large the symbol is."""
    rings = row(3, 600, 400)
    scan(sheet().border().draw(RING, *rings, size=0.6), tmp_path / "a.jpg")
    scan(sheet().border().draw(RING, *rings, size=1.3), tmp_path / "b.jpg", turn=1)
    scan(sheet().draw(RING, *rings, size=1.3), tmp_path / "loose.jpg", turn=1)
    scan(sheet().border().draw(RING, *rings, size=0.6), tmp_path / "fine.jpg", 300, -1)
    model = load("drawing")
    model.learn("ring", tmp_path / "a.jpg", box=around(rings[0], 40, 2 / 3))
    model = load("drawing").with_concepts(model.concepts["ring"].to_toml())
    files = (tmp_path / f"{name}.jpg" for name in ("a", "b", "loose", "fine"))
    assert [page.counts["ring"] for page in model.count(["ring"], *files).pages] == [3, 0, 3, 3]


def test_a_damaged_border_is_refused_with_advice_that_works(tmp_path):
    model = load("drawing")
    path = sheet().border().draw(COIL, 500 + 500j).save(tmp_path / "a.pdf")
    model.learn("coil", path, box=around(500 + 500j, 60))
    text = model.concepts["coil"].to_toml()
    with pytest.raises(ZeroCError, match="delete its line"):
        load("drawing").with_concepts(text.replace('marks = "', 'marks = "z'))
    mended = "\n".join(line for line in text.splitlines() if not line.startswith("ink.border"))
    assert load("drawing").with_concepts(mended).count(["coil"], path).totals == {"coil": 1}


@pytest.mark.parametrize("example", range(3), ids=["straight", "corner", "junction"])
def test_a_symbol_on_a_stem_is_found_however_its_wire_goes_on(tmp_path, example):
    plot, places = sheet(), row(6, 500)
    for number, at in enumerate(places):
        foot = at + 45j
        plot.draw(RING, at, size=0.4).wire(at + 20j, foot).write("B80 P8", at + 300j, 50)
        for way in ([100j], [100], [100j, -100])[number % 3]:
            plot.wire(foot, foot + way)
        plot.draw(DOT if number % 3 == 2 else [], foot, filled=True)
    model, path, at = load("drawing"), plot.save(tmp_path / "a.pdf"), places[example]
    model.learn("supply", path, box=(474, round(at.real) - 26, 551, round(at.real) + 26))
    assert model.count(["supply"], path).totals == {"supply": 6}


def test_one_page_of_the_example_s_file_is_counted_as_in_the_whole_file(tmp_path):
    """Another file may be another draughtsman's, so the same page is forgiven there."""
    redrawn = [[point.real * 1.3 + point.imag * 1j for point in stroke] for stroke in COIL]
    pages = sheet().draw(COIL, 500 + 500j), sheet().draw(redrawn, 500 + 500j)
    own, other = pages[0].save(tmp_path / "a.pdf", pages[1]), pages[1].save(tmp_path / "b.pdf")
    model = load("drawing")
    model.learn("coil", f"{own}#1", box=around(500 + 500j, 60))
    model = load("drawing").with_concepts(model.concepts["coil"].to_toml())
    totals = [model.count(["coil"], one).totals["coil"] for one in (own, f"{own}#2", other)]
    assert totals == [1, 0, 1]
