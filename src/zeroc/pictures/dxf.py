"""A DXF drawing, plotted by ezdxf into a PDF of one page that keeps its layers."""

import io
import logging
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, final

import numpy as np
from ezdxf import DXFError, recover
from ezdxf.addons.drawing import Frontend, RenderContext, config
from ezdxf.addons.drawing.backend import Backend
from ezdxf.path import Command
from pypdf import PdfWriter, generic

from zeroc.errors import ZeroCError
from zeroc.pictures import fineness, pdf
from zeroc.pictures.pdf_values import pdf_value

_POINTS = 72 / 25.4
"""In a millimetre."""
_SHEETS = 100, 1600
"""A drawing whose longer side has between so many millimetres is a sheet, and is plotted 1:1."""
_TRIAL = 254
"""Any other is measured at this size, and plotted so that its details are of a usual size."""
_MARGIN, _LEAST_PEN = 5, 0.18
"""In millimetres."""

logging.getLogger("ezdxf").setLevel(logging.CRITICAL)


@lru_cache(2)
def plot(content: bytes, source: str) -> bytes:
    """Its model space or, if that is empty, its active layout."""
    try:
        if b"EOF" not in content[-64:].upper():
            raise ZeroCError(f"{source}: not a DXF, or its end is missing")
        if content.startswith(b"AutoCAD Binary"):
            raise ZeroCError(f"{source}: a binary DXF cannot be read; save it as ASCII")
        document = recover.read(io.BytesIO(content))[0]
        hidden = {one.dxf.name for one in document.layers if one.is_off() or one.is_frozen()}
        for layer in document.layers:
            layer.on()
            layer.thaw()
        settings = config.Configuration(
            background_policy=config.BackgroundPolicy.WHITE,
            image_policy=config.ImagePolicy.RECT,  # It would open the files that they name.
        )
        layout = document.modelspace() if len(document.modelspace()) else document.active_layout()
        Frontend(RenderContext(document), plotter := _Plotter(), settings).draw_layout(layout)
    except ZeroCError:
        raise
    except (DXFError, ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise ZeroCError(f"{source}: damaged DXF: {error}") from error
    seen = [one.points for one in plotter.paths if one.layer not in hidden]
    if (
        not seen
        or not np.isfinite(points := np.concatenate(seen)).all()
        or not np.ptp(points, 0).any()
    ):
        raise ZeroCError(f"{source}: it draws nothing")
    corner, sides = points.min(axis=0), np.ptp(points, axis=0)
    scale = 25.4 if document.header.get("$INSUNITS") == 1 else 1.0
    if not _SHEETS[0] <= scale * sides.max() <= _SHEETS[1]:
        trial = _as_pdf(plotter.paths, hidden, corner, sides, _TRIAL / sides.max(), 0)
        picture = pdf.read_page(io.BytesIO(trial), 0, source)
        larger = fineness.enlargement(picture.gray) * picture.frame.zoom
        scale = np.clip(_TRIAL * larger, _SHEETS[0], 1000) / sides.max()
    return _as_pdf(plotter.paths, hidden, corner, sides, scale, 1)


class _Path(NamedTuple):
    points: np.ndarray
    operators: str
    """With `{}` for each coordinate."""
    layer: str
    color: str
    pen: float


@final
class _Plotter(Backend):
    def __init__(self) -> None:
        super().__init__()
        self.paths: list[_Path] = []

    def draw_point(self, pos: Any, properties: Any) -> None:
        self.draw_line(pos, pos, properties)

    def draw_line(self, start: Any, end: Any, properties: Any) -> None:
        self._add(np.array([tuple(start), tuple(end)]), "{} {} m {} {} l S", properties)

    def draw_path(self, path: Any, properties: Any) -> None:
        self._paint([path], "S", properties)

    def draw_filled_paths(self, paths: Iterable[Any], properties: Any) -> None:
        self._paint(paths, "f*", properties)

    def draw_filled_polygon(self, points: Any, properties: Any) -> None:
        corners = points.np_vertices()
        self._add(corners, "{} {} m " + "{} {} l " * (len(corners) - 1) + "f*", properties)

    def _paint(self, paths: Iterable[Any], paint: str, properties: Any) -> None:
        points, operators = [], []
        for path in (path for path in paths if len(path)):
            points.append(path.start)
            operators.append("{} {} m")
            for step in path.commands():
                if step.type == Command.CURVE3_TO:
                    points += [step.ctrl.lerp(end, 1 / 3) for end in (points[-1], step.end)]
                elif step.type == Command.CURVE4_TO:
                    points += [step.ctrl1, step.ctrl2]
                points.append(step.end)
                plain = {Command.MOVE_TO: "{} {} m", Command.LINE_TO: "{} {} l"}
                operators.append(plain.get(step.type, "{} {} {} {} {} {} c"))
        self._add(np.array([(p.x, p.y) for p in points]), " ".join([*operators, paint]), properties)

    def _add(self, points: np.ndarray, operators: str, style: Any) -> None:
        if len(points):
            self.paths.append(
                _Path(points[:, :2], operators, style.layer, style.color, style.lineweight)
            )

    def draw_image(self, image_data: Any, properties: Any) -> None:
        """Only a picture's frame is asked for."""

    def set_background(self, color: Any) -> None:
        """The paper is white."""

    def clear(self) -> None:
        self.paths.clear()


def _as_pdf(
    paths: list[_Path],
    hidden: set[str],
    corner: np.ndarray,
    sides: np.ndarray,
    scale: float,
    pens: float,
) -> bytes:
    """`scale` is the millimetres in a unit of the drawing, and `pens` scales the line weights."""
    writer, layers, lines = PdfWriter(), dict[str, Any](), ["1 J 1 j"]
    page = writer.add_blank_page(*((sides * scale + 2 * _MARGIN) * _POINTS))
    for points, operators, layer, color, pen in paths:
        if layer not in layers:
            group = {"/Type": "/OCG", "/Name": generic.TextStringObject(layer)}
            layers[layer] = f"/L{len(layers)}", writer._add_object(pdf_value(group))
        rgb = " ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(color[1:7]))
        style = f"{rgb} RG {rgb} rg {max(pen, _LEAST_PEN) * pens * _POINTS:.2f} w"
        placed = (((points - corner) * scale + _MARGIN) * _POINTS).clip(-1e6, 1e6).round(3)
        lines.append(f"/OC {layers[layer][0]} BDC {style} {operators.format(*placed.ravel())} EMC")
    (drawn := generic.DecodedStreamObject()).set_data("\n".join(lines).encode())
    page.replace_contents(drawn.flate_encode())
    page.update(pdf_value({"/Resources": {"/Properties": dict(layers.values())}}))
    groups = [group for _, group in layers.values()]
    usual = {"/Order": groups, "/OFF": [layers[name][1] for name in sorted(hidden & layers.keys())]}
    writer.root_object.update(pdf_value({"/OCProperties": {"/OCGs": groups, "/D": usual}}))
    writer.write(content := io.BytesIO())
    return content.getvalue()
