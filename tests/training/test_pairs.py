"""The verifier's lessons, and what it has learned from them."""

import numpy as np
import pytest

from zeroc.packs.store import SHIPPED, load_pack
from zeroc.training.drawing.pairs import UNIT, draw_pairs


@pytest.fixture(scope="module")
def lessons():
    """From seeds that no training used."""
    return [one for n in range(8) for one in draw_pairs(np.random.default_rng([77, n]))]


def test_the_shipped_verifier_tells_copies_from_relatives_that_it_never_saw(lessons):
    pack = load_pack(SHIPPED / "drawing" / "verifier.safetensors")
    energies = np.concatenate([pack.verify(x.example / UNIT, x.places / UNIT) for x in lessons])
    are_copies = np.concatenate([one.are_copies for one in lessons])
    assert (energies[are_copies, None] < energies[~are_copies]).mean() > 0.88
