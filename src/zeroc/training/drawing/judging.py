"""Teaching the judge and its calibration, by the likelihood of the right answers."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import softplus

from zeroc.packs.drawing.judge import Company, Judge
from zeroc.packs.drawing.spotting import one_per_place
from zeroc.training.drawing.searches import WRONG, Search
from zeroc.training.scenes.drawings.symbols import Rng

_BATCH = 6


def _balance(search: Search) -> float:
    """A symbol with many copies is not that many lessons."""
    return float(2 / (2 + search.instances) ** 0.5)


class JudgeObjective(nn.Module):
    def __init__(self, judge: Judge, searches: Sequence[Search]) -> None:
        super().__init__()
        self.judge, self._searches = judge, searches

    def forward(self, rng: Rng) -> dict[str, torch.Tensor]:
        """An instance is found by the best of its candidates. Its terms should then be near 0."""
        answers, faults = [], []
        for index in rng.integers(len(self._searches), size=_BATCH):
            search = self._searches[index]
            verdict = self.judge(search.evidence)
            energy = verdict.energy
            order = energy.detach().argsort().cpu().numpy()
            numbers, first = np.unique(search.truth[order], return_index=True)
            best = order[first[(numbers != WRONG) & (numbers != search.own)]]
            wrong = softplus(-energy[torch.from_numpy(search.truth == WRONG)])
            answers.append((softplus(energy[best]).sum() + 0.6 * wrong.sum()) * _balance(search))
            faults.append((energy + verdict.worth)[best].sum() * _balance(search))
        return {
            "answers": torch.stack(answers).mean(),
            "faults": 0.003 * torch.stack(faults).mean(),
        }


class CompanyObjective(nn.Module):
    def __init__(self, company: Company, judge: Judge, searches: Sequence[Search]) -> None:
        super().__init__()
        self.company = company
        self._pages = [judged_places(company, judge, search) for search in searches]

    def forward(self, rng: Rng) -> dict[str, torch.Tensor]:
        losses, device = [], next(self.parameters()).device
        for index in rng.integers(len(self._pages), size=2 * _BATCH):
            places, right, weights = (table.to(device) for table in self._pages[index])
            # Other pages hold fewer copies, or none.
            kept = (
                torch.from_numpy(rng.random(len(places)) < rng.choice([1, 1, 0.5, 0.2])).to(device)
                | ~right
            )
            if kept.any():
                energy = places[kept, 0] + self.company(places[kept])
                losses.append(
                    (softplus(torch.where(right[kept], energy, -energy)) * weights[kept]).sum()
                )
        return {"calibration": torch.stack(losses).mean()}


def judged_places(
    company: Company, judge: Judge, search: Search
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The traits of a search's places, whether each is right, and its weight as a lesson."""
    with torch.no_grad():
        verdict = judge(search.evidence)
    places = one_per_place(search.points, verdict.energy.numpy())
    truth = search.truth[places]
    weights = np.where((truth == search.own) & (truth != WRONG), 0.2, 1) * _balance(search)
    traits = company.traits(verdict, search.evidence)[places]
    return traits, torch.from_numpy(truth != WRONG), torch.from_numpy(weights).float()


def validated(company: Company, judge: Judge, searches: Sequence[Search]) -> dict[str, float]:
    """The F1 of matches at even odds, over all searches together."""
    hits, total = 0, 0
    for search in searches:
        places, right, _ = judged_places(company, judge, search)
        with torch.no_grad():
            found = places[:, 0] + company(places) < 0
        hits, total = (
            hits + 2 * int((found & right).sum()),
            total + int(found.sum()) + search.instances,
        )
    return {"symbols": hits / max(1, total)}
