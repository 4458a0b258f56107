"""Which counted symbols share a wire, and the files that list that."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path
from typing import Any

from zeroc.counting.page import Page, box_of
from zeroc.counting.table import csv_of
from zeroc.errors import ZeroCError, printable
from zeroc.match.match import Match
from zeroc.pictures.names import page_number

_ENDS = "number", "concept", "label"


def linked(page: Page) -> Page:
    """The page with its nets. It is read again, unless it has nothing to join."""
    if len(page.matches) < 2:
        return replace(page, nets=())
    if (picture := page.read()).kind != "drawing":
        raise ZeroCError(f"{page.source}: only a drawing has wires; use --model drawing")
    from zeroc.ink.wires import trace_nets
    from zeroc.match.bodies import body_of

    nets = trace_nets(picture.gray, list(map(body_of, page.matches)))
    wires = tuple((net.points + 0.5 + 0.5j) / picture.frame.zoom for net in nets)
    return replace(page, nets=tuple(net.symbols for net in nets), wires=wires)


def check_format(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".graphml"):
        raise ZeroCError(f"{path}: the links go into a .csv or a .graphml file")


def as_links(pages: Sequence[Page], suffix: str) -> bytes:
    """A from-to list with a row for every two symbols on one net, or the same as a graph."""
    if suffix.lower() == ".graphml":
        return _graphml(pages)
    header = ["source", "page", "net", *(f"{end} {it}" for end in ("from", "to") for it in _ENDS)]
    rows = (
        [page.source, page_number(page.source), net, *_end(first), *_end(second)]
        for page in pages
        for net, first, second in _pairs(page)
    )
    return csv_of([header, *rows])


def _end(match: Match) -> list[Any]:
    return [match.number, match.concept, match.tag]


def _pairs(page: Page) -> Iterator[tuple[int, Match, Match]]:
    for number, net in enumerate(page.nets or (), 1):
        members = sorted((page.matches[index] for index in net), key=lambda one: one.number or 0)
        yield from ((number, first, second) for first, second in combinations(members, 2))


def _graphml(pages: Sequence[Page]) -> bytes:
    import networkx as nx

    graph, serial = nx.MultiGraph(), count(1)
    for sheet, page in enumerate(pages, 1):
        for match in page.matches:
            texts = {"source": page.source, "concept": match.concept, "label": match.tag or ""}
            sides = dict(zip(("top", "left", "bottom", "right"), box_of(match), strict=True))
            fields = {key: printable(text) for key, text in texts.items()} | sides
            graph.add_node(f"{sheet}.{match.number}", number=match.number, **fields)
        for net, first, second in _pairs(page):
            ends = (f"{sheet}.{match.number}" for match in (first, second))
            graph.add_edge(*ends, key=f"link{next(serial)}", net=net)
    nx.write_graphml(graph, content := io.BytesIO())
    return content.getvalue()
