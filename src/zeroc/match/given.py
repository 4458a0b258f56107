"""The energies of masks that a user brings: Eq. 3 term by term, and those of every label."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, final

import numpy as np

from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph
from zeroc.errors import ZeroCError, suggest
from zeroc.match.answers import Labelling
from zeroc.match.energy import Solver, place
from zeroc.match.match import Match
from zeroc.match.scene import Scene
from zeroc.match.search import candidates
from zeroc.pictures.picture import Picture, at_centres
from zeroc.pictures.region import Region

PIECE = "it is no whole object"
_SAME = 0.5
"""The IoU from which a mask is a stroke. It cannot then be two that lie apart."""


@final
@dataclass(frozen=True)
class Energies:
    """The terms of Eq. 3. Each is a float, or a tensor if a mask needs a gradient."""

    parts: Mapping[str, Any]
    """By its dotted path, the sum of each part's concepts."""
    relations: Mapping[str, Any]
    """By its text, such as "top parallel bar"."""
    others: Mapping[str, Any] = field(default_factory=dict)
    """What a match pays besides: for `none` and `count`, for overlaps, or for being a piece."""

    @property
    def terms(self) -> dict[str, Any]:
        return {**self.parts, **self.relations, **self.others}

    @property
    def energy(self) -> Any:
        """The sum of all terms."""
        total = sum([*self.parts.values(), *self.relations.values(), *self.others.values()])
        return round(total, 6) if isinstance(total, float) else total

    def __repr__(self) -> str:
        return f"Energies(energy={self.energy!r}, terms={self.terms!r})"


def checked_masks(graph: Graph, picture: Picture, masks: Mapping[str, Any]) -> dict[str, Any]:
    """Each leaf's mask at working size: an array from 0 to 1, or a tensor that needs a gradient."""
    inner = [node for _, one in graph.walk() for node in one.nodes.values()]
    if graph.alternatives or graph.rivals or graph.figure or any(node.sealed for node in inner):
        raise ZeroCError(
            f"{graph.name!r} uses any, unlike or a layout, so masks alone do not give its energy"
        )
    wanted = f"{graph.name!r} needs a mask for each of: {', '.join(graph.leaves) or 'no part'}"
    if not isinstance(masks, Mapping):
        raise ZeroCError(f"give the masks as a dict; {wanted}")
    for name in (name for name in masks if name not in graph.leaves):
        raise ZeroCError(
            f"no part {name!r} has a mask{suggest(str(name), graph.leaves) or '; ' + wanted}"
        )
    for name in (name for name in graph.leaves if name not in masks):
        raise ZeroCError(f"{name!r} has no mask; {wanted}")
    return {name: _checked(masks[name], picture, f"the mask of {name!r}") for name in graph.leaves}


def is_soft(mask: Any) -> bool:
    """Whether a checked mask needs energies with a gradient."""
    return not isinstance(mask, np.ndarray) or bool(((mask > 0) & (mask < 1)).any())


def hard_energies(graph: Graph, scene: Scene, masks: Mapping[str, Any]) -> Energies:
    """What a match with these checked masks would report."""
    candidates(scene).recognise(graph)
    regions = {
        k: _traced(scene, Region.from_mask(mask > 0)) if mask.any() else None
        for k, mask in masks.items()
    }
    match = place(graph, scene, regions)
    parts, relations, others = (dict[str, float]() for _ in range(3))
    for prefix, one in _levels(match, ""):
        for name, part in one.parts.items():
            if part.labels:
                parts[prefix + name] = round(sum(energy for _, energy in part.labels), 2)
        for edge, energy in one.edges:
            relations[str(edge.within(prefix))] = energy
        others |= {prefix + name: energy for name, energy in one.terms.items()}
    if piece := round(match.energy - Energies(parts, relations, others).energy, 2):
        others[PIECE] = piece
    return Energies(parts, relations, others)


def labelling(scene: Scene, solver: Solver, masks: tuple[Any, ...]) -> Labelling:
    """The solver's choice for one mask or two, with the energy of every label."""
    known = [p.name for p in scene.pool.primitives.values() if p.arity == len(masks) and p.plain]
    if not known:
        raise ZeroCError(f"model {scene.pool.name} has no label for {len(masks)} masks")
    regions = [
        _traced(scene, scene.picture.region_of(_numbers(one, scene.picture, "a mask")))
        for one in masks
    ]
    first, *second = (scene.masks.numbers([region]) for region in regions)
    scorer = scene.scorer
    energies = {
        name: scorer.relation(name, False, first, *second)
        if second
        else scorer.concept(Label(name), first)
        for name in known
    }
    return Labelling.of(
        solver.label(scene, *regions), {k: float(e[0]) for k, e in energies.items()}
    )


def _traced(scene: Scene, region: Region) -> Region:
    """A drawing's primitives judge strokes, so there a mask stands for the one that it covers."""
    if not scene.pool.fits_layouts:
        return region
    strokes = scene.scorer.proposals(scene.pool.vocabulary.concepts[0])
    best = max((scene.masks.regions[one] for one in strokes), key=region.iou, default=region)
    return best if region.iou(best) >= _SAME else region


def _numbers(mask: Any, picture: Picture, what: str) -> np.ndarray:
    try:
        values = np.asarray(mask.detach().cpu() if hasattr(mask, "detach") else mask)
    except (TypeError, ValueError):
        values = np.asarray(None)
    if values.dtype.kind not in "biuf":
        raise ZeroCError(f"{picture.source}: {what} is no array of numbers")
    return values


def _checked(mask: Any, picture: Picture, what: str) -> Any:
    values = _numbers(mask, picture, what)
    if values.shape != picture.given_shape:
        raise ZeroCError(
            f"{picture.source}: {what} has the shape {values.shape},"
            f" and the picture {picture.given_shape}"
        )
    if values.dtype.kind != "f":
        mask = values != 0
    elif not ((values >= 0) & (values <= 1)).all():
        raise ZeroCError(f"{picture.source}: {what} must lie between 0 and 1")
    elif not getattr(mask, "requires_grad", False):
        mask = values
    return at_centres(mask, picture.row_edges, picture.column_edges)


def _levels(match: Match, prefix: str) -> Iterator[tuple[str, Match]]:
    yield prefix, match
    for name, part in match.parts.items():
        if part.inner:
            yield from _levels(part.inner, f"{prefix}{name}.")
