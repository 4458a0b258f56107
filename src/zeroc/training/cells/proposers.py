"""Objectives of the networks that propose masks."""

from collections.abc import Collection, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.packs.cells.corners import CornerProposer, box_contents, colorless, corner_targets
from zeroc.packs.cells.features import PATCH_BITS, Bags, Ints, Masks, Sheet
from zeroc.packs.cells.links import LinkProposer, link_targets
from zeroc.packs.cells.networks import PatternNet
from zeroc.training.cells.lessons import instances
from zeroc.training.scenes.example import Example

_BATCH = 512


@final
class PatternObjective(nn.Module):
    """Teaches a pattern network to say yes where the answer was yes in a share of the cases.

    Most of a batch is drawn evenly from the distinct patterns, so that rare ones are learned too.
    """

    def __init__(
        self, net: PatternNet, patterns: Ints, targets: NDArray[np.bool_], share: float
    ) -> None:
        super().__init__()
        self.net = net
        self.patterns, rows, times = np.unique(patterns, return_inverse=True, return_counts=True)
        self.shares = np.cumsum(times)[:-1] / times.sum()
        yes = [np.bincount(rows, column, len(times)) for column in targets.T]
        self.targets = (np.column_stack(yes) > share * times[:, None]).astype(np.float32)

    def forward(self, rng: np.random.Generator) -> Tensor:
        common = self.shares.searchsorted(rng.random(_BATCH // 8))
        batch = np.append(rng.integers(len(self.patterns), size=_BATCH), common)
        table, rows = self.net(self.patterns[batch])
        return F.binary_cross_entropy_with_logits(
            table[rows], self.net.layers.take(self.targets[batch])
        )


def link_objective(
    proposer: LinkProposer, examples: Sequence[Example], shaped: Collection[str]
) -> PatternObjective:
    sheets = [Sheet(example.picture) for example in examples]
    targets = [link_targets(s, instances(e, shaped)) for s, e in zip(sheets, examples, strict=True)]
    patterns = np.concatenate([sheet.patches(proposer.others) for sheet in sheets])
    return PatternObjective(proposer.net, patterns, np.concatenate(targets), share=0.5)


@final
class CornerObjective(nn.Module):
    """Marks whatever was ever a corner, then learns what fills the boxes that such marks give."""

    def __init__(
        self, proposer: CornerProposer, examples: Sequence[Example], names: Sequence[str]
    ) -> None:
        super().__init__()
        sheets = [Sheet(example.picture) for example in examples]
        truth = [
            corner_targets(s, instances(e, names)) for s, e in zip(sheets, examples, strict=True)
        ]
        seen = [sheet.surroundings() for sheet in sheets]
        self.corners = PatternObjective(
            proposer.corners, np.concatenate(seen), np.concatenate(truth), share=0.0
        )
        marks = np.zeros((2**PATCH_BITS, 4), bool)
        marks[self.corners.patterns] = self.corners.targets
        self.fills = proposer.fills
        self.boxes: list[tuple[Bags, np.ndarray, np.ndarray]] = []
        patterns: list[list[Ints]] = [[] for _ in names]
        members: list[list[NDArray[np.bool_]]] = [[] for _ in names]
        for example, sheet, alike in zip(examples, sheets, seen, strict=True):
            contents = box_contents(sheet, marks[alike])
            if not contents:
                continue
            masks = Masks(sheet, contents)
            filled = np.zeros((len(contents), len(names)), np.float32)
            for column, name in enumerate(names):
                by_box = {region.box: region for region in instances(example, [name])}
                for row, content in enumerate(contents):
                    if content.box in by_box:
                        filled[row, column] = 1
                        patterns[column].append(masks.patterns[masks.starts[row] :][: content.area])
                        members[column].append(by_box[content.box].crop[content.crop])
            self.boxes.append((masks.bags(), colorless(masks), filled))
        self.members = proposer.members
        self.cells = []
        for column, (these, targets) in enumerate(zip(patterns, members, strict=True)):
            if these:
                distinct, first = np.unique(np.concatenate(these), return_index=True)
                self.cells.append((column, distinct, np.concatenate(targets)[first]))

    def forward(self, rng: np.random.Generator) -> Tensor:
        batch = [self.boxes[i] for i in rng.integers(len(self.boxes), size=24)]
        bags, scalars, filled = zip(*batch, strict=True)
        outputs = self.fills(Bags.join(bags), np.concatenate(scalars))[1]
        loss = 3 * F.binary_cross_entropy_with_logits(
            outputs, self.fills.layers.take(np.concatenate(filled))
        )
        for column, patterns, targets in self.cells:
            some = rng.integers(len(patterns), size=64)
            table, rows = self.members(patterns[some])
            wanted = self.fills.layers.take(targets[some].astype(np.float32))
            loss = loss + F.binary_cross_entropy_with_logits(table[rows, column], wanted)
        total: Tensor = loss + self.corners(rng)
        return total
