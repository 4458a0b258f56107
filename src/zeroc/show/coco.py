"""Matches in the COCO format, as `zeroc train` reads it back."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as rle

from zeroc.match.results import Match, Matches
from zeroc.pictures.names import split_name


def to_coco(results: Iterable[Matches], folder: Path | None = None) -> dict[str, Any]:
    """One image per result and one annotation per match, with its mask as run lengths.

    Pictures are named as seen from the `folder` in which the file will lie.
    """
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    categories: dict[str, int] = {}
    for matches in results:
        height, width = matches.picture.given_shape
        source = _seen_from(folder, matches.picture.source) if folder else matches.picture.source
        images.append(
            {"id": len(images) + 1, "file_name": source, "height": height, "width": width}
        )
        category = categories.setdefault(matches.concept, len(categories) + 1)
        for match in matches:
            runs = _runs(match)
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": len(images),
                    "category_id": category,
                    "segmentation": {"size": [height, width], "counts": runs["counts"].decode()},
                    "area": int(rle.area(runs)),
                    "bbox": [int(side) for side in rle.toBbox(runs)],
                    "iscrowd": 0,
                    "score": round(_score(match), 6),
                    "energy": match.energy,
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


def _runs(match: Match) -> Any:
    """A mask's runs down the columns, without making a mask as large as the page."""
    height, width = match.picture.given_shape
    changes = np.zeros(0, int)
    if match.region is not None:
        rows, columns = match.picture.as_given(match.region).cells().astype(np.int64).T
        places = np.sort(columns * height + rows)
        changes = np.setxor1d(places, places + 1, assume_unique=True)
    counts = np.diff(changes[changes < height * width], prepend=0, append=height * width)
    return rle.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
