"""Sheets with exact copies of one family of symbols, among words, wires and neighbours."""

from dataclasses import replace

import numpy as np

from zeroc.ink.planes import Mask
from zeroc.packs.drawing.geometry import Points, arc
from zeroc.training.scenes.drawings.lettering import PLOTTED, PRINTED, Lettering
from zeroc.training.scenes.drawings.relatives import TINY, family
from zeroc.training.scenes.drawings.sheets import (
    Sheet,
    Style,
    clutter,
    label,
    log_uniform,
    place,
    tidy,
)
from zeroc.training.scenes.drawings.symbols import Mark, Rng, Symbol, extent

_APART = 5
"""Half the least gap between the boxes of symbols that are no neighbours, in pixels."""
_NAMED = 0.15
"""The share of sheets on which one of a few names is printed at one point of the symbols."""
_STRANGER = -1
"""The kind of a symbol that is not of the family."""


def family_sheet(rng: Rng) -> Sheet:
    """Kind 0 is the parent of the others."""
    size = log_uniform(rng, 8, TINY) if rng.random() < 0.22 else log_uniform(rng, TINY, 100)
    pen, plotted = log_uniform(rng, 1.1, 1.5 + size / 40), rng.random() < 0.6
    font = str(rng.choice(PLOTTED if plotted else PRINTED))
    letter, wire = log_uniform(rng, 7, 14 + size / 12), rng.choice([1, rng.uniform(0.6, 1)])
    style = Style(max(size, 40), pen, wire, letter, font, plotted, 0, 0, False, False)
    axis, pitch = np.exp(1j * rng.normal(0, 0.008)), rng.uniform(55, 80) + 1.4 * size
    count = 5 if size < 45 else 4
    steps = (np.arange(count) + 0.5) * pitch
    symbols, sheet = family(rng, size, pen), Sheet(2 * round(count * pitch / 2), style)
    shares, spread = rng.dirichlet([4] + [2] * (len(symbols) - 1)), 0.15 * (rng.random() < 0.1)
    symbols.append(family(rng, size, pen)[0])
    taken, names = np.zeros((sheet.side,) * 2, bool), list[Lettering]()
    seeds, name_at = (
        rng.integers(99, size=rng.integers(1, 4) * (rng.random() < _NAMED)),
        rng.random(),
    )
    for spot in rng.permutation((steps[:, None] + 1j * steps).ravel()):
        way, kind = axis * 1j ** rng.integers(4), int(rng.choice(len(shares), p=shares))
        spot += rng.uniform(-0.12, 0.12, 2) @ [1, 1j] * pitch
        factor, some = way * size * np.exp(rng.normal(0, spread)), len(sheet.marks)
        if rng.random() < 0.15:
            (clutter if rng.random() < 0.6 else _bus)(rng, sheet, spot, way, 0.8 * pitch, axis)
            if not _claim(taken, sheet.marks[some:]):
                del sheet.marks[some:]
            continue
        group = [(one, spot + at * factor) for at, one in _neighbours(rng, symbols, kind, size)]
        if _claim(taken, [mark.moved(factor, at) for one, at in group for mark in symbols[one]]):
            for one, at in group:
                place(rng, sheet, one, symbols[one], at, factor, axis)
                body = sheet.instances[-1].body
                _surround(rng, sheet, body, axis)
                if len(seeds) and rng.random() < 0.7:
                    names += _written(rng.choice(seeds), style, body, name_at, way)
                elif rng.random() < 0.06:
                    names += _written(int(rng.integers(2**32)), style, body, rng.random(), axis)
    sheet.words = tidy(rng, sheet, rng.uniform(0, 0.4)) + names
    return sheet


def _written(seed: int, style: Style, body: Points, share: float, way: complex) -> list[Lettering]:
    """A word that is printed over the edge of a symbol, some `share` of the way round it."""
    rng, middle = np.random.default_rng(seed), body.mean()
    slip = Sheet(0, replace(style, letter=max(5, style.letter * rng.uniform(0.5, 1))))
    side = way * 1j ** int(4 * share)
    reach = ((body - middle) / side).real.max() + slip.style.letter * rng.uniform(-0.1, 0.4)
    label(rng, slip, middle + side * reach, side * 1j)
    return slip.words


def _claim(taken: Mask, marks: list[Mark]) -> bool:
    """Take the box round some marks, if it is free. Symbols are not drawn over each other."""
    if not (body := [mark for mark in marks if not mark.lead]):
        return True
    low, high = extent(body)
    top, left, bottom, right = (max(0, int(x)) for x in (low.imag, low.real, high.imag, high.real))
    box = taken[max(0, top - _APART) : bottom + _APART, max(0, left - _APART) : right + _APART]
    is_free = not box.any()
    box |= is_free
    return is_free


def _bus(rng: Rng, sheet: Sheet, at: complex, way: complex, pitch: float, axis: complex) -> None:
    """Wires side by side with a word on each, and some that cross them."""
    gap = sheet.style.letter * rng.uniform(1.3, 2.2)
    for y in np.arange(-pitch / 2, pitch / 2, gap):
        sheet.marks.append(Mark(at + way * (pitch * np.array([-0.5, 0.5]) + 1j * y)))
        middle = at + way * complex(rng.normal(0, 5), y + gap / 2)
        label(rng, sheet, middle, way, room=complex(pitch, 0.7 * gap))
    for x in rng.uniform(-0.5, 0.5, rng.integers(3)):
        sheet.marks.append(Mark(at + way * pitch * (x + np.array([-0.5j, 0.5j]))))


def _neighbours(
    rng: Rng, symbols: list[Symbol], kind: int, size: float
) -> list[tuple[complex, int]]:
    """The places and kinds of one symbol, or of some that stand abreast or in a chain."""
    if rng.random() > 0.3:
        return [(0, kind)]
    way, other = rng.choice([1, 1j, 1j]), rng.choice([kind, kind, 0, _STRANGER])
    kinds = [other, kind, other][: 2 + (size < 45 and rng.random() < 0.3)]
    spans = [(np.diff(extent(symbols[one]))[0] / way).real for one in kinds[:2]]
    step = way * (np.abs(spans).mean() + log_uniform(rng, 1.5, 20) / size)
    step += 1j * way * rng.uniform(-0.7, 0.7) * (other == _STRANGER)
    return [(step * (at - (len(kinds) - 1) / 2), int(one)) for at, one in enumerate(kinds)]


def _surround(rng: Rng, sheet: Sheet, body: Points, axis: complex) -> None:
    """Words that crowd a symbol, a wire that passes close by, or a speck."""
    style, middle = sheet.style, body.mean()
    for chance in rng.random(2):
        side = axis * 1j ** rng.integers(4)
        local = (body - middle) / side
        beside = local.real.max() + 1j * rng.uniform(local.imag.min(), local.imag.max())
        if chance < 0.3:
            at = middle + side * (beside + style.letter * rng.uniform(-0.4, 0.4))
            label(rng, sheet, at, axis, side)
        elif chance < 0.38:
            ends = (np.ptp(local.imag) + rng.uniform(10, 40, 2)) * [-1j, 1j]
            line = beside + log_uniform(rng, 1, 12) + ends
            sheet.marks.append(Mark(middle + side * line, style.wire))
        elif chance < 0.42:
            at = rng.choice(body) + rng.normal(0, 3, 2) @ [1, 1j]
            sheet.marks.append(Mark(arc(at, rng.uniform(0.1, 0.8)), filled=True))
