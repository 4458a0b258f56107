"""Which of a drawing's layers are read."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from zeroc.errors import ZeroCError

_LISTED = 40


def chosen_layers(layers: Mapping[str, bool], wanted: Sequence[str], source: str) -> set[str]:
    """`layers` says which are shown by default. `wanted` has names, or patterns with * and ?.

    >>> chosen_layers({"E-LITE": True, "E-TEXT": True, "A": True}, ["e-*", "not E-TEXT"], "")
    {'E-LITE'}
    """
    named: dict[bool, set[str]] = {False: set(), True: set()}
    for text in wanted:
        negated = text.lower().startswith("not ")
        pattern = text[4 * negated :].strip().casefold().replace("[", "[[]")
        if not (found := {name for name in layers if fnmatchcase(name.casefold(), pattern)}):
            listed = ", ".join([*layers][:_LISTED]) + ", …" * (len(layers) > _LISTED)
            has = f"its layers are {listed}" if layers else "it has none"
            raise ZeroCError(f"{source}: it has no layer {text[4 * negated :]!r}; {has}")
        named[negated] |= found
    return (named[False] or {name for name, shown in layers.items() if shown}) - named[True]
