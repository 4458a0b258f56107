"""Random symbols, the same symbol in another style, and look-alikes that are not the same.

A symbol is put together from random pieces. None is taken from any convention or picture.
"""

from dataclasses import dataclass, replace
from typing import final

import numpy as np
from scipy.interpolate import CubicSpline

from zeroc.packs.drawing.geometry import Points, along, arc, bounds, length

Rng = np.random.Generator


@final
@dataclass(frozen=True)
class Mark:
    path: Points
    weight: float = 1.0
    """Its pen's width, relative to the page's."""
    filled: bool = False
    lead: bool = False
    """A wire may go on from its last point."""
    rigid: bool = False
    """Another style moves it, but keeps its proportions."""

    def moved(self, factor: complex, shift: complex = 0) -> "Mark":
        return replace(self, path=self.path * factor + shift)


Symbol = list[Mark]


def extent(symbol: Symbol) -> tuple[complex, complex]:
    return bounds(np.concatenate([mark.path for mark in symbol]))


def centred(symbol: Symbol) -> Symbol:
    return [mark.moved(1, -sum(extent(symbol)) / 2) for mark in symbol]


def random_symbol(rng: Rng, rich: bool = False) -> Symbol:
    """About one unit across, centred on 0. A `rich` one has more pieces, and no leads."""
    marks: Symbol = []
    edge = 0.0
    bare = not rich and rng.random() < 0.4
    for _ in range(1 if bare else rng.choice([1, 2, 3], p=[0.5, 0.4, 0.1])):
        piece = random_piece(
            rng, complex(rng.uniform(0.25, 1), rng.uniform(0.25, 1)), 4 if bare else 8
        )
        low, high = extent(piece)
        gap = rng.choice([0, rng.uniform(0.12, 0.3)]) if high.real > low.real else 0.2
        marks += [mark.moved(1, edge + gap - low.real) for mark in piece]
        edge += gap + high.real - low.real
    marks = normal(marks)
    mirrored = rng.random() < 0.5
    for _ in range(
        rng.integers(1, 7) if rich else rng.choice(4, p=[0.3, 0.4, 0.2, 0.1]) * (not bare)
    ):
        extra = addition(rng, marks)
        marks += extra
        if mirrored and abs(sum(extent(extra)).imag) > 0.15:
            marks += [replace(mark, path=mark.path.conj()) for mark in extra]
    if not rich and rng.random() < 0.08:
        marks = [*normal(marks), Mark(arc(0, rng.uniform(0.55, 0.7)), rigid=True)]
    marks = normal(marks)
    if not rich:
        marks += leads_of(rng, marks)
    low, high = extent(marks)
    plain = len(marks) < 2 and len(marks[0].path) < 4
    if plain or min((high - low).real, (high - low).imag) < 0.15:
        return random_symbol(rng, rich)
    return normal(marks)


def restyled(rng: Rng, symbol: Symbol, strength: float) -> Symbol:
    """Other proportions along each axis, and at a `strength` near 1 other pens and details too."""
    knots = np.linspace(-0.6, 0.6, 6)
    across, down = (np.exp(rng.normal(0, 0.22 * strength, 5)) for _ in range(2))
    down = (down + down[::-1]) / 2 * np.exp(rng.normal(0, 0.26 * strength))
    xs, ys = (np.append(0, steps.cumsum()) * 0.24 for steps in (across, down))

    def warp(path: Points) -> Points:
        warped: Points = np.interp(path.real, knots, xs) + 1j * np.interp(path.imag, knots, ys)
        return warped

    bold = {mark.weight: mark.weight for mark in symbol}
    if rng.random() < 0.5 * strength:
        bold = {w: 1.0 if w == 1 else rng.uniform(1, 2.8) for w in bold}
    marks, slight = [], [n for n, mark in enumerate(symbol) if length(mark.path) < 0.35]
    dropped = (
        rng.choice(slight)
        if slight and len(symbol) > 3 and rng.random() < 0.2 * strength**2
        else -1
    )
    for mark in (mark for number, mark in enumerate(symbol) if number != dropped or mark.lead):
        path, small = warp(mark.path), length(mark.path) < 0.9
        if mark.rigid:
            centre, factor = mark.path.mean(), length(path) / length(mark.path)
            factor *= np.exp(rng.normal(0, 0.2 * strength * small))
            path = (mark.path - centre) * factor + path.mean()
        if mark.lead:
            path[1] = path[0] + (path[1] - path[0]) * np.exp(rng.normal(0, 0.4 * strength))
        filled = mark.filled != (
            path[0] == path[-1]
            and len(path) < 6
            and rng.random() < strength * (0.03 + 0.12 * mark.filled)
        )
        marks.append(replace(mark, path=path, weight=bold[mark.weight], filled=filled))
    return normal(marks)


def hurried(rng: Rng, symbol: Symbol, haste: float) -> Symbol:
    """Stretched, sheared and bowed as a whole, and each mark a little off its place and size."""
    spreads = haste * np.array([0.07, 0.09, 0.12, 0.1, 0.1])
    growth, skew, twist, across, down = rng.normal(0, 1, (5, 2)) @ [1, 1j] * spreads
    marks = []
    for mark in symbol:
        path, slip = mark.path, haste * (not mark.lead) * (0.4 + 0.6 * (length(mark.path) < 1.2))
        steps = np.arange(0, len(path) - 0.99, 0.25 if len(path) < 8 and not mark.lead else 1)
        path = np.interp(steps, np.arange(len(path)), path)
        factor, shift = rng.normal(0, 1, (2, 2)) @ [1, 1j] * slip * [0.1, 0.022]
        path = path + (path - path.mean()) * factor + shift
        x, y = path.real, path.imag
        path += growth * path + skew * path.conj() + twist * x * y + across * x**2 + down * y**2
        marks.append(replace(mark, path=path))
    return marks


def symbol_set(rng: Rng, rich: bool, least: float, kin: float) -> list[Symbol]:
    """As in a legend: a share is `kin` to another, but any two differ by `least` of a side."""
    symbols: list[Symbol] = []
    while len(symbols) < 9:
        akin = symbols and rng.random() < kin
        new = (
            look_alike(rng, symbols[-1])
            if akin
            else random_symbol(rng, rich and rng.random() < 0.8)
        )
        if all(_differ(new, old, least) for old in symbols):
            symbols.append(new)
    return symbols


def look_alike(rng: Rng, symbol: Symbol) -> Symbol:
    """Another symbol: one piece is turned round, taken away, added, replaced or moved."""
    body = [index for index, mark in enumerate(symbol) if not mark.lead]
    for _ in range(20):
        marks, index, choice = list(symbol), int(rng.choice(body)), rng.random()
        low, high = extent([marks[index]])
        small = [i for i in body if marks[i].rigid and 2 < len(marks[i].path) < 6]
        if small and rng.random() < 0.6:
            marks[small[0]] = marks[small[0]].moved(-1, sum(extent([marks[small[0]]])))
        elif choice < 0.3 and len(body) > 1:
            del marks[index]
        elif choice < 0.55:
            marks += addition(rng, [symbol[i] for i in body])
        elif choice < 0.8:
            piece = random_piece(rng, high - low + 0.05 + 0.05j)
            marks[index : index + 1] = [mark.moved(1, (low + high) / 2) for mark in piece]
        else:
            turn = rng.choice([-1, 1j])
            shift = (low + high) / 2 * (1 - turn) if rng.random() < 0.5 else 0
            marks[index] = marks[index].moved(turn, shift)
        if len(marks) > 1 or len(marks[0].path) > 3:
            return normal(marks)
    return random_symbol(rng)


def _differ(first: Symbol, second: Symbol, least: float) -> bool:
    """Whether some ink of one is far from all of the other, however it is turned or stretched."""
    a, b = _squared(first), _squared(second)
    gaps = (np.abs(a[:, None] - one * turn) for one in (b, b.conj()) for turn in (1, 1j, -1, -1j))
    return all(max(gap.min(0).max(), gap.min(1).max()) > least for gap in gaps)


def _squared(symbol: Symbol) -> Points:
    """Points along its body, which is stretched most of the way to a square."""
    body = normal([mark for mark in symbol if not mark.lead])
    shares = (np.linspace(0, 1, int(length(mark.path) * 14) + 2) for mark in body)
    points = np.concatenate(list(map(along, (mark.path for mark in body), shares)))
    across, down = (max(np.ptp(side), 0.25) ** 0.8 for side in (points.real, points.imag))
    squared: Points = points.real / across + 1j * points.imag / down
    return squared


def normal(symbol: Symbol) -> Symbol:
    low, high = extent(symbol)
    side = max((high - low).real, (high - low).imag, 1e-3)
    return [mark.moved(1 / side) for mark in centred(symbol)]


def random_piece(rng: Rng, size: complex, kinds: int = 8) -> Symbol:
    """One random shape in a box of this width and height, centred on 0. Plain kinds are first."""
    shares = np.array([0.17, 0.17, 0.15, 0.14, 0.09, 0.12, 0.07, 0.11])[:kinds]
    kind = rng.choice(kinds, p=shares / shares.sum())
    weight = rng.uniform(1.5, 3) if rng.random() < 0.2 else 1.0
    filled, small = rng.random() < 0.22, min(size.real, size.imag)

    def boxed(path: np.ndarray) -> np.ndarray:
        fitted: np.ndarray = path.real * size.real / 2 + 1j * path.imag * size.imag / 2
        return fitted

    if kind == 0:
        places = np.linspace(-1, 1, rng.integers(1, 5)) * rng.uniform(0.3, 1)
        spans = rng.uniform(0.3, 1, len(places)) if rng.random() < 0.5 else np.ones(len(places))
        slant = rng.choice([0, 0, 0, rng.uniform(-0.8, 0.8)])
        ends = np.array([-1, 1]) * (1j + slant)
        return [Mark(boxed(x + s * ends), weight) for x, s in zip(places, spans, strict=True)]
    if kind == 1:
        corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
        if rng.random() < 0.2:
            return [Mark(boxed(corners[:4] * 1j ** rng.integers(4)), weight)]
        return [Mark(boxed(corners), min(weight, 2), filled and rng.random() < 0.6)]
    if kind == 2:
        sides = rng.choice([3, 3, 3, 4, 5, 6])
        corners = np.exp(2j * np.pi * (np.arange(sides + 1) % sides) / sides) * 1j ** rng.integers(
            4
        )
        return [Mark(boxed(corners), 1 if filled else min(weight, 2), filled)]
    if kind == 3:
        if rng.random() < 0.15:
            return [Mark(boxed(arc(0, 1)))]
        return [Mark(arc(0, small / 2), min(weight, 2), filled and small < 0.5, rigid=True)]
    if kind == 4:
        sweep = rng.choice([0.5, 1, rng.uniform(0.4, 1.5)]) * np.pi
        start = rng.integers(4) * np.pi / 2 - rng.choice([0, sweep / 2])
        return [Mark(boxed(arc(0, 1, start, sweep)), weight)]
    if kind == 5:
        corners = rng.permutation([x + 1j * y for x in (-1, 0, 1) for y in (-1, 0, 1)])
        return [Mark(boxed(corners[: rng.integers(2, 5)]), weight)]
    if kind == 6:
        return [Mark(boxed(smooth(rng.uniform(-1, 1, (rng.integers(3, 6), 2)) @ [1, 1j])))]
    count, steps = rng.integers(2, 7), rng.integers(2, 5)
    motif = np.arange(steps) / steps + rng.normal(0, rng.choice([0.02, 0.35]), steps)
    motif = motif + 1j * np.interp(h := rng.random(steps), (h.min(), h.max()), (-0.5, 0.5))
    border = (np.arange(count)[:, None] + motif).ravel()
    border = border.real * 2 / count - 1 + 1j * border.imag
    return [Mark(boxed(smooth(border) if rng.random() < 0.55 else border), min(weight, 1.5))]


def smooth(knots: np.ndarray) -> Points:
    """A spline through points."""
    steps = np.arange(len(knots))
    curve: Points = CubicSpline(steps, knots)(np.linspace(0, steps[-1], 7 * len(knots)))
    return curve


def addition(rng: Rng, marks: Symbol) -> Symbol:
    """A piece that is attached to a symbol, or lies in or beside it."""
    host = marks[rng.integers(len(marks))].path
    share = rng.choice([0, 0.25, 0.5, 0.75, 1, rng.random()])
    before, at, after = along(host, np.array([share - 0.02, share, share + 0.02]))
    way = np.exp(1j * np.angle(after - before)) * rng.choice([-1, 1])
    kind, small = rng.choice(6, p=[0.3, 0.15, 0.15, 0.1, 0.18, 0.12]), rng.uniform(0.1, 0.2)
    if kind == 0:
        way *= np.exp(1j * rng.choice([1, -1]) * rng.choice([np.pi / 2, np.pi / 2, np.pi / 4, 1]))
        path = at + way * rng.uniform(0.2, 0.7) * np.array([rng.choice([0, 0, -0.5]), 0.8])
        if rng.random() < 0.3:
            path = np.append(path, path[-1] + rng.uniform(0.15, 0.4) * 1j ** rng.integers(4))
        return [Mark(path)]
    if kind == 1:
        wings = -small * (1.5 + np.array([1j, -1j]) * rng.uniform(0.4, 0.8))
        head = at + way * np.array([wings[0], 0, wings[1], wings[0]])
        closed = rng.random() < 0.7
        return [Mark(head[: 3 + closed], 1, closed and rng.random() < 0.85, rigid=True)]
    low, high = extent(marks)
    if kind == 2:
        centre = at + way * 1j * small * 0.7 * rng.integers(2)
        return [Mark(arc(centre, small * 0.7), 1, rng.random() < 0.4, rigid=True)]
    if kind == 3:
        centre = complex(rng.uniform(low.real, high.real), rng.uniform(low.imag, high.imag))
        ways = [1, 1j][: rng.integers(1, 3)] * np.array(rng.choice([1, 1, np.exp(0.785j)]))
        return [Mark(centre + one * small * np.array([-0.7, 0.7]), rigid=True) for one in ways]
    if kind == 4:
        piece = random_piece(rng, (high - low + 0.1 + 0.1j) * rng.uniform(0.3, 0.75))
        return [mark.moved(1, (low + high) / 2) for mark in piece]
    piece = random_piece(rng, complex(rng.uniform(0.2, 0.5), rng.uniform(0.2, 0.5)))
    return [mark.moved(1, at - piece[0].path[0]) for mark in piece]


def leads_of(rng: Rng, marks: Symbol) -> Symbol:
    """Straight strokes outwards from the outermost ink, on the axis or beside it."""
    points = np.concatenate([along(mark.path, np.linspace(0, 1, 121)) for mark in marks])
    leads = []
    for way, chance in ((-1, 0.85), (1, 0.6), (1j, 0.17), (-1j, 0.17)):
        if rng.random() < chance:
            turned = points / way
            for offset in (
                [0.0] if rng.random() < 0.8 else rng.uniform(-0.4, 0.4, rng.integers(1, 3))
            ):
                start = points[np.argmax(turned.real - 12 * np.abs(turned.imag - offset))]
                reach = turned.real.max() - (start / way).real + rng.uniform(0.08, 0.5)
                leads.append(Mark(start + way * np.array([0, reach]), lead=True))
    return leads
