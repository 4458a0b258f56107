"""One page of a drawing: how it looks, its ink, and its vectors if it has any."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, final

from zeroc.pictures.ink import descreened, ink_of
from zeroc.pictures.luminance import Gray
from zeroc.pictures.shown import Shown
from zeroc.pictures.vectors import Vectors, Word


class Contents(Protocol):
    """What a page holds besides its pixels. Most counts never ask."""

    def words(self, gray: Gray) -> tuple[Word, ...]: ...

    def vectors(self, words: tuple[Word, ...], luma: Gray, gray: Gray) -> Vectors: ...

    def unlettered(self, gray: Gray) -> Gray: ...


@final
@dataclass(frozen=True, eq=False)
class Drawing:
    shown: Shown
    gray: Gray
    contents: Contents | None = None
    is_plotted: bool = False
    """Whether it is vectors alone, with no picture of pixels that could hold a symbol."""
    file: str = ""
    """A fingerprint that the plotted pages of one PDF share."""

    @classmethod
    def of(cls, shown: Shown, contents: Contents | None = None, plotted: bool = False) -> "Drawing":
        gray = None if plotted else descreened(shown)
        return cls(
            shown, ink_of(shown, plotted or None) if gray is None else gray, contents, plotted
        )

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return self.contents.words(self.gray) if self.contents else ()

    @cached_property
    def unlettered(self) -> Gray:
        if self.contents and self.is_plotted and any(word.shows for word in self.words):
            return self.contents.unlettered(self.gray)
        return self.gray

    @cached_property
    def vectors(self) -> Vectors | None:
        return (
            self.contents.vectors(self.words, self.shown.luma, self.gray) if self.contents else None
        )
