"""Learn four levels of concepts, each from one picture and each made of the one before."""

import numpy as np

import zeroc


def hook(height, width):
    grid = np.zeros((height, width), int)
    grid[:, 0] = grid[-1] = grid[-3:, -1] = 2
    return grid


def framed(*grids):
    """The grids side by side in a frame."""
    height = max(len(grid) for grid in grids)
    row = np.hstack([np.pad(grid, ((1, height - len(grid) + 1), (1, 1))) for grid in grids])
    return np.pad(row, 1, constant_values=5)


def levels(shape):
    badge = framed(shape, shape)
    panel = framed(badge, shape)
    return {"hook": shape, "badge": badge, "panel": panel, "board": framed(panel, badge)}


def main():
    model = zeroc.load("grid")
    learned = [model.learn(name, grid) for name, grid in levels(hook(5, 4)).items()]
    print(*(definition.to_toml() for definition in learned), sep="\n")
    other = np.rot90(levels(hook(9, 6))["board"])
    counts = {one.name: len(model.detect(one.name, other, all=True, whole=True)) for one in learned}
    print("Matches in a larger, turned board:", counts)
    return learned, counts


if __name__ == "__main__":
    main()
