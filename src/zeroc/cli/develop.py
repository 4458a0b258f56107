"""`zeroc train`, `bench` and `serve`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zeroc.cli import options as o
from zeroc.errors import require_torch


class Method(StrEnum):
    SUPERVISED = "supervised"
    CONTRASTIVE = "contrastive"


def train(
    data: Annotated[
        list[str],
        Argument(help="A COCO file, LabelMe files or their folder, or a shipped pack's name."),
    ],
    out: Annotated[
        Path | None, Option("--out", "--output", "-o", metavar="PACK", help="The pack to write.")
    ] = None,
    symmetric: Annotated[
        list[str] | None, Option(metavar="RELATION", help="It holds both ways. Repeatable.")
    ] = None,
    method: Annotated[
        Method,
        Option(
            help="contrastive serves the samplers. It is Eq. 4 and a supervised term,"
            " which --loss auxiliary=0 leaves out."
        ),
    ] = Method.SUPERVISED,
    architecture: Annotated[
        str | None, Option(help="Contrastive: small, solids, or A.4's: paper or printed.")
    ] = None,
    loss: Annotated[
        list[str] | None,
        Option(
            metavar="TERM=WEIGHT",
            help="Contrastive: as kl=0, or empty=0.1,0 for concepts and relations. Repeatable.",
        ),
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="Steps of the optimiser.")] = None,
    learning_rate: Annotated[float | None, Option(min=0, help="The peak learning rate.")] = None,
    seed: o.Seed = 0,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Where to plot the curves.")] = None,
    json: o.Json = False,
    device: o.Device = "cpu",
) -> None:
    """Train a pack of primitives. A stopped run resumes when the command is repeated."""
    require_torch("training")

    from zeroc.cli.training import report_training
    from zeroc.training.plans import Plan, parse_weights

    plan = Plan(
        symmetric=symmetric or (),
        method=method.value,
        architecture=architecture,
        weights=parse_weights(loss or ()),
        steps=steps,
        learning_rate=learning_rate,
        seed=seed,
        device=device,
    )
    report_training(data, out, plan, plot, json)


def datasets(
    folder: Annotated[Path, Argument(help="Where to write them.")],
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME]...", help="Of hd-letter, hd-concept, 3d and clevr. All by default."
        ),
    ] = None,
    scenes: Annotated[int, Option(min=1, max=100_000, help="The pictures in each.")] = 2000,
    seed: o.Seed = 0,
) -> None:
    """Write the paper's data sets: training scenes for `train`, and test cases for `bench`."""
    require_torch("writing the data sets")

    from zeroc.cli.training import report_datasets

    report_datasets(folder, names or [], scenes, seed)


def bench(
    suites: Annotated[
        list[str] | None, Argument(metavar="[SUITE]...", help="All by default; see --list.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="FOLDER", help="Outside test pictures, instead of our own.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Few cases, in under five minutes.")] = False,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write JSON and plots here, and resume from it.")
    ] = None,
    listing: Annotated[bool, Option("--list", help="Name the suites and stop.")] = False,
    seed: o.Seed = 0,
    json: o.Json = False,
    device: o.Device = "cpu",
) -> None:
    """Measure accuracy and speed, beside the paper's figures."""
    from zeroc.bench.suite import Options
    from zeroc.cli.benchmarks import list_suites, report_benchmarks

    if listing:
        list_suites()
    else:
        report_benchmarks(suites or [], Options(data, quick, seed, device), out, json)


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free port.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    concepts: Annotated[
        Path | None, Option(metavar="FILE", help="The concept file that the page edits.")
    ] = None,
    work: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where the page keeps its documents and work.")
    ] = None,
    model: o.Models = None,
    device: o.Device = "cpu",
) -> None:
    """Open the workbench: box a symbol, review what is found, and hand on the count."""
    from zeroc import server

    server.serve(host, port, concepts, model or [], device, work)
