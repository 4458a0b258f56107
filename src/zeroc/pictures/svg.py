"""An SVG as luminance. It is rendered from its own text alone."""

import io
import re
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image

from zeroc.errors import ZeroCError
from zeroc.pictures.luminance import DPI, check_page, on_paper
from zeroc.pictures.picture import tell
from zeroc.pictures.shown import Shown

_SVG = "http://www.w3.org/2000/svg"
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6}
_NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_UNSIZED = 500, 5000
"""The least and the most pixels along the longer side of a drawing that has only a viewBox."""


def render(content: bytes, source: str) -> Shown:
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

    def band(top: int, bottom: int) -> Image.Image:
        paper = f"background-color:{behind[1]}" if behind else ""
        size = f'width="{width}" height="{bottom - top}" viewBox="0 {top} {width} {bottom - top}"'
        return _paint(f'<svg xmlns="{_SVG}" {size} style="{paper}">{drawing}</svg>', source)

    return on_paper(height, width, band)


def _cut_links(root: Element, source: str) -> None:
    """resvg opens no address, but it would open the local file that an image names."""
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
    check_page(height, width, source)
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


def _paint(text: str, source: str) -> Image.Image:
    # Text in a font that is not installed would vanish. Matplotlib brings fonts to stand in.
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    sans = "DejaVu Sans"
    try:
        png = resvg_py.svg_to_bytes(
            svg_string=text,
            dpi=96,
            font_dirs=[str(Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf")],
            font_family=sans,
            serif_family=sans,
            sans_serif_family=sans,
            cursive_family=sans,
            fantasy_family=sans,
            monospace_family="DejaVu Sans Mono",
        )
    except ValueError as error:
        raise ZeroCError(f"{source}: damaged SVG: {error}") from error
    return Image.open(io.BytesIO(png))
