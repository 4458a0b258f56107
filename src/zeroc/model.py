"""The Python interface."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any, final

from zeroc.concepts.compare import Comparison, compare
from zeroc.concepts.concept import Concept, check_name
from zeroc.concepts.definition import Definition
from zeroc.concepts.graph import Graph
from zeroc.concepts.layouts import bounded
from zeroc.concepts.library import Library
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.concepts.where import Where
from zeroc.counting.areas import Area, check_areas
from zeroc.counting.counts import Counts
from zeroc.counting.documents import distinct_concepts, listed_pages, search
from zeroc.counting.takeoff import Takeoff
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.finder import ImageLike
from zeroc.learn.example import Example
from zeroc.learn.parse import parse, unexplained
from zeroc.learn.rules.learner import RuleLearner, learn_concept
from zeroc.learn.teacher import Learned, Teacher
from zeroc.learn.terms import choose_terms
from zeroc.match.answers import Classification, Labelling, Matches, Parse
from zeroc.match.classify import classify
from zeroc.match.energy import Solver
from zeroc.match.given import Energies, checked_masks, hard_energies, is_soft, labelling
from zeroc.match.lettered import labelled, with_words
from zeroc.match.scene import Scene, scenes_together
from zeroc.match.search import Search
from zeroc.mistypes import explained, explaining_types
from zeroc.packs.manifest import Primitive
from zeroc.packs.pool import Pool, pack_files
from zeroc.packs.store import load_manifest
from zeroc.pictures.folders import files_in
from zeroc.pictures.picture import Kind, Picture
from zeroc.pictures.read import Reader
from zeroc.pictures.region import Box
from zeroc.routing import Router

PathLike = str | Path
ConceptLike = str | Definition | Parse
"""A name, or what `learn` or `parse` returned."""

_BATCH, _SMALL = 32, 32
"""Pictures that go through the networks together, and their longest side."""


@explained
def load(
    *models: PathLike,
    concepts: PathLike | Sequence[PathLike] = (),
    device: str = "cpu",
    layers: Sequence[str] = (),
) -> "Model":
    """Load a model: shipped ones by name ("grid" by default), and packs or folders by path.

    `concepts` names one concept file or several. Of a PDF or a DXF, only the `layers` are
    read, if any are named; "not NAME" hides one.

    >>> load("objects").kind
    'rgb'
    """
    paths = [concepts] if isinstance(concepts, str | os.PathLike) else concepts or ()
    return _load(models or ["grid"], _texts(paths), device, _names(layers))


def route(
    models: Sequence[PathLike] | None,
    concepts: Sequence[Path] | None,
    device: str = "cpu",
    layers: Sequence[str] = (),
) -> "Router[Model]":
    """The models that a user named. Without any: `grid`, and `drawing` for what that cannot do."""
    texts = _texts(concepts or ())
    first = _load(models or ["grid"], texts, device, layers)
    drawing = None if models else partial(_load, ["drawing"], texts, device, layers)
    packs = [file for one in models or () for file in pack_files(one)]
    return Router(first, drawing, first._library.concepts, [*(concepts or ()), *packs])


def _texts(paths: Iterable[PathLike]) -> list[tuple[str, str]]:
    return [(read_text(Path(path)), str(path)) for path in paths]


def _load(
    models: Sequence[PathLike], texts: Iterable[tuple[str, str]], device: str, layers: Sequence[str]
) -> "Model":
    pool = Pool.load(models, device)
    model = Model(pool, Library(pool.vocabulary, {}), layers)
    for text, source in texts:
        model = model.with_concepts(text, source)
    return model


@final
@explaining_types
class Model:
    """A pool of learned primitives and the concepts composed from them. Get one from `load`.

    Threads may share a model, and it can be handed to worker processes.
    """

    def __init__(self, pool: Pool, library: Library, layers: Sequence[str] = ()) -> None:
        self._pool, self._library, self._layers = pool, library, tuple(layers)

    @property
    def kind(self) -> Kind:
        """What it reads: "grid", "rgb" or "drawing"."""
        return self._pool.kind

    @property
    def min_score(self) -> float | None:
        """The least score of a match by default. None: every term must be satisfied."""
        return self._pool.min_score

    @property
    def solvers(self) -> list[str]:
        """The solvers that can find some of its primitives."""
        return ["search", "langevin"][: 1 + any(pack.has_gradient for pack in self._pool.packs)]

    @property
    def primitives(self) -> dict[str, Primitive]:
        """The learned concepts (`arity` 1) and relations (`arity` 2), with their `description`."""
        return dict(self._pool.primitives)

    @property
    def concepts(self) -> dict[str, Definition]:
        """The composed concepts whose primitives this model has, the user's first."""
        usable = self._library.usable
        return {one.name: Definition(written, _graph=one) for one, written in usable.items()}

    def with_concepts(self, text: str, source: str = "concepts") -> "Model":
        """This model with the definitions in a concept file's text. It shares the weights.

        >>> model = load().with_concepts('post.parts.it = ["vertical", "red"]')
        >>> model.detect("post", [[1, 0, 2], [1, 0, 2]])[0].pixels
        [[0, 2], [1, 2]]
        """
        concepts = parse_concepts(text, source)
        return Model(
            self._pool, self._library.extended(concepts, Where(source, text)), self._layers
        )

    def read(
        self, image: ImageLike, *, background: int | str | None = None, name: str = "image"
    ) -> list[Picture]:
        """The pictures in an image: one, or each grid of an ARC task.

        A file's content may be given as bytes, with its file `name`.

        >>> [picture.shape for picture in load().read(b"1,0,2\\n1,0,2", name="posts.csv")]
        [(2, 3)]
        """
        reader = self._reader(background)
        return reader.decode(image, name) if isinstance(image, bytes) else reader.read(image)

    def batch(self, images: Iterable[ImageLike]) -> Iterator[ImageLike]:
        """Stand-ins for images that `detect`, `classify` and `parse` answer for more quickly.

        Small grids go through the networks together, and all questions about one stand-in share
        their work. A stand-in belongs to one thread.

        >>> model = load()
        >>> [len(model.detect("line", one)) for one in model.batch([[[1, 1, 1]], [[1, 0, 1]]])]
        [1, 0]
        """
        pictures = (picture for image in images for picture in self._reader(None).each(image))
        return _batched(self._pool, pictures)

    def detect(
        self,
        concept: ConceptLike,
        image: ImageLike,
        *,
        all: bool = False,
        whole: bool = False,
        solver: str | Solver = "search",
        background: int | str | None = None,
        min_score: float | None = None,
    ) -> Matches:
        """The best match of a concept, or `all` distinct ones. `whole` keeps whole objects.

        `min_score` replaces the default threshold. With 0, the best match is always returned.

        >>> letter = [[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 1, 0], [1, 0, 0, 0]]
        >>> load().detect("F", letter)[0].parts["bar"].box
        (2, 0, 3, 3)
        """
        graph = self._graph(concept)
        with self._scene(image, background) as scene:
            found, nearest = _solver(solver).find(graph, scene, all, whole, _checked(min_score))
            found = labelled([with_words(match, scene) for match in found])
        picture, frame = scene.picture, scene.picture.frame
        closest = nearest.framed(frame, picture) if nearest and nearest.region else None
        return Matches((one.framed(frame, picture) for one in found), picture, graph.name, closest)

    def count(
        self,
        concepts: Sequence[str],
        *images: ImageLike,
        min_score: float | None = None,
        whole: bool = False,
        background: int | str | None = None,
        jobs: int = 1,
        progress: Callable[[int, int], object] | None = None,
        areas: Sequence[Area] = (),
        links: bool = False,
    ) -> Counts:
        """Count concepts on every page. Each place goes to the concept that explains it best.

        An image may be a folder. `progress` is told the pages done and their number. `areas` have
        subtotals or are left out. With `links`, each page has the `nets` of its wires.

        >>> letter = [[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 1, 0], [1, 0, 0, 0], [1, 1, 1, 1]]
        >>> load().count(["E", "F"], letter).totals
        {'E': 1, 'F': 0}
        """
        least = _checked(min_score)
        if not images or jobs < 1:
            raise ZeroCError("give at least one picture to count in, and at least one job")
        images = tuple(one for image in images for one in _paths(image))
        names = distinct_concepts(self, _names(concepts))
        pages = list(search(self, names, images, least, whole, background, jobs, progress))
        check_areas(areas, [page.source for page in pages])
        return Takeoff(names, pages, list(areas), links=links).counts()

    def discover(
        self,
        *images: ImageLike,
        legend: Box | Area | None = None,
        jobs: int | None = 1,
        progress: Callable[[int, int], object] | None = None,
    ) -> Counts:
        """Learn every symbol that repeats, with no example, and count them all.

        With a box round a `legend`, it learns the symbols of its rows under their names instead,
        and counts them elsewhere. It is on the first page, unless it is an `Area` with a `page`.
        """
        from zeroc.discovery import survey

        if not self._pool.fits_layouts or not images:
            raise ZeroCError("give at least one drawing to discover in, and use model drawing")
        pages = list(listed_pages(self, [one for image in images for one in _paths(image)], None))
        if legend is not None:
            page, area = survey.legend_among(pages, legend)
            names = [one.name for one in self.learn_legend(page, area.box)]
            finds = list(search(self, names, pages, jobs=jobs, progress=progress))
            return Takeoff(tuple(names), finds, [area]).counts()
        terms = choose_terms(self._pool, self._library)
        learned, counts = survey.repeated(self, self._library, terms, pages, jobs, progress)
        for concept in learned:
            self._keep(Learned(concept))
        return counts

    def learn_legend(self, image: ImageLike, box: Box) -> list[Definition]:
        """Learn the symbol in each row of a legend, under the name to its right."""
        from zeroc.discovery.discover import legend_symbols

        if not self._pool.fits_layouts:
            raise ZeroCError("a legend needs a drawing and --model drawing")
        terms = choose_terms(self._pool, self._library)
        with self._scene(image, None) as scene:
            learned = legend_symbols(scene, scene.picture.working_box(box), self._library, terms)
        return [self._keep(Learned(concept)) for concept in learned]

    def classify(
        self,
        image: ImageLike,
        among: Sequence[ConceptLike],
        *,
        solver: str | Solver = "search",
        background: int | str | None = None,
        min_score: float | None = None,
    ) -> Classification:
        """Eq. 2: of the concepts that fit, the one that explains most, or else the nearest.

        >>> letter = [[1, 1, 1], [1, 0, 0], [1, 1, 1], [1, 0, 0], [1, 1, 1]]
        >>> load().classify(letter, ["E", "F"]).label
        'E'
        """
        graphs = list(map(self._graph, _names(among)))
        if not graphs:
            raise ZeroCError("name at least one concept to classify among")
        if len({graph.name for graph in graphs}) < len(set(graphs)):
            raise ZeroCError("two concepts have one name; give a parse its own with .named()")
        with self._scene(image, background) as scene:
            winner, fits, best = classify(graphs, scene, _solver(solver), _checked(min_score))
        energies = {name: placement.energy for name, placement in best.items()}
        match = winner.framed(scene.picture.frame, scene.picture)
        return Classification(scene.picture, match.concept, fits, energies, match)

    def parse(
        self,
        image: ImageLike,
        *,
        using: Sequence[str] | None = None,
        solver: str | Solver = "search",
        background: int | str | None = None,
    ) -> Parse:
        """Algorithm 1: the shortest graph that explains an image, `using` some names or all.

        >>> list(map(str, load().parse([[1, 0, 0], [1, 0, 0], [1, 1, 1]]).relations))
        ['p0 perp-edge p1']
        """
        terms = choose_terms(self._pool, self._library, _names(using or ()))
        with self._scene(image, background) as scene:
            placed = parse(scene, _solver(solver), terms)
        framed = placed.framed(scene.picture.frame, scene.picture)
        return Parse.of(framed, unexplained(scene, placed))

    def label(self, image: ImageLike, *masks: Any, solver: str | Solver = "search") -> Labelling:
        """The primitive concept that best describes one mask, or the relation of two.

        >>> post, foot = [[1, 0], [1, 0], [1, 0]], [[0, 0], [0, 0], [1, 1]]
        >>> label = load().label([[1, 0], [1, 0], [1, 1]], post, foot)
        >>> label, label.fits, label.energies["parallel"]
        ('perp-edge', True, 4.0)
        """
        with self._scene(image, None) as scene:
            return labelling(scene, _solver(solver), masks)

    def energy(
        self,
        concept: ConceptLike,
        image: ImageLike,
        masks: Mapping[str, Any],
        *,
        raw: bool = False,
        background: int | str | None = None,
    ) -> Energies:
        """Eq. 3 for a mask of each part, on the scale of a match: a term is from -1 to 4.

        A Langevin model also takes soft masks, and is differentiable in tensors. With `raw`, it
        gives its networks' own energies, whose gradient does not fade where a term is sure.

        >>> load().energy("line", [[1, 1, 1]], {"line": [[1, 1, 1]]})
        Energies(energy=-1.0, terms={'line': -1.0})
        """
        graph = self._graph(concept)
        with self._scene(image, background) as scene:
            checked = checked_masks(graph, scene.picture, masks)
            if not raw and not any(map(is_soft, checked.values())):
                return hard_energies(graph, scene, checked)
            if "langevin" not in self.solvers:
                raise ZeroCError("soft masks and raw energies need a Langevin model, such as eq4")
            from zeroc.langevin.given import soft_energies

            return soft_energies(graph, scene, checked, raw)

    def learn(
        self,
        name: str,
        *images: ImageLike,
        counter_examples: Sequence[ImageLike] = (),
        oriented: bool = False,
        box: Box | Sequence[Box | None] | None = None,
        using: Sequence[str] | None = None,
        for_model: PathLike | None = None,
        background: int | str | None = None,
        counter_boxes: Box | Sequence[Box | None] | None = None,
        rule: bool | None = None,
        label: str | None = None,
        words: bool | None = None,
        sizes: Sequence[float] = (),
        angles: Sequence[float] = (),
        add: bool = False,
        symbols: bool | None = None,
    ) -> Definition:
        """Define a concept by what the images share and the counter-examples lack.

        The model knows the concept from now on; `Definition.save` keeps it. `box` is top, left,
        bottom and right of the example, for all images or one for each, and `counter_boxes`
        likewise. `for_model` keeps to the primitives that another model has too.

        A `rule` is the shortest concept that explains most of the labels. It is the default for
        five or more pictures of each side without boxes. An image may be a folder.

        In a drawing, `label` is the text of the first example's label, and every match then reports
        its own. `words` says whether the words in the box are part of the symbol; by default its
        copies decide. `sizes` and `angles` bound a match's `size` and `turn`. With `add`, the
        example becomes a further style of the concept of that name. `symbols` says whether the box
        holds several known symbols, as it is taken to if wires join them.

        >>> load().learn("tee", [[1, 1, 1], [0, 1, 0], [0, 1, 0]]).relations
        ['line1 perp-mid line2']
        """
        teacher = self._teacher([name], oriented, using, for_model)
        teacher = replace(
            teacher,
            label=label and " ".join(label.split()),
            words=words,
            symbols=False if add else symbols,
        )
        if not images:
            raise ZeroCError("give at least one picture to learn from")
        if not self._pool.fits_layouts and (label or words is not None or sizes or angles):
            raise ZeroCError("labels, words, sizes and angles need a drawing and --model drawing")
        known = self._library.definitions().get(name) if add else None
        if add and not known:
            raise ZeroCError(
                f"there is no concept {name!r} to add to{suggest(name, self.concepts)}"
            )
        if known and words is None and any(one.words for one in self.concepts[name].looks.values()):
            teacher = replace(teacher, words=True)  # Or the new style would take any word.
        examples, counters = self._examples(
            images, box, counter_examples, counter_boxes, background, bool(rule)
        )
        with _naming(*(one.scene.picture.source for one in examples + counters)):
            learned = learn_concept(teacher, name, examples, counters, rule)
        concept = bounded(learned.concept, sizes, angles)
        if known:
            from zeroc.learn.figure import either

            concept = either(known, concept)
        return self._keep(learned._replace(concept=concept))

    def learn_classes(
        self,
        classes: Mapping[str, ImageLike | Sequence[ImageLike]],
        *,
        counter_examples: Sequence[ImageLike] = (),
        oriented: bool = False,
        using: Sequence[str] | None = None,
        for_model: PathLike | None = None,
        background: int | str | None = None,
    ) -> list[Definition]:
        """One rule for each class, which is a folder or a list of images, against all others.

        >>> model, bars = load(), [[[1] * length] for length in range(2, 7)]
        >>> reds = [[[2] * length] for length in range(2, 7)]
        >>> [rule.parts for rule in model.learn_classes({"cold": bars, "warm": reds})]
        [{'it': ['blue']}, {'it': ['red']}]
        """
        if len(classes) + bool(counter_examples) < 2:
            raise ZeroCError("give at least two classes")
        teacher = self._teacher(list(classes), oriented, using, for_model)
        cases: list[Example] = []
        labels: list[str | None] = []
        for name, images in [*classes.items(), (None, counter_examples)]:
            own = self._examples((), None, images, None, background)[1]
            if name and not own:
                raise ZeroCError(f"class {name!r} has no picture")
            cases, labels = cases + own, labels + [name] * len(own)
        learner = RuleLearner(teacher, cases)
        rules = [learner.learn(name, [label == name for label in labels]) for name in classes]
        return list(map(self._keep, rules))

    def correct(
        self,
        name: str,
        right: Sequence[tuple[ImageLike, Box | None]] = (),
        wrong: Sequence[tuple[ImageLike, Box | None]] = (),
        *,
        background: int | str | None = None,
    ) -> Definition:
        """Amend a composed concept to match in the `right` boxes and not in the `wrong` ones.

        What it says already stays. Give earlier verdicts again, so that they keep holding.
        One that cannot be met gets a warning. The model knows the result from now on.
        """
        from zeroc.learn.correct import Corrector, Verdict

        concept = self._library.definitions().get(self._library.graph(name).name)
        if concept is None:
            raise ZeroCError(f"{name!r} is a primitive; correct a concept that is made of it")
        places = [*right, *wrong]
        images, boxes = [image for image, _ in places], [box for _, box in places]
        examples = self._examples(images, boxes, (), None, background)[0]
        styles = [one for one in (concept, *concept.alternatives) if not isinstance(one, str)]
        oriented = any(one.figure and one.figure.oriented for one in styles)

        def shown(example: Example) -> Concept:
            scene, box = example
            pupil, given = self.with_concepts(""), box and scene.picture.given_box(box)
            return pupil.learn(
                concept.name, scene, box=given, oriented=oriented, symbols=False
            )._concept

        corrector = Corrector(self._library, choose_terms(self._pool, self._library), shown)
        verdicts = [Verdict(one, index < len(right)) for index, one in enumerate(examples)]
        amended, warnings = corrector.correct(concept, verdicts)
        self._library = self._library.extended({concept.name: amended})
        return Definition(amended, warnings=tuple(warnings))

    def compare(self, first: ConceptLike, second: ConceptLike) -> Comparison:
        """Structural equivalence (Definition 2.2) and edit distance of two concepts.

        >>> load().compare("E", "F")
        Comparison(equivalent=False, distance=4, exact=True)
        """
        graphs = self._graph(first), self._graph(second)
        return compare(*graphs, self._pool.vocabulary.symmetric)

    def check(self, concept: ConceptLike) -> None:
        """Raise the error that `detect` would raise if this model cannot use a concept.

        >>> load().check("lnie")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        zeroc.errors.ZeroCError: ...did you mean 'line'?
        """
        self._graph(concept)

    def _graph(self, concept: ConceptLike) -> Graph:
        concept = concept.named() if isinstance(concept, Parse) else concept
        if isinstance(concept, Definition):
            return self._library.graph_of(concept._concept)
        if not isinstance(concept, str):
            raise ZeroCError(
                f"give a name, a definition or a parse, not a {type(concept).__name__}"
            )
        return self._library.graph(concept)

    @contextmanager
    def _scene(self, image: ImageLike, background: int | str | None) -> Iterator[Scene]:
        scene = self._scenes(image, background, one=True)[0]
        with _naming(scene.picture.source):
            yield scene

    def _scenes(self, image: ImageLike, background: int | str | None, one: bool) -> list[Scene]:
        if isinstance(image, Scene) and image.pool is self._pool:
            return [image]
        reader, image = self._reader(background), getattr(image, "picture", image)
        return [
            Scene(self._pool, p) for p in ([reader.read_one(image)] if one else reader.read(image))
        ]

    def _examples(
        self,
        images: Sequence[ImageLike],
        box: Any,
        counter_examples: Sequence[ImageLike],
        counter_boxes: Any,
        background: int | str | None,
        many: bool = False,
    ) -> tuple[list[Example], list[Example]]:
        """Examples and counter-examples with their boxes. An image given twice is read once.

        A file of counter-examples may hold `many` pictures, and if asked so may one of examples.
        """
        read: dict[object, list[Scene]] = {}

        def boxed(given: Sequence[ImageLike], boxes: Any, one: bool) -> Iterator[Example]:
            images = [
                file
                for image in ([given] if isinstance(given, str | os.PathLike) else given)
                for file in (
                    files_in([os.fspath(image)])
                    if isinstance(image, str | os.PathLike)
                    else [image]
                )
            ]
            for image, within in zip(images, _boxes(boxes, len(images)), strict=True):
                key = image if isinstance(image, str) else id(image)
                if isinstance(image, str) and Path(image).is_dir():
                    raise ZeroCError(f"{image}: the folder holds no picture")
                single = one or within is not None
                if key not in read or (single and len(read[key]) > 1):
                    read[key] = self._scenes(image, background, single)
                for scene in read[key]:
                    yield Example(scene, within and scene.picture.working_box(within))

        examples = list(boxed(images, box, not many))
        return examples, list(boxed(counter_examples, counter_boxes, False))

    def _teacher(
        self,
        names: Sequence[str],
        oriented: bool,
        using: Sequence[str] | None,
        for_model: PathLike | None,
    ) -> Teacher:
        """For learning concepts of these names, which may not use each other."""
        for name in names:
            self._check_name(name)
        shared = None
        if for_model:
            manifests = map(load_manifest, pack_files(for_model))
            shared = {one.name for manifest in manifests for one in manifest.primitives}
        terms = choose_terms(self._pool, self._library, _names(using or ()), shared)
        terms = replace(
            terms,
            allowed=[one for one in terms.allowed if one.name not in names or one.arity == 2],
            composed=[graph for graph in terms.composed if graph.names.isdisjoint(names)],
        )
        if not any(one.arity == 1 for one in terms.allowed) and for_model:
            raise ZeroCError(f"models {self._pool.name} and {for_model} share no concept")
        return Teacher(self._library, terms, oriented)

    def _knowing(self, concepts: Iterable[Concept]) -> "Model":
        return Model(
            self._pool, self._library.extended({c.name: c for c in concepts}), self._layers
        )

    def _keep(self, learned: Learned) -> Definition:
        self._library = self._library.extended({learned.concept.name: learned.concept})
        return Definition(*learned)

    def _reader(self, background: int | str | None) -> Reader:
        return Reader(self._pool.kind, self._pool.working_size, background, layers=self._layers)

    def _check_name(self, name: str) -> None:
        check_name(name)
        learned = name in self._pool.vocabulary.concepts and not self._pool.owner(name)[0].exact
        if learned and not self._pool.fits_layouts:
            raise ZeroCError(f"{name!r} is the name of a primitive or keyword; choose another")


def _batched(pool: Pool, pictures: Iterable[Picture]) -> Iterator[Scene]:
    for small, run in groupby(pictures, lambda picture: max(picture.shape) <= _SMALL):
        while some := list(islice(run, _BATCH if small else 1)):
            scenes = scenes_together(pool, some)[::-1]
            while scenes:
                yield scenes.pop()


@contextmanager
def _naming(*sources: str) -> Iterator[None]:
    """Name the first picture in a refusal from deep within a solver, unless it names one."""
    try:
        yield
    except LimitError as error:
        if str(error).startswith(tuple(source + mark for source in sources for mark in ":,")):
            raise
        raise LimitError(f"{sources[0]}: {error}") from error


def _solver(solver: str | Solver) -> Solver:
    if not isinstance(solver, str):
        return solver
    if solver == "search":
        return Search()
    if solver == "langevin":
        from zeroc.langevin.solver import Langevin

        return Langevin()
    if solver == "printed":
        from zeroc.langevin.printed import Printed

        return Printed()
    raise ZeroCError(f"unknown solver {solver!r}; choose search, langevin or printed")


def _paths(image: ImageLike) -> Sequence[ImageLike]:
    """A list of files stands for those files. Any other list is a grid."""
    listed = isinstance(image, list | tuple) and all(
        isinstance(one, str | os.PathLike) for one in image
    )
    return (
        image
        if listed and any(Path(one).suffix or Path(one).is_dir() for one in image)
        else [image]
    )


def _names(names: Sequence[Any]) -> list[Any]:
    listed = names.split(",") if isinstance(names, str) else names
    return [
        one for name in listed if (one := name.strip() if isinstance(name, str) else name) != ""
    ]


def _checked(min_score: float | None) -> float | None:
    if min_score is not None and not 0 <= min_score <= 1:
        raise ZeroCError(f"the least score must be from 0 to 1, not {min_score}")
    return min_score


def _boxes(box: Any, count: int) -> list[Box | None]:
    if box is None or not len(box):
        return [None] * count
    boxes = list(box) if box[0] is None or hasattr(box[0], "__len__") else [box]
    if (
        not count
        or len(boxes) not in (1, count)
        or any(b is not None and len(b) != 4 for b in boxes)
    ):
        raise ZeroCError("give one box (top, left, bottom, right), or one for each picture")
    return [one if one is None else tuple(one) for one in boxes] * (count // len(boxes))
