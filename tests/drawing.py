"""Small grids for tests."""

import numpy as np


def grid(text):
    """A grid from rows of digits and dots, separated by white space."""
    return np.array([[0 if cell == "." else int(cell) for cell in row] for row in text.split()])


def beside(*grids, gap=1):
    height = max(len(one) for one in grids)
    return np.hstack([np.pad(one, ((gap, height - len(one) + gap), (gap, gap))) for one in grids])


def framed(inner, color=5):
    return np.pad(inner, 1, constant_values=color)


def pixels(mask):
    return np.argwhere(mask).tolist()


F = grid("1111 1... 111. 1... 1...")
E = grid("2222 2... 2222 2... 2222")
A = grid("333 3.3 333 3.3 3.3")
L = grid("4... 4... 4444")
T = grid("66666 ..6.. ..6..")
U = grid("7..7 7..7 7777")
Z = grid("8... 8... 8888 ...8 ...8")
PLUS = grid("..9.. ..9.. 99999 ..9.. ..9..")
FIELD = grid("11111 1.1.1 11111 1.1.1 11111")
