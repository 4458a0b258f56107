"""`zeroc discover`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from zeroc.cli import options as o
from zeroc.cli.output import progress_bar
from zeroc.cli.tally import read_areas
from zeroc.errors import printable


def discover(
    images: o.Images,
    concepts: Annotated[
        Path | None, Option(metavar="FILE", help="The concept file to add the symbols to.")
    ] = None,
    legend: Annotated[
        str | None,
        Option(metavar="BOX[@PAGE]", help="Learn the rows of this legend, under their names."),
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Write a sheet of the symbols.")
    ] = None,
    mark: Annotated[Path | None, Option(metavar="PATH", help="Write a marked copy.")] = None,
    layers: o.Layers = None,
    model: o.Models = None,
    json: o.Json = False,
    jobs: o.Jobs = None,
) -> None:
    """Find, count and learn every symbol that repeats, with no example."""
    from zeroc.cli.pipeline import Pipeline, print_json
    from zeroc.cli.takeoffs import Outputs
    from zeroc.concepts.edit import save_concepts
    from zeroc.counting.documents import distinct_pages
    from zeroc.counting.summary import show_totals
    from zeroc.outputs import check_outputs

    known = [concepts] if concepts and concepts.exists() else []
    pipeline = Pipeline(model or ["drawing"], known, "cpu", [], layers=o.listed(layers))
    pages, outputs = distinct_pages(images), Outputs(mark=mark, plot=plot)
    outputs.check(pipeline, pages)
    check_outputs([concepts, plot, mark if mark and mark.suffix else None], pages)
    area = next(read_areas("--legend", [legend] if legend else [], False), None)
    with progress_bar() as bar:
        task = bar.add_task("Pages", total=len(pages))
        counts = pipeline.model.discover(
            *pages,
            legend=area,
            jobs=jobs,
            progress=lambda done, _: bar.update(task, completed=done),
        )
    if concepts and counts.concepts:
        learned = pipeline.model.concepts
        save_concepts([learned[name]._concept for name in counts.concepts], concepts)
    if json:
        print_json(counts)
    elif not counts.concepts:
        print("No new symbol occurs twice." if known else "No symbol occurs twice.")
    else:
        show_totals(counts, pipeline.model.concepts)
        again = ["zeroc", "count", "all", *images, "--concepts", str(concepts)]
        again += [
            "--leave-out",
            f"{legend}@{pages[0]}" if area and area.page is None else str(legend),
        ] * bool(area)
        saved = f"Saved them in {concepts}. Rename or delete them there, and then run:"
        advice = [saved, f"  {shlex.join(again)}"] if concepts else ["--concepts FILE keeps them."]
        print(*map(printable, advice), sep="\n")
    if counts.concepts:
        outputs.write(counts, tell=not json)
