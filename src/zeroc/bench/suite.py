"""What a benchmark suite is given and what it reports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import final

import numpy as np
from scipy import stats


@final
@dataclass(frozen=True)
class Options:
    """A suite is a function from these options to an iterator of rows."""

    data: Path | None = None
    """A folder of outside test pictures. Without it, a suite draws its own or yields nothing."""
    quick: bool = False
    """Use few cases: a quick suite takes at most 20 seconds."""
    seed: int = 0
    device: str = "cpu"


@final
@dataclass(frozen=True)
class Row:
    """One measured figure."""

    task: str
    method: str
    metric: str
    value: float
    cases: int
    low: float | None = None
    high: float | None = None
    """The 95% interval."""
    paper: float | None = None
    milliseconds: float | None = None
    """Time per picture."""


def accuracy(
    task: str, method: str, hits: Sequence[bool], seconds: float, paper: float | None = None
) -> Row:
    """A percentage of right answers, with Wilson's interval. `seconds` is the time for all."""
    count, right = len(hits), int(sum(hits))
    low, high = stats.binomtest(right, count).proportion_ci(method="wilson")
    value, each = 100 * right / count, 1000 * seconds / count
    return Row(task, method, "accuracy %", value, count, 100 * low, 100 * high, paper, each)


def mean(
    task: str,
    method: str,
    metric: str,
    values: Sequence[float],
    seconds: float,
    paper: float | None = None,
) -> Row:
    """A mean, with a percentile bootstrap interval. `seconds` is the time for all."""
    count = len(values)
    resampled = np.random.default_rng(0).choice(values, (2000, count)).mean(axis=1)
    low, high = map(float, np.percentile(resampled, [2.5, 97.5]))
    value = math.fsum(values) / count
    return Row(task, method, metric, value, count, low, high, paper, 1000 * seconds / count)
