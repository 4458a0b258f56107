"""Searches for generated symbols whose answers are known, as the judge's training data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, final

import numpy as np

from zeroc.errors import ZeroCError
from zeroc.packs.drawing.candidates import find_candidates
from zeroc.packs.drawing.evidence import Evidence, gather_evidence
from zeroc.packs.drawing.example import trace_example
from zeroc.packs.drawing.geometry import Ints, Points, bounds
from zeroc.packs.drawing.layers import read_layers
from zeroc.packs.drawing.network import Reader
from zeroc.packs.drawing.page import Page
from zeroc.packs.drawing.spotting import page_points
from zeroc.packs.drawing.template import Template
from zeroc.pictures.region import Box
from zeroc.training.scenes.drawings.printing import printed
from zeroc.training.scenes.drawings.sheets import Instance, Sheet, Style, log_uniform, random_sheet
from zeroc.training.scenes.drawings.symbols import Rng, Symbol, look_alike, random_symbol, restyled

WRONG, UNSURE = -1, -2
_KEPT = 44


class Search(NamedTuple):
    evidence: Evidence
    truth: Ints
    """For each candidate, the number of the instance that it is, or `WRONG` or `UNSURE`."""
    points: Points
    """(candidates, points) on the page."""
    own: int
    """The instance that the example was taken from, if it is on this page."""
    instances: int


@final
@dataclass(frozen=True)
class _Read:
    sheet: Sheet
    page: Page


def draw_searches(rng: Rng, reader: Reader) -> Iterator[Search]:
    """Two sheets of one set of symbols. Examples from each are sought on both.

    The second is another page of the same document, a scan at another size and angle, or another
    draughtsman's work. Some symbols are missing from it.
    """
    plan = rng.random() < 0.1
    symbols: list[Symbol] = []
    for _ in range(7):
        symbols.append(random_symbol(rng, plan and rng.random() < 0.8))
        if rng.random() < 0.45:
            symbols.append(look_alike(rng, symbols[-1]))
    sizes = np.exp(rng.normal(0, 0.22, len(symbols)))
    style = other = Style.random(rng, plan)
    others, other_sizes, turn, relation = symbols, sizes, 0.0, rng.random()
    if relation < 0.45:
        strength = rng.uniform(0.4, 1.3)
        others = [restyled(rng, symbol, strength) for symbol in symbols]
        other = Style.random(rng, plan) if rng.random() < 0.7 else style
        other_sizes = sizes * np.exp(rng.normal(0, 0.2, len(symbols)))
    elif relation < 0.75:
        other = style.scaled(max(log_uniform(rng, 0.5, 1.3), 22 / style.size))
        turn = rng.choice([0, rng.uniform(0, 1.57), rng.uniform(0, 1.57)])
    pair = [
        _read(rng, reader, style, symbols, sizes, rng.choice([0, 0, rng.normal(0, 0.02)])),
        _read(rng, reader, other, others, other_sizes, turn),
    ]
    for kind, symbol in enumerate(symbols):
        home = pair[rng.random() < 0.35 and not turn]
        whole = [
            n
            for n, one in enumerate(home.sheet.instances)
            if one.kind == kind and _seen(one, home) == 1
        ]
        try:
            if whole and rng.random() < (0.4 if plan else 0.85):
                own = int(rng.choice(whole))
                figure, kinds = trace_example(
                    home.page, _box(rng, home.sheet.instances[own]), False
                )
            elif rng.random() < (1 if plan or whole else 0.5):
                own, (figure, kinds) = (
                    WRONG,
                    trace_example(_legend(rng, reader, style, symbol), None, False),
                )
            else:
                continue
        except ZeroCError:
            continue
        if figure.strokes:
            template = Template(figure, kinds)
            for read in pair:
                if search := _search(template, read, kind, own if read is home else WRONG):
                    yield search


def _read(
    rng: Rng, reader: Reader, style: Style, symbols: list[Symbol], sizes: np.ndarray, turn: float
) -> _Read:
    side = int(np.clip(style.size * 10, 300, 900)) // 2 * 2
    sized = [
        [mark.moved(size) for mark in symbol] for symbol, size in zip(symbols, sizes, strict=True)
    ]
    sheet = random_sheet(rng, side, style, sized, turn)
    return _Read(sheet, Page(read_layers(reader, printed(rng, sheet)[0])))


def _legend(rng: Rng, reader: Reader, style: Style, symbol: Symbol) -> Page:
    """The symbol alone, at a size and with a pen of its own."""
    size = min(260, style.size * log_uniform(rng, 0.8, 4.5))
    side = int(size * 1.4) // 2 * 2 + 16
    marks = [mark.moved(size, side / 2 * (1 + 1j)) for mark in symbol]
    sheet = Sheet(side, replace(style, size=size, pen=rng.uniform(1.3, 4), wobble=0), marks)
    return Page(read_layers(reader, printed(rng, sheet, clean=True)[0]))


def _seen(instance: Instance, read: _Read) -> float:
    """The share of it that is on the page."""
    places = instance.points.view(float).reshape(-1, 2)
    return float(((places > 1) & (places < read.sheet.side - 2)).all(axis=1).mean())


def _box(rng: Rng, instance: Instance) -> Box:
    """As a person drags it: round the body, with some of the leads and some margin."""
    body, whole = (
        np.array(bounds(points)).view(float) for points in (instance.body, instance.points)
    )
    sides = body + (whole - body) * rng.choice([1, rng.random()])
    margin = (sides[2:] - sides[:2]).max() * rng.uniform(0, 0.16) * rng.uniform(0.3, 1.3, 4) + 2
    left, top, right, bottom = (
        (sides + margin * [-1, -1, 1, 1] + 0.5).round().clip(0).astype(int).tolist()
    )
    return top, left, bottom, right


def _search(template: Template, read: _Read, kind: int, own: int) -> Search | None:
    candidates = find_candidates(read.page, template)
    if not len(candidates.boxes):
        return None
    points = read.page.as_given(page_points(candidates))
    core = points[:, template.weights[template.samples.part] >= 0.7 * template.weights.max()]
    mine = np.array([_extents(points), _extents(core)])[:, None]
    truth, instances = np.full(len(points), WRONG), 0
    for number, instance in enumerate(read.sheet.instances):
        if instance.kind == kind:
            theirs = np.array([_extents(instance.points), _extents(instance.body)])[:, None]
            shared, both = (
                pick(mine, theirs).reshape(4, -1, 2, 4).sum(2) for pick in (np.minimum, np.maximum)
            )
            overlap = np.sqrt((shared.clip(0) / both).prod(axis=2)).max(axis=0)  # About the IoU.
            seen = _seen(instance, read) > 0.55
            truth[(overlap > 0.3) & (truth == WRONG)] = UNSURE
            truth[overlap > 0.6] = number if seen else UNSURE
            instances += seen
    order = np.argsort(candidates.settled.misfit - 0.15 * (truth >= 0))
    rows = order[truth[order] != UNSURE][:_KEPT]
    evidence = gather_evidence(read.page, template, candidates)
    tables = {
        name: (table if name in ("members", "parts") else table[rows]).astype(np.float16)
        for name, table in evidence._asdict().items()
    }
    kept = points[rows].astype(np.complex64)
    return Search(Evidence(**tables), truth[rows], kept, own, instances) if len(rows) else None


def _extents(points: Points) -> np.ndarray:
    """How far points reach in eight directions."""
    reach: np.ndarray = (points[..., None, :] * np.exp(-0.25j * np.pi * np.arange(8))[:, None]).real
    return reach.max(axis=-1) + 2
