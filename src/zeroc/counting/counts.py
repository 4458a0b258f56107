"""The counts of all pages, and the files that they can be saved as."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, final

from zeroc.counting.page import Page
from zeroc.counting.table import as_csv
from zeroc.files import write_bytes
from zeroc.outputs import check_outputs


@final
@dataclass(frozen=True)
class Counts:
    """What `Model.count` found. It shows as a contact sheet in a notebook."""

    concepts: tuple[str, ...]
    pages: tuple[Page, ...]

    @property
    def totals(self) -> dict[str, int]:
        return {name: sum(page.counts[name] for page in self.pages) for name in self.concepts}

    @property
    def near_misses(self) -> int:
        """How many places fell just short of being counted."""
        return sum(len(page.near_misses) for page in self.pages)

    def to_dict(self) -> dict[str, Any]:
        return {"totals": self.totals, "pages": [page.to_dict() for page in self.pages]}

    def save_csv(self, path: str | Path) -> None:
        """Write one row per match."""
        check_outputs([Path(path)], self._files())
        write_bytes(Path(path), as_csv(self.pages))

    def save_marked(self, path: str | Path) -> None:
        """Write the inputs with each match marked: as one PDF, one picture, or into a folder."""
        from zeroc.counting import marks

        copies = marks.destinations(Path(path), [page.source for page in self.pages])
        check_outputs(marked_outputs(copies.values(), Path(path)), self._files())
        marks.save_marks(self.pages, marks.colors_of(self.concepts), copies)

    def save_plot(self, path: str | Path) -> None:
        """Write a contact sheet of the matches and near misses."""
        from zeroc.counting.sheet import contact_sheet
        from zeroc.show.figure import check_format, save_figure

        check_format(Path(path))
        check_outputs([Path(path)], self._files())
        save_figure(contact_sheet(self.concepts, self.pages), Path(path))

    def _repr_png_(self) -> bytes:
        from zeroc.counting.sheet import contact_sheet
        from zeroc.show.figure import encoded

        return encoded(contact_sheet(self.concepts, self.pages))

    def _files(self) -> Sequence[Path]:
        return [page.file for page in self.pages if page.file]


def marked_outputs(copies: Iterable[Path], target: Path) -> list[Path]:
    """What to check of the marked copies. Of a folder that is yet to be made: the folder."""
    return list(dict.fromkeys(copies)) if target.is_dir() else [target]
