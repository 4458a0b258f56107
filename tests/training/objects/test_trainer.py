import numpy as np
import pytest

from zeroc.errors import ZeroCError
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.store import load_pack, save_pack
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.loop import Run
from zeroc.training.objects import train_objects
from zeroc.training.scenes.example import Example

MANIFEST = Manifest(
    name="bars",
    input="rgb",
    architecture="objects",
    settings={"canvas": 48, "finder_width": 8, "judge_width": 8},
    primitives=(
        Primitive(name="upright", arity=1),
        Primitive(name="lying", arity=1),
        Primitive(name="before", arity=2),
    ),
)


def bars(seed):
    """Two white bars, one in each half of a picture whose size varies."""
    rng = np.random.default_rng(seed)
    rgb = np.zeros((rng.integers(36, 48), rng.integers(56, 64), 3), np.uint8)
    regions, concepts = [], []
    for left in 1, 30:
        name, shape = [("upright", (18, 8)), ("lying", (8, 18))][rng.integers(2)]
        top = int(rng.integers(1, 16))
        regions.append(Region(top, left + int(rng.integers(6)), np.ones(shape, bool)))
        concepts.append({name})
        rgb[regions[-1].window()] = 255
    return Example(Picture.from_rgb(rgb), regions, concepts, [(0, "before", 1)])


EXAMPLES = [bars(seed) for seed in range(24)]


def test_it_learns_primitives_of_its_users(tmp_path):
    pack, _ = train_objects(EXAMPLES[:16], EXAMPLES[16:], MANIFEST, Run(120, learning_rate=1e-2))
    assert min(pack.manifest.validation.values()) > 0.9
    save_pack(pack, tmp_path / "bars.safetensors")
    fresh = bars(99)
    proposals = load_pack(tmp_path / "bars.safetensors").read(fresh.picture).propose()
    assert all(max(map(region.iou, proposals)) > 0.6 for region in fresh.regions)


def test_a_resumed_run_ends_with_the_same_weights_and_other_data_is_refused(tmp_path):
    run = Run(6, checkpoint=tmp_path / "bars.checkpoint", checkpoint_every=4)
    whole, resumed = (train_objects(EXAMPLES[:4], EXAMPLES[4:6], MANIFEST, run) for _ in range(2))
    np.testing.assert_equal(whole[0].weights(), resumed[0].weights())
    with pytest.raises(ZeroCError, match="other data"):
        train_objects(EXAMPLES[8:12], EXAMPLES[4:6], MANIFEST, run)


@pytest.mark.parametrize("kept", [slice(2), slice(2, 3)], ids=["concepts", "relations"])
def test_one_kind_of_primitive_is_enough_and_pictures_may_be_empty(kept):
    manifest = MANIFEST.model_copy(update={"primitives": MANIFEST.primitives[kept]})
    empty = Example(Picture.from_rgb(np.zeros((1, 90, 3), np.uint8)), [], [])
    pack, history = train_objects([EXAMPLES[0], *[empty] * 9], [empty, bars(1)], manifest, Run(8))
    assert set(pack.manifest.validation) == {primitive.name for primitive in manifest.primitives}
    assert np.isfinite([list(losses.values()) for losses in history]).all()


def test_it_needs_held_out_pictures():
    with pytest.raises(ZeroCError, match=r"bars: .* hold out"):
        train_objects(EXAMPLES, [], MANIFEST, Run(1))
