"""Suite `langevin`: the paper's Table 1, with chains that start from noise."""

from collections.abc import Iterator

from zeroc.bench.hd import SETS, cases, score
from zeroc.bench.suite import Options, Row
from zeroc.langevin.solver import Langevin
from zeroc.model import load


def langevin(options: Options) -> Iterator[Row]:
    """Classification and detection by the `paper` model."""
    model, solver = load("paper", device=options.device), Langevin(seed=options.seed)
    for name in SETS:
        listed = cases(name, options, 6 if options.quick else None)
        yield score(name, listed, model, "ZeroC langevin", solver)
