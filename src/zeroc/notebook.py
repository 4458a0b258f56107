"""Results that show as a picture in a notebook."""

from collections.abc import Callable
from typing import Any, ClassVar


class Drawn:
    """A notebook asks the result itself, so the package hands it a painter from a layer above."""

    paint: ClassVar[Callable[[Any], bytes]]

    def _repr_png_(self) -> bytes | None:
        return Drawn.paint(self)
