"""A small pack of each front end, as commit 193d9af trained and stored it, and its answers.

The files beside this one were written by running this script with that commit's source on the
path. `test_packs.py` asks today's code the same questions.
"""

import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import zeroc

HERE = Path(__file__).parent
PAIR = '[pair]\nparts = { a = "%s", b = "%s" }\nrelations = ["a %s b"]'


def dashes(rng):
    grid = np.zeros((6, 9), int)
    length, rows = rng.integers(2, 8), rng.integers(2) + np.array([1, 3])
    grid[rows, 1 : 1 + length] = 1
    masks = [(grid > 0) & (np.arange(6) == row)[:, None] for row in rows]
    return zeroc.Labelled(grid, [("dash", mask) for mask in masks], [(0, "above", 1)])


def blocks(rng):
    """A red block to the left of a blue one."""
    rgb, things = rng.integers(200, 230, (48, 64, 3)).astype(np.uint8), []
    for name, left, color in (("red", 2, (200, 30, 30)), ("blue", 34, (30, 30, 200))):
        (top, shift), mask = rng.integers(2, (28, 12)), np.zeros((48, 64), bool)
        mask[top : top + 16, left + shift : left + shift + 16] = True
        rgb[mask] = color
        things.append((name, mask))
    return zeroc.Labelled(rgb, things, [(0, "left-of", 1)])


def valves():
    """Three valves and a box."""
    image = Image.new("L", (420, 160), 255)
    pen = ImageDraw.Draw(image)
    for x, y in ((30, 30), (170, 90), (320, 40)):
        pen.line([(x, y), (x + 60, y + 36), (x + 60, y), (x, y + 36), (x, y)], 0, 3)
    pen.rectangle((170, 20, 230, 56), None, 0, 3)
    return image


def answers(name):
    """The boxes and the energies of the matches of each question, in reading order."""
    model, rng = zeroc.load(HERE / f"{name}.safetensors"), np.random.default_rng(99)
    if name == "drawing":
        picture, questions = valves(), ["valve"]
        model.learn("valve", picture, box=(22, 22, 74, 98))
    elif name == "strokes":
        picture, questions = HERE.parents[2] / "examples" / "letters-3d.png", ["line", "pair"]
        model = model.with_concepts(PAIR % ("line", "line", "parallel"))
    elif name == "objects":
        picture, questions = blocks(rng).image, ["red", "blue", "pair"]
        model = model.with_concepts(PAIR % ("red", "blue", "left-of"))
    else:
        picture, questions = dashes(rng).image, ["dash", "pair"]
        model = model.with_concepts(PAIR % ("dash", "dash", "above"))
    found = {one: model.detect(one, picture, all=True) for one in questions}
    return {one: sorted([*m.box, m.energy] for m in matches) for one, matches in found.items()}


def train(name, out):
    from zeroc.packs.manifest import Manifest
    from zeroc.packs.store import SHIPPED, load_pack, save_pack
    from zeroc.training import plans, strokes
    from zeroc.training.datasets.load import load_examples
    from zeroc.training.loop import Run

    if name == "drawing":  # Its recipe takes hours, and fixes its size.
        return save_pack(load_pack(SHIPPED / "drawing" / "drawing.safetensors"), out, half=True)
    if name == "strokes":
        small = {"settings": {"width": 8, "hidden": 16}}
        strokes.MANIFEST = strokes.MANIFEST.model_copy(update=small)
        return save_pack(strokes.train(Run(160, learning_rate=0.02))[0], out)
    trainer, steps, settings = {
        "cells": (plans.train_cells, 100, {"width": 6}),
        "ebm": (plans.train_contrastive, 60, {"network": "couplings", "width": 8}),
        "objects": (plans.train_objects, 150, {"canvas": 64, "finder_width": 4, "judge_width": 2}),
    }[name]
    examples, primitives = load_examples(blocks if name == "objects" else dashes, (), 40, 0, 64)
    manifest = Manifest(
        name=name,
        input=examples[0].picture.kind,
        architecture=name,
        settings=settings,
        primitives=tuple(primitives),
    )
    pack, _ = trainer(examples[:30], examples[30:], manifest, Run(steps, learning_rate=0.02))
    return save_pack(pack, out, half=name == "objects")


if __name__ == "__main__":
    names = ("cells", "objects", "ebm", "drawing", "strokes")
    for name in names:
        if not (HERE / f"{name}.safetensors").exists():
            train(name, HERE / f"{name}.safetensors")
    (HERE / "answers.json").write_text(json.dumps({name: answers(name) for name in names}) + "\n")
