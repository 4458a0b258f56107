"""The steps of a project's count, in the worker that keeps its pages read."""

import base64
import time
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from typing import Any

from PIL import Image
from pydantic_core import to_json

from zeroc.counting.finds import Finds
from zeroc.counting.schedule import example_box
from zeroc.match.match import Match
from zeroc.pictures.picture import Picture
from zeroc.projects.sheets import Sheets
from zeroc.projects.steps import Found, Search, Step, Taught, performed
from zeroc.projects.workshop import Workshop
from zeroc.server import limits
from zeroc.server.jobs import settling
from zeroc.server.page.tiles import png
from zeroc.show.patch import around

_CROP = 112
_SLICE = 0.8
"""The seconds after which no further step is begun, so that the page can show the progress."""

sheets = Sheets()


def advance(workshop: Workshop, steps: Sequence[Step]) -> list[Found | Taught]:
    """The results of the first few."""
    start, results = time.monotonic(), []
    for step in steps:
        result = performed(step, workshop, sheets)
        if isinstance(step, Search) and isinstance(result, Found):
            result = _listed(result, workshop, step)
        results.append(result)
        if time.monotonic() > start + _SLICE:
            break
    return results


def _listed(found: Found, workshop: Workshop, step: Search) -> Found:
    if not (found.finds and step.symbol):
        return found
    if (count := len(found.finds.matches)) > limits.PLACES:
        return Found(
            error=f"{step.page.source}: {count:,} matches; the workbench's limit is"
            f" {limits.PLACES:,}, so raise the threshold or use zeroc count"
        )
    best = set(map(id, nlargest(2 * limits.PLACES, found.finds.doubtful, lambda one: one.score)))
    doubtful = tuple(one for one in found.finds.doubtful if id(one) in best)
    finds, picture = replace(found.finds, doubtful=doubtful), sheets.of(workshop, step.page).shown
    places = [place_of(one, picture) for one in candidates(finds)]
    listing = {"places": places, "settling": settling(found.masks), "shape": finds.shape}
    return found._replace(finds=finds, masks=(), listing=to_json(listing))


def candidates(finds: Finds) -> list[Match]:
    """In the order of a listing's places."""
    return list({id(one): one for one in finds.matches + finds.doubtful + finds.nearest}.values())


def place_of(match: Match, picture: Picture) -> dict[str, Any]:
    """A match, with a small picture of its surroundings."""
    assert match.box
    fields = {key: one for key, one in match.to_dict().items() if key not in ("pixels", "paths")}
    for name, part in match.parts.items():
        if part.region and part.region.paths:
            fields["parts"][name] |= {
                "width": float(part.region.width / (part.frame.zoom if part.frame else 1)),
                "filled": part.region.filled,
            }
    top, left, bottom, right = window = around(match.box, picture)
    pixels = picture.gray if picture.kind == "drawing" else picture.rgb
    crop = Image.fromarray(pixels[top:bottom, left:right])
    crop.thumbnail((_CROP, _CROP), Image.Resampling.BOX)
    fields |= {"example": example_box(match)} if match.sighting else {}
    return fields | {"window": window, "crop": base64.b64encode(png(crop)).decode()}
