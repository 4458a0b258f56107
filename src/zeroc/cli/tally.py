"""`zeroc count`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zeroc.cli import options as o
from zeroc.cli.startup import importing
from zeroc.errors import printable


def count(
    names: Annotated[str, Argument(metavar="CONCEPTS", help="What to count, as valve,pump.")],
    images: o.Images,
    concepts: o.ConceptFiles = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="List every match.")] = None,
    mark: Annotated[
        Path | None,
        Option(metavar="PATH", help="Write a marked copy: a .pdf, a picture, or a folder of them."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a contact sheet of the matches and near misses."),
    ] = None,
    min_score: o.MinScore = None,
    whole: o.Whole = False,
    model: o.Models = None,
    background: o.Background = None,
    json: o.Json = False,
    jobs: o.Jobs = 1,
    device: o.Device = "cpu",
) -> None:
    """Count concepts on every page, and mark or list their matches."""
    with importing():
        from zeroc.cli.pipeline import Pipeline, print_json
        from zeroc.counting.counts import marked_outputs
        from zeroc.counting.documents import distinct_concepts, distinct_pages, finds_on
        from zeroc.counting.marks import destinations
        from zeroc.counting.summary import show_counts
        from zeroc.counting.takeoff import Takeoff
        from zeroc.show.figure import check_format

    pipeline = Pipeline(model, concepts, device, o.listed(names))
    sought = distinct_concepts(pipeline.model, o.listed(names))
    pages = distinct_pages(images)
    copies = marked_outputs(destinations(mark, pages).values(), mark) if mark else []
    if plot:
        check_format(plot)
    pipeline.check_outputs([csv, plot, *copies], pages)
    answers = finds_on(pages, pipeline.router, sought, min_score, whole, background, jobs)
    takeoff = Takeoff(sought)
    for page in takeoff.take(pipeline.stream(answers, len(pages), json)):
        if json:
            print_json(page)
    counts = takeoff.counts()
    if counts.pages:
        if not json:
            show_counts(counts, incomplete=pipeline.failed, plotted=bool(plot))
        if csv:
            counts.save_csv(csv)
        if mark:
            counts.save_marked(mark)
        if plot:
            counts.save_plot(plot)
        if not json and (written := [str(path) for path in (csv, mark, plot) if path]):
            print(printable(f"Wrote {', '.join(written)}."))
    pipeline.finish()
