"""Find visual concepts from a description of their parts and relations.

The names below are the public interface. They are imported on first use, so that the command
line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zeroc.notebook import Drawn as _Drawn

if TYPE_CHECKING:
    from zeroc.concepts.compare import Comparison as Comparison
    from zeroc.concepts.definition import Definition as Definition
    from zeroc.counting.areas import Area as Area
    from zeroc.counting.counts import Counts as Counts
    from zeroc.errors import ZeroCError as ZeroCError
    from zeroc.langevin.printed import Printed as Printed
    from zeroc.langevin.sampler import Trajectory as Trajectory
    from zeroc.langevin.solver import Langevin as Langevin
    from zeroc.match.answers import Classification as Classification
    from zeroc.match.answers import Labelling as Labelling
    from zeroc.match.answers import Matches as Matches
    from zeroc.match.answers import Parse as Parse
    from zeroc.match.given import Energies as Energies
    from zeroc.match.match import Match as Match
    from zeroc.model import Model as Model
    from zeroc.model import load as load
    from zeroc.projects.project import Project as Project
    from zeroc.projects.project import open_project as open_project
    from zeroc.training.datasets.labelled import Labelled as Labelled
    from zeroc.training.plans import train as train

_HOMES = {
    "Area": "counting.areas",
    "Classification": "match.answers",
    "Comparison": "concepts.compare",
    "Counts": "counting.counts",
    "Definition": "concepts.definition",
    "Energies": "match.given",
    "Labelled": "training.datasets.labelled",
    "Labelling": "match.answers",
    "Langevin": "langevin.solver",
    "Match": "match.match",
    "Matches": "match.answers",
    "Model": "model",
    "Parse": "match.answers",
    "Printed": "langevin.printed",
    "Project": "projects.project",
    "Trajectory": "langevin.sampler",
    "ZeroCError": "errors",
    "load": "model",
    "open_project": "projects.project",
    "train": "training.plans",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("zeroc-vision")
    if name not in _HOMES:
        raise AttributeError(f"module 'zeroc' has no attribute {name!r}")
    if name == "train":
        import_module("zeroc.errors").require_torch("training")
    return getattr(import_module(f"zeroc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _paint(result: Any) -> bytes:
    from zeroc.show.figure import notebook_png

    return notebook_png(result)


_Drawn.paint = _paint
