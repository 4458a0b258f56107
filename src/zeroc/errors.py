"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class ZeroCError(ValueError):
    """Bad input. The message is one line that names the file and the cause."""


class LimitError(ZeroCError):
    """Input past one of the limits in `zeroc.limits`."""


class ConflictError(ZeroCError):
    """A file no longer holds what its writer last saw there."""


class NoTorchError(ZeroCError):
    """Training or sampling without PyTorch. The command then ends with status 3."""


class NotPixelArtError(ZeroCError):
    """A photograph or a smoothed picture where a grid is needed."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'x'?" for the known name nearest to `name`, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""


def require_torch(purpose: str) -> None:
    """Say what to install, if torch is missing."""
    if find_spec("torch") is None:
        raise NoTorchError(
            f'{purpose} needs PyTorch: in ZeroC\'s folder, run pip install ".[train]"'
        )


def printable(text: str) -> str:
    """A user's text without the characters that would steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
