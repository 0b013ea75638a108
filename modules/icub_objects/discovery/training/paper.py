"""Training the paper's method: VoxNet on ModelNet10, then a Siamese projection on supervoxels."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from icub_objects.discovery.paper import GRID, NETWORK, PaperMethod, Scales
from icub_objects.discovery.regions import regions_of
from icub_objects.discovery.scoring import summarise, tally
from icub_objects.discovery.training.networks import voxnet
from icub_objects.discovery.training.scenes import Supply, truth_of
from icub_objects.errors import UserError
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, NO_READING, Cloud
from icub_objects.networks.export import export, quantise
from icub_objects.networks.fitting import Batch, Course, Example, Progress, fit

HELD_BACK_RENDERS = 4

_BIAS, _MARGIN = 1.0, 0.5
_PAIRS_A_KIND = 3  # in one example; there are as many positives as negatives
_NO_PICTURE = np.zeros((0, 0), np.int32)


def train(
    supply: Supply,
    folder: Path,
    steps: int,
    scenes: int,
    batch: int,
    progress: Progress,
    modelnet: Example,
    beta: float,
) -> None:
    body = pretrained(modelnet, steps // 2 + 1, supply.seed, folder, progress)
    course = Course("siamese", partial(_pairs, supply, beta), _hinge, scenes, steps, batch, 1e-3)
    network = fit(
        lambda: nn.Sequential(body, nn.Linear(128, 64, bias=False)),
        course,
        supply.seed,
        folder,
        progress,
    )
    save(network, folder / NETWORK, supply)


def save(network: nn.Module, path: Path, supply: Supply) -> None:
    """Export, with the radius for DBSCAN that suits the held-back clouds."""

    def write(metadata: dict[str, str]) -> None:
        shapes = ({0: torch.export.Dim("supervoxels")},)
        export(network, (torch.zeros(3, 1, GRID, GRID, GRID),), path, metadata, shapes)
        quantise(path)

    write({"radius": str(_BIAS)})
    held_back = [cloud for group in supply.held_back(HELD_BACK_RENDERS).values() for cloud in group]
    radius = best_radius(held_back, PaperMethod(path.parent).embeddings)
    write({"radius": str(radius)})


def best_radius(clouds: Sequence[Cloud], describe: Callable[[Scales], np.ndarray]) -> float:
    """The one with the highest Overlap F, among shares of the descriptors' spread."""
    described = [
        (c.labels, s, describe(s)) for c in clouds if c.labels is not None and (s := Scales.of(c))
    ]
    spread = np.median([np.linalg.norm(found.std(0)) for *_, found in described if len(found)])

    def overlap(radius: float) -> float:
        tallies = [tally(truth, scales.labels(found, radius)) for truth, scales, found in described]
        return summarise(tallies)["overlap_f"]

    return max(np.geomspace(0.01, 0.6, 12) * max(spread, 1e-6), key=overlap)


def read_modelnet(path: Path) -> Example:
    """Packed grids, and their classes."""
    try:
        with np.load(path) as file:
            return file["train_voxels"], file["train_labels"].astype(np.int64)
    except (KeyError, ValueError, TypeError) as error:
        raise UserError(f"{path} is not an npz file of ModelNet grids: {error}") from error


def pretrained(
    modelnet: Example, steps: int, seed: int, folder: Path, progress: Progress
) -> nn.Module:
    """VoxNet's body, after it has learned to classify ModelNet's shapes."""
    grids, classes = modelnet

    def shapes(rng: Generator) -> list[Example]:
        chosen = rng.integers(len(grids), size=16)
        solids = np.unpackbits(grids[chosen], axis=1).reshape(-1, GRID, GRID, GRID)
        turned = np.roll(
            np.rot90(solids, int(rng.integers(4)), (1, 2)), rng.integers(-2, 3, 3), (1, 2, 3)
        )
        return [(np.packbits(turned.reshape(len(chosen), -1), axis=1), classes[chosen])]

    course = Course("voxnet", shapes, classification_loss, steps, steps, 4, 1e-3)
    outputs = int(classes.max()) + 1
    return fit(
        lambda: nn.Sequential(voxnet(), nn.Linear(128, outputs)), course, seed, folder, progress
    )[0]


def unpacked(packed: Tensor) -> Tensor:
    shifts = torch.arange(7, -1, -1, dtype=torch.uint8, device=packed.device)
    return (packed[..., None] >> shifts & 1).reshape(-1, 1, GRID, GRID, GRID).float()


def classification_loss(network: nn.Module, batch: Batch) -> Tensor:
    grids, classes = (torch.cat(column) for column in zip(*batch, strict=True))
    return nn.functional.cross_entropy(network(unpacked(grids)), classes)


def truths(cloud: Cloud, scales: Scales, beta: float) -> np.ndarray:
    """The label of each supervoxel that lies on one thing; NO_READING for the others."""
    truth = np.full(len(scales.sizes), NO_READING)
    found = [truth_of(cloud, scales.voxels, owner - owner.min(), beta) for owner in scales.owners]
    truth[scales.usable] = np.concatenate(found)[scales.usable]
    return truth


def pair_kinds(cloud: Cloud, scales: Scales, beta: float) -> list[np.ndarray]:
    """Pairs of one scale: on one object; at the centres of two; across a border; on background."""
    truth = truths(cloud, scales, beta)
    central = np.zeros(len(truth), bool)
    for label in np.unique(truth[truth >= FIRST_OBJECT]):
        on = np.flatnonzero(truth == label)
        distances = np.linalg.norm(scales.centres_m[on] - scales.centres_m[on].mean(0), axis=1)
        central[on] = distances <= np.median(distances)

    def among(flags: np.ndarray) -> np.ndarray:
        chosen = np.flatnonzero(flags)
        chosen = chosen[:: 1 + len(chosen) // 600]
        pairs = chosen[np.stack(np.triu_indices(len(chosen), 1), 1)]
        return pairs[scales.scale[pairs[:, 0]] == scales.scale[pairs[:, 1]]]

    def differ(pairs: np.ndarray) -> np.ndarray:
        return truth[pairs[:, 0]] != truth[pairs[:, 1]]

    on_objects, at_centres = among(truth >= FIRST_OBJECT), among(central)
    touching = np.concatenate(
        [regions_of(scales.voxels, o, _NO_PICTURE).borders for o in scales.owners]
    )
    across = touching[differ(touching) & (truth[touching] != NO_READING).all(1)]
    return [
        on_objects[~differ(on_objects)],
        at_centres[differ(at_centres)],
        across,
        among(truth == BACKGROUND),
    ]


def _pairs(supply: Supply, beta: float, rng: Generator) -> list[Example]:
    cloud = supply.cloud(rng)
    scales = Scales.of(cloud)
    if scales is None:
        return []
    positives, *negatives = pair_kinds(cloud, scales, beta)
    kinds = [(positives, 1)] * len(negatives) + [(pairs, -1) for pairs in negatives]
    kinds = [(pairs, sign) for pairs, sign in kinds if len(pairs)]
    if not kinds:
        return []
    drawn = np.concatenate([rng.choice(pairs, (6, _PAIRS_A_KIND)) for pairs, _ in kinds], 1)
    signs = np.repeat([sign for _, sign in kinds], _PAIRS_A_KIND).astype(np.float32)
    chosen, where = np.unique(drawn, return_inverse=True)
    return [(grids, signs) for grids in scales.grids(chosen)[where]]


def hinge(distances_squared: Tensor, signs: Tensor) -> Tensor:
    """Zero once positives (sign 1) are below b - m, and negatives (sign -1) above b + m."""
    return (_MARGIN - signs * (_BIAS - distances_squared)).relu()


def _hinge(network: nn.Module, batch: Batch) -> Tensor:
    grids, signs = (torch.cat(column) for column in zip(*batch, strict=True))
    first, second = network(unpacked(grids)).float().unflatten(0, (-1, 2)).unbind(1)
    return hinge((first - second).square().sum(1), signs).mean()
