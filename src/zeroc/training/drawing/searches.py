"""Searches for generated symbols whose answers are known, as the judge's training data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, final

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from zeroc.concepts.figure import Figure, Stroke
from zeroc.errors import ZeroCError
from zeroc.packs.drawing.example import trace_example
from zeroc.packs.drawing.example.wires import LEAD
from zeroc.packs.drawing.geometry import Ints, Points, as_xy, bounds
from zeroc.packs.drawing.reading.layers import read_layers
from zeroc.packs.drawing.reading.network import Reader
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.paper import Paper
from zeroc.packs.drawing.scoring.columns import Evidence
from zeroc.packs.drawing.scoring.evidence import gather_evidence
from zeroc.packs.drawing.search.candidates import find_candidates
from zeroc.packs.drawing.search.template import CORE, Template
from zeroc.packs.drawing.spotting import page_points
from zeroc.packs.pack import Kinds
from zeroc.pictures.region import Box
from zeroc.training.scenes.drawings.printing import printed
from zeroc.training.scenes.drawings.sheets import (
    Instance,
    Sheet,
    Style,
    log_uniform,
    random_sheet,
    shaky,
)
from zeroc.training.scenes.drawings.symbols import Rng, Symbol, restyled, symbol_set

WRONG, CLUTTER = -1, -2

_KEPT = 36

Lesson = Literal["any", "copies", "hand"]
"""Sheets of every kind; exact copies among look-alikes; or sheets drawn in haste."""


class Search(NamedTuple):
    evidence: Evidence
    truth: Ints
    """For each candidate, the number of the instance that it lies on; `WRONG` on another symbol,
    and else `CLUTTER`."""
    askew: NDArray[np.bool_]
    """Whether it lies there too badly to be right, or on an instance that is mostly cut off."""
    points: NDArray[np.complex64]
    """(candidates, points) on the page."""
    own: int
    """The instance that the example was taken from, if it is on this page."""
    instances: int


@final
@dataclass(frozen=True)
class _Read:
    sheet: Sheet
    page: Page


def draw_searches(rng: Rng, reader: Reader, lesson: Lesson) -> Iterator[Search]:
    """Two sheets of one set of symbols. Examples from each are sought on both.

    The second is another page of the same document, a scan at another size and angle, or another
    draughtsman's work. Some symbols are missing from it.
    """
    plan, relation = rng.random() < {"any": 0.08, "copies": 0.2, "hand": 0}[lesson], rng.random()
    style = Style.hasty(rng) if lesson == "hand" else Style.random(rng, plan)
    if lesson == "copies":
        style, relation = replace(style, looseness=0, wobble=0, chart=False), 0.5 + relation / 2
    least = 0.22 if style.haste else 0.17 if relation < 0.45 or style.looseness else 0.06
    symbols = symbol_set(rng, plan, least, {"any": 0.25, "copies": 0.55, "hand": 0.1}[lesson])
    other, boxed = style, 0.4 if plan else 1 if lesson == "copies" else 0.75
    sizes = np.exp(rng.normal(0, 0.22, len(symbols)))
    others, other_sizes, turn = symbols, sizes, 0.0
    if relation < 0.45:
        strength = rng.uniform(0.4, 1.4)
        others = [restyled(rng, symbol, strength) for symbol in symbols]
        other = replace(Style.random(rng, plan), chart=style.chart) if rng.random() < 0.8 else style
        other_sizes = sizes * np.exp(rng.normal(0, 0.2, len(symbols)))
    elif relation < 0.85:
        other = style.scaled(max(log_uniform(rng, 0.45, 1.2), 22 / style.size))
        turn = rng.choice([0, rng.uniform(0, 1.57), rng.uniform(0, 1.57)])
    pair = [
        _read(rng, reader, style, symbols, sizes, rng.choice([0, 0, rng.normal(0, 0.02)])),
        _read(rng, reader, other, others, other_sizes, turn),
    ]
    for kind, symbol in enumerate(symbols):
        home = pair[rng.random() < 0.35 and relation < 0.45]
        whole = [
            n
            for n, one in enumerate(home.sheet.instances)
            if one.kind == kind and _seen(one, home) == 1
        ]
        try:
            if whole and rng.random() < boxed:
                own = int(rng.choice(whole))
                figure, kinds, _ = trace_example(
                    home.page, _box(rng, home.sheet.instances[own]), False
                )
            else:
                own, (figure, kinds) = WRONG, _alone(rng, reader, style, symbol, lesson)
        except ZeroCError:
            continue
        if figure.strokes:
            template = Template(figure, kinds)
            for read in pair:
                if read is home and rng.random() < 0.3:
                    continue
                if search := _search(template, read, kind, own if read is home else WRONG):
                    yield search


def _read(
    rng: Rng, reader: Reader, style: Style, symbols: list[Symbol], sizes: np.ndarray, turn: float
) -> _Read:
    side = int(np.clip(style.size * 9, 260, 760)) // 2 * 2
    sized = [
        [mark.moved(size) for mark in symbol] for symbol, size in zip(symbols, sizes, strict=True)
    ]
    sheet = random_sheet(rng, side, style, sized, turn)
    return _Read(sheet, Page(read_layers(reader, Paper.of(printed(rng, sheet)[0]))))


def _alone(
    rng: Rng, reader: Reader, style: Style, symbol: Symbol, lesson: Lesson
) -> tuple[Figure, Kinds]:
    """The symbol at a size and with a pen of its own: written down, in a legend or sketched."""
    size, source = min(240, style.size * log_uniform(rng, 0.7, 4.5)), rng.random()
    source = 0.5 if lesson == "copies" else source
    side, pen = int(size * 1.4) // 2 * 2 + 16, rng.uniform(1.3, 4)
    style = replace(style, size=size, pen=pen, wobble=rng.uniform(0.01, 0.025) * (source > 0.8))
    if style.chart or rng.random() < 0.3:
        symbol = [mark for mark in symbol if not mark.lead]
    symbol = restyled(rng, symbol, 0.9 if style.wobble else 0.6 * (source < 0.35))
    marks = [mark.moved(size, side / 2 * (1 + 1j)) for mark in symbol]
    if source < 0.35:
        return _written(marks, size / 25, side)
    sheet = Sheet(side, style, [shaky(rng, m, style) for m in marks] if style.wobble else marks)
    page = Page(read_layers(reader, Paper.of(printed(rng, sheet, clean=True)[0])))
    return trace_example(page, None, False)[:2]


def _written(marks: Symbol, pen: float, side: int) -> tuple[Figure, Kinds]:
    strokes, kinds = {}, {}
    for name, mark in zip(map(str, range(len(marks))), marks, strict=True):
        path = tuple(zip(mark.path.imag.tolist(), mark.path.real.tolist(), strict=True))
        strokes[name] = Stroke(path, 1 if mark.filled else pen, LEAD if mark.lead else 1)
        kinds[name] = ["filled"] if mark.filled else []
    return Figure(strokes, (side, side)), kinds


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
    margin = (sides[2:] - sides[:2]).max() * rng.uniform(0, 0.22) * rng.uniform(0.3, 1.3, 4) + 2
    left, top, right, bottom = (
        (sides + margin * [-1, -1, 1, 1] + 0.5).round().clip(0).astype(int).tolist()
    )
    return top, left, bottom, right


def _search(template: Template, read: _Read, kind: int, own: int) -> Search | None:
    candidates = find_candidates(read.page, template)
    if not len(candidates.boxes):
        return None
    points = read.page.as_given(page_points(candidates))
    core = points[:, template.weights[template.samples.part] >= CORE * template.weights.max()]
    mine = np.array([_extents(points), _extents(core)])[:, None]
    inked = np.concatenate([[-999], *(one.body for one in read.sheet.instances)])
    gaps = KDTree(as_xy(inked)).query(as_xy(core))[0]
    truth = np.where(np.median(gaps, axis=1) < 0.08 * read.sheet.style.size, WRONG, CLUTTER)
    askew, instances = np.ones(len(points), bool), 0
    for number, instance in enumerate(read.sheet.instances):
        if instance.kind == kind:
            theirs = np.array([_extents(instance.points), _extents(instance.body)])[:, None]
            shared, both = (
                pick(mine, theirs).reshape(4, -1, 2, 4).sum(2) for pick in (np.minimum, np.maximum)
            )
            overlaps = np.sqrt((shared.clip(0) / both).prod(axis=2))  # About the IoU.
            close, seen = overlaps.max(axis=0) > 0.6, _seen(instance, read) > 0.55
            truth[close | ((overlaps.max(axis=0) > 0.3) & (truth < 0))] = number
            askew[close] = (overlaps[0, close] < overlaps[0].max() - 0.2) | (not seen)
            instances += seen
    askew &= truth >= 0
    # If poor fits were kept for being right, the judge would learn that a poor fit is right.
    rows = np.argsort(candidates.fitted.misfit + 0.15 * askew)[:_KEPT]
    evidence = gather_evidence(read.page, template, candidates)
    tables = {
        name: (table if name in ("members", "parts") else table[rows]).astype(np.float16)
        for name, table in evidence._asdict().items()
    }
    kept = points[rows].astype(np.complex64)
    return Search(Evidence(**tables), truth[rows], askew[rows], kept, own, instances)


def _extents(points: Points) -> np.ndarray:
    """How far points reach in eight directions."""
    reach: np.ndarray = (points[..., None, :] * np.exp(-0.25j * np.pi * np.arange(8))[:, None]).real
    return reach.max(axis=-1) + 2
