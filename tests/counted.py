"""A plot as a PDF or a scan, and the count of the symbol at one place in it."""

import pypdfium2
from PIL import ImageFilter

from zeroc import load
from zeroc.ink.pattern import pattern_of


def scanned(plot, folder):
    page = pypdfium2.PdfDocument(plot.save(folder / "a.pdf"))[0]
    page.render(300 / 72, grayscale=True).to_pil().filter(ImageFilter.GaussianBlur(0.8)).save(
        folder / "a.png"
    )
    return folder / "a.png"


def plotted(plot, folder):
    return plot.save(folder / "a.pdf")


def learned(path, box):
    model = load("drawing")
    model.learn("symbol", path, box=box)
    return pattern_of(model._library.concepts["symbol"].figure)


def counted(path, at, down=62, across=62):
    sides = at.imag - down, at.real - across, at.imag + down, at.real + across
    model = load("drawing")
    model.learn("symbol", path, box=tuple(map(round, sides)))
    return model.count(["symbol"], path).totals["symbol"]
