"""Where torch computes."""

import torch

from zeroc.errors import ZeroCError


def torch_device(name: str) -> torch.device:
    """A device that this machine has."""
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        reason = str(error).splitlines()[0].split(". ")[0]
        raise ZeroCError(f"device {name!r} is not available: {reason}") from error
    return device
