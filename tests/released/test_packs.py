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
        if name == "drawing":  # Its energy has terms that no pack holds, and its box fits its ink.
            middles = [(one[:, :2] + one[:, 2:4]) / 2 for one in (new, old)]
            assert middles[0] == pytest.approx(middles[1], abs=2)
            assert new[:, :4] == pytest.approx(old[:, :4], abs=8)
        else:
            assert (new[:, :4] == old[:, :4]).all()
            assert new[:, 4] == pytest.approx(old[:, 4], abs=0.02)
