"""One page of a drawing: how it looks, its ink, and its vectors if it has any."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, final

from zeroc.pictures.ink import ink_of
from zeroc.pictures.luminance import Gray
from zeroc.pictures.shown import Shown
from zeroc.pictures.vectors import Vectors

if TYPE_CHECKING:
    from zeroc.pictures.pdf_objects import Objects


@final
@dataclass(frozen=True, eq=False)
class Drawing:
    shown: Shown
    gray: Gray
    objects: "Callable[[], Objects] | None" = None
    """Lists what a PDF's page holds. Most counts never ask."""
    is_plotted: bool = False
    """Whether it is vectors alone, with no picture of pixels that could hold a symbol."""

    @classmethod
    def of(
        cls, shown: Shown, objects: "Callable[[], Objects] | None" = None, plotted: bool = False
    ) -> "Drawing":
        return cls(shown, ink_of(shown, plotted or None), objects, plotted)

    @cached_property
    def vectors(self) -> Vectors | None:
        if self.objects is None:
            return None
        from zeroc.pictures.visible import visible

        return visible(self.objects(), self.shown.luma, self.gray)
