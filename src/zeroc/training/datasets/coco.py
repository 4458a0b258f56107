"""COCO JSON with a list of relations. See docs/training.md."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
from pycocotools import mask as rle
from pydantic import AliasChoices, BaseModel, Field, FiniteFloat, NonNegativeInt

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError
from zeroc.pictures.names import split_name
from zeroc.training.datasets.labelled import Labelled

Id = int | str
Coordinate = Annotated[FiniteFloat, Field(ge=-100_000, le=100_000)]


class _Image(BaseModel):
    id: Id
    file_name: str
    height: int = Field(gt=0)
    width: int = Field(gt=0)


class _Category(BaseModel):
    id: Id = 0
    name: str
    symmetric: bool = False


class _Runs(BaseModel):
    size: tuple[int, int]
    counts: str | list[NonNegativeInt]


class _Annotation(BaseModel):
    id: Id
    image_id: Id
    category_id: Id
    segmentation: _Runs | list[list[Coordinate]]


class Pair(BaseModel):
    subject: Id = Field(validation_alias=AliasChoices("subject", "subject_id"))
    relation: str = Field(validation_alias=AliasChoices("relation", "predicate", "name"))
    object: Id = Field(validation_alias=AliasChoices("object", "object_id"))


class CocoFile(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]
    relations: list[Pair] = []
    relation_categories: list[_Category] = []

    def symmetric(self) -> list[str]:
        return [category.name for category in self.relation_categories if category.symmetric]

    def pictures(self, path: Path) -> list[Path]:
        return [image_path(path, image.file_name) for image in self.images]

    def scenes(self, path: Path) -> Iterator[Labelled]:
        """Masks are decoded one picture at a time."""
        names = {category.id: category.name for category in self.categories}
        within: dict[Id, list[_Annotation]] = {image.id: [] for image in self.images}
        places: dict[Id, tuple[Id, int]] = {}
        for one in self.annotations:
            if one.image_id not in within or one.category_id not in names:
                raise ZeroCError(f"{path}: annotation {one.id} has an unknown image or category")
            if one.id in places:
                raise ZeroCError(f"{path}: two annotations have the id {one.id}")
            places[one.id] = one.image_id, len(within[one.image_id])
            within[one.image_id].append(one)
        pairs: dict[Id, list[tuple[int, str, int]]] = {image.id: [] for image in self.images}
        for pair in self.relations:
            first, second = places.get(pair.subject), places.get(pair.object)
            if not first or not second or first[0] != second[0]:
                raise ZeroCError(
                    f"{path}: relation {pair.relation!r} of {pair.subject} and {pair.object}:"
                    " these are not the ids of two annotations of one image"
                )
            pairs[first[0]].append((first[1], pair.relation, second[1]))
        for image in self.images:
            if image.height * image.width > limits.PIXELS:
                raise LimitError(
                    f"{path}: image {image.id} passes the limit of {limits.PIXELS:,} pixels"
                )
            masks = [(names[one.category_id], _mask(one, image, path)) for one in within[image.id]]
            yield Labelled(image_path(path, image.file_name), masks, pairs[image.id])


def image_path(labels: Path, name: str) -> Path:
    """A picture lies where its name says, seen from the label file or its `images` folder.

    Earlier exports named it as seen from the working folder, which is tried last.
    """
    if re.search(r"[\0-\x1f\ud800-\udc7f]", name):
        raise ZeroCError(f"{labels}: {name[:60]!r} cannot name a picture")
    file, picked = split_name(name.replace("\\", "/"))
    folder = labels.parent
    places = [folder / file, folder / "images" / file, folder / Path(file).name, Path(file)]
    place = next(filter(os.path.isfile, places), places[0])
    return place if picked is None else Path(f"{place}#{picked}")


def _mask(annotation: _Annotation, image: _Image, path: Path) -> np.ndarray:
    given, size = annotation.segmentation, (image.height, image.width)
    try:
        if isinstance(given, list):
            if not given or any(len(polygon) < 6 or len(polygon) % 2 for polygon in given):
                raise ValueError("a polygon needs three or more points")
            return np.asarray(rle.decode(rle.merge(rle.frPyObjects(given, *size))))
        if given.size != size:
            raise ValueError(f"its size {given.size} is not the image's {size}")
        counts = _unpacked(given.counts) if isinstance(given.counts, str) else given.counts
        if sum(counts) != size[0] * size[1] or min(counts) < 0:
            raise ValueError("its run lengths do not add up to the image's pixels")
        return (np.arange(len(counts)) % 2 == 1).repeat(counts).reshape(size, order="F")
    except ValueError as error:
        raise ZeroCError(
            f"{path}: annotation {annotation.id}: bad segmentation: {error}"
        ) from error


def _unpacked(text: str) -> list[int]:
    """COCO's run lengths as text. pycocotools would trust them, and read memory beyond them.

    Each character has five bits of a signed number, and a sixth if more follow. From the
    fourth on, a number is the difference from the last run of its kind.
    """
    if not re.fullmatch("[0-o]*[0-O]", text) or re.search("[P-o]{7}", text):
        raise ValueError("its counts are not run lengths")
    counts: list[int] = []
    for word in re.findall("[P-o]*[0-O]", text):
        number = sum((ord(letter) - 48 & 31) << 5 * place for place, letter in enumerate(word))
        number -= (ord(word[-1]) - 48 & 16) << 5 * len(word) - 4
        counts.append(number + (counts[-2] if len(counts) > 2 else 0))
    return counts
