"""The composed energy of Eq. 3: the one definition of a match, whichever solver found it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph, Node
from zeroc.match.boxes import Ints
from zeroc.match.degrees import DEAREST, ORPHANED, VIOLATED, Reals, term_cost
from zeroc.match.masks import MISSING
from zeroc.match.match import OVERLAP, Match, Outcome, Part, Tally
from zeroc.match.scene import Scene
from zeroc.pictures.region import Region


@runtime_checkable
class Solver(Protocol):
    def find(
        self, graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None = None
    ) -> Outcome:
        """The best match, or `every` distinct one; with `whole`, only whole objects."""

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        """Masks that may be instances of these primitive concepts (Algorithm 1, steps 1 to 3)."""

    def label(self, scene: Scene, *regions: Region) -> str:
        """The primitive concept of one mask, or the relation of two, of lowest energy."""


@runtime_checkable
class Parser(Protocol):
    """A solver that takes all steps of Algorithm 1 by itself."""

    def parse(
        self, scene: Scene, concepts: Sequence[str], relations: Sequence[str]
    ) -> tuple[list[tuple[Region, str]], list[tuple[int, str, int]]]:
        """Masks in reading order, each with its concept, and the relations of their indices."""


def place(graph: Graph, scene: Scene, leaves: Mapping[str, Region | None]) -> Match:
    """Eq. 3 for one mask per leaf path, with the overlap and whole-object terms."""
    masks = scene.masks.numbers(leaves[path] for path in graph.leaves)
    first, second = np.triu_indices(len(graph.leaves), 1)
    clashes = int(scene.masks.clash(masks[first], masks[second]).sum())
    placement = place_all(graph, scene, masks[None])[0]
    if not clashes:
        return placement
    return charged(placement, OVERLAP, VIOLATED * clashes, placement.cost + DEAREST * clashes)


def charged(placement: Match, term: str, energy: float, cost: float) -> Match:
    """A placement that fails by one further term, and then has this cost."""
    terms, total = {**placement.charges, term: energy}, round(placement.energy + energy, 2)
    denied = placement.denied + cost - placement.cost
    return replace(placement, energy=total, fits=False, cost=cost, charges=terms, denied=denied)


def place_all(graph: Graph, scene: Scene, masks: Ints) -> list[Match]:
    """Eq. 3 and the whole-object term for (placements, leaves) masks that do not clash."""
    placements = []
    for one, leaves in zip(_sum_terms(graph, scene, masks), masks.tolist(), strict=True):
        piece = scene.wholes.energy(graph, leaves)
        energy, cost = round(one.energy + piece, 2), one.cost + scene.wholes.cost(leaves, piece)
        placements.append(replace(one, energy=energy, cost=cost, whole=not piece))
    return placements


def part_masks(graph: Graph, scene: Scene, masks: Ints, path: str) -> Ints:
    """The mask of the part at `path`, or of all for "": the union of its leaves' masks."""
    outer, within = graph.split(path)
    columns = graph.columns(outer)
    if within:
        prefix, _, name = outer.rpartition(".")
        owner = next(one for start, one in graph.walk() if start[:-1] == prefix)
        return sealed_masks(owner.nodes[name], scene, masks[:, columns[0]], within)
    if len(columns) == 1:
        return masks[:, columns[0]]
    return np.array([scene.masks.union(row) for row in masks[:, columns].tolist()], int)


def sealed_masks(node: Node, scene: Scene, masks: Ints, path: str) -> Ints:
    """The masks at a path within the matches that a sealed part's masks stand for."""
    return scene.masks.numbers(one and one.at(path) for one in _sealed(node, scene, masks))


def label_terms(node: Node, scene: Scene, masks: Ints) -> list[tuple[Label, Reals]]:
    """The energy of each concept that a part must be or not be, besides its inner one."""
    terms = [(label, scene.scorer.concept(label, masks)) for label in node.labels]
    for label, graph in node.checks:
        known, regions = scene.recognised[graph], scene.masks.regions
        holds = [m != MISSING and (regions[m] in known) != label.negated for m in masks.tolist()]
        terms.append((label, np.where(holds, -1.0, VIOLATED)))
    return terms


def relation_cost(energies: Reals, first: Ints, second: Ints) -> Reals:
    return np.where(first * second == MISSING, ORPHANED, term_cost(energies))


def clause_terms(graph: Graph, scene: Scene, masks: Ints) -> tuple[list[list[Tally]], Reals, Reals]:
    """The (clauses, placements) tallies of (placements, leaves) masks, their energies and costs."""
    tallies = [scene.counters[clause](masks) for clause in graph.clauses]
    table = np.array([(one.energy, one.orphaned) for some in tallies for one in some], float)
    energies, orphaned = table.reshape(len(tallies), len(masks), 2).transpose(2, 0, 1)
    return tallies, energies, np.where(orphaned, ORPHANED, term_cost(energies))


def _sealed(node: Node, scene: Scene, masks: Ints) -> list[Match | None]:
    assert node.sealed
    return [scene.sealed.get((node.sealed, mask)) for mask in masks.tolist()]


def _sum_terms(graph: Graph, scene: Scene, masks: Ints) -> list[Match]:
    paths = {*graph.nodes, *(end for edge in graph.edges for end in (edge.first, edge.second))}
    at = {path: part_masks(graph, scene, masks, path) for path in sorted(paths)}
    inner: dict[str, Sequence[Match | None]] = {}
    labels = {name: label_terms(node, scene, at[name]) for name, node in graph.nodes.items()}
    for name, node in graph.nodes.items():
        if node.inner:
            inner[name] = _sum_terms(node.inner, scene, masks[:, graph.columns(name)])
        elif node.sealed:
            inner[name] = _sealed(node, scene, at[name])
    edges = [scene.scorer.edge(edge, at[edge.first], at[edge.second]) for edge in graph.edges]
    own = [energies for terms in labels.values() for _, energies in terms]
    own += [np.where(at[n] == MISSING, VIOLATED, -1.0) for n in inner if graph.nodes[n].sealed]
    if graph.whole:
        pieces = [scene.wholes.energy(graph, row) > 0 for row in masks.tolist()]
        own.append(np.where(pieces, VIOLATED, np.nan))
    terms = np.array(own + edges).reshape(-1, len(masks))
    costs = term_cost(terms)
    for row, edge in enumerate(graph.edges, len(own)):
        costs[row, at[edge.first] * at[edge.second] == MISSING] = ORPHANED
    tallies: list[list[Tally]] = []
    if graph.clauses:
        tallies, counted, paid = clause_terms(graph, scene, masks)
        terms, costs = np.vstack([terms, counted]), np.vstack([costs, paid])
    sums = np.column_stack([np.nansum(terms, 0), np.nansum(costs, 0), (terms >= 0).any(axis=0)])
    placements = []
    for row, (energy, cost, violated) in enumerate(sums.tolist()):
        parts = {}
        for name, found in labels.items():
            mask, below = int(at[name][row]), inner[name][row] if name in inner else None
            region = scene.masks.regions[mask] if mask != MISSING else None
            flaw = ""
            if below:
                region, violated = below.region, violated or not below.fits
                energy, cost = energy + below.energy, cost + below.cost
            elif completion := scene.scorer.completed.get(mask):
                region, flaw, violated = completion.ink, completion.flaw, True
                energy, cost = energy + completion.cost, cost + completion.cost
            energies = [(label, float(values[row])) for label, values in found]
            parts[name] = Part(region, energies, below, flaw)
        present = [part.region for part in parts.values() if part.region]
        region = Region.union(present) if present else None
        relations = [(edge, float(e[row])) for edge, e in zip(graph.edges, edges, strict=True)]
        verdict = round(energy, 2), not violated, cost
        own_tallies = [some[row] for some in tallies]
        placements.append(
            Match(region, graph, parts, relations, *verdict, ink=region, tallies=own_tallies)
        )
    return placements
