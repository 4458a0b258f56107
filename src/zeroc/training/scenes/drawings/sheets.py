"""What is on a generated sheet: symbols with their wires and labels, amid a drawing's clutter."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, final

import numpy as np

from zeroc.packs.drawing.geometry import Points, along, arc, bounds, length, stroke
from zeroc.training.scenes.drawings.lettering import (
    PLOTTED,
    PRINTED,
    Lettering,
    lettered,
    random_word,
)
from zeroc.training.scenes.drawings.symbols import (
    Mark,
    Rng,
    Symbol,
    centred,
    extent,
    hurried,
    restyled,
    smooth,
)

SQUARE = np.array([0, 1, 1 + 1j, 1j, 0])
POINTS = 25
"""Those that an instance keeps of each of its marks."""


@final
@dataclass(frozen=True)
class Style:
    """How one draughtsman draws. Sizes are in pixels."""

    size: float
    """Of the usual symbol."""
    pen: float
    wire: float
    """A wire's width relative to the pen."""
    letter: float
    font: str
    plotted: bool
    looseness: float
    """How far copies of a symbol differ."""
    wobble: float
    plan: bool
    """Walls and furniture at any angle, in place of wires."""
    chart: bool
    """Symbols have no leads, and lines and arrows come from any side."""
    haste: float = 0
    """How far each copy is skewed, and each of its marks misplaced."""

    @classmethod
    def random(cls, rng: Rng, plan: bool = False) -> "Style":
        size = log_uniform(rng, 70, 190) if plan else log_uniform(rng, 26, 120)
        by_hand = not plan and rng.random() < 0.15
        plotted, size = by_hand or rng.random() < 0.55, size + 25 * by_hand
        pen = size / (log_uniform(rng, 20, 60) if plan or by_hand else log_uniform(rng, 9, 38))
        return cls(
            size,
            float(np.clip(pen, 1.2, 6)),
            rng.choice([1, rng.uniform(0.5, 1)]),
            float(np.clip(size * log_uniform(rng, 0.15, 0.28 if by_hand else 0.5), 7, 42)),
            str(rng.choice(PLOTTED if plotted else PRINTED)),
            plotted,
            rng.uniform(0.5, 1) if by_hand else rng.choice([0, 0, 0, 0, 0.15, 0.35]),
            by_hand * rng.uniform(0.006, 0.022),
            plan,
            not plan and rng.random() < (0.7 if by_hand else 0.03),
        )

    @classmethod
    def hasty(cls, rng: Rng) -> "Style":
        """Large symbols in a fine pen, with long, smooth and ill-aimed strokes."""
        size = log_uniform(rng, 55, 150)
        pen, letter = max(1.3, size / log_uniform(rng, 22, 60)), size * rng.uniform(0.12, 0.22)
        font, wobble = str(rng.choice(PLOTTED)), rng.uniform(0.002, 0.012)
        chart, haste = rng.random() < 0.8, rng.uniform(0.6, 1.4)
        return cls(size, pen, 1, max(9, letter), font, True, 0.6, wobble, False, chart, haste)

    def scaled(self, factor: float) -> "Style":
        pen = float(np.clip(self.pen * factor, 1.1, 6.5))
        return replace(self, size=self.size * factor, pen=pen, letter=self.letter * factor)


class Instance(NamedTuple):
    kind: int
    points: Points
    """Along all of its marks."""
    body: Points
    """The same without its leads."""


@final
@dataclass
class Sheet:
    side: int
    style: Style
    marks: list[Mark] = field(default_factory=list)
    words: list[Lettering] = field(default_factory=list)
    patches: list[Points] = field(default_factory=list)
    """Outlines of blank labels that hide the marks below."""
    instances: list[Instance] = field(default_factory=list)


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def random_sheet(rng: Rng, side: int, style: Style, symbols: list[Symbol], turn: float) -> Sheet:
    """The symbols are drawn about as large as they are given, in units of the style's size."""
    sheet = Sheet(side, style)
    axis, pitch = np.exp(1j * turn), style.size * rng.uniform(1.35, 1.9)
    count = int(side / pitch * 0.75) + 1
    steps = np.arange(-count, count + 1) + rng.random()
    spots = (steps[:, None] + 1j * steps).ravel() * pitch * axis + side / 2 * (1 + 1j)
    spots += rng.uniform(-0.12, 0.12, (len(spots), 2)) @ [1, 1j] * pitch
    shares = rng.dirichlet(np.full(len(symbols), 1.0))
    free = style.plan or rng.random() < 0.08
    spread = rng.choice([0, 0, 0, 0.05, 0.15])
    for spot in spots[(np.minimum(spots.real, spots.imag) > 0)]:
        if max(spot.real, spot.imag) > side:
            continue
        way = axis * 1j ** rng.integers(4)
        if rng.random() < 0.28:
            clutter(rng, sheet, spot, way, pitch, axis)
            continue
        if rng.random() < (0.5 if free else 0.02):
            way = np.exp(1j * rng.uniform(0, 2 * np.pi))
        kind = int(rng.choice(len(symbols), p=shares))
        factor = way * style.size * np.exp(rng.normal(0, spread))
        place(rng, sheet, kind, symbols[kind], spot, factor, axis)
    sheet.words = tidy(rng, sheet, rng.uniform(0, 0.3))
    if style.wobble:
        sheet.marks = [shaky(rng, mark, style) for mark in sheet.marks]
        sheet.words = [_handwritten(rng, word, style) for word in sheet.words]
    return sheet


def tidy(rng: Rng, sheet: Sheet, sloppy: float) -> list[Lettering]:
    """The labels that are in nothing's way, and a `sloppy` share of the others."""
    taken, kept = np.zeros((sheet.side, sheet.side), np.uint8), []
    stroke(taken, [mark.path for mark in sheet.marks], sheet.style.pen + 2)
    for word in sheet.words:
        points = np.concatenate(word.skeleton)
        rows, columns = np.clip([points.imag, points.real], 0, sheet.side - 1).astype(int)
        if not taken[rows, columns].any() or rng.random() < sloppy:
            kept.append(word)
            stroke(taken, word.skeleton, sheet.style.letter / 3)
    return kept


def place(
    rng: Rng, sheet: Sheet, kind: int, symbol: Symbol, at: complex, factor: complex, axis: complex
) -> None:
    style = sheet.style
    if style.chart:
        body = [mark for mark in symbol if not mark.lead]
        symbol = [mark.moved(_diagonal(symbol) / _diagonal(body)) for mark in centred(body)]
    if style.looseness:
        factor *= max(_diagonal(symbol), 0.1) / _diagonal(
            symbol := restyled(rng, symbol, style.looseness)
        )
    if style.haste:
        symbol = hurried(rng, symbol, style.haste)
    if rng.random() < 0.3:
        symbol = [replace(mark, path=mark.path.conj()) for mark in symbol]
    marks = [mark.moved(factor, at) for mark in symbol]
    points = np.concatenate([along(mark.path, np.linspace(0, 1, POINTS)) for mark in marks])
    sheet.instances.append(
        Instance(kind, points, points[np.repeat([not mark.lead for mark in marks], POINTS)])
    )
    way, size = factor / abs(factor), abs(factor) * _diagonal(symbol) / 1.2
    low, high = bounds((points - at) / axis)
    for mark in marks:
        sheet.marks.append(replace(mark, weight=style.wire) if mark.lead else mark)
        if mark.lead:
            _wire(rng, sheet, mark.path[1], np.exp(1j * np.angle(mark.path[1] - mark.path[0])))
    for side in 1j ** rng.permutation(4)[: rng.integers(4) * style.chart] * way:
        local = (points - at) / side
        start = points[np.argmax(local.real - 6 * np.abs(local.imag - rng.normal(0, 0.06) * size))]
        _arrow(rng, sheet, start, side * np.exp(1j * rng.normal(0, 10 * style.wobble)))
    for _ in range(rng.choice(4, p=[0.6, 0.3, 0.1, 0] if style.plan else [0.1, 0.15, 0.35, 0.4])):
        side, gap = rng.integers(4), style.letter * rng.uniform(-0.25, 0.9)
        x, y = rng.uniform(low.real, high.real), rng.uniform(low.imag, high.imag)
        beside = [complex(high.real + gap, y), complex(x, high.imag + gap)]
        beside += [complex(low.real - gap, y), complex(x, low.imag - gap)]
        label(rng, sheet, at + beside[side] * axis, axis, 1j**side * axis)
    if kind % 2 == 0 and rng.random() < 0.7 and min((high - low).real, (high - low).imag) > 12:
        upright = (high - low).imag > 1.5 * (high - low).real
        room = (high - low).conjugate() * 1j if upright else high - low
        rows = rng.integers(1, 2 + min(2, int(0.4 * room.imag / style.letter)))
        ahead, room = (
            axis * (-1j if upright else 1),
            complex(0.8 * room.real, 0.7 * room.imag / rows),
        )
        for row in np.arange(rows) - (rows - 1) / 2:
            label(rng, sheet, at + 1.2j * row * room.imag * ahead, ahead, room=room)
    accident = rng.random()
    if accident < 0.05:
        through = rng.choice([way, way * 1j, np.exp(1j * rng.uniform(0, 3.14))])
        line = at + through * size * (np.array([-0.9, 0.9]) + 1j * rng.uniform(-0.4, 0.4))
        sheet.marks.append(Mark(line, style.wire))
    elif accident < 0.07:
        corner = rng.uniform(0.18, 0.35) - 1j * rng.uniform(0, 0.5)
        sheet.patches.append(at + way * size * (corner + SQUARE * 0.7))
    elif style.plan and accident < 0.5:
        depth = size * rng.uniform(0.08, 0.35)
        wall = (SQUARE.real * depth + 1j * (SQUARE.imag - 0.5) * size * 1.7) * way
        sheet.marks.append(Mark(at + ((points - at) / way).real.max() * way + wall, filled=True))


def _diagonal(symbol: Symbol) -> float:
    low, high = extent(symbol)
    return abs(high - low)


def _wire(rng: Rng, sheet: Sheet, start: complex, way: complex) -> None:
    style = sheet.style
    path = [
        start,
        start + way * style.size * rng.choice([0, 0.15, 0.3, 0.5]) * rng.uniform(0.5, 1.3),
    ]
    choice = rng.random()
    sideways = way * rng.choice([1j, -1j]) * style.size * rng.uniform(0.3, 0.9)
    if choice < 0.35:
        path.append(path[-1] + sideways)
    elif choice < 0.7:
        sheet.marks.append(Mark(path[-1] + sideways * np.array([-1, 1]), style.wire))
        if rng.random() < 0.7:
            radius = style.pen * rng.uniform(0.8, 2.4)
            sheet.marks.append(Mark(arc(path[-1], radius), style.wire, filled=True))
    sheet.marks.append(Mark(np.array(path), style.wire))


def _arrow(rng: Rng, sheet: Sheet, start: complex, way: complex) -> None:
    """A line that leaves a point, or an arrow that runs into it."""
    style = sheet.style
    end = start + way * style.size * rng.uniform(0.3, 0.5)
    sheet.marks.append(Mark(np.array([start, end]), style.wire))
    _wire(rng, sheet, end, way)
    if rng.random() < 0.5:
        wing = style.size * rng.uniform(0.08, 0.2) * np.exp(1j * rng.uniform(0.35, 0.8))
        head, closed = (
            start + way * np.array([wing, 0, wing.conjugate(), wing]),
            rng.random() < 0.35,
        )
        sheet.marks.append(Mark(head[: 3 + closed], style.wire, closed))


def label(
    rng: Rng, sheet: Sheet, at: complex, axis: complex, away: complex = 0, room: complex = 0
) -> None:
    """A label centred on a point, or beside it in the direction `away`, or shrunk into `room`."""
    style = sheet.style
    text = random_word(rng)[: max(3, int(1.3 * room.real / style.letter)) if room else None]
    spacing = rng.uniform(0.12, 0.3) if style.plotted else rng.uniform(0.04, 0.16)
    word = lettered(text, style.font, spacing, not style.plotted and rng.random() < 0.35)
    height, narrow = style.letter * rng.choice([1, 1, 1, 0.8, 0.55, 1.3]), rng.uniform(0.75, 1.1)
    if room:
        height = min(height, room.imag, room.real / word.width / narrow)
    elif rng.random() < 0.25:
        axis *= -1j
    if height > 4:
        half, out = complex(word.width * narrow, 1) / 2, away / axis
        shift = complex(out.real * half.real, out.imag * half.imag) - half.conjugate()
        sheet.words.append(word.moved(height * axis, at + shift * height * axis, narrow))


def clutter(rng: Rng, sheet: Sheet, at: complex, way: complex, pitch: float, axis: complex) -> None:
    style, kind = sheet.style, rng.choice(8, p=[0.27, 0.18, 0.17, 0.1, 0.07, 0.07, 0.07, 0.07])
    reach, rows = pitch * 0.5, style.letter * rng.uniform(1.4, 2.2)

    def add(path: np.ndarray, weight: float = style.wire, filled: bool = False) -> None:
        sheet.marks.append(Mark(at + way * np.asarray(path, complex), weight, filled))

    lines = np.arange(-reach * 0.8, reach * 0.8, rows)
    if kind == 0:  # The side of a block, with its pins.
        add(reach * np.array([1 - 1j, -1j, 1j, 1 + 1j]), 1)
        end, small = rng.integers(5), style.letter * rng.uniform(0.25, 0.45)
        for y in lines:
            add(np.array([-2 * small * (end == 0), -reach * 0.8]) + 1j * y)
            tip = -reach * 0.8 + 1j * y
            if end == 0:
                add(arc(1j * y - small, small))
            elif end == 1:
                add(tip + small * np.array([-1 - 1j, 1 + 1j, 0, 1 - 1j, -1 + 1j]))
            elif end == 2:
                add(tip + small * np.array([0, -1 - 1j, -2.5 - 1j, -2.5 + 1j, -1 + 1j, 0]))
            upright = way if (way / axis).real > -0.5 and (way / axis).imag < 0.5 else -way
            label(
                rng,
                sheet,
                at + way * (1j * y + 3),
                upright,
                room=complex(reach * 3, rows),
                away=way,
            )
            number = at + way * (1j * (y - rows * 0.42) - reach * 0.45)
            label(rng, sheet, number, upright, room=complex(reach * 0.7, rows * 0.6))
    elif kind == 1:
        for y in lines:
            label(
                rng,
                sheet,
                at + axis * 1j * y,
                axis,
                room=complex(pitch, rows) * (rng.random() < 0.3),
            )
    elif kind == 2:  # Wires that cross and turn.
        for _ in range(rng.integers(2, 7)):
            x, y = rng.uniform(-reach, reach, 2)
            turn = 1j ** rng.integers(4)
            add(
                turn * np.array([-reach + 1j * y, x + 1j * y, x + 1j * reach][: rng.integers(2, 4)])
            )
    elif kind == 3:  # A table.
        for y in lines:
            add(np.array([-reach, reach]) + 1j * y)
        for x in rng.uniform(-reach, reach, rng.integers(1, 4)):
            add(x + 1j * lines[[0, -1]])
        label(rng, sheet, at, axis)
    elif kind == 4:
        dash = style.pen * rng.uniform(3, 8)
        for x in np.arange(-reach, reach, dash * rng.uniform(1.4, 2)):
            add(np.array([x, x + dash]))
    elif kind == 5:
        add(
            smooth(rng.uniform(-reach, reach, (rng.integers(3, 6), 2)) @ [1, 1j]),
            rng.uniform(0.7, 2),
        )
    elif kind == 6:  # Hatching.
        for x in np.arange(-reach / 2, reach / 2, style.pen * rng.uniform(3, 6)):
            add(x + np.array([-1, 1]) * reach * (0.3 + 0.5j))
    else:
        sides = rng.integers(3, 7)
        corners = (
            np.exp(2j * np.pi * np.arange(sides) / sides) * rng.uniform(0.3, 0.9, sides) * reach
        )
        add(np.append(corners, corners[0]), 1, rng.random() < 0.5)


def _handwritten(rng: Rng, word: Lettering, style: Style) -> Lettering:
    """Bent by a few waves, each about a letter long."""
    waves, swings = rng.normal(0, 1, (2, 4, 2)) @ [1, 1j]

    def bent(path: Points) -> Points:
        path = along(path, np.linspace(0, 1, int(length(path) / 2) + 2))
        moved: Points = np.sin((path[:, None] * waves).real * 2.5 / style.letter) @ swings
        return path + moved * 0.06 * style.letter

    return replace(word, skeleton=list(map(bent, word.skeleton)))


def shaky(rng: Rng, mark: Mark, style: Style) -> Mark:
    """As a hand draws it."""
    size = length(mark.path)
    shares = np.linspace(0, 1, int(size / 3) + 4)
    knots = rng.normal(0, style.wobble * style.size, (int(size / style.size * 3) + 3, 2)) @ [1, 1j]
    rough = np.interp(shares, np.linspace(0, 1, len(knots)), knots * min(1, size / style.size))
    path = along(mark.path, shares) + rough
    for _ in range(rng.integers(1, 4)):  # Corners get round.
        path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4
    return replace(mark, path=np.append(path, path[0]) if mark.filled else path)
