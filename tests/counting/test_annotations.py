"""Marks are checked by what PDFium draws of the copy, and what pypdf reads in it."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from pypdf import PdfReader, PdfWriter, generic
from pypdf.annotations import Link
from scipy import ndimage

from zeroc.counting.counts import Counts
from zeroc.counting.overlay import COLORS
from zeroc.counting.page import Page
from zeroc.counting.verdicts import by_hand
from zeroc.errors import ZeroCError
from zeroc.pictures.read import Reader


def write_pdf(path, rotate=0, crop=None, unit=1, pages=1, locked=False):
    """Each page has one black bar, and a link."""
    writer = PdfWriter()
    for index in range(pages):
        page, ink = writer.add_blank_page(200, 120), generic.DecodedStreamObject()
        ink.set_data(b"130 70 30 12 re f")
        page.replace_contents(ink)
        page.mediabox = generic.RectangleObject((-10, 5, 200, 120))
        if crop:
            page.cropbox = generic.RectangleObject(crop)
        page[generic.NameObject("/UserUnit")] = generic.FloatObject(unit)
        page.rotate(rotate)
        writer.add_annotation(index, Link(rect=(0, 9, 9, 19), target_page_index=0))
    writer.add_outline_item(title="First", page_number=0)
    if locked:
        writer.encrypt("", "owner")
    writer.write(path)
    return path


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1


def counts_of(*sources, name="bar"):
    pages = []
    for source in map(str, sources):
        picture = Reader("drawing").read_one(source)
        place = replace(by_hand(name, box_of(picture.gray < 128)), cost=-np.log(0.9))
        read, file = (lambda p=picture: p), Path(source.partition("#")[0])
        pages.append(Page(source, picture.shape, {name: 1}, (place,), (), read, file))
    return Counts((name,), tuple(pages))


def assert_the_bar_is_framed(path, index=0):
    rgb = np.array(pypdfium2.PdfDocument(path)[index].render(4).to_pil().convert("RGB"), int)
    bar = ndimage.binary_opening(rgb.max(axis=2) < 80, np.ones((20, 20)))  # Without the key's text.
    colored = np.abs(rgb - COLORS[0]).max(axis=2) < 30
    pieces, _ = ndimage.label(ndimage.binary_fill_holes(colored) & ~colored)
    (inside,) = np.unique(pieces[bar])
    assert inside
    margins = np.subtract(box_of(bar), frame := box_of(pieces == inside)) * (1, 1, -1, -1)
    assert 0 < margins.min() <= margins.max() < 0.2 * max(np.subtract(frame[2:], frame[:2]))
    assert np.ptp(margins) <= 3


def subtypes(path):
    pages = PdfReader(path).pages
    return [[one.get_object()["/Subtype"] for one in page.annotations] for page in pages]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "more", [{}, {"crop": (50, 30, 400, 110)}, {"unit": 2.5}, {"locked": True}], ids=str
)
def test_a_mark_frames_its_match_on_any_page(tmp_path, rotate, more):
    source = write_pdf(tmp_path / "a.pdf", rotate, **more)
    counts_of(f"{source}#1").save_marked(tmp_path / "marked.pdf")
    assert_the_bar_is_framed(tmp_path / "marked.pdf")


def test_the_copy_keeps_other_pages_links_and_outlines_and_not_earlier_marks(tmp_path):
    source = write_pdf(tmp_path / "a.pdf", pages=2)
    counts_of(f"{source}#2").save_marked(tmp_path / "once.pdf")
    counts_of(f"{tmp_path}/once.pdf#2").save_marked(tmp_path / "twice.pdf")
    assert subtypes(tmp_path / "twice.pdf") == [["/Link"], ["/Link", "/Square", "/Stamp"]]
    assert PdfReader(tmp_path / "twice.pdf").outline[0].title == "First"


def test_several_inputs_become_one_pdf(tmp_path):
    first, second = write_pdf(tmp_path / "a.pdf"), write_pdf(tmp_path / "b.pdf", 90)
    pypdfium2.PdfDocument(first)[0].render(5).to_pil().save(tmp_path / "scan.png")
    counts_of(f"{first}#1", tmp_path / "scan.png", f"{second}#1").save_marked(tmp_path / "all.pdf")
    assert [found.count("/Square") for found in subtypes(tmp_path / "all.pdf")] == [1, 1, 1]
    for index in range(3):
        assert_the_bar_is_framed(tmp_path / "all.pdf", index)


@pytest.mark.parametrize("name", ["a) /JS (app.alert(1)", "/Name\\", "止め弁"])
def test_names_stay_text(tmp_path, name):
    counts_of(f"{write_pdf(tmp_path / 'a.pdf')}#1", name=name).save_marked(tmp_path / "b.pdf")
    mark = PdfReader(io.BytesIO((tmp_path / "b.pdf").read_bytes())).pages[0].annotations[1]
    assert (mark["/Subj"], mark["/Contents"]) == (name, f"{name}, score 0.90")
    assert "/JS" not in mark.get_object()


def test_python_does_not_overwrite_an_input_either(tmp_path):
    source = write_pdf(tmp_path / "a.pdf")
    counts, before = counts_of(f"{source}#1"), source.read_bytes()
    saves = counts.save_marked, counts.save_csv, counts.save_plot
    for save, target in (*((save, source) for save in saves), (counts.save_marked, tmp_path)):
        with pytest.raises(ZeroCError, match="one of the inputs"):
            save(target)
    assert source.read_bytes() == before
