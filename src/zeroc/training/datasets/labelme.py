"""LabelMe files. A shape's description states its relations. See docs/training.md."""

import io
import math
import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from pydantic import Base64Bytes, BaseModel, Field, FiniteFloat

from zeroc.errors import ZeroCError
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader
from zeroc.training.datasets.coco import Pair, image_path
from zeroc.training.datasets.labelled import Labelled

_STATEMENT = re.compile(r"(?:^|[,;\n])\s*([^\s,;]+)\s+#?(\d+)\s*(?=$|[,;\n])")
_STROKE = 10
"""The width in pixels of a line or point on an RGB picture, as LabelMe itself draws it."""


class _Shape(BaseModel):
    label: str
    points: list[tuple[FiniteFloat, FiniteFloat]] = Field(min_length=1)
    shape_type: str | None = None
    group_id: int | None = None
    description: str | None = None
    mask: Base64Bytes | None = None


class LabelMeFile(BaseModel):
    shapes: list[_Shape]
    imagePath: str
    imageData: Base64Bytes | None = None
    relations: list[Pair] = []

    def picture(self, path: Path, reader: Reader) -> Picture:
        file = image_path(path, self.imagePath)
        if self.imageData and not file.exists():
            return reader.decode(self.imageData, f"{path} (embedded picture)")[0]
        return reader.read_one(file)

    def scene(self, path: Path, reader: Reader) -> Labelled:
        """Shapes with one label and group are one mask."""
        picture = self.picture(path, reader)
        masks: dict[tuple[str, object], np.ndarray] = {}
        for number, shape in enumerate(self.shapes, 1):
            key = (shape.label, ("alone", number) if shape.group_id is None else shape.group_id)
            try:
                masks[key] = masks.get(key, False) | _draw(shape, picture)
            except (OSError, OverflowError, TypeError, ValueError) as error:
                raise ZeroCError(f"{path}: shape {number} ({shape.label}): {error}") from error
        groups = {group: index for index, (_, group) in enumerate(masks)}
        stated: list[tuple[object, str, object]] = [
            (p.subject, p.relation, p.object) for p in self.relations
        ]
        for number, shape in enumerate(self.shapes, 1):
            own = ("alone", number) if shape.group_id is None else shape.group_id
            stated += [
                (own, name, int(other))
                for name, other in _STATEMENT.findall(shape.description or "")
            ]
        for first, name, second in stated:
            if first not in groups or second not in groups:
                missing = second if first in groups else first
                raise ZeroCError(f"{path}: relation {name!r}: no shape has the group id {missing}")
        pairs = [(groups[first], name, groups[second]) for first, name, second in stated]
        return Labelled(picture, [(label, mask) for (label, _), mask in masks.items()], pairs)


def _draw(shape: _Shape, picture: Picture) -> np.ndarray:
    kind, points = shape.shape_type or "polygon", shape.points
    stroke = kind in ("line", "linestrip", "point")
    on_cells = stroke and picture.kind == "grid"
    if on_cells:  # A stroke runs through cells, however large they were drawn.
        edges = picture.column_edges, picture.row_edges
        points = [
            (int(edges[0].searchsorted(x, "right")) - 1, int(edges[1].searchsorted(y, "right")) - 1)
            for x, y in points
        ]
    canvas = Image.new("1", (picture.shape if on_cells else picture.given_shape)[::-1])
    pen, width = ImageDraw.Draw(canvas), 1 if on_cells else _STROKE
    corners = [tuple(np.min(points, axis=0)), tuple(np.max(points, axis=0))]
    if kind == "mask" and shape.mask:
        patch = Image.open(io.BytesIO(shape.mask), formats=["PNG"]).convert("L")
        canvas.paste(
            patch.point(lambda value: 255 * (value > 0), "1"),
            (int(corners[0][0]), int(corners[0][1])),
        )
    elif kind == "rectangle":
        pen.rectangle(corners, fill=1)
    elif kind == "circle" and len(points) == 2:
        pen.circle(points[0], math.dist(*points), fill=1)
    elif kind == "point":
        pen.circle(points[0], width // 2, fill=1)
        pen.point(points[0], fill=1)
    elif stroke:
        pen.line(points, fill=1, width=width)
    elif kind == "polygon" and len(points) >= 3:
        pen.polygon(points, fill=1, outline=1)
    else:
        raise ValueError(f"a {kind} of {len(points)} points is no mask")
    return picture.spread(np.array(canvas)) if on_cells else np.array(canvas)
