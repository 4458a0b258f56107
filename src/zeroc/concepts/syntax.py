"""Reading concept files. See docs/concepts.md."""

import dataclasses
import math
import re
import tomllib
from base64 import b64decode
from functools import partial
from pathlib import Path
from typing import Any

from zeroc import limits
from zeroc.concepts.concept import AREA, WORD, Concept, Count, Edge, Label
from zeroc.concepts.figure import UNFRAMED, Figure, Stroke
from zeroc.concepts.ink import MARKS, PATHS, Border, Caption, Ink
from zeroc.concepts.where import Where
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.files import decode, read_bytes

FORMAT = 3
"""Files are written in this format, and read in it and all earlier ones."""
_FORMATS = range(1, FORMAT + 1)
_OF_LAYOUT = (
    "layout",
    "oriented",
    "transparent",
    "frame",
    "ink",
    "words",
    "label",
    "sizes",
    "angles",
)
_INNER = ("parts", "relations", "any", "none", "count", "whole", "description")
_KEYS = (*_INNER, *_OF_LAYOUT, "unlike", "min_score")
_CAUSES = {
    "Unclosed array": "a comma or a closing ] is missing",
    "Unclosed inline table": "a comma or a closing } is missing",
    "Invalid value": 'a value is missing, or lacks its "quotes"',
    "Illegal character '\\n'": "a closing quote is missing",
    "Unterminated string": "a closing quote is missing",
    "Invalid initial character for a key part": "a name is missing; { and } share one line",
    "Expected newline or end of document after a statement": "more follows than the line can hold",
}
"""By the words of `tomllib`."""


def _plainly(message: str) -> str:
    cause, at, place = message.rpartition(" (at ")
    return f"{_CAUSES.get(cause, cause)}{at}{place}"


def read_text(path: Path) -> str:
    return decode(read_bytes(path, limits.CONCEPT_FILE_BYTES), path)


def _pasted(text: str, message: str) -> str | None:
    """What a text that was copied from elsewhere brought along, if that is where it fails."""
    place = re.search(r"line (\d+), column (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else text
    signs = {
        "\r(?!\n|$)": "its lines end in CR alone; save it with LF or CRLF line ends",
        "```": "it holds a Markdown fence; delete the lines with ```",
        "[\xa0\u2007\u202f\u3000]": "it holds a no-break space; type a plain one",
        "[\u201c\u201d\u2018\u2019]": "it holds curly quotes; type straight ones",
    }
    cause = next((cause for sign, cause in signs.items() if re.search(sign, line)), None)
    return cause and f"{cause} (at line {place[1] if place else 1})"


def parse_concepts(text: str, source: object) -> dict[str, Concept]:
    """The definitions in a concept file's text, in order. `source` names it in errors."""
    if len(text) > limits.CONCEPT_FILE_BYTES:
        raise LimitError(f"{source}: longer than the limit of {limits.CONCEPT_FILE_BYTES:,} bytes")
    try:
        tables = tomllib.loads(text)
    except ValueError as error:  # Its own errors, and an integer with thousands of digits.
        cause = _pasted(text, str(error)) or _plainly(str(error))
        raise ZeroCError(f"{source}: not valid TOML: {cause}") from error
    except RecursionError as error:
        raise ZeroCError(f"{source}: not a concept file: it is nested too deeply") from error
    if not isinstance(tables.get("format", {}), dict):
        version = tables.pop("format")
        if version not in (*_FORMATS, *map(str, _FORMATS)):
            raise ZeroCError(
                f"{source}: format {version!r} is unknown; this ZeroC reads 1 to {FORMAT}"
            )
    file = Where(str(source), text)
    return {name: _concept(table, file / name, _KEYS) for name, table in tables.items()}


def _concept(table: Any, where: Where, keys: tuple[str, ...]) -> Concept:
    """With other `keys` than all, an inner concept."""
    if not isinstance(table, dict):
        raise where.error("a definition starts with its name in brackets, such as [hook]")
    if len(where.keys) > 2 * limits.DEPTH + 1:
        raise where.error(f"nested deeper than the limit of {limits.DEPTH} levels", LimitError)
    fields, inner = _fields(table, keys, where), keys != _KEYS
    beside = inner or "parts" in fields
    alternatives = _others("any", fields, where, _INNER if beside else _KEYS)
    if "any" in fields and not alternatives:
        raise (where / "any").error("any needs at least one concept")
    absent = _others("none", fields, where, _INNER)
    counts = tuple(_count(*entry) for entry in _listed("count", fields, where))
    edges = tuple(_edge(*entry) for entry in _listed("relations", fields, where))
    if alternatives and (absent or counts) and not (edges or "parts" in fields):
        raise where.error('beside none or count, name the choice and write parts = { it = "NAME" }')
    enough = (alternatives or absent or counts or edges) and (inner or not edges)
    parts = {} if enough and not fields.keys() & {"parts", "layout"} else _parts(fields, where)
    least, note = fields.get("min_score"), fields.get("description", "")
    return Concept(
        str(where.keys[0]),
        parts,
        edges,
        _flag(fields, "whole", where),
        _figure(fields, list(parts), where),
        alternatives,
        _others("unlike", fields, where, _KEYS),
        None if least is None else _number(least, "min_score", where / "min_score", 0, 1),
        absent,
        counts,
        " ".join(" ".join(map(str, note if isinstance(note, list) else [note])).split()),
    )


def _fields(table: dict[str, Any], known: tuple[str, ...], where: Where) -> dict[str, Any]:
    for key in (key for key in table if key.lower() not in known):
        if key.lower() in _KEYS and "parts" in known:
            cause = f"an inner concept takes no {key}; name the concept, and use it as a part"
        elif key.lower() in ("min", "max"):
            cause = f"{key} belongs in an entry of count"
        else:
            cause = f"unknown key {key!r}{suggest(key, known)}"
        raise (where / key).error(cause)
    return {key.lower(): value for key, value in table.items()}


def _listed(key: str, fields: dict[str, Any], where: Where) -> list[tuple[Any, Where]]:
    """The entries under a key, with their places. One alone needs no brackets."""
    value = fields.get(key, [])
    entries = value if isinstance(value, list) else [value]
    return [(one, where / key / index) for index, one in enumerate(entries)]


def _flag(fields: dict[str, Any], key: str, where: Where) -> bool:
    if not isinstance(value := fields.get(key, False), bool):
        raise (where / key).error(f"{key} must be true or false")
    return value


def _number(value: Any, what: str, where: Where, low: float = -1e6, high: float = 1e6) -> float:
    try:
        number = float(value)
    except (OverflowError, TypeError, ValueError):
        number = math.nan
    if isinstance(value, bool) or not low <= number <= high:
        raise where.error(
            f"{what} must be a number from {low:,.15g} to {high:,.15g}, not {value!r}"
        )
    return number


def _others(
    key: str, fields: dict[str, Any], where: Where, keys: tuple[str, ...]
) -> tuple[str | Concept, ...]:
    """The concepts under a key, each a name or a table."""
    others: list[str | Concept] = []
    for one, at in _listed(key, fields, where):
        if not isinstance(one, str | dict):
            raise at.error(f"an entry of {key} is the name of a concept, or a table with parts")
        others.append(one.strip() if isinstance(one, str) else _concept(one, at, keys))
    return tuple(others)


def _count(table: Any, where: Where) -> Count:
    fields = _fields(table, (*_INNER, "min", "max"), where) if isinstance(table, dict) else {}
    bounds: dict[str, int] = {}
    for key in fields.keys() & {"min", "max"}:
        number = _number(fields.pop(key), key, where / key, 0, limits.MATCHES)
        if number % 1:
            raise (where / key).error(f"{key} must be a whole number, not {number:g}")
        bounds[key] = int(number)
    least, most = bounds.get("min", 0), bounds.get("max")
    if most is None and not least:
        raise where.error(
            'a count needs min above 0, or max: { parts = { a = "line" }, min = 2, max = 3 }'
        )
    if most is not None and least > most:
        raise (where / "min").error(f"min is {least}, which is more than max")
    return Count(_concept(fields, where, _INNER), least, most)


def _parts(fields: dict[str, Any], where: Where) -> dict[str, tuple[Label, ...]]:
    parts, where = fields.get("parts"), where / "parts"
    if not isinstance(parts, dict) or not parts:
        raise where.error('it needs parts, such as parts = { a = "line", b = "line" }')
    most = limits.FIGURE_PARTS if "layout" in fields else limits.PARTS
    if len(parts) > most:
        raise where.error(
            f"{len(parts)} parts; the limit is {most}, so group some of them", LimitError
        )
    for part in parts:
        if part.split() != [part] or "." in part or part.lower() == "not":
            raise (where / part).error(f"{part!r} cannot name a part: use one word without a dot")
    return {part: _labels(part, value, where / part) for part, value in parts.items()}


def _figure(fields: dict[str, Any], parts: list[str], where: Where) -> Figure | None:
    if "layout" not in fields:
        for key in fields.keys() & set(_OF_LAYOUT):
            raise (where / key).error(f"{key} needs a layout")
        return None
    layout, frame, within = fields["layout"], fields.get("frame"), where / "layout"
    if not isinstance(layout, dict):
        raise within.error('a layout reads layout.PART = { path = "0,0 0,40", width = 3 }')
    for part in sorted(layout.keys() - set(parts)):
        raise (within / part).error(
            f"the layout has {part!r}, which is no part{suggest(part, parts)}"
        )
    if frame is not None and (not isinstance(frame, list) or len(frame) != 2):
        raise (where / "frame").error("a frame reads frame = [HEIGHT, WIDTH]")
    sides = [_number(side, "a side of the frame", where / "frame", 1) for side in frame or ()]
    height, width = sides or UNFRAMED
    strokes = {part: _stroke(part, layout[part], within / part) for part in parts if part in layout}
    if frame is None and "ink" in fields:
        raise (where / "ink").error("ink needs the frame that it was learned with")
    if "label" in fields and "ink" not in fields:
        raise (where / "label").error("a label needs ink; learn the symbol with --label")
    sizes = [_number(one, "a size", at, 0.01, 100) for one, at in _listed("sizes", fields, where)]
    if sizes and (len(sizes) != 2 or sizes[0] > sizes[1]):
        raise (where / "sizes").error("sizes reads sizes = [LEAST, MOST], such as [0.9, 1.1]")
    words = tuple(_word(*entry) for entry in _listed("words", fields, where))
    if words and "ink" not in fields:
        raise (where / "words").error('words needs ink; without it, add a part "word = ..."')
    if (transparent := _flag(fields, "transparent", where)) and "ink" in fields:
        raise (where / "transparent").error("only a layout without ink can be transparent")
    return Figure(
        strokes,
        (height, width),
        _flag(fields, "oriented", where),
        _ink(fields["ink"], where / "ink") if "ink" in fields else None,
        words,
        _caption(fields["label"], where / "label") if "label" in fields else None,
        (sizes[0], sizes[1]) if sizes else None,
        tuple(_number(one, "an angle", at) for one, at in _listed("angles", fields, where)),
        transparent,
    )


def _ink(table: Any, where: Where) -> Ink:
    known = tuple(one.name for one in dataclasses.fields(Ink))
    fields = _fields(table, known, where) if isinstance(table, dict) else {}
    top, left, bottom, right = _numbers(fields, "box", 4, where)
    color = str(fields.get("color", "#000000"))
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise (where / "color").error(f"the colour must read #rrggbb, not {color!r}")
    red, green, blue = bytes.fromhex(color[1:])
    captions = tuple(_caption(*entry) for entry in _listed("captions", fields, where))
    border = _border(fields["border"], where / "border") if "border" in fields else None
    file, unlettered = str(fields.get("file", "")), _flag(fields, "unlettered", where)
    listed = _listed("paths", fields, where)[:PATHS]
    paths = tuple(tuple(_numbers({"a path": one}, "a path", 5, at)) for one, at in listed)
    attached = _flag(fields, "attached", where)
    dust = _number(fields.get("dust", 0), "dust", where / "dust", 0, 1e5)
    try:
        png, box, rgb = b64decode(fields["png"]), (top, left, bottom, right), (red, green, blue)
        ink = Ink(png, box, rgb, captions, border, file, unlettered, paths, attached, dust)
        ink.check()
    except (KeyError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise where.error(
            "the ink is damaged; delete its lines, or learn the symbol again"
        ) from error
    return ink


def _border(table: Any, where: Where) -> Border:
    fields = _fields(table, Border._fields, where) if isinstance(table, dict) else {}
    short, long = map(round, _numbers(fields, "size", 2, where, 1))
    if not re.fullmatch(f"[0-9a-fA-F]{{{MARKS}}}", marks := str(fields.get("marks"))):
        raise where.error("the border is damaged; delete its line")
    return Border((short, long), _number(fields.get("turn", 0), "turn", where / "turn"), marks)


def _caption(table: Any, where: Where) -> Caption:
    fields = _fields(table, Caption._fields, where) if isinstance(table, dict) else {}
    (row, column), (height, length) = (
        _numbers(fields, "at", 2, where),
        _numbers(fields, "size", 2, where, 1),
    )
    turn = _number(fields.get("turn", 0), "turn", where / "turn")
    return Caption(_word(fields.get("text"), where / "text"), (row, column), (height, length), turn)


def _numbers(
    fields: dict[str, Any], key: str, count: int, where: Where, low: float = -1e5
) -> list[float]:
    numbers = [_number(one, key, at, low, 1e5) for one, at in _listed(key, fields, where)]
    if len(numbers) != count:
        raise (where / key).error(f"{key} needs {count} numbers")
    return numbers


def _word(value: Any, where: Where) -> str:
    word = " ".join(str(value).split()) if isinstance(value, str | int) else ""
    if not 0 < len(word) <= limits.WORD:
        raise where.error(f"a word has 1 to {limits.WORD} letters, in quotes")
    if re.search(r"\[(?!!?.[^]]*\])", word):
        raise where.error(f"the pattern {word!r} lacks a closing ]; write [[] for the sign itself")
    return word


def _stroke(part: str, table: Any, where: Where) -> Stroke:
    keys = ("path", "arcs", "width", "weight")
    fields = _fields(table, keys, where) if isinstance(table, dict) else {"path": table}
    path, what = fields.get("arcs", fields.get("path")), f"layout.{part}"
    words = re.sub(r" ?, ?", ",", " ".join(path.split())).split() if isinstance(path, str) else []
    points = [word.split(",") for word in words]
    if not points or any(len(point) != 2 for point in points):
        raise where.error(f'{what} needs a path of ROW,COLUMN points, such as path = "0,0 0,40"')
    if "arcs" in fields and ("path" in fields or len(points) < 3 or len(points) % 2 == 0):
        raise where.error(f"{what}: arcs stands in place of path, and has 3, 5, 7 or more points")
    coordinate = partial(_number, what=f"{what}: a row or column", where=where / "path")
    return Stroke(
        tuple((coordinate(row), coordinate(column)) for row, column in points),
        _number(fields.get("width", 1), f"{what}: width", where / "width", 0.1, 10_000),
        _number(fields.get("weight", 1), f"{what}: weight", where / "weight", 0, 100),
        "arcs" in fields,
    )


def _labels(part: str, value: Any, where: Where) -> tuple[Label, ...]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise where.error(f"part {part!r} must name a concept or a list of concepts")
    labels = []
    for name in names:
        first, *rest = name.split()
        negated = first.lower() == "not" and bool(rest)
        label = Label(" ".join(rest) if negated else name.strip(), negated)
        if worded := re.fullmatch(rf"(?is){WORD} *= *(.*)", label.name):
            label = Label(WORD, negated, _word(worded[1], where))
        elif sized := re.fullmatch(rf"(?is){AREA} *= *(.*)", label.name):
            if not re.fullmatch("[1-9][0-9]{0,8}", sized[1]):
                raise where.error(f"part {part!r}: an area is a number of cells, as in 'area = 6'")
            label = Label(AREA, negated, sized[1])
        elif drawn := re.fullmatch(r"([\w-]+) += +([#./\s]+)", label.name):
            rows = drawn[2].replace("/", " ").split()
            if "#" not in drawn[2] or len(set(map(len, rows))) > 1:
                raise where.error(f"part {part!r}: a pattern needs a # and rows of one length")
            label = Label(drawn[1], negated, "/".join(rows))
        labels.append(label)
    return tuple(labels)


def _edge(text: Any, where: Where) -> Edge:
    words, negated = text.split() if isinstance(text, str) else [], False
    start = 3 + any(word.lower() == "not" for word in words[:2] if len(words) > 3)
    amount = " ".join(words[start:])
    if measured := amount.startswith("="):
        words, amount = words[:start], amount[1:]
    for at in (0, 1):  # "not a inside b" and "a not inside b"
        if len(words) == 4 and words[at].lower() == "not":
            negated = bool(words.pop(at))
    if len(words) != 3:
        raise where.error(
            f'relation {text!r} must read "PART RELATION PART" or start with "not";'
            ' a measure ends like " = 60 ± 10"'
        )
    value, *slack = re.split(r"±|\+/?-", amount, maxsplit=1)
    return Edge(
        words[0],
        words[1],
        words[2],
        negated,
        _number(value.strip(), f"{text!r}: the value", where) if measured else None,
        _number(slack[0].strip(), f"{text!r}: the tolerance", where, 0.001) if slack else None,
    )
