"""The Python interface."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, final

from zeroc.concepts.compare import Comparison, compare
from zeroc.concepts.library import Library
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.errors import LimitError, ZeroCError
from zeroc.learn.learn import Learner
from zeroc.learn.parse import parse
from zeroc.learn.terms import choose_terms
from zeroc.match.energy import Solver
from zeroc.match.results import Classification, Definition, Matches, Parse, as_match, as_parse
from zeroc.match.scene import Scene, scenes_together
from zeroc.match.search import Search
from zeroc.packs.manifest import Primitive
from zeroc.packs.pool import Pool, pack_files
from zeroc.packs.store import load_manifest
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader
from zeroc.pictures.region import Box

ImageLike = Any
"""A path, nested list, array, tensor, PIL image, or a picture from `Model.read`."""

PathLike = str | Path

_BATCH = 32


def load(
    *models: PathLike, concepts: PathLike | Sequence[PathLike] = (), device: str = "cpu"
) -> "Model":
    """Load a model: shipped ones by name ("grid" by default), and packs or folders by path.

    `concepts` names one concept file or several.
    """
    pool = Pool.load(models or ["grid"], device)
    model = Model(pool, Library(pool.vocabulary, {}))
    for path in [concepts] if isinstance(concepts, str | os.PathLike) else concepts or ():
        model = model.with_concepts(read_text(Path(path)), str(path))
    return model


@final
class Model:
    """A pool of learned primitives and the concepts composed from them. Get one from `load`.

    Threads may share a model, and it can be handed to worker processes.
    """

    def __init__(self, pool: Pool, library: Library) -> None:
        self._pool, self._library = pool, library

    @property
    def primitives(self) -> dict[str, Primitive]:
        """The learned concepts (`arity` 1) and relations (`arity` 2), with their `description`."""
        return dict(self._pool.primitives)

    @property
    def concepts(self) -> dict[str, Definition]:
        """The composed concepts whose primitives this model has, the user's first."""
        written = self._library.definitions()
        return {graph.name: Definition(written[graph.name]) for graph in self._library.usable()}

    def with_concepts(self, text: str, source: str = "concepts") -> "Model":
        """This model with the definitions in a concept file's text. It shares the weights."""
        return Model(self._pool, self._library.extended(parse_concepts(text, source), source))

    def read(
        self, image: ImageLike, *, background: int | str | None = None, name: str = "image"
    ) -> list[Picture]:
        """The pictures in an image: one, or each grid of an ARC task.

        A file's content may be given as bytes, with its file `name`.
        """
        reader = self._reader(background)
        return reader.decode(image, name) if isinstance(image, bytes) else reader.read(image)

    def batch(self, images: Iterable[ImageLike]) -> Iterator[ImageLike]:
        """Stand-ins for images that `detect`, `classify` and `parse` answer for more quickly.

        Small grids go through the networks together, and all questions about one stand-in share
        their work. A stand-in belongs to one thread.
        """
        pictures = (picture for image in images for picture in self.read(image))
        while some := list(islice(pictures, _BATCH if self._pool.kind == "grid" else 1)):
            scenes = scenes_together(self._pool, some)[::-1]
            while scenes:
                yield scenes.pop()

    def detect(
        self,
        concept: str,
        image: ImageLike,
        *,
        all: bool = False,
        whole: bool = False,
        solver: str | Solver = "search",
        background: int | str | None = None,
    ) -> Matches:
        """The best match of a concept, or `all` distinct ones. `whole` keeps whole objects."""
        graph = self._library.graph(concept)
        with self._scene(image, background) as scene:
            found, nearest = _solver(solver).find(graph, scene, all, whole)
        picture = scene.picture
        closest = as_match(nearest, picture) if nearest and nearest.region else None
        return Matches((as_match(one, picture) for one in found), picture, graph.name, closest)

    def classify(
        self,
        image: ImageLike,
        among: Sequence[str],
        *,
        solver: str | Solver = "search",
        background: int | str | None = None,
    ) -> Classification:
        """Eq. 2: of the concepts that fit, the one of lowest energy. If none fits, the nearest."""
        graphs = [self._library.graph(name) for name in _names(among)]
        if not graphs:
            raise ZeroCError("name at least one concept to classify among")
        best = {}
        with self._scene(image, background) as scene:
            for graph in graphs:
                found, nearest = _solver(solver).find(graph, scene, False, False)
                best[graph.name] = found[0] if found else nearest or Search().nearest(graph, scene)
        label = min(best, key=lambda name: (not best[name].fits, best[name].energy))
        energies = {name: placement.energy for name, placement in best.items()}
        match = as_match(best[label], scene.picture)
        return Classification(scene.picture, label, match.fits, energies, match)

    def parse(
        self,
        image: ImageLike,
        *,
        using: Sequence[str] | None = None,
        solver: str | Solver = "search",
        background: int | str | None = None,
    ) -> Parse:
        """Algorithm 1: the shortest graph that explains an image, `using` some names or all."""
        terms = choose_terms(self._pool, self._library, _names(using or ()))
        with self._scene(image, background) as scene:
            return as_parse(parse(scene, _solver(solver), terms), scene.picture)

    def label(self, image: ImageLike, *masks: Any, solver: str | Solver = "search") -> str:
        """The primitive concept that best describes one mask, or the relation of two."""
        if not any(one.arity == len(masks) for one in self._pool.primitives.values()):
            raise ZeroCError(f"model {self._pool.name} has no label for {len(masks)} masks")
        with self._scene(image, None) as scene:
            return _solver(solver).label(scene, *map(scene.picture.region_of, masks))

    def learn(
        self,
        name: str,
        *images: ImageLike,
        counter_examples: Sequence[ImageLike] = (),
        oriented: bool = False,
        box: Box | Sequence[Box] | None = None,
        using: Sequence[str] | None = None,
        for_model: PathLike | None = None,
        background: int | str | None = None,
    ) -> Definition:
        """Define a concept by what the images share and the counter-examples lack.

        The model knows the concept from now on; `Definition.save` keeps it. `box` is top, left,
        bottom and right of the example, for all images or one for each. `for_model` keeps to
        the primitives that another model has too.
        """
        self._check_name(name)
        shared = None
        if for_model:
            manifests = map(load_manifest, pack_files(for_model))
            shared = {one.name for manifest in manifests for one in manifest.primitives}
        terms = choose_terms(self._pool, self._library, _names(using or ()), shared)
        if not any(one.arity == 1 for one in terms.allowed) and for_model:
            raise ZeroCError(f"models {self._pool.name} and {for_model} share no concept")
        reader = self._reader(background)
        pictures = [reader.read_one(image) for image in images]
        boxes = _boxes(box, pictures)
        examples = [
            Scene(self._pool, picture.only(within) if within else picture)
            for picture, within in zip(pictures, boxes, strict=True)
        ]
        others = [Scene(self._pool, p) for image in counter_examples for p in reader.read(image)]
        learner = Learner(self._library, terms, oriented)
        with _naming(pictures[0].source):
            concept = learner.learn(name, examples, others, boxes)
            known_as = learner.known_as(concept, examples[0])
        self._library = self._library.extended({name: concept})
        return Definition(concept, tuple(known_as))

    def compare(self, first: str, second: str) -> Comparison:
        """Structural equivalence (Definition 2.2) and edit distance of two concepts."""
        graphs = self._library.graph(first), self._library.graph(second)
        return compare(*graphs, self._pool.vocabulary.symmetric)

    def check(self, concept: str) -> None:
        """Raise the error that `detect` would raise if this model cannot use a concept."""
        self._library.graph(concept)

    @contextmanager
    def _scene(self, image: ImageLike, background: int | str | None) -> Iterator[Scene]:
        if isinstance(image, Scene) and image.pool is self._pool:
            scene = image
        else:
            reader = self._reader(background)
            scene = Scene(self._pool, reader.read_one(getattr(image, "picture", image)))
        with _naming(scene.picture.source):
            yield scene

    def _reader(self, background: int | str | None) -> Reader:
        return Reader(self._pool.kind, self._pool.working_size, background)

    def _check_name(self, name: str) -> None:
        words = name.lower().split()
        if (
            not name.isprintable()
            or name != name.strip()
            or "," in name
            or words[:1] in ([], ["not"])
        ):
            raise ZeroCError(f"{name!r} cannot name a concept: use a word or two, without a comma")
        if name in self._pool.vocabulary.concepts or name == "format":
            raise ZeroCError(f"{name!r} is the name of a primitive or keyword; choose another")


@contextmanager
def _naming(source: str) -> Iterator[None]:
    """Name the picture in a refusal that comes from deep within a solver."""
    try:
        yield
    except LimitError as error:
        if str(error).startswith(f"{source}:"):
            raise
        raise LimitError(f"{source}: {error}") from error


def _solver(solver: str | Solver) -> Solver:
    if not isinstance(solver, str):
        return solver
    if solver == "search":
        return Search()
    if solver == "langevin":
        from zeroc.langevin.solver import Langevin

        return Langevin()
    raise ZeroCError(f"unknown solver {solver!r}; choose search or langevin")


def _names(names: Sequence[str]) -> list[str]:
    listed = names.split(",") if isinstance(names, str) else names
    return [name.strip() for name in listed if name.strip()]


def _boxes(box: Any, pictures: Sequence[Picture]) -> list[Box | None]:
    if not pictures:
        raise ZeroCError("give at least one picture to learn from")
    if box is None or not len(box):
        return [None] * len(pictures)
    boxes = list(box) if hasattr(box[0], "__len__") else [box]
    if len(boxes) not in (1, len(pictures)) or any(len(one) != 4 for one in boxes):
        raise ZeroCError("give one box (top, left, bottom, right), or one for each picture")
    return [picture.working_box(boxes[i % len(boxes)]) for i, picture in enumerate(pictures)]
