"""The `search` solver: the exact minimum of Eq. 3 over the masks that the packs propose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final, get_args

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph, Node
from zeroc.errors import LimitError
from zeroc.match.assignment import Assignment, Options
from zeroc.match.energy import Outcome, Placement, check_energy, part_masks, place_all
from zeroc.match.plan import plan
from zeroc.match.scene import MISSING, VIOLATED, Scene
from zeroc.match.wholes import Wholes
from zeroc.packs.manifest import Primitive, Role
from zeroc.pictures.region import Region

_TIES = 5000
"""Once no term can be improved, this many more matches are compared for wholeness."""
_NO_PATHS: frozenset[str] = frozenset()


@final
@dataclass(frozen=True)
class Search:
    """Repeatable and exact for matches. The nearest failure comes from a beam search."""

    def find(self, graph: Graph, scene: Scene, every: bool = False, whole: bool = False) -> Outcome:
        """The best match, or `every` distinct one; with `whole`, only whole objects."""
        matches = self.matches(graph, scene, every, whole)
        if matches:
            return Outcome(matches)
        pieces = self.matches(graph, scene) if whole else []
        return Outcome([], pieces[0] if pieces else self.nearest(graph, scene))

    def matches(
        self, graph: Graph, scene: Scene, every: bool = False, whole: bool = False
    ) -> list[Placement]:
        """Matches are distinct if they cover different cells."""
        recognise(graph, scene)
        problem, wholes = _problem(graph, scene, _NO_PATHS, strict=True), Wholes.of(scene)
        found: dict[int, tuple[float, list[int]]] = {}
        seen, patience, whole = 0, _TIES, whole or graph.whole
        for block in problem.fitting():
            for leaves, terms in zip(block.masks.tolist(), block.energies.tolist(), strict=True):
                if terms > problem.bound - 1e-6:
                    continue
                seen += 1
                piece = wholes.energy(graph, leaves)
                if whole and piece:
                    continue
                energy = round(terms + piece, 2)
                if energy < problem.bound:
                    cells = scene.union(leaves)
                    found[cells] = min(found.get(cells, (np.inf, [])), (energy, leaves))
                if not every:
                    problem.bound = min(problem.bound, energy)
                    patience -= terms < problem.floors[0] + 1e-6
            if patience < 0:
                break
            _check_count(graph, seen // 4 if whole else seen)
        ranked = sorted(found, key=lambda cells: (found[cells][0], scene.regions[cells]))
        masks = [found[cells][1] for cells in (ranked if every else ranked[:1])]
        return place_all(graph, scene, np.array(masks)) if masks else []

    def nearest(self, graph: Graph, scene: Scene) -> Placement:
        """The lowest placement when terms may be violated and parts may be missing."""
        recognise(graph, scene)
        closest = _problem(graph, scene, _NO_PATHS, strict=False).closest()
        tied = closest.masks[closest.energies < closest.energies[0] + 0.4]
        # Of equal failures, the most compact is the likeliest to be a damaged instance.
        boxes = np.where(tied[..., None] == MISSING, np.nan, scene.table()[tied, :4])
        spans = np.fmax.reduce(boxes[..., 2:], axis=1) - np.fmin.reduce(boxes[..., :2], axis=1)
        tied = tied[np.argsort(spans.sum(axis=1), kind="stable")[:4]]
        return min(place_all(graph, scene, tied), key=lambda placement: placement.energy)

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        """The proposals that are one of these concepts."""
        masks = dict.fromkeys(mask for name in concepts for mask in scene.instances(name))
        return [scene.regions[mask] for mask in masks]

    def label(self, scene: Scene, *regions: Region) -> str:
        """Scores every label. Of those that hold, junctions and other structure come first."""
        masks = [np.array([scene.number(region)]) for region in regions]

        def rank(one: Primitive) -> tuple[float, int, bool, float]:
            energy = (
                scene.concept(Label(one.name), *masks)
                if one.arity == 1
                else scene.relation(one.name, False, *masks)
            )[0]
            return max(energy, 0), get_args(Role).index(one.role), not one.joins, energy

        known = (one for one in scene.pool.primitives.values() if one.arity == len(masks))
        return min(known, key=rank).name


def recognise(graph: Graph, scene: Scene) -> None:
    """Find the composed concepts that a graph's parts must also be, or must not be."""
    for _, inner in graph.walk():
        for _, other in (check for node in inner.nodes.values() for check in node.checks):
            if other not in scene.recognised:
                recognise(other, scene)
                masks = _all_fits(other, scene, _NO_PATHS).at(scene, "").tolist()
                scene.recognised[other] = frozenset(scene.regions[mask] for mask in masks)


def _problem(graph: Graph, scene: Scene, reached: frozenset[str], strict: bool) -> Assignment:
    steps, options = plan(graph, scene.pool, reached), []
    for step in steps:
        node = graph.nodes[step.part]
        key = (node.labels, node.inner, node.checks, step.reached, strict)
        if key not in scene.solved:
            scene.solved[key] = _part_options(node, scene, step.reached, strict)
        options.append(scene.solved[key])
    return Assignment(graph, scene, steps, options)


def _all_fits(graph: Graph, scene: Scene, reached: frozenset[str]) -> Options:
    """Every match of a sub-concept, solved once per picture."""
    if (graph, reached) not in scene.solved:
        blocks = [Options(np.zeros((0, len(graph.leaves)), int), np.zeros(0))]
        for block in _problem(graph, scene, reached, strict=True).fitting():
            if graph.whole:
                keep = [not Wholes.of(scene).energy(graph, row) for row in block.masks.tolist()]
                block = Options(block.masks[keep], block.energies[keep])
            blocks.append(block)
            _check_count(graph, sum(len(one.masks) for one in blocks))
        energies = np.concatenate([block.energies for block in blocks])
        order = np.argsort(energies.round(2), kind="stable")
        masks = np.vstack([block.masks for block in blocks])[order]
        # Matches of the same masks differ only if an outer relation can tell them apart.
        marks = [part_masks(graph, scene, masks, path) for path in sorted(reached)]
        keys = np.column_stack([np.sort(masks, axis=1), *marks])
        first = np.sort(np.unique(keys, axis=0, return_index=True)[1])
        scene.solved[graph, reached] = Options(masks[first], energies[order][first], graph)
    fits: Options = scene.solved[graph, reached]
    return fits


def _part_options(node: Node, scene: Scene, reached: frozenset[str], strict: bool) -> Options:
    """What may take a part. Unless `strict`, near misses too, and last the empty mask."""
    if node.inner:
        fits = _all_fits(node.inner, scene, reached)
        options = Options(fits.masks, fits.energies, node.inner)
        if not strict:
            misses = _problem(node.inner, scene, reached, strict=False).closest()
            kept = (misses.masks != MISSING).any(axis=1).nonzero()[0][: len(fits.masks) + 16]
            empty = np.full((1, len(node.inner.leaves)), MISSING)
            absent = place_all(node.inner, scene, empty)[0].energy
            options = Options(
                np.vstack([fits.masks, misses.masks[kept], empty]),
                np.concatenate([fits.energies, misses.energies[kept], [absent]]),
                node.inner,
            )
    else:
        masks = _leaf_masks(node, scene, strict)
        options = Options(np.array(masks, int).reshape(-1, 1), np.zeros(len(masks)))
    if not node.labels and not node.checks:
        return options
    own = options.at(scene, "")
    terms = [scene.concept(label, own) for label in node.labels]
    terms += [check_energy(label, graph, scene, own) for label, graph in node.checks]
    keep = (np.max(terms, axis=0) < (0 if strict else 2 * VIOLATED)).nonzero()[0]
    return Options(options.masks[keep], (options.energies + sum(terms))[keep], node.inner)


def _leaf_masks(node: Node, scene: Scene, strict: bool) -> list[int]:
    """The proposals for a leaf's concepts. A part that only says what it is not is an object."""
    known = list(scene.pool.vocabulary.concepts)
    names = [label.name for label in node.labels if not label.negated]
    names = names or (["object"] if "object" in known else known)
    if strict:
        return list(dict.fromkeys(mask for name in names for mask in scene.proposals(name)))
    masks = list(dict.fromkeys(mask for name in names for mask in scene.instances(name)))
    if not masks and scene.objects is not None:  # Show the objects that failed to be one.
        largest = np.argsort(Wholes.of(scene).areas[1:])[::-1][:16] + 1
        masks = [scene.number(Region.from_mask(scene.objects == number)) for number in largest]
    elif not masks:
        masks = list(dict.fromkeys(mask for name in names for mask in scene.proposals(name)))
    return [*masks, MISSING]


def _check_count(graph: Graph, count: int) -> None:
    if count > limits.MATCHES:
        raise LimitError(f"more matches of {graph.name!r} than the limit of {limits.MATCHES:,}")
