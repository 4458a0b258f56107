"""A box round several known symbols: a concept of those, and of how they are connected."""

from itertools import combinations, permutations

import numpy as np

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.ink import LEAD
from zeroc.concepts.library import Library
from zeroc.errors import ZeroCError
from zeroc.ink.planes import Points, mapped
from zeroc.ink.wires import Body, Net, trace_nets
from zeroc.learn.example import Example
from zeroc.learn.parse import groups
from zeroc.learn.twins import copies_in
from zeroc.match.bodies import body_of
from zeroc.match.match import Match
from zeroc.match.overlaps import resolve_overlaps
from zeroc.match.search import Search
from zeroc.pictures.region import Box

_APART = 0.6
"""Symbols that a wire joins are further apart than this share of the smaller one's size."""
_BENT = 0.15
"""The share of a wire that may run at a slant. More is the stroke of a larger symbol."""
_ON = 3
"""A wire passes within so many pixels of the lead that it continues."""


def assembly(name: str, library: Library, example: Example, asked: bool | None) -> Concept | None:
    """Unless it is `asked` for, None if the box rather holds one new symbol."""
    scene, box = example
    symbols = [one for one in library.symbols() if one.name != name]
    if asked is False or not (box and library.vocabulary.wired) or not symbols:
        return _none(example, asked)
    if not asked and len(copies_in(box, scene, symbols)) < 2:  # This is quick.
        return None
    found = (match for one in symbols for match in Search().near(one, scene, box))
    matches = [one for one in resolve_overlaps(list(found)) if one.fit and _holds(box, one.fit.box)]
    matches.sort(key=lambda one: one.fit.box if one.fit else ())
    if len(matches) < 2:
        return _none(example, asked)
    gray, corner = scene.picture.gray[box[0] : box[2], box[1] : box[3]], complex(box[1], box[0])
    bodies = [Body(*(one - corner for one in body_of(match))) for match in matches]
    nets, names = trace_nets(np.ascontiguousarray(gray), bodies), _names(matches)
    (connected,) = library.vocabulary.wired
    pairs = dict.fromkeys(pair for net in nets for pair in combinations(net.symbols, 2))
    edges = [Edge(names[a], connected, names[b]) for a, b in pairs]
    is_whole = len(set(groups(names, edges).values())) == 1
    at_leads = (_is_at_lead(net.points + corner, matches[i]) for net in nets for i in net.symbols)
    are_wires = (_is_wire(net, bodies) for net in nets)
    if not asked and not (is_whole and all(are_wires) and all(at_leads)):
        return None
    masks = scene.masks.numbers(match.region for match in matches)
    for relation in ("inside", "near"):
        for a, b in permutations(range(len(names)), 2):
            group = groups(names, edges)
            holds = scene.scorer.relation(relation, False, masks[[a]], masks[[b]])[0] < 0
            if holds and group[names[a]] != group[names[b]]:
                edges.append(Edge(names[a], relation, names[b]))
    if len(set(groups(names, edges).values())) > 1:
        raise ZeroCError(f"{example}: its symbols are neither connected nor near each other")
    parts = {part: (Label(match.concept),) for part, match in zip(names, matches, strict=True)}
    return Concept(name, parts, tuple(edges))


def _none(example: Example, asked: bool | None) -> Concept | None:
    if asked:
        raise ZeroCError(f"{example}: give a box that holds two or more symbols that were learned")
    return None


def _holds(outer: Box, inner: Box) -> bool:
    margin = 0.2 * max(inner[2] - inner[0], inner[3] - inner[1])
    return bool((np.subtract(inner, outer) * (1, 1, -1, -1) > -margin).all())


def _is_wire(net: Net, bodies: list[Body]) -> bool:
    sizes = [np.ptp(own.real) + np.ptp(own.imag) for own, _ in (bodies[i] for i in net.symbols)]
    points = set(net.points.tolist())
    square = sum(any({p - step, p + step} <= points for step in (1, 1j)) for p in points)
    return bool(len(points) > _APART * min(sizes) / 2 and square > (1 - _BENT) * len(points) - 8)


def _is_at_lead(wire: Points, match: Match) -> bool:
    """The link between the poles of a switch joins their sides, where no wire does."""
    sighting = match.sighting
    if not (sighting and sighting.pattern.standard.leads):
        return True
    standard = sighting.pattern.standard
    leads = np.argwhere(standard.ridge & (standard.roles == LEAD) & ~standard.hull) @ [1j, 1]
    poses = (sighting.pose @ one for one in sighting.pattern.symmetries)
    return any((abs(mapped(pose, leads)[:, None] - wire) < _ON).any() for pose in poses)


def _names(matches: list[Match]) -> list[str]:
    """Each after its symbol, and numbered if there are several."""
    plain = ["-".join(match.concept.replace(".", " ").split()) for match in matches]
    return [
        one + str(plain[:at].count(one) + 1) * (plain.count(one) > 1)
        for at, one in enumerate(plain)
    ]
