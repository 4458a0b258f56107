"""Which words in an example's box are the symbol's, as its copies on the same page show."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from zeroc.concepts.ink import FIELDS
from zeroc.ink.pattern import Pattern
from zeroc.ink.scale import is_in_place
from zeroc.ink.sighting import CLOSE, Sighting
from zeroc.match.copies import is_worth_reading
from zeroc.match.scene import Scene
from zeroc.words.captions import Surroundings
from zeroc.words.shown import SHOWN, likeness_of

_VOTERS, _VALUES = 24, 5
"""The copies whose words are read, and how many different words there show a value, not a kind."""
_VARIED = 3
"""Lettering that was not surely read is compared as ink, unless copies have so many other words."""
_AMOUNT = 3
"""A shorter number may be a misread stroke, or that of a keyed note on its leader."""
_WHOLE = 0.1
"""A copy that votes lacks no more, as a length over its size."""
_TAG = 6
"""More letters in a symbol are its description, unless another copy has them too."""


class Vote(NamedTuple):
    """Any other word is a value, which copies need not have."""

    required: list[str]
    drawn: list[str]
    """Those that are better compared as ink."""


def vote(
    pattern: Pattern,
    sightings: Sequence[Sighting],
    scene: Scene,
    unsure: Sequence[str],
    is_sketch: bool,
) -> Vote:
    """`unsure` are the example's words that were not surely read."""
    voters = _voters(sightings)
    around = [Surroundings(scene.lettering, one) for one in voters]
    result, letters = Vote([], []), sum(len(one.text) for one in pattern.ink.captions)
    for caption in pattern.ink.captions:
        read = [one.read_as(caption) for one in around]
        unread = [one for one, text in zip(voters, read, strict=True) if text is None]
        others = [one for one in read if one and one != caption.text]
        against = len(others) + sum(likeness_of(caption, one) <= SHOWN for one in unread)
        within, is_letter = caption in pattern.framed, len(caption.text) < 2
        shaky = len(unread) > 0.25 * len(read) or (is_letter and not scene.picture.is_plotted)
        is_value = _is_value(caption.text, others, within, pattern.standard.leads)
        enough = 1 + (letters > _TAG or is_sketch) if within else max(3, len(read) / 2)
        if is_value and not (is_letter and (not within or caption.text in unsure)):
            continue
        if caption.text in unsure:
            result.drawn.extend([caption.text] * (len(set(others)) < _VARIED))
        elif (is_letter and not within and len(pattern.ink.captions) <= FIELDS) or (
            shaky and within and against <= len(read) / 2
        ):
            result.drawn.append(caption.text)
        elif read.count(caption.text) >= max(enough, against):
            result.required.append(caption.text)
    return result


def _voters(sightings: Sequence[Sighting]) -> list[Sighting]:
    close = [
        one
        for one in sightings
        if (one.likeness > CLOSE or one.is_replica)
        and one.difference(one.pattern.standard).lack < _WHOLE
    ]
    if len(close) < _VOTERS / 2:  # Something may lie on the example, and make its copies unlike.
        close = [one for one in sightings if one in close or _is_likely(one)][:_VOTERS]
    return close[:: max(1, len(close) // _VOTERS)]


def _is_likely(one: Sighting) -> bool:
    found = one.difference(one.pattern.standard)
    return is_worth_reading(one) and is_in_place(one, found)


def _is_value(text: str, others: Sequence[str], within: bool, leads: int) -> bool:
    """A number on a wired symbol says how large it is, or which it is, and not what it is."""
    if len(set(others)) >= _VALUES or (leads > 0 and text[0].isdigit() and len(text) >= _AMOUNT):
        return True
    if leads > 1 and others and any(one[0].isdigit() for one in (text, *others)):
        return True
    return (leads > 1 or not within) and any(_form(one) == _form(text) for one in others)


def _form(text: str) -> str:
    return re.sub(r"[\d.,]+", "0", text)
