"""Training a pack from start to end: a shipped recipe, or a user's data."""

import hashlib
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, final

import numpy as np

from zeroc.errors import ZeroCError, suggest
from zeroc.langevin.device import torch_device
from zeroc.langevin.loss import LossWeights
from zeroc.langevin.pack import NETWORKS, SETTINGS
from zeroc.mistypes import explained
from zeroc.packs.manifest import Manifest
from zeroc.packs.pack import Pack
from zeroc.packs.store import SUFFIX, save_pack
from zeroc.training.cells.trainer import train_cells
from zeroc.training.contrastive.train import train_contrastive
from zeroc.training.datasets.labelled import Labelled
from zeroc.training.datasets.load import WORKING_SIZE, Generator, load_examples
from zeroc.training.loop import History, Run, rank
from zeroc.training.objects.trainer import train_objects
from zeroc.training.recipes import RECIPES, recipe
from zeroc.training.scenes.example import Example

_RUN = Run(steps=2000, learning_rate=4e-3, weight_decay=0.05)

Weight = float | tuple[float, float]
"""Of a term of the loss. A pair is for concepts, then relations."""


@final
@dataclass(frozen=True)
class Plan:
    """The choices of `zeroc train`."""

    symmetric: Collection[str] = ()
    method: str = "supervised"
    architecture: str | None = None
    weights: Mapping[str, Weight] = field(default_factory=dict)
    steps: int | None = None
    learning_rate: float | None = None
    seed: int = 0
    device: str = "cpu"
    scenes: int = 1000
    on_step: Callable[[int, int, dict[str, float]], None] | None = None

    def __post_init__(self) -> None:
        if self.method not in ("supervised", "contrastive"):
            raise ZeroCError(f"unknown method {self.method!r}; choose supervised or contrastive")
        if self.architecture not in (None, *SETTINGS):
            known = ", ".join(SETTINGS)
            raise ZeroCError(f"unknown architecture {self.architecture!r}; choose one of {known}")

    @property
    def is_resnet(self) -> bool:
        return SETTINGS[self.architecture or "small"]["network"] == "resnet"

    def run(self, default: Run, out: Path) -> Run:
        if self.is_resnet:  # Adam as in A.1 and the authors' code.
            default = replace(default, learning_rate=1e-4, betas=(0.0, 0.999), weight_decay=0.0)
        torch_device(self.device)
        if out.is_dir() or not out.resolve().parent.is_dir():
            raise ZeroCError(f"{out}: cannot write a pack there")
        return replace(
            default,
            steps=self.steps or default.steps,
            learning_rate=self.learning_rate or default.learning_rate,
            seed=self.seed,
            device=self.device,
            checkpoint=out.with_suffix(".checkpoint"),
            on_step=self.on_step,
        )

    def loss_weights(self, base: LossWeights) -> LossWeights:
        defaults = asdict(base)
        chosen: dict[str, Any] = {}
        for written, weight in self.weights.items():
            term = written.replace("-", "_")
            if term not in defaults:
                known = [name.replace("_", "-") for name in defaults]
                raise ZeroCError(f"no loss term {written!r}{suggest(written, known)}")
            values, paired = np.ravel(weight), isinstance(defaults[term], tuple)
            if len(values) == 2 and not paired:
                raise ZeroCError(f"the loss term {written!r} takes one weight, not a pair")
            are_numbers = values.dtype.kind in "iuf" and len(values) in (1, 2)
            if not are_numbers or not all(0 <= one < math.inf for one in values):
                raise ZeroCError(f"the weight of {written!r} must be a number from 0, or a pair")
            first, last = map(float, values[[0, -1]])
            chosen[term] = (first, last) if paired else first
        return replace(base, **chosen)


@explained
def train(
    data: str | Path | Sequence[str | Path | Labelled] | Generator,
    out: str | Path,
    *,
    symmetric: Collection[str] = (),
    method: str = "supervised",
    scenes: int = 1000,
    steps: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    architecture: str | None = None,
    loss: Mapping[str, Weight] | None = None,
    learning_rate: float | None = None,
) -> dict[str, float]:
    """Write a pack to `out`, and return each primitive's F1 on held-out pictures.

    `data` is a shipped pack's name, a COCO file, LabelMe files or their folder, a list of
    `Labelled` pictures, or a function from a NumPy random generator to one, called `scenes` times.
    `symmetric` names the relations that hold both ways. `method` is "supervised" or "contrastive".

    The latter has an `architecture`, and `loss` sets the weights of its terms. It is Eq. 4 and,
    for the small networks, a supervised term, which `loss={"auxiliary": 0}` leaves out.

    >>> def scene(rng):
    ...     grid = np.zeros((6, 6), int)
    ...     grid[rng.integers(6), 1 : rng.integers(3, 6)] = 1
    ...     return Labelled(grid, [("dash", grid > 0)])
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     list(train(scene, Path(folder, "dashes.safetensors"), scenes=10, steps=2))
    ['dash']
    """
    chosen = symmetric, method, architecture, loss or {}, steps, learning_rate
    plan = Plan(*chosen, seed=seed, device=device, scenes=scenes)
    if isinstance(data, str) and data in RECIPES and not Path(data).exists():
        return dict(train_shipped(data, Path(out), plan)[0].validation)
    listed = [data] if isinstance(data, str | Path | Labelled) else data
    source = (
        listed if callable(listed) else [x if isinstance(x, Labelled) else Path(x) for x in listed]
    )
    return dict(train_on_data(source, Path(out), plan)[0].validation)


def train_shipped(name: str, out: Path, plan: Plan) -> tuple[Manifest, History]:
    """Retrain a shipped pack. One that is trained by Eq. 4 takes another network or loss."""
    chosen, options = recipe(name), dict[str, Any]()
    changed = (
        plan.weights or plan.method != "supervised" or plan.architecture not in (None, "small")
    )
    if plan.symmetric or (changed and not chosen.weights):
        raise ZeroCError(f"{name}: its recipe fixes the method, network and primitives")
    if chosen.weights:
        options = {"weights": plan.loss_weights(chosen.weights), "architecture": plan.architecture}
    run = plan.run(chosen.run, out)
    return _finish(*chosen.train(run, **options), run, out, chosen.half)


def train_on_data(
    data: Sequence[Path | Labelled] | Generator, out: Path, plan: Plan
) -> tuple[Manifest, History]:
    """Check the data, hold a fifth of it out, and train the architecture that suits it."""
    contrastive, weights, run = (
        plan.method == "contrastive",
        plan.loss_weights(LossWeights()),
        plan.run(_RUN, out),
    )
    settings = SETTINGS[plan.architecture or "small"]
    if not contrastive and (plan.weights or plan.architecture not in (None, "small")):
        raise ZeroCError("--loss and --architecture belong to --method contrastive")
    side = NETWORKS[str(settings["network"])].side if contrastive else WORKING_SIZE
    examples, primitives = load_examples(data, plan.symmetric, plan.scenes, plan.seed, side)
    kind = examples[0].picture.kind
    trainers: dict[str, tuple[str, Callable[..., tuple[Pack, History]]]] = {
        "grid": ("cells", partial(train_cells, color_dropout=0.5)),
        "rgb": ("objects", train_objects),
        "contrastive": ("ebm", partial(train_contrastive, weights=weights)),
    }
    architecture, trainer = trainers[plan.method if contrastive else kind]
    manifest = Manifest(
        name=out.name.removesuffix(SUFFIX),
        input=kind,
        working_size=side if kind == "rgb" else None,
        architecture=architecture,
        settings=settings if contrastive else {},
        primitives=tuple(primitives),
        recipe={"scenes": len(examples), "data": _digest(examples), "steps": run.steps},
        seed=plan.seed,
    )
    return _finish(*trainer(*_split(examples, plan.seed), manifest, run), run, out)


def parse_weights(settings: Sequence[str]) -> dict[str, Weight]:
    """Loss weights from "term=weight" and "term=weight,weight" strings."""
    weights: dict[str, Weight] = {}
    for setting in settings:
        term, _, value = setting.partition("=")
        try:
            numbers = list(map(float, value.split(",")))
        except ValueError:
            numbers = [math.nan]
        if len(numbers) > 2 or not all(0 <= one < math.inf for one in numbers):
            raise ZeroCError(
                f"--loss {setting}: write TERM=WEIGHT with a weight from 0, as kl=0 or empty=0.1,0"
            )
        weights[term.strip()] = (numbers[0], numbers[1]) if numbers[1:] else numbers[0]
    return weights


def _finish(
    pack: Pack, history: History, run: Run, out: Path, half: bool = False
) -> tuple[Manifest, History]:
    if rank() == 0:
        save_pack(pack, out, half)
        if run.checkpoint:
            run.checkpoint.unlink(missing_ok=True)
    return pack.manifest, history


def _split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Hold out every fifth picture among those whose rarest label is the same."""
    labels = [set().union(*one.concepts, (r[1] for r in one.relations)) for one in examples]
    counts = {name: sum(name in held for held in labels) for name in set().union(*labels)}
    shuffled = np.random.default_rng(seed).permutation(len(examples)).tolist()
    order = sorted(
        shuffled, key=lambda i: min(((counts[n], n) for n in labels[i]), default=(0, ""))
    )
    return [examples[i] for n, i in enumerate(order) if n % 5], [examples[i] for i in order[::5]]


def _digest(examples: Sequence[Example]) -> str:
    """Tells one data set from another, so that a checkpoint resumes only on its own."""
    digest = hashlib.sha256()
    for one in examples:
        labels = [sorted(held) for held in one.concepts]
        digest.update(
            one.picture.rgb.tobytes() + repr((one.regions, labels, one.relations)).encode()
        )
    return digest.hexdigest()[:16]
