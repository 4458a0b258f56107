"""A project's counts, written by the functions of `zeroc count`, and a page's wires."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic_core import to_json

from zeroc.counting.counts import Counts
from zeroc.counting.links import as_links, linked
from zeroc.counting.marks import marked_pdf
from zeroc.counting.overlay import Look
from zeroc.counting.page import Page
from zeroc.counting.spreadsheet import as_xlsx
from zeroc.counting.table import as_csv
from zeroc.pictures.frame import Frame
from zeroc.projects.workshop import Workshop
from zeroc.show.coco import Annotated, Mask, as_coco


def export(_: Workshop, task: tuple[str, Mapping[str, tuple[int, int, int]], Counts]) -> bytes:
    kind, colors, counts = task
    if kind == "xlsx":
        return as_xlsx(counts.concepts, counts.pages)
    if kind == "csv":
        return as_csv(counts.pages)
    if kind == "links":
        return as_links(list(map(linked, counts.pages)), ".csv")
    if kind == "json":
        return to_json(counts.to_dict())
    if kind == "pdf":
        marked_pdf(counts.pages, Look(colors, counts.totals)).write(content := io.BytesIO())
        return content.getvalue()
    annotated = []
    for page in counts.pages:
        masks = [Mask(one.concept, one.given, one.score, one.energy) for one in page.matches]
        annotated.append(Annotated(page.source, page.shape, counts.concepts, masks))
    return to_json(as_coco(annotated))


def wires(_: Workshop, pages: Sequence[tuple[Page, Frame | None]]) -> bytes:
    """For each net, the numbers of its symbols and the rows and columns along its wire."""
    nets = []
    for page, frame in ((linked(page), frame) for page, frame in pages):
        for net, wire in zip(page.nets or (), page.wires, strict=True):
            points = np.column_stack([wire.imag, wire.real]) * (frame.zoom if frame else 1)
            numbers = [page.matches[index].number for index in net]
            nets.append({"numbers": numbers, "points": points.round().astype(int).tolist()})
    return to_json(nets)
