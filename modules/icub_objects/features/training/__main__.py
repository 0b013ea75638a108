"""Trains outline.onnx, a small decoder on the default network's feature maps."""

from functools import partial
from itertools import pairwise
from pathlib import Path

import cv2
import cyclopts
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from icub_objects.cli.shared import progress
from icub_objects.features.outline import BACKBONE
from icub_objects.features.training.pictures import snapshot
from icub_objects.formats.pictures import read_photographs
from icub_objects.networks.export import export
from icub_objects.networks.fitting import Batch, Course, Example, fit
from icub_objects.networks.runtime import Network
from icub_objects.stage.scans import read_meshes

_CHANNELS, _WIDTHS = (24, 40, 112, 960), (16, 32, 64, 64)


def _block(inputs: int, outputs: int, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(True))


class Decoder(nn.Module):
    """Maps the four feature maps to the logits of a mask as fine as the first."""

    def __init__(self) -> None:
        super().__init__()
        self.inputs = nn.ModuleList(
            _block(c + 2, w, 1) for c, w in zip(_CHANNELS, _WIDTHS, strict=True)
        )
        self.blocks = nn.ModuleList(_block(w, w) for w in _WIDTHS)
        self.more = _block(_WIDTHS[2], _WIDTHS[2])
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in pairwise(_WIDTHS))
        self.head = nn.Conv2d(_WIDTHS[0], 1, 3, padding=1)

    def forward(self, *maps: Tensor) -> Tensor:
        above: Tensor | None = None
        for level in reversed(range(len(maps))):
            # The object is what is in the middle and unlike the rim, so each cell is told both.
            x = maps[level]
            steps = torch.linspace(-1, 1, x.shape[2], device=x.device) ** 2
            radius = (steps + steps[:, None]).expand_as(x[:, :1])
            middle = (-6 * radius).exp()
            typical = (x * middle).sum((2, 3), True) / middle.sum((2, 3), True)
            likeness = functional.cosine_similarity(
                x - x.mean((2, 3), True), typical - x.mean((2, 3), True)
            )
            x = self.inputs[level](torch.cat([x, radius, 3 * likeness[:, None]], 1))
            if above is not None:
                x = x + functional.interpolate(
                    self.narrow[level](above), x.shape[2:], mode="bilinear"
                )
            above = self.blocks[level](x + self.more(x) if level == 2 else x)
        return self.head(above)[:, 0]


def _loss(network: nn.Module, batch: Batch) -> Tensor:
    *maps, masks = (torch.stack(column).float() for column in zip(*batch, strict=True))
    logits = network(*(m.contiguous(memory_format=torch.channels_last) for m in maps)).float()
    shared = (logits.sigmoid() * masks).sum((1, 2))
    iou = shared / ((logits.sigmoid() + masks).sum((1, 2)) - shared + 1)
    return functional.binary_cross_entropy_with_logits(logits, masks) + 0.5 * (1 - iou).mean()


def main(
    *photos: Path, out: Path, meshes: Path | None = None, steps: int = 3000, seed: int = 0
) -> None:
    """Write OUT/outline.onnx. Run it again to resume.

    Args:
        photos: Folders of JPEG photographs, for backgrounds and textures.
        meshes: Scanned objects, as `icub-objects train` takes them.
    """
    groups = list(map(read_photographs, photos))
    longest = max(map(len, groups))
    pictures = [picture for group in groups for picture in group * (longest // len(group))]
    take = partial(
        snapshot,
        photos=pictures,
        meshes=read_meshes(meshes) if meshes else [],
        side_px=BACKBONE.side_px,
    )
    network = Network(BACKBONE.fetch())

    def make(rng: Generator) -> list[Example]:
        examples: list[Example] = []
        for picture, mask in (take(rng) for _ in range(4)):
            maps = [batch[0] for batch in network(picture[None])]
            maps.append(cv2.resize(mask, maps[0].shape[1:], interpolation=cv2.INTER_AREA))
            examples.append([each.astype(np.float16) for each in maps])
        return examples

    decoder = fit(
        Decoder, Course("outline", make, _loss, steps, steps, 16, 5e-3), seed, out, progress
    )
    maps = network(np.zeros((1, BACKBONE.side_px, BACKBONE.side_px, 3), np.uint8))
    export(decoder, tuple(map(torch.from_numpy, maps)), out / "outline.onnx")


if __name__ == "__main__":
    cyclopts.run(main)
