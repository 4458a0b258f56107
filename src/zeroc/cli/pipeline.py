"""The way from files to printed answers that `detect`, `classify`, `parse` and `count` share."""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, final

import typer
from rich.console import Console

from zeroc import batch
from zeroc.cli.options import SolverName
from zeroc.cli.output import complain, progress_bar
from zeroc.errors import ZeroCError
from zeroc.files import write_bytes
from zeroc.match.answers import Classification
from zeroc.match.energy import Solver
from zeroc.match.search import Search
from zeroc.model import Model, route
from zeroc.outputs import check_outputs
from zeroc.pictures.folders import files_in
from zeroc.show.terminal import show
from zeroc.show.view import Result


def solver_of(
    name: SolverName, chains: int | None, steps: int | None, seed: int, **printed: float | None
) -> Solver:
    given: dict[str, Any] = {key: value for key, value in printed.items() if value is not None}
    if given and name is not SolverName.PRINTED:
        raise ZeroCError("--step-size and --noise belong to --solver printed")
    if name is SolverName.SEARCH:
        return Search()
    from zeroc.langevin.printed import Printed
    from zeroc.langevin.solver import Langevin

    kind = Printed if name is SolverName.PRINTED else Langevin
    return kind(chains or kind.chains, steps or kind.steps, seed, **given)


def print_json(result: Any, console: Console | None = None) -> None:
    print(result if isinstance(result, str) else json.dumps(result.to_dict()))


@final
class Pipeline:
    def __init__(
        self,
        models: Sequence[str] | None,
        concepts: Sequence[Path] | None,
        device: str,
        names: Sequence[str],
        solver: Solver | None = None,
        layers: Sequence[str] = (),
    ) -> None:
        """`names` are the concepts and relations that will be asked for."""
        self.solver = solver or Search()
        self._sampling = not isinstance(self.solver, Search)
        models = models or (["paper"] if self._sampling else [])
        self.router = route(models, concepts, device, layers).knowing(names)
        self.failed = False

    @property
    def model(self) -> Model:
        return self.router.model

    def check_outputs(self, outputs: Iterable[Path | None], images: Iterable[str]) -> None:
        """No output may be a picture, a concept file or a pack."""
        check_outputs(outputs, chain(self.router.files, files_in(images)))

    def run(
        self,
        answer: Callable[..., Result],
        images: Sequence[str],
        background: str | None,
        jobs: int | None,
        as_json: bool,
        plot: Path | None,
        coco: Path | None = None,
        keep: Callable[[Any], None] | None = None,
    ) -> None:
        """Print the answer of a method of `Model` for every picture, or for one to `keep`."""
        self.check_outputs([plot, coco], images)
        answer = partial(answer, solver=self.solver)
        text_only = as_json and not (plot or coco or keep)
        job = batch.Job(
            self.router, partial(batch.json_line, answer) if text_only else answer, background
        )
        count = sum(1 for _ in batch.pages_in(images))
        answers = batch.run(job, batch.pages_in(images), count, jobs)
        results = self.stream(answers, count, as_json, print_json if as_json else show)
        if plot:
            results = self._plotting(results, plot, answer)
        if coco:
            from zeroc.show.coco import to_coco

            exported = to_coco(results, coco.parent)
            if exported["images"]:
                write_bytes(coco, json.dumps(exported).encode())
        elif keep:
            kept = list(results)
            if len(kept) > 1:
                raise ZeroCError(f"--save takes one picture, and these are {len(kept)}")
            for result in kept:
                keep(result)
        else:
            deque(results, maxlen=0)
        self.finish()

    def stream(
        self,
        answers: Iterable[list[Any]],
        count: int,
        as_json: bool,
        tell: Callable[[Any, Console], None] | None = None,
    ) -> Iterator[Any]:
        """The answers, each told as it comes. A picture that fails does not stop the rest."""
        noted, last_failure = False, None
        with progress_bar(count > 1 and not (as_json and sys.stdout.isatty())) as bar:
            shared = sys.stdout.isatty() and not bar.disable
            console = bar.console if shared else Console(highlight=False)
            for results in bar.track(answers, count, description="Pages"):
                for result in results:
                    if isinstance(result, batch.Note):
                        if not noted:
                            complain(result.message)
                        noted = True
                    elif isinstance(result, batch.Failure):
                        if result != last_failure:  # Each page of a document may fail alike.
                            complain(result.message)
                        self.failed, last_failure = True, result
                    else:
                        if tell:
                            tell(result, console)
                        yield result
                sys.stdout.flush()

    def finish(self) -> None:
        """Set the exit status."""
        if self.failed:
            raise typer.Exit(1)

    def _plotting(
        self, results: Iterator[Result], path: Path, answer: Callable[..., Result]
    ) -> Iterator[Result]:
        """Pass the results on, and plot the first ones after the last."""
        from zeroc.show import figure

        figure.check_format(path)
        watched = path.suffix.lower() == ".gif" and self._sampling
        animated: Result | None = None
        strips, count = [], 0
        for count, result in enumerate(results, 1):
            if count == 1 and watched:
                animated = result
            if count <= (1 if animated is not None else figure.MOST_ROWS):
                strips.append(figure.Strip.of(result))
            yield result
        if animated is not None:
            self._animate(animated, path, answer)
        elif strips:
            figure.save_figure(figure.figure(strips), path)
        if count > len(strips):
            complain(f"{path} shows only the first {len(strips)} of the pictures")

    def _animate(self, result: Result, path: Path, answer: Callable[..., Result]) -> None:
        from zeroc.langevin.sampler import Sampler
        from zeroc.show.animation import save_animation

        assert isinstance(self.solver, Sampler)
        frames: list[Any] = []
        watched = replace(self.solver, on_step=frames.append)
        if isinstance(result, Classification):
            self.model.detect(result.label, result.picture, solver=watched)
        else:
            answer(self.model, image=result.picture, solver=watched)
        save_animation(result.picture, frames, path)
