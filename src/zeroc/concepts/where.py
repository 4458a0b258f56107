"""A place in a concept file, for an error to name its line."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, final

from zeroc.errors import ZeroCError

_HEADER = "line of the header"
_TOKEN = re.compile(
    r"""\#.*|\[\s*\]|\{\s*\}|[][{}=,\n]
    |"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'
    |[^][{}=,\#"'\s][^][{}=,\#"'\n]*""",
    re.VERBOSE,
)


@final
@dataclass(frozen=True)
class Where:
    """`where / key` goes one table or list deeper."""

    source: str = ""
    text: str = ""
    """Valid TOML. Without it no line is named."""
    keys: tuple[str | int, ...] = ()
    """The first is the concept's name."""

    def __truediv__(self, key: str | int) -> "Where":
        return replace(self, keys=(*self.keys, key))

    def error(self, cause: str, kind: type[ZeroCError] = ZeroCError) -> ZeroCError:
        line = _line(_numbered(self.text), self.keys)
        places = [self.source, line and f"line {line}", self.keys and f"concept {self.keys[0]!r}"]
        return kind(": ".join([*map(str, filter(None, places)), cause]))


def _line(value: Any, keys: tuple[str | int, ...]) -> int:
    for key in keys:
        if isinstance(value, dict) and isinstance(key, str):
            value = value.get(
                key, {name.lower(): one for name, one in value.items()}.get(key, value)
            )
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
    while not isinstance(value, int):
        value = next(iter(value.values() if isinstance(value, dict) else value), 0)
    return value


@lru_cache(maxsize=4)
def _numbered(text: str) -> dict[str, Any]:
    """The same tables, with its line in place of each value. `tomllib` keeps no positions."""
    brackets: list[str] = []
    line, before, header = 1, "\n", False

    def mark(token: re.Match[str]) -> str:
        nonlocal line, before, header
        word = new = token[0]
        is_value = before == "=" or brackets[-1:] == ["["]
        if word == "\n" and header:
            new, header = f'\n"{_HEADER}" = {line}\n', False
        elif word in ("[", "{"):
            header |= not is_value
            brackets.extend(word * is_value)
        elif word in ("]", "}"):
            del brackets[-1:]
        elif is_value and word[0] not in "#,=\n":
            new = str(line)
        line, before = line + word.count("\n"), word
        return new

    try:
        return tomllib.loads(_TOKEN.sub(mark, text + "\n"))
    except tomllib.TOMLDecodeError:  # The file has a key like the mark of a header.
        return {}
