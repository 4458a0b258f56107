"""The counts of all pages, and the files that they can be saved as."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, final

from zeroc.counting import links
from zeroc.counting.overlay import Look, colors_of
from zeroc.counting.page import Page
from zeroc.counting.schedule import Place, Variant, repeated_labels, subtotals, variant_groups
from zeroc.counting.table import as_csv
from zeroc.files import write_bytes
from zeroc.match.match import Match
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

    @property
    def variants(self) -> list[Variant]:
        """The groups of places that differ from an example in one way, and so are not counted."""
        return variant_groups(self.pages)

    @property
    def repeated_labels(self) -> dict[str, list[Place]]:
        """Each label that several matches have, with those matches and their pages."""
        return repeated_labels(self.pages)

    def by(self, key: str) -> dict[str | None, dict[str, int]]:
        """Subtotals by "label", "area" or "page". A match's words stand in for a label."""
        return subtotals(self.concepts, self.pages, key)

    def renamed(self, names: Mapping[str, str]) -> "Counts":
        """With a new name for each concept."""

        def matches(some: Iterable[Match]) -> tuple[Match, ...]:
            return tuple(replace(m, graph=replace(m.graph, name=names[m.concept])) for m in some)

        pages = (
            replace(
                page,
                counts={names[name]: number for name, number in page.counts.items()},
                matches=matches(page.matches),
                near_misses=matches(page.near_misses),
                variants=matches(page.variants),
            )
            for page in self.pages
        )
        return Counts(tuple(names[name] for name in self.concepts), tuple(pages))

    def to_dict(self) -> dict[str, Any]:
        return {"totals": self.totals, "pages": [page.to_dict() for page in self.pages]}

    def save_csv(self, path: str | Path) -> None:
        """Write one row per match."""
        self._save(path, as_csv(self.pages))

    def save_xlsx(self, path: str | Path) -> None:
        """Write a spreadsheet with a summary, a row per match, and subtotals."""
        from zeroc.counting.spreadsheet import as_xlsx

        self._save(path, as_xlsx(self.concepts, self.pages))

    def save_links(self, path: str | Path) -> None:
        """Write which symbols share a wire: as a from-to list (.csv) or a graph (.graphml)."""
        links.check_format(Path(path))
        self._save(path, links.as_links(self._linked(), Path(path).suffix))

    def save_marked(self, path: str | Path, near_misses: bool = False, nets: bool = False) -> None:
        """Write the inputs with each match marked: as one PDF, one picture, or into a folder.

        `near_misses` adds dashed frames round those and the variants, and `nets` colours the wires.
        """
        pages = self._linked() if nets else self.pages
        self._mark(
            Path(path), pages, Look(colors_of(self.concepts), self.totals, near_misses, nets)
        )

    def save_rest(self, path: str | Path) -> None:
        """Write the inputs with every counted symbol faded out, so that a missed one stands out."""
        self._mark(Path(path), self.pages, Look(colors_of(self.concepts), self.totals, faded=True))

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

    def _save(self, path: str | Path, content: bytes) -> None:
        check_outputs([Path(path)], self._files())
        write_bytes(Path(path), content)

    def _mark(self, path: Path, pages: Sequence[Page], look: Look) -> None:
        from zeroc.counting import marks

        copies = marks.destinations(path, [page.source for page in pages])
        check_outputs(marked_outputs(copies.values(), path), self._files())
        marks.save_marks(pages, look, copies)

    def _linked(self) -> list[Page]:
        return [links.linked(page) if page.nets is None else page for page in self.pages]

    def _files(self) -> Sequence[Path]:
        return [page.file for page in self.pages if page.file]


def marked_outputs(copies: Iterable[Path], target: Path) -> list[Path]:
    """What to check of the marked copies. Of a folder that is yet to be made: the folder."""
    return list(dict.fromkeys(copies)) if target.is_dir() else [target]
