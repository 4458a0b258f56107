"""Eq. 3 for soft masks that a user brings."""

from collections.abc import Mapping
from typing import Any

import torch

from zeroc.concepts.graph import Graph
from zeroc.errors import ZeroCError
from zeroc.langevin.soft import SoftEnergy
from zeroc.match.degrees import VIOLATED
from zeroc.match.given import Energies
from zeroc.match.scene import Scene


def soft_energies(graph: Graph, scene: Scene, masks: Mapping[str, Any], raw: bool) -> Energies:
    """Of masks at working size. Unless they are `raw`, terms are as in `term_energy`."""
    if any(g.clauses or any(n.checks for n in g.nodes.values()) for _, g in graph.walk()):
        raise ZeroCError(
            f"{graph.name!r} uses none, count or a negated figure, which give no gradient;"
            " give it hard masks"
        )
    energy = SoftEnergy(graph, scene, raw)
    given = [
        torch.as_tensor(masks[leaf]).to(energy.reading.device).float() for leaf in graph.leaves
    ]
    values = -energy.odds(torch.stack(given).flatten(1)[None])[0]
    if not raw:  # In single precision, a sure term would have no gradient at all.
        doubt = (values.double() / 2).tanh()
        values = torch.where(doubt < 0, doubt, VIOLATED * doubt).float()
    as_tensors = any(map(torch.is_tensor, masks.values()))
    by_arity: list[dict[str, Any]] = [{}, {}]
    for term, value in zip(energy.terms, values if as_tensors else values.tolist(), strict=True):
        if term.text:
            terms = by_arity[len(term.paths) - 1]
            terms[term.text] = terms.get(term.text, 0) + value
    return Energies(*by_arity)
