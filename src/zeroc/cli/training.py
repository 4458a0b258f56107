"""What `zeroc train` and `datasets` show: progress, curves and validation scores."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from zeroc.bench.hd import write_cases
from zeroc.cli.output import progress_bar
from zeroc.errors import ZeroCError, printable, suggest
from zeroc.files import make_folder
from zeroc.outputs import check_outputs
from zeroc.packs.manifest import Manifest
from zeroc.packs.pool import shipped_like
from zeroc.packs.store import SUFFIX
from zeroc.show.figure import check_format, save_figure
from zeroc.training.contrastive.recipes import CORPORA, DATASETS
from zeroc.training.datasets.load import input_files
from zeroc.training.datasets.write import write_examples
from zeroc.training.loop import History, rank
from zeroc.training.plans import Plan, train_on_data, train_shipped
from zeroc.training.recipes import RECIPES


def report_training(
    data: Sequence[str], out: Path | None, plan: Plan, plot: Path | None, as_json: bool
) -> None:
    shipped = len(data) == 1 and data[0] in RECIPES and not Path(data[0]).is_file()
    for name in () if shipped else data:
        if not Path(name).exists():
            hint = suggest(name, RECIPES) or f" ({', '.join(RECIPES)})"
            raise ZeroCError(f"{name}: no such file, folder or shipped pack{hint}")
    stem = Path(data[0]).resolve().stem
    out = out or Path(stem + SUFFIX)
    if out.suffix != SUFFIX:  # A folder of packs is a model.
        if out.suffix and not out.is_dir():
            raise ZeroCError(f"{out}: a pack's name ends in {SUFFIX}")
        make_folder(out)
        out = out / (stem + SUFFIX)
    plot = plot or out.with_name(f"{out.stem}-curves.png")
    check_format(plot)
    check_outputs([out, plot], () if shipped else input_files([Path(name) for name in data]))
    with progress_bar(rank() == 0) as bar:
        task = bar.add_task("Preparing", total=None)

        def on_step(done: int, total: int, losses: dict[str, float]) -> None:
            text = f"Training, loss {sum(losses.values()):.4f}"
            bar.update(task, completed=done, total=total, description=text)
            if bar.disable and done % max(1, total // 10) == 0:
                print(f"{text}, step {done} of {total}", file=sys.stderr, flush=True)

        plan = replace(plan, on_step=on_step)
        if shipped:
            manifest, history = train_shipped(data[0], out, plan)
        else:
            manifest, history = train_on_data([Path(name) for name in data], out, plan)
    if rank() == 0:
        save_figure(_curves(history), plot)
        if as_json:
            print(
                json.dumps(
                    {"pack": str(out), "curves": str(plot), "validation": manifest.validation}
                )
            )
        else:
            _print_scores(manifest, out, plot, shipped)


def report_datasets(folder: Path, names: Sequence[str], scenes: int, seed: int) -> None:
    for name in (name for name in names if name not in DATASETS):
        raise ZeroCError(f"no data set {name!r}; choose from {', '.join(DATASETS)}")
    for name in dict.fromkeys(names or DATASETS):
        corpus = CORPORA[DATASETS[name]]
        with progress_bar(True) as bar:
            drawn = bar.track(islice(corpus.scenes(seed), scenes), scenes, description=name)
            write_examples(drawn, corpus.primitives, folder / name)
        option = f" --architecture {corpus.architecture}" * (corpus.architecture != "small")
        print(
            printable(
                f"Wrote {scenes} scenes: zeroc train {folder / name} --method contrastive{option}"
            )
        )
        if name.startswith("hd-"):
            write_cases(name.removeprefix("hd-"), folder, seed)
    if not names or {"hd-letter", "hd-concept"} <= set(names):
        print(printable(f"Wrote Table 1's test cases: zeroc bench hd --data {folder}"))


def _curves(history: History) -> Figure:
    drawing = Figure(figsize=(7, 4), layout="constrained")
    axes = drawing.subplots()
    for name in dict.fromkeys(name for losses in history for name in losses):
        steps, values = np.array([(i, h[name]) for i, h in enumerate(history, 1) if name in h]).T
        parts = np.array_split(np.arange(len(steps)), min(len(steps), 100))
        axes.plot([steps[p].mean() for p in parts], [values[p].mean() for p in parts], label=name)
    axes.set_yscale("symlog", linthresh=1e-3)
    axes.set(xlabel="step", ylabel="loss")
    axes.legend()
    return drawing


def _print_scores(manifest: Manifest, out: Path, plot: Path, shipped: bool) -> None:
    print("F1 on held-out pictures:")
    width = max(map(len, manifest.validation))
    for name, score in manifest.validation.items():
        print(f"  {name:<{width}}  {100 * score:5.1f}%")
    for relation in [] if shipped else manifest.relations:
        if manifest.validation[relation.name] < 0.8 and not relation.symmetric:
            print(
                f"If {relation.name} holds both ways, train again with --symmetric {relation.name}."
            )
    print(printable(f"Wrote {out} and {plot}."))
    print(printable(f"Use it with: --model {shipped_like(manifest)} --model {out}"))
