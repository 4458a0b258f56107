"""The words in the matches of learned symbols, and their labels."""

from collections.abc import Sequence
from dataclasses import replace

from zeroc.concepts.concept import WORD
from zeroc.match.match import Match
from zeroc.match.scene import Scene


def with_words(match: Match, scene: Scene) -> Match:
    """With the words inside it, and the lines that may be its label. Mostly nothing is read."""
    sighting = match.sighting
    if not sighting:
        return _of_parts(match, scene) if scene.pool.fits_layouts else match
    from zeroc.match.copies import is_worth_reading
    from zeroc.words.captions import Surroundings

    pattern = sighting.pattern
    wanted = bool(pattern.figure.label or pattern.ink.captions)
    if not wanted and match.fits:
        wanted = sighting.difference(pattern.standard).excess > 0
    if not wanted or not (match.fits or is_worth_reading(sighting)):
        return match
    if sighting not in scene.readings:
        around = Surroundings(scene.lettering, sighting)
        scene.readings[sighting] = around.inside, around.offers() if pattern.figure.label else ()
    inside, offers = scene.readings[sighting]
    words = [word for line in inside for word in line.text.split()]
    return replace(
        match, words=words, unsure=not all(line.is_sure for line in inside), offers=offers
    )


def _of_parts(match: Match, scene: Scene) -> Match:
    """A written concept has the words of its parts, and the label of its first symbol."""
    lines = [
        line
        for part in match.parts.values()
        for label, _ in part.labels
        if label.name == WORD
        and not label.negated
        and part.region
        and (
            line := getattr(scene.scorer.reading(scene.pool.owner(WORD)[0]), "lines", {}).get(
                part.region
            )
        )
    ]
    inner = [with_words(part.inner, scene) for part in match.parts.values() if part.inner]
    return replace(
        match,
        words=[word for line in lines for word in line.text.split()]
        or [w for m in inner for w in m.words],
        unsure=not all(line.is_sure for line in lines) or any(one.unsure for one in inner),
        offers=next((one.offers for one in inner if one.offers), ()),
    )


def labelled(matches: Sequence[Match]) -> list[Match]:
    """The matches of one page, each with its label. No line of text goes to two."""
    if not any(match.offers for match in matches):
        return list(matches)
    from zeroc.words.labels import assign

    return [
        replace(match, label=line.text, unsure=match.unsure or not line.is_sure) if line else match
        for match, line in zip(matches, assign([one.offers for one in matches]), strict=True)
    ]
