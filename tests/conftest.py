import os

import hypothesis
import pytest

import zeroc

os.environ["ZEROC_STORE"] = "off"
hypothesis.settings.register_profile(
    "quick", max_examples=40, deadline=None, derandomize=True, database=None
)
hypothesis.settings.load_profile("quick")


@pytest.fixture(scope="session")
def _grid_model():
    return zeroc.load()


@pytest.fixture
def grid_model(_grid_model):
    """The shipped grid model. What a test teaches it stays with that test."""
    return _grid_model.with_concepts("")
