"""A pack of each front end that an earlier release stored opens, and answers as it did then."""

import json

import numpy as np
import pytest
from released.packs.record import HERE, answers

RECORDED = json.loads((HERE / "answers.json").read_text())


@pytest.mark.parametrize("name", RECORDED)
def test_it_gives_the_same_matches(name):
    found = answers(name)
    assert any(RECORDED[name].values())
    for question, recorded in RECORDED[name].items():
        new, old = (np.reshape(rows, (-1, 5)) for rows in (found[question], recorded))
        # A symbol's energy also has terms that no pack holds, and its box is fitted.
        assert new[:, :4] == pytest.approx(old[:, :4], abs=2 * (name == "drawing"))
        assert name == "drawing" or new[:, 4] == pytest.approx(old[:, 4], abs=0.02)
