"""A crisp example, sought in scans that are coarser. What is drawn where is the oracle."""

import numpy as np
import pypdfium2
import pytest
from counted import learned
from PIL import ImageFilter
from plotted import BOWTIE, Plot, row
from pypdf import PdfWriter

from zeroc import load

PLACES = row(4, 250) + row(4, 550)
EARTH = [[-15 - 7j, 15 - 7j, 8j, -15 - 7j], [-7j, -60j]]
BOX = 236, 178, 265, 222


def coarse(path, dpi, turn=0):
    page = pypdfium2.PdfDocument(path)[0].render(300 / 72, grayscale=True).to_pil()
    page = page.rotate(turn, 3, expand=True, fillcolor=255)
    page = page.resize([round(side * dpi / 300) for side in page.size], 4)
    return page.filter(ImageFilter.GaussianBlur(0.8))


@pytest.mark.parametrize("border", [False, True])
@pytest.mark.parametrize(("dpi", "turn"), [(150, 0), (160, 35)])
def test_a_small_symbol_from_a_pdf_is_counted_in_a_coarse_scan(tmp_path, border, dpi, turn):
    plot = Plot().draw(EARTH, *PLACES, pen=0.43)
    path = (plot.border() if border else plot).save(tmp_path / "a.pdf")
    coarse(path, dpi, turn).save(tmp_path / "a.png")
    model = load("drawing")
    model.learn("earth", path, box=BOX)
    assert model.count(["earth"], tmp_path / "a.png").totals["earth"] == len(PLACES)


def test_a_document_of_plotted_and_scanned_pages_is_counted_whole(tmp_path):
    path = Plot().border().draw(EARTH, *PLACES, pen=0.43).save(tmp_path / "a.pdf")
    coarse(path, 150).save(tmp_path / "scan.pdf", resolution=150, quality=95)
    both = PdfWriter()
    for one in (tmp_path / "scan.pdf", path):
        both.append(one)
    both.write(tmp_path / "both.pdf")
    model = load("drawing")
    model.learn("earth", path, box=BOX)
    pages = model.count(["earth"], tmp_path / "both.pdf").pages
    assert [len(page.matches) for page in pages] == [len(PLACES)] * 2


def test_variances_add_up_in_a_softened_stroke(tmp_path):
    path = Plot().draw(BOWTIE, *PLACES, pen=0.24).save(tmp_path / "a.pdf")
    crisp = learned(path, (216, 144, 284, 256))
    soft = crisp.scanned(0.4)

    def variance(pattern):
        """Across its left side."""
        middle = np.mean(np.argwhere(pattern.inside), axis=0).round().astype(int)
        profile = pattern.darkness[middle[0], : middle[1] - 30].astype(float)
        return np.cov(np.arange(len(profile)), aweights=profile, ddof=0)

    assert soft.blur == pytest.approx(np.sqrt((0.75 / 0.4) ** 2 - 0.3**2), abs=0.13)
    assert variance(soft) == pytest.approx(variance(crisp) + soft.blur**2, rel=0.1)
    assert crisp.scanned(2) is crisp
