import numpy as np

from zeroc.training.scenes.things import Still, Thing, labelled


def still():
    numbers = np.zeros((50, 100), np.uint8)
    numbers[10:14, 10:14], numbers[11:15, 22:26], numbers[40:44, 10:14] = 1, 2, 4
    things = [
        Thing("red", "square", "small"),
        Thing("red", "circle", "small"),
        Thing("cyan", "cube", "large", "metal"),
        Thing("red", "square", "large"),
    ]
    return Still(np.zeros((50, 100, 3), np.uint8), numbers, things)


def between(example, first, second):
    return {name for a, name, b in example.relations if (a, b) == (first, second)}


def test_visible_things_get_their_concepts_and_relations():
    example = labelled(still())
    assert [region.box[:2] for region in example.regions] == [(10, 10), (11, 22), (40, 10)]
    assert example.concepts[2] == {"object", "red", "square", "large"}
    assert between(example, 0, 1) == {"same-color", "same-size", "left-of", "near"}
    assert between(example, 1, 0) == {"same-color", "same-size", "near"}
    assert between(example, 0, 2) == {"same-color", "same-shape", "above"}


def test_a_union_is_no_object_and_shares_only_what_both_members_have():
    example = labelled(still(), unions=[(0, 1), (0, 2)])
    assert [region.area for region in example.regions] == [16, 16, 16, 32]
    assert not example.concepts[3]
    assert between(example, 3, 2) == {"same-color", "above"}
