"""The pack without weights that completes the `grid` model."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.concept import AREA
from zeroc.packs.geometry import lines, shapes
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Completion, Computation, Pack, Reading
from zeroc.pictures.components import Ints, label_components, labelled_regions
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

Floats = NDArray[np.float32]

_SURE = 12.0
_STEEP = 12.0
"""How fast a pattern's log-odds fall from even with the share of cells that differ."""
_CLEARLY = {"longer": 0.17, "higher": 0.11, "further-left": 0.11}
"""The `_lead` from which a relation also holds in another drawing of the same thing."""
_JUNCTIONS = ("parallel", "facing", "perp-edge", "perp-mid", "cross", "near-corner")
_STRAIGHT = {"line": ((0, 1), (1, 0)), "horizontal": ((0, 1),), "vertical": ((1, 0),)}


def _exact(arity: int, name: str, description: str = "", **traits: object) -> Primitive:
    fields = {"name": name, "arity": arity, "description": description, "role": "extra"}
    return Primitive.model_validate(fields | {"computed": True} | traits)


_concept, _relation = partial(_exact, 1), partial(_exact, 2)
_pattern = partial(_concept, patterned=True, implies="cluster")

MANIFEST = Manifest(
    name="geometry",
    input="grid",
    architecture="geometry",
    primitives=(
        _concept("diagonal", "a diagonal run of three or more cells of one colour", joins=True),
        _concept("cluster", "a region of one colour, connected through corners too", fallback=True),
        _concept("sprite", "a region of any colours, connected through corners too", fallback=True),
        _concept("hole", "a region of background that cannot reach the border"),
        _concept("hollow", "it encloses a cell that is not its own"),
        _concept("symmetric", "equal to one of its mirror images"),
        _concept("point-symmetric", "equal to its half turn"),
        _concept("tall", "its box is higher than wide", directed=True),
        _concept("wide", "its box is wider than high", directed=True),
        _pattern("shape", "the cells of a pattern, as in 'shape = .#./###', turned or mirrored"),
        _pattern("upright-shape", "the cells of a pattern, as it is written", directed=True),
        _concept(AREA, "it has so many cells, as in 'area = 6'", patterned=True),
        _relation("larger", "the first has more cells", transitive=True),
        _relation("same-area", "both have as many cells", symmetric=True),
        _relation("congruent", "equal up to a turn or mirror image", symmetric=True),
        _relation("adjoins", "they share a cell, a side or a corner", symmetric=True, reach=0),
        _relation("encloses", "the second lies in a hole of the first", reach=0, transitive=True),
        _relation("higher", "the first box's centre is higher", directed=True),
        _relation("further-left", "the first box's centre is further left", directed=True),
        *(_concept(name, amends=True) for name in ("object", "rect", *_STRAIGHT)),
        *(_relation(name, amends=True) for name in _JUNCTIONS),
    ),
)


@final
class GeometryPack(Pack):
    exact = True

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        known = {(one.name, one.arity) for one in MANIFEST.primitives}
        if not known.issuperset((one.name, one.arity) for one in manifest.primitives):
            raise ValueError("a primitive that no program decides")

    def read(self, picture: Picture) -> Reading:
        return _Geometry(self.manifest, picture.cells)


@final
class _Geometry(Computation):
    def __init__(self, manifest: Manifest, cells: NDArray[np.int32]) -> None:
        self._manifest, self._cells = manifest, cells
        self._found: dict[str, frozenset[Region]] = {}
        self._completed: dict[Region, Completion] = {}
        self._asked: tuple[Sequence[Region], list[bool]] = (), []

    def propose(self) -> list[Region]:
        kinds = ("object", "cluster", "sprite", "hole", "diagonal")
        return list(frozenset().union(*map(self._instances, kinds)))

    def find(self, concept: str) -> list[Region]:
        return [] if concept in _STRAIGHT else list(self._instances(concept))

    def complete(self, concept: str) -> Mapping[Region, Completion]:
        if concept not in _STRAIGHT:
            return {}
        self._completed = self._completed or lines.completions(self._cells)
        return self._completed

    def concepts(self, regions: Sequence[Region]) -> Floats:
        return np.column_stack([self.judge(one.name, regions) for one in self._manifest.concepts])

    def relations(self, regions: Sequence[Region], pairs: Ints) -> Floats:
        names = [one.name for one in self._manifest.relations]
        return np.column_stack([self.measure(name, regions, pairs) for name in names])

    def judge(self, concept: str, regions: Sequence[Region], pattern: str = "") -> Floats:
        if concept in _STRAIGHT:
            ways, flawed = _STRAIGHT[concept], self._completed
            return _odds([lines.segment(r)[2:4] in ways if r in flawed else None for r in regions])
        if concept == "rect":  # The network knows the thin ones.
            return _odds([region in self._instances(concept) or None for region in regions])
        if concept == AREA:
            return _odds([region.area == int(pattern) for region in regions])
        if pattern:
            cells = Region.from_mask(
                np.array([list(row) for row in pattern.split("/")]) == "#"
            ).crop
            wanted = shapes.turns(cells) if concept == "shape" else [cells]
            faults = [
                shapes.unlikeness(r.crop, wanted) if self._is_object(r) else 1 for r in regions
            ]
            return np.array([-_STEEP * one if one else _SURE for one in faults], np.float32)
        if concept in _TRAITS:
            return _odds([self._is_ink(r) and _TRAITS[concept](r.crop) for r in regions])
        return _odds([region in self._instances(concept) for region in regions])

    def measure(self, name: str, regions: Sequence[Region], pairs: Ints) -> Floats:
        first, second = pairs.T
        if name in _JUNCTIONS:
            return self._junctions(name, regions, pairs)
        if name == "congruent":
            kinds: dict[object, int] = {}
            kind = np.array(
                [kinds.setdefault(shapes.canonical(r.crop), len(kinds)) for r in regions]
            )
            return _odds(kind[first] == kind[second])
        if name in ("larger", "same-area"):
            a, b = np.array([region.area for region in regions])[pairs.T]
            return _odds(a > b if name == "larger" else a == b)
        a, b = np.array([region.box for region in regions])[pairs.T]
        if name in ("adjoins", "encloses"):
            holds = np.zeros(len(pairs), bool)
            for i in np.flatnonzero(((a[:, :2] <= b[:, 2:]) & (b[:, :2] <= a[:, 2:])).all(axis=1)):
                test = shapes.adjoins if name == "adjoins" else shapes.encloses
                holds[i] = test(regions[first[i]], regions[second[i]])
            return _odds(holds)
        return _odds(_lead(name, a, b) > 0)

    def narrowly(self, relation: str, first: Region, second: Region) -> bool:
        boxes = np.array([[first.box], [second.box]])
        return relation in _CLEARLY and abs(_lead(relation, *boxes)[0]) < _CLEARLY[relation]

    def _junctions(self, name: str, regions: Sequence[Region], pairs: Ints) -> Floats:
        """An opinion only on the lines that the networks were not trained on."""
        if regions is not self._asked[0]:  # Each junction is asked about the same list.
            self._asked = regions, list(map(_is_untrained, regions))
        if not any(ours := self._asked[1]):
            return np.full(len(pairs), np.nan, np.float32)
        segments = np.array([lines.segment(region) for region in regions])
        odds = _odds(lines.line_relations(*segments[pairs.T])[name])
        return np.where(np.array(ours)[pairs].any(axis=1), odds, np.float32("nan"))

    def _instances(self, concept: str) -> frozenset[Region]:
        if concept not in self._found:
            cells = self._cells
            if concept == "diagonal":
                found = lines.diagonals(cells)
            elif concept == "rect":
                large = np.bincount(self._objects.ravel())[self._objects] >= 12
                found = list(filter(shapes.is_thick_box, labelled_regions(self._objects * large)))
            elif concept == "hole":
                found = labelled_regions(label_components(shapes.holes(cells != 0)))
            elif concept == "object":
                found = labelled_regions(self._objects)
            else:
                colors = cells != 0 if concept == "sprite" else cells
                found = labelled_regions(label_components(colors, corners=True))
            self._found[concept] = frozenset(found)
        return self._found[concept]

    @cached_property
    def _objects(self) -> Ints:
        return label_components(self._cells)

    def _is_ink(self, region: Region) -> bool:
        return bool(self._cells[region.window()][region.crop].all())

    def _is_object(self, region: Region) -> bool:
        return region in self._instances("cluster") or (
            region.area > 2 and region in self._instances("object")
        )


_TRAITS: dict[str, Callable[[shapes.Crop], bool]] = {
    "hollow": lambda crop: min(crop.shape) > 2 and bool(shapes.holes(crop).any()),
    "symmetric": lambda crop: any(np.array_equal(crop, one) for one in shapes.turns(crop)[4:]),
    "point-symmetric": lambda crop: np.array_equal(crop, crop[::-1, ::-1]),
    "tall": lambda crop: crop.shape[0] > crop.shape[1],
    "wide": lambda crop: crop.shape[0] < crop.shape[1],
}


def _is_untrained(line: Region) -> bool:
    """Whether it is mended or diagonal."""
    return isinstance(line, lines.Mended) or 1 < line.area == len(line.crop) == line.crop.shape[1]


def _odds(verdicts: Sequence[bool | None] | np.ndarray) -> Floats:
    return (np.array(verdicts, np.float32) * 2 - 1) * _SURE


def _lead(relation: str, a: Ints, b: Ints) -> NDArray[np.float64]:
    """By how much the first of (pairs, 4) boxes is longer, higher or further left, relatively."""
    sides = np.array([a[:, 2:] - a[:, :2], b[:, 2:] - b[:, :2]])
    if relation == "longer":
        return np.log(sides[0].max(axis=1) / sides[1].max(axis=1))
    ahead = (b[:, :2] + b[:, 2:] - a[:, :2] - a[:, 2:]) / (2 * sides.max(axis=0))
    return ahead[:, int(relation == "further-left")]
