"""Which parts explain a picture: steps 1 to 3 of Algorithm 1, with the shortest description."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph
from zeroc.errors import LimitError
from zeroc.learn.terms import Terms
from zeroc.match.energy import Solver
from zeroc.match.match import Match
from zeroc.match.scene import Scene
from zeroc.match.search import Search
from zeroc.pictures.region import Box

_EXPLAINED = 0.9
"""The share of an object that its parts must cover, or it is one plain object instead."""


@final
@dataclass(frozen=True)
class Found:
    """One part of an explanation."""

    mask: int
    labels: tuple[Label, ...]
    placement: Match | None = None
    """The parts within, if the part is a composed concept."""
    plain: bool = False
    """Whether no more is known of it than that it is there."""


def find_parts(
    scene: Scene, solver: Solver, terms: Terms, strokes_first: bool = False, box: Box | None = None
) -> list[Found]:
    """The fewest parts that cover the picture, or those within `box`, in reading order.

    One part that is the whole picture explains nothing, so it is taken apart if it can be.
    `strokes_first` takes every object apart, for a description that keeps directions.
    """
    candidates = _candidates(scene, solver, terms, box)
    if not candidates:
        return []
    everything = scene.masks.union([one.mask for one in candidates])
    parts = _cover(scene, candidates, strokes_first)
    if len(parts) == 1:
        opened = _cover(scene, [one for one in candidates if one.mask != parts[0].mask], True)
        if len(opened) > 1 and scene.masks.union([one.mask for one in opened]) == parts[0].mask:
            parts = opened
    if len(parts) > limits.PARSE_PARTS:
        raise LimitError(f"{len(parts):,} parts; the limit for a parse is {limits.PARSE_PARTS:,}")
    if scene.pool.has_objects:  # A known concept stands for a whole object.
        parts = _compose(scene, parts, terms.composed, everything)
    return sorted(parts, key=lambda part: scene.masks.regions[part.mask])


def _candidates(scene: Scene, solver: Solver, terms: Terms, box: Box | None) -> list[Found]:
    """The masks that are some concept, the surest and largest first."""
    concepts = terms.having(1, "structure")
    regions = solver.candidates(scene, [concept.name for concept in concepts])
    if box:
        regions = [
            region
            for region in regions
            for cells in [region.cells()]
            if ((cells >= box[:2]) & (cells < box[2:])).all(axis=1).mean() > 0.7
        ]
    masks = np.array([scene.masks.number(region) for region in regions], int)
    energies = {
        concept.name: scene.scorer.concept(Label(concept.name), masks) for concept in concepts
    }
    ranked = []
    for row, mask in enumerate(masks.tolist()):
        held = [concept for concept in concepts if energies[concept.name][row] < 0]
        missed = {one.name for one in concepts if one.fallback and one not in held}
        held = [concept for concept in held if concept.implies not in missed]
        implied = {concept.implies for concept in held} - set(terms.named)
        telling = [one for one in held if one.name not in implied and not one.fallback]
        if held:
            sure = round(min(energies[concept.name][row] for concept in held), 1)
            labels = tuple(Label(one.name) for one in telling or held[:1])
            ranked.append((sure, -regions[row].area, row, Found(mask, labels, plain=not telling)))
    return [found for *_, found in sorted(ranked)]


def _cover(scene: Scene, candidates: Sequence[Found], strokes_first: bool) -> list[Found]:
    """Take whole shapes, then strokes, then whatever explains further cells."""
    wholes = scene.wholes

    def rank(found: Found) -> int:
        if found.plain:
            return 3
        relations = scene.pool.owner(found.labels[0].name)[0].manifest.relations
        if any(relation.joins for relation in relations):
            return 1
        return 0 if wholes.covered(found.mask) == 1 and not strokes_first else 2

    covered = np.zeros(scene.picture.shape, bool)
    chosen: dict[int, Found] = {}
    within: dict[int, list[int]] = {}
    for tier, found in sorted(((rank(one), one) for one in candidates), key=lambda pair: pair[0]):
        region = scene.masks.regions[found.mask]
        cells = tuple(region.cells().T)
        shared = int(covered[cells].sum())
        touched = wholes.touched(found.mask) if scene.wholes.labels is not None else {0}
        others = list({mask for number in touched for mask in within.get(number, ())})
        if tier == 3 and scene.wholes.labels is not None:
            if shared >= _EXPLAINED * region.area:
                continue
            chosen = {m: one for m, one in chosen.items() if m not in others} if others else chosen
        elif (tier != 1 and shared == region.area) or (
            shared
            and scene.masks.clash(np.array(others, int), np.full(len(others), found.mask)).any()
        ):
            continue
        chosen[found.mask] = found
        covered[cells] = True
        for number in touched:
            within.setdefault(number, []).append(found.mask)
        if len(chosen) > 2 * limits.PARSE_PARTS:
            break
    return list(chosen.values())


def _compose(
    scene: Scene, parts: list[Found], graphs: Sequence[Graph], everything: int
) -> list[Found]:
    """Replace parts by the whole matches of known concepts that save the most (set packing)."""
    wholes = scene.wholes
    objects = {part.mask: wholes.touched(part.mask) for part in parts}
    present = frozenset().union(*objects.values())
    if len(present) < 2:
        return parts
    sizes = Counter(min(touched) for touched in objects.values() if touched)
    options: dict[frozenset[int], tuple[float, Found]] = {}
    for graph in graphs:
        try:
            matches = Search().matches(graph, scene, every=True, whole=True)
        except LimitError:  # A concept that matches everywhere is no help.
            continue
        for match in matches:
            mask = scene.masks.number(match.region)
            used = frozenset().union(
                *(wholes.touched(scene.masks.number(r)) for r in match.leaves().values())
            )
            if mask != everything and used < present:
                # Among equal savings the tighter group wins, and then the one with more terms.
                spread = (
                    scene.masks.regions[mask].crop.size / scene.masks.regions[everything].crop.size
                )
                saving = sum(sizes[n] for n in used) - 0.9 - 0.05 * spread - 1e-6 * match.energy
                if len(graph.leaves) > 1 and saving > options.get(used, (0, None))[0]:
                    options[used] = saving, Found(mask, (Label(graph.name),), match)
    taken = _packed({used: saving for used, (saving, _) in options.items()})
    replaced = frozenset().union(*taken)
    return [options[used][1] for used in taken] + [
        p for p in parts if not objects[p.mask] & replaced
    ]


def _packed(savings: dict[frozenset[int], float]) -> list[frozenset[int]]:
    """The disjoint sets that save the most."""
    members = [(number, column) for column, used in enumerate(savings) for number in used]
    if len(members) == len({number for number, _ in members}):
        return list(savings)
    from scipy.optimize import LinearConstraint, milp  # Slow to import, and rarely needed.
    from scipy.sparse import coo_array

    places = np.array(members, np.int32).T  # SciPy 1.13 takes no wider indices.
    once = LinearConstraint(coo_array((np.ones(len(members)), places)), ub=1)
    effort = {"node_limit": 1000, "mip_rel_gap": 0}
    costs = -np.array(list(savings.values()))
    shares = milp(costs, constraints=once, integrality=1, bounds=(0, 1), options=effort).x
    return [used for used, share in zip(savings, shares, strict=True) if share > 0.5]
