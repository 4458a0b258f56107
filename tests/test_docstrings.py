import doctest
from importlib import import_module
from pathlib import Path

import pytest

import zeroc

SOURCE = Path(zeroc.__file__).parent
MODULES = [
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
    for path in sorted(SOURCE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_in_docstrings_run(module):
    failed, tried = doctest.testmod(import_module(module))
    assert tried and not failed
