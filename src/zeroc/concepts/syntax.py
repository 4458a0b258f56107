"""Concept files as text: TOML in and out. See docs/concepts.md."""

import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from zeroc import limits
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.files import decode, read_bytes

FORMAT = 1
_KEYS = ("parts", "relations", "whole", "description")


def read_text(path: Path) -> str:
    return decode(read_bytes(path, limits.CONCEPT_FILE_BYTES), path)


def parse_concepts(text: str, source: object) -> dict[str, Concept]:
    """The definitions in a concept file's text, in order. `source` names it in errors."""
    if len(text) > limits.CONCEPT_FILE_BYTES:
        raise LimitError(f"{source}: longer than the limit of {limits.CONCEPT_FILE_BYTES:,} bytes")
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ZeroCError(f"{source}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise ZeroCError(f"{source}: not a concept file: it is nested too deeply") from error
    if not isinstance(tables.get("format", {}), dict):
        version = tables.pop("format")
        if version not in (FORMAT, str(FORMAT)):
            raise ZeroCError(f"{source}: format {version!r} is unknown; this ZeroC reads {FORMAT}")
    concepts = {}
    for name, table in tables.items():
        try:
            concepts[name] = _concept(name, table)
        except ZeroCError as error:
            raise type(error)(f"{source}: concept {name!r}: {error}") from error
    return concepts


def _concept(name: str, table: Any) -> Concept:
    if not isinstance(table, dict):
        raise ZeroCError("a definition starts with its name in brackets, such as [hook]")
    fields = {key.lower(): value for key, value in table.items()}
    for key in fields.keys() - set(_KEYS):
        raise ZeroCError(f"unknown key {key!r}{suggest(key, _KEYS)}")
    parts, relations = fields.get("parts"), fields.get("relations", [])
    if not isinstance(parts, dict) or not parts:
        raise ZeroCError('it needs parts, such as parts = { a = "line", b = "line" }')
    if len(parts) > limits.PARTS:
        raise LimitError(f"{len(parts)} parts; the limit is {limits.PARTS}, so group some of them")
    for part in parts:
        if part.split() != [part] or "." in part or part.lower() == "not":
            raise ZeroCError(f"{part!r} cannot name a part: use one word without a dot")
    if not isinstance(fields.get("whole", False), bool):
        raise ZeroCError("whole must be true or false")
    return Concept(
        name,
        {part: _labels(part, value) for part, value in parts.items()},
        tuple(map(_edge, relations if isinstance(relations, list) else [relations])),
        fields.get("whole", False),
    )


def _labels(part: str, value: Any) -> tuple[Label, ...]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise ZeroCError(f"part {part!r} must name a concept or a list of concepts")
    labels = []
    for name in names:
        first, *rest = name.split()
        negated = first.lower() == "not" and bool(rest)
        labels.append(Label(" ".join(rest) if negated else name.strip(), negated))
    return tuple(labels)


def _edge(text: Any) -> Edge:
    words = text.split() if isinstance(text, str) else []
    negated = False
    for at in (0, 1):  # "not a inside b" and "a not inside b"
        if len(words) == 4 and words[at].lower() == "not":
            negated = bool(words.pop(at))
    if len(words) != 3:
        raise ZeroCError(f'relation {text!r} must read "PART RELATION PART" or start with "not"')
    return Edge(words[0], words[1], words[2], negated)


def format_concept(concept: Concept) -> str:
    """One definition as TOML, in three lines where it is short."""
    parts = [
        f"{tomlkit.key(name).as_string()} = {_value([str(label) for label in labels])}"
        for name, labels in concept.parts.items()
    ]
    lines = [f"[{tomlkit.key(concept.name).as_string()}]", f"parts = {{ {', '.join(parts)} }}"]
    if len(lines[1]) > 100:
        lines[1:] = [f"parts.{part}" for part in parts]
    relations = [tomlkit.string(str(edge)).as_string() for edge in concept.relations]
    joined = f"relations = [{', '.join(relations)}]"
    if len(joined) > 100:
        lines += ["relations = [", *(f"    {relation}," for relation in relations), "]"]
    elif relations:
        lines.append(joined)
    if concept.whole:
        lines.append("whole = true")
    return "\n".join(lines) + "\n"


def _value(names: list[str]) -> str:
    return tomlkit.item(names[0] if len(names) == 1 else names).as_string()
