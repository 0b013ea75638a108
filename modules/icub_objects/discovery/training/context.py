"""Training the default method: the supervoxels' network, then the parts' on what that one joins."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from icub_objects.discovery import context, graphs, partners, regions
from icub_objects.discovery.context import Level, Verdict
from icub_objects.discovery.training.networks import GraphMetric
from icub_objects.discovery.training.scenes import Supply, truth_of
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, NO_READING, Cloud
from icub_objects.networks.export import export
from icub_objects.networks.fitting import Batch, Course, Example, Progress, fit, trained
from icub_objects.networks.runtime import Network

_BETA = 0.55  # a region counts as on the object that has most of it
_MAX_REGIONS = 20_000


def train(
    supply: Supply,
    folder: Path,
    steps: int,
    scenes: int,
    batch: int,
    progress: Progress,
    start: Path | None = None,
) -> None:
    """From scratch, or gently from the checkpoints in `start`."""

    def run(course: Course, sizes: tuple[int, ...], slots: int) -> Path:
        def build() -> GraphMetric:
            network = GraphMetric(*sizes)
            return trained(network, start, course.name) if start else network

        course = replace(course, rate=course.rate / 8) if start else course
        path = folder / f"{course.name}.onnx"
        _export(fit(build, course, supply.seed, folder, progress), sizes[:2], slots, path)
        return path

    # The first network has thousands of pairs to learn from in a scene, and the second a few dozen.
    make = partial(_supervoxels, supply)
    course = Course("supervoxels", make, _loss, scenes // 4 + 1, steps // 5 + 1, batch)
    sizes = graphs.NODE_NUMBERS, graphs.PAIR_NUMBERS, 96, 40, 6
    make = partial(_parts, supply, Network(run(course, sizes, partners.SUPERVOXEL_SLOTS)))
    course = Course("parts", make, _loss, scenes, steps, 3 * batch, 2.5e-3, keep=True)
    sizes = context.PART_NODE_NUMBERS, context.PART_PAIR_NUMBERS, 80, 56, 3
    run(course, sizes, partners.PART_SLOTS)


def _export(network: nn.Module, numbers: tuple[int, ...], slots: int, path: Path) -> None:
    inputs = (
        torch.zeros(7, numbers[0]),
        torch.zeros(slots, 7, numbers[1]),
        torch.zeros(slots, 7).long(),
    )
    count = torch.export.Dim("regions")
    export(network, inputs, path, dynamic_shapes=({0: count}, {1: count}, {1: count}))


def _supervoxels(supply: Supply, rng: Generator) -> list[Example]:
    cloud = supply.cloud(rng)
    level = Level.of_supervoxels(cloud)
    return [] if level is None else _examples(cloud, level, 0.25)


def _parts(supply: Supply, fine: Network, rng: Generator) -> list[Example]:
    cloud = supply.cloud(rng)
    level = Level.of_supervoxels(cloud)
    if level is None:
        return []
    verdict = Verdict.of(fine, level.graph)
    # The first network is less sure of real scenes than of rendered ones, so shake its answers.
    shaken = verdict._replace(same=verdict.same + rng.normal(0, 1.5, len(verdict.is_object)))
    versions = (verdict, 0.93), (shaken, 1 - 10 ** rng.uniform(-1.8, -0.8))
    parts = (level.parts(each, level.touching_groups(each, sure)) for each, sure in versions)
    return [example for each in parts for example in _examples(cloud, each, 0)]


def _examples(cloud: Cloud, level: Level, background_weight: float) -> list[Example]:
    """The graph, and for its pairs and regions a weight that is negative where the truth is no."""
    graph, sums = level.graph, level.regions.sums
    if len(sums) > _MAX_REGIONS:
        return []
    own = truth_of(cloud, level.voxels, level.owner, _BETA)
    other, background = own[graph.partners], own == BACKGROUND
    weight = (sums[:, regions.VOXELS].clip(0, 600) / 20) ** 0.65 * (own != NO_READING)
    pairs = np.minimum(weight, weight[graph.partners]) * np.where(own == other, 1, -1)
    pairs[graph.partners == np.arange(len(own))] = 0
    pairs *= np.where(background | (other == BACKGROUND), 0.5, 1)
    # A table and a wall have one label, but only what continues a surface is taught as the same.
    normals = sums[:, regions.NORMAL : regions.NORMAL + 3] / sums[:, [regions.POINTS]]
    smooth = (normals * normals[graph.partners]).sum(-1) > 0.4
    pairs *= np.where(background & (other == BACKGROUND), background_weight * smooth, 1)
    nodes = weight * np.where(own >= FIRST_OBJECT, 1, -1)
    halves = (a.astype(np.float16) for a in (graph.nodes, graph.pairs, pairs, nodes))
    return [(*halves, graph.partners.astype(np.int16))]


def _loss(network: nn.Module, batch: Batch) -> Tensor:
    """The paper's hinge made smooth, so that its margins become probabilities to average."""
    nodes, pairs, pair_targets, node_targets, others = (
        torch.cat(column, axis)
        for column, axis in zip(zip(*batch, strict=True), (0, 1, 1, 0, 1), strict=True)
    )
    counts = np.array([len(example[0]) for example in batch])
    offsets = torch.from_numpy(np.repeat(counts.cumsum() - counts, counts)).to(
        nodes.device, non_blocking=True
    )
    same, is_object, _ = network(nodes.float(), pairs.float(), others + offsets)
    return _weighted(same, pair_targets) + 0.25 * _weighted(is_object, node_targets)


def _weighted(odds: Tensor, targets: Tensor) -> Tensor:
    weights = targets.abs().float()
    return cross_entropy(odds, (targets > 0).float(), weights, reduction="sum") / (
        weights.sum() + 1
    )
