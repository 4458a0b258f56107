import pytest

from zeroc.errors import ZeroCError
from zeroc.training.scenes.extruded import _mitsuba


def require_renderer():
    """Skip a module where Mitsuba, or the system's LLVM library that it loads, is missing."""
    try:
        _mitsuba()
    except ZeroCError as error:
        pytest.skip(str(error), allow_module_level=True)
