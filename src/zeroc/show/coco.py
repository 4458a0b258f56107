"""Matches in the COCO format, as `zeroc train` reads it back."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pycocotools import mask as rle

from zeroc.match.results import Matches


def to_coco(results: Iterable[Matches]) -> dict[str, Any]:
    """One image per result and one annotation per match, with its mask as run lengths."""
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    categories: dict[str, int] = {}
    for matches in results:
        height, width = matches.picture.given_shape
        source = matches.picture.source
        images.append(
            {"id": len(images) + 1, "file_name": source, "height": height, "width": width}
        )
        category = categories.setdefault(matches.concept, len(categories) + 1)
        for match in matches:
            runs = rle.encode(np.asfortranarray(match.mask, dtype=np.uint8))
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": len(images),
                    "category_id": category,
                    "segmentation": {"size": [height, width], "counts": runs["counts"].decode()},
                    "area": int(rle.area(runs)),
                    "bbox": [int(side) for side in rle.toBbox(runs)],
                    "iscrowd": 0,
                    "score": round(float(1 / (1 + np.exp(max(match.energy, -30)))), 6),
                    "energy": match.energy,
                }
            )
    return {
        "info": {"description": "Matches found by ZeroC"},
        "images": images,
        "annotations": annotations,
        "categories": [{"id": number, "name": name} for name, number in categories.items()],
    }
