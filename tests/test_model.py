import subprocess
import sys

import pytest
from drawing import F

import zeroc


@pytest.mark.parametrize(
    ("name", "solver"), [("grid", "search"), ("paper", "langevin"), ("paper", "printed")]
)
def test_a_label_is_inferred_from_masks(grid_model, name, solver):
    model, parts = zeroc.load(name), grid_model.detect("F", F)[0].parts
    spine, top, bar = (parts[part].mask for part in ("spine", "top", "bar"))
    assert model.label(F, spine, solver=solver) == "line"
    assert model.label(F, spine, top, solver=solver) == "perp-edge"
    assert model.label(F, bar, spine, solver=solver) == "perp-mid"
    label = model.label(F, top, bar, solver=solver)
    assert label.fits and label.energies["parallel"] < 0 < label.energies["perp-edge"]
    with pytest.raises(zeroc.ZeroCError, match="has the shape"):
        model.label(F, spine.T, solver=solver)


@pytest.mark.parametrize("solver", ["search", "langevin"])
def test_no_label_may_fit(solver):
    label = zeroc.load("paper").label(F, F, solver=solver)
    assert not label.fits and min(label.energies.values()) > 0


def test_a_concept_crosses_domains_through_its_file_alone(grid_model, tmp_path, request):
    grid_model.learn("eff", F).save(tmp_path / "mine.toml")
    picture = request.config.rootpath / "examples" / "letters-3d.png"
    model = zeroc.load("3d", concepts=tmp_path / "mine.toml")
    match = model.detect("eff", picture)[0]
    assert match.mask.shape == (256, 256)
    assert match.box == model.detect("F", picture)[0].box
    model.learn("back", picture, box=match.box).save(tmp_path / "mine.toml")
    assert zeroc.load(concepts=tmp_path / "mine.toml").detect("back", F, whole=True)


def test_the_package_lists_its_names_and_version():
    assert {"load", "Match", "__version__"} <= set(dir(zeroc))
    assert zeroc.__version__[0].isdigit()


def test_a_match_shows_the_box_of_the_image_as_given(grid_model, request):
    match = grid_model.detect("F", request.config.rootpath / "examples" / "drawing.png")[0]
    assert match.box != match.region.box
    assert f"box={match.box}" in repr(match)
    assert f"box={match.parts['top'].box}" in repr(match.parts)


def test_detection_imports_no_slow_library():
    slow = {"networkx", "scipy", "shapely", "skimage", "tomlkit", "torch", "onnx", "onnxruntime"}
    code = f"import sys, zeroc; zeroc.load().detect('F', {F.tolist()}); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in imported and slow.isdisjoint(imported)


def test_a_definition_stands_for_its_name_and_nothing_else_does(grid_model):
    corner = [[1, 0, 0], [1, 0, 0], [1, 1, 1]]
    learned = grid_model.with_concepts("").learn("corner", corner)
    assert len(grid_model.detect(learned, corner)[0].pixels) == 5
    assert grid_model.compare(grid_model.concepts["F"], "F").equivalent
    assert not grid_model.compare(learned, "F").equivalent
    assert grid_model.classify(corner, ["F", learned]).label == "corner"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.compare(5, "F"), "not a int"),
        (lambda m: m.classify(F, [None]), "not a NoneType"),
        (lambda m: m.classify(F, 5), "among cannot be 5"),
        (lambda m: m.detect("F", F, solver=5), "solver cannot be 5"),
        (lambda m: m.detect("F", F, min_score="high"), "min_score cannot be 'high'"),
        (lambda m: m.parse(F, using=[1]), r"using cannot be \[1\]"),
        (lambda m: m.learn(None, F), "name cannot be None"),
        (lambda m: m.learn("x", F, box=4), "box cannot be 4"),
        (lambda m: m.count([m.parse(F)], F), "concepts cannot be"),
        (lambda m: m.label(F, [[1], [1, 1]]), "no array of numbers"),
        (lambda m: m.batch(5), "images cannot be 5"),
        (lambda m: m.parse(F).save(None), "path cannot be None"),
        (lambda _: zeroc.load(5), "models cannot be 5"),
    ],
)
def test_a_wrong_type_gets_one_line(grid_model, call, message):
    with pytest.raises(zeroc.ZeroCError, match=message):
        call(grid_model)


def test_a_fault_of_the_program_is_not_blamed_on_an_argument(grid_model, monkeypatch):
    monkeypatch.setattr("zeroc.model.compare", None)
    with pytest.raises(TypeError):
        grid_model.compare("E", grid_model.parse(F))
