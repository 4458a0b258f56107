import json
import re
from pathlib import Path

import numpy as np
import pytest
from drawing import PLUS, F, beside
from PIL import Image
from pycocotools.coco import COCO
from screenshots import COLORS

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


@pytest.fixture
def masks(zeroc):
    """Exports an F from each kind of picture, and returns their masks by file name."""
    Path("pics").mkdir()
    Path("out").mkdir()
    grid = beside(PLUS, F)[1:-1, :-1]  # The F touches the last row and column.
    f, large = grid == grid[0, -1], grid.repeat(9, 0).repeat(9, 1)
    margins = (4, 20), (13, 5)
    Image.fromarray(np.pad(COLORS[large], (*margins, (0, 0)), constant_values=255)).save(
        "pics/a.png"
    )
    np.savetxt("pics/b.csv", grid, "%d", ",")
    np.save("pics/c.npy", grid)
    Path("pics/d.json").write_text(
        json.dumps({"train": [dict.fromkeys(["input", "output"], grid.tolist())]})
    )
    assert zeroc("detect F pics --all --coco out/c.json").status == 0
    names = "b.csv", "c.npy", "d.json#train/0/input", "d.json#train/0/output"
    masks = {"a.png": np.pad(large == grid[0, -1], margins)} | dict.fromkeys(names, f)
    return {f"../pics/{name}": mask for name, mask in masks.items()}


def test_an_export_loads_in_pycocotools_and_is_scored_as_results(masks, zeroc):
    truth = COCO("out/c.json")
    assert len(truth.anns) == len(masks)
    for annotation in truth.anns.values():
        name = truth.imgs[annotation["image_id"]]["file_name"]
        assert np.array_equal(truth.annToMask(annotation), masks[name])
    labels = json.loads(Path("out/c.json").read_text())
    labels["images"] = [image | {"id": 9 - image["id"]} for image in labels["images"][:3]]
    labels["annotations"] = [a | {"image_id": 9 - a["image_id"]} for a in labels["annotations"][:3]]
    Path("labels.json").write_text(json.dumps(labels))
    zeroc("detect F pics/a.png pics/b.csv pics/c.npy --all --coco out/found.json")
    manual, names = (Path(__file__).parents[2] / "docs" / "training.md").read_text("utf-8"), {}
    exec(re.search(r"### Exports.*?```python(.*?)```", manual, re.S)[1], names)
    assert names["scoring"].stats[0] == pytest.approx(1)


def test_an_export_trains_from_any_folder_and_its_pictures_are_safe(masks, zeroc, monkeypatch):
    monkeypatch.chdir("out")
    assert "one of the inputs" in zeroc("train c.json --plot ../pics/a.png").err
    assert set(zeroc("train c.json --steps 2 --json").lines[0]["validation"]) == {"f"}
