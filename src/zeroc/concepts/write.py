"""Concepts as the text of a concept file."""

from collections.abc import Iterator, Sequence

import tomlkit

from zeroc.concepts.concept import Concept


def format_concept(concept: Concept) -> str:
    """One definition as TOML, in three lines where it is short."""
    key = _key(concept.name)
    return "\n".join([f"[{key}]", *_table(concept, key)]) + "\n"


def _table(concept: Concept, key: str) -> Iterator[str]:
    yield from _entries(concept, inline=False)
    for word, others in (("any", concept.alternatives), ("unlike", concept.rivals)):
        for other in _tables(others):
            yield from ["", f"[[{key}.{word}]]", *_table(other, f"{key}.{word}")]


def _tables(others: Sequence[str | Concept]) -> list[Concept]:
    """Concepts get tables of their own, unless they share their list with names."""
    written = [other for other in others if isinstance(other, Concept)]
    return written if len(written) == len(others) else []


def _entries(concept: Concept, inline: bool) -> Iterator[str]:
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
        yield f"frame = [{figure.size[0]:.15g}, {figure.size[1]:.15g}]"
        if figure.oriented:
            yield "oriented = true"
        for name, stroke in figure.strokes.items():
            path = " ".join(f"{row:.15g},{column:.15g}" for row, column in stroke.path)
            pen = f"width = {stroke.width:.15g}"
            pen += f", weight = {stroke.weight:.15g}" * (stroke.weight != 1)
            yield f'layout.{_key(name)} = {{ path = "{path}", {pen} }}'
    for word, others in (("any", concept.alternatives), ("unlike", concept.rivals)):
        if others and (inline or not _tables(others)):
            yield f"{word} = {_list(others)}"


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _text(value: object) -> str:
    if isinstance(value, Concept):
        return f"{{ {', '.join(_entries(value, inline=True))} }}"
    return tomlkit.string(str(value)).as_string()


def _list(values: Sequence[object]) -> str:
    return f"[{', '.join(map(_text, values))}]"
