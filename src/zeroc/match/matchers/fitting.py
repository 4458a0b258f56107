"""Fitting of a layout: the reading completes the parts of a learned symbol from the top down."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf, log
from typing import TYPE_CHECKING, final

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.match.boxes import gaps
from zeroc.match.degrees import EVEN, VIOLATED, term_cost
from zeroc.match.energy import clause_terms, label_terms
from zeroc.match.falsehoods import FILLED, falsehoods
from zeroc.match.masks import MISSING
from zeroc.match.match import Match, Part
from zeroc.match.matchers.matcher import judged, threshold
from zeroc.match.overlaps import resolve_overlaps
from zeroc.match.scene import Scene
from zeroc.packs.pack import Fit
from zeroc.pictures.region import Region

if TYPE_CHECKING:
    from zeroc.match.copies import Copy

_TELLING = 0.5
"""A part of less weight, such as a wire, is no ink to compete for."""


@final
class LayoutFitting:
    """The score is sigmoid(-energy). No term lowers it, so hopeless fits are never scored."""

    def matches(
        self, graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None
    ) -> list[Match]:
        least = threshold(graph, scene, min_score) or 0
        most = inf if least <= 0 else -inf if least >= 1 else log((1 - least) / least)
        copies = [one for one in _copies(graph, scene) if one.fit.energy <= most]
        if copies and scene.window:
            apart = gaps(np.array([one.fit.box for one in copies]), np.array(scene.window))
            copies = [one for one, gap in zip(copies, apart, strict=True) if gap < 0]
        if copies and not every:
            bound = _placed(graph, scene, copies[:1])[0].energy
            copies = copies[:1] + [one for one in copies[1:] if one.fit.energy < bound]
        found = _placed(graph, scene, copies) if copies else []
        found = sorted((one for one in found if one.score >= least), key=lambda one: one.cost)
        found = resolve_overlaps(found if every else found[:1], by_ink=False)
        return [judged(graph, scene, one) for one in sorted(found, key=lambda one: one.cost)]

    def nearest(self, graph: Graph, scene: Scene, graded: bool) -> Match:
        empty = Match(None, graph, {}, (), VIOLATED * len(graph.nodes), False, inf)
        return (self.matches(graph, scene, False, False, 0) or [empty])[0]


def _copies(graph: Graph, scene: Scene) -> "list[Copy]":
    from zeroc.match.copies import Copy, copies  # A grid is answered without OpenCV.
    from zeroc.match.repeats import with_repeats

    figure = graph.figure
    assert figure
    kinds = {
        name: tuple(label.name for label in node.labels if not label.negated)
        for name, node in graph.nodes.items()
    }
    settled = bool(figure.ink) and scene.is_settled(figure)
    key = (figure, tuple(kinds.items()), settled)
    if key not in scene.fits:
        fits = [] if figure.ink else with_repeats(figure, scene.tracing.fit(figure, kinds), scene)
        found = copies(figure, kinds, scene, settled) if figure.ink else list(map(Copy, fits))
        scene.fits[key] = found
    found = scene.fits[key]
    if figure.ink:
        scene.sightings[figure] = [one.sighting for one in found if one.sighting]
    found = [one for one in found if any(path is not None for path in one.fit.paths.values())]
    found = [one for one in found if figure.allows(one.fit.size, one.fit.turn)]
    return sorted(found, key=lambda one: one.fit.energy)


def _placed(graph: Graph, scene: Scene, copies: "Sequence[Copy]") -> list[Match]:
    new = [one for one in copies if (graph, id(one)) not in scene.placed]
    placed = place_fits(graph, scene, [one.fit for one in new]) if new else []
    for one, match in zip(new, placed, strict=True):
        differs = one.weight.differs if one.weight else ""
        scene.placed[graph, id(one)] = replace(match, sighting=one.sighting, differs=differs)
    return [scene.placed[graph, id(one)] for one in copies]


def place_fits(graph: Graph, scene: Scene, fits: list[Fit]) -> list[Match]:
    """Each energy is the sum of a fit's costs and of what the violated written terms add.

    A term that a bent fit misses adds a little. One that is false of the layout itself, like a
    violated clause, scales the score, so that no good fit can hide it.
    """
    assert graph.figure
    masks, further = {}, {}
    bent = np.array([any(fit.costs.values()) for fit in fits])
    for name, node in graph.nodes.items():
        filled = not FILLED.isdisjoint(node.labels)
        masks[name] = scene.masks.numbers(
            None
            if (path := fit.paths[name]) is None
            else Region.from_paths([path], fit.widths[name], filled, scene.picture.shape)
            for fit in fits
        )
        denied = replace(node, labels=tuple(label for label in node.labels if label.negated))
        terms = label_terms(denied, scene, masks[name])
        further[name] = [(label, _added(energies, masks[name])) for label, energies in terms]
    edges = []
    for edge in graph.edges:
        first, second = masks[edge.first] * bent, masks[edge.second] * bent
        energies = scene.scorer.edge(edge, first, second) if bent.any() else np.zeros(len(fits))
        edges.append((edge, _added(energies, first * second)))
    tallies, *_ = clause_terms(graph, scene, np.column_stack(list(masks.values())))
    additions = [added for _, added in edges] + [a for some in further.values() for _, a in some]
    placements = []
    for row, fit in enumerate(fits):
        false = falsehoods(graph, scene, fit)
        total = _Total(fit.energy + sum(added[row] for added in additions))
        parts, shown = {}, []
        for name, node in graph.nodes.items():
            region = scene.masks.regions[masks[name][row]] if masks[name][row] else None
            kinds = [label for label in node.labels if not label.negated]
            share = round(float(fit.costs[name]) / max(1, len(kinds)), 2)
            labels = [(one, share + total.deny((name, one) in false)) for one in kinds]
            labels += [(one, a[row] + total.deny((name, one) in false)) for one, a in further[name]]
            parts[name] = Part(region, labels, None)
            if region and fit.costs[name] <= 0 and graph.figure.strokes[name].weight >= _TELLING:
                shown.append(region)
        relations = [(edge, added[row] + total.deny(edge in false)) for edge, added in edges]
        own = [
            tally._replace(
                energy=total.deny(not tally.orphaned and tally.energy >= 0, tally.energy)
            )
            for tally in (some[row] for some in tallies)
        ]
        region = Region.union(part.region for part in parts.values() if part.region)
        placements.append(
            Match(
                region,
                graph,
                parts,
                relations,
                round(total.energy, 2),
                fits=False,
                cost=float(np.logaddexp(0, total.energy)),
                whole=True,
                charges={name: round(float(cost), 2) for name, cost in fit.terms.items()},
                ink=Region.union(shown) if 0 < len(shown) < len(parts) else region,
                fit=fit,
                tallies=own,
                denied=total.denied,
            )
        )
    return placements


@final
class _Total:
    def __init__(self, energy: float) -> None:
        self.energy, self.denied = energy, 0.0

    def deny(self, violated: bool, energy: float = VIOLATED) -> float:
        """Scale the score by a term's chance, and say what that adds to the energy."""
        if not violated:
            return 0.0
        before, self.denied = self.energy, self.denied + float(term_cost(energy))
        self.energy = energy_at(float(np.logaddexp(0, before) + term_cost(energy)))
        return round(self.energy - before, 2)


def energy_at(cost: float) -> float:
    """The energy of a fit whose score has this cost."""
    return float(np.log(np.expm1(max(cost, 1e-12))))


def _added(energies: np.ndarray, masks: np.ndarray) -> list[float]:
    """What a written term adds: nothing if it holds, or if its part is paid for as missing."""
    added: list[float] = (
        (term_cost(energies) - EVEN).clip(0).round(2) * (masks != MISSING)
    ).tolist()
    return added
