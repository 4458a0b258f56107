"""`zeroc count`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from zeroc.cli import options as o
from zeroc.cli.startup import importing
from zeroc.errors import ZeroCError

if TYPE_CHECKING:
    from zeroc.counting.areas import Area


class By(StrEnum):
    LABEL = "label"
    AREA = "area"


def _file(text: str, metavar: str = "FILE") -> object:
    return Option(metavar=metavar, help=text)


def _areas(text: str, name: str = "") -> object:
    return Option(metavar=f"{name}BOX[@PAGE]", help=f"{text} Repeatable.")


Csv = Annotated[Path | None, _file("List every match.")]
Xlsx = Annotated[Path | None, _file("Write a spreadsheet with a summary and subtotals.")]
Mark = Annotated[
    Path | None, _file("Write a marked copy: a .pdf, a picture, or a folder of them.", "PATH")
]
Links = Annotated[Path | None, _file("Write which symbols share a wire, as .csv or .graphml.")]
Subtotals = Annotated[
    list[By] | None, Option(case_sensitive=False, help="Print subtotals. Repeatable.")
]


def count(
    names: Annotated[
        str,
        Argument(metavar="CONCEPTS", help="What to count, as valve,pump; or all of --concepts."),
    ],
    images: o.Images,
    concepts: o.ConceptFiles = None,
    csv: Csv = None,
    xlsx: Xlsx = None,
    mark: Mark = None,
    mark_misses: Annotated[
        bool, Option("--mark-misses", help="Mark the near misses and the variants too.")
    ] = False,
    mark_nets: Annotated[bool, Option("--mark-nets", help="Colour the wires too.")] = False,
    rest: Annotated[
        Path | None, _file("Write a copy in which the counted symbols are faded out.", "PATH")
    ] = None,
    plot: Annotated[
        Path | None, _file("Write a contact sheet of the matches, variants and near misses.")
    ] = None,
    links: Links = None,
    by: Subtotals = None,
    repeated: Annotated[
        bool, Option("--repeated", help="List the labels that occur more than once.")
    ] = False,
    area: Annotated[list[str] | None, _areas("Give an area a subtotal.", "NAME=")] = None,
    leave_out: Annotated[list[str] | None, _areas("Count nothing there.")] = None,
    only: Annotated[list[str] | None, _areas("Count nothing else on its page.")] = None,
    layers: o.Layers = None,
    min_score: o.MinScore = None,
    whole: o.Whole = False,
    model: o.Models = None,
    background: o.Background = None,
    json: o.Json = False,
    jobs: o.Jobs = None,
    device: o.Device = "cpu",
) -> None:
    """Count concepts on every page, and mark or list their matches.

    A BOX is top,left,bottom,right. It lies on every page, unless @2 or @plan.pdf#2 follows.
    """
    with importing():
        from zeroc.cli.pipeline import Pipeline, print_json
        from zeroc.cli.takeoffs import Outputs, own_concepts
        from zeroc.counting import summary
        from zeroc.counting.areas import check_areas
        from zeroc.counting.counts import Counts
        from zeroc.counting.documents import distinct_concepts, distinct_pages, finds_on
        from zeroc.counting.takeoff import Takeoff

    listed = own_concepts(o.listed(names), concepts or ())
    pipeline = Pipeline(model, concepts, device, listed, layers=o.listed(layers))
    sought, pages = distinct_concepts(pipeline.model, listed), distinct_pages(images)
    areas = [*read_areas("--area", area), *read_areas("--only", only, True)]
    areas += read_areas("--leave-out", leave_out, False)
    check_areas(areas, pages)
    subtotals = [one.value for one in by or ()] + ["area"] * bool(area)
    outputs = Outputs(csv, xlsx, mark, rest, plot, links, mark_misses, mark_nets)
    outputs.check(pipeline, pages)

    answers = finds_on(pages, pipeline.router, sought, min_score, whole, background, jobs)
    takeoff, counted = Takeoff(sought, areas=areas, links=bool(links or mark_nets)), []
    for page in takeoff.take(pipeline.stream(answers, len(pages), json)):
        counted.append(page)
        if json:
            print_json(page)
    if counted:
        counts = Counts(sought, tuple(counted))
        if not json:
            summary.show_counts(counts, incomplete=pipeline.failed)
            summary.show_misses(counts, plotted=bool(plot))
            summary.show_variants(counts, concepts or ())
            for key in dict.fromkeys(subtotals):
                summary.show_subtotals(counts, key)
            if repeated:
                summary.show_repeated(counts)
        outputs.write(counts, tell=not json)
    pipeline.finish()


def read_areas(option: str, texts: list[str] | None, keep: bool | None = None) -> Iterator["Area"]:
    from zeroc.counting.areas import Area

    for text in texts or ():
        name, _, place = text.partition("=") if keep is None else ("", "", text)
        if keep is None and not (name.strip() and place):
            raise ZeroCError(f"{option} {text}: give a name and a box, as in north=0,0,1200,3500")
        box, _, page = (piece.strip() for piece in place.partition("@"))
        yield Area(
            o.box(option, box), name.strip(), int(page) if page.isdecimal() else page or None, keep
        )
