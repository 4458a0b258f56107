"""Words as parts, and the relations of things that lie close to each other."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.ink.sheet import Sheet
from zeroc.packs.manifest import Manifest
from zeroc.packs.pack import Completion, Computation, Pack
from zeroc.pictures.lines import Line
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.words.lettering import Lettering
from zeroc.words.patterns import fits_pattern

_SURE = 12.0
_BESIDE = 2.0
"""The widest gap to a thing that stands beside another, in breadths of the narrower."""
_COMPUTED = {"role": "extra", "computed": True}
_CLOSE = {"arity": 2, "symmetric": True, "reach": 0, **_COMPUTED}

MANIFEST = Manifest.model_validate(
    {
        "name": "words",
        "input": "drawing",
        "architecture": "words",
        "primitives": [
            {
                "name": "word",
                "arity": 1,
                "description": "a whole word or line that is read, as in 'word = PT-#*'",
                "patterned": True,
                "role": "extra",
            },
            {
                "name": "near",
                "description": "no further apart than the larger one is long",
                "relative_reach": 1,
                **_CLOSE,
            },
            {
                "name": "beside",
                "description": "outside each other and close, as a label is",
                "relative_reach": _BESIDE,
                **_CLOSE,
            },
        ],
    }
)


@final
class WordsPack(Pack):
    exact = relates_symbols = True

    def read(self, picture: Picture) -> "Wording":
        return Wording(picture)


@final
class Wording(Computation):
    def __init__(self, picture: Picture) -> None:
        self._picture = picture

    @cached_property
    def lines(self) -> dict[Region, Line]:
        """Every line of the page, and each of their words."""
        lines = Lettering(self._picture, Sheet(self._picture.gray)).everywhere()
        return {self._region(one): one for line in lines for one in (*line.words(), line)}

    def propose(self) -> list[Region]:
        return list(self.lines)

    def judge(
        self, concept: str, regions: Sequence[Region], pattern: str = ""
    ) -> NDArray[np.float32]:
        lines = map(self.lines.get, regions)
        return _odds(
            [line is not None and fits_pattern(line, pattern, whole=True) for line in lines]
        )

    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        return np.zeros((len(regions), 0), np.float32)

    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        boxes = np.array([region.box for region in regions]).reshape(-1, 4)[pairs.T]
        low, high = boxes[..., :2], boxes[..., 2:]
        gaps, sides = (low.max(axis=0) - high.min(axis=0)).max(axis=1), high - low
        middles = (low + high)[::-1] / 2
        within = ((low < middles) & (middles < high)).all(axis=2).any(axis=0)
        near = gaps <= sides.max(axis=(0, 2))
        return _odds(np.column_stack([near, ~within & (gaps <= _BESIDE * sides.min(axis=(0, 2)))]))

    def find(self, concept: str) -> list[Region]:
        return []

    def complete(self, concept: str) -> Mapping[Region, Completion]:
        return {}

    def narrowly(self, relation: str, first: Region, second: Region) -> bool:
        return False

    def _region(self, line: Line) -> Region:
        ends = line.middle + line.direction * max(1, line.length - line.height) * np.array(
            [-0.5, 0.5]
        )
        return Region.from_paths(
            [np.c_[ends.imag, ends.real]], max(1, line.height), False, self._picture.shape
        )


def _odds(verdicts: Sequence[bool] | np.ndarray) -> NDArray[np.float32]:
    return np.where(verdicts, _SURE, -_SURE).astype(np.float32)
