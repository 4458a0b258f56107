import shutil
from pathlib import Path

import numpy as np
import pytest

import zeroc
from zeroc.bench.objects import clevr_case, objects
from zeroc.bench.suite import Options

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_example_picture_holds_clevr1_once():
    model = zeroc.load("objects")
    (match,) = model.detect("clevr1", EXAMPLES / "clevr.jpg", all=True)
    assert match.mask.shape == (320, 480)
    assert len(model.detect("red", EXAMPLES / "clevr.jpg", all=True)) == 2
    assert not model.detect("purple", EXAMPLES / "clevr.jpg")


def test_a_case_of_clevr1_has_two_red_things():
    rng = np.random.default_rng(0)
    for _ in range(5):
        assert [thing.color for thing in clevr_case("clevr1", rng)].count("red") >= 2


def test_the_quick_suite_draws_its_own_pictures():
    rows = list(objects(Options(quick=True)))
    assert [row.cases for row in rows] == [12, 12, 12, 6, 6, 6]
    assert [row.paper for row in rows if "64×64" in row.task] == [56.0]
    assert min(row.value for row in rows) > 80


def test_outside_pictures_are_scored_against_their_folders(tmp_path):
    """The same picture is filed under every answer, so exactly half the answers are right."""
    layout = {
        "clevr-hans3": ("clevr.jpg", ["warm", "cold"], "red", "purple"),
        "kandinsky": ("kandinsky.png", ["warm/true", "warm/false"], "red", "cyan"),
    }
    for name, (picture, folders, warm, cold) in layout.items():
        for folder in folders:
            (tmp_path / name / folder).mkdir(parents=True)
            shutil.copy(EXAMPLES / picture, tmp_path / name / folder)
        rules = f'warm.parts.a = "{warm}"\ncold.parts.a = "{cold}"\n'
        (tmp_path / name / "rules.toml").write_text(rules)
    rows = list(objects(Options(data=tmp_path, quick=True)))[3:]
    assert [(row.task, row.value, row.cases) for row in rows] == [
        ("CLEVR-Hans3", 50, 2),
        ("Kandinsky: warm", 50, 2),
        ("Kandinsky: mean of the sets", 50, 2),
    ]
    (tmp_path / "kandinsky/warm/false/kandinsky.png").unlink()
    with pytest.raises(zeroc.ZeroCError, match="false: no PNG or JPEG"):
        list(objects(Options(data=tmp_path, quick=True)))
