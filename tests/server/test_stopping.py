"""A job may be stopped at any line, and the worker's next answers must not show it."""

import json
import sys
from contextlib import suppress

import numpy as np
from drawing import E, F, beside

from zeroc.server.jobs import Setup
from zeroc.server.page import review, schemas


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
    setup, grid = Setup((), None, "cpu", tmp_path), beside(F, E, np.rot90(F)).tolist()

    def search(name):
        page = schemas.Page(model="grid", source=name, image=grid)
        body = schemas.Search(page=page, symbols=[schemas.Symbol(name="F")])
        return [one["box"] for one in json.loads(review.search(setup, body).answer)["places"]]

    expected, lines = search("first"), stopped(lambda: search("whole"), -1)
    assert len(expected) >= 2
    for line in np.linspace(1, lines - 1, 40, dtype=int).tolist():
        stopped(lambda line=line: search(f"stopped at {line}"), line)
        assert search(f"stopped at {line}") == expected
