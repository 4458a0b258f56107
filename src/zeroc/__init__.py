"""Find visual concepts from a description of their parts and relations.

The names below are the public interface. They are imported on first use, so that the command
line starts without torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from zeroc.errors import ZeroCError as ZeroCError
    from zeroc.graphs.compare import Comparison as Comparison
    from zeroc.model import Model as Model
    from zeroc.model import load as load
    from zeroc.results import Classification as Classification
    from zeroc.results import Definition as Definition
    from zeroc.results import Match as Match
    from zeroc.results import Matches as Matches
    from zeroc.results import Parse as Parse
    from zeroc.solvers.langevin import Langevin as Langevin
    from zeroc.training.datasets.labelled import Labelled as Labelled
    from zeroc.training.plans import train as train

_HOMES = {
    "Classification": "results",
    "Comparison": "graphs.compare",
    "Definition": "results",
    "Labelled": "training.datasets.labelled",
    "Langevin": "solvers.langevin",
    "Match": "results",
    "Matches": "results",
    "Model": "model",
    "Parse": "results",
    "ZeroCError": "errors",
    "load": "model",
    "train": "training.plans",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'zeroc' has no attribute {name!r}")
    return getattr(import_module(f"zeroc.{_HOMES[name]}"), name)
