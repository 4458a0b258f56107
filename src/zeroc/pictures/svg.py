"""An SVG, rendered by librsvg from its own text alone."""

import re
from functools import partial
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pyvips
from PIL import Image

from zeroc.errors import ZeroCError
from zeroc.pictures.drawing import Drawing
from zeroc.pictures.fineness import rendered_finely
from zeroc.pictures.luminance import DPI, on_paper
from zeroc.pictures.picture import Picture, tell
from zeroc.pictures.shown import Shown

_SVG = "http://www.w3.org/2000/svg"
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6}
_NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_UNSIZED = 500, 5000
"""The least and the most pixels along the longer side of a drawing that has only a viewBox."""


def read(content: bytes, source: str) -> Picture:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ZeroCError(f"{source}: damaged SVG: {error}") from error
    if root.tag not in ("svg", f"{{{_SVG}}}svg"):
        raise ZeroCError(f"{source}: XML, but not an SVG")
    _cut_links(root, source)
    height, width = _fit(root, source)
    behind = re.search(r"background(?:-color)?\s*:\s*([#\w(),. %]+)", root.get("style", ""))
    try:
        drawing = ElementTree.tostring(root, "unicode")
    except RecursionError as error:
        raise ZeroCError(f"{source}: the SVG is nested too deeply") from error

    paper = f'<rect width="100%" height="100%" fill="{behind[1]}"/>' if behind else ""
    render = partial(_rendered, paper + drawing, f"0 0 {width} {height}", source)
    shown = rendered_finely(render, height, width, source)
    plotted = not any(one.tag.endswith("image") for one in root.iter())
    return Picture.from_drawing(Drawing.of(shown, None, plotted), source, (height, width))


def _rendered(drawing: str, view: str, source: str, height: int, width: int) -> Shown:
    size = f'width="{width}" height="{height}" viewBox="{view}" preserveAspectRatio="none"'
    text = f'<svg xmlns="{_SVG}" {size}>{drawing}</svg>'.encode()
    try:
        # At 72 dpi libvips keeps the size, but would take an inch within the drawing for 72 units.
        image = pyvips.Image.svgload_buffer(text, dpi=96, scale=72 / 96, unlimited=True)

        def band(top: int, bottom: int) -> Image.Image:
            return Image.fromarray(
                image.embed(0, -top, width, bottom - top).numpy().reshape(-1, width, 4)
            )

        return on_paper(height, width, band)
    except pyvips.Error as error:
        raise ZeroCError(f"{source}: damaged SVG: it cannot be rendered") from error


def _cut_links(root: Element, source: str) -> None:
    """Nothing is loaded from elsewhere, and the user is told so."""
    cut = []
    for element in root.iter():
        if element.tag.rpartition("}")[2] in ("image", "feImage", "use"):
            for key, target in list(element.items()):
                if key.rpartition("}")[2] != "href" or re.match(r"\s*data:[^,#]*,", target):
                    continue
                if not (element.tag.endswith("use") and target.lstrip().startswith("#")):
                    cut.append(element.attrib.pop(key))
    if cut := [target for target in cut if not target.startswith("#")]:
        tell(source, f"left out what it links to, such as {cut[0][:60]!r}; embed that")


def _fit(root: Element, source: str) -> tuple[int, int]:
    """Make the root's size its height and width in pixels, and return them."""
    box = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))]
    (width, units_across), (height, units_down) = (
        _length(root.get(side, "")) for side in ("width", "height")
    )
    if len(box) != 4 or min(box[2:]) <= 0:
        if not width or not height:
            raise ZeroCError(f"{source}: the SVG has no size; give it a width and a height")
        root.set("viewBox", f"0 0 {units_across} {units_down}")
    elif not width or not height:
        longer = max(box[2:])
        fitted = min(max(longer, _UNSIZED[0]), _UNSIZED[1]) / longer
        scale = width / box[2] or height / box[3] or fitted
        width, height = box[2] * scale, box[3] * scale
    height, width = round(min(height, 1e15)), round(min(width, 1e15))
    root.attrib.update(x="0", y="0", width=str(width), height=str(height), overflow="visible")
    return height, width


def _length(text: str) -> tuple[float, float]:
    """A length in pixels and in the drawing's units, or zeros if it depends on a window."""
    match = re.fullmatch(rf"\s*({_NUMBER})\s*(px|in|cm|mm|pt|pc|)\s*", text)
    if not match:
        return 0, 0
    number = max(0.0, float(match[1]))
    if match[2] in _PER_INCH:
        return number / _PER_INCH[match[2]] * DPI, number / _PER_INCH[match[2]] * 96
    return number, number
