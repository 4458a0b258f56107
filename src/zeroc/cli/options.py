"""The options that several subcommands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zeroc.errors import ZeroCError


class SolverName(StrEnum):
    SEARCH = "search"
    LANGEVIN = "langevin"
    PRINTED = "printed"


def _score(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise ZeroCError(f"--min-score {value:g}: a score is from 0 to 1")
    return value


Images = Annotated[
    list[str],
    Argument(metavar="IMAGE...", help="PDFs, pictures, grids, or folders; a.pdf#2 is a page."),
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME_OR_PATH",
        help="grid, drawing, 3d, objects, paper, paper-3d, paper-clevr, eq4, a pack or a folder."
        " Repeatable. By default grid, or drawing for what grid cannot read.",
    ),
]
ConceptFiles = Annotated[
    list[Path] | None, Option("--concepts", metavar="FILE", help="A concept file. Repeatable.")
]
Solver = Annotated[
    SolverName,
    Option(
        "--solver",
        case_sensitive=False,
        help="langevin is our sampler, printed the paper's.",
    ),
]
MinScore = Annotated[
    float | None,
    Option(callback=_score, metavar="SCORE", help="The least score of a match, from 0 to 1."),
]
Whole = Annotated[bool, Option("--whole", help="Only matches that are whole objects.")]
Chains = Annotated[int | None, Option(min=1, max=4096, help="Langevin: the size of the ensemble.")]
Steps = Annotated[int | None, Option(min=1, max=10_000, help="Langevin: the most steps.")]
StepSize = Annotated[float | None, Option(min=0, help="Printed: the step size λ.")]
Noise = Annotated[float | None, Option(min=0, help="Printed: its deviation; √λ in the paper.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The seed of all randomness.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object per line.")]
Plot = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write a figure (.png, .svg, .pdf), or with langevin a .gif."),
]
Background = Annotated[
    str | None,
    Option(metavar="COLOR", help="A grid's background number, or a picture's colour (#rrggbb)."),
]
Device = Annotated[str, Option(help="Where the networks run: cpu, cuda, cuda:1, mps.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, max=256, help="Worker processes. A long job takes all cores."),
]
Layers = Annotated[
    str | None,
    Option(metavar="NAMES", help="Read only these layers of a PDF or DXF: 'E-*,not E-TEXT'."),
]
Using = Annotated[
    str | None, Option(metavar="NAMES", help="Use only these concepts and relations (a,b,c).")
]


def listed(names: str | None) -> list[str]:
    """The names in "a, b,c"."""
    return [name.strip() for name in (names or "").split(",") if name.strip()]


def box(option: str, text: str) -> tuple[int, int, int, int]:
    try:
        top, left, bottom, right = map(int, text.strip("[]() ").replace(",", " ").split())
    except ValueError as error:
        raise ZeroCError(
            f"{option} {text}: give four whole numbers: top,left,bottom,right"
        ) from error
    return top, left, bottom, right


def numbers(option: str, text: str | None) -> list[float]:
    try:
        return [float(one) for one in (text or "").replace(",", " ").split()]
    except ValueError as error:
        raise ZeroCError(f"{option} {text}: give numbers, with commas between them") from error
