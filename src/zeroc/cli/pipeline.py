"""The way from files to printed answers that `detect`, `classify` and `parse` share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, final

import typer
from rich.console import Console

from zeroc import batch
from zeroc.cli.options import SolverName
from zeroc.cli.output import complain, progress_bar
from zeroc.errors import ZeroCError
from zeroc.files import write_bytes
from zeroc.langevin.solver import Langevin
from zeroc.match.energy import Solver
from zeroc.match.results import Classification, Parse
from zeroc.match.search import Search
from zeroc.model import load
from zeroc.show.terminal import show
from zeroc.show.view import Result


@final
class Pipeline:
    def __init__(
        self,
        models: Sequence[str] | None,
        concepts: Sequence[Path] | None,
        device: str,
        solver: SolverName,
        chains: int | None,
        steps: int | None,
        seed: int,
    ) -> None:
        self.solver: Solver = Search()
        if solver is SolverName.LANGEVIN:
            self.solver = Langevin(chains or Langevin.chains, steps or Langevin.steps, seed)
        default = "paper" if solver is SolverName.LANGEVIN else "grid"
        self.model = load(*models or [default], concepts=concepts or (), device=device)
        self._failed = False
        self._kept: list[Result] = []

    def run(
        self,
        answer: Callable[..., Result],
        images: Sequence[str],
        background: str | None,
        jobs: int,
        as_json: bool,
        plot: Path | None,
        coco: Path | None = None,
    ) -> None:
        """Answer for every picture. One that fails does not stop the rest, but sets the status."""
        for output in filter(None, (plot, coco)):
            _check_output(output, images)
        if plot:
            from zeroc.show import figure

            figure.check_format(plot)
        answer = partial(answer, solver=self.solver)
        text_only = as_json and not plot and not coco
        job = batch.Job(
            self.model, partial(batch.json_line, answer) if text_only else answer, background
        )
        results = self._stream(job, images, jobs, as_json, figure.MOST_ROWS + 1 if plot else 0)
        if coco:
            from zeroc.show.coco import to_coco

            exported = to_coco(results)
            if exported["images"]:
                write_bytes(coco, json.dumps(exported).encode())
        else:
            for _ in results:
                pass
        if plot and self._kept:
            self._plot(plot, answer)
        if self._failed:
            raise typer.Exit(1)

    def _stream(
        self, job: batch.Job, images: Sequence[str], jobs: int, as_json: bool, keep: int
    ) -> Iterator[Any]:
        count = sum(1 for _ in batch.files_in(images))
        with progress_bar(count > 1 and not (as_json and sys.stdout.isatty())) as bar:
            shared = sys.stdout.isatty() and not bar.disable
            console = bar.console if shared else Console(highlight=False)
            answers = batch.run(job, batch.files_in(images), count, jobs)
            for results in bar.track(answers, count, description="Files"):
                for result in results:
                    if isinstance(result, batch.Failure):
                        self._failed = True
                        complain(result.message)
                        continue
                    if as_json:
                        print(result if isinstance(result, str) else json.dumps(result.to_dict()))
                    else:
                        show(result, console)
                    if len(self._kept) < keep:
                        self._kept.append(result)
                    yield result
                sys.stdout.flush()

    def _plot(self, path: Path, answer: Callable[..., Result]) -> None:
        from zeroc.show import figure

        first, most = self._kept[0], figure.MOST_ROWS
        animated = path.suffix.lower() == ".gif" and not isinstance(first, Parse)
        if animated and isinstance(self.solver, Langevin):
            from zeroc.show.animation import save_animation

            frames: list[Any] = []
            watched, most = replace(self.solver, on_step=frames.append), 1
            if isinstance(first, Classification):
                self.model.detect(first.label, first.picture, solver=watched)
            else:
                answer(first.picture, solver=watched)
            save_animation(first.picture, frames, path)
        else:
            figure.save_figure(figure.figure(self._kept[:most]), path)
        if len(self._kept) > most:
            complain(f"{path} shows only the first {most} of the pictures")


def _check_output(path: Path, images: Sequence[str]) -> None:
    if not path.resolve().parent.is_dir():
        raise ZeroCError(f"{path}: cannot write: the folder does not exist")
    if path.exists() and any(path.resolve() == Path(image).resolve() for image in images):
        raise ZeroCError(f"{path}: it is one of the inputs; write to another file")
