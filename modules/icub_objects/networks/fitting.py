"""The training loop. Other processes make fresh examples while it learns from recent ones."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from icub_objects.errors import UserError
from icub_objects.files import replacing

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

type Example = Sequence[np.ndarray]
type Batch = list[list[Tensor]]
type Progress = Callable[[Iterable[int], str], Iterable[int]]

_SAVE_EVERY = 250
_POOL_SCENES = 4000 if DEVICE.type == "cuda" else 500


@dataclass(frozen=True)
class Course:
    """How one network is trained."""

    name: str
    make: Callable[[Generator], list[Example]]
    """The examples of one scene, which may be none."""
    loss: Callable[[nn.Module, Batch], Tensor]
    scenes: int
    steps: int
    batch: int
    rate: float = 3e-3
    keep: bool = False
    """Whether examples are small enough to learn from all, and to keep on disk until the end."""


class _Scenes(Dataset):
    def __init__(self, course: Course, seed: int, kept: Path) -> None:
        self._course, self._seed, self._kept = course, seed, kept

    def __getitem__(self, index: int) -> list[Example]:
        path = self._kept / f"{index}.pt"
        if path.exists():
            return [[a.numpy() for a in each] for each in torch.load(path, weights_only=True)]
        entropy = [self._seed, *self._course.name.encode(), index]
        examples = self._course.make(np.random.default_rng(entropy))
        if self._course.keep:
            with replacing(path) as scratch, scratch.open("wb") as file:
                torch.save([[torch.from_numpy(a) for a in each] for each in examples], file)
        return examples


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    network: nn.Module
    optimiser: torch.optim.Optimizer

    def restore(self) -> int:
        """The number of steps that were done."""
        if not self.path.exists():
            return 0
        state = torch.load(self.path, "cpu", weights_only=True)
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])
        return state["steps"]

    def save(self, steps: int) -> None:
        if not all(weights.isfinite().all() for weights in self.network.parameters()):
            raise UserError(f"training {self.path.stem} diverged; try another --seed")
        state = {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict()}
        with replacing(self.path) as scratch:
            torch.save(state | {"steps": steps}, scratch)


def trained[N: nn.Module](network: N, folder: Path, name: str) -> N:
    """The network, with the weights of a checkpoint that `fit` wrote."""
    state = torch.load(folder / f"{name}.checkpoint", "cpu", weights_only=True)
    network.load_state_dict(state["network"])
    return network


def fit[N: nn.Module](
    build: Callable[[], N], course: Course, seed: int, folder: Path, progress: Progress
) -> N:
    """Train, or go on from the checkpoint in `folder` as if there had been no break."""
    torch.manual_seed(seed)
    network = build().to(DEVICE)
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=0.03, fused=True
    )
    checkpoint = Checkpoint(folder / f"{course.name}.checkpoint", network, optimiser)
    done = checkpoint.restore()
    if done >= course.steps:
        return network.cpu().eval()

    def due(step: int) -> int:
        share = min(1, (step + 1) / course.steps * (1.3 if course.keep else 1))
        return max(min(course.batch, course.scenes), int(course.scenes * share))

    kept, remembered = folder / f"{course.name}.examples", _POOL_SCENES * (25 if course.keep else 1)
    dataset, drawn = _Scenes(course, seed, kept), max(0, due(done) - remembered)
    dataset[drawn]  # compiles the kernels once, before the workers are forked
    workers = max(1, len(os.sched_getaffinity(0)) - 1)
    loader = DataLoader(
        dataset,
        None,
        sampler=range(drawn, course.scenes),
        num_workers=workers,
        collate_fn=list,
        prefetch_factor=16,
    )
    fresh, pool = iter(loader), deque[Batch](maxlen=remembered)
    for step in progress(range(done, course.steps), f"Training {course.name}"):
        for _ in range(due(step) - drawn):
            pool.append([[torch.from_numpy(a).to(DEVICE) for a in each] for each in next(fresh)])
            drawn += 1
        rng = np.random.default_rng([seed, step])
        scenes = (pool[i] for i in rng.integers(len(pool), size=course.batch))
        if batch := [scene[rng.integers(len(scene))] for scene in scenes if scene]:
            share = (step + 1) / course.steps
            optimiser.param_groups[0]["lr"] = course.rate * min(
                share / 0.03, 1, (1.001 - share) / 0.7
            )
            with torch.autocast("cuda", torch.bfloat16, DEVICE.type == "cuda"):
                loss = course.loss(network, batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == course.steps:
            checkpoint.save(step + 1)
    shutil.rmtree(kept, ignore_errors=True)
    return network.cpu().eval()
