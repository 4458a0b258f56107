"""A definition's text as its author wrote it, with the comments."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tomlkit

from zeroc.concepts.syntax import parse_concepts
from zeroc.concepts.write import format_concept
from zeroc.errors import ZeroCError

_PIECE = re.compile(
    r"""\"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
    r"|(?P<comment>#[^\r\n]*)|(?P<end>\r?\n|\Z)"
)


def from_table(name: str, table: dict[str, Any]) -> str:
    """The usual text of a definition that is given as TOML's values."""
    try:
        text = tomlkit.dumps({name: table})
    except (TypeError, ValueError) as error:
        raise ZeroCError(f"concept {name!r}: {error}") from error
    try:
        return format_concept(parse_concepts(text, "")[name])
    except ZeroCError as error:  # Nobody has seen that text, so its lines mean nothing.
        raise ZeroCError(re.sub(r"^line \d+: ", "", str(error))) from error


def blocks(text: str) -> dict[str, str]:
    """The text of each definition that has one run of tables, with the comments just above it."""
    runs: list[tuple[str | None, list[str]]] = [(None, [])]
    for line in text.splitlines(keepends=True):
        name, lines = runs[-1]
        with suppress(tomllib.TOMLDecodeError):
            name = next(iter(tomllib.loads(line))) if line.lstrip().startswith("[") else name
        if name != runs[-1][0]:
            above: list[str] = []
            while lines and lines[-1].lstrip().startswith("#"):
                above.insert(0, lines.pop())
            runs.append((name, above))
        runs[-1][1].append(line)
    whole, found = tomllib.loads(text), {}
    for name, lines in runs[1:]:
        block = "".join(lines).rstrip()
        with suppress(tomllib.TOMLDecodeError):
            if name in whole and tomllib.loads(block) == {name: whole[name]}:
                found[str(name)] = block
    return found


def has_comments(text: str) -> bool:
    return any(comment for _, comment in _lines(text))


def with_comments(new: str, old: str) -> str:
    """A definition with the comments of an earlier text, at the lines most like their own."""
    lines = [code for code, _ in _lines(new.rstrip())]
    above, beside = ([list[str]() for _ in [*lines, ""]] for _ in range(2))
    waiting, at = list[str](), 0
    for code, comment in _lines(old):
        if not code.strip():
            waiting += [comment] * bool(comment)
            continue
        at = _most_like(code, lines, at)
        above[at] += waiting
        beside[at] += [comment] * bool(comment)
        waiting = []
    written = []
    for code, before, after in zip(lines, above, beside, strict=False):
        indent = code[: len(code) - len(code.lstrip())]
        written += [indent + comment for comment in before] + ["  ".join([code, *after])]
    return "\n".join([*written, *waiting, ""])


def _most_like(code: str, lines: list[str], start: int) -> int:
    """The next line that holds the same, or else has the same key; or else `start`."""
    value, key = (re.sub(r"[\s,]", "", piece) for piece in (code, code.partition("=")[0]))
    order = [*range(start, len(lines)), *range(start)]
    packed = [re.sub(r"[\s,]", "", line) for line in lines]
    same = (at for at in order if len(value) > 1 and value in packed[at])
    keyed = (at for at in order if packed[at].partition("=")[0] == key)
    return next(same, next(keyed, start))


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line's code and comment. A string of several lines stays in one."""
    start, stop, comment = 0, None, ""
    for piece in _PIECE.finditer(text):
        if piece["comment"]:
            stop, comment = piece.start(), piece["comment"].rstrip()
        elif piece["end"] is not None:
            yield text[start : piece.start() if stop is None else stop].rstrip(), comment
            start, stop, comment = piece.end(), None, ""
