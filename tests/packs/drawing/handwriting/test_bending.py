import numpy as np
import pytest
from penned import Sheet, ring

CHARACTERS = {
    "hook": [[-30j, 15j, -6 + 27j, -18 + 28j, -25 + 18j], [-20 - 30j, 22 - 30j]],
    "loop": [np.add(ring(14)[0], -15j), [14 - 15j, 14 + 32j]],
    "wave": [[x + 16j * np.sin(x / 8) for x in range(-32, 33, 2)], [-30j, 30j]],
    "fork": [[-26 - 28j, -20 - 4j, 2j, 20 - 4j, 26 - 28j], [2j, 32j]],
    "steps": [[-28 + 26j, -28, 0, -26j, 28 - 26j], [8 + 22j, 28 + 22j]],
}


def written(name, seed):
    """With a slant, other proportions and a slow wobble."""
    rng, sheet = np.random.default_rng(seed), Sheet(105, 105)
    slant, stretch, *phases = rng.normal(0, 0.1), rng.normal(1, 0.1), *rng.uniform(0, 6, 2)
    strokes = []
    for corners in CHARACTERS[name]:
        path = np.interp(np.linspace(0, len(corners) - 1, 80), range(len(corners)), corners)
        x, y = path.real, path.imag
        wobble = np.sin(y / 9 + phases[0]) + 1j * np.sin(x / 9 + phases[1])
        strokes.append(x * stretch + slant * y + 1j * y + 2.2 * wobble)
    sheet.draw(strokes, 52 + 52j)
    return sheet.image


@pytest.fixture
def taught(model):
    for seed, name in enumerate(CHARACTERS):
        model.learn(name, written(name, seed), oriented=True)
    return model


def test_characters_are_classified_in_other_hands(taught):
    for seed, name in enumerate(list(CHARACTERS) * 2):
        assert taught.classify(written(name, 100 + seed), list(CHARACTERS)).label == name


def test_the_explanation_lays_each_stroke_on_its_ink(taught):
    picture = written("steps", 50)
    match = taught.classify(picture, list(CHARACTERS)).match
    dash = min(match.parts.values(), key=lambda part: part.mask.sum())
    top, left, bottom, right = dash.box
    assert abs(complex(left + right, top + bottom) / 2 - (70 + 74j)) < 10
