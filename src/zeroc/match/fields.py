"""The fields that a result reports. Its JSON, its CSV row and the API's schema follow from them.

A field or a property is reported if its type is annotated with `Reported`:

>>> from dataclasses import dataclass
>>> @dataclass
... class Tag:
...     text: Annotated[str, Reported("What it says.")] = "P-1"
>>> report(Tag())
{'text': 'P-1'}
"""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import get_annotations
from typing import Annotated, Any, NamedTuple, get_args, get_origin


class Reported(NamedTuple):
    meaning: str
    counted: bool = False
    """Whether a count lists it too. The CSV then has a column for it."""
    digits: int | None = None
    when: Callable[[Any], object] | None = None
    """Whether a result has it, if not all do."""


@cache
def reported(kind: type) -> dict[str, tuple[Any, Reported]]:
    """A class's reported fields by name, each with its type: properties first, and in order."""
    hints: dict[str, Any] = {}
    for owner in kind.__mro__:
        getters = {name: one.fget for name, one in vars(owner).items() if isinstance(one, property)}
        declared = {name: getter.__annotations__["return"] for name, getter in getters.items()}
        hints |= {n: h for n, h in (declared | get_annotations(owner)).items() if n not in hints}
    return {name: get_args(hint) for name, hint in hints.items() if get_origin(hint) is Annotated}


def report(result: Any, counted: bool = False) -> dict[str, Any]:
    """A result as plain values: all of it, or what a count lists."""
    return {
        name: _plain(getattr(result, name), how.digits)
        for name, (_, how) in reported(result.__class__).items()
        if (how.counted or not counted) and (how.when is None or how.when(result))
    }


def _plain(value: Any, digits: int | None = None) -> Any:
    """A list is taken to be plain already, as it may hold a million pixels."""
    if isinstance(value, float):
        return value if digits is None else round(value, digits)
    if value is None or isinstance(value, str | int | list):
        return value
    if isinstance(value, tuple):
        return [_plain(one, digits) for one in value]
    if isinstance(value, Mapping):
        return {name: _plain(one, digits) for name, one in value.items()}
    return report(value)
