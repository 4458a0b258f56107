"""Every place on a page that may hold a figure, with the cost of each term."""

import numpy as np

from zeroc.packs.drawing.geometry import Ints, Reals, bounds
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.scoring.columns import OF_LIKENESS, OF_PART, OF_POINT, Evidence
from zeroc.packs.drawing.scoring.context import ContextRescorer, peers_of
from zeroc.packs.drawing.scoring.evidence import gather_evidence
from zeroc.packs.drawing.scoring.judge import TERMS, Judge
from zeroc.packs.drawing.search.candidates import Candidates, find_candidates
from zeroc.packs.drawing.search.poses import Poses
from zeroc.packs.drawing.search.template import Template
from zeroc.packs.pack import Fit

_HOPELESS = 7.0
"""Places of a higher energy are left out, but for the best few."""
_PALE, _FOUND = 0.7, 0.25
"""A point paler than the first has no ink. A part is found if the second's share has ink."""
_OUTWARDS = np.array([-0.5, -0.5, 0.5, 0.5])


def spot(page: Page, template: Template, judge: Judge, rescorer: ContextRescorer) -> list[Fit]:
    candidates = find_candidates(page, template)
    if not len(candidates.boxes):
        return []
    evidence = gather_evidence(page, template, candidates)
    verdict = judge([evidence])
    places = one_per_place(page_points(candidates), verdict.energy)
    context = rescorer(peers_of(verdict, evidence, places))
    energy, prior, parts, terms = (
        one.reshape(len(candidates.boxes), -1)[places].astype(float) for one in verdict
    )
    energy = energy[:, 0] + context
    # What speaks for a match is credited to its parts, so that only a faulty part costs anything.
    shares = evidence.parts[:, OF_PART.share] / 2 + 0.5 / len(template.names)
    costs = parts - prior * shares
    return [
        _fit(page, template, candidates, evidence, places[i], costs[i], [*terms[i], context[i]])
        for rank, i in enumerate(np.argsort(energy, kind="stable"))
        if rank < 5 or energy[i] < _HOPELESS
    ]


def page_points(candidates: Candidates) -> np.ndarray:
    return candidates.poses.place(candidates.fitted.points)


def one_per_place(points: np.ndarray, energy: Reals) -> Ints:
    """The lowest first, without those that lie mostly where a lower one does.

    A place is the convex outline of (candidates, points), taken as an octagon.
    """
    extents = (points[..., None] * np.exp(-0.25j * np.pi * np.arange(4))).real
    low, high = extents.min(axis=1) - 1, extents.max(axis=1) + 1
    spans, open_ = high - low, np.ones(len(energy), bool)
    kept = []
    for index in np.argsort(energy, kind="stable"):
        if open_[index]:
            kept.append(index)
            shared = (np.minimum(high, high[index]) - np.maximum(low, low[index])).clip(0)
            smaller = np.minimum(spans.prod(axis=1), spans[index].prod())
            open_ &= shared.prod(axis=1) < 0.25 * smaller
    return np.array(kept)


def _fit(
    page: Page,
    template: Template,
    candidates: Candidates,
    evidence: Evidence,
    row: int,
    costs: Reals,
    terms: list[float],
) -> Fit:
    pose: Poses = candidates.poses.take(np.array([row]))
    amplitudes, shifts = candidates.fitted.amplitudes[row], candidates.fitted.shifts[row]
    inked = evidence.members @ (evidence.points[row, :, OF_POINT.pale] < _PALE)
    found = inked > _FOUND * evidence.parts[:, OF_PART.points]
    paths, drawn = {}, []
    for number, name in enumerate(template.names):
        bent = template.paths[number] + template.path_modes[number] @ amplitudes + shifts[number]
        path = page.as_given(pose.place(bent)[0])
        drawn.append(path)
        paths[name] = (
            np.column_stack([path.imag, path.real]).astype(np.float32) if found[number] else None
        )
    mirrored = bool(pose.mirrored[0])
    factor = pose.factors[0] / page.zoom / (-np.conj(template.unit) if mirrored else template.unit)
    widths = template.widths * abs(pose.factors[0]) / page.zoom
    widths *= np.exp(evidence.likeness[row, OF_LIKENESS.log_pen])
    widths = np.where(template.filled, 1, widths).clip(1)
    low, high = bounds(np.concatenate(drawn))
    sides = np.array([low.imag, low.real, high.imag, high.real]) + np.median(widths) * _OUTWARDS
    top, left, bottom, right = np.rint(sides + 0.5).astype(int).tolist()
    y, x = candidates.boxes[row].reshape(2, 2).mean(axis=0) - 0.5
    across, down = factor * (-1 if mirrored else 1), factor * 1j
    middle = (np.array(template.size[::-1]) - 1) / 2
    steps = np.array([across, down, complex(x, y) - middle[0] * across - middle[1] * down])
    return Fit(
        paths,
        dict(zip(template.names, widths.tolist(), strict=True)),
        dict(zip(template.names, costs.tolist(), strict=True)),
        dict(zip((*TERMS, "the rest of the page"), map(float, terms), strict=True)),
        (max(top, 0), max(left, 0), min(bottom, page.shape[0]), min(right, page.shape[1])),
        round(float(np.degrees(-np.angle(factor))), 1) % 360,
        round(float(abs(factor)), 3),
        mirrored,
        np.array([steps.real, steps.imag, [0, 0, 1]]),
    )
