"""`zeroc learn`, `compare` and `concepts`."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from zeroc.cli import options as o
from zeroc.cli.output import complain
from zeroc.errors import ZeroCError, printable

if TYPE_CHECKING:
    from zeroc.concepts.definition import Definition
    from zeroc.model import Model
    from zeroc.pictures.region import Box
    from zeroc.show.figure import Strip


def learn(
    name: Annotated[
        str,
        Argument(help="The name of the new concept; or a,b,c for the classes of three folders."),
    ],
    concepts: Annotated[
        list[Path], Option(metavar="FILE", help="The concept file to add to; of several, the last.")
    ],
    images: Annotated[
        list[str] | None, Argument(metavar="IMAGE...", help="One example, several, or folders.")
    ] = None,
    counter_examples: Annotated[
        list[str] | None, Option("--not", metavar="IMAGE", help="A counter-example. Repeatable.")
    ] = None,
    oriented: Annotated[bool, Option("--oriented", help="Keep direction and proportion.")] = False,
    box: Annotated[
        list[str] | None,
        Option(metavar="TOP,LEFT,BOTTOM,RIGHT", help="Where the example is; once, or per image."),
    ] = None,
    not_box: Annotated[
        list[str] | None,
        Option(
            metavar="TOP,LEFT,BOTTOM,RIGHT",
            help="Where a counter-example is: in each --not image, or else in the first example's.",
        ),
    ] = None,
    rule: Annotated[
        bool | None,
        Option(
            "--rule/--no-rule",
            help="Seek the shortest concept that explains most labels."
            " The default from five pictures of each side.",
        ),
    ] = None,
    classes: Annotated[
        bool,
        Option(
            "--classes",
            help="All arguments are folders: learn a rule for each, under the folder's name."
            " One folder alone stands for those in it.",
        ),
    ] = False,
    using: o.Using = None,
    for_model: Annotated[
        str | None, Option("--for", metavar="MODEL", help="Use only what that model knows too.")
    ] = None,
    label: Annotated[
        str | None,
        Option(metavar="TEXT", help="The example's own label. Every match then reports its own."),
    ] = None,
    words: Annotated[
        bool | None,
        Option(
            "--words/--no-words",
            help="Whether the words in the box are part of the symbol. By default its copies say.",
        ),
    ] = None,
    symbols: Annotated[
        bool | None,
        Option(
            "--symbols/--no-symbols",
            help="Whether the box holds several known symbols, and not one new one."
            " By default it does if wires join them.",
        ),
    ] = None,
    sizes: Annotated[
        str | None, Option(metavar="LEAST,MOST", help="Bound a match's size, such as 0.9,1.1.")
    ] = None,
    angles: Annotated[
        str | None, Option(metavar="DEGREES", help="The turns that it may have, such as 0,180.")
    ] = None,
    add: Annotated[bool, Option("--add", help="Add a further style to this concept.")] = False,
    force: Annotated[bool, Option("--force", help="Replace a concept of this name.")] = False,
    layers: o.Layers = None,
    model: o.Models = None,
    background: o.Background = None,
    json: o.Json = False,
    plot: o.Plot = None,
    solver: o.Solver = o.SolverName.SEARCH,
    device: o.Device = "cpu",
) -> None:
    """Learn a concept from pictures and add it to a concept file."""
    from zeroc.concepts.edit import check_free, save_concepts
    from zeroc.model import route
    from zeroc.outputs import check_outputs
    from zeroc.pictures.folders import files_in

    if solver is not o.SolverName.SEARCH:
        raise ZeroCError(
            "learn compares many definitions exactly, so it needs --solver search;"
            " `zeroc parse --save` keeps a sampler's graph"
        )
    folders = _classes(name, images or [], classes)
    if folders and (box or not_box or plot or rule is False):
        raise ZeroCError(
            "classes take no --box, --not-box, --plot or --no-rule; learn them one by one"
        )
    if plot:
        from zeroc.show import figure

        figure.check_format(plot)
    *others, target = concepts
    router = route(model, concepts if target.exists() else others, device, o.listed(layers))
    examples = list(files_in(folders.values() or images or ()))
    against = list(files_in(counter_examples or ()))
    read = [file for file in router.files if file != target]
    check_outputs([target, plot], [*read, *examples, *against])
    router = router.knowing(o.listed(using) + [name] * add).reading([*examples, *against])
    boxes = [o.box("--box", text) for text in box or ()]
    counter_boxes = [o.box("--not-box", text) for text in not_box or ()]
    if counter_boxes and len(against) <= 1:
        against = (against or examples[:1]) * len(counter_boxes)
    if not (force or add):
        check_free(list(folders) or [name], target)
    shared: dict[str, Any] = {"counter_examples": against, "oriented": oriented, "using": using}
    shared |= {"for_model": for_model, "background": background}
    if folders:
        learned = router.model.learn_classes(folders, **shared)
    else:
        shared |= {"box": boxes, "counter_boxes": counter_boxes, "rule": rule}
        shared |= {"label": label, "words": words, "symbols": symbols, "add": add}
        shared |= {"sizes": o.numbers("--sizes", sizes), "angles": o.numbers("--angles", angles)}
        learned = [router.model.learn(name, *examples, **shared)]
    save_concepts([definition._concept for definition in learned], target, force or add)
    _tell(router.note(router.model))
    for definition in learned:
        _report(definition, target, json)
    if plot:
        strips = _traced(router.model, name, examples, boxes)
        drawing = figure.figure(strips) if strips else figure.definition_figure(learned[0])
        figure.save_figure(drawing, plot)


def _classes(name: str, images: list[str], asked: bool) -> dict[str, str]:
    """Each class's folder, if the arguments stand for classes."""
    names, folders = o.listed(name), images
    if asked or (Path(name).name != name and Path(name).is_dir()):
        folders = [name, *images]
        for folder in (folder for folder in folders if not Path(folder).is_dir()):
            raise ZeroCError(f"{folder}: no such folder; with --classes, give a folder per class")
        if not images:
            folders = [str(one) for one in sorted(Path(name).glob("[!.]*")) if one.is_dir()]
        names = [Path(os.path.normpath(Path(folder).absolute())).name for folder in folders]
        if len(names) < 2:
            raise ZeroCError(f"{name}: it needs a folder for each of two or more classes")
    elif len(names) < 2 or len(names) != len(images):
        return {}
    if twice := [one for one in names if names.count(one) > 1]:
        raise ZeroCError(f"two classes are called {twice[0]!r}; name them: zeroc learn a,b FOLDERS")
    return dict(zip(names, folders, strict=True))


def _report(definition: "Definition", target: Path, json: bool) -> None:
    from zeroc.cli.catalogue import abridged

    if json:
        print(dumps(definition.to_dict() | {"file": str(target)}))
    else:
        lines = [*abridged(definition), "", f"Saved {definition.name} in {target}."]
        lines += _about_words(definition)
        if definition.known_as:
            lines.append(f"It is already known as {', '.join(definition.known_as)}.")
        if definition.resembles:
            others = ", ".join(definition.resembles)
            lines.append(f"The example also fits {others}, but the definitions differ.")
        if (explained := definition.explained) is not None:
            left = definition.unexplained
            total = f"It explains {explained} of {explained + len(left)} labels"
            lines += [total + (", and not:" if left else "."), *(f"  {one}" for one in left), ""]
        print(*map(printable, lines), sep="\n", flush=True)
    for warning in definition.warnings:
        complain(f"warning: {warning}")


def _about_words(definition: "Definition") -> list[str]:
    """What became of the words in the box of its newest style."""
    style = (definition.alternatives or [definition])[-1]
    if isinstance(style, str) or not style.figure or not style.figure.ink:
        return []
    figure, lines = style.figure, []
    loose = [one.text for one in style.figure.ink.captions if one.text not in figure.words]
    if figure.words:
        lines.append(f"A match must say {_quoted(figure.words)}; --no-words lets any word do.")
    if loose:
        lines.append(f"Any word may stand for {_quoted(loose)}; --words keeps it.")
    if figure.label:
        lines.append(f"Each match reports the label that stands like {figure.label.text!r}.")
    return lines


def _quoted(words: Sequence[str]) -> str:
    return " and ".join(map(repr, words))


def _traced(model: "Model", name: str, examples: list[str], boxes: list["Box"]) -> list["Strip"]:
    """In a drawing, the new concept as it is found in each example, with its parts."""
    from zeroc.match.answers import Matches
    from zeroc.show.figure import MOST_ROWS, Strip

    strips = []
    for index, image in enumerate(examples[:MOST_ROWS] if model.kind == "drawing" else ()):
        found = model.detect(name, image, all=True)
        top, left, bottom, right = (
            boxes[index % len(boxes)] if boxes else (0, 0, *found.picture.shape)
        )
        within = (
            match
            for match in found
            if match.box
            and 2 * top <= match.box[0] + match.box[2] <= 2 * bottom
            and 2 * left <= match.box[1] + match.box[3] <= 2 * right
        )
        if own := next(within, None):
            others = [match for match in found if match is not own]
            strips.append(Strip.of(Matches([own, *others], found.picture, name, None)))
    return strips


def _tell(note: str | None) -> None:
    if note:
        complain(note)


def compare(
    first: Annotated[str, Argument(help="A concept.")],
    second: Annotated[str, Argument(help="Another concept.")],
    concepts: o.ConceptFiles = None,
    model: o.Models = None,
    json: o.Json = False,
) -> None:
    """Say whether two concepts have the same structure, and how far apart they are."""
    from zeroc.model import route

    router = route(model, concepts).knowing([first, second])
    result = router.model.compare(first, second)
    _tell(router.note(router.model))
    if json:
        print(dumps({"first": first, "second": second} | asdict(result)))
    else:
        verdict = "structurally equivalent" if result.equivalent else "different"
        distance = f"{'' if result.exact else 'at most '}{result.distance}"
        print(printable(f"{first} and {second} are {verdict}: edit distance {distance}"))


def concepts(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Describe these.")
    ] = None,
    files: o.ConceptFiles = None,
    model: o.Models = None,
    json: o.Json = False,
) -> None:
    """List what a model knows, or describe some of it."""
    from zeroc.cli.catalogue import catalogue, show_catalogue
    from zeroc.concepts.library import spelled
    from zeroc.concepts.syntax import parse_concepts, read_text
    from zeroc.model import route

    own = [name for file in files or () for name in parse_concepts(read_text(file), file)]
    router = route(model, files)
    loaded = router.knowing(names or own).model
    _tell(router.knowing(names or own).note(loaded))
    entries = catalogue(loaded)
    known = [entry["name"] for entry in entries]
    chosen = [spelled(name, known) or name for name in names or ()]
    problems = set()
    for name in chosen or own:
        try:
            if name not in loaded.primitives or name in own:
                router.knowing([name]).model.check(name)
        except ZeroCError as error:
            problems.add(str(error))
    listed = [entry for entry in entries if entry["name"] in (chosen or known)]
    if json:
        for entry in listed:
            print(dumps(entry))
    else:
        show_catalogue(loaded, listed, in_full=bool(chosen))
    for problem in sorted(problems):
        complain(problem)
    if problems:
        raise Exit(1)
