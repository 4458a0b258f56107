"""Running suites, and keeping their rows so that a stopped run resumes."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from zeroc.bench.suite import Options, Row
from zeroc.errors import ZeroCError, require_torch, suggest
from zeroc.files import write_bytes

FORMAT = 1

SUITES = {
    "hd": ("hd", "Table 1: HD-Letter and HD-Concept"),
    "parsing": ("hd", "Table 2: parsing letters"),
    "transfer": ("transfer", "Table 2: from 2D to 3D and back (needs the render extra)"),
    "objects": ("objects", "A.12: the CLEVR concepts; with --data, CLEVR-Hans3 and Kandinsky"),
    "rules": ("rules", "rules learned from labelled pictures, by cross-validation"),
    "langevin": ("langevin", "Table 1 and parsing with our Langevin sampler"),
    "langevin-3d": ("langevin", "Table 2's transfer with that sampler (needs the render extra)"),
    "langevin-clevr": ("langevin", "A.12: the CLEVR concepts with that sampler"),
    "langevin-scaling": ("langevin", "A.14: that sampler's growth with pixels and objects"),
    "printed": ("langevin", "Algorithms 1 and 3 as printed, beside that sampler"),
    "arc": ("arc", "whole shapes in real ARC grids (needs --data)"),
    "glyphs": ("learning", "characters learned in one font (needs --data)"),
    "figures": ("learning", "random figures learned from one picture"),
    "drawings": ("drawings", "symbols found from one example, beside OpenCV's templates"),
    "takeoffs": (
        "takeoffs",
        "all kinds counted together, beside OpenCV's templates (needs --data)",
    ),
    "links": ("unaided", "wires between symbols, and concepts of connected kinds (needs --data)"),
    "discovery": ("unaided", "symbols found with no example (needs --data)"),
    "sketches": ("drawings", "symbols drawn by hand, and across domains (needs --data)"),
    "corrections": ("corrections", "errors that go when three others are corrected"),
    "omniglot": ("omniglot", "handwritten characters from one example (needs --data)"),
    "peers": ("peers", "template and subgraph matching (needs the bench extra)"),
    "speed": ("speed", "time per picture, batches and workers"),
    "scaling": ("speed", "A.14: growth with pixels, objects, files and parts"),
    "baselines": ("baselines", "the paper's baselines, trained here (needs the bench extra)"),
    "ablations": ("ablations", "the paper's ablations, trained here (needs the render extra)"),
}
"""Each suite is the function of its name in the module that is listed first."""


def chosen_suites(names: Sequence[str]) -> list[str]:
    for name in names:
        if name not in SUITES:
            raise ZeroCError(f"no suite {name!r}{suggest(name, SUITES) or '; see --list'}")
    return list(dict.fromkeys(names or SUITES))


def run_suite(name: str, options: Options, folder: Path | None = None) -> Iterator[Row]:
    """A suite's rows. One that `folder` holds for the same options is not run again."""
    path = folder / f"{name}.json" if folder else None
    settings = {"format": FORMAT, "options": json.loads(json.dumps(asdict(options), default=str))}
    if path and (kept := _kept_rows(path, settings)) is not None:
        yield from kept
        return
    rows = []
    os.environ["ZEROC_STORE"] = "off"  # Times include the reading of every page.
    try:
        module = import_module(f"zeroc.bench.{SUITES[name][0]}")
    except ModuleNotFoundError:
        require_torch(f"suite {name}")
        raise
    for row in getattr(module, name.replace("-", "_"))(options):
        rows.append(asdict(row))
        yield row
    if path:
        write_bytes(path, json.dumps(settings | {"rows": rows}, indent=1).encode())


def _kept_rows(path: Path, settings: dict[str, object]) -> list[Row] | None:
    try:
        stored = json.loads(path.read_bytes())
        rows = [Row(**row) for row in stored.pop("rows")]
    except FileNotFoundError:
        return None
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        raise ZeroCError(f"{path}: not a file of benchmark rows; choose another --out") from error
    return rows if stored == settings else None
