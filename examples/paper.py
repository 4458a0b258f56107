"""The paper in its own order: a mask's energy, sampling, composing, parsing and transfer to 3D.

    python examples/paper.py [FOLDER]

It writes a figure for each step, and needs the `train` extra.
"""

import sys
from pathlib import Path

import networkx as nx
import numpy as np
import torch
from matplotlib import colormaps
from matplotlib.figure import Figure
from PIL import Image

import zeroc

ROWS = """
................
.111111.........
.1..............
.1..............
.11111....2.....
.1........2.....
.1........2.....
.1........22222.
................
................
...2222222......
......2.........
......2.........
......2.........
................
................
"""
GRID = np.array([[int(cell) for cell in row] for row in ROWS.replace(".", "0").split()])
LETTER = GRID * (GRID == 1)
LINES = "line,parallel,perp-mid,perp-edge"


def panels(title, count):
    figure = Figure(figsize=(2.9 * count, 3.6), layout="constrained")
    figure.suptitle(title)
    return figure, figure.subplots(1, count)


def paint(axes, image, masks, title):
    """The picture in gray, and each mask in a colour of its own."""
    ink = np.atleast_3d(image).max(axis=2, keepdims=True) > 0
    shown = np.where(ink, 0.7, 1.0) * np.ones(3)
    for mask, color in zip(masks, colormaps["tab10"].colors, strict=False):
        shown += np.asarray(mask, float)[..., None] * (color - shown)
    axes.imshow(shown.clip(0, 1))
    axes.set(title=title, xticks=[], yticks=[])


def plot_chains(axes, run):
    axes.plot(run.energies, color="0.8", linewidth=0.5)
    axes.plot(run.energies[:, run.best], color="tab:red")
    axes.set(title=f"{run.energies.shape[1]} chains, and the best", xlabel="step", ylabel="energy")


def energies(model):
    """Section 2.2: E(x, m, c) is low where the mask is an instance of the concept."""
    masks = {
        name: np.zeros(GRID.shape) for name in ("a line", "half of it", "two lines", "nothing")
    }
    masks["a line"][1:8, 1] = masks["half of it"][1:4, 1] = 1
    masks["two lines"][1:8, 1] = masks["two lines"][4:8, 10] = 1
    figure, row = panels("1. The energy of a mask, under the label line", 5)
    found = {}
    for axes, (name, mask) in zip(row, masks.items(), strict=False):
        found[name] = model.energy("line", GRID, {"line": mask}, raw=True).energy
        paint(axes, GRID, [mask], f"{name}: {found[name]:.2f}")
    half = torch.tensor(masks["half of it"], requires_grad=True)
    model.energy("line", GRID, {"line": half}, raw=True).energy.backward()
    downhill = (-half.grad * (1 - half.detach())).relu()
    paint(row[-1], GRID, [downhill / downhill.max()], "what the half's gradient adds")
    return figure, found


def sampling(model):
    """Eq. 1, as Algorithm 3 prints it: a mask starts as noise on the whole picture."""
    runs = []
    model.detect("line", GRID, solver=zeroc.Printed(steps=60, on_trajectory=runs.append))
    (run,) = runs
    figure, row = panels("2. Sampling a line", 5)
    for axes, step in zip(row, (0, 10, 25, 60), strict=False):
        paint(axes, GRID, run.masks(step).values(), f"step {step}")
    plot_chains(row[-1], run)
    return figure, {"energy": float(run.energies[-1, run.best])}


def composing(model):
    """Eq. 3: an F was never trained on. Its energy is the sum of its parts' and relations'."""
    runs = []
    (match,) = model.detect("F", GRID, solver=zeroc.Langevin(on_trajectory=runs.append))
    masks = {name: part.mask for name, part in match.parts.items()}
    swapped = masks | {"top": masks["bar"], "bar": masks["top"]}
    right, wrong = (model.energy("F", GRID, one) for one in (masks, swapped))
    figure, (chains, first, second, terms) = panels("3. Composing an F, with our sampler", 4)
    plot_chains(chains, runs[0])
    paint(first, GRID, masks.values(), f"as found: {right.energy:.1f}")
    paint(second, GRID, swapped.values(), f"top and bar swapped: {wrong.energy:.1f}")
    for offset, name, one in (-0.2, "as found", right), (0.2, "swapped", wrong):
        terms.barh(np.arange(len(one.terms)) + offset, list(one.terms.values()), 0.4, label=name)
    terms.set(yticks=range(len(right.terms)), yticklabels=list(right.terms), title="each term")
    terms.legend()
    return figure, {"as found": right.energy, "swapped": wrong.energy}


def parsing(parse):
    """Algorithm 1: one picture becomes a graph."""
    graph = parse.to_networkx()
    figure, (picture, drawn) = panels("4. Parsing a letter", 2)
    paint(picture, LETTER, [mask for _, mask in graph.nodes(data="mask")], "its lines")
    spots, colors = nx.circular_layout(graph), colormaps["tab10"].colors[: len(graph)]
    nx.draw(graph, spots, drawn, with_labels=True, arrows=False, node_color=colors, node_size=600)
    names = {(a, b): name for a, b, name in graph.edges(data="relation")}
    nx.draw_networkx_edge_labels(nx.Graph(graph), spots, names, ax=drawn)
    drawn.margins(0.15)
    return figure, {"relations": list(map(str, parse.relations))}


def transfer(parse):
    """Algorithm 4: a model that saw only renders finds the graph that was parsed in a grid."""
    with Image.open(Path(__file__).with_name("letters-3d.png")) as render:
        image = np.array(render.convert("RGB").resize((32, 32), Image.Resampling.NEAREST))
    (match,) = zeroc.load("paper-3d").detect(parse, image, solver="langevin", min_score=0)
    figure, (given, found) = panels("5. The parsed graph, found in 3D", 2)
    given.imshow(image)
    given.set(title="32×32 pixels", xticks=[], yticks=[])
    paint(found, image, [one.mask for one in match.parts.values()], f"energy {match.energy:.1f}")
    return figure, {"box": match.box, "fits": match.fits}


def main(folder="paper-figures"):
    model = zeroc.load("eq4")  # Trained by the paper's loss alone.
    parse = model.parse(LETTER, using=LINES, solver="langevin")
    steps = (energies, model), (sampling, model), (composing, model)
    Path(folder).mkdir(parents=True, exist_ok=True)
    results = {}
    for number, (step, given) in enumerate([*steps, (parsing, parse), (transfer, parse)], 1):
        figure, results[step.__name__] = step(given)
        figure.savefig(path := Path(folder, f"{number}-{step.__name__}.png"))
        print(f"{path}: {results[step.__name__]}")
    return results


if __name__ == "__main__":
    main(*sys.argv[1:])
