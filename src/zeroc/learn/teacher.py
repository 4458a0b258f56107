"""Learning what all examples share, by the learner that suits the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, final

from zeroc.concepts.concept import Concept
from zeroc.concepts.library import Library
from zeroc.errors import ZeroCError
from zeroc.learn.example import Example
from zeroc.learn.learn import Learner
from zeroc.learn.terms import Terms
from zeroc.match.scene import Scene


class Learned(NamedTuple):
    concept: Concept
    known_as: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    explained: int | None = None
    """For a rule, the labels that it agrees with."""
    unexplained: tuple[str, ...] = ()
    resembles: tuple[str, ...] = ()


@final
@dataclass(frozen=True)
class Teacher:
    library: Library
    terms: Terms
    oriented: bool = False
    label: str | None = None
    words: bool | None = None
    symbols: bool | None = None

    def learn(
        self, name: str, examples: Sequence[Example], counters: Sequence[Example], tell: bool = True
    ) -> Learned:
        """A concept that finds every example and no counter-example. `tell` adds the remarks."""
        if examples[0].scene.pool.fits_layouts:
            from zeroc.learn.assembly import assembly  # A grid is learned without OpenCV.
            from zeroc.learn.figure import FigureLearner

            is_plain = len(examples) == 1 and not (counters or self.label or self.oriented)
            if self.symbols and not is_plain:
                raise ZeroCError("--symbols takes one box, and no --not, --label or --oriented")
            if is_plain and (made := assembly(name, self.library, examples[0], self.symbols)):
                remark = "it is made of known symbols; --no-symbols learns it as one new symbol"
                return Learned(made, (), (f"{examples[0]}: {remark}",) * (not self.symbols))

            figures = FigureLearner(
                name, self.library, self.terms, self.oriented, self.label, self.words
            )
            concept = figures.learn(examples, counters)
            return Learned(concept, (), tuple(figures.warnings(concept, examples) if tell else ()))
        learner = Learner(self.library, self.terms, self.oriented)
        scenes, others = (list(map(_only, some)) for some in (examples, counters))
        concept, warnings = learner.learn(name, scenes, others, [one.box for one in examples])
        same, similar = learner.likes(concept, scenes[0]) if tell else ((), ())
        return Learned(concept, same, tuple(warnings), resembles=similar)


def _only(example: Example) -> Scene:
    scene, box = example
    return Scene(scene.pool, scene.picture.only(box)) if box else scene
