"""Grids as lists of numbers: JSON, ARC tasks and arrays."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError


def json_grids(text: str, source: str) -> dict[str, Any]:
    """A bare grid under the name "", or a task's grids under names such as "train/0/input"."""
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ZeroCError(f"{source}: not valid JSON: {error}") from error
    except RecursionError as error:
        raise ZeroCError(f"{source}: not a grid: it is nested too deeply") from error
    if isinstance(content, dict) and content.keys() & {"annotations", "imagePath"}:
        raise ZeroCError(f"{source}: holds labels for `zeroc train`, and no picture")
    grids = _find_grids(content, (), depth=4)
    if not grids:
        raise ZeroCError(f"{source}: holds neither a grid (a list of rows) nor an ARC task")
    return grids


def _find_grids(content: Any, path: tuple[str, ...], depth: int) -> dict[str, Any]:
    if isinstance(content, list) and content and isinstance(content[0], list):
        if not (content[0] and isinstance(content[0][0], list)):
            return {"/".join(path): content}
    elif path and path[-1].lower() in ("input", "output") and content is not None:
        return {"/".join(path): content}
    if not depth or not isinstance(content, dict | list):
        return {}
    grids: dict[str, Any] = {}
    for key, value in content.items() if isinstance(content, dict) else enumerate(content):
        grids |= _find_grids(value, (*path, str(key)), depth - 1)
    return grids


def number_grid(rows: Any, source: str) -> NDArray[np.int32]:
    """Check rows of colour numbers: a list of lists, or an array."""
    if not isinstance(rows, np.ndarray):
        if not isinstance(rows, list | tuple) or not all(hasattr(row, "__len__") for row in rows):
            raise ZeroCError(f"{source}: not a grid: a grid is a list of rows of numbers")
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ZeroCError(
                    f"{source}: ragged grid: row {index + 1} has {len(row)} cells"
                    f" and row 1 has {len(rows[0])}"
                )
    elif rows.dtype.kind not in "biuf":
        raise ZeroCError(f"{source}: not a grid: its cells are {rows.dtype}, not whole numbers")
    try:
        values = np.asarray(rows, dtype=None if isinstance(rows, np.ndarray) else float)
    except (OverflowError, TypeError, ValueError) as error:
        raise ZeroCError(f"{source}: not a grid: some cell is not a number") from error
    if values.ndim != 2 or not values.size:
        raise ZeroCError(f"{source}: not a grid: it has the shape {values.shape}")
    check_side(values.shape, source)
    wrong = ~((values >= 0) & (values < np.int64(2**24)))
    if values.dtype.kind == "f":
        wrong |= values != values.round()
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise ZeroCError(
            f"{source}: row {row + 1}, column {column + 1}: {values[row, column]:g} is not"
            " a colour number (a whole number from 0)"
        )
    return values.astype(np.int32)


def check_side(shape: tuple[int, ...], source: str) -> None:
    if max(shape) > limits.GRID_SIDE:
        side = limits.GRID_SIDE
        raise LimitError(f"{source}: {shape[0]}×{shape[1]} cells; the limit is {side}×{side}")
