"""Concepts as the text of a concept file."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

import tomlkit

from zeroc.concepts.concept import Concept, Count
from zeroc.concepts.figure import UNFRAMED, Figure
from zeroc.concepts.ink import Caption

_Other = str | Concept | Count


def format_concept(concept: Concept) -> str:
    """One definition as TOML, in three lines where it is short."""
    key = _key(concept.name)
    return "\n".join([f"[{key}]", *_table(concept, key)]) + "\n"


def _table(concept: Concept, key: str, bounds: Sequence[str] = ()) -> Iterator[str]:
    yield from _entries(concept, bounds, inline=False)
    for word, others in _lists(concept):
        for other in others if _as_tables(word, others) else ():
            inner, bounds = _bounded(other)
            yield from ["", f"[[{key}.{word}]]", *_table(inner, f"{key}.{word}", bounds)]


def _lists(concept: Concept) -> list[tuple[str, Sequence[_Other]]]:
    lists = concept.absent, concept.counts, concept.alternatives, concept.rivals
    return list(zip(("none", "count", "any", "unlike"), lists, strict=True))


def _as_tables(word: str, others: Sequence[_Other]) -> bool:
    """Concepts get tables of their own, unless they share their list with names or are short."""
    short = word in ("none", "count") and len(f"{word} = {_list(others)}") <= 100
    return not short and not any(isinstance(other, str) for other in others)


def _bounded(other: _Other) -> tuple[Concept, list[str]]:
    """An entry's concept, and its lines for `min` and `max`."""
    what, least, most = other if isinstance(other, Count) else Count(other)
    bounds = [f"min = {least}"] * bool(least) + [f"max = {most}"] * (most is not None)
    return Concept("", {}, alternatives=(what,)) if isinstance(what, str) else what, bounds


def _entries(concept: Concept, bounds: Sequence[str], inline: bool) -> Iterator[str]:
    if concept.description:
        yield f"description = {_text(concept.description)}"
    parts = [
        f"{_key(name)} = " + (_text(labels[0]) if len(labels) == 1 else _list(labels))
        for name, labels in concept.parts.items()
    ]
    joined = f"parts = {{ {', '.join(parts)} }}"
    if parts:
        yield from [joined] if inline or len(joined) <= 100 else (f"parts.{p}" for p in parts)
    joined = f"relations = {_list(concept.relations)}"
    if len(joined) > 100 and not inline:
        yield from ["relations = [", *(f"    {_text(edge)}," for edge in concept.relations), "]"]
    elif concept.relations:
        yield joined
    if concept.whole:
        yield "whole = true"
    if concept.min_score is not None:
        yield f"min_score = {concept.min_score!r}"
    if figure := concept.figure:
        if figure.size != UNFRAMED:
            yield f"frame = [{figure.size[0]:.15g}, {figure.size[1]:.15g}]"
        if not figure.strokes:
            yield "layout = {}"
        if figure.oriented:
            yield "oriented = true"
        if figure.transparent:
            yield "transparent = true"
        for name, stroke in figure.strokes.items():
            path = " ".join(f"{row:.15g},{column:.15g}" for row, column in stroke.path)
            pen = f", width = {stroke.width:.15g}" * (stroke.width != 1)
            pen += f", weight = {stroke.weight:.15g}" * (stroke.weight != 1)
            table = f'{{ {"arcs" if stroke.arcs else "path"} = "{path}"{pen} }}'
            yield f"layout.{_key(name)} = {table if pen or stroke.arcs else _text(path)}"
        yield from _learned(figure)
    yield from bounds
    for word, others in _lists(concept):
        if others and (inline or not _as_tables(word, others)):
            yield f"{word} = {_list(others)}"


def _learned(figure: Figure) -> Iterator[str]:
    """The long line of the ink comes last."""
    for key, numbers in (("sizes", figure.sizes), ("angles", figure.angles)):
        if numbers:
            yield f"{key} = {_numbers(numbers)}"
    if figure.words:
        yield f"words = {_list(figure.words)}"
    if figure.label:
        yield f"label = {_caption(figure.label)}"
    if ink := figure.ink:
        if ink.captions:
            yield f"ink.captions = [{', '.join(map(_caption, ink.captions))}]"
        if any(ink.color):
            yield f'ink.color = "#{bytes(ink.color).hex()}"'
        if ink.file:
            yield f"ink.file = {_text(ink.file)}"
        if ink.unlettered:
            yield "ink.unlettered = true"
        if ink.attached:
            yield "ink.attached = true"
        if ink.dust:
            yield f"ink.dust = {ink.dust:g}"
        if ink.border:
            size, turn, marks = ink.border
            yield f'ink.border = {{ size = {list(size)}, turn = {turn}, marks = "{marks}" }}'
        if ink.paths:
            yield f"ink.paths = [{', '.join(map(_numbers, ink.paths))}]"
        yield f"ink.box = {_numbers(ink.box)}"
        yield f'ink.png = "{b64encode(ink.png).decode()}"'


def _caption(one: Caption) -> str:
    turn = f", turn = {one.turn:.15g}" * bool(one.turn)
    place = f"at = {_numbers(one.at)}, size = {_numbers(one.size)}"
    return f"{{ text = {_text(one.text)}, {place}{turn} }}"


def _numbers(numbers: Sequence[float]) -> str:
    return f"[{', '.join(f'{number:.15g}' for number in numbers)}]"


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _text(value: object) -> str:
    if isinstance(value, Concept | Count):
        return f"{{ {', '.join(_entries(*_bounded(value), inline=True))} }}"
    return tomlkit.string(str(value)).as_string()


def _list(values: Sequence[object]) -> str:
    return f"[{', '.join(map(_text, values))}]"
