import numpy as np
import pytest
import torch

import zeroc
from zeroc.errors import LimitError
from zeroc.langevin.cells import Batch, Cells
from zeroc.langevin.pack import SETTINGS, EbmPack
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.store import SHIPPED, load_pack, save_pack
from zeroc.pictures.picture import Picture
from zeroc.training.scenes import geometry, hd
from zeroc.training.scenes.grids import line_scene

NETWORKS = [{"network": "couplings", "width": 8}, {"network": "resnet", "width": 4}]


def untrained(settings, kind="grid"):
    primitives = (Primitive(name="a", arity=1), Primitive(name="b", arity=1))
    primitives += (Primitive(name="r", arity=2),)
    torch.manual_seed(0)
    manifest = Manifest(
        name="p", input=kind, architecture="ebm", settings=settings, primitives=primitives
    )
    pack = EbmPack(manifest)
    pack.network.eval().requires_grad_(False)
    return pack


def test_the_papers_network_has_about_the_papers_size():
    with torch.device("meta"):
        tower = untrained(SETTINGS["paper"]).network.towers[0]
    assert sum(p.numel() for p in tower.parameters()) == pytest.approx(5.16e6, rel=0.04)


@pytest.mark.parametrize("settings", NETWORKS)
def test_a_saved_pack_gives_the_same_outputs(settings, tmp_path):
    pack, scene = untrained(settings), line_scene(np.random.default_rng(1))
    save_pack(pack, tmp_path / "p.safetensors")
    before, after = (p.read(scene.picture) for p in (pack, load_pack(tmp_path / "p.safetensors")))
    pairs = np.array([[0, 1], [1, 0]])
    assert before.concepts(scene.regions).shape == (len(scene.regions), 2)
    assert np.array_equal(before.concepts(scene.regions), after.concepts(scene.regions))
    assert np.array_equal(*(one.relations(scene.regions, pairs) for one in (before, after)))


@pytest.mark.parametrize("settings", NETWORKS)
@pytest.mark.parametrize("arity", [1, 2])
def test_padding_in_a_batch_changes_no_energy(settings, arity):
    network, rng = untrained(settings).network, np.random.default_rng(2)
    few, many = sorted((Cells(line_scene(rng).picture) for _ in "ab"), key=len)
    masks, labels = torch.rand(2, 3, arity, len(many)), torch.rand(2, 3, 8)
    together = network.energy(Batch([few, many], torch.device("cpu")), arity)(masks, labels)
    alone = network.energy(Batch([few], torch.device("cpu")), arity)
    assert len(few) < len(many)
    torch.testing.assert_close(together[:1], alone(masks[:1, ..., : len(few)], labels[:1]))


def test_limits_are_refused():
    pack = untrained(NETWORKS[0])
    for grid in np.ones((21, 21), int), np.eye(65, dtype=int):
        with pytest.raises(LimitError, match=r"big\.png: too large"):
            pack.read(Picture.from_grid(grid, "big.png"))
    with pytest.raises(LimitError, match=r"reads up to 32×32"):
        untrained(NETWORKS[0], "rgb").read(Picture.from_rgb(np.zeros((40, 40, 3), np.uint8)))


def test_the_shipped_pack_proposes_the_lines_of_letters():
    pack, rng = load_pack(SHIPPED / "paper/paper-lines.safetensors"), np.random.default_rng(3)
    for label in hd.LETTERS:
        grid = hd.letter_case(rng, label).grid
        assert set(pack.read(Picture.from_grid(grid)).propose()) >= set(geometry.lines(grid))
    assert pack.read(Picture.from_grid(np.zeros((4, 4), int))).propose() == []


@pytest.mark.parametrize("printed", [False, True])
def test_only_the_printed_network_reads_a_mask_on_the_background(printed):
    pack = untrained(NETWORKS[1] | {"printed": printed})
    reading = pack.read(Picture.from_grid(np.eye(6, dtype=int)))
    assert len(reading.cells) == (36 if printed else 6)
    masks = torch.rand(1, 1, len(reading.cells), requires_grad=True)
    reading.energy(masks, pack.network.labels(1)[:1]).backward()
    assert masks.grad.count_nonzero() == len(reading.cells)


def test_packs_that_see_other_foregrounds_compose(tmp_path):
    save_pack(untrained(NETWORKS[0], "rgb"), tmp_path / "p.safetensors")
    model = zeroc.load("paper-clevr", tmp_path / "p.safetensors")
    model = model.with_concepts('x.parts = { one = "a", other = "object" }')
    picture = np.full((24, 24, 3), 100, np.uint8)
    picture[8:14, 8:14] = 200, 30, 30
    found = model.detect("x", picture, solver=zeroc.Langevin(4, 16), min_score=0)
    assert found[0].mask[8:14, 8:14].any()


def test_the_shipped_pack_reads_a_real_clevr_picture(request):
    picture = request.config.rootpath / "examples" / "clevr.jpg"
    sampled = zeroc.load("paper-clevr").detect("large", picture, solver=zeroc.Langevin(16, 32))[0]
    known = zeroc.load("objects").detect("large", picture, all=True)
    assert max(sampled.given.iou(one.given) for one in known) > 0.6
