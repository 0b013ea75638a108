"""The endless, seeded supply of labelled clouds, and the truth about their regions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from icub_objects.discovery.voxels import Voxels
from icub_objects.errors import UserError
from icub_objects.formats.scenes import Scene
from icub_objects.geometry.clouds import NO_READING, Cloud
from icub_objects.stage.meshes import rotation
from icub_objects.stage.renderer import Body
from icub_objects.stage.scans import random_scan

_HOLD_BACK_EVERY = 5
_MOST_HELD_BACK = 40


@dataclass(frozen=True)
class Supply:
    scenes: Sequence[Scene]
    meshes: Sequence[Body]
    real_share: float
    seed: int

    def _split(self) -> tuple[list[Scene], list[Scene]]:
        every = max(_HOLD_BACK_EVERY, len(self.scenes) // _MOST_HELD_BACK)
        learned = [scene for i, scene in enumerate(self.scenes, 1) if i % every]
        return learned, list(self.scenes[every - 1 :: every])

    def cloud(self, rng: Generator) -> Cloud:
        learned = self._split()[0]
        if rng.random() < self.real_share:
            return _varied(rng, labelled(learned[rng.integers(len(learned))]))
        return random_scan(rng, self.meshes)

    def held_back(self, rendered: int) -> dict[str, list[Cloud]]:
        """Clouds that training never draws."""
        rngs = (np.random.default_rng([self.seed, 0, i]) for i in range(rendered))
        return {
            "given": [labelled(scene) for scene in self._split()[1]],
            "rendered": [random_scan(rng, self.meshes) for rng in rngs],
        }


def labelled(scene: Scene) -> Cloud:
    cloud = scene.read()
    if cloud.labels is None:
        raise UserError(f"{scene.path} has no labels: it needs a label.png, or a field named label")
    return cloud


def _varied(rng: Generator, cloud: Cloud) -> Cloud:
    """Turned, mirrored, stretched and recoloured."""
    stretch = rng.uniform(0.75, 1.3) * rng.uniform(0.85, 1.15, 3) * (rng.choice([-1, 1]), 1, 1)
    matrix = (rotation(z=rng.uniform(-np.pi, np.pi)) * stretch).astype(cloud.points_m.dtype)
    colours = None
    if cloud.colours is not None and rng.random() < 0.85:
        curve = (np.linspace(0, 1, 256) ** rng.uniform(0.6, 1.6) * rng.uniform(160, 255)).astype(
            "u1"
        )
        colours = curve[cloud.colours[..., rng.permutation(3)]]
    viewpoint = None if cloud.viewpoint_m is None else matrix @ cloud.viewpoint_m
    return Cloud(
        (cloud.flat_m @ matrix.T).reshape(*cloud.shape, 3), colours, viewpoint, cloud.labels
    )


def truth_of(cloud: Cloud, voxels: Voxels, owner: np.ndarray, beta: float) -> np.ndarray:
    """Each region's label if at least the share `beta` of its points have it, else NO_READING."""
    assert cloud.labels is not None
    read = voxels.of_point >= 0
    labels, region = cloud.labels.ravel()[read].astype(np.int64), owner[voxels.of_point[read]]
    span = labels.max() + 1
    keys, counts = np.unique(region * span + labels, return_counts=True)
    region, labels = np.divmod(keys, span)
    enough = counts >= beta * np.bincount(region, counts)[region]
    truth = np.full(owner.max() + 1, NO_READING)
    truth[region[enough]] = labels[enough]
    return truth
