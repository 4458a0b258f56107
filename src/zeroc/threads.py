"""How many threads the networks use."""

import os


def thread_limit() -> int:
    """The number in `OMP_NUM_THREADS`, or 0 for one thread to a core."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    return int(stated) if stated.isdecimal() else 0


def use_one_thread() -> None:
    """Keep a worker process to one thread, in the libraries loaded so far and in later ones."""
    from threadpoolctl import threadpool_limits

    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    threadpool_limits(1)
