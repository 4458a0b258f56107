"""A random symbol, its near relatives, and larger symbols that hold it.

What belongs to a symbol is drawn in line with it, which is how it differs from a neighbour.
"""

import string
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from zeroc.ink.planes import Mask, dilated, hull
from zeroc.packs.drawing.geometry import along, arc, flood, stroke
from zeroc.training.scenes.drawings.lettering import PLOTTED, lettered
from zeroc.training.scenes.drawings.sheets import SQUARE, log_uniform
from zeroc.training.scenes.drawings.symbols import (
    Mark,
    Rng,
    Symbol,
    addition,
    centred,
    extent,
    leads_of,
    look_alike,
    normal,
    random_piece,
    random_symbol,
)

_KINDS = 6
_SEEN = 2.5
"""Two kinds differ by a stroke of so many pixels, more than one pixel from the other's ink."""
_NEAR = 3, 0.15
"""And within this of the parent, in pixels and as a share of its size."""
_CANVAS = 200
"""No relative is longer, in pixels."""
TINY = 18
"""A symbol of fewer pixels is one plain shape."""
_BOX = SQUARE - (0.5 + 0.5j)


def family(rng: Rng, size: float, pen: float) -> list[Symbol]:
    """In units of the parent's body, which is `size` pixels long."""
    body = [mark for mark in random_symbol(rng) if not mark.lead]
    if size < TINY or rng.random() < 0.25:
        body = random_piece(rng, complex(rng.uniform(0.3, 1), rng.uniform(0.3, 1)), 4)
        body = body if size < TINY or rng.random() < 0.5 else body + _beside(rng, body, 0.1)
    body = [replace(mark, weight=min(mark.weight, 1 + size / 40)) for mark in normal(body)]
    wiring, pixel = int(rng.integers(2**32)), (0.7 + 0.3 * pen) / size
    symbols = [_wired(wiring, body, size)]
    drawn = [_drawn(symbols[0], size, pen)]
    near = dilated(hull(_drawn(body, size, pen)), _NEAR[0] + _NEAR[1] * size)
    centres = [_drawn(centred(symbols[0]), size, pen)]
    for _ in range(4 * _KINDS):
        new = _CHANGES[rng.integers(len(_CHANGES))](rng, body, pixel)
        # Relatives have the same wires, as far as their shapes allow.
        new = _wired(wiring + len(symbols) * (rng.random() < 0.2), new, size)
        its, centre = _drawn(new, size, pen), _drawn(centred(new), size, pen)
        views = [np.rot90(one, turn).copy() for one in (centre, centre.T) for turn in range(4)]
        apart = [_apart(its, old)[near] for old in drawn]
        apart += [_apart(view, old) for view in views for old in centres]
        if abs(np.diff(extent(new))[0]) * size < _CANVAS and min(map(np.sum, apart)) > _SEEN * pen:
            symbols.append(new)
            drawn.append(its)
            centres.append(centre)
        if len(symbols) == _KINDS:
            break
    return list(map(centred, symbols))


def _wired(seed: int, body: Symbol, size: float) -> Symbol:
    rng = np.random.default_rng(seed)
    ends = np.array([0, log_uniform(rng, 1.5, 22) / size])
    return body + [
        replace(one, path=one.path + ends * np.exp(1j * np.angle(np.diff(one.path))))
        for one in leads_of(rng, body)
    ]


def _drawn(symbol: Symbol, size: float, pen: float) -> Mask:
    """With leads that run on for ever, as their lengths tell nothing."""
    canvas = np.zeros((_CANVAS + 1,) * 2, np.uint8)
    for mark in symbol:
        path = mark.path * size + _CANVAS / 2 * (1 + 1j)
        path[-1] += 50 * (path[-1] - path[0]) * mark.lead
        stroke(canvas, [path], pen * mark.weight)
        if mark.filled:
            flood(canvas, [path])
    return canvas > 100


def _apart(first: Mask, second: Mask) -> Mask:
    return first & ~dilated(second, 1) | second & ~dilated(first, 1)


def _altered(rng: Rng, body: Symbol, _: float) -> Symbol:
    return look_alike(rng, body)


def _added(rng: Rng, body: Symbol, _: float) -> Symbol:
    return body + addition(rng, body)


def _hooked(rng: Rng, body: Symbol, pixel: float) -> Symbol:
    """With short strokes at the ends of one, or at two of its points."""
    path = body[rng.integers(len(body))].path
    way = rng.uniform(3, 7) * pixel * np.exp(0.25j * np.pi * rng.integers(8))
    ends = path[[0, len(path) // 2 if path[0] == path[-1] else -1]]
    ways = [way, rng.choice([way, -way, way.conjugate()])][: rng.integers(1, 3)]
    return body + [Mark(np.array([end, end + one])) for end, one in zip(ends, ways, strict=False)]


def _redrawn(rng: Rng, body: Symbol, _: float) -> Symbol:
    """With one stroke bowed or doubled into a frame, or one shape filled or emptied."""
    index = rng.integers(len(body))
    mark, (first, last) = body[index], body[index].path[[0, -1]]
    if abs(first - last) < 1e-3:
        mark = replace(mark, filled=not mark.filled)
    elif rng.random() < 0.5:
        shares = np.linspace(0, 1, 12)
        bow = 1j * (last - first) * rng.uniform(0.4, 1) * rng.choice([-1, 1])
        mark = replace(mark, path=along(mark.path, shares) + bow * shares * (1 - shares))
    else:
        frame = _BOX.real + 1j * _BOX.imag * rng.uniform(0.1, 0.3)
        mark = Mark((first + last) / 2 + (last - first) * frame, filled=rng.random() < 0.5)
    return [*body[:index], mark, *body[index + 1 :]]


def _marked(rng: Rng, body: Symbol, pixel: float) -> Symbol:
    """With a stroke through its middle, a letter or a dot in it, or a frame round it."""
    low, high = extent(body)
    middle, sides, choice = (low + high) / 2, high - low, rng.random()
    if choice < 0.45:
        way = rng.choice([sides.real, 1j * sides.imag, sides, sides.conjugate()])
        return [*body, Mark(middle + way * np.array([-0.5, 0.5]) * rng.choice([1, 1, 1.4]))]
    if choice < 0.6:
        return [*body, Mark(arc(middle, rng.uniform(1.5, 4) * pixel), filled=rng.random() < 0.6)]
    if choice < 0.8:
        glyph = lettered(str(rng.choice(list(string.ascii_uppercase))), PLOTTED[0], 0)
        height = max(6 * pixel, 0.5 * min(sides.real, sides.imag))
        glyph = glyph.moved(height, middle - height * complex(glyph.width, -1) / 2)
        return body + [Mark(path) for path in glyph.skeleton]
    gap = rng.uniform(3, 8) * pixel
    frame = _BOX.real * (sides.real + 2 * gap) + 1j * _BOX.imag * (sides.imag + 2 * gap)
    return [*body, Mark(middle + (frame if choice < 0.9 else arc(0, abs(sides) / 2 + gap)))]


def _flanked(rng: Rng, body: Symbol, pixel: float) -> Symbol:
    return body + _beside(rng, body, rng.uniform(2.5, 6) * pixel)


def _beside(rng: Rng, body: Symbol, gap: float) -> Symbol:
    """Bars along one of its sides, its mirror image there, or some small pieces."""
    way, choice = 1j ** rng.integers(4), rng.random()
    turned = [mark.moved(1 / way) for mark in body]
    low, high = extent(turned)
    bars = [
        Mark(high.real + gap * (1 + n) + 1j * np.array([low.imag, high.imag]))
        for n in range(rng.integers(1, 3) * (choice < 0.5))
    ]
    if 0.3 < choice < 0.5:
        mirror = 2 * high.real + gap * (1 + len(bars))
        bars += [replace(mark, path=mirror - mark.path.conj()) for mark in turned]
    elif choice >= 0.5:
        sides = complex(*rng.uniform(0.15, 0.4, 2))
        piece = [mark.moved(np.exp(0.785j * rng.integers(8))) for mark in random_piece(rng, sides)]
        at = high.real + gap - extent(piece)[0].real + 1j * rng.uniform(low.imag, high.imag)
        bars = [x.moved(1, at + n * 0.25j) for n in range(rng.integers(1, 3)) for x in piece]
    return [mark.moved(way) for mark in bars]


def _held(rng: Rng, body: Symbol, pixel: float) -> Symbol:
    """At the edge of a larger shape, several times within one, or twice with a stroke between."""
    way, choice = 1j ** rng.integers(4), rng.random()
    turned = centred([mark.moved(1 / way) for mark in body])
    high = extent(turned)[1]
    if choice < 0.25:
        step, depth = 2 * high.imag + rng.uniform(3, 14) * pixel, rng.uniform(25, 60) * pixel
        rows = np.arange(-rng.integers(2), rng.integers(1, 3)) * step * 1j
        length = len(rows) * step + rng.uniform(0, 30) * pixel
        frame = high.real + rows.mean() + (_BOX.real + 0.5) * depth + 1j * _BOX.imag * length
        turned = [*(mark.moved(1, at) for at in rows for mark in turned), Mark(frame)]
    elif choice < 0.55:
        host = random_piece(rng, complex(*rng.uniform(1.2, 2 + 25 * pixel, 2)), 6)
        points = np.concatenate([along(mark.path, np.linspace(0, 1, 61)) for mark in host])
        edge = points[np.argmin(points.real + 3 * np.abs(points.imag))]
        turned += [mark.moved(1, high.real - edge) for mark in host]
    elif choice < 0.8:
        count, step = rng.integers(2, 5), 2 * high.imag + rng.uniform(4, 12) * pixel
        width, rows = 2 * high.real + rng.uniform(6, 14) * pixel, np.arange(count) * step * 1j
        frame = rows.mean() + _BOX.real * width + 1j * _BOX.imag * count * step
        turned = [*(mark.moved(1, at) for at in rows for mark in turned), Mark(frame)]
    else:
        step = 2 * high.real + rng.uniform(8, 30) * pixel
        tie = np.array([high.real, step - high.real + 1j * step * rng.uniform(-0.5, 0.5)])
        tie += rng.choice([0, 1j * (high.imag + 3 * pixel)])
        turned += [*(replace(mark, path=step - mark.path.conj()) for mark in turned), Mark(tie)]
    return [mark.moved(way) for mark in turned]


_CHANGES: tuple[Callable[[Rng, Symbol, float], Symbol], ...] = (
    *(_altered, _altered, _added, _hooked, _hooked, _redrawn),
    *(_marked, _marked, _flanked, _flanked, _held, _held, _held),
)
"""Each makes a relative of a body, given the side of a pixel."""
