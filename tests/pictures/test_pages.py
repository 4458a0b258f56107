import base64
import io
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdf
import pytest
from drawing import F
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image
from pypdf.annotations import Rectangle as Annotation
from pypdf.generic import NameObject, RectangleObject, TextStringObject

from zeroc import limits
from zeroc.errors import LimitError, NotPixelArtError, ZeroCError
from zeroc.pictures import luminance, pdf
from zeroc.pictures.names import page_names
from zeroc.pictures.read import Reader, is_drawing

DRAWING = Reader("drawing")
PAGE = np.full((300, 600), 255, np.uint8)
PAGE[30:90, 60:240] = 0
"""Two inches by one, with a black block."""


def ink(picture):
    rows, columns = np.nonzero(picture.gray < 128)
    return rows.min(), columns.min(), rows.max() + 1, columns.max() + 1


def plotted(form):
    figure, content = Figure((2, 1)), io.BytesIO()
    figure.add_artist(Rectangle((0.1, 0.7), 0.3, 0.2, color="black", linewidth=0))
    figure.savefig(content, format=form)
    return content.getvalue()


def document(path, pages=1):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.append(io.BytesIO(plotted("pdf")))
    writer.write(path)
    return writer


def svg(body, size='width="600" height="300"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {size}>{body}</svg>".encode()


@pytest.fixture(params=["whole", "in bands"])
def bands(request, monkeypatch):
    if request.param == "in bands":
        monkeypatch.setattr(luminance, "BAND_PIXELS", 600 * 77)
        monkeypatch.setattr(limits, "PIXELS", 1000)


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_vectors_are_rendered_at_300_dpi(form, bands):
    (picture,) = DRAWING.decode(plotted(form), f"a.{form}")
    assert (picture.kind, picture.shape) == ("drawing", PAGE.shape)
    assert np.abs(np.subtract(ink(picture), (30, 60, 90, 240))).max() <= 1


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.pdf", "1", {"resolution": 300}),
        ("a.pdf", "RGB", {"resolution": 300}),
        *(("a.png", mode, {}) for mode in ("1", "L", "P", "LA", "RGB", "RGBA")),
        *(("a.jpg", mode, {}) for mode in ("L", "RGB", "CMYK")),
        ("a.tif", "1", {"compression": "group4"}),
        ("a.tif", "1", {"compression": "group3", "tiffinfo": {262: 0}}),
        *(("a.tif", mode, {"compression": "tiff_lzw"}) for mode in ("RGB", "CMYK", "F", "I")),
        ("a.bmp", "RGB", {}),
        ("a.webp", "RGB", {}),
    ],
)
def test_a_scan_is_the_same_page_in_every_format(tmp_path, name, mode, options, bands):
    Image.fromarray(PAGE).convert(mode).save(tmp_path / name, **options)
    assert np.array_equal(DRAWING.read_one(tmp_path / name).gray < 128, PAGE < 128)


@pytest.mark.parametrize("white", [np.uint16(65535), np.uint16(4095), np.uint16(1), np.float32(1)])
def test_deep_pixels_fill_the_range(tmp_path, white):
    values = (PAGE > 0) * white
    Image.fromarray(values).save(tmp_path / "a.tif")
    for image in (tmp_path / "a.tif", values, np.stack([values] * 3)):
        assert np.array_equal(DRAWING.read_one(image).gray, PAGE)


def test_transparency_is_paper_that_shows_the_ink(tmp_path, bands):
    Image.fromarray(np.dstack([0 * PAGE] * 3 + [~PAGE])).save(tmp_path / "a.png")
    assert np.array_equal(DRAWING.read_one(tmp_path / "a.png").gray, PAGE)
    white = DRAWING.read_one(np.dstack([PAGE | 255] * 3 + [~PAGE]))
    assert np.array_equal(white.colors((0, 0, 300, 600))[..., 0], ~PAGE)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_a_page_is_turned_upright(tmp_path, name, bands):
    exif = Image.Exif()
    exif[0x0112] = 6
    options = {"compression": "tiff_lzw"} if name == "a.tif" else {}
    Image.fromarray(np.rot90(PAGE)).convert("RGB").save(tmp_path / name, exif=exif, **options)
    assert ink(DRAWING.read_one(tmp_path / name)) == (30, 60, 90, 240)


def test_a_fax_gets_square_pixels(tmp_path):
    Image.fromarray(PAGE[::2] > 0).save(tmp_path / "a.tif", compression="group3", dpi=(204, 102))
    assert np.array_equal(DRAWING.read_one(tmp_path / "a.tif").gray < 128, PAGE < 128)


def test_a_pdf_is_turned_and_cropped_as_a_viewer_shows_it(tmp_path, bands):
    writer = document(path := tmp_path / "a.pdf", 2)
    writer.pages[0].rotate(90)
    writer.pages[1].cropbox = RectangleObject((7.2, 0, 144, 72))
    writer.write(path)
    boxes = [ink(page) for page in DRAWING.each(path)]
    assert np.abs(np.subtract(boxes, [(60, 210, 240, 270), (30, 30, 90, 210)])).max() <= 1


@pytest.mark.parametrize(("name", "drawn"), [("stamp", True), (f"{pdf.MARK}1", False)])
def test_annotations_are_drawn_but_for_our_own_marks(tmp_path, name, drawn):
    writer, mark = document(path := tmp_path / "a.pdf"), Annotation((100, 10, 130, 30))
    mark[NameObject("/NM")] = TextStringObject(name)
    writer.add_annotation(0, mark)
    writer.write(path)
    assert (DRAWING.read_one(path).gray[150:] < 128).any() == drawn


@pytest.mark.parametrize("name", ["a#1.PDF", "a.tiff"])
def test_pages_are_named_picked_and_read_from_many_threads(tmp_path, name):
    first, *others = (Image.fromarray(np.roll(PAGE, 10 * n, 0) > 0) for n in range(3))
    first.save(path := tmp_path / name, save_all=True, append_images=others, dpi=(300, 300))
    names = page_names(path)
    assert names == [f"{path}#{n}" for n in (1, 2, 3)] == [p.source for p in DRAWING.each(path)]
    with ThreadPoolExecutor(4) as threads:
        assert [ink(p)[0] for p in threads.map(DRAWING.read_one, names * 4)] == [30, 40, 50] * 4
    assert page_names(names[1]) == [names[1]]
    assert ink(DRAWING.decode(path.read_bytes(), f"{name}#3")[0])[0] == 50
    with pytest.raises(ZeroCError, match="holds 3 pages; name one"):
        DRAWING.read_one(path)
    for wrong in ("0", "4", "-1", "x", ""):
        with pytest.raises(ZeroCError, match=f"no page '{wrong}'; its pages are 1 to 3"):
            page_names(f"{path}#{wrong}")


def test_a_page_past_the_limit_is_refused_only_when_it_is_reached(tmp_path):
    writer = document(path := tmp_path / "a.pdf")
    writer.add_blank_page(300_000, 14400)
    writer.write(path)
    pages = DRAWING.each(path)
    assert len(page_names(path)) == 2 and next(pages).shape == PAGE.shape
    with pytest.raises(LimitError, match=r"a.pdf#2: 60,000×1,250,000 pixels; the limit"):
        next(pages)


def test_locked_and_damaged_documents_are_refused(tmp_path):
    writer = document(path := tmp_path / "a.pdf", 3)
    whole = path.read_bytes()
    for cut in (0, 5, len(whole) // 2, len(whole) - 200):
        with pytest.raises(ZeroCError, match=r"^a.pdf: (damaged|the file is empty)"):
            DRAWING.decode(whole[:cut], "a.pdf")
    writer.encrypt("secret")
    writer.write(path)
    with pytest.raises(ZeroCError, match="the PDF is locked"):
        page_names(path)


def test_a_tiff_that_is_cut_short_is_refused(tmp_path):
    page, path = Image.fromarray(PAGE), tmp_path / "a.tif"
    page.save(path, save_all=True, append_images=[page, page], compression="tiff_lzw")
    whole = path.read_bytes()
    for cut in range(1, len(whole) - 40, 37):
        with pytest.raises(ZeroCError, match=r"^a.tif"):
            DRAWING.decode(whole[:cut], "a.tif")


@pytest.mark.skipif(sys.platform == "win32", reason="libtiff cannot be silenced there")
def test_damage_within_a_tiff_gets_one_line(tmp_path, capfd, caplog):
    noise, path = np.random.default_rng(0).random((60, 200)) < 0.2, tmp_path / "a.tif"

    def damaged(compression):
        Image.fromarray(noise).save(path, compression=compression)
        return path.read_bytes()[:300] + b"\x00\x20" * 20 + path.read_bytes()[340:]

    with pytest.raises(ZeroCError, match="damaged picture"):
        DRAWING.decode(damaged("tiff_lzw"), "a.tif")
    DRAWING.decode(damaged("group4"), "a.tif")
    assert len(caplog.records) == 1 and "rows are damaged" in caplog.text
    assert not capfd.readouterr().err


def test_a_tiffs_thumbnail_is_no_page(tmp_path):
    page, path = Image.fromarray(PAGE), tmp_path / "a.tif"
    page.save(path, save_all=True, append_images=[page.reduce(8)], tiffinfo={254: 0})
    tag = struct.pack("<HHI", 254, 4, 1)
    path.write_bytes((tag + b"\1").join(path.read_bytes().rsplit(tag + b"\0", 1)))
    assert page_names(path) == [str(path)]


@pytest.mark.parametrize(
    ("size", "scale"),
    [
        ('width="600" height="300"', 1),
        ('width="1200px" viewBox="0 0 600 300"', 2),
        ('width="100%" height="100%" viewBox="0,0,600,300"', 1),
        ('width="50.8mm" height="1in" viewBox="0 0 600 300"', 1),
        ('width="6.25in" height="3.125in"', 3.125),
    ],
)
def test_the_pixels_of_an_svg(size, scale):
    (picture,) = DRAWING.decode(svg('<rect x="64" y="32" width="32" height="8"/>', size), "a.svg")
    assert picture.shape == (round(300 * scale), 600 * scale)
    assert ink(picture) == tuple(scale * side for side in (32, 64, 40, 96))


def test_an_svgs_text_is_drawn_whatever_its_font():
    text = '<text x="9" y="99" font-size="80" font-family="No Such Font">R1</text>'
    assert ink(DRAWING.decode(svg(text), "a.svg")[0])[2] == 99


def test_an_svg_shows_embedded_pictures_and_loads_no_others(tmp_path, monkeypatch, caplog):
    def image(target, key="href"):
        return f'<image {key}="{target}" width="600" height="300"/>'

    def embedded(form, content):
        return image(f"data:image/{form};base64,{base64.b64encode(content).decode()}")

    monkeypatch.chdir(tmp_path)
    Image.fromarray(PAGE).save(path := tmp_path / "a.png")
    shown = DRAWING.decode(svg(embedded("png", path.read_bytes())), "a.svg")[0]
    assert ink(shown) == (30, 60, 90, 240)
    effect = f'<filter id="f"><feImage href="{path}"/></filter>'
    for body in (
        image(path),
        image("a.png", "xlink:href"),
        effect + '<rect width="600" height="300" fill="white" filter="url(#f)"/>',
        embedded("svg+xml", svg(image(path))),
    ):
        assert DRAWING.decode(svg(body), "a.svg")[0].gray.min() == 255
    assert "a.svg: left out what it links to" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (svg("<g>"), "damaged SVG"),
        (b"<html/>", "not an SVG"),
        (svg("", ""), "has no size"),
        (svg("", 'width="1e9" height="1e9"'), "the limit for a page"),
        (svg("<g>" * 5000 + "</g>" * 5000), "nested too deeply"),
        (b'<!DOCTYPE svg [<!ENTITY x SYSTEM "a.txt">]>' + svg("&x;"), "damaged SVG"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_svg_gets_one_line(content, cause):
    with pytest.raises(ZeroCError, match=f"^a.svg: .*{cause}"):
        DRAWING.decode(content, "a.svg")


def test_what_is_no_grid_is_a_drawing():
    noise = np.random.default_rng(0).integers(256, size=(40, 40, 3), dtype=np.uint8)
    assert all(map(is_drawing, ["a.pdf#2", "a.SVG", noise]))
    assert not any(map(is_drawing, ["a.json", "missing.png", F]))
    with pytest.raises(NotPixelArtError, match="--model drawing"):
        Reader().decode(plotted("pdf"), "a.pdf")


def test_reading_a_grid_loads_no_heavy_library(tmp_path):
    Image.fromarray(PAGE).save(tmp_path / "a.png")
    program = (
        "import sys; from zeroc.pictures.read import is_drawing;"
        "is_drawing('a.png'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    heavy = {"cv2", "numba", "pypdfium2", "pyvips", "resvg_py", "torch"}
    assert not heavy & set(loaded.split())
