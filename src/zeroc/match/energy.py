"""The composed energy of Eq. 3: the one definition of a match, whichever solver found it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, final

import numpy as np

from zeroc.concepts.concept import Edge, Label
from zeroc.concepts.graph import Graph
from zeroc.match.boxes import Ints
from zeroc.match.scene import MISSING, VIOLATED, Scene
from zeroc.match.scores import Reals
from zeroc.match.wholes import Wholes
from zeroc.pictures.region import Region


@final
@dataclass(frozen=True)
class PlacedPart:
    region: Region | None
    """None if the part was not found."""
    labels: Sequence[tuple[Label, float]]
    inner: "Placement | None"


@final
@dataclass(frozen=True)
class Placement:
    """A mask for every part of a graph, and every term's energy."""

    graph: Graph
    region: Region | None
    parts: Mapping[str, PlacedPart]
    relations: Sequence[tuple[Edge, float]]
    energy: float
    fits: bool
    """Whether every term is satisfied."""
    whole: bool = False
    overlap: float = 0.0
    """The penalty for parts that take the same stroke or object."""

    def at(self, path: str) -> Region | None:
        """The mask of the part at a dotted path."""
        name, _, rest = path.partition(".")
        part = self.parts[name]
        return part.inner.at(rest) if rest and part.inner else part.region

    def leaves(self) -> dict[str, Region | None]:
        return {path: self.at(path) for path in self.graph.leaves}


class Outcome(NamedTuple):
    """What a solver found: matches, the best first, or else the closest failure."""

    matches: list[Placement]
    nearest: Placement | None = None


class Solver(Protocol):
    def find(self, graph: Graph, scene: Scene, every: bool, whole: bool) -> Outcome:
        """The best match, or `every` distinct one; with `whole`, only whole objects."""

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        """Masks that may be instances of these primitive concepts (Algorithm 1, steps 1 to 3)."""

    def label(self, scene: Scene, *regions: Region) -> str:
        """The primitive concept of one mask, or the relation of two, of lowest energy."""


def place(graph: Graph, scene: Scene, leaves: Mapping[str, Region | None]) -> Placement:
    """Eq. 3 for one mask per leaf path, with the overlap and whole-object terms."""
    masks = np.array([[scene.number(leaves[path]) for path in graph.leaves]])
    first, second = np.triu_indices(len(graph.leaves), 1)
    overlap = VIOLATED * int(scene.clash(masks[0, first], masks[0, second]).sum())
    placement = place_all(graph, scene, masks)[0]
    if overlap:
        return replace(placement, energy=placement.energy + overlap, fits=False, overlap=overlap)
    return placement


def place_all(graph: Graph, scene: Scene, masks: Ints) -> list[Placement]:
    """Eq. 3 and the whole-object term for (placements, leaves) masks that do not clash."""
    wholes = Wholes.of(scene)
    pieces = [wholes.energy(graph, row) for row in masks.tolist()]
    return [
        replace(placement, energy=round(placement.energy + piece, 2), whole=not piece)
        for placement, piece in zip(_sum_terms(graph, scene, masks), pieces, strict=True)
    ]


def part_masks(graph: Graph, scene: Scene, masks: Ints, path: str) -> Ints:
    """The mask of the part at `path`, or of all for "": the union of its leaves' masks."""
    columns = graph.columns(path)
    if len(columns) == 1:
        return masks[:, columns[0]]
    return np.array([scene.union(row) for row in masks[:, columns].tolist()], int)


def check_energy(label: Label, graph: Graph, scene: Scene, masks: Ints) -> Reals:
    """The term that says a mask is, or is not, a match of a further composed concept."""
    known = scene.recognised[graph]
    holds = [m != MISSING and (scene.regions[m] in known) != label.negated for m in masks.tolist()]
    return np.where(holds, -1.0, VIOLATED)


def _sum_terms(graph: Graph, scene: Scene, masks: Ints) -> list[Placement]:
    paths = {"", *graph.nodes, *(end for edge in graph.edges for end in (edge.first, edge.second))}
    at = {path: part_masks(graph, scene, masks, path) for path in sorted(paths)}
    regions = {
        path: [scene.regions[mask] if mask != MISSING else None for mask in found.tolist()]
        for path, found in at.items()
    }
    inner = {
        name: _sum_terms(node.inner, scene, masks[:, graph.columns(name)])
        for name, node in graph.nodes.items()
        if node.inner
    }
    labels = {
        name: [(label, scene.concept(label, at[name]).tolist()) for label in node.labels]
        + [(lab, check_energy(lab, g, scene, at[name]).tolist()) for lab, g in node.checks]
        for name, node in graph.nodes.items()
    }
    edges = [
        (
            edge,
            scene.relation(edge.relation, edge.negated, at[edge.first], at[edge.second]).tolist(),
        )
        for edge in graph.edges
    ]
    placements = []
    for row in range(len(masks)):
        parts = {
            name: PlacedPart(
                regions[name][row],
                [(label, energies[row]) for label, energies in terms],
                inner[name][row] if name in inner else None,
            )
            for name, terms in labels.items()
        }
        relations = [(edge, energies[row]) for edge, energies in edges]
        own = [e for part in parts.values() for _, e in part.labels] + [e for _, e in relations]
        below = [part.inner for part in parts.values() if part.inner]
        if graph.whole and Wholes.of(scene).energy(graph, masks[row].tolist()):
            own.append(VIOLATED)
        energy = round(sum(own) + sum(one.energy for one in below), 2)
        fits = all(term < 0 for term in own) and all(one.fits for one in below)
        placements.append(Placement(graph, regions[""][row], parts, relations, energy, fits))
    return placements
