"""One picture, and all that has been worked out about it."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, final

from zeroc.concepts.figure import Figure
from zeroc.concepts.graph import Clause, Graph, Node
from zeroc.match.boxes import Ints
from zeroc.match.budget import Budget, Options
from zeroc.match.masks import Masks
from zeroc.match.match import Match, Tally
from zeroc.match.scores import Scorer
from zeroc.match.wholes import Wholes
from zeroc.packs.pack import Pack, Reading, Tracing, Wiring
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region

if TYPE_CHECKING:  # A grid is answered without OpenCV.
    from zeroc.ink.paths import Paths
    from zeroc.ink.sheet import Sheet
    from zeroc.ink.sighting import Sighting
    from zeroc.pictures.lines import Line
    from zeroc.words.labels import Offer
    from zeroc.words.lettering import Lettering

_CORNER = 32


@final
class Scene:
    """Everything is computed on demand and once, so concepts asked in turn share the work."""

    def __init__(
        self, pool: Pool, picture: Picture, read: Callable[[Pack], Reading] | None = None
    ) -> None:
        self.pool, self.picture, self.masks = pool, picture, Masks()
        self.scorer = Scorer(pool, self.masks, read or (lambda pack: pack.read(picture)))
        self.options: dict[tuple[Node | Graph, frozenset[str], Budget], Options] = {}
        """Of each part and sub-concept, by the paths within it that relations refer to."""
        self.fits: dict[Hashable, list[Any]] = {}
        """The copies of each layout."""
        self.placed: dict[tuple[Graph, int], Match] = {}
        """The match at each of those."""
        self.sightings: dict[Figure, list[Sighting]] = {}
        self.readings: dict[Sighting, tuple[list[Line], tuple[Offer, ...]]] = {}
        """The lines inside a sighting, and those that may be its label."""
        self.is_settled: Callable[[Figure], bool] = lambda _: False
        """Whether a symbol has close copies elsewhere in the document, and needs no tolerance."""
        self.matches: dict[Hashable, list[Match]] = {}
        """All those of a concept that is not plain, by wholeness and least score."""
        self.sealed: dict[tuple[Graph, int], Match] = {}
        """The match that a sealed part's mask stands for."""
        self.recognised: dict[Graph, frozenset[Region | None]] = {}
        """The masks that match each concept in some node's `checks`."""
        self.counters: dict[Clause, Callable[[Ints], list[Tally]]] = {}
        """What each clause finds around (placements, leaves) masks."""
        self.symbols: frozenset[Graph] = frozenset()
        """Those at which the wires are cut."""
        self.ousted: set[tuple[str, Region | None]] = set()
        """Their matches that lose their places to others."""
        self.window: Box | None = None
        """If set, only the fits that reach into it are placed."""

    def around(self, box: Box) -> "Scene":
        """A view that shares the fits, and leaves out those that cannot contest a box."""
        view, side = copy(self), max(box[2] - box[0], box[3] - box[1])
        view.matches, view.wholes = {}, self.wholes
        if self.pool.fits_layouts:
            view.sheet, view.lettering = self.sheet, self.lettering
        view.window = box[0] - side, box[1] - side, box[2] + side, box[3] + side
        return view

    def cut_wires(self, symbols: frozenset[Graph], found: list[Match], kept: list[Match]) -> None:
        from zeroc.match.bodies import body_of

        before, after = ({(m.concept, m.region) for m in some} for some in (found, kept))
        self.symbols, self.ousted = symbols, before - after
        for pack in (pack for pack in self.pool.packs if pack.traces_wires):
            reading = self.scorer.reading(pack)
            assert isinstance(reading, Wiring)
            reading.cut_at({match.region: body_of(match) for match in kept if match.region})
            self.scorer.forget(pack)

    def afresh(self) -> "Scene":
        """A scene that shares only what does not depend on a document's other pages."""
        scene = Scene(self.pool, self.picture, self.scorer.reading)
        scene.fits, scene.readings = self.fits, self.readings
        if self.pool.fits_layouts:
            scene.sheet, scene.lettering = self.sheet, self.lettering
        return scene

    def prepare(self, fully: bool = True) -> None:
        """Read a page now, so that the first search need not wait, or `fully` the first lesson."""
        if self.pool.fits_layouts:
            self.sheet.bare.prepare()
        if (
            self.pool.fits_layouts and fully
        ):  # These load the page's paths and words, and the loops.
            height, width = self.picture.shape
            self.tracing.trace((0, 0, min(height, _CORNER), min(width, _CORNER)))
            self.lettering.written(0, 0)

    @cached_property
    def wholes(self) -> Wholes:
        return Wholes(self.picture, self.scorer)

    @cached_property
    def sheet(self) -> "Sheet":
        from zeroc.ink.sheet import Sheet

        picture = self.picture
        return Sheet(
            picture.gray,
            lambda: [one for one in picture.words if one.shows],
            lambda: picture.unlettered,
        )

    @cached_property
    def paths(self) -> "Paths | None":
        from zeroc.ink.paths import Paths

        vectors = self.picture.vectors if self.picture.is_plotted else None
        return Paths(vectors) if vectors else None

    @cached_property
    def lettering(self) -> "Lettering":
        from zeroc.words.lettering import Lettering

        return Lettering(self.picture, self.sheet)

    @property
    def tracing(self) -> Tracing:
        """The reading that fits layouts, in a pool that does."""
        reading = self.scorer.reading(next(pack for pack in self.pool.packs if pack.fits_layouts))
        assert isinstance(reading, Tracing)
        return reading


def scenes_together(pool: Pool, pictures: Sequence[Picture]) -> list[Scene]:
    """Scenes whose pictures go through each network in one batch."""
    readings: dict[Pack, list[Reading]] = {}

    def read(index: int, pack: Pack) -> Reading:
        if pack not in readings:
            readings[pack] = pack.read_many(pictures)
        return readings[pack][index]

    return [Scene(pool, picture, partial(read, index)) for index, picture in enumerate(pictures)]
