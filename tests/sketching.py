"""A small stand-in for the drawing model. Its pictures are lists of straight strokes."""

from itertools import combinations

import numpy as np
import shapely

from zeroc.concepts.figure import Figure, Stroke
from zeroc.concepts.library import Library
from zeroc.match.scene import Scene
from zeroc.model import Model
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Fit, Pack, Trace, Tracing
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_JUNCTION = {"arity": 2, "symmetric": True, "relative_reach": 0.05}
MANIFEST = Manifest(
    name="sketch",
    input="drawing",
    architecture="drawing",
    min_score=0.5,
    primitives=(
        Primitive(name="line", arity=1),
        Primitive(name="text", arity=1),
        Primitive(name="parallel", arity=2, symmetric=True),
        Primitive(name="perp-edge", joins=True, **_JUNCTION),
        Primitive(name="perp-mid", joins=True, **_JUNCTION),
        Primitive(name="touches", **_JUNCTION),
        Primitive(name="angle", arity=2, symmetric=True, tolerance=5),
    ),
)


class Sketch(Tracing):
    """Fits a figure by shifting it. A stroke is (kind, start, end)."""

    def __init__(self, strokes):
        self.strokes = [(kind, np.array(ends, float)) for kind, *ends in strokes]
        self.fitted = 0

    def propose(self):
        """Each line, and its stretches between the ends of other lines."""
        lines = [path for kind, path in self.strokes if kind == "line"]
        tips = shapely.points(np.reshape(lines, (-1, 2)))
        tree, regions = shapely.STRtree(tips), []
        for path in lines:
            on = tips[tree.query(shapely.LineString(path), "dwithin", 0.5)]
            stops = np.unique(shapely.get_coordinates(on), axis=0)
            regions += [Region.from_paths([pair], 3) for pair in combinations(stops, 2)]
        return regions

    def concepts(self, regions):
        return np.array([[9 if len(r.paths) == 1 else -9, -9] for r in regions], np.float32)

    def relations(self, regions, pairs):
        a, b = np.array([region.paths[0] for region in regions])[pairs.T]
        angle = self.measure("angle", regions, pairs)
        gap = shapely.distance(shapely.linestrings(a), shapely.linestrings(b))
        tips = np.linalg.norm(a[:, :, None] - b[:, None], axis=-1).min(axis=(1, 2))
        square, touch = angle - 80, 6 - 2 * gap
        edge, mid = np.minimum(square, 6 - 2 * tips), np.min([square, touch, tips - 4], axis=0)
        return np.column_stack([10 - angle, edge, mid, touch])

    def measure(self, name, regions, pairs):
        a, b = np.array([np.diff(region.paths[0], axis=0)[0] @ (1, 1j) for region in regions])[
            pairs.T
        ]
        return np.degrees(np.arccos(np.abs(np.cos(np.angle(a / b)))))

    def trace(self, box, text=False):
        box = box or (0, 0, 10**6, 10**6)
        inside = [
            (kind, path)
            for kind, path in self.strokes
            if (text or kind != "text") and (path >= box[:2]).all() and (path < box[2:]).all()
        ]
        if not inside:
            return Trace(Figure({}, (1, 1)), {})
        points = np.vstack([path for _, path in inside])
        named = {f"{kind}{i}": (kind, path) for i, (kind, path) in enumerate(inside, 1)}
        strokes = {
            name: Stroke(tuple(map(tuple, path - points.min(axis=0))), 3)
            for name, (_, path) in named.items()
        }
        figure = Figure(strokes, tuple(np.ptp(points, axis=0) + 1))
        return Trace(figure, {n: [named[n][0]] for n in named}, points.min(axis=0) @ (1j, 1))

    def text_at(self, points, near):
        return np.zeros(points.shape)

    def may_be(self, concept, part):
        return True

    def bend(self, figures):
        return []

    def fit(self, figure, kinds, near=None):
        self.fitted += 1
        drawn = {path.tobytes() for _, path in self.strokes}
        own = {name: np.array(stroke.path) for name, stroke in figure.strokes.items()}
        fits = []
        for shift in {tuple(path[0] - one[0]) for _, path in self.strokes for one in own.values()}:
            paths = {
                n: p + shift if (p + shift).tobytes() in drawn else None for n, p in own.items()
            }
            costs = {name: 2.0 if path is None else -2.0 for name, path in paths.items()}
            box = tuple(int(x) for x in (*shift, *np.add(shift, figure.size)))
            terms = {"doubt": 2.0 * len(own) - 3}
            fits.append(Fit(paths, dict.fromkeys(own, 3), costs, terms, box, 0, 1, False))
        return sorted(fits, key=lambda fit: (sum(fit.costs.values()), fit.box))


class _Pack(Pack):
    fits_layouts, has_objects, reads_pages = True, False, True

    def read(self, picture):
        raise AssertionError("a page was read again")


POOL = Pool([_Pack(MANIFEST)])


def sketch_model(text=""):
    return Model(POOL, Library(POOL.vocabulary, {})).with_concepts(text)


def page(*symbols, step=100, columns=10):
    """A page that has been read, with the symbols in rows of squares."""
    strokes = [
        (kind, *(np.add(end, np.multiply(divmod(index, columns), step) + 20) for end in ends))
        for index, symbol in enumerate(symbols)
        for kind, *ends in symbol
    ]
    shape = step * (len(symbols) // columns + 1), step * columns
    picture = Picture.from_gray(np.broadcast_to(np.uint8(255), shape), "page")
    return Scene(POOL, picture, lambda pack: Sketch(strokes))


def square(index):
    """The box round a symbol of a page's first row."""
    return 0, 100 * index, 100, 100 * index + 100


def lines(*paths, kind="line"):
    return [(kind, path[i], path[i + 1]) for path in paths for i in range(len(path) - 1)]


F = lines([(50, 0), (0, 0), (0, 30)], [(25, 0), (25, 30)])
E = F + lines([(50, 0), (50, 30)])
TRIANGLE = lines([(10, 25), (40, 10), (40, 40), (10, 25)])
SQUARE = lines([(0, 0), (0, 50), (50, 50), (50, 0), (0, 0)])
