"""Whatever a viewer shows as a mark is ink, however the file holds it."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from plotted import Plot
from pypdf import PdfWriter, generic

from zeroc.pictures.pdf_values import pdf_value
from zeroc.pictures.read import Reader


def ink(image):
    return Reader("drawing").read_one(image).gray < 200


def ruled(paper, pen):
    """Level lines, and which pixels they are."""
    image = Image.new("L", (600, 400), paper)
    for step in range(40, 380, 60):
        ImageDraw.Draw(image).line([(30, step), (570, step)], pen, 5)
    return image, np.asarray(image) == pen


def test_a_dark_screenshot_on_a_white_page_has_light_ink():
    (window, lines), page = ruled(25, 230), Image.new("L", (1200, 1000), 255)
    page.paste(window, (300, 300))
    found = ink(page)[320:680, 320:880]
    assert (found == lines[20:380, 20:580]).all()


def test_the_dots_of_a_dithered_line_are_joined():
    image, lines = ruled(255, 165)
    dithered = image.convert("1")
    assert np.asarray(dithered)[lines].mean() > 0.4
    found = ink(dithered)
    assert found[40:380:60, 40:560].mean() > 0.95 and not found[70:380:60].any()


def annotated(tmp_path, fields):
    """A blank page of 240 points, with an annotation over the square from 60 to 180."""
    writer = PdfWriter(Plot(1000, 1000).save(tmp_path / "blank.pdf"))
    annotation = pdf_value({"/Type": "/Annot", "/Rect": [60, 60, 180, 180], "/F": 4} | fields)
    reference = writer._add_object(annotation)
    writer.pages[0][generic.NameObject("/Annots")] = generic.ArrayObject([reference])
    return writer, annotation, reference


@pytest.mark.parametrize(("kind", "closed"), [("/Polygon", True), ("/PolyLine", False)])
def test_a_markup_without_an_appearance_is_drawn(tmp_path, kind, closed):
    corners = {"/Subtype": kind, "/Vertices": [60, 60, 180, 60, 180, 180], "/C": [0, 0, 0]}
    annotated(tmp_path, corners)[0].write(tmp_path / "a.pdf")
    found = ink(tmp_path / "a.pdf")
    assert found[750, 500] and found[500, 750] and found[500, 500] == closed


def test_a_form_field_is_drawn(tmp_path):
    writer, field, reference = annotated(tmp_path, {"/Subtype": "/Widget", "/FT": "/Tx"})
    look = generic.DecodedStreamObject()
    look.set_data(b"4 w 0 60 m 120 60 l S")
    look.update(pdf_value({"/Subtype": "/Form", "/BBox": [0, 0, 120, 120]}))
    field[generic.NameObject("/T")] = generic.TextStringObject("tag")
    field[generic.NameObject("/AP")] = pdf_value({"/N": writer._add_object(look)})
    writer.root_object[generic.NameObject("/AcroForm")] = pdf_value({"/Fields": [reference]})
    writer.write(tmp_path / "a.pdf")
    found = ink(tmp_path / "a.pdf")
    assert found[500, 260:740].all() and not found[300].any()
