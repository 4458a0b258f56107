import numpy as np

from zeroc.bench.rules import _splits, rules
from zeroc.bench.suite import Options


def test_each_picture_is_tried_once_and_never_by_a_rule_that_saw_it():
    labels = np.arange(25) < 10
    splits = list(_splits(labels, np.random.default_rng(0), 1))
    assert sorted(np.concatenate([unseen for _, unseen in splits])) == list(range(25))
    for shown, unseen in splits:
        assert sorted([*shown, *unseen]) == list(range(25))
        assert labels[unseen].sum() == 2


def test_the_quick_suite_draws_its_own_pictures():
    accuracy, _ = rules(Options(quick=True))
    assert accuracy.cases == 8
    assert accuracy.value > 70
