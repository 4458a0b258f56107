"""The pack for drawings: a reader of pages, and a judge of matches."""

from typing import ClassVar, final

from zeroc.packs.drawing.reading.network import Reader
from zeroc.packs.drawing.reading.windows import Windows
from zeroc.packs.drawing.scoring.context import ContextRescorer
from zeroc.packs.drawing.scoring.judge import Judge
from zeroc.packs.drawing.view import DrawingReading
from zeroc.packs.manifest import Manifest
from zeroc.packs.pack import Pack
from zeroc.pictures.picture import Picture


@final
class DrawingPack(Pack):
    stored_as: ClassVar = {"rescorer": "company"}

    fits_layouts, has_objects, reads_pages = True, False, True

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.reader, self.judge, self.rescorer = Reader(), Judge(), ContextRescorer()

    def read(self, picture: Picture) -> DrawingReading:
        return DrawingReading(
            Windows(self.reader, picture), self.manifest, self.judge, self.rescorer
        )
