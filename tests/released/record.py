"""What the first release offered and stored.

`test_promises.py` compares today's code with the files beside this one. They were written by
running this script with the source of commit 04b65f6 on the path.
"""

import inspect
import json
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import typer

import zeroc
from zeroc.cli import app
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.store import save_pack
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.server.app import create_app
from zeroc.server.jobs import Setup
from zeroc.training.cells.trainer import train_cells
from zeroc.training.contrastive.train import train_contrastive
from zeroc.training.loop import Run

HERE = Path(__file__).parent
ROWS = """
1111.22222..5555555
1......2....5.....5
111....2....5.4.4.5
1...........5.444.5
1..3333333..5.....5
......3.....5555555
....33333..........
""".split()  # noqa: SIM905
PICTURE = np.array([[0 if cell == "." else int(cell) for cell in row] for row in ROWS])
TRAINERS = {
    "cells": (train_cells, {"width": 6}),
    "ebm": (train_contrastive, {"network": "couplings", "width": 4}),
}


def train(architecture, checkpoint, on_step=None):
    """A tiny pack that knows dashes, after a few steps."""
    moved = Path(zeroc.__file__).with_name("match").is_dir()
    example = import_module("zeroc.training.scenes.example" if moved else "zeroc.scenes.example")
    scenes = []
    for length in range(2, 8):
        dashes = [Region(row, 1, np.ones((1, length), bool)) for row in (1, 3)]
        picture = Picture.from_grid(Region.union(dashes).mask((6, 9)).astype(int))
        scenes.append(example.Example(picture, dashes, [{"dash"}] * 2, [(0, "above", 1)]))
    trainer, settings = TRAINERS[architecture]
    manifest = Manifest(
        name="dashes",
        input="grid",
        architecture=architecture,
        settings=settings,
        primitives=(Primitive(name="dash", arity=1), Primitive(name="above", arity=2)),
    )
    steps = 60 if architecture == "cells" else 4
    run = Run(steps, learning_rate=0.03, checkpoint=checkpoint, checkpoint_every=2, on_step=on_step)
    return trainer(scenes, scenes, manifest, run)


def answers():
    model = zeroc.load("grid", HERE / "dashes.safetensors", concepts=HERE / "concepts.toml")
    names = ("eff", "tee", "soil", "boxed", "F", "E", "dash")
    found = {name: model.detect(name, PICTURE, all=name != "dash").to_dict() for name in names}
    found["classify"] = model.classify(PICTURE, ["E", "F", "tee"]).to_dict()
    found["parse"] = zeroc.load().parse(PICTURE).to_dict()
    found["learn"] = zeroc.load().learn("x", PICTURE, box=(0, 5, 3, 10)).to_dict()
    return json.loads(json.dumps(found))


def surface():
    """Every public name, argument, flag, route and field of the API, one to a string."""
    model = zeroc.load()
    match = model.detect("F", PICTURE)[0]
    shown = [
        model,
        match,
        match.parts["top"],
        match.relations[0],
        model.detect("F", PICTURE),
        model.classify(PICTURE, ["F"]),
        model.parse(PICTURE),
        model.compare("E", "F"),
        model.concepts["F"],
        model.primitives["line"],
        zeroc.Langevin(),
    ]
    names, calls = set(zeroc.__all__), [zeroc.load, zeroc.train, zeroc.Langevin, zeroc.Labelled]
    for one in shown:
        for name in (name for name in dir(one) if name == "_repr_png_" or name[0] != "_"):
            if not hasattr(list, name) and not hasattr(Manifest.__base__, name):
                names.add(f"{type(one).__name__}.{name}")
                calls += [getattr(one, name)] * inspect.ismethod(getattr(one, name))
    for call in calls:
        for place, one in enumerate(inspect.signature(call).parameters.values()):
            position = "" if one.kind == one.KEYWORD_ONLY else f" at {place}"
            optional = " optional" * (one.default is not one.empty)
            names.add(f"{call.__qualname__}({one.name}{position}{optional})")
    for name, command in typer.main.get_command(app).commands.items():
        flags = (flag for one in command.params for flag in one.opts if flag.startswith("-"))
        names |= {f"zeroc {name}", *(f"zeroc {name} {flag}" for flag in flags)}
    return names | api()


def api():
    spec = create_app(SimpleNamespace(setup=Setup((), None, "cpu")), "127.0.0.1").openapi()
    names = {f"{verb} {path}" for path, verbs in spec["paths"].items() for verb in verbs}
    for name, schema in spec["components"]["schemas"].items():
        names |= {f"API {name}.{field}" for field in schema.get("properties", ())}
    return names


def main():
    (HERE / "concepts.toml").unlink(missing_ok=True)
    model = zeroc.load()
    for name, box, oriented in [
        ("eff", (0, 0, 5, 4), False),
        ("tee", (0, 5, 3, 10), True),
        ("soil", (4, 3, 7, 10), True),
        ("boxed", (0, 12, 6, 19), False),
    ]:
        model.learn(name, PICTURE, box=box, oriented=oriented).save(HERE / "concepts.toml")
    mouth = np.pad(np.zeros((6, 6), int), 1, constant_values=1)
    model.learn("mouth", mouth, oriented=True).save(HERE / "concepts.toml")

    def stop(done, total, losses):
        if done == total - 1:
            raise KeyboardInterrupt

    losses = {}
    for architecture in TRAINERS:
        checkpoint = HERE / f"{architecture}.stopped"
        checkpoint.unlink(missing_ok=True)
        with suppress(KeyboardInterrupt):
            train(architecture, checkpoint, stop)
        pack, losses[architecture] = train(architecture, None)
        if architecture == "cells":
            save_pack(pack, HERE / "dashes.safetensors")
    last = {architecture: history[-1] for architecture, history in losses.items()}
    (HERE / "answers.json").write_text(json.dumps({"answers": answers(), "losses": last}) + "\n")
    (HERE / "surface.txt").write_text("\n".join(sorted(surface())) + "\n")


if __name__ == "__main__":
    main()
