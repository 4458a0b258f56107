"""`zeroc detect`, `classify` and `parse`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zeroc.cli import options as o
from zeroc.cli.startup import importing


def detect(
    concept: Annotated[str, Argument(help="A built-in concept, or one from --concepts.")],
    images: o.Images,
    every: Annotated[
        bool, Option("--all", help="Every distinct match, not just the best.")
    ] = False,
    whole: o.Whole = False,
    min_score: o.MinScore = None,
    concepts: o.ConceptFiles = None,
    model: o.Models = None,
    background: o.Background = None,
    json: o.Json = False,
    plot: o.Plot = None,
    coco: Annotated[Path | None, Option(metavar="FILE", help="Write matches as COCO JSON.")] = None,
    layers: o.Layers = None,
    jobs: o.Jobs = None,
    solver: o.Solver = o.SolverName.SEARCH,
    chains: o.Chains = None,
    steps: o.Steps = None,
    step_size: o.StepSize = None,
    noise: o.Noise = None,
    seed: o.Seed = 0,
    device: o.Device = "cpu",
) -> None:
    """Find a concept in pictures, with a mask for each part."""
    with importing():
        from zeroc.cli.pipeline import Pipeline, solver_of
        from zeroc.model import Model

    chosen = solver_of(solver, chains, steps, seed, step_size=step_size, noise=noise)
    pipeline = Pipeline(model, concepts, device, [concept], chosen, o.listed(layers))
    pipeline.model.check(concept)
    answer = partial(Model.detect, concept=concept, all=every, whole=whole, min_score=min_score)
    pipeline.run(answer, images, background, jobs, json, plot, coco)


def classify(
    images: o.Images,
    among: Annotated[str, Option(metavar="NAMES", help="The concepts to choose from, as E,F,A.")],
    min_score: o.MinScore = None,
    concepts: o.ConceptFiles = None,
    model: o.Models = None,
    background: o.Background = None,
    json: o.Json = False,
    plot: o.Plot = None,
    jobs: o.Jobs = None,
    solver: o.Solver = o.SolverName.SEARCH,
    chains: o.Chains = None,
    steps: o.Steps = None,
    step_size: o.StepSize = None,
    noise: o.Noise = None,
    seed: o.Seed = 0,
    device: o.Device = "cpu",
) -> None:
    """Say which of some concepts each picture shows."""
    with importing():
        from zeroc.cli.pipeline import Pipeline, solver_of
        from zeroc.model import Model

    names = o.listed(among)
    chosen = solver_of(solver, chains, steps, seed, step_size=step_size, noise=noise)
    pipeline = Pipeline(model, concepts, device, names, chosen)
    for name in names or [among]:
        pipeline.model.check(name)
    answer = partial(Model.classify, among=names, min_score=min_score)
    pipeline.run(answer, images, background, jobs, json, plot)


def parse(
    images: o.Images,
    using: o.Using = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Add one picture's graph to this concept file.")
    ] = None,
    name: Annotated[str, Option(help="The name that it is saved under.")] = "parse",
    force: Annotated[bool, Option("--force", help="Replace a concept of that name.")] = False,
    concepts: o.ConceptFiles = None,
    model: o.Models = None,
    background: o.Background = None,
    json: o.Json = False,
    plot: o.Plot = None,
    jobs: o.Jobs = None,
    solver: o.Solver = o.SolverName.SEARCH,
    chains: o.Chains = None,
    steps: o.Steps = None,
    step_size: o.StepSize = None,
    noise: o.Noise = None,
    seed: o.Seed = 0,
    device: o.Device = "cpu",
) -> None:
    """Explain pictures as graphs of parts and relations."""
    from PIL import Image

    with importing():
        from zeroc.cli.pipeline import Pipeline, solver_of
        from zeroc.concepts.concept import check_name
        from zeroc.match.answers import Parse
        from zeroc.model import Model

    names = o.listed(using)
    chosen = solver_of(solver, chains, steps, seed, step_size=step_size, noise=noise)
    pipeline = Pipeline(model, concepts, device, names, chosen)
    pipeline.model.parse(Image.new("RGB", (1, 1)), using=using)  # A wrong name is told once.
    keep = None
    if save:
        from zeroc.concepts.edit import check_free

        check_name(name)
        check_free([name] * (not force), save)
        pipeline.check_outputs([save] * (save not in (concepts or ())), images)
        keep = partial(Parse.save, path=save, name=name, force=force)
    pipeline.run(partial(Model.parse, using=using), images, background, jobs, json, plot, keep=keep)
