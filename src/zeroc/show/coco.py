"""Matches in the COCO format, as `zeroc train` reads it back."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pycocotools import mask as rle

from zeroc.match.answers import Matches
from zeroc.match.match import Match
from zeroc.pictures.names import split_name
from zeroc.pictures.region import Region


class Mask(NamedTuple):
    concept: str
    region: Region | None
    """In the pixels of the image as given."""
    score: float
    energy: float


class Annotated(NamedTuple):
    source: str
    shape: tuple[int, int]
    concepts: Sequence[str]
    masks: Iterable[Mask]


def to_coco(results: Iterable[Matches], folder: Path | None = None) -> dict[str, Any]:
    """Pictures are named as seen from the `folder` in which the file will lie."""

    def annotated(matches: Matches) -> Annotated:
        picture = matches.picture
        source = _seen_from(folder, picture.source) if folder else picture.source
        masks = (
            Mask(matches.concept, m.region and picture.as_given(m.region), _score(m), m.energy)
            for m in matches
        )
        return Annotated(source, picture.given_shape, [matches.concept], masks)

    return as_coco(map(annotated, results))


def as_coco(pictures: Iterable[Annotated]) -> dict[str, Any]:
    """One image per picture and one annotation per mask, as run lengths."""
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    categories: dict[str, int] = {}
    for source, (height, width), concepts, masks in pictures:
        images.append(
            {"id": len(images) + 1, "file_name": source, "height": height, "width": width}
        )
        for concept in concepts:
            categories.setdefault(concept, len(categories) + 1)
        for mask in masks:
            runs = _runs(mask.region, height, width)
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": len(images),
                    "category_id": categories[mask.concept],
                    "segmentation": {"size": [height, width], "counts": runs["counts"].decode()},
                    "area": int(rle.area(runs)),
                    "bbox": [int(side) for side in rle.toBbox(runs)],
                    "iscrowd": 0,
                    "score": round(mask.score, 6),
                    "energy": mask.energy,
                }
            )
    return {
        "info": {"description": "Matches found by ZeroC"},
        "images": images,
        "annotations": annotations,
        "categories": [{"id": number, "name": name} for name, number in categories.items()],
    }


def _score(match: Match) -> float:
    """What ranks a match. Exact matches all score 1, so their energy tells them apart."""
    if match.picture.kind == "drawing":
        return match.score
    return float(1 / (1 + np.exp(np.clip(match.energy, -30, 30))))


def _seen_from(folder: Path, source: str) -> str:
    file, picked = split_name(source)
    path = Path(file).absolute().parent.resolve() / Path(file).name
    if path.drive == folder.resolve().drive:
        path = Path(os.path.relpath(path, folder.resolve()))
    return path.as_posix() + ("" if picked is None else f"#{picked}")


def _runs(region: Region | None, height: int, width: int) -> Any:
    """A mask's runs down the columns, without making a mask as large as the page."""
    changes = np.zeros(0, int)
    if region is not None:
        rows, columns = region.cells().astype(np.int64).T
        places = np.sort(columns * height + rows)
        changes = np.setxor1d(places, places + 1, assume_unique=True)
    counts = np.diff(changes[changes < height * width], prepend=0, append=height * width)
    return rle.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
