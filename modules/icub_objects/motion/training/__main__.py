"""Train the segmenter's network: `python -m icub_objects.motion.training --help`."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import cv2
import cyclopts
import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from icub_objects.formats.pictures import read_photographs
from icub_objects.motion.cues import CHANNELS, GRID_WH, Cues
from icub_objects.motion.training.clips import Clip
from icub_objects.motion.training.network import SegmenterNetwork
from icub_objects.motion.training.sprites import Sprites
from icub_objects.networks.export import export
from icub_objects.networks.fitting import Checkpoint

_BATCH = 24
_STREAMS = 12  # new frames a step; each is trained on twice, on average
_REPLAY_FRAMES = 30_000
_QUANTUM = 1 / 48  # cues wait in the replay buffer as int8
_FLOW_X = [4, 6]  # the cues that change sign in a mirror


class Rollouts(IterableDataset):
    """Plays clips to the network as it is now, so that it learns to mend its own mistakes."""

    def __init__(self, network: SegmenterNetwork, photos: list[list[np.ndarray]], seed: int):
        self._network = network
        self._sprites = Sprites(photos, np.random.default_rng(seed))

    def _stream(self) -> Iterator[tuple[Cues, np.ndarray, np.ndarray]]:
        while True:
            cues = Cues()
            for frame, masks in Clip(self._sprites):
                yield cues, cues.update(frame), masks

    def __iter__(self) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        self._network.eval()
        for step in zip(*(self._stream() for _ in range(_STREAMS)), strict=True):
            streams, inputs, masks = zip(*step, strict=True)
            batch = torch.from_numpy(np.stack(inputs))
            with torch.no_grad():
                beliefs = self._network(batch).sigmoid().numpy()
            for cues, belief in zip(streams, beliefs, strict=True):
                cues.remember(*belief)
            yield (
                (batch / _QUANTUM).round().clamp(-127, 127).to(torch.int8),
                (torch.from_numpy(np.stack(masks)).clamp(0, 1) * 255).to(torch.uint8),
            )


def _loss(logits: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    entropy = functional.binary_cross_entropy_with_logits(logits, masks, reduction="none")
    shown, truth = logits[:, 0].sigmoid(), masks[:, 0]
    # Dice weighs a small object as much as a large one.
    dice = (2 * (shown * truth).sum((1, 2)) + 8) / ((shown + truth).sum((1, 2)) + 8)
    return 4 * entropy[:, 0].mean() + entropy[:, 1].mean() + 1 - dice.mean()


def _mirror(cues: torch.Tensor, masks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    cues = cues.flip(3)
    cues[:, _FLOW_X] *= -1
    return cues, masks.flip(3)


def train(photos: list[Path], /, *, out: Path, steps: int = 42_000, seed: int = 0) -> None:
    """Train on synthetic clips and write OUT/segmenter.onnx. Run it again to resume.

    Args:
        photos: Folders of JPEG photographs, from which rooms and things take their textures.
        out: Folder for the checkpoint and the exported network.
        steps: Length of the training.
        seed: Seed of the clips and the initial weights.
    """
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the other core renders
    cv2.setNumThreads(1)
    groups = list(map(read_photographs, photos))
    network = SegmenterNetwork().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    checkpoint = Checkpoint(out / "segmenter.checkpoint", network, optimiser)
    first = checkpoint.restore()

    rollouts = iter(
        DataLoader(Rollouts(network.share_memory(), groups, seed + first), None, num_workers=1)
    )
    replay_cues = torch.empty((_REPLAY_FRAMES, CHANNELS, *GRID_WH[::-1]), dtype=torch.int8)
    replay_masks = torch.empty((_REPLAY_FRAMES, 2, *GRID_WH[::-1]), dtype=torch.uint8)
    stored, losses = 0, []
    for step in range(first, steps):
        for cues, masks in itertools.islice(rollouts, 1 if stored else min(200, steps)):
            slots = slice(stored % _REPLAY_FRAMES, stored % _REPLAY_FRAMES + _STREAMS)
            replay_cues[slots], replay_masks[slots] = cues, masks
            stored += _STREAMS
        chosen = torch.randint(min(stored, _REPLAY_FRAMES), (_BATCH,))
        cues, masks = replay_cues[chosen], replay_masks[chosen]
        if step % 2:
            cues, masks = _mirror(cues, masks)
        for group in optimiser.param_groups:
            group["lr"] = 4e-3 * min((step + 1) / 100, 1, 2 * (1 - step / steps))
        loss = _loss(
            network(cues.contiguous(memory_format=torch.channels_last) * _QUANTUM), masks / 255
        )
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        losses.append(loss.item())
        if (step + 1) % 500 == 0 or step + 1 == steps:
            checkpoint.save(step + 1)
            print(f"step {step + 1} of {steps}: loss {np.mean(losses[-500:]):.3f}", flush=True)
    probabilities = torch.nn.Sequential(network, torch.nn.Sigmoid())
    export(probabilities, (torch.zeros(1, CHANNELS, *GRID_WH[::-1]),), out / "segmenter.onnx")


if __name__ == "__main__":
    cyclopts.run(train)
