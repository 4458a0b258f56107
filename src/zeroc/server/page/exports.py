"""A desk's counts, written by the functions of `zeroc count`."""

import io

from pydantic_core import to_json

from zeroc.counting.counts import Counts
from zeroc.counting.marks import marked_pdf
from zeroc.counting.overlay import Look
from zeroc.counting.spreadsheet import as_xlsx
from zeroc.counting.table import as_csv
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas
from zeroc.show.coco import Annotated, Mask, as_coco


def export(setup: Setup, task: tuple[schemas.Export, Counts]) -> bytes:
    body, counts = task
    if body.format == "xlsx":
        return as_xlsx(counts.concepts, counts.pages)
    if body.format == "csv":
        return as_csv(counts.pages)
    if body.format == "json":
        return to_json(counts.to_dict())
    if body.format == "pdf":
        marked_pdf(counts.pages, Look(body.colors, counts.totals)).write(content := io.BytesIO())
        return content.getvalue()
    annotated = []
    for page in counts.pages:
        masks = [Mask(one.concept, one.given, one.score, one.energy) for one in page.matches]
        annotated.append(Annotated(page.source, page.shape, counts.concepts, masks))
    return to_json(as_coco(annotated))
