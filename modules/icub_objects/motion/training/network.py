"""The segmenter's network: a U-Net of about 20 million multiplications a frame."""

from itertools import pairwise

import torch
from torch import nn
from torch.nn import functional

from icub_objects.motion.cues import CHANNELS

_WIDTHS = (16, 32, 48, 64)


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


class SegmenterNetwork(nn.Module):
    """Maps cues (n, CHANNELS, 60, 80) to logits (n, 2, 60, 80): the shown object, and people."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(pairwise(_WIDTHS))
        self.down = nn.ModuleList(
            [_convolution(CHANNELS, _WIDTHS[0], 2)]
            + [nn.Sequential(_convolution(a, b, 2), _convolution(b, b)) for a, b in steps]
        )
        # Choosing one object among several that move needs a view of the whole picture.
        self.context = nn.Conv2d(_WIDTHS[-1], _WIDTHS[-1], 1)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps))
        self.up = nn.ModuleList(_convolution(a, a) for a, _ in reversed(steps))
        self.coarse = nn.Conv2d(_WIDTHS[0], 8, 1)
        self.detail = nn.Conv2d(CHANNELS, 8, 1)
        self.head = nn.Conv2d(8, 2, 3, padding=1)

    def forward(self, cues: torch.Tensor) -> torch.Tensor:
        levels = [cues]
        for down in self.down:
            levels.append(down(levels[-1]))
        x = levels.pop()
        x = torch.relu(x + self.context(x.amax((2, 3), keepdim=True)))
        for narrow, up in zip(self.narrow, self.up, strict=True):
            skip = levels.pop()
            x = up(skip + functional.interpolate(narrow(x), skip.shape[2:]))
        x = functional.interpolate(self.coarse(x), scale_factor=2.0)
        return self.head(torch.relu(x + self.detail(cues)))
