import pytest

import zeroc


@pytest.fixture(scope="session")
def _drawing_model():
    return zeroc.load("drawing")


@pytest.fixture
def model(_drawing_model):
    return _drawing_model.with_concepts("")
