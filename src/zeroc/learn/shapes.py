"""Shapes that have no simpler parts, and are learned as their very cells."""

from collections.abc import Sequence

from zeroc import limits
from zeroc.concepts.concept import Label
from zeroc.learn.parse import groups, holding
from zeroc.learn.parts import Found
from zeroc.learn.terms import Terms
from zeroc.match.scene import Scene
from zeroc.match.wholes import blocks
from zeroc.pictures.region import Region

_SIDE = 64
"""A larger pattern is no longer a definition that a person can read."""
_WORTH = 4
"""The cells that each part must explain on average, for parts to be simpler than a pattern."""


def with_shapes(
    scene: Scene, found: Sequence[Found], terms: Terms, oriented: bool, keep_plain: bool
) -> list[Found]:
    """The parts, with a pattern in place of those that do not explain their shape.

    `keep_plain` leaves a plain object among other parts as it is, for other examples to differ in.
    """
    pattern = next(
        (one for one in terms.patterned if one.implies and one.directed == oriented), None
    )
    if not pattern or not pattern.implies:
        return list(found)
    parts, regions = list(found), scene.masks.regions
    for mask in scene.scorer.instances(pattern.implies):
        shape = regions[mask]
        own = [one for one in parts if regions[one.mask].shared(shape)]
        if (
            not own
            or max(shape.crop.shape) > _SIDE
            or any(one.placement and not _is_piece(regions[one.mask], shape) for one in own)
            or (keep_plain and len(own) == 1 < len(parts))
            or _explain(scene, terms, own, shape)
        ):
            continue
        simpler = _rarer_strokes(scene, terms, shape)
        if not _explain(scene, terms, simpler, shape):
            simpler = [Found(mask, (Label(pattern.name, pattern=pattern_of(shape)),))]
        parts = [one for one in parts if one not in own] + simpler
    return sorted(parts, key=lambda part: regions[part.mask])


def pattern_of(shape: Region) -> str:
    return "/".join("".join(".#"[cell] for cell in row) for row in shape.crop.tolist())


def _is_piece(region: Region, shape: Region) -> bool:
    return region.area == region.shared(shape) < shape.area


def _explain(scene: Scene, terms: Terms, parts: Sequence[Found], shape: Region) -> bool:
    """Whether parts cover a shape, hang together, and are simpler than it."""
    regions = [scene.masks.regions[one.mask] for one in parts]
    if not 0 < len(parts) <= limits.PARTS or any(one.plain for one in parts):
        return False
    if Region.union(regions) != shape:
        return False
    masks = {str(index): one.mask for index, one in enumerate(parts)}
    local = holding(scene, masks, [one for one in terms.having(2, "structure") if one.local])
    pieces = len(set(groups(masks, local).values()))
    if pieces > 1:  # Large figures may meet at a corner, and still be several.
        return shape.area >= 2 * _WORTH * pieces and shape.area >= 0.75 * _WORTH * len(parts)
    in_sides = len(scene.wholes.touched(scene.masks.number(shape))) == 1
    return (in_sides and not blocks(shape)) or shape.area >= _WORTH * len(parts)


def _rarer_strokes(scene: Scene, terms: Terms, shape: Region) -> list[Found]:
    """The strokes within a shape that `parse` does not look for unasked, such as diagonals."""
    return [
        Found(mask, (Label(one.name),))
        for one in terms.having(1, "extra")
        if one.joins
        for mask in scene.scorer.instances(one.name)
        if scene.masks.regions[mask].shared(shape)
    ]
