"""A job may be stopped at any line, and the worker's next answers must not show it."""

import sys
from contextlib import suppress

import numpy as np
from drawing import E, F, beside

from zeroc.projects.sheets import Sheets
from zeroc.projects.shelf import Shelf
from zeroc.projects.steps import Search, Sought, performed
from zeroc.projects.stored import Reference
from zeroc.projects.workshop import Workshop


def stopped(job, line):
    """Run a job until its packs have executed so many lines. Gives how many they did."""
    done = 0

    def trace(frame, event, _):
        nonlocal done
        if "packs" not in frame.f_code.co_filename:
            return None
        done += event == "line"
        if done == line:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    with suppress(KeyboardInterrupt):
        job()
    sys.settrace(before)
    return done


def test_a_stopped_search_leaves_nothing_half_done(tmp_path):
    workshop, sheets, grid = Workshop(Shelf(tmp_path)), Sheets(), beside(F, E, np.rot90(F)).tolist()

    def search(name):
        step = Search(Reference(model="grid", source=name, image=grid), Sought("F"))
        return [match.box for match in performed(step, workshop, sheets).finds.matches]

    expected, lines = search("first"), stopped(lambda: search("whole"), -1)
    assert len(expected) >= 2
    for line in np.linspace(1, lines - 1, 40, dtype=int).tolist():
        stopped(lambda line=line: search(f"stopped at {line}"), line)
        assert search(f"stopped at {line}") == expected
