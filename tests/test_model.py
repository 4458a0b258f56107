import pytest
from drawing import F

import zeroc


@pytest.mark.parametrize(("name", "solver"), [("grid", "search"), ("paper", "langevin")])
def test_a_label_is_inferred_from_masks(grid_model, name, solver):
    model, parts = zeroc.load(name), grid_model.detect("F", F)[0].parts
    spine, top, bar = (parts[part].mask for part in ("spine", "top", "bar"))
    assert model.label(F, spine, solver=solver) == "line"
    assert model.label(F, spine, top, solver=solver) == "perp-edge"
    assert model.label(F, bar, spine, solver=solver) == "perp-mid"
    with pytest.raises(zeroc.ZeroCError, match="has the shape"):
        model.label(F, spine.T, solver=solver)


def test_a_concept_crosses_domains_through_its_file_alone(grid_model, tmp_path, request):
    grid_model.learn("eff", F).save(tmp_path / "mine.toml")
    picture = request.config.rootpath / "examples" / "letters-3d.png"
    model = zeroc.load("3d", concepts=tmp_path / "mine.toml")
    match = model.detect("eff", picture)[0]
    assert match.mask.shape == (256, 256)
    assert match.box == model.detect("F", picture)[0].box
    model.learn("back", picture, box=match.box).save(tmp_path / "mine.toml")
    assert zeroc.load(concepts=tmp_path / "mine.toml").detect("back", F, whole=True)
