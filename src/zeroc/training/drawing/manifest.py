"""The primitives of the `drawing` model."""

from typing import Any

from zeroc.packs.manifest import Manifest, Primitive


def _concept(name: str, description: str, **fields: Any) -> Primitive:
    computed = name not in ("filled", "text")
    return Primitive(name=name, arity=1, description=description, computed=computed, **fields)


def _relation(name: str, description: str, symmetric: bool = True, **fields: Any) -> Primitive:
    return Primitive(
        name=name, arity=2, description=description, symmetric=symmetric, computed=True, **fields
    )


def _join(name: str, description: str, **fields: Any) -> Primitive:
    return _relation(name, description, joins=True, reach=4, relative_reach=0.15, **fields)


MANIFEST = Manifest(
    name="drawing",
    input="drawing",
    architecture="drawing",
    min_score=0.5,
    primitives=(
        _concept("line", "a straight stroke of any width, or a stretch of one"),
        _concept("horizontal", "a line from side to side", role="pose", implies="line"),
        _concept("vertical", "an upright line", role="pose", implies="line"),
        _concept("arc", "an open piece of a circle"),
        _concept("circle", "a round outline"),
        _concept("curve", "any other stroke or outline"),
        _concept("dot", "a filled circle", implies="filled"),
        _concept("rect", "a rectangle at any angle", implies="quad"),
        _concept("quad", "a closed shape of four sides"),
        _concept("upright", "a closed shape whose sides follow the page's", role="pose"),
        _concept("on-corner", "a closed shape that narrows to each side", role="pose"),
        _concept("triangle", "a closed shape of three sides"),
        _concept("filled", "a shape that is solid ink"),
        _concept("text", "a word or a number, unread"),
        _relation("parallel", "lines of one direction"),
        _relation("facing", "parallel lines side by side", implies="parallel"),
        _join("perp-edge", "lines that meet in a square corner"),
        _join("perp-mid", "a line ends squarely on another, between its ends"),
        _join("cross", "lines that pass through each other"),
        _join("near-corner", "a corner that may be open or overshot", role="pose"),
        _relation("inside", "within the convex outline of the second", False, reach=0),
        _relation("non-overlap", "their convex outlines are apart", role="detail"),
        _relation("touches", "their ink meets", reach=3, relative_reach=0.08),
        _relation("same-shape", "alike but for position", role="detail"),
        _relation("same-length", "equally long", role="detail"),
        _relation("longer", "longer than the second", False, role="pose"),
        _relation(
            "much-longer", "about half as long again, or more", False, role="pose", implies="longer"
        ),
        _relation("left-of", "to the left of the second", False, role="pose"),
        _relation("above", "above the second", False, role="pose"),
        _relation(
            "angle", "degrees between their directions, 0 to 90", role="detail", tolerance=10
        ),
        _relation("ratio", "its length over the second's", False, role="detail", tolerance=0.2),
        _relation(
            "distance",
            "between their middles, over the second's length",
            False,
            role="detail",
            tolerance=0.2,
        ),
    ),
)
