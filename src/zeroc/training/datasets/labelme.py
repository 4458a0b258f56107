"""LabelMe files. A shape's description states its relations. See docs/training.md."""

import io
import math
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from pydantic import Base64Bytes, BaseModel, Field

from zeroc.errors import ZeroCError
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader
from zeroc.training.datasets.coco import Coordinate, Pair, image_path
from zeroc.training.datasets.labelled import Labelled

_STATEMENT = re.compile(r"(?:^|[,;\n])\s*([^\s,;]+)\s+(#?)(\d{1,18})\s*(?=$|[,;\n])")
_STROKE = 10
"""The width in pixels of a line or point on an RGB picture, as LabelMe itself draws it."""


class _Shape(BaseModel):
    label: str
    points: list[tuple[Coordinate, Coordinate]] = Field(min_length=1)
    shape_type: str | None = None
    group_id: int | None = None
    description: str | None = None
    mask: Base64Bytes | None = None


class LabelMeFile(BaseModel):
    shapes: list[_Shape]
    imagePath: str
    imageData: Base64Bytes | None = None
    relations: list[Pair] = []

    def pictures(self, path: Path) -> list[Path]:
        return [image_path(path, self.imagePath)]

    def statements(self) -> Iterator[tuple[str, bool]]:
        """Each word before a number in a description, and whether that is another shape's group."""
        groups = {shape.group_id for shape in self.shapes}
        for shape in self.shapes:
            for name, sign, other in _STATEMENT.findall(shape.description or ""):
                yield name, bool(sign) or (int(other) in groups and int(other) != shape.group_id)

    def picture(self, path: Path, reader: Reader) -> Picture:
        file = image_path(path, self.imagePath)
        if self.imageData and not os.path.isfile(file):  # noqa: PTH113 (any name may come)
            return reader.decode(self.imageData, f"{path} (embedded picture)")[0]
        return reader.read_one(file)

    def scene(self, path: Path, reader: Reader, remarks: Collection[str] = ()) -> Labelled:
        """Shapes with one label and group are one mask. `remarks` are words that relate nothing."""
        picture = self.picture(path, reader)
        masks: dict[tuple[str, object], np.ndarray] = {}
        for number, shape in enumerate(self.shapes, 1):
            key = (shape.label, ("alone", number) if shape.group_id is None else shape.group_id)
            try:
                masks[key] = masks.get(key, False) | _draw(shape, picture)
            except (
                Image.DecompressionBombError,
                OSError,
                SyntaxError,
                OverflowError,
                TypeError,
                ValueError,
            ) as error:
                raise ZeroCError(f"{path}: shape {number} ({shape.label}): {error}") from error
        groups = {group: index for index, (_, group) in enumerate(masks)}
        stated: list[tuple[object, str, object]] = [
            (p.subject, p.relation, p.object) for p in self.relations
        ]
        for number, shape in enumerate(self.shapes, 1):
            own = ("alone", number) if shape.group_id is None else shape.group_id
            stated += [
                (own, name, int(other))
                for name, sign, other in _STATEMENT.findall(shape.description or "")
                if sign or name not in remarks
            ]
        for first, name, second in stated:
            if first not in groups or second not in groups:
                missing = second if first in groups else first
                raise ZeroCError(f"{path}: relation {name!r}: no shape has the group id {missing}")
        pairs = [(groups[first], name, groups[second]) for first, name, second in stated]
        return Labelled(picture, [(label, mask) for (label, _), mask in masks.items()], pairs)


def _draw(shape: _Shape, picture: Picture) -> np.ndarray:
    kind, points = shape.shape_type or "polygon", shape.points
    stroke = kind in ("line", "linestrip", "point", "points")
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
    elif kind in ("point", "points"):
        for point in points:
            pen.circle(point, width // 2, fill=1)
            pen.point(point, fill=1)
    elif stroke:
        pen.line(points, fill=1, width=width)
    elif kind in ("polygon", "oriented_rectangle", "rotation") and len(points) >= 3:
        pen.polygon(points, fill=1, outline=1)
    else:
        raise ValueError(f"a {kind} of {len(points)} points is no mask")
    return picture.spread(np.array(canvas)) if on_cells else np.array(canvas)
