"""What a search may spend on faults, and the ways to place a part within that."""

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple, final

from zeroc.match.boxes import Ints
from zeroc.match.degrees import Reals


class Budget(NamedTuple):
    """What a search may spend on faults."""

    graded: bool
    """Whether it sums costs and takes completed parts. If not, it sums energies."""
    most: float


EXACT = Budget(graded=False, most=0)
NEAREST = Budget(graded=False, most=inf)


@final
@dataclass
class Options:
    """The ways to place one part, or a whole graph."""

    masks: Ints
    """(options, leaves)"""
    sums: Reals
    """Energies or costs, as the budget says."""
    ends: dict[str, Ints] = field(default_factory=dict)
    """Each option's mask for the part itself, under "", and for paths within it."""
