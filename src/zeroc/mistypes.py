"""An argument of a wrong type, as one clear line.

Types are looked at only after a call has failed, so whatever works by duck typing goes on working.
"""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from types import UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from zeroc.errors import ZeroCError

P = ParamSpec("P")
T = TypeVar("T")

_ALIKE: dict[Any, type] = {int: Integral, float: Real, Path: os.PathLike}


def explaining_types(kind: type[T]) -> type[T]:
    """A class whose public methods explain them."""
    for name, method in list(vars(kind).items()):
        if inspect.isfunction(method) and not name.startswith("_"):
            setattr(kind, name, explained(method))
    return kind


def explained(function: Callable[P, T]) -> Callable[P, T]:
    """A function that raises `ZeroCError` where it would trip over an argument's type."""

    @wraps(function)
    def call(*arguments: P.args, **named: P.kwargs) -> T:
        try:
            return function(*arguments, **named)
        except ZeroCError:
            raise
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            signature = inspect.signature(function)
            for name, given in signature.bind(*arguments, **named).arguments.items():
                parameter = signature.parameters[name]
                values = given if parameter.kind is parameter.VAR_POSITIONAL else [given]
                for value in (one for one in values if not _is(one, parameter.annotation)):
                    shown = " ".join(repr(value).split())
                    shown = shown if len(shown) <= 40 else f"this {type(value).__name__}"
                    raise ZeroCError(f"{function.__name__}: {name} cannot be {shown}") from error
            raise

    return call


def _is(value: object, hint: Any) -> bool:
    """False only where the value surely is no such thing."""
    origin, inner = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(_is(value, one) for one in inner)
    if not isinstance(origin, type) or hint in (Any, inspect.Parameter.empty):
        return True
    if issubclass(origin, Mapping) and inner:
        items = value.items() if isinstance(value, Mapping) else None
        return items is not None and all(all(map(_is, pair, inner)) for pair in items)
    if issubclass(origin, Iterable) and inner:
        if isinstance(value, str | bytes):  # Names may be given as "a,b".
            return isinstance(value, str) and _is(value, inner[0])
        if not isinstance(value, Collection):
            return isinstance(value, Iterable)
        if origin is tuple and inner[-1] is not Ellipsis:
            return len(value) == len(inner) and all(map(_is, value, inner))
        return all(_is(one, inner[0]) for one in value)
    return isinstance(value, _ALIKE.get(origin, origin))
