"""Reading concept files. See docs/concepts.md."""

import math
import re
import tomllib
from pathlib import Path
from typing import Any

from zeroc import limits
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.figure import Figure, Stroke
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.files import decode, read_bytes

_FORMATS = (1, 2)
_OF_PARTS = ("parts", "relations", "layout", "frame", "oriented")
_KEYS = (*_OF_PARTS, "any", "unlike", "whole", "min_score", "description")


def read_text(path: Path) -> str:
    return decode(read_bytes(path, limits.CONCEPT_FILE_BYTES), path)


def parse_concepts(text: str, source: object) -> dict[str, Concept]:
    """The definitions in a concept file's text, in order. `source` names it in errors."""
    if len(text) > limits.CONCEPT_FILE_BYTES:
        raise LimitError(f"{source}: longer than the limit of {limits.CONCEPT_FILE_BYTES:,} bytes")
    try:
        tables = tomllib.loads(text)
    except ValueError as error:  # Its own errors, and an integer with thousands of digits.
        raise ZeroCError(f"{source}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise ZeroCError(f"{source}: not a concept file: it is nested too deeply") from error
    if not isinstance(tables.get("format", {}), dict):
        version = tables.pop("format")
        if version not in (*_FORMATS, *map(str, _FORMATS)):
            raise ZeroCError(f"{source}: format {version!r} is unknown; this ZeroC reads 1 and 2")
    concepts = {}
    for name, table in tables.items():
        try:
            concepts[name] = _concept(name, table)
        except ZeroCError as error:
            raise type(error)(f"{source}: concept {name!r}: {error}") from error
    return concepts


def _concept(name: str, table: Any, depth: int = 0) -> Concept:
    if not isinstance(table, dict):
        raise ZeroCError("a definition starts with its name in brackets, such as [hook]")
    if depth > limits.DEPTH:
        raise LimitError(f"nested deeper than the limit of {limits.DEPTH} levels")
    fields = _fields(table, _KEYS)
    alternatives = _others(name, "any", fields, depth)
    if "any" in fields and (not alternatives or fields.keys() & set(_OF_PARTS)):
        raise ZeroCError("any needs at least one concept, and stands in place of parts")
    parts = {} if alternatives else _parts(fields)
    relations, least = fields.get("relations", []), fields.get("min_score")
    return Concept(
        name,
        parts,
        tuple(map(_edge, relations if isinstance(relations, list) else [relations])),
        _flag(fields, "whole"),
        _figure(fields, list(parts)),
        alternatives,
        _others(name, "unlike", fields, depth),
        None if least is None else _number(least, "min_score", 0, 1),
    )


def _fields(table: dict[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    fields = {key.lower(): value for key, value in table.items()}
    for key in fields.keys() - set(known):
        raise ZeroCError(f"unknown key {key!r}{suggest(key, known)}")
    return fields


def _flag(fields: dict[str, Any], key: str) -> bool:
    if not isinstance(value := fields.get(key, False), bool):
        raise ZeroCError(f"{key} must be true or false")
    return value


def _number(value: Any, what: str, low: float = -1e6, high: float = 1e6) -> float:
    try:
        number = float(value)
    except (OverflowError, TypeError, ValueError):
        number = math.nan
    if isinstance(value, bool) or not low <= number <= high:
        raise ZeroCError(f"{what} must be a number from {low:,.15g} to {high:,.15g}, not {value!r}")
    return number


def _others(name: str, key: str, fields: dict[str, Any], depth: int) -> tuple[str | Concept, ...]:
    """The concepts under a key, each a name or a table."""
    listed = fields.get(key, [])
    others: list[str | Concept] = []
    for number, one in enumerate(listed if isinstance(listed, list) else [listed], 1):
        try:
            if not isinstance(one, str | dict):
                raise ZeroCError("it must be the name of a concept, or a table with parts")
            others.append(one.strip() if isinstance(one, str) else _concept(name, one, depth + 1))
        except ZeroCError as error:
            raise type(error)(f"{key}, entry {number}: {error}") from error
    return tuple(others)


def _parts(fields: dict[str, Any]) -> dict[str, tuple[Label, ...]]:
    parts = fields.get("parts")
    if not isinstance(parts, dict) or not parts:
        raise ZeroCError('it needs parts, such as parts = { a = "line", b = "line" }')
    most = limits.FIGURE_PARTS if "layout" in fields else limits.PARTS
    if len(parts) > most:
        raise LimitError(f"{len(parts)} parts; the limit is {most}, so group some of them")
    for part in parts:
        if part.split() != [part] or "." in part or part.lower() == "not":
            raise ZeroCError(f"{part!r} cannot name a part: use one word without a dot")
    return {part: _labels(part, value) for part, value in parts.items()}


def _figure(fields: dict[str, Any], parts: list[str]) -> Figure | None:
    if "layout" not in fields:
        for key in fields.keys() & {"frame", "oriented"}:
            raise ZeroCError(f"{key} needs a layout")
        return None
    layout, frame = fields["layout"], fields.get("frame")
    if not isinstance(layout, dict):
        raise ZeroCError('a layout reads layout.PART = { path = "0,0 0,40", width = 3 }')
    for part in sorted(layout.keys() ^ set(parts)):
        if part in parts:
            raise ZeroCError(f"part {part!r} has no place in the layout")
        raise ZeroCError(f"the layout has {part!r}, which is no part{suggest(part, parts)}")
    if not isinstance(frame, list) or len(frame) != 2:
        raise ZeroCError("a layout needs frame = [HEIGHT, WIDTH]")
    height, width = (_number(side, "a side of the frame", 1) for side in frame)
    strokes = {part: _stroke(part, layout[part]) for part in parts}
    return Figure(strokes, (height, width), _flag(fields, "oriented"))


def _stroke(part: str, table: Any) -> Stroke:
    fields = _fields(table, ("path", "width", "weight")) if isinstance(table, dict) else {}
    path, what = fields.get("path"), f"layout.{part}"
    words = re.sub(r" ?, ?", ",", " ".join(path.split())).split() if isinstance(path, str) else []
    points = [word.split(",") for word in words]
    if not points or any(len(point) != 2 for point in points):
        raise ZeroCError(f'{what} needs a path of ROW,COLUMN points, such as path = "0,0 0,40"')
    coordinate = f"{what}: a row or column"
    return Stroke(
        tuple((_number(row, coordinate), _number(column, coordinate)) for row, column in points),
        _number(fields.get("width", 1), f"{what}: width", 0.1, 10_000),
        _number(fields.get("weight", 1), f"{what}: weight", 0, 100),
    )


def _labels(part: str, value: Any) -> tuple[Label, ...]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise ZeroCError(f"part {part!r} must name a concept or a list of concepts")
    labels = []
    for name in names:
        first, *rest = name.split()
        negated = first.lower() == "not" and bool(rest)
        label = Label(" ".join(rest) if negated else name.strip(), negated)
        if drawn := re.fullmatch(r"([\w-]+) += +([#./\s]+)", label.name):
            rows = drawn[2].replace("/", " ").split()
            if "#" not in drawn[2] or len(set(map(len, rows))) > 1:
                raise ZeroCError(f"part {part!r}: a pattern needs a # and rows of one length")
            label = Label(drawn[1], negated, "/".join(rows))
        labels.append(label)
    return tuple(labels)


def _edge(text: Any) -> Edge:
    words, negated = text.split() if isinstance(text, str) else [], False
    start = 3 + any(word.lower() == "not" for word in words[:2] if len(words) > 3)
    amount = " ".join(words[start:])
    if measured := amount.startswith("="):
        words, amount = words[:start], amount[1:]
    for at in (0, 1):  # "not a inside b" and "a not inside b"
        if len(words) == 4 and words[at].lower() == "not":
            negated = bool(words.pop(at))
    if len(words) != 3:
        raise ZeroCError(
            f'relation {text!r} must read "PART RELATION PART" or start with "not";'
            ' a measure ends like " = 60 ± 10"'
        )
    value, *tolerance = re.split(r"±|\+/?-", amount, maxsplit=1)
    return Edge(
        words[0],
        words[1],
        words[2],
        negated,
        _number(value.strip(), f"{text!r}: the value") if measured else None,
        _number(tolerance[0].strip(), f"{text!r}: the tolerance", 0.001) if tolerance else None,
    )
