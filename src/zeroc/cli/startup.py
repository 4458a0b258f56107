"""A quick start for the commands that people run on small pictures."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Keep the garbage collector from walking the libraries' modules, now and at exit.

    That walk takes longer than all the rest of a small detection.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
