"""Counting on grids, where the true answer is exact."""

import csv
import gc
import json
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
from drawing import PLUS, E, F
from PIL import Image

from zeroc import Model, ZeroCError
from zeroc.counting.overlay import COLORS


def row_of(*shapes):
    """Side by side, with the left of shape n at column 10 n + 1."""
    grid = np.zeros((9, 10 * len(shapes)), int)
    for number, shape in enumerate(shapes):
        grid[1 : 1 + len(shape), 10 * number + 1 :][:, : shape.shape[1]] = shape
    return grid


def test_each_place_goes_to_the_concept_that_explains_it_best(grid_model):
    first, second = row_of(E, F, F, PLUS), row_of(PLUS, E)
    assert len(grid_model.detect("F", first, all=True)) == 4  # Two of them lie in the E.
    steps = []
    counts = grid_model.count("F,E,e", first, second, progress=lambda *step: steps.append(step))
    assert [page.counts for page in counts.pages] == [{"F": 2, "E": 1}, {"F": 0, "E": 1}]
    assert counts.totals == {"F": 2, "E": 2}
    assert sorted((one.box[1], one.concept) for one in counts.pages[0].matches) == [
        (1, "E"),
        (11, "F"),
        (21, "F"),
    ]
    assert steps == [(1, 2), (2, 2)]


def test_a_near_miss_is_not_counted_until_the_threshold_is_lowered(grid_model):
    damaged = F.copy()
    damaged[2, 1] = 0  # The bar no longer reaches the spine.
    score = grid_model.detect("F", damaged, min_score=0)[0].score
    for factor, matches, misses in ((0.9, 2, 0), (1.1, 1, 1)):
        counts = grid_model.count("F", F, damaged, PLUS, min_score=factor * score)
        assert (counts.totals, counts.near_misses) == ({"F": matches}, misses)


def test_no_page_is_kept_while_the_next_ones_are_counted(grid_model, tmp_path, monkeypatch):
    for number in range(4):
        np.save(tmp_path / f"{number}.npy", np.pad(F, 120))
    pictures, read = [], Model.read

    def watched(*args, **options):
        found = read(*args, **options)
        pictures.extend(map(weakref.ref, found))
        return found

    def progress(done, total):
        gc.collect()
        alive.append(len({id(ref()) for ref in pictures if ref()}))

    alive = []
    monkeypatch.setattr(Model, "read", watched)
    counts = grid_model.count("F", tmp_path, progress=progress)
    assert (counts.totals, alive) == ({"F": 4}, [1, 1, 1, 1])
    assert len(pickle.dumps(counts)) < 10_000


def test_a_file_that_is_named_twice_is_counted_once(grid_model, tmp_path):
    np.save(tmp_path / "f.npy", F)
    (tmp_path / "link.npy").symlink_to("f.npy")
    assert grid_model.count("F", tmp_path / "f.npy", tmp_path).totals == {"F": 1}
    with pytest.raises(ZeroCError, match=r"none\.png"):
        grid_model.count("F", tmp_path, tmp_path / "none.png")


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "-2+3", "+x", 'a";=1', "止め弁"])
def test_names_stay_text_in_the_csv(grid_model, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    np.save(f"{name}.npy", F)
    model = grid_model.with_concepts(f"[{json.dumps(name)}]\nparts = {{ it = 'F' }}")
    model.count([name], f"{name}.npy").save_csv("found.csv")
    with Path("found.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    safe = "'" * (name[0] in "=@-+") + name
    assert (row["source"], row["page"], row["concept"]) == (f"{safe}.npy", "1", safe)
    assert [row[side] for side in ("top", "left", "bottom", "right")] == ["0", "0", "5", "4"]


def test_a_marked_picture_frames_each_match_in_its_concepts_colour(grid_model, tmp_path):
    grid_model.count("E,F", row_of(F, PLUS, E)).save_marked(tmp_path / "marked.png")
    rgb = np.array(Image.open(tmp_path / "marked.png"))
    zoom = rgb.shape[1] / 30
    for color, left in zip(COLORS, (21, 1), strict=False):
        columns = np.flatnonzero((rgb[round(3 * zoom)] == color).all(axis=1)) / zoom
        assert (round(columns.min()), round(columns.max())) == (left, left + 4)


def test_a_folder_gets_a_copy_of_each_file_even_if_their_names_are_alike(grid_model, tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    for name in ("a.png", "a.bmp", "more/A.png"):
        Image.fromarray(row_of(F) > 0).save(tmp_path / "in" / name)
    np.save(tmp_path / "in" / "a.npy", F)
    counts = grid_model.count("F", tmp_path / "in")
    counts.save_marked(tmp_path / "out")
    copies = {path.name for path in (tmp_path / "out").iterdir()}
    assert copies == {"a.png", "a-2.png", "A-3.png", "a.pdf"}
    with pytest.raises(ZeroCError, match="cannot hold 4 pages"):
        counts.save_marked(tmp_path / "all.png")
