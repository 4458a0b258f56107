"""What the commands that count share: their concepts and their output files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from zeroc.cli.pipeline import Pipeline
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.counting import links
from zeroc.counting.counts import Counts, marked_outputs
from zeroc.errors import ZeroCError, printable


def own_concepts(names: list[str], files: Sequence[Path]) -> list[str]:
    """The names, with `all` standing for those in the concept files unless one is called so."""
    if [name.lower() for name in names] != ["all"]:
        return names
    own = [name for file in files for name in parse_concepts(read_text(file), file)]
    if not own:
        raise ZeroCError("'all' stands for the concepts of a file; name one with --concepts")
    return names if names[0] in own else own


class Outputs(NamedTuple):
    csv: Path | None = None
    xlsx: Path | None = None
    mark: Path | None = None
    rest: Path | None = None
    plot: Path | None = None
    links: Path | None = None
    mark_misses: bool = False
    mark_nets: bool = False

    def check_formats(self) -> None:
        if (self.mark_misses or self.mark_nets) and not self.mark:
            raise ZeroCError("--mark-misses and --mark-nets need a copy to mark; add --mark a.pdf")
        if self.xlsx and self.xlsx.suffix.lower() != ".xlsx":
            raise ZeroCError(f"{self.xlsx}: a spreadsheet's name ends in .xlsx")
        if self.plot:
            from zeroc.show.figure import check_format

            check_format(self.plot)
        if self.links:
            links.check_format(self.links)

    def check(self, pipeline: Pipeline, pages: Sequence[str]) -> None:
        """Refuse what cannot be written, before any work is done."""
        self.check_formats()
        copies = []
        for target in filter(None, [self.mark, self.rest]):
            from zeroc.counting.marks import check_size, destinations

            copies += marked_outputs(destinations(target, pages).values(), target)
            if target.suffix.lower() == ".webp":
                check_size(target, pipeline.router.read(pages[0], None)[1][0].shape)
        pipeline.check_outputs([self.csv, self.xlsx, self.plot, self.links, *copies], pages)

    def write(self, counts: Counts, tell: bool) -> None:
        savers: Sequence[tuple[Path | None, Callable[[Path], None]]] = (
            (self.csv, counts.save_csv),
            (self.xlsx, counts.save_xlsx),
            (self.links, counts.save_links),
            (
                self.mark,
                partial(counts.save_marked, near_misses=self.mark_misses, nets=self.mark_nets),
            ),
            (self.rest, counts.save_rest),
            (self.plot, counts.save_plot),
        )
        for path, save in savers:
            if path:
                save(path)
        if tell and (written := [str(path) for path, _ in savers if path]):
            print(printable(f"Wrote {', '.join(written)}."))
