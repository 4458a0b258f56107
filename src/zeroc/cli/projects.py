"""`zeroc project`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zeroc.cli import options as o
from zeroc.cli import tally
from zeroc.cli.output import progress_bar


def project(
    name: Annotated[
        str, Argument(metavar="PROJECT", help="A .zeroc file, or the name of a project.")
    ],
    work: Annotated[Path | None, Option(metavar="FOLDER", help="As zeroc serve had it.")] = None,
    concepts: Annotated[Path | None, Option(metavar="FILE", help="As zeroc serve had it.")] = None,
    csv: tally.Csv = None,
    xlsx: tally.Xlsx = None,
    mark: tally.Mark = None,
    links: tally.Links = None,
    by: tally.Subtotals = None,
    model: o.Models = None,
    json: o.Json = False,
) -> None:
    """Count a project of the workbench, with its areas and verdicts."""
    from zeroc.cli.pipeline import print_json
    from zeroc.cli.takeoffs import Outputs
    from zeroc.counting import summary
    from zeroc.outputs import check_outputs
    from zeroc.projects.project import open_project

    outputs = Outputs(csv, xlsx, mark, links=links)
    outputs.check_formats()
    check_outputs([csv, xlsx, links, mark if mark and mark.suffix else None], [name])
    opened = open_project(name, work=work, concepts=concepts, models=model or ())
    with progress_bar() as bar:
        task = bar.add_task("Searches", total=None)
        counts = opened.count(
            bool(links), lambda done, total: bar.update(task, completed=done, total=total)
        )
    for page in counts.pages if json else ():
        print_json(page)
    if not json:
        summary.show_counts(counts, incomplete=False)
        for key in dict.fromkeys(by or ()):
            summary.show_subtotals(counts, key.value)
    outputs.write(counts, tell=not json)
