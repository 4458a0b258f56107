"""What a learner is shown."""

from typing import NamedTuple

from zeroc.match.scene import Scene
from zeroc.pictures.region import Box


class Example(NamedTuple):
    scene: Scene
    box: Box | None

    def __str__(self) -> str:
        box = (
            f", box {','.join(map(str, self.scene.picture.given_box(self.box)))}"
            if self.box
            else ""
        )
        return self.scene.picture.source + box
