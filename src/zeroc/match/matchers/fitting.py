"""Fitting of a layout: the reading completes the parts of a learned symbol from the top down."""

from dataclasses import replace
from itertools import compress
from math import inf, log
from typing import final

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.match.boxes import gaps
from zeroc.match.degrees import EVEN, VIOLATED, term_cost
from zeroc.match.energy import clause_terms, label_terms
from zeroc.match.masks import MISSING
from zeroc.match.match import Match, Part
from zeroc.match.matchers.matcher import judged, threshold
from zeroc.match.overlaps import resolve_overlaps
from zeroc.match.scene import Scene
from zeroc.packs.pack import Fit
from zeroc.pictures.region import Region

FILLED = "filled"
"""The label of a layout's part whose path is the outline of a patch of ink."""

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
        fits = [fit for fit in _fits(graph, scene) if fit.energy <= most]
        if fits and scene.window:
            apart = gaps(np.array([fit.box for fit in fits]), np.array(scene.window))
            fits = list(compress(fits, apart < 0))
        if fits and not every:
            bound = place_fits(graph, scene, fits[:1])[0].energy
            fits = fits[:1] + [fit for fit in fits[1:] if fit.energy < bound]
        found = place_fits(graph, scene, fits) if fits else []
        found = sorted((one for one in found if one.score >= least), key=lambda one: one.cost)
        found = resolve_overlaps(found if every else found[:1], by_ink=False)
        return [judged(graph, scene, one) for one in sorted(found, key=lambda one: one.cost)]

    def nearest(self, graph: Graph, scene: Scene, graded: bool) -> Match:
        empty = Match(None, graph, {}, (), VIOLATED * len(graph.nodes), False, inf)
        return (self.matches(graph, scene, False, False, 0) or [empty])[0]


def _fits(graph: Graph, scene: Scene) -> list[Fit]:
    figure = graph.figure
    assert figure
    kinds = {
        name: tuple(label.name for label in node.labels if not label.negated)
        for name, node in graph.nodes.items()
    }
    key = (tuple(figure.strokes.items()), figure.size, figure.oriented, tuple(kinds.items()))
    if key not in scene.fits:
        fits = scene.tracing.fit(figure, kinds)
        shown = [fit for fit in fits if any(path is not None for path in fit.paths.values())]
        scene.fits[key] = sorted(shown, key=lambda fit: fit.energy)
    return scene.fits[key]


def place_fits(graph: Graph, scene: Scene, fits: list[Fit]) -> list[Match]:
    """Each energy is the sum of a fit's costs and of what the violated written terms add."""
    assert graph.figure
    masks, further = {}, {}
    for name, node in graph.nodes.items():
        filled = any(label.name == FILLED and not label.negated for label in node.labels)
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
        first, second = masks[edge.first], masks[edge.second]
        edges.append((edge, _added(scene.scorer.edge(edge, first, second), first * second)))
    tallies, *_ = clause_terms(graph, scene, np.column_stack(list(masks.values())))
    placements = []
    for row, fit in enumerate(fits):
        parts, shown, energy = {}, [], fit.energy
        for name, node in graph.nodes.items():
            region = scene.masks.regions[masks[name][row]] if masks[name][row] else None
            kinds = [label for label in node.labels if not label.negated]
            labels = [(label, round(float(fit.costs[name]) / len(kinds), 2)) for label in kinds]
            labels += [(label, added[row]) for label, added in further[name]]
            energy += sum(added[row] for _, added in further[name])
            parts[name] = Part(region, labels, None)
            if region and fit.costs[name] <= 0 and graph.figure.strokes[name].weight >= _TELLING:
                shown.append(region)
        relations = [(edge, added[row]) for edge, added in edges]
        energy += sum(added for _, added in relations)
        own = []
        for tally in (some[row] for some in tallies):
            added = 0.0 if tally.orphaned or tally.energy < 0 else _denied(energy, tally.energy)
            own.append(tally._replace(energy=round(added, 2)))
            energy += added
        region = Region.union(part.region for part in parts.values() if part.region)
        placements.append(
            Match(
                region,
                graph,
                parts,
                relations,
                round(energy, 2),
                fits=False,
                cost=float(np.logaddexp(0, energy)),
                whole=True,
                charges={name: round(float(cost), 2) for name, cost in fit.terms.items()},
                ink=Region.union(shown) if 0 < len(shown) < len(parts) else region,
                fit=fit,
                tallies=own,
            )
        )
    return placements


def _denied(energy: float, clause: float) -> float:
    """What a violated clause adds. It scales the score, so that no good fit can hide it."""
    cost = np.logaddexp(0, energy) + term_cost(clause)
    return float(cost + np.log1p(-np.exp(-cost)) - energy)


def _added(energies: np.ndarray, masks: np.ndarray) -> list[float]:
    """What a written term adds: nothing if it holds, or if its part is paid for as missing."""
    added: list[float] = (
        (term_cost(energies) - EVEN).clip(0).round(2) * (masks != MISSING)
    ).tolist()
    return added
