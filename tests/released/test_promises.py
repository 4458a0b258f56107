"""Programs that were written against the first release, and files that it stored, keep working."""

import json
import shutil

import pytest
from released.record import HERE, answers, surface, train

from zeroc.concepts.syntax import parse_concepts
from zeroc.concepts.write import format_concept
from zeroc.packs.store import load_pack, save_pack

RECORDED = json.loads((HERE / "answers.json").read_text())


def cut_to(new, old):
    """An answer without the fields that it has gained."""
    if isinstance(old, dict):
        return {key: cut_to(new[key], value) for key, value in old.items()}
    if isinstance(old, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(new, old, strict=True)]
    return pytest.approx(new, abs=0.02) if isinstance(new, float) else new


def test_every_public_name_flag_route_and_field_is_there():
    promised = set((HERE / "surface.txt").read_text().splitlines())
    assert len(promised) > 250
    assert promised - surface() == set()


def test_its_concepts_and_its_pack_give_the_same_matches():
    assert cut_to(answers(), RECORDED["answers"]) == RECORDED["answers"]


def test_its_files_are_written_back_whole(tmp_path):
    text = (HERE / "concepts.toml").read_text()
    concepts = parse_concepts(text, "concepts.toml").values()
    assert "\n".join(["format = 1\n", *map(format_concept, concepts)]) == text
    save_pack(load_pack(HERE / "dashes.safetensors"), tmp_path / "again.safetensors")
    old, new = map(load_pack, (HERE / "dashes.safetensors", tmp_path / "again.safetensors"))
    assert new.manifest == old.manifest.model_copy(update={"format": 2})


@pytest.mark.parametrize("architecture", RECORDED["losses"])
def test_its_checkpoint_resumes(tmp_path, architecture):
    checkpoint, steps = tmp_path / "run.checkpoint", []
    shutil.copy(HERE / f"{architecture}.stopped", checkpoint)
    _, history = train(architecture, checkpoint, lambda done, *_: steps.append(done))
    assert steps == [len(history) - 1, len(history)]
    assert history[-1] == pytest.approx(RECORDED["losses"][architecture], rel=0.05, abs=0.01)
