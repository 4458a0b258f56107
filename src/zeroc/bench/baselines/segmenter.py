"""Instance segmentation of lines (A.8), with Mask2Former in place of Mask R-CNN."""

from collections.abc import Sequence
from typing import final

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.bench.baselines.corpus import CHANNELS, LINES, Scene, encode, turn
from zeroc.errors import ZeroCError
from zeroc.training.scenes.geometry import Grid

BATCH = 8
_QUERIES = 16
_WIDTH = 64


@final
class Segmenter(nn.Module):
    """A small Mask2Former of `transformers` at full resolution. Call it with `fit`'s generator."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        super().__init__()
        self.scenes = [scene for scene in scenes if len(scene.masks) <= _QUERIES]
        self.network = _mask2former()
        self.is_line = nn.Linear(_WIDTH, 1)
        rows = torch.eye(LINES.size)[:, :, None].expand(-1, -1, LINES.size)
        self.places: Tensor
        self.register_buffer("places", torch.cat([rows, rows.transpose(1, 2)]))

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        """Mask2Former's losses after each layer, on every cell rather than on sampled points."""
        batch = [turn(self.scenes[i], rng) for i in rng.integers(len(self.scenes), size=BATCH)]
        truth = np.zeros((BATCH, _QUERIES, LINES.size**2), np.float32)
        for row, scene in zip(truth, batch, strict=True):
            row[: len(scene.masks)] = scene.masks.reshape(len(scene.masks), -1)
        scores, masks = self._predict([scene.grid for scene in batch])
        costs = _mask_costs(masks, torch.from_numpy(truth).to(masks))
        choices = (costs - 2 * scores.sigmoid()[..., None]).detach().cpu().numpy()
        matched = np.zeros(choices.shape, np.float32)
        for layer, index in np.ndindex(*choices.shape[:2]):
            real = choices[layer, index, :, : len(batch[index].masks)]
            matched[layer, index][linear_sum_assignment(real)] = 1
        pairs = torch.from_numpy(matched).to(costs)
        return {
            "masks": (costs * pairs).sum() / pairs.sum(),
            "classes": 2 * F.binary_cross_entropy_with_logits(scores, pairs.sum(dim=-1)),
        }

    @torch.no_grad()
    def lines(self, grid: Grid) -> Tensor:
        """(lines, height, width) masks, without those that a surer one mostly repeats."""
        if grid.shape != (LINES.size, LINES.size):
            raise ZeroCError(f"the segmenter reads grids of {LINES.size}×{LINES.size} only")
        scores, logits = (output[-1, 0] for output in self._predict([grid]))
        masks = (logits > 0).float()
        shared, kept = masks @ masks.T, list[int]()
        areas = shared.diagonal()
        ious = shared / (areas[:, None] + areas - shared).clamp(min=1)
        for query in scores.argsort(descending=True).tolist():
            if scores[query] > 0 and areas[query] > 1 and not (ious[query, kept] > 0.5).any():
                kept.append(query)
        return masks[kept].reshape(-1, *grid.shape)

    def _predict(self, grids: Sequence[Grid]) -> tuple[Tensor, Tensor]:
        """(layers, pictures, queries) scores and (layers, pictures, queries, cells) mask logits.

        Only ink can be in a mask.
        """
        cells = encode(grids).to(self.places)
        ink = cells[:, :1]
        pixels = torch.cat([cells, ink * self.places], dim=1)
        output = self.network(pixel_values=pixels, output_hidden_states=True)
        queries = torch.stack(output.transformer_decoder_intermediate_states).transpose(1, 2)
        masks = torch.stack(output.masks_queries_logits).masked_fill(ink == 0, -20)
        return self.is_line(queries)[..., 0], masks.flatten(3)


def _mask_costs(logits: Tensor, truth: Tensor) -> Tensor:
    """(layers, pictures, queries, instances): cross-entropy and Dice loss, weighted 5 each."""
    truth, chances = truth.transpose(1, 2), logits.sigmoid()
    entropy = (F.softplus(logits).sum(-1, keepdim=True) - logits @ truth) / logits.shape[-1]
    sizes = chances.sum(-1, keepdim=True) + truth.sum(1, keepdim=True)
    return 5 * entropy + 5 * (1 - (2 * chances @ truth + 1) / (sizes + 1))


def _mask2former() -> nn.Module:
    try:
        from transformers import Mask2FormerConfig, Mask2FormerModel, SwinConfig
    except ImportError as error:
        raise ZeroCError(
            'the segmenter needs transformers: pip install ".[bench]" in a clone of ZeroC'
        ) from error
    backbone = SwinConfig(
        image_size=LINES.size,
        num_channels=CHANNELS + 2 * LINES.size,
        patch_size=1,
        embed_dim=32,
        depths=[1, 1, 1],
        num_heads=[1, 2, 4],
        window_size=4,
        mlp_ratio=2.0,
        drop_path_rate=0.0,
        out_features=["stage1", "stage2", "stage3"],
    )
    config = Mask2FormerConfig(
        backbone_config=backbone,
        feature_size=_WIDTH,
        mask_feature_size=_WIDTH,
        hidden_dim=_WIDTH,
        encoder_layers=0,
        decoder_layers=4,
        num_attention_heads=4,
        dim_feedforward=2 * _WIDTH,
        num_queries=_QUERIES,
        feature_strides=[1, 2, 4],
        common_stride=1,
        pre_norm=True,
        init_std=0.1,
    )
    network: nn.Module = Mask2FormerModel(config)
    return network
